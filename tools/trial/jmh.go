package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
)

const (
	experimentJMH = "jmh"
	toolApart     = "--method alternating"
	// jmhBudget is a fifth of what JMH's defaults take for two sides.
	jmhBudget = "200s"
)

// A builder lets the trial build JARs as tests do. It has only the methods that takes.
type builder struct {
	testing.TB
	ctx context.Context
	dir string
}

type buildError struct{ error }

func (builder) Helper()                            {}
func (b builder) Context() context.Context         { return b.ctx }
func (b builder) Fatal(args ...any)                { b.Fatalf("%s", fmt.Sprint(args...)) }
func (b builder) Skipf(format string, args ...any) { b.Fatalf(format, args...) }
func (builder) Fatalf(format string, args ...any)  { panic(buildError{fmt.Errorf(format, args...)}) }

func (b builder) TempDir() string {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		b.Fatal(err)
	}
	return dir
}

func (b builder) shop(version int) (jar string, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case buildError:
			err = cause
		default:
			panic(cause)
		}
	}()
	return jmhtest.Build(b, jmhtest.Shop(b, version, jmhtest.NewJMH)), nil
}

// jars compares the shop's TaxBench.rate with a version that does 10% more work, and in every other run with itself.
func (l *lab) jars(ctx context.Context, p part, number int) (run, error) {
	args := []string{"--bench=TaxBench.rate$", "--budget=" + jmhBudget}
	planted := 10 * (1 - number%2)
	for i, version := range []int{1, 1 + planted/10} {
		jar, err := builder{ctx: ctx, dir: l.dir}.shop(version)
		if err != nil {
			return run{}, err
		}
		args = append(args, []string{"--base-jar=", "--jar="}[i]+jar)
	}
	if planted == 0 {
		args = append(args, "--all")
	}
	if p.Tool == toolApart {
		args = append(args, "--method=alternating")
	}
	stop, err := p.disturb(ctx)
	if err != nil {
		return run{}, err
	}
	defer stop()
	r, err := l.ab(ctx, p, l.dir, args...)
	for i := range r.Cases {
		r.Cases[i].Planted = planted
	}
	return r, err
}

// jarsTable has a row for each part and planted change.
func (l runLog) jarsTable() table {
	t := newTable("Tool", "Load", "Planted", "`worse`", "`same`", "`better`", "Truth in interval",
		"Mean time", "Longest")
	for _, s := range schedule {
		for _, planted := range []int{10, 0} {
			runs := l.of(s.part).where(func(r run) bool {
				return r.Experiment == experimentJMH && r.Cases[0].Planted == planted
			})
			if len(runs) == 0 {
				continue
			}
			row := []string{s.Tool, s.Load, fmt.Sprintf("+%d%%", planted)}
			for _, verdict := range []compare.Verdict{compare.Worse, compare.Same, compare.Better} {
				row = append(row, runs.share(anyOutcome, is(verdict)))
			}
			// The metric is a throughput.
			truth := 100/float64(100+planted) - 1
			held := runs.share(outcome.hasInterval, func(o outcome) bool {
				return *o.Low <= truth && truth <= *o.High
			})
			t.add(append(row, held, seconds(runs.meanSeconds()), seconds(slices.Max(runs.times())))...)
		}
	}
	return t
}
