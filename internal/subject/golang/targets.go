package golang

import (
	"cmp"
	"context"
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
	"github.com/tare-bench/tare/report"
)

// A target is one side's version of a package, under one variant.
type target struct {
	workspace.Package
	// absDir is the package's folder in the side's copy of the code.
	absDir string
	// packageName is empty if the package does not load.
	packageName string
	goCommand   gotool.Go
	tests       *gosrc.Tests
	// benchmarks are the functions that are still to be measured. At first they are those that --bench selects.
	benchmarks []string
	// broken is why the package's module does not load.
	broken error
	// origins has a note for each benchmark of base's that was given head's name or package.
	origins map[string]string
	// effects has how the change bears on head's benchmarks, if that was analysed.
	effects map[string]gochange.Effect
}

// A packageBuild is a package on both sides, under one variant.
type packageBuild struct {
	group, variant string
	// targets has nil for a side that lacks the package.
	targets [2]*target
}

func (b packageBuild) base() *target { return b.targets[job.Base] }
func (b packageBuild) head() *target { return b.targets[job.Head] }

// present returns the targets of the sides that have the package.
func (b packageBuild) present() []*target {
	return slices.DeleteFunc(b.targets[:], func(t *target) bool { return t == nil })
}

// loadsOnBothSides reports whether both sides have the package, in a module that loads.
func (b packageBuild) loadsOnBothSides() bool {
	return b.base() != nil && b.head() != nil && b.base().broken == nil && b.head().broken == nil
}

// benchmarks returns base's benchmark functions, and then head's.
func (b packageBuild) benchmarks() (functions []string) {
	for _, t := range b.present() {
		functions = append(functions, t.benchmarks...)
	}
	return functions
}

// drop takes benchmark functions out on both sides.
func (b packageBuild) drop(unwanted func(function string) bool) {
	for _, t := range b.present() {
		t.benchmarks = slices.DeleteFunc(t.benchmarks, unwanted)
	}
}

func (b packageBuild) empty() bool { return len(b.benchmarks()) == 0 }

func (b packageBuild) key(function string) engine.Key {
	return engine.Key{Group: b.group, Name: caseName(function)}
}

// caseName drops the prefix that every Go benchmark has, unless that is all there is.
func caseName(source string) string {
	if name := strings.TrimPrefix(source, "Benchmark"); name != "" && name[0] != '/' {
		return name
	}
	return source
}

// load reads the test files that the packages have under a variant. The result parallels pairs.
func (s *Subject) load(ctx context.Context, pairs []packagePair, variant string) ([]packageBuild, error) {
	builds := make([]packageBuild, len(pairs))
	taken := map[string]bool{}
	for i, pair := range pairs {
		p := cmp.Or(pair[job.Head], pair[job.Base])
		builds[i] = packageBuild{group: p.ImportPath, variant: variant}
		// Example modules are often copies of each other, down to their names.
		if taken[p.ImportPath] {
			builds[i].group += "@" + p.Dir
		}
		taken[p.ImportPath] = true
	}
	return builds, job.OnBothSides(func(side int) error {
		modules := map[string][]*target{}
		for i, pair := range pairs {
			if p := pair[side]; p != nil {
				t := &target{Package: *p, absDir: filepath.Join(s.Sides[side].Tree.Root, p.Dir)}
				builds[i].targets[side] = t
				modules[p.Module] = append(modules[p.Module], t)
			}
		}
		for _, targets := range modules {
			if err := s.loadModule(ctx, s.Sides[side], targets, s.Variants[variant]); err != nil {
				return err
			}
		}
		return nil
	})
}

// loadModule completes the targets of one module, with a single call of go list.
// If the module does not load, all test files count, so that its benchmarks can be shown as failed.
func (s *Subject) loadModule(ctx context.Context, side *job.Side, targets []*target, variant job.Build) error {
	var dirs []string
	for _, t := range targets {
		dirs = append(dirs, t.absDir)
	}
	var listed []gotool.Package
	g, broken := s.goCommand(ctx, side, side.Tree, targets[0].Module, variant)
	if broken == nil {
		if g.Version != "" {
			side.Context.Provenance.Set(report.ToolchainKey, g.Version)
		}
		listed, broken = g.List(ctx, dirs...)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	selected, _ := gobench.TopLevelMatcher(s.Bench) // New has checked the pattern
	for _, t := range targets {
		files := t.allTestFiles()
		if k := slices.IndexFunc(listed, func(p gotool.Package) bool { return p.Dir == t.absDir }); k >= 0 {
			files = listed[k].TestFiles()
			t.packageName = listed[k].Name
		}
		tests, err := gosrc.Read(files)
		if err != nil {
			return err
		}
		for _, name := range tests.Twice {
			s.Note(report.LeftOut, "%s is declared twice in %s, and only the first is measured; rename one",
				name, t.ImportPath)
		}
		t.goCommand, t.broken = g, broken
		t.tests = tests
		t.benchmarks = filter(tests.Benchmarks, selected)
	}
	return nil
}

// allTestFiles includes those that build constraints leave out.
func (t *target) allTestFiles() []string {
	files, _ := filepath.Glob(filepath.Join(t.absDir, "*_test.go"))
	return files
}

// filter returns a new list of the items that keep accepts.
func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

// without returns a new list of the items that are not among the unwanted.
func without[T comparable](list []T, unwanted ...T) []T {
	return filter(list, func(item T) bool { return !slices.Contains(unwanted, item) })
}

// loadPlain loads the selected packages without a variant, as cover and plan take them.
func (s *Subject) loadPlain(ctx context.Context) ([]packageBuild, error) {
	pairs, err := s.findPackages()
	if err != nil {
		return nil, err
	}
	return s.load(ctx, pairs, "")
}
