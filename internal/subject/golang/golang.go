// Package golang is the subject for Go's testing.B benchmarks. It finds the two
// sides' packages, pairs their benchmarks, leaves out those that the change cannot
// reach, and hands the rest to the engine as suites.
//
// Below it, gosuite runs those suites, gobench builds and steps through test
// binaries, gotool drives the go command, gosrc reads test files, gochange and
// goreach analyse code, and profiling records profiles.
package golang

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A Subject is the Go benchmarks of one job.
type Subject struct {
	*job.Job
	Options

	builder *gobench.Builder
	shared  *gosuite.Shared
	// defaultCPU is the GOMAXPROCS that the benchmarks get if nothing sets it.
	defaultCPU int
	// difference is what sets the two copies apart.
	difference difference
	// blend is base with head's test data, made when first needed.
	blend    *workspace.Tree
	blending sync.Mutex
}

// New checks the options, and returns the subject of a job.
func New(j *job.Job, opts Options) (*Subject, error) {
	s := &Subject{Job: j, Options: opts.withDefaults()}
	if err := s.validate(j.Settings); err != nil {
		return nil, err
	}
	j.Timeout = cmp.Or(j.Timeout, job.DefaultTimeout)
	env := j.Environment(j.Sides[job.Head], job.Build{})
	s.defaultCPU, _ = strconv.Atoi(proc.Getenv(env, "GOMAXPROCS"))
	if s.defaultCPU < 1 {
		s.defaultCPU = runtime.GOMAXPROCS(0)
	}
	j.Scope = s.scope()
	return s, nil
}

func (s *Subject) scope() job.Scope {
	scope := job.Scope{
		Partial:   len(s.Versus) > 0 || len(s.Tags) > 0 || !slices.Equal(s.Packages, []string{allPackages}),
		Facts:     []any{s.Tags, s.Versus, s.CPU, s.Isolate, s.Counters, s.Args, s.Blanker.Text(fmt.Sprint(s.Variants))},
		Selective: true, Lanes: s.defaultCPU, Selects: s.selects,
	}
	if len(s.Versus) > 0 {
		scope.NothingSelected = fmt.Sprintf("no benchmark has %q or %q as a part of its name", s.Versus[0], s.Versus[1])
		scope.MustCompare = fmt.Sprintf("no benchmark comes as both %q and %q", s.Versus[0], s.Versus[1])
	} else if len(s.Tags) > 0 {
		scope.NothingSelected = fmt.Sprintf("no benchmark matches both --bench %q and --tag %s",
			s.Bench, strings.Join(s.Tags, ","))
	}
	return scope
}

// Suites implements job.Subject.
func (s *Subject) Suites(ctx context.Context) ([]engine.Suite, error) {
	if err := s.setUpSides(ctx); err != nil {
		return nil, err
	}
	suites, err := s.planSuites(ctx)
	if s.showsOwnVersions() {
		s.Policy.Accept = append(slices.Clip(s.Policy.Accept), compare.Acceptance{Reason: onlyTestsChanged})
	}
	return suites, err
}

// Finish implements job.Subject. The suites have said all that there is to say.
func (s *Subject) Finish(context.Context, *engine.Outcome) {}

// Close implements job.Subject. All builds lie in the job's workspace.
func (s *Subject) Close() {}

// setUpSides copies and prepares the sides.
func (s *Subject) setUpSides(ctx context.Context) error {
	if err := s.OpenRepository(ctx); err != nil {
		return err
	}
	s.setUpBuilder()
	if err := s.copySides(ctx); err != nil {
		return err
	}
	if s.RemembersTree() && !s.Alone() {
		s.builder.Shelf = &gobench.Shelf{Dir: filepath.Join(s.Space.CacheDir, "layouts")}
	}
	for _, side := range s.Sides {
		if err := s.findGo(side); err != nil {
			return err
		}
	}
	s.raiseToolchain(ctx)
	return s.PrepareSides(ctx, func() bool { return s.baseBuilds(ctx) })
}

func (s *Subject) copySides(ctx context.Context) error {
	if len(s.Versus) > 0 {
		err := s.SnapshotOnce(ctx)
		for i, side := range s.Sides {
			side.Context.Label = s.Versus[i] + " in " + side.Context.Label
		}
		return err
	}
	err := s.Snapshot(ctx)
	if s.Alone() {
		head := &s.Sides[job.Head].Context
		head.Suite = modulePath(s.Repo)
		head.Selection = s.selection(s.Repo.Prefix)
	}
	return err
}

func (s *Subject) setUpBuilder() {
	s.builder = &gobench.Builder{
		CacheDir: s.Space.CacheDir, WorkDir: s.Space.WorkDir, Bench: s.Bench, Args: s.Args, Timeout: s.Timeout,
		Warn: s.AddNote, Counters: s.CounterSource,
		// Package bench filters by itself, and leaves the other two to tare.
		Env: []string{"TARE_TAG=" + strings.Join(s.Tags, ","), "TARE_ISOLATE=", "TARE_COUNTERS="},
	}
	s.shared = &gosuite.Shared{
		Dir: s.Space.WorkDir, Tags: s.Tags, Isolate: s.Isolate, Counters: s.Counters, CanPin: len(proc.Cores()) > 0,
	}
}
