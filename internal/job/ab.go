package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job/costs"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// AB measures two versions against each other. Once measuring has begun, it
// returns what is known even with an error; the gate has then not passed.
func AB(ctx context.Context, settings Settings, options SubjectOptions) (*compare.Analysis, error) {
	j := New(settings)
	defer j.Close()
	a, err := j.ab(ctx, options)
	blankAnalysis(j.Blanker, a)
	return a, j.Blanker.Error(err)
}

func (j *Job) ab(ctx context.Context, options SubjectOptions) (*compare.Analysis, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	j.share.candidates = j.Candidates
	// A shard or a candidate is only a part of what the user runs.
	j.remembersTree = (j.Remember || j.Last) && j.Shards == 0 && j.Candidates == 0
	subject, err := options.New(j)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	if err := j.readCosts(); err != nil {
		return nil, err
	}
	suites, err := subject.Suites(ctx)
	if err != nil {
		return nil, err
	}

	outcome, err := engine.Run(ctx, suites, j.engineOptions())
	if err != nil && !hasResults(outcome) {
		return nil, err
	}
	subject.Finish(ctx, &outcome)
	// A stopped run may have seen only some of a benchmark's cases, and would understate its cost.
	if ctx.Err() == nil {
		j.saveCosts(outcome)
	}
	a, err := j.analyse(outcome, errors.Join(err, ctx.Err()))
	if err == nil {
		j.rememberTree(ctx, a)
	}
	return a, err
}

func (j *Job) engineOptions() engine.Options {
	cores := proc.Cores()
	lanes := min(len(cores), j.Lanes, cmp.Or(j.Scope.Lanes, j.Lanes))
	return engine.Options{
		Budget: j.Budget, Seed: j.Seed, CPUs: cores[:lanes],
		Policy: j.Policy, FalseAlarmRate: j.share.rate(), Steer: j.Steer, Observer: j.observer(),
	}
}

// hasResults reports whether a run got as far as any figures.
func hasResults(outcome engine.Outcome) bool {
	return slices.ContainsFunc(outcome.Cases[Head], func(c report.Case) bool { return len(c.Metrics) > 0 })
}

func (j *Job) saveCosts(outcome engine.Outcome) {
	if !j.Remember || j.Repo == nil || len(outcome.Costs) == 0 {
		return
	}
	if err := costs.Save(j.Repo.Root, outcome.Costs); err != nil {
		j.Progress(Progress{Warning: fmt.Sprintf("the benchmarks' costs were not saved: %v", err)})
	}
}

// analyse judges an outcome. stopped is why measuring ended early, if it did.
func (j *Job) analyse(outcome engine.Outcome, stopped error) (*compare.Analysis, error) {
	base := report.New(j.Sides[Base].Context, j.complete(outcome.Cases[Base])...)
	head := report.New(j.Sides[Head].Context, j.complete(outcome.Cases[Head])...)
	j.Blanker.Reports(base, head)
	comparison, err := compare.Compare(base, head, compare.Options{})
	if err != nil {
		return nil, err
	}
	if len(comparison.Cases) == 0 && j.Shards == 0 {
		return nil, cmp.Or(stopped, errors.Join(j.faults...), j.NothingSelected())
	}
	a, err := j.Policy.Apply(comparison)
	if err != nil {
		return nil, err
	}
	return a, j.conclude(a, outcome, stopped)
}

// Reaches reports whether the change between two versions may reach any selected benchmark. It measures nothing.
// Whatever goes wrong counts as a yes: measuring will meet it too, and can tell whose fault it is.
func Reaches(ctx context.Context, settings Settings, options SubjectOptions) bool {
	j := New(settings)
	defer j.Close()
	subject, err := options.New(j)
	if err != nil {
		return true
	}
	defer subject.Close()
	if j.All || !j.Scope.Selective {
		return true
	}
	suites, err := subject.Suites(ctx)
	if err != nil {
		return !errors.Is(err, ErrIdentical)
	}
	return len(suites) > 0 || len(j.Unaffected) == 0
}
