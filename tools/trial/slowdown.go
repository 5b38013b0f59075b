package main

import (
	"cmp"
	"context"
	"fmt"
	"go/build"
	"math"
	"path/filepath"
	"strings"

	"github.com/tare-bench/tare/tools/trial/fixture"
)

// slowdownShare is how much of a benchmark's time a plant adds.
const slowdownShare = 0.10

// A real function cannot be run twice, so the plant is other work. Each call owes some hundredths of a
// step, and the debt is paid in long stretches, which the processor cannot overlap with the real work.
// Goroutines share the debt, so a short function that several call at once is slowed by more than was meant.
const slowdownSource = `package %s

var trialDebt, trialSink uint64

func trialSlowdown() {
	if trialDebt += %d; trialDebt >= 100*1000 {
		trialPay()
	}
}

//go:noinline
func trialPay() {
	steps, x := trialDebt/100, trialSink
	trialDebt = 0
	for ; steps > 0; steps-- {
		x = x*6364136223846793005 + 1
	}
	trialSink = x
}
`

// plantSlowdown makes the function of -plant do so much more work that the benchmark of -plant-bench
// takes about a tenth longer. A tenth is lost in the noise of a few plain runs, so it measures
// a plant that at least doubles the time, and scales that down.
func (l *lab) plantSlowdown(ctx context.Context, c clone) error {
	folder, function, _ := strings.Cut(l.plant, ":")
	if !filepath.IsLocal(folder) {
		return fmt.Errorf("%q is no folder of the repository; its root is \".\"", folder)
	}
	dir := filepath.Join(c.head, folder)
	pkg, err := insertCall(dir, function, "trialSlowdown()")
	if err != nil {
		return err
	}
	setCost := func(cost int64) error {
		return fixture.Write(dir, map[string]string{"trial_slowdown.go": fmt.Sprintf(slowdownSource, pkg, cost)})
	}
	// The dearest is about a second a call.
	for cost := int64(100); cost <= 1e11; cost *= 10 {
		if err := setCost(cost); err != nil {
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
			return setCost(max(1, int64(math.Round(float64(cost)*slowdownShare/change))))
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

// insertCall puts a statement at the start of a function, and returns the name of the function's package.
func insertCall(dir, function, statement string) (string, error) {
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		return "", err
	}
	files, sites, err := fixture.Read(dir, append(pkg.GoFiles, pkg.CgoFiles...)...)
	if err != nil {
		return "", err
	}
	for _, site := range sites {
		if site.Name == function {
			edited := fixture.Insert(files, map[fixture.Site]string{site: " " + statement + ";"})
			return pkg.Name, fixture.Write(dir, edited)
		}
	}
	return "", fmt.Errorf("package %s has no function %s with a body in Go for this machine", pkg.Name, function)
}
