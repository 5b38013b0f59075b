package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// A subject is a module, in two copies.
type subject struct {
	scratch   string
	change    gochange.Change
	analyser  *gochange.Analyser
	dynamic   *plan.Coverage
	functions []function
	// sources has the unedited files, by their path from the root.
	sources map[string]string
}

// A function is one that can be edited.
type function struct {
	fixture.Site
	// index is its place among the coverage's units, or -1 if no benchmark executes it.
	index int32
}

// newSubject leaves a folder behind that the caller must remove, even after an error.
func newSubject(ctx context.Context, dir string) (s *subject, err error) {
	s = &subject{analyser: gochange.New(), sources: map[string]string{}}
	if s.scratch, err = os.MkdirTemp("", "tare-selection"); err != nil {
		return s, err
	}
	if s.scratch, err = filepath.EvalSymlinks(s.scratch); err != nil {
		return s, err
	}
	for side, name := range []string{"base", "head"} {
		root := filepath.Join(s.scratch, name)
		s.change.Sides[side] = gochange.Side{Root: root, Go: gotool.Go{Path: "go", Dir: root, Env: os.Environ()}}
		if err := os.CopyFS(root, os.DirFS(dir)); err != nil {
			return s, err
		}
	}
	packages, err := s.change.Sides[0].Go.List(ctx, "./...")
	if err != nil {
		return s, err
	}
	if s.dynamic, err = tare.Cover(ctx, tare.CoverOptions{Options: tare.Options{Dir: dir}, Source: "dynamic"}); err != nil {
		return s, err
	}
	// Those of nested modules would need analyses of their own.
	s.dynamic.Benchmarks = slices.DeleteFunc(s.dynamic.Benchmarks, func(b plan.Benchmark) bool {
		return !slices.ContainsFunc(packages, func(p gotool.Package) bool { return p.ImportPath == b.Group })
	})
	if len(s.dynamic.Benchmarks) == 0 {
		return s, errors.New("the module has no benchmark that runs")
	}
	for _, p := range packages {
		if p.Dir, err = filepath.Rel(s.change.Sides[0].Root, p.Dir); err != nil {
			return s, err
		}
		s.addBenchmarks(p)
		// No benchmark can import a command, so skipping them all would prove nothing.
		if p.Name != "main" {
			if err := s.addFunctions(p); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

func (s *subject) addBenchmarks(l gotool.Package) {
	p := gochange.Package{ImportPath: l.ImportPath}
	for side := range p.Dirs {
		p.Dirs[side] = filepath.Join(s.change.Sides[side].Root, l.Dir)
	}
	for _, b := range s.dynamic.Benchmarks {
		if b.Group == l.ImportPath {
			p.Benchmarks = append(p.Benchmarks, "Benchmark"+b.Name)
		}
	}
	if len(p.Benchmarks) > 0 {
		s.change.Packages = append(s.change.Packages, p)
	}
}

func (s *subject) addFunctions(p gotool.Package) error {
	for i, name := range p.GoFiles {
		p.GoFiles[i] = filepath.ToSlash(filepath.Join(p.Dir, name))
	}
	files, sites, err := fixture.Read(s.change.Sides[0].Root, p.GoFiles...)
	maps.Copy(s.sources, files)
	for _, site := range sites {
		index := slices.Index(s.dynamic.Units, plan.Unit{Group: p.ImportPath, Name: site.Name})
		s.functions = append(s.functions, function{site, int32(index)})
	}
	return err
}

func (s *subject) executes(b plan.Benchmark, f function) bool {
	_, found := slices.BinarySearch(b.Units, f.index)
	return found
}

// analyse adds a statement to each function, in head alone. It returns what tare.Plan would go by.
func (s *subject) analyse(ctx context.Context, edited ...function) (*plan.Coverage, *plan.Change, error) {
	if err := s.edit(edited); err != nil {
		return nil, nil, err
	}
	effects := map[string]map[string]gochange.Effect{}
	for i, found := range s.analyser.Analyse(ctx, s.change) {
		effects[s.change.Packages[i].ImportPath] = found
	}
	var outcomes []reach.Effect
	for _, b := range s.dynamic.Benchmarks {
		effect := effects[b.Group]["Benchmark"+b.Name]
		outcomes = append(outcomes, reach.Effect{Identity: b.Identity, Reason: effect.Reason, Steps: effect.Distances})
	}
	coverage, change := reach.OfChange(outcomes)
	return coverage, change, nil
}

// edit also takes back the edits of the last call.
func (s *subject) edit(functions []function) error {
	texts := map[string]string{}
	for _, file := range s.change.Changed {
		texts[file] = s.sources[file]
	}
	statements := map[fixture.Site]string{}
	for _, f := range functions {
		statements[f.Site] += " _ = 0;"
	}
	edited := fixture.Insert(s.sources, statements)
	s.change.Changed = slices.Sorted(maps.Keys(edited))
	maps.Copy(texts, edited)
	return fixture.Write(s.change.Sides[1].Root, texts)
}
