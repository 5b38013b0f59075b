package golang

import (
	"context"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
)

// Profiled is what explain needs of the two sides.
type Profiled struct {
	Suites []*profiling.Suite
	// Roots are the copies of the code, and Changed the files in which the sides differ.
	Roots, Changed []string
	// SameCode says that one build serves both sides, or might as well.
	SameCode bool
	// builds has the package of each suite.
	builds map[*profiling.Suite]packageBuild
}

// mostExplained keeps the profiles within a minute or two.
const mostExplained = 3

// FindProfiled takes the place of Suites for explain. It builds what --bench selects, for profiling.
func (s *Subject) FindProfiled(ctx context.Context) (p Profiled, err error) {
	if err := s.setUpSides(ctx); err != nil {
		return p, err
	}
	s.builder.Profiling = true
	base, head := s.Sides[job.Base], s.Sides[job.Head]
	if p.Changed, err = base.Tree.Changes(head.Tree); err != nil {
		return p, err
	}
	p.SameCode = len(p.Changed) == 0 && s.BuiltAlike()
	if p.SameCode && len(s.Versus) == 0 {
		s.Note(report.Suspect, "the two sides have the same files and settings")
	}
	builds, err := s.planBuilds(ctx)
	if err != nil {
		return p, err
	}
	// With a slash or --vs, only running them shows which have a case.
	if len(s.Versus) == 0 && !strings.Contains(s.Bench, "/") {
		if err := s.refuseTooMany(s.topLevelChoices(builds)); err != nil {
			return p, err
		}
	}
	err = s.buildProfiled(ctx, builds, &p)
	p.Roots = []string{base.Tree.Root, head.Tree.Root}
	if s.blend != nil {
		p.Roots = append(p.Roots, s.blend.Root)
	}
	return p, err
}

// topLevelChoices has the flags that select each of head's top-level benchmarks.
func (s *Subject) topLevelChoices(builds []packageBuild) (choices []string) {
	for _, b := range builds {
		head := b.targets[engine.Head]
		if head == nil {
			continue
		}
		for _, source := range head.benchmarks {
			if !s.Excludes(b.group, caseName(source)) {
				choices = append(choices, cmdline.Line(cmdline.Selection(b.group, nil, source, source)...))
			}
		}
	}
	return choices
}

// buildProfiled fills in p's suites.
func (s *Subject) buildProfiled(ctx context.Context, builds []packageBuild, p *Profiled) error {
	p.builds = map[*profiling.Suite]packageBuild{}
	var choices, problems []string
	for i, b := range builds {
		s.Progress(job.Progress{Stage: job.Building, Done: i, Total: len(builds), Current: b.group})
		for _, source := range s.suitesOf(b) {
			suite, more, err := profiling.NewSuite(ctx, source)
			if err != nil {
				return err
			}
			p.Suites = append(p.Suites, suite)
			p.builds[suite] = b
			problems = append(problems, more...)
			for _, c := range suite.Cases {
				// A secret could no longer be found once it is part of a pattern.
				base, head := s.Blanker.Name(c.Sides[engine.Base].Source), s.Blanker.Name(c.Sides[engine.Head].Source)
				choices = append(choices, cmdline.Line(cmdline.Selection(suite.Group, suite.Params, base, head)...))
			}
		}
	}
	switch {
	case len(choices) == 0 && len(problems) > 0:
		return fmt.Errorf("%w: %s", job.ErrNothingMeasured, s.Shorten(problems[0]))
	case len(choices) == 0:
		return s.NothingSelected()
	}
	for _, problem := range problems {
		s.Note(report.LeftOut, "%s", s.Shorten(problem))
	}
	return s.refuseTooMany(choices)
}

func (s *Subject) refuseTooMany(choices []string) error {
	const shown = 20 // about a screen
	count := len(choices)
	if count <= mostExplained {
		return nil
	}
	if count > shown {
		choices = append(choices[:shown], fmt.Sprintf("and %d more", count-shown))
	}
	return fmt.Errorf("--bench %q matches %d benchmarks, and at most %d are explained at once; pick one:\n  %s",
		s.Bench, count, mostExplained, strings.Join(choices, "\n  "))
}
