package golang

import (
	"context"
	"fmt"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

// Profiled is what explain needs of the two sides.
type Profiled struct {
	Cases []profiling.Case
	// Roots are the copies of the code, and Changed the files in which the sides differ.
	Roots, Changed []string
}

// mostExplained keeps the profiles within a minute or two.
const mostExplained = 3

// FindProfiled builds what --bench selects, for profiling.
func (j *Subject) FindProfiled(ctx context.Context) (p Profiled, err error) {
	if err := j.setUpSides(ctx); err != nil {
		return p, err
	}
	j.builder.Profiling = true
	base, head := j.Sides[job.Base], j.Sides[job.Head]
	if p.Changed, err = base.Tree.Changes(head.Tree); err != nil {
		return p, err
	}
	if len(p.Changed) == 0 && len(j.Versus) == 0 && j.BuiltAlike() {
		j.Note("the two sides have the same files and settings")
	}
	p.Cases, err = j.findCases(ctx)
	p.Roots = []string{base.Tree.Root, head.Tree.Root}
	if j.blend != nil {
		p.Roots = append(p.Roots, j.blend.Root)
	}
	return p, err
}

// findCases builds what --bench selects, and refuses too many cases before it has built them all.
func (j *Subject) findCases(ctx context.Context) (cases []profiling.Case, err error) {
	builds, err := j.planBuilds(ctx)
	if err != nil {
		return nil, err
	}
	var choices, problems []string
	for _, b := range builds {
		for i, t := 0, b.targets[engine.Head]; t != nil && i < len(t.benchmarks); i++ {
			if name := caseName(t.benchmarks[i]); !j.Excludes(b.group, name) {
				choices = append(choices, cmdline.Line("--pkg", t.ImportPath, "--bench", cmdline.ExactPattern(t.benchmarks[i])))
			}
		}
	}
	// With a slash or --vs, only running them shows which have a case.
	if len(choices) > mostExplained && len(j.Versus) == 0 && !strings.Contains(j.Bench, "/") {
		return nil, j.tooMany(choices)
	}
	choices = nil
	for i, b := range builds {
		j.Progress(job.Progress{Stage: job.Building, Done: i, Total: len(builds), Current: b.group})
		for _, suite := range j.suitesOf(b) {
			found, more, err := profiling.Find(ctx, suite)
			if err != nil {
				return nil, err
			}
			cases, problems = append(cases, found...), append(problems, more...)
		}
	}
	for _, c := range cases {
		// A secret could no longer be found once it is part of a pattern.
		sources := [2]string{j.Blanker.Name(c.Sources[engine.Base]), j.Blanker.Name(c.Sources[engine.Head])}
		choices = append(choices, cmdline.Line(cmdline.Selection(c.Group, c.Params, sources[0], sources[1])...))
	}
	switch {
	case len(cases) > mostExplained:
		return nil, j.tooMany(choices)
	case len(cases) == 0 && len(problems) > 0:
		return nil, fmt.Errorf("%w: %s", job.ErrNothingMeasured, j.Shorten(problems[0]))
	case len(cases) == 0:
		return nil, j.NothingSelected()
	}
	for _, problem := range problems {
		j.Note(j.Shorten(problem))
	}
	return cases, nil
}

func (j *Subject) tooMany(choices []string) error {
	const shown = 20
	count := len(choices)
	if count > shown {
		choices = append(choices[:shown], fmt.Sprintf("and %d more", count-shown))
	}
	return fmt.Errorf("--bench %q matches %d benchmarks, and at most %d are explained at once; pick one:\n  %s", j.Bench, count, mostExplained, strings.Join(choices, "\n  "))
}
