package attribution

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

// A function is one and the same on both sides.
type function struct {
	name, file, diff, was string
	line                  int
}

func (f *function) users() bool { return f.file != "" }

// A declaration is a function or a variable in one side's source.
type declaration struct {
	key, name string
	// root is the copy of the code, with a final slash, and file the path from there.
	root, file string
	first      int
	lines      []string
	// words are its tokens, with its own name left blank.
	words []string
}

// A frame is a profile's, traced to the source.
type frame struct {
	profiling.Frame
	function *function
	// declaration is nil outside the user's Go code.
	declaration *declaration
	closure     bool
}

func (f *frame) position() compilerlog.Position {
	return compilerlog.Position{File: f.File, Line: f.Line}
}

// Sources maps frames to declarations. Going by line and not by name makes one
// function of a declaration's closures, instances and inlined copies.
type Sources struct {
	roots     []string
	files     map[string][]*declaration
	functions map[string]*function
	frames    map[profiling.Frame]*frame
	// heads has head's version of each declaration of a changed file, by base's key.
	heads map[string]*declaration
	// touched has each side's declarations in the changed files.
	touched [2]map[*function]*declaration
}

// NewSources takes the folders of base, of head and of any other copy, and the files that differ.
func NewSources(roots []string, changed []string) *Sources {
	s := &Sources{
		files: map[string][]*declaration{}, functions: map[string]*function{},
		frames: map[profiling.Frame]*frame{}, heads: map[string]*declaration{},
	}
	for _, root := range roots {
		s.roots = append(s.roots, filepath.ToSlash(root)+"/")
	}
	// Several files may declare one name, under different build tags or as init.
	sides := [2]map[string][]*declaration{{}, {}}
	for side, found := range sides {
		for _, file := range changed {
			for _, d := range s.declarations(s.roots[side], file) {
				found[d.key] = append(found[d.key], d)
			}
		}
	}
	var added, removed []*declaration
	for _, key := range slices.Sorted(maps.Keys(sides[head])) {
		before, after := sides[base][key], sides[head][key]
		f := s.function(after[0])
		s.heads[key] = after[0]
		if before == nil {
			f.diff = "added"
			added = append(added, after[0])
		} else if !slices.EqualFunc(before, after, func(a, b *declaration) bool { return slices.Equal(a.words, b.words) }) {
			f.diff = "changed"
		}
	}
	for _, key := range slices.Sorted(maps.Keys(sides[base])) {
		if d := sides[base][key][0]; sides[head][key] == nil {
			s.function(d).diff = "removed"
			removed = append(removed, d)
		}
	}
	s.findRenames(removed, added)
	for side, found := range sides {
		s.touched[side] = map[*function]*declaration{}
		for _, namesakes := range found {
			s.touched[side][s.function(namesakes[0])] = namesakes[0]
		}
	}
	return s
}

