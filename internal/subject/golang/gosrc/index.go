// Package gosrc reads a package's test files: which benchmarks they declare,
// and which other test code each one uses. It works on names alone, so it needs
// no type checking and errs towards "uses". Package golang asks it which benchmarks
// there are, which were edited or moved, and for head's tests in a form that base can build.
package gosrc

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Tests is the test code of one package.
type Tests struct {
	// Benchmarks names the top-level benchmarks in source order.
	Benchmarks []string
	// Twice names those that the package and its _test package both declare.
	Twice    []string
	files    []*file
	declared map[string][]*declaration
	methods  map[*declaration]string
}

type file struct {
	path   string
	source []byte
	// packageName is empty if not even the package clause could be parsed. It ends at the offset packageEnd.
	packageName string
	packageEnd  int
	// benchmarks names those that a file seems to hold, if it does not parse and so has no declarations.
	benchmarks   []string
	imports      []*declaration
	declarations []*declaration
}

// A declaration is a function, a type, a variable, a group of constants or an import.
type declaration struct {
	file *file
	// start and end take in the doc comment, which may hold directives.
	start, end int
	// names has a method's receiver type, and an import's name and path.
	names []string
	uses  map[string]bool
}

var (
	benchmarkName = regexp.MustCompile(`^Benchmark(\P{Ll}|$)`)
	benchmarkLine = regexp.MustCompile(`(?m)^func (Benchmark\w*)\(`)
)

// Read indexes test files. Syntax errors are left for the compiler to report.
func Read(paths []string) (*Tests, error) {
	var files []*file
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files = append(files, &file{path: path, source: source})
	}
	return parse(files), nil
}

func parse(files []*file) *Tests {
	t := &Tests{files: files, declared: map[string][]*declaration{}, methods: map[*declaration]string{}}
	for _, f := range files {
		tree, err := parser.ParseFile(token.NewFileSet(), f.path, f.source, parser.ParseComments|parser.SkipObjectResolution)
		f.packageName, f.packageEnd = tree.Name.Name, int(tree.Name.End()-tree.FileStart)
		if err != nil {
			for _, m := range benchmarkLine.FindAllSubmatch(f.source, -1) {
				f.benchmarks = append(f.benchmarks, string(m[1]))
				t.addBenchmark(string(m[1]))
			}
			continue
		}
		for _, decl := range tree.Decls {
			t.index(f, tree.FileStart, decl)
		}
	}
	// A method on a type of the code under test can be called without naming the type.
	foreign := map[*declaration]bool{}
	for method := range t.methods {
		foreign[method] = !slices.ContainsFunc(t.declared[method.names[0]], func(d *declaration) bool { return t.methods[d] == "" })
	}
	for method, name := range t.methods {
		if foreign[method] {
			t.declared[name] = append(t.declared[name], method)
		}
	}
	return t
}

func (t *Tests) addBenchmark(name string) {
	if slices.Contains(t.Benchmarks, name) {
		t.Twice = append(t.Twice, name)
	} else if benchmarkName.MatchString(name) {
		t.Benchmarks = append(t.Benchmarks, name)
	}
}

func (t *Tests) index(f *file, base token.Pos, decl ast.Decl) {
	span := func(node ast.Node, doc *ast.CommentGroup, names ...string) *declaration {
		d := &declaration{file: f, start: int(node.Pos() - base), end: int(node.End() - base), names: names, uses: uses(node)}
		if doc != nil {
			d.start = int(doc.Pos() - base)
		}
		return d
	}
	add := func(d *declaration) {
		f.declarations = append(f.declarations, d)
		for _, name := range d.names {
			t.declared[name] = append(t.declared[name], d)
		}
	}
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if receiver, _, isMethod := strings.Cut(FuncName(decl), "."); isMethod {
			method := span(decl, decl.Doc, receiver)
			t.methods[method] = decl.Name.Name
			add(method)
			return
		}
		t.addBenchmark(decl.Name.Name)
		add(span(decl, decl.Doc, decl.Name.Name))
	case *ast.GenDecl:
		if decl.Tok != token.IMPORT && (decl.Tok == token.CONST || !decl.Lparen.IsValid()) {
			// Constants stay together for iota's sake.
			var names []string
			for _, spec := range decl.Specs {
				names = append(names, SpecNames(spec)...)
			}
			add(span(decl, decl.Doc, names...))
			return
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				add(span(spec, spec.Doc, SpecNames(spec)...))
			case *ast.ValueSpec:
				add(span(spec, spec.Doc, SpecNames(spec)...))
			case *ast.ImportSpec:
				var node ast.Node = spec
				if !decl.Lparen.IsValid() {
					node = decl // blanking it must take the keyword too
				}
				name := cmp.Or(spec.Name, &ast.Ident{}).Name
				f.imports = append(f.imports, span(node, nil, name, strings.Trim(spec.Path.Value, "\"`")))
			}
		}
	}
}

// uses collects the names in node. The x of each x.y is also entered as "x.",
// which is how an import is used.
func uses(node ast.Node) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(node) {
		switch n := n.(type) {
		case *ast.Ident:
			names[n.Name] = n.Name != "_"
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				names[x.Name+"."] = true
			}
		}
	}
	return names
}

// reach returns the declarations that the named ones need, themselves included.
func (t *Tests) reach(names ...string) map[*declaration]bool {
	reached := map[*declaration]bool{}
	for names = slices.Clone(names); len(names) > 0; names = names[1:] {
		for _, d := range t.declared[names[0]] {
			if reached[d] {
				continue
			}
			reached[d] = true
			for name, used := range d.uses {
				if used {
					names = append(names, name)
				}
			}
		}
	}
	return reached
}

// Loops reports whether a benchmark may be written with B.Loop, for which go test calls its function only once.
func (t *Tests) Loops(benchmark string) bool {
	used := usedBy(t.reach(benchmark))
	// One that shows no loop at all leaves that to a helper in another package.
	return used["Loop"] || !used["N"] && !used["RunParallel"]
}

func usedBy(declarations map[*declaration]bool) map[string]bool {
	used := map[string]bool{}
	for d := range declarations {
		maps.Copy(used, d.uses)
	}
	return used
}
