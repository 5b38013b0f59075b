package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/plan"
)

// A subject is a module, in two copies.
type subject struct {
	scratch   string
	change    gochange.Change
	analyser  *gochange.Analyser
	dynamic   *plan.Coverage
	functions []function
	// sources has the unedited files, by their path from the root.
	sources map[string][]byte
}

// A function's body begins at an offset in a file.
type function struct {
	unit plan.Unit
	// index is its place among the coverage's units, or -1 if no benchmark executes it.
	index  int32
	file   string
	offset int
}

// A listed is what go list says of a package.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles               []string
}

// newSubject leaves a folder behind that the caller must remove, even after an error.
func newSubject(ctx context.Context, dir string) (s *subject, err error) {
	s = &subject{analyser: gochange.New(), sources: map[string][]byte{}}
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
	packages, err := s.list(ctx)
	if err != nil {
		return s, err
	}
	if s.dynamic, err = tare.Cover(ctx, tare.CoverOptions{Options: tare.Options{Dir: dir}, Source: "dynamic"}); err != nil {
		return s, err
	}
	// Those of nested modules would need analyses of their own.
	s.dynamic.Benchmarks = slices.DeleteFunc(s.dynamic.Benchmarks, func(b plan.Benchmark) bool {
		return !slices.ContainsFunc(packages, func(p listed) bool { return p.ImportPath == b.Group })
	})
	if len(s.dynamic.Benchmarks) == 0 {
		return s, errors.New("the module has no benchmark that runs")
	}
	for _, p := range packages {
		s.addBenchmarks(p)
		// No benchmark can import a command, so skipping them all would prove nothing.
		if p.Name != "main" {
			err = errors.Join(err, s.addFunctions(p))
		}
	}
	return s, err
}

// list gives the module's packages, with their folders from the root.
func (s *subject) list(ctx context.Context) (packages []listed, err error) {
	side := s.change.Sides[0]
	out, err := side.Go.Output(ctx, "list", "-json=ImportPath,Name,Dir,GoFiles", "./...")
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p listed
		if err = decoder.Decode(&p); err == nil {
			p.Dir, err = filepath.Rel(side.Root, p.Dir)
		}
		packages = append(packages, p)
	}
	return packages, err
}

func (s *subject) addBenchmarks(l listed) {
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

func (s *subject) addFunctions(p listed) (err error) {
	for _, name := range p.GoFiles {
		name = filepath.ToSlash(filepath.Join(p.Dir, name))
		if s.sources[name], err = os.ReadFile(filepath.Join(s.change.Sides[0].Root, name)); err != nil {
			return err
		}
		set := token.NewFileSet()
		file, err := parser.ParseFile(set, name, s.sources[name], parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
				unit := plan.Unit{Group: p.ImportPath, Name: gosrc.FuncName(f)}
				index := int32(slices.Index(s.dynamic.Units, unit))
				s.functions = append(s.functions, function{unit, index, name, set.Position(f.Body.Lbrace).Offset + 1})
			}
		}
	}
	return nil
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
	texts := map[string][]byte{}
	for _, file := range s.change.Changed {
		texts[file] = s.sources[file]
	}
	edited := map[string][]byte{}
	for _, f := range slices.SortedFunc(slices.Values(functions), func(a, b function) int { return b.offset - a.offset }) {
		text, begun := edited[f.file]
		if !begun {
			text = s.sources[f.file]
		}
		edited[f.file] = slices.Concat(text[:f.offset], []byte(" _ = 0;"), text[f.offset:])
	}
	s.change.Changed = slices.Sorted(maps.Keys(edited))
	maps.Copy(texts, edited)
	for file, text := range texts {
		if err := os.WriteFile(filepath.Join(s.change.Sides[1].Root, file), text, 0o666); err != nil {
			return err
		}
	}
	return nil
}