// findRenames pairs the declarations that went with those that came, the most alike first.
func (s *Sources) findRenames(removed, added []*declaration) {
	type pair struct {
		from, to *declaration
		likeness float64
	}
	var pairs []pair
	phrases := map[*declaration]map[[2]string]bool{}
	for _, d := range slices.Concat(removed, added) {
		phrases[d] = map[[2]string]bool{}
		for i := 1; i < len(d.words); i++ {
			phrases[d][[2]string(d.words[i-1:])] = true
		}
	}
	for _, from := range removed {
		for _, to := range added {
			if path.Dir(from.file) != path.Dir(to.file) && from.name != to.name {
				continue
			}
			shared := 0
			for phrase := range phrases[from] {
				if phrases[to][phrase] {
					shared++
				}
			}
			if likeness := 2 * float64(shared) / float64(len(phrases[from])+len(phrases[to])); likeness >= 0.7 {
				pairs = append(pairs, pair{from, to, likeness})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, p := range pairs {
		if f := s.function(p.to); f.diff == "added" && s.function(p.from).diff == "removed" {
			f.diff, f.was = "renamed", p.from.name
			s.functions[p.from.key], s.heads[p.from.key] = f, p.to
		}
	}
}

func (s *Sources) function(d *declaration) *function {
	if s.functions[d.key] == nil {
		s.functions[d.key] = &function{name: d.name, file: d.file, line: d.first}
	}
	return s.functions[d.key]
}

// variant matches what the compiler adds to the name of an instance, a closure or a method value.
var variant = regexp.MustCompile(`\[.*\]|(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+$`)

func shortName(name string) string { return path.Base(variant.ReplaceAllString(name, "")) }

// outside is a function that is not the user's.
func (s *Sources) outside(name string) *function {
	key := variant.ReplaceAllString(name, "")
	return s.function(&declaration{key: key, name: shortName(name)})
}

// locate returns a position's file from the repository's root, or "", and the declaration around its line.
func (s *Sources) locate(f compilerlog.Position) (root, file string, _ *declaration) {
	for _, root := range s.roots {
		if file, ok := strings.CutPrefix(f.File, root); ok {
			for _, d := range s.declarations(root, file) {
				if d.first <= f.Line && f.Line < d.first+len(d.lines) {
					return root, file, d
				}
			}
			return root, file, nil
		}
	}
	return "", "", nil
}

func vendored(file string) bool { return strings.Contains("/"+file, "/vendor/") }

// declarationAt returns the user's declaration around a line, or nil.
func (s *Sources) declarationAt(at compilerlog.Position) *declaration {
	if _, file, d := s.locate(at); !vendored(file) {
		return d
	}
	return nil
}

func (s *Sources) frame(raw profiling.Frame) *frame {
	if f := s.frames[raw]; f != nil {
		return f
	}
	f := &frame{Frame: raw, closure: closureName.MatchString(raw.Name)}
	switch _, file, d := s.locate(f.position()); {
	case file == "" || vendored(file):
		f.function = s.outside(raw.Name)
	case d == nil: // assembly, or a line directive
		name := shortName(raw.Name)
		f.function = s.function(&declaration{key: path.Dir(file) + " " + name, name: name, file: file})
	default:
		f.function, f.declaration = s.function(d), d
	}
	s.frames[raw] = f
	return f
}

func (s *Sources) declarations(root, file string) []*declaration {
	found, known := s.files[root+file]
	if known || path.Ext(file) != ".go" {
		return found
	}
	// A file that is missing or does not parse has what could be read of it.
	text, _ := os.ReadFile(root + file)
	files := token.NewFileSet()
	tree, _ := parser.ParseFile(files, file, text, parser.SkipObjectResolution)
	lines := strings.Split(string(text), "\n")
	add := func(node ast.Node, receiver, name string) {
		from, to := files.PositionFor(node.Pos(), false), files.PositionFor(node.End(), false)
		if from.IsValid() && from.Offset <= to.Offset && to.Offset <= len(text) {
			full := tree.Name.Name + "." + receiver + name
			found = append(found, &declaration{
				key: path.Dir(file) + " " + full, name: full, root: root, file: file, first: from.Line,
				lines: lines[from.Line-1 : to.Line], words: words(text[from.Offset:to.Offset], name),
			})
		}
	}
	for _, d := range tree.Decls {
		switch d := d.(type) {
		case *ast.FuncDecl:
			add(d, receiverName(d), d.Name.Name)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if v, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR && len(v.Values) > 0 {
					add(v, "", v.Names[0].Name)
				}
			}
		}
	}
	s.files[root+file] = found
	return found
}

// receiverName is as the runtime writes it: "T." or "(*T).".
func receiverName(d *ast.FuncDecl) string {
	if d.Recv == nil || len(d.Recv.List) == 0 {
		return ""
	}
	before, after := "", "."
	for node := range ast.Preorder(d.Recv.List[0].Type) {
		switch node := node.(type) {
		case *ast.StarExpr:
			before, after = "(*", ")."
		case *ast.Ident:
			return before + node.Name + after
		}
	}
	return ""
}

// words leaves out comments and layout.
func words(text []byte, own string) (all []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for {
		switch _, kind, word := s.Scan(); {
		case kind == token.EOF:
			return all
		case word == own:
			all = append(all, "")
		case kind != token.SEMICOLON && kind != token.COMMA:
			all = append(all, cmp.Or(word, kind.String()))
		}
	}
}
