// Command selection measures how well tare picks and orders benchmarks. It edits
// copies of the Go modules that it is given, and holds the analysis of each edit
// against what the benchmarks really execute. See docs/evidence/selection.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/plan"
)

func main() {
	edits := flag.Int("edits", 70, "single-function edits in each module")
	scenarios := flag.Int("scenarios", 15, "slowdowns to hide among ten harmless edits, in each module")
	flag.Parse()
	if err := trial(context.Background(), flag.Args(), *edits, *scenarios); err != nil {
		fmt.Fprintln(os.Stderr, "selection:", err)
		os.Exit(1)
	}
}

func trial(ctx context.Context, dirs []string, edits, scenarios int) error {
	if len(dirs) == 0 {
		return fmt.Errorf("name the folders of some Go modules with benchmarks")
	}
	fmt.Println("| Module | Benchmarks | Edits | Executing, but skipped | Not executing, and skipped | An analysis |\n|---|---|---|---|---|---|")
	scores := map[string][]score{}
	for _, dir := range dirs {
		s, err := newSubject(ctx, dir)
		r := rand.New(rand.NewPCG(1, 0))
		if err == nil {
			err = s.selectEdits(ctx, r, filepath.Base(dir), edits)
		}
		for i := 0; i < scenarios && err == nil; i++ {
			err = s.orderScenario(ctx, r, scores)
		}
		_ = os.RemoveAll(s.scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	if scenarios == 0 {
		return nil
	}
	fmt.Println("\n| Strategy | APFD-P | Top-3 |\n|---|---|---|")
	for _, c := range contenders {
		var mean score
		for _, s := range scores[c.name] {
			mean.apfd += s.apfd / float64(len(scores[c.name]))
			mean.top += s.top / float64(len(scores[c.name]))
		}
		fmt.Printf("| %s | %.2f | %.0f%% |\n", c.name, mean.apfd, 100*mean.top)
	}
	return nil
}

func (s *subject) selectEdits(ctx context.Context, r *rand.Rand, name string, edits int) error {
	var executing, missed, idle, skipped int
	began, edits := time.Now(), min(edits, len(s.functions))
	for _, i := range r.Perm(len(s.functions))[:edits] {
		f := s.functions[i]
		_, change, err := s.analyse(ctx, f)
		if err != nil {
			return err
		}
		for _, b := range s.dynamic.Benchmarks {
			switch unaffected := change.Reasons[b.ID()] == ""; {
			case !s.executes(b, f):
				if idle++; unaffected {
					skipped++
				}
			case unaffected:
				fmt.Fprintf(os.Stderr, "%s executes %s, but is skipped\n", b.ID(), f.Name)
				executing, missed = executing+1, missed+1
			default:
				executing++
			}
		}
	}
	fmt.Printf("| %s | %d | %d | %d of %d | %.0f%% of %d | %.1f s |\n", name, len(s.dynamic.Benchmarks), edits, missed, executing,
		100*float64(skipped)/float64(idle), idle, time.Since(began).Seconds()/float64(edits))
	return nil
}

// The ways to use a change: not at all, to put the affected first, to count
// only changed coverage as well, and by its own coverage alone.
const (
	unaware = iota
	affectedFirst
	changedOnly
	changeAlone
	// foresight knows which benchmarks were slowed.
	foresight
)

var contenders = []struct {
	name     string
	strategy plan.Strategy
	use      int
}{
	{"random", plan.Random, unaware}, {"default", plan.Default, unaware}, {"total", plan.Total, unaware}, {"additional", plan.Additional, unaware},
	{"multi", plan.MultiObjective, unaware}, {"history", plan.History, unaware},
	{"total, `--base`", plan.Total, affectedFirst}, {"additional, `--base`", plan.Additional, affectedFirst},
	{"total, `--changed-only`", plan.Total, changedOnly}, {"additional, `--changed-only`", plan.Additional, changedOnly},
	{"total, `--base` and no coverage, as in `tare ab`", plan.Total, changeAlone},
	{"the best possible", plan.History, foresight},
}

type score struct{ apfd, top float64 }

// orderScenario hides one slowdown. Each benchmark that executes its function counts as having changed by as much.
func (s *subject) orderScenario(ctx context.Context, r *rand.Rand, scores map[string][]score) error {
	slowedBy := func(f function) []plan.Benchmark {
		return slices.DeleteFunc(slices.Clone(s.dynamic.Benchmarks), func(b plan.Benchmark) bool { return !s.executes(b, f) })
	}
	// What every benchmark executes leaves nothing to order.
	telling := slices.DeleteFunc(slices.Clone(s.functions), func(f function) bool {
		return len(slowedBy(f)) == 0 || len(slowedBy(f)) == len(s.dynamic.Benchmarks)
	})
	if len(telling) == 0 {
		return fmt.Errorf("no function tells the benchmarks apart")
	}
	slow := telling[r.IntN(len(telling))]
	edited, past := []function{slow}, map[string]float64{}
	for range 10 {
		edited = append(edited, s.functions[r.IntN(len(s.functions))])
		// The history is of ten earlier slowdowns, which have nothing to do with this one.
		for _, b := range slowedBy(telling[r.IntN(len(telling))]) {
			past[b.ID()]++
		}
	}
	own, change, err := s.analyse(ctx, edited...)
	for _, c := range contenders {
		coverage, opts := s.dynamic, plan.Options{Strategy: c.strategy, Seed: r.Uint64(), PastChange: past}
		switch c.use {
		case affectedFirst:
			opts.Change = &plan.Change{Reasons: change.Reasons}
		case changedOnly:
			opts.Change = change
		case changeAlone:
			coverage, opts.Change = own, change
		case foresight:
			opts.PastChange = map[string]float64{}
			for _, b := range slowedBy(slow) {
				opts.PastChange[b.ID()] = 1
			}
		}
		var p *plan.Plan
		if err == nil {
			p, err = plan.Order(coverage, opts)
		}
		if err != nil {
			return err
		}
		scores[c.name] = append(scores[c.name], rate(p, slowedBy(slow)))
	}
	return nil
}

// rate gives the mean share of the slowed benchmarks that the plan's prefixes
// hold, and the share of the plan that it takes to meet three of them.
func rate(p *plan.Plan, slowed []plan.Benchmark) (s score) {
	found, n := 0, float64(len(p.Benchmarks))
	for i, e := range p.Benchmarks {
		if slices.ContainsFunc(slowed, func(b plan.Benchmark) bool { return b.ID() == e.ID() }) {
			if found++; found <= 3 {
				s.top = float64(i+1) / n
			}
		}
		s.apfd += float64(found) / float64(len(slowed)) / n
	}
	return s
}
