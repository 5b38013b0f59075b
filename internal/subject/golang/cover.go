package golang

import (
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/goreach"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// Cover finds the code that each benchmark reaches, in a job that has only head.
func (s *Subject) Cover(ctx context.Context, opts reach.Options) (*plan.Coverage, error) {
	if err := s.setUpSides(ctx); err != nil {
		return nil, err
	}
	builds, err := s.loadPlain(ctx)
	if err != nil {
		return nil, err
	}
	for _, b := range builds {
		b.head().benchmarks = s.notExcluded(b.group, b.head().benchmarks)
	}
	builds = slices.DeleteFunc(builds, packageBuild.empty)
	if len(builds) == 0 {
		return nil, s.NothingSelected()
	}
	include, err := s.includes(opts.Include)
	if err != nil {
		return nil, err
	}
	var names []plan.Benchmark
	var found []reach.Found
	for i, b := range builds {
		s.Progress(job.Progress{Stage: job.Covering, Done: i, Total: len(builds), Current: b.group})
		for _, f := range s.coverPackage(ctx, b.head(), include, opts) {
			names = append(names, plan.Benchmark{Identity: report.Identity{Group: b.group, Name: caseName(f.Name)}})
			found = append(found, s.forUser(b.group, f))
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return reach.Coverage(opts.Source, names, found), nil
}

// includes returns whether a package's code is listed: by the patterns, or without any, if it is the repository's.
func (s *Subject) includes(patterns []string) (func(importPath string) bool, error) {
	if len(patterns) > 0 {
		return func(path string) bool {
			return slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Path(pattern, path) })
		}, nil
	}
	packages, _, err := s.Sides[job.Head].Tree.Packages([]string{"..."})
	own := map[string]bool{}
	for _, p := range packages {
		own[p.ImportPath] = true
		own[p.ImportPath+"_test"] = true
	}
	return func(path string) bool { return own[path] }, err
}

// coverPackage lists each benchmark with the error, if the package cannot be covered.
func (s *Subject) coverPackage(
	ctx context.Context, t *target, include func(string) bool, opts reach.Options,
) (found []reach.Found) {
	err := t.broken
	if err == nil {
		found, err = goreach.Cover(ctx, goreach.Target{
			Go: t.goCommand, Dir: t.absDir, Benchmarks: t.benchmarks, Include: include,
			Args: s.Args, Timeout: s.Timeout, WorkDir: s.Space.WorkDir,
		}, opts)
	}
	if err != nil {
		for _, function := range t.benchmarks {
			found = append(found, reach.Found{Name: function, Error: err.Error()})
		}
	}
	return found
}

// forUser gives a benchmark's coverage the names and paths that the user knows, and drops what the settings exclude.
func (s *Subject) forUser(group string, f reach.Found) reach.Found {
	f.Name = caseName(f.Name)
	f.Error = s.Shorten(f.Error)
	for i, sub := range f.Subs {
		f.Subs[i] = s.forUser(group, sub)
	}
	f.Subs = slices.DeleteFunc(f.Subs, func(sub reach.Found) bool { return s.Excludes(group, sub.Name) })
	return f
}
