// Package explain is the job that names the functions behind a change.
//
// The engine measures the Go subject's suites as it does for ab, while package profiling
// records the samples' profiles. This package says when there are enough of them,
// and has package attribution share out their difference.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/explain/attribution"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/report"
)

const (
	// defaultBudget is a case's. It holds the rounds that name a function with a few percent of the time.
	defaultBudget = 20 * time.Second
	// defaultOvertime may be added to that for slow rounds, to reach enoughRounds.
	defaultOvertime = 40 * time.Second
	// leastRounds are taken whatever the budget. Fewer say nothing of the noise.
	leastRounds = 3
	// With fewer than enoughRounds, only a gross change stands out.
	enoughRounds = 12
)

// These identify an explanation's JSON.
const kind, schemaVersion = "tare.explanation", 1

// Explain profiles a Go benchmark on two sides. profiles is the folder for pprof's files, or "".
func Explain(
	ctx context.Context, settings job.Settings, opts golang.Options, profiles string,
) (*explain.Explanation, error) {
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

func run(ctx context.Context, j *job.Job, opts golang.Options, profiles string) (*explain.Explanation, error) {
	if err := j.Validate(); err != nil {
		return nil, err
	}
	subject, err := golang.New(j, opts)
	if err != nil {
		return nil, err
	}
	defer subject.Close()
	found, err := subject.FindProfiled(ctx)
	if err != nil {
		return nil, err
	}
	cases, err := measure(ctx, j, found.Suites)
	if err != nil {
		return nil, shortened(ctx, j, err)
	}
	e := &explain.Explanation{
		Kind: kind, SchemaVersion: schemaVersion,
		Base: j.Sides[job.Base].Context, Head: j.Sides[job.Head].Context, Seed: j.Seed,
	}
	sources := attribution.NewSources(found.Roots, found.Changed)
	for i, c := range cases {
		recording, err := c.Record(ctx, c.numbers(), c.judged.Method.Name)
		if err != nil {
			return nil, shortened(ctx, j, err)
		}
		out := c.describe(&recording)
		out.Name = j.Blanker.Name(out.Name) // it goes into the profiles too
		analysis := attribution.NewAnalysis(&recording, sources)
		var logs [2]*compilerlog.Log
		if !found.SameCode {
			roots, dirs := analysis.Ran()
			logs, err = subject.CompilerLogs(ctx, found, c.suite, golang.Ran{Roots: roots, Dirs: dirs})
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			out.Notes.Addf(report.LeftOut, "the compiler's log could not be had, so escapes and bounds checks "+
				"are not compared, and inlining only as far as the profiles show it: %s", j.Shorten(err.Error()))
		}
		analysis.Describe(&out, logs)
		if profiles != "" {
			prefix := filepath.Clean(profiles) + string(filepath.Separator)
			if len(cases) > 1 {
				prefix += fmt.Sprintf("%d-", i+1)
			}
			if err := attribution.WriteProfiles(&out, prefix, &recording, sources, j.Repo.Root); err != nil {
				return nil, err
			}
		}
		e.Cases = append(e.Cases, out)
	}
	e.Notes = j.Notes()
	e.Seconds = j.Seconds()
	return e, nil
}

func shortened(ctx context.Context, j *job.Job, err error) error {
	return cmp.Or(ctx.Err(), errors.New(j.Shorten(err.Error())))
}

// A measured is a case, and how the engine saw it after its latest round.
type measured struct {
	*profiling.Case
	suite  *profiling.Suite
	id     string
	judged compare.Case
}

// measure takes rounds until every case has had its time.
func measure(ctx context.Context, j *job.Job, profiled []*profiling.Suite) (cases []*measured, err error) {
	var suites []engine.Suite
	for _, s := range profiled {
		suites = append(suites, s)
		for _, c := range s.Cases {
			identity := report.Identity{Group: s.Group, Name: c.Name, Params: s.Params}
			cases = append(cases, &measured{Case: c, suite: s, id: identity.ID()})
		}
	}
	budget, overtime := j.Budget, time.Duration(0)
	if budget == 0 {
		count := time.Duration(len(cases))
		budget, overtime = count*defaultBudget, count*defaultOvertime
	}
	end := time.Now().Add(budget)
	wantsRound := func(c *measured) bool {
		rounds, late := c.rounds(), time.Since(end)
		return rounds < leastRounds || late < 0 || rounds < enoughRounds && late < overtime
	}
	// The engine would go on for the sake of a verdict, which nobody asks for here.
	running, stop := context.WithCancel(ctx)
	defer stop()
	var failure error
	steer := func(judged compare.Case) bool {
		c := cases[slices.IndexFunc(cases, func(c *measured) bool { return c.id == judged.ID })]
		if running.Err() == nil {
			c.judged = judged
			failure = c.failure()
		}
		if failure != nil || !slices.ContainsFunc(cases, wantsRound) {
			stop()
		}
		return wantsRound(c)
	}
	if err := cmp.Or(j.Profile(running, suites, steer, end), ctx.Err(), failure); err != nil {
		return nil, err
	}
	for _, c := range cases {
		if c.rounds() < leastRounds {
			return nil, fmt.Errorf("%s is too slow to be profiled", c.Name)
		}
	}
	return cases, nil
}

func (c *measured) failure() error {
	for side, o := range []*compare.Outcome{c.judged.Base, c.judged.Head} {
		if o.Status != report.Measured {
			return profiling.Failure(side, o.Source, o.Message)
		}
	}
	return nil
}

// numbers has each side's samples of the metric that names their profiles. They are nil before the first.
func (c *measured) numbers() [2]*report.Samples {
	for _, m := range c.judged.Metrics {
		if m.Unit == profiling.Unit && m.Base != nil && m.Head != nil {
			return [2]*report.Samples{m.Base.Samples, m.Head.Samples}
		}
	}
	return [2]*report.Samples{}
}

func (c *measured) rounds() int {
	if samples := c.numbers()[job.Head]; samples != nil {
		return len(slices.Compact(slices.Clone(samples.Round)))
	}
	return 0
}

func (c *measured) describe(r *profiling.Recording) explain.Case {
	out := explain.Case{
		Group: c.judged.Group, Name: c.Name, Params: c.judged.Params,
		Method: c.judged.Method.Name, Notes: slices.Concat(r.Notes, c.judged.Notes),
	}
	if out.Method != report.SameCPU {
		out.Reason = c.judged.Method.Reason
	}
	if len(r.CPU) < enoughRounds {
		out.Notes.Addf(report.HowMeasured,
			"there was time for few rounds, so only a large change in CPU time can be told from noise; raise --budget")
	}
	return out
}
