package golang

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// A target is one side's version of a package, under one variant.
type target struct {
	workspace.Package
	// packageName is empty if the package does not load.
	packageName string
	goCommand   gotool.Go
	tests       *gosrc.Tests
	// benchmarks are the top-level ones that --bench selects.
	benchmarks []string
	// broken is why the package's module does not load.
	broken error
	// origins says of a benchmark of base's that has been given head's name or package what it was.
	origins map[string]string
	// effects has how the change bears on head's benchmarks, if that was analysed.
	effects map[string]gochange.Effect
}

// findPackages pairs the sides' packages that have benchmarks on either: by
// import path, or else by folder, as when a module gains a /v2.
func (j *Subject) findPackages() ([][2]*workspace.Package, error) {
	var packages [2][]workspace.Package
	var unmatched [2][]string
	unmatched[engine.Base] = j.Packages
	for i, s := range j.Sides {
		if s == nil {
			continue
		}
		var err error
		if packages[i], unmatched[i], err = s.Tree.Packages(j.Packages); err != nil {
			return nil, err
		}
	}
	for _, pattern := range unmatched[engine.Head] {
		if !slices.Contains(unmatched[engine.Base], pattern) {
			continue
		}
		hint := ""
		if !strings.HasPrefix(pattern, ".") && !filepath.IsAbs(pattern) {
			hint = fmt.Sprintf("; a folder is written %q", "./"+pattern)
		}
		return nil, fmt.Errorf("%w: --pkg %s matches no package of a Go module%s", job.ErrNothingMeasured, pattern, hint)
	}
	pairs := make([][2]*workspace.Package, len(packages[engine.Head]))
	for i := range pairs {
		pairs[i][engine.Head] = &packages[engine.Head][i]
	}
	left := packages[engine.Base]
	for _, same := range []func(a, b workspace.Package) bool{
		func(a, b workspace.Package) bool { return a.ImportPath == b.ImportPath && a.Dir == b.Dir },
		func(a, b workspace.Package) bool { return a.ImportPath == b.ImportPath },
		func(a, b workspace.Package) bool { return a.Dir == b.Dir },
	} {
		for i, pair := range pairs {
			k := slices.IndexFunc(left, func(p workspace.Package) bool { return same(p, *pair[engine.Head]) })
			if pair[engine.Base] == nil && k >= 0 {
				pairs[i][engine.Base] = new(left[k])
				left = slices.Delete(left, k, k+1)
			}
		}
	}
	for i := range left {
		pairs = append(pairs, [2]*workspace.Package{&left[i], nil})
	}
	return slices.DeleteFunc(pairs, func(pair [2]*workspace.Package) bool {
		return !slices.ContainsFunc(pair[:], func(p *workspace.Package) bool { return p != nil && p.Benchmarks })
	}), nil
}

// loadTargets asks the go command, once for each module, which test files a
// side's packages have under the variant's tags. The result parallels pairs.
func (j *Subject) loadTargets(ctx context.Context, side int, pairs [][2]*workspace.Package, variant job.Build) ([]*target, error) {
	s := j.Sides[side]
	targets := make([]*target, len(pairs))
	modules := map[string][]*target{}
	for i, pair := range pairs {
		if p := pair[side]; p != nil {
			targets[i] = &target{Package: *p}
			modules[p.Module] = append(modules[p.Module], targets[i])
		}
	}
	selected, _ := gobench.TopLevelMatcher(j.Bench)
	for module, members := range modules {
		var dirs []string
		for _, t := range members {
			dirs = append(dirs, filepath.Join(s.Tree.Root, t.Dir))
		}
		g, broken := j.goCommand(ctx, s, s.Tree, module, variant)
		var listed []gotool.Package
		if broken == nil && g.Version != "" {
			s.Context.Provenance["toolchain"] = g.Version
		}
		if broken == nil {
			listed, broken = g.List(ctx, dirs...)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i, t := range members {
			files, _ := filepath.Glob(filepath.Join(dirs[i], "*_test.go"))
			if k := slices.IndexFunc(listed, func(p gotool.Package) bool { return p.Dir == dirs[i] }); k >= 0 {
				files, t.packageName = listed[k].TestFiles(), listed[k].Name
			}
			tests, err := gosrc.Read(files)
			if err != nil {
				return nil, err
			}
			for _, name := range tests.Twice {
				j.Note(fmt.Sprintf("%s is declared twice in %s, and only the first is measured; rename one", name, t.ImportPath))
			}
			t.goCommand, t.tests, t.broken = g, tests, broken
			t.benchmarks = slices.DeleteFunc(slices.Clone(tests.Benchmarks), func(name string) bool { return !selected(name) })
		}
	}
	return targets, nil
}
