package harness

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
)

// Options are a Harness as the options of a subject.
type Options struct {
	Harness
	// group, if set, is the only suite to measure.
	group string
}

// A Subject is one harness's benchmarks in one job.
type Subject struct {
	*job.Job
	Options
	pattern *regexp.Regexp
	sites   [2]*Site
	// files has those of each side that hold benchmarks.
	files   [2][]string
	rig     rig
	layouts layout.Store
	// closers free what the suites have made for themselves.
	closers []func()
}

// New implements job.SubjectOptions.
func (o Options) New(j *job.Job) (job.Subject, error) {
	pattern, err := regexp.Compile(j.Bench)
	if err != nil {
		return nil, fmt.Errorf("--bench: %w", err)
	}
	j.Timeout = cmp.Or(j.Timeout, job.DefaultTimeout)
	if o.PrepareEnv != nil {
		j.PrepareEnv = func(side *job.Side) ([]string, error) {
			return o.PrepareEnv(&Site{Job: j, Side: side, Tree: side.Tree})
		}
	}
	return &Subject{Job: j, Options: o, pattern: pattern}, nil
}

// Only implements job.SubjectOptions.
func (o Options) Only(c compare.Case, anyGroup bool) (job.SubjectOptions, string) {
	if !anyGroup {
		o.group = c.Group
	}
	return o, cmdline.NamePattern(c.Name)
}

// Search implements job.Findable.
func (o Options) Search() job.Search { return job.Search{Harness: o.Name, LooksFor: o.LooksFor} }

// Presence implements job.Findable.
func (o Options) Presence(j *job.Job) job.Presence {
	for _, side := range j.Sides {
		if side != nil && len(o.filesOf(j, side)) > 0 {
			return job.Present
		}
	}
	return job.Absent
}

// filesOf returns the files with benchmarks in the folder that the user is in, and below it.
func (o Options) filesOf(j *job.Job, side *job.Side) []string {
	files := o.Find(side.Tree)
	if o.Named || j.Repo.Prefix == "" {
		return files
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.HasPrefix(file, j.Repo.Prefix+"/") })
}

// Suites implements job.Subject.
func (s *Subject) Suites(ctx context.Context) ([]engine.Suite, error) {
	if err := s.setUpSides(ctx); err != nil {
		return nil, err
	}
	if s.changesOnlyProse() {
		s.leaveOutFiles()
		s.Deal(nil)
		return nil, nil
	}
	pairs, err := s.buildSides(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.listAll(ctx, pairs); err != nil {
		return nil, err
	}
	if err := s.lendBenchmarks(ctx, pairs); err != nil {
		return nil, err
	}
	var wanted []*pair
	for _, p := range pairs {
		measure, err := s.examine(ctx, p)
		if err != nil {
			return nil, err
		}
		if measure {
			wanted = append(wanted, p)
		}
	}
	return s.suitesOf(ctx, wanted)
}

func (s *Subject) setUpSides(ctx context.Context) error {
	if err := s.OpenRepository(ctx); err != nil {
		return err
	}
	if err := s.Snapshot(ctx); err != nil {
		return err
	}
	if s.Alone() && s.Sides[job.Head].Context.Suite == "" {
		s.NameSelection()
	}
	// Only a build could tell whether base does without a new prepare command, so it borrows what that needs.
	if err := s.PrepareSides(ctx, func() bool { return false }); err != nil {
		return err
	}
	for index, side := range s.Sides {
		if side != nil {
			s.sites[index] = &Site{Job: s.Job, Side: side, Tree: side.Tree, Group: s.group}
			s.files[index] = s.filesOf(s.Job, side)
		}
	}
	s.Scope.Facts = append(s.Scope.Facts, s.Name, s.Blanker.Text(strings.Join(s.Facts, " ")))
	return nil
}

func (s *Subject) listAll(ctx context.Context, pairs []*pair) error {
	for _, p := range pairs {
		for side, program := range p.programs {
			if !program.works() {
				continue
			}
			if err := s.list(ctx, side, program); err != nil {
				return fmt.Errorf("%s: %w", p.group, err)
			}
		}
	}
	return nil
}

// examine reports whether any of a suite's benchmarks has to be measured.
func (s *Subject) examine(ctx context.Context, p *pair) (bool, error) {
	base, head := p.programs[job.Base], p.programs[job.Head]
	if head.isBroken() && (base.isBroken() || s.Alone()) {
		s.Fault(fmt.Errorf("%w for %s, which cannot start; give it what it needs, or exclude it in tare.toml: %s",
			job.ErrNothingMeasured, p.group, s.Shorten(head.Broken)))
		return false, nil
	}
	p.names = slices.DeleteFunc(p.allNames(), func(name string) bool { return !s.selects(p.group, name) })
	if p.unfit() != "" {
		return true, nil
	}
	if len(p.names) == 0 {
		return false, nil
	}
	unchanged, err := s.isUnchanged(ctx, p)
	for i := 0; unchanged && i < len(p.names); i++ {
		s.leaveOut(p.group, p.names[i])
	}
	return !unchanged, err
}

// selects reports whether --bench and the rules take a benchmark.
func (s *Subject) selects(group, name string) bool {
	matches := s.pattern.MatchString(name) || s.pattern.MatchString(group+" "+name)
	return matches && !s.Excludes(group, name)
}

func (s *Subject) params() map[string]string { return map[string]string{report.HarnessParam: s.Name} }

func (s *Subject) leaveOut(group, name string) {
	id := report.Identity{Group: group, Name: name, Params: s.params()}
	s.Unaffected = append(s.Unaffected, report.Case{Identity: id, Status: report.Unaffected, Message: report.Unreachable})
}

// suitesOf returns this shard's part of the pairs.
func (s *Subject) suitesOf(ctx context.Context, pairs []*pair) (suites []engine.Suite, err error) {
	var keys []engine.Key
	for _, p := range pairs {
		if p.unfit() != "" {
			// The whole suite is one run, and so one unit of work.
			p.names = []string{p.group}
		}
		for _, name := range p.names {
			keys = append(keys, engine.Key{Group: p.group, Name: name})
		}
	}
	own := s.Deal(keys)
	for _, p := range pairs {
		p.names = slices.DeleteFunc(p.names, func(name string) bool { return !own[engine.Key{Group: p.group, Name: name}] })
		if len(p.names) == 0 {
			continue
		}
		s.varyLayout(ctx, p)
		var next engine.Suite = &suite{Subject: s, pair: p}
		if p.unfit() != "" {
			if next, err = s.takeTurns(p); err != nil {
				return nil, err
			}
		}
		suites = append(suites, next)
	}
	return suites, ctx.Err()
}

// Finish implements job.Subject.
func (s *Subject) Finish(context.Context, *engine.Outcome) {}

// Close implements job.Subject.
func (s *Subject) Close() {
	s.rig.close()
	s.layouts.Clear()
	for _, closeOne := range s.closers {
		closeOne()
	}
}
