// Package forks measures the JMH benchmarks of two JARs against each other. A
// round is one short fork of each, and a fork gives one sample. It judges nothing.
package forks

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

const (
	base = engine.Base
	head = engine.Head
	// leastRounds are what a verdict needs.
	leastRounds = 8
	// A pass over the cases gives each up to passRounds more, and suspectFactor times that if it looks worse.
	passRounds, suspectFactor = 14, 3
)

var sideNames = [2]string{"base", "head"}

// A Case is a benchmark in one mode, with one combination of parameters.
type Case struct {
	report.Identity
	// Sides has nil for a side that lacks it.
	Sides       [2]*jmh.Benchmark
	Mode        string
	Combination map[string]string
	// Method, if set, keeps the sides from running at once.
	Method string
}

// Cases lists those of a benchmark, which one side may lack. They have the identities that JMH's results are read with.
func Cases(sides [2]*jmh.Benchmark) []Case {
	var cases []Case
	index := map[string]int{}
	for _, side := range []int{head, base} {
		b := sides[side]
		for i := 0; b != nil && i < len(b.Settings.Modes); i++ {
			// JMH's defaults depend on the mode. One of its own modes cannot be refused.
			inMode, _ := b.With([]string{"-bm", b.Settings.Modes[i]})
			for _, combination := range b.Combinations() {
				c := Case{Identity: b.Identity, Mode: b.Settings.Modes[i], Combination: combination}
				c.Params = map[string]string{}
				maps.Copy(c.Params, combination)
				if own, ok := c.Params["mode"]; ok {
					c.Params["@Param mode"] = own
				}
				c.Params["mode"] = c.Mode
				if _, known := index[c.ID()]; !known {
					index[c.ID()], cases = len(cases), append(cases, c)
				}
				cases[index[c.ID()]].Sides[side] = &inMode
			}
		}
	}
	return cases
}

// Paired reports whether both sides have the case.
func (c Case) Paired() bool { return c.Sides[base] != nil && c.Sides[head] != nil }

// A Side is what a side's forks start with.
type Side struct {
	Java, ClassPath, Dir string
	Env                  []string
}

// Options are the settings of a run. Of measure's, only those for any pair count.
type Options struct {
	measure.Options
	Sides [2]Side
	// Flags are the user's own for JMH. The benchmarks' settings must have them applied.
	Flags Flags
	// Timeout bounds how much longer than its iterations a fork may take.
	Timeout time.Duration
	// Warn is told, as soon as it is known, that the budget cannot suffice.
	Warn func(string)
	// SawJVM is told the version that a side's fork reports.
	SawJVM func(side int, version string)
}

// Run measures the cases, the first ones first. If ctx ends, it returns what is known, and no error.
func Run(ctx context.Context, cases []Case, opts Options) (engine.Outcome, error) {
	j, err := newJVM(opts)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer j.close()
	return run(ctx, cases, opts, j)
}

func run(ctx context.Context, cases []Case, opts Options, m machine) (engine.Outcome, error) {
	random, paired := rand.New(rand.NewPCG(opts.Seed, 0)), 0
	for _, c := range cases {
		if c.Paired() {
			paired++
		}
	}
	all := make([]*series, len(cases))
	for i, c := range cases {
		all[i] = &series{Case: c, opts: &opts, machine: m, share: opts.FalseAlarmRate / float64(max(1, paired)), first: random.IntN(2)}
		all[i].prepare()
	}
	err := takeSteps(ctx, all, opts, m)
	unreached := "the budget ran out"
	if ctx.Err() != nil {
		unreached, err = "the run was stopped first", nil
	}
	var outcome engine.Outcome
	benchmarks := map[[2]string]bool{}
	for _, s := range all {
		for side, b := range s.Sides {
			if b != nil {
				outcome.Cases[side] = append(outcome.Cases[side], s.report(side, unreached))
			}
		}
		if s.Sides[head] != nil {
			benchmarks[[2]string{s.Group, s.Name}] = true
		}
	}
	outcome.Planned = len(benchmarks)
	return outcome, err
}

func takeSteps(ctx context.Context, all []*series, opts Options, m machine) error {
	open, warned := slices.Clone(all), false
	for ctx.Err() == nil {
		open = slices.DeleteFunc(open, func(s *series) bool { return s.done })
		left, needed := opts.Budget-m.elapsed(), time.Duration(0)
		for _, s := range open {
			needed += s.needs()
		}
		// Later on, a shortfall is no news: the summary has it.
		if !warned && needed > left && left > opts.Budget/2 {
			warned = true
			opts.Warn(fmt.Sprintf("the budget of %v is too short: %d rounds of every case need about %v. It goes to the first cases of the plan; see --budget, --bench, --shard and --jmh",
				opts.Budget, leastRounds, (m.elapsed() + needed).Round(time.Second)))
		}
		s := next(open, left)
		if s == nil {
			break
		}
		opts.Progress(engine.Progress{Done: len(all) - len(open), Total: len(all), Current: s.title(), Left: left})
		if err := s.step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// next picks the first case that has not had its rounds of this pass, so that a
// short budget decides some cases, and one that stays unsure cannot take it all.
// A case that the time left cannot decide waits for those that it can.
func next(open []*series, left time.Duration) *series {
	var picked *series
	var best []int
	for _, s := range open {
		rank := []int{0, s.taken / passRounds}
		if s.suspect {
			rank[1] /= suspectFactor
		}
		if s.needs() > left {
			rank[0] = 1
		}
		if s.stepLength() < left && (picked == nil || slices.Compare(rank, best) < 0) {
			picked, best = s, rank
		}
	}
	return picked
}

func (c Case) title() string {
	title := c.Group + "." + c.Name
	for _, name := range slices.Sorted(maps.Keys(c.Combination)) {
		title += " " + name + "=" + c.Combination[name]
	}
	return title
}
