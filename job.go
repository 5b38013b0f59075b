package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/costs"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/git"
	"github.com/tare-bench/tare/internal/gobench"
	"github.com/tare-bench/tare/internal/proc"
	"github.com/tare-bench/tare/internal/secret"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/workspace"
)

// ErrNothingMeasured is a job that has no result to pass a change by.
var ErrNothingMeasured = errors.New("nothing was measured")

// A job builds and measures benchmarks.
type job struct {
	ABOptions
	started time.Time
	blanker *secret.Blanker
	repo    *git.Repo
	space   *workspace.Workspace
	// sides has no base in a job that measures head by itself.
	sides      [2]*side
	builder    *gobench.Builder
	workshop   *golang.Workshop
	defaultCPU int
	// ownBudget is the budget that was asked for, and 0 if it is to follow the plan.
	ownBudget  time.Duration
	remembered costs.Table
	// blend is base with head's test data, made when first needed.
	blend    *workspace.Tree
	blending sync.Mutex
	// changed has the files that differ, if those are to decide what is measured.
	changed []string
	choice  choice
	// edits is what a shard's plan depends on beside the commits: the working tree's changes, or the JARs.
	edits string
	share share

	mu    sync.Mutex
	notes []string
}

func newJob(opts ABOptions) *job {
	j := &job{ABOptions: opts.withDefaults(), ownBudget: opts.Budget, started: time.Now()}
	j.startBlanking()
	return j
}

// open sets j.repo, and j.space, which the caller must close.
func (j *job) open(ctx context.Context, find func(context.Context, string) (*git.Repo, error)) (err error) {
	if j.repo, err = find(ctx, j.Dir); err != nil {
		return err
	}
	if j.space, err = workspace.Open(j.repo, j.CacheDir); err == nil {
		j.builder = &gobench.Builder{
			CacheDir: j.space.CacheDir, WorkDir: j.space.WorkDir, Bench: j.Bench, Args: j.Args, Timeout: j.Timeout, Warn: j.note,
			// Package bench filters by itself, and leaves the other two to tare.
			Env: []string{"TARE_TAG=" + strings.Join(j.Tags, ","), "TARE_ISOLATE=", "TARE_COUNTERS="}, Counters: counterSource,
		}
		j.workshop = &golang.Workshop{
			Dir: j.space.WorkDir, Tags: j.Tags, Isolate: j.Isolate, Counters: j.Counters, CanPin: len(proc.Cores()) > 0,
		}
	}
	return err
}

func (j *job) note(text string) {
	text = j.hide(text)
	j.mu.Lock()
	defer j.mu.Unlock()
	if !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

// shortenPaths makes a path in a message lead to the user's file, not to a copy that is gone.
func (j *job) shortenPaths(outcome engine.Outcome) {
	for _, cases := range outcome.Cases {
		for i := 0; j.space != nil && i < len(cases); i++ {
			cases[i].Message = j.space.Shorten(cases[i].Message)
		}
	}
}

func (j *job) nothingSelected() error {
	if len(j.Versus) > 0 {
		return fmt.Errorf("%w: no benchmark has %q or %q as a part of its name", ErrNothingMeasured, j.Versus[0], j.Versus[1])
	}
	if len(j.Tags) > 0 {
		return fmt.Errorf("%w: no benchmark matches both --bench %q and --tag %s", ErrNothingMeasured, j.Bench, strings.Join(j.Tags, ","))
	}
	return fmt.Errorf("%w: no benchmark that is not excluded matches --bench %q", ErrNothingMeasured, j.Bench)
}

// conclude adds the job's own facts to an analysis, and keeps it from passing
// on nothing. stopped is why measuring ended early, if it did.
func (j *job) conclude(a *compare.Analysis, outcome engine.Outcome, stopped error) error {
	j.noteIdleRules(a)
	for _, note := range j.notes {
		if !slices.Contains(a.Notes, note) {
			a.Notes = append(a.Notes, note)
		}
	}
	a.Run = &compare.Run{
		Started: j.started.UTC().Truncate(time.Second), Seconds: time.Since(j.started).Round(time.Millisecond).Seconds(),
		BudgetSeconds: cmp.Or(outcome.Budget, j.Budget).Seconds(), Seed: j.Seed, Benchmarks: outcome.Planned, Interrupted: stopped != nil,
	}
	if a.Design == compare.Paired {
		a.Run.FalseAlarmRate, a.Run.Shard = j.share.rate(), j.share.shard
	}
	if j.Shards > 0 && stopped == nil {
		return nil // only the merge can tell
	}
	if counts := a.Summary.Counts; j.Head.Jar != "" && counts[compare.Removed] > 0 && counts[compare.Added] > 0 && counts[compare.Unaffected] == 0 {
		return refuseEmptyPass(a, stopped, fmt.Errorf("%w: no benchmark has a result from both JARs; is --base-jar the right one?", ErrNothingMeasured))
	}
	return refuseEmptyPass(a, stopped, j.oneSided())
}

// oneSided is the error for a run that compares nothing, if its sides were named as two.
func (j *job) oneSided() error {
	if len(j.Versus) > 0 {
		return fmt.Errorf("%w: no benchmark comes as both %q and %q", ErrNothingMeasured, j.Versus[0], j.Versus[1])
	} else if slices.ContainsFunc(j.Commands, Command.twoLines) {
		return fmt.Errorf("%w: no benchmark has a result from both commands", ErrNothingMeasured)
	}
	return nil
}

// refuseEmptyPass fails the gate of a run that was stopped, or has no result, and returns why.
func refuseEmptyPass(a *compare.Analysis, stopped, oneSided error) error {
	switch {
	case stopped != nil:
		failGate(a, "the run was stopped early")
		return stopped
	case oneSided != nil && measuredAny(a) && a.Summary.Decided+a.Summary.Undecided == 0 && a.Gate.Passed:
		failGate(a, ErrNothingMeasured.Error())
		return oneSided
	case a.Summary.Counts[compare.Unaffected] == len(a.Cases), measuredAny(a), !a.Gate.Passed && slices.ContainsFunc(a.Cases, ranInBase):
		return nil
	}
	failGate(a, ErrNothingMeasured.Error())
	return fmt.Errorf("%w: no benchmark gave a result", ErrNothingMeasured)
}

// measuredAny leaves out what only a stored baseline has.
func measuredAny(a *compare.Analysis) bool {
	return slices.ContainsFunc(a.Cases, func(c compare.Case) bool { return gaveResult(c) && (c.Head != nil || a.Design == compare.Paired) })
}

func failGate(a *compare.Analysis, reason string) {
	if a.Gate.Passed = false; !slices.Contains(a.Gate.Reasons, reason) {
		a.Gate.Reasons = append(a.Gate.Reasons, reason)
	}
}

func gaveResult(c compare.Case) bool {
	return len(c.Metrics) > 0 && !slices.Contains([]compare.Verdict{compare.Failed, compare.Skipped, compare.Unmeasured}, c.Verdict)
}

// ranInBase tells a gate that failed on head's account from a run that never got going.
func ranInBase(c compare.Case) bool {
	return c.Verdict == compare.Failed || c.Base != nil && len(c.Metrics) > 0
}
