// Package explain is the job that names the functions behind a change. It has the Go subject
// record profiles of both sides, and package attribution share out their difference.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/explain/attribution"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

const explainBudget = 20 * time.Second

// Explain profiles a Go benchmark on two sides. profiles is the folder for pprof's files, or "".
func Explain(ctx context.Context, settings job.Settings, opts golang.Options, profiles string) (*explain.Explanation, error) {
	// Frames are matched with sources by their paths.
	settings.Build.Flags = append(slices.Clip(settings.Build.Flags), "-trimpath=false")
	settings.All = true
	opts.Tags = nil
	if len(opts.CPU) > 0 {
		settings.Rules = append(slices.Clip(settings.Rules), job.Rule{CPU: opts.CPU})
	}
	j := job.New(settings)
	defer j.Close()
	e, err := run(ctx, j, opts, profiles)
	j.Blanker.Document(e)
	return e, j.Blanker.Error(err)
}

func run(ctx context.Context, j *job.Job, opts golang.Options, profiles string) (e *explain.Explanation, err error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	subject, err := golang.New(j, opts)
	if err != nil {
		return nil, err
	}
	found, err := subject.FindProfiled(ctx)
	if err != nil {
		return nil, err
	}
	base, head, cases := j.Sides[job.Base], j.Sides[job.Head], found.Cases
	sources := attribution.NewSources(found.Roots, found.Changed)
	e = &explain.Explanation{Kind: explain.Kind, SchemaVersion: explain.SchemaVersion, Base: base.Context, Head: head.Context, Seed: j.Seed}
	recording := profiling.Options{Dir: j.Space.WorkDir, Seed: j.Seed, Budget: j.Budget / time.Duration(len(cases))}
	if j.Budget == 0 {
		recording.Budget, recording.Overtime = explainBudget, 2*explainBudget
	}
	for i, c := range cases {
		j.Progress(job.Progress{Stage: job.Profiling, Done: i, Total: len(cases), Current: c.Name, Left: recording.Budget * time.Duration(len(cases)-i)})
		r, err := profiling.Record(ctx, c, recording)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), errors.New(j.Shorten(err.Error())))
		}
		out := describeCase(c, r)
		out.Name = j.Blanker.Name(out.Name) // it goes into the profiles too
		if attribution.Analyse(&out, r, sources); profiles != "" {
			prefix := filepath.Clean(profiles) + string(filepath.Separator)
			if len(cases) > 1 {
				prefix += fmt.Sprintf("%d-", i+1)
			}
			if err := attribution.WriteProfiles(&out, prefix, r, sources, j.Repo.Root); err != nil {
				return nil, err
			}
		}
		e.Cases = append(e.Cases, out)
	}
	e.Notes, e.Seconds = j.Notes(), j.Seconds()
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
