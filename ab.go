package tare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/git"
	"github.com/tare-bench/tare/internal/gobench"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/proc"
	"github.com/tare-bench/tare/internal/workspace"
	"github.com/tare-bench/tare/report"
)

// Errors of AB that callers can tell apart with errors.Is.
var (
	ErrIdentical       = errors.New("the two sides are identical")
	ErrNothingMeasured = errors.New("nothing was measured")
)

// AB measures two versions against each other, in private copies of the
// repository. Once measuring has begun, it returns what is known even with an
// error, such as ctx's; the gate of such an analysis has not passed.
func AB(ctx context.Context, opts ABOptions) (*compare.Analysis, error) {
	j := &abJob{ABOptions: opts.withDefaults(), started: time.Now()}
	if err := j.validate(); err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, j.Dir)
	if err != nil {
		return nil, err
	}
	if j.space, err = workspace.Open(repo, j.CacheDir); err != nil {
		return nil, err
	}
	defer j.space.Close()
	if err := j.setUpSides(ctx, repo); err != nil {
		return nil, err
	}
	j.builder = &gobench.Builder{
		CacheDir: j.space.CacheDir, WorkDir: j.space.WorkDir, Bench: j.Bench, Args: j.Args, Timeout: j.Timeout, Warn: j.note,
	}
	suites, err := j.buildSuites(ctx)
	if err != nil {
		return nil, err
	}
	cores := proc.Cores()
	outcome, err := measure.Run(ctx, suites, measure.Options{
		Budget: j.Budget, Seed: j.Seed, Cores: cores[:min(len(cores), j.Lanes, j.defaultCPU)],
		FalseAlarmRate: compare.FalseAlarmRate, Undecided: j.undecided, Progress: j.measuring,
	})
	return j.analyse(outcome, errors.Join(err, ctx.Err()))
}

// An abJob is one call of AB.
type abJob struct {
	ABOptions
	started    time.Time
	space      *workspace.Workspace
	sides      [2]*side
	builder    *gobench.Builder
	defaultCPU int
	// blend is base with head's test data, made when first needed.
	blend *workspace.Tree

	mu    sync.Mutex
	notes []string
}

func (j *abJob) note(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

func (j *abJob) measuring(p measure.Progress) {
	stage := "measuring"
	if p.Sizing {
		stage = "sizing"
	}
	j.Progress(Progress{Stage: stage, Done: p.Done, Total: p.Total, Current: p.Current, Left: max(0, p.Left)})
}

func (j *abJob) compare(base, head []report.Case) (*compare.Comparison, error) {
	return compare.Compare(report.New(j.sides[measure.Base].context, base...), report.New(j.sides[measure.Head].context, head...))
}

func (j *abJob) undecided(base, head report.Case) (undecided, suspect bool) {
	c, err := j.compare([]report.Case{base}, []report.Case{head})
	if err != nil {
		return false, false
	}
	a, err := j.Policy.Apply(c)
	if err != nil {
		return false, false
	}
	if judged := a.Cases[0]; !j.Policy.Undecided(c.Cases[0]) {
		return false, judged.Verdict == compare.Worse || judged.Verdict == compare.Better
	}
	return true, slices.ContainsFunc(a.Cases[0].Metrics, looksWorse)
}

// looksWorse only steers the budget, so a hint is enough.
func looksWorse(m compare.Metric) bool {
	if m.Verdict != compare.Unsure || m.Delta == nil || (*m.Delta > 0) != (m.Direction == report.Lower) || math.Abs(*m.Delta) <= m.Floor {
		return false
	}
	// Two rounds give no p-value worth the name, however large the change.
	return m.Change == nil || math.Abs(*m.Change) >= 5*m.Threshold || math.Abs(*m.Change) >= m.Threshold && *m.P <= 0.3
}

// analyse judges an outcome. stopped is why measuring ended early, if it did.
func (j *abJob) analyse(outcome measure.Outcome, stopped error) (*compare.Analysis, error) {
	// A path in a message should lead to the user's file, not to a copy that is gone.
	for _, cases := range outcome.Cases {
		for i := range cases {
			cases[i].Message = j.space.Shorten(cases[i].Message)
		}
	}
	comparison, err := j.compare(outcome.Cases[measure.Base], outcome.Cases[measure.Head])
	if err != nil {
		return nil, err
	}
	a, err := j.Policy.Apply(comparison)
	if err != nil {
		return nil, err
	}
	j.noteIdleRules(a)
	a.Notes = j.notes
	a.Run = &compare.Run{
		Started: j.started.UTC().Truncate(time.Second), Seconds: time.Since(j.started).Round(time.Millisecond).Seconds(),
		BudgetSeconds: j.Budget.Seconds(), Seed: j.Seed, Benchmarks: outcome.Planned, FalseAlarmRate: compare.FalseAlarmRate,
		Interrupted: stopped != nil,
	}
	measured := slices.ContainsFunc(a.Cases, gaveResult)
	switch {
	case stopped != nil:
		a.Gate.Passed, a.Gate.Reasons = false, append(a.Gate.Reasons, "the run was stopped early")
		return a, stopped
	case len(a.Cases) == 0 && len(j.Versus) > 0:
		return nil, fmt.Errorf("%w: no benchmark has %q or %q as a part of its name", ErrNothingMeasured, j.Versus[0], j.Versus[1])
	case len(a.Cases) == 0:
		return nil, fmt.Errorf("%w: no benchmark that is not excluded matches --bench %q", ErrNothingMeasured, j.Bench)
	case len(j.Versus) > 0 && measured && a.Summary.Decided+a.Summary.Undecided == 0 && a.Gate.Passed:
		err = fmt.Errorf("%w: no benchmark comes as both %q and %q", ErrNothingMeasured, j.Versus[0], j.Versus[1])
	case !measured && (a.Gate.Passed || !slices.ContainsFunc(a.Cases, ranInBase)):
		err = fmt.Errorf("%w: no benchmark gave a result", ErrNothingMeasured)
	default:
		return a, nil
	}
	a.Gate.Passed, a.Gate.Reasons = false, append(a.Gate.Reasons, ErrNothingMeasured.Error())
	return a, err
}

func gaveResult(c compare.Case) bool {
	return len(c.Metrics) > 0 && !slices.Contains([]compare.Verdict{compare.Failed, compare.Skipped, compare.Unmeasured}, c.Verdict)
}

// ranInBase tells a gate that failed on head's account from a run that never got going.
func ranInBase(c compare.Case) bool {
	return c.Verdict == compare.Failed || c.Base != nil && len(c.Metrics) > 0
}
