package tare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/explain/attribution"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/report"
)

const (
	explainBudget = 20 * time.Second
	mostExplained = 3
)

// ExplainOptions are the settings of Explain. Bench may select up to three cases, and
// Budget defaults to 20 seconds for each, or up to a minute if rounds are slow.
// Tags, Isolate, Counters, Policy and the settings for JARs have no effect.
type ExplainOptions struct {
	Options
	// Base, Head and Versus are as in ABOptions.
	Base, Head Side
	Versus     []string
	// Profiles is a folder for files that go tool pprof reads. Without it none are written.
	Profiles string
}

// Explain profiles a Go benchmark on two sides, which are chosen as in AB.
// Progress has the stage "profiling", which counts cases.
func Explain(ctx context.Context, opts ExplainOptions) (e *explain.Explanation, err error) {
	if opts.Base.Jar+opts.Head.Jar != "" {
		return nil, errors.New("only Go benchmarks can be explained")
	}
	// Frames are matched with sources by their paths.
	opts.Build.Flags, opts.Tags = append(slices.Clip(opts.Build.Flags), "-trimpath=false"), nil
	if len(opts.CPU) > 0 {
		opts.Rules = append(slices.Clip(opts.Rules), Rule{CPU: opts.CPU})
	}
	j := newJob(ABOptions{Options: opts.Options, Base: opts.Base, Head: opts.Head, Versus: opts.Versus, All: true})
	defer blankDocument(j.blanker, &e, &err)
	if err := j.validate(); err != nil {
		return nil, err
	}
	if err := j.open(ctx, git.Open); err != nil {
		return nil, err
	}
	defer j.space.Close()
	j.builder.Profiling = true
	if err := j.setUpSides(ctx); err != nil {
		return nil, err
	}
	base, head := j.sides[engine.Base], j.sides[engine.Head]
	changed, err := base.tree.Changes(head.tree)
	if err != nil {
		return nil, err
	} else if len(changed)+len(j.Versus) == 0 && j.builtAlike() {
		j.note("the two sides have the same files and settings")
	}
	cases, err := j.findCases(ctx)
	if err != nil {
		return nil, err
	}
	roots := []string{base.tree.Root, head.tree.Root}
	if j.blend != nil {
		roots = append(roots, j.blend.Root)
	}
	sources := attribution.NewSources(roots, changed)
	e = &explain.Explanation{Kind: explain.Kind, SchemaVersion: explain.SchemaVersion, Base: base.context, Head: head.context, Seed: j.Seed}
	recording := profiling.Options{Dir: j.space.WorkDir, Seed: j.Seed, Budget: opts.Budget / time.Duration(len(cases))}
	if opts.Budget == 0 {
		recording.Budget, recording.Overtime = explainBudget, 2*explainBudget
	}
	for i, c := range cases {
		j.Progress(Progress{Stage: "profiling", Done: i, Total: len(cases), Current: c.Name, Left: recording.Budget * time.Duration(len(cases)-i)})
		r, err := profiling.Record(ctx, c, recording)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), errors.New(j.space.Shorten(err.Error())))
		}
		out := describeCase(c, r)
		out.Name = j.blanker.Name(out.Name) // it goes into the profiles too
		if attribution.Analyse(&out, r, sources); opts.Profiles != "" {
			prefix := filepath.Clean(opts.Profiles) + string(filepath.Separator)
			if len(cases) > 1 {
				prefix += fmt.Sprintf("%d-", i+1)
			}
			if err := attribution.WriteProfiles(&out, prefix, r, sources, j.repo.Root); err != nil {
				return nil, err
			}
		}
		e.Cases = append(e.Cases, out)
	}
	e.Notes, e.Seconds = j.notes, time.Since(j.started).Round(time.Millisecond).Seconds()
	return e, nil
}

func describeCase(c profiling.Case, r *profiling.Recording) explain.Case {
	out := explain.Case{Group: c.Group, Name: c.Name, Params: c.Params, Method: measure.SameCPU, Reason: r.Reason, Notes: r.Notes}
	if r.Reason != "" {
		out.Method = cmp.Or(string(c.Method), measure.Alternating)
	}
	if c.Note != "" {
		out.Notes = append(out.Notes, c.Note)
	}
	return out
}

// findCases builds what --bench selects, and refuses too many cases before it has built them all.
func (j *job) findCases(ctx context.Context) (cases []profiling.Case, err error) {
	builds, err := j.planBuilds(ctx)
	if err != nil {
		return nil, err
	}
	var choices, problems []string
	for _, b := range builds {
		for i, t := 0, b.targets[engine.Head]; t != nil && i < len(t.benchmarks); i++ {
			if name := caseName(t.benchmarks[i]); !j.rulesFor(b.group).of(name).Exclude {
				choices = append(choices, render.ShellLine("--pkg", t.ImportPath, "--bench", gobench.ExactPattern(t.benchmarks[i])))
			}
		}
	}
	// With a slash or --vs, only running them shows which have a case.
	if len(choices) > mostExplained && len(j.Versus) == 0 && !strings.Contains(j.Bench, "/") {
		return nil, j.tooMany(choices)
	}
	choices = nil
	for i, b := range builds {
		j.Progress(Progress{Stage: "building", Done: i, Total: len(builds), Current: b.group})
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
		sources := [2]string{j.blanker.Name(c.Sources[engine.Base]), j.blanker.Name(c.Sources[engine.Head])}
		choices = append(choices, render.ShellLine(render.ExplainSelection(report.Identity{Group: c.Group, Params: c.Params}, sources)...))
	}
	switch {
	case len(cases) > mostExplained:
		return nil, j.tooMany(choices)
	case len(cases) == 0 && len(problems) > 0:
		return nil, fmt.Errorf("%w: %s", ErrNothingMeasured, j.space.Shorten(problems[0]))
	case len(cases) == 0:
		return nil, j.nothingSelected()
	}
	for _, problem := range problems {
		j.note(j.space.Shorten(problem))
	}
	return cases, nil
}

func (j *job) tooMany(choices []string) error {
	const shown = 20
	count := len(choices)
	if count > shown {
		choices = append(choices[:shown], fmt.Sprintf("and %d more", count-shown))
	}
	return fmt.Errorf("--bench %q matches %d benchmarks, and at most %d are explained at once; pick one:\n  %s", j.Bench, count, mostExplained, strings.Join(choices, "\n  "))
}
