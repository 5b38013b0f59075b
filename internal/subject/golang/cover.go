package golang

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/goreach"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Cover finds the code that each of head's benchmarks reaches.
func (j *Subject) Cover(ctx context.Context, opts reach.Options) (*plan.Coverage, error) {
	if err := j.setUpSides(ctx); err != nil {
		return nil, err
	}
	targets, include, err := j.coverTargets(ctx, opts.Include)
	if err != nil {
		return nil, err
	}
	var groups []string
	var found []reach.Found
	for i, t := range targets {
		j.Progress(job.Progress{Stage: job.Covering, Done: i, Total: len(targets), Current: t.ImportPath})
		for _, f := range j.coverPackage(ctx, t, include, opts) {
			groups, found = append(groups, t.ImportPath), append(found, f)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return j.coverage(opts.Source, groups, found), nil
}

func (j *Subject) coverTargets(ctx context.Context, patterns []string) (targets []*target, include func(string) bool, err error) {
	pairs, err := j.findPackages()
	if err == nil {
		targets, err = j.loadTargets(ctx, engine.Head, pairs, job.Build{})
	}
	if err != nil {
		return nil, nil, err
	}
	for i, group := range groupNames(pairs) {
		targets[i].ImportPath = group
	}
	targets = slices.DeleteFunc(targets, func(t *target) bool {
		rules := j.rulesFor(t.ImportPath)
		t.benchmarks = slices.DeleteFunc(t.benchmarks, func(source string) bool { return rules.Of(caseName(source)).Exclude })
		return len(t.benchmarks) == 0
	})
	if len(targets) == 0 {
		return nil, nil, j.NothingSelected()
	}
	if len(patterns) > 0 {
		return targets, func(path string) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Path(pattern, path) })
		}, nil
	}
	packages, _, err := j.Sides[engine.Head].Tree.Packages([]string{"..."})
	own := map[string]bool{}
	for _, p := range packages {
		own[p.ImportPath], own[p.ImportPath+"_test"] = true, true
	}
	return targets, func(path string) bool { return own[path] }, err
}

func (j *Subject) coverPackage(ctx context.Context, t *target, include func(string) bool, opts reach.Options) (found []reach.Found) {
	subject, err := goreach.Target{Go: t.goCommand, Dir: filepath.Join(j.Sides[engine.Head].Tree.Root, t.Dir), Benchmarks: t.benchmarks, Include: include}, t.broken
	if err == nil && opts.Source == "dynamic" {
		found, err = goreach.Dynamic{
			Functions: opts.Units != "line", Lines: opts.Units != "function", Subs: opts.Subs, Args: j.Args, Timeout: j.Timeout, WorkDir: j.Space.WorkDir,
		}.Cover(ctx, subject)
	} else if err == nil {
		found, err = goreach.Static(ctx, subject, opts.Source, opts.Each)
	}
	for i := 0; err != nil && i < len(t.benchmarks); i++ {
		found = append(found, reach.Found{Name: t.benchmarks[i], Error: err.Error()})
	}
	return found
}

func (j *Subject) coverage(source string, groups []string, found []reach.Found) *plan.Coverage {
	names := make([]plan.Benchmark, len(found))
	for i := range found {
		f := &found[i]
		names[i].Identity, f.Error = report.Identity{Group: groups[i], Name: caseName(f.Name)}, j.Shorten(f.Error)
		for k, s := range f.Subs {
			f.Subs[k].Name, f.Subs[k].Error = caseName(s.Name), j.Shorten(s.Error)
		}
		f.Subs = slices.DeleteFunc(f.Subs, func(s reach.Found) bool { return j.Excludes(groups[i], s.Name) })
	}
	return reach.Coverage(source, names, found)
}
