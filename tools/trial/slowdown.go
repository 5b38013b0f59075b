package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

// slowdownShare is how much of a benchmark's time a plant adds.
const slowdownShare = 0.10

// plantSlowdown makes the function of -plant do so much more work that the benchmark of -plant-bench
// takes about a tenth longer. A tenth is lost in the noise of a few plain runs, so it measures
// a plant that at least doubles the time, and scales that down.
func (l *lab) plantSlowdown(ctx context.Context, c clone) error {
	folder, function, _ := strings.Cut(l.plant, ":")
	if !filepath.IsLocal(folder) {
		return fmt.Errorf("%q is no folder of the repository; its root is \".\"", folder)
	}
	slowdown, err := fixture.NewSlowdown(filepath.Join(c.head, folder), function)
	if err != nil {
		return err
	}
	// The dearest is about a second a call.
	for cost := int64(100); cost <= 1e11; cost *= 10 {
		if err := slowdown.Write(cost, 0); err != nil {
			return err
		}
		// One pair is enough to pass over a cost that is far too low.
		change, err := l.plantedChange(ctx, c, folder, 1)
		if err == nil && change >= 1 {
			change, err = l.plantedChange(ctx, c, folder, 5)
		}
		if err != nil {
			return err
		}
		if change >= 1 {
			return slowdown.Write(max(1, int64(math.Round(float64(cost)*slowdownShare/change))), 0)
		}
	}
	return fmt.Errorf("no plant in %s slows %s: does its timed loop call it?", function, l.plantBench)
}

// plantedChange is the median change of the plant's benchmark in some short pairs of plain runs.
func (l *lab) plantedChange(ctx context.Context, c clone, folder string, count int) (float64, error) {
	folder = cmp.Or(l.plantBenchDir, folder)
	base, head := filepath.Join(c.base, folder), filepath.Join(c.head, folder)
	var pairs []pair
	for number := range count {
		results, err := plainPair(ctx, base, head, number, "ns/op", benchFlag(l.plantBench), "-benchtime=200ms")
		if err != nil {
			return 0, err
		}
		pairs = append(pairs, results[0].Pairs...)
	}
	change := medianChange(pairs)
	if change == nil {
		return 0, fmt.Errorf("%s takes no time", l.plantBench)
	}
	return *change, nil
}
