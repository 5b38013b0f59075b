package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job/costs"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// ErrIdentical is AB's error for two sides with the same files and settings.
var ErrIdentical = errors.New("the two sides are identical")

// AB measures two versions against each other, in private copies of the
// repository or of the sides' JARs. Once measuring has begun, it returns what is
// known even with an error, such as ctx's; the gate of such an analysis has not passed.
func AB(ctx context.Context, opts ABOptions) (a *compare.Analysis, err error) {
	j := newJob(opts.withJarDefaults())
	defer j.blankResult(&a, &err)
	if err := j.validate(); err != nil {
		return nil, err
	}
	if err := j.readCosts(); err != nil {
		return nil, err
	}
	if j.hasJars() {
		return j.measureJars(ctx)
	} else if len(j.Commands) > 0 {
		return j.measureCommands(ctx)
	}
	if err := j.open(ctx, git.Open); err != nil {
		return nil, err
	}
	defer j.space.Close()
	if err := j.setUpSides(ctx); err != nil {
		return nil, err
	}
	return j.measureGo(ctx)
}

// measureGo is AB for Go benchmarks, once the sides are set up.
func (j *job) measureGo(ctx context.Context) (*compare.Analysis, error) {
	if j.Remember {
		j.remembered = costs.Load(j.repo.Root)
	}
	suites, err := j.planSuites(ctx)
	if err != nil {
		return nil, err
	}
	if j.showsOwnVersions() {
		j.Policy.Accept = append(slices.Clip(j.Policy.Accept), compare.Acceptance{Reason: onlyTestsChanged})
	}
	cores := proc.Cores()
	outcome, err := engine.Run(ctx, suites, engine.Options{
		Budget: j.ownBudget, Seed: j.Seed, CPUs: cores[:min(len(cores), j.Lanes, j.defaultCPU)],
		Policy: j.Policy, FalseAlarmRate: j.share.rate(), Steer: j.steer, Observer: j.observer(),
	})
	if err != nil && !hasResults(outcome) {
		return nil, err
	}
	// A stopped run may have seen only some of a benchmark's cases, and would understate its cost.
	if j.Remember && ctx.Err() == nil && len(outcome.Costs) > 0 {
		if err := costs.Save(j.repo.Root, outcome.Costs); err != nil {
			j.Progress(Progress{Warning: fmt.Sprintf("the benchmarks' costs were not saved: %v", err)})
		}
	}
	return j.analyse(outcome, errors.Join(err, ctx.Err()))
}

// hasResults reports whether a run got as far as any figures.
func hasResults(outcome engine.Outcome) bool {
	return slices.ContainsFunc(outcome.Cases[engine.Head], func(c report.Case) bool { return len(c.Metrics) > 0 })
}

// pairedOptions are those of the schedulers for commands and JARs.
func (j *job) pairedOptions(cores []int) measure.Options {
	return measure.Options{
		Budget: j.Budget, Seed: j.Seed, Cores: cores, FalseAlarmRate: j.share.rate(), Undecided: j.undecided,
		Progress: func(p engine.Progress) {
			p.Activity = engine.Sampling
			j.measuring(p)
		},
	}
}

func (j *job) compare(base, head []report.Case) (*compare.Comparison, error) {
	before, after := j.blankSides(report.New(j.sides[engine.Base].context, base...), report.New(j.sides[engine.Head].context, head...))
	return compare.Compare(before, after, compare.Options{})
}

func (j *job) undecided(base, head report.Case) (undecided, suspect bool) {
	c, err := j.compare([]report.Case{base}, []report.Case{head})
	if err != nil {
		return false, false
	}
	judged, standing := j.Policy.Assess(c.Cases[0])
	if undecided = standing.Undecided; j.steer != nil {
		undecided = j.steer(judged, undecided)
	}
	if !undecided {
		return false, judged.Verdict == compare.Worse || judged.Verdict == compare.Better
	}
	return true, standing.Suspect
}

// analyse judges an outcome. stopped is why measuring ended early, if it did.
func (j *job) analyse(outcome engine.Outcome, stopped error) (*compare.Analysis, error) {
	j.shortenPaths(outcome)
	comparison, err := j.compare(j.choice.complete(outcome.Cases[engine.Base]), j.choice.complete(outcome.Cases[engine.Head]))
	if err != nil {
		return nil, err
	} else if len(comparison.Cases) == 0 && j.Shards == 0 {
		return nil, cmp.Or(stopped, j.nothingSelected())
	}
	a, err := j.Policy.Apply(comparison)
	if err != nil {
		return nil, err
	}
	return a, j.conclude(a, outcome, stopped)
}
