package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// A pair is one metric's values in two plain runs, one right after the other.
type pair struct{ Base, Head float64 }

// plainRun runs `go test` with benchmarks only, and returns those that gave a result.
func plainRun(ctx context.Context, dir string, args ...string) ([]report.Case, error) {
	args = append([]string{"test", "-run=^$", "-vet=off", "-benchmem", "-timeout=0"}, args...)
	out, runErr := fixture.Command(ctx, dir, "go", args...)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// One benchmark's failure leaves the others' results good.
	var measured []report.Case
	if r, err := format.Read(format.ReadOptions{Stdin: bytes.NewReader(out)}, "-"); err == nil {
		measured = slices.DeleteFunc(r.Cases, func(c report.Case) bool { return c.Status != report.Measured })
	}
	if len(measured) == 0 {
		return nil, cmp.Or(runErr, fmt.Errorf("go %s ran no benchmark", strings.Join(args, " ")))
	}
	return measured, nil
}

// recordPlain times plain runs and logs them. Their failure is a result like any other.
func (l *lab) recordPlain(ctx context.Context, p part, subject string, take func() ([]outcome, error)) error {
	began := time.Now()
	cases, err := take()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	r := run{part: p, Subject: subject, Seconds: time.Since(began).Seconds(), Cases: cases}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		r.Error = err.Error()
	}
	return l.record(r)
}

// plainPair runs both sides, and returns each benchmark's values in a unit. The side that goes first
// changes with the pair's number, so that a drift of the machine cancels.
func plainPair(ctx context.Context, base, head string, number int, unit string, args ...string) ([]outcome, error) {
	dirs := [2]string{base, head}
	var results [2][]report.Case
	for _, side := range [2]int{number % 2, 1 - number%2} {
		var err error
		if results[side], err = plainRun(ctx, dirs[side], args...); err != nil {
			return nil, err
		}
	}
	inBase := map[string]float64{}
	for _, c := range results[0] {
		if value, ok := valueIn(c, unit); ok {
			inBase[c.ID()] = value
		}
	}
	var outcomes []outcome
	for _, c := range results[1] {
		before, hasBase := inBase[c.ID()]
		if after, ok := valueIn(c, unit); ok && hasBase {
			outcomes = append(outcomes, outcome{
				Group: c.Group, Name: c.Name, CPU: c.Params["cpu"], Pairs: []pair{{before, after}},
			})
		}
	}
	if len(outcomes) == 0 {
		return nil, fmt.Errorf("no benchmark has %s on both sides", unit)
	}
	return outcomes, nil
}

func valueIn(c report.Case, unit string) (float64, bool) {
	for _, m := range c.Metrics {
		if m.Unit == unit {
			return m.Describe().Median, true
		}
	}
	return 0, false
}

// benchFlag picks one benchmark, by its name as tare gives it.
func benchFlag(name string) string { return "-bench=" + cmdline.ExactPattern("Benchmark"+name) }

// changes lists the pairs' relative changes. A pair whose base is 0 has none.
func changes(pairs []pair) (all []float64) {
	for _, p := range pairs {
		if p.Base != 0 {
			all = append(all, p.Head/p.Base-1)
		}
	}
	return all
}

// medianChange is nil if no pair has a change.
func medianChange(pairs []pair) *float64 {
	if all := changes(pairs); len(all) > 0 {
		return new(stats.Median(all))
	}
	return nil
}
