package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// MergeSettings are those of Merge, as tare.MergeOptions describes them.
type MergeSettings struct {
	Files                []string
	Threshold, Tolerance float64
	FailOn               []compare.Verdict
	Accept               []compare.Acceptance
}

// Merge joins all shards of a plan into one analysis, with the error rate of a single run.
func Merge(opts MergeSettings) (*compare.Analysis, error) {
	shards, err := openShards(opts.Files)
	if err != nil {
		return nil, err
	}
	whole, err := joinCases(shards)
	if err != nil {
		return nil, err
	}
	var stopped, faults error
	for i, s := range shards {
		if s.Run.Interrupted {
			stopped = errors.Join(stopped, fmt.Errorf("shard %d was stopped early", i+1))
		}
		for _, fault := range s.Run.Faults {
			faults = errors.Join(faults, fmt.Errorf("shard %d: %s", i+1, fault))
		}
	}
	if len(whole.Cases) == 0 {
		return nil, cmp.Or(stopped, fmt.Errorf("%w: no shard has a benchmark", ErrNothingMeasured))
	}
	a, err := opts.policy(shards).Apply(whole)
	if err != nil {
		return nil, err
	}
	a.Run = joinRuns(shards)
	switch {
	case stopped != nil:
		failGate(a, stoppedEarly)
		return a, stopped
	case faults != nil:
		failGate(a, faultReason)
		return a, faults
	case shards[0].Run.Shard.MustCompare:
		return a, refuseEmptyPass(a, "no benchmark has a result from both sides")
	}
	return a, refuseEmptyPass(a, "")
}

// joinCases makes one comparison of the shards' cases, to be judged anew.
func joinCases(shards []*compare.Analysis) (*compare.Comparison, error) {
	whole := &compare.Comparison{Design: compare.Paired, Base: shards[0].Base, Head: shards[0].Head}
	owners := map[string]int{}
	for i, s := range shards {
		for _, c := range s.Cases {
			if other, twice := owners[c.ID]; twice {
				return nil, fmt.Errorf("%w: shards %d and %d both have %s", report.ErrIncompatible, other+1, i+1, c.ID)
			}
			owners[c.ID] = i
			c.Accepted = false
			c.Reason = ""
			whole.Cases = append(whole.Cases, c)
		}
		whole.Notes.Add(s.Notes...)
		whole.Loosened = appendNew(whole.Loosened, s.Gate.Loosened...)
	}
	joinMachines(whole, shards)
	slices.SortStableFunc(whole.Cases, func(a, b compare.Case) int {
		return engine.KeyOf(a.Group, a.Name).Compare(engine.KeyOf(b.Group, b.Name))
	})
	return whole, nil
}

// joinRuns describes the shards as one run, in which they ran side by side.
func joinRuns(shards []*compare.Analysis) *compare.Run {
	first := shards[0].Run
	run := &compare.Run{
		Started: first.Started, Seed: first.Seed, FalseAlarmRate: compare.FalseAlarmRate, Merged: len(shards),
		Arguments: first.Arguments,
	}
	for _, s := range shards {
		if s.Run.Started.Before(run.Started) {
			run.Started = s.Run.Started
		}
		run.Seconds = max(run.Seconds, s.Run.Seconds)
		run.BudgetSeconds = max(run.BudgetSeconds, s.Run.BudgetSeconds)
		run.Benchmarks += s.Run.Benchmarks
		run.Interrupted = run.Interrupted || s.Run.Interrupted
		run.Faults = appendNew(run.Faults, s.Run.Faults...)
	}
	return run
}

// policy takes the strictest of the shards' gates, and accepts what all of them do.
func (opts MergeSettings) policy(shards []*compare.Analysis) compare.Policy {
	p := shards[0].Policy
	p.Threshold = cmp.Or(opts.Threshold, p.Threshold)
	p.Tolerance = cmp.Or(opts.Tolerance, p.Tolerance)
	p.FailOn = nil
	p.Accept = slices.Clone(p.Accept)
	for _, s := range shards {
		p.FailOn = appendNew(p.FailOn, s.Policy.FailOn...)
		p.Accept = slices.DeleteFunc(p.Accept, func(a compare.Acceptance) bool { return !slices.Contains(s.Policy.Accept, a) })
	}
	p.Accept = appendNew(p.Accept, opts.Accept...)
	if opts.FailOn != nil {
		p.FailOn = opts.FailOn
	}
	return p
}

// joinMachines keeps the whole from naming one shard's machine as its own.
func joinMachines(whole *compare.Comparison, shards []*compare.Analysis) {
	var runners, cpus, toolchains []string
	for _, s := range shards {
		runners = appendNew(runners, s.Head.Runner)
		cpus = appendNew(cpus, s.Head.CPU)
		if toolchain := s.Head.Provenance.Get(report.ToolchainKey); toolchain != "" {
			toolchains = appendNew(toolchains, toolchain)
		}
	}
	for _, c := range []*report.Context{&whole.Base, &whole.Head} {
		c.Runner = strings.Join(slices.Sorted(slices.Values(runners)), ", ")
		c.CPU = strings.Join(slices.Sorted(slices.Values(cpus)), ", ")
	}
	if len(toolchains) > 1 {
		whole.Notes.Addf(report.Confounded, "the shards were built with different toolchains: %s",
			strings.Join(toolchains, ", "))
	}
}
