package tare

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job/costs"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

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
	workshop   *gosuite.Workshop
	defaultCPU int
	// ownBudget is the budget that was asked for, and 0 if it is to follow the plan.
	ownBudget  time.Duration
	remembered costs.Table
	// blend is base with head's test data, made when first needed.
	blend    *workspace.Tree
	blending sync.Mutex
	// difference is what sets the two copies apart.
	difference difference
	// changed has the files that differ, if those are to decide what is measured.
	changed []string
	choice  choice
	// edits is what a shard's plan depends on beside the commits: the working tree's changes, or the JARs.
	edits string
	share share

	mu    sync.Mutex
	notes []string
	// loosened says how the change itself weakens the gate.
	loosened []string
	// lapsed are the acceptances of earlier changes that the settings still have.
	lapsed []compare.Acceptance
	// faults are the suites that could not be compared for no fault of the change.
	faults []error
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
		j.workshop = &gosuite.Workshop{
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
