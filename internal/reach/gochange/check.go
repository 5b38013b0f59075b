package gochange

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/gotool"
)

// A checked is a package with its types. One that neither differs nor imports
// one that does is a closed box: it can reach a change only through the
// functions and the values in interfaces that it is handed.
type checked struct {
	*pkg
	types *types.Package
	// open says that it is no closed box, and then nodes has its declarations.
	open  bool
	nodes map[string]*node
	err   error

	// dynamic has the methods of all interfaces in its source, by methodKey.
	dynamic map[string]bool
	// reflects says that it may call any exported method, and linknames has those directives.
	reflects  bool
	linknames string
}

// A checker type-checks one side's packages as they are asked for.
type checker struct {
	*Analyser
	listing listing
	tool    gotool.Go
	// standardKey is equal for two builds that have the same standard library.
	standardKey string
	pending     sync.Map // ID → func() *checked
	graph
}

func (c *checker) get(p *pkg) *checked {
	cache, key := &c.pending, p.ImportPath
	// Both sides have the same standard library, unless one of its own packages is under test.
	if p.Standard && p.ImportPath == p.path() {
		cache, key = &c.standard, fmt.Sprint(p.Dir, c.standardKey)
	}
	load, _ := cache.LoadOrStore(key, sync.OnceValue(func() *checked { return c.check(p) }))
	return load.(func() *checked)()
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func (c *checker) check(p *pkg) *checked {
	k := &checked{pkg: p, open: p.differs, dynamic: map[string]bool{}}
	imports := make([]*checked, len(p.Imports))
	var wg sync.WaitGroup
	for i, id := range p.Imports {
		if imported := c.listing[id]; imported != nil {
			wg.Go(func() { imports[i] = c.get(imported) })
		}
	}
	wg.Wait()
	for _, imported := range imports {
		k.open = k.open || imported != nil && imported.open
	}
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	if p.path() == "unsafe" {
		k.types = types.Unsafe
		return k
	}
	files := c.parse(k)
	config := types.Config{
		IgnoreFuncBodies: !k.open, FakeImportC: true, Sizes: types.SizesFor("gc", cmp.Or(gotool.Getenv(c.tool.Env, "GOARCH"), runtime.GOARCH)),
		Importer: importer(func(path string) (*types.Package, error) {
			if imported := c.listing.imported(p, path); imported != nil {
				return c.get(imported).types, nil
			}
			return nil, errors.New("it is not listed")
		}),
		// Without cgo's own output, a package that uses C cannot be checked in full. All of it counts as reached instead.
		Error: func(err error) {
			if len(p.CgoFiles) == 0 && k.open {
				k.err = cmp.Or(k.err, err)
			}
		},
	}
	var info *types.Info
	if k.open {
		info = &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
		}
		if version := p.goVersion(); version != "" {
			config.GoVersion = "go" + version
		}
	}
	if k.types, _ = config.Check(p.path(), c.files, files, info); k.open {
		c.add(k, files, info)
	}
	return k
}

// parse also gathers what a package's syntax tells of the calls that it may make.
func (c *checker) parse(k *checked) (files []*ast.File) {
	mode := parser.SkipObjectResolution
	if !k.Standard {
		mode |= parser.ParseComments
	}
	internal := k.Standard && (k.path() == "reflect" || k.path() == "runtime" || strings.HasPrefix(k.path(), "internal/"))
	for _, name := range k.sources() {
		file, err := parser.ParseFile(c.files, filepath.Join(k.Dir, name), nil, mode)
		if k.err = cmp.Or(k.err, err); file == nil {
			continue
		}
		usesReflect := false
		for _, spec := range file.Imports {
			usesReflect = usesReflect || spec.Path.Value == `"reflect"`
		}
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.InterfaceType:
				for _, method := range n.Methods.List {
					if signature, ok := method.Type.(*ast.FuncType); ok && len(method.Names) > 0 {
						k.dynamic[methodKey(method.Names[0].Name, signature.Params.NumFields(), signature.Results.NumFields())] = true
					}
				}
			case *ast.CallExpr:
				if f, ok := n.Fun.(*ast.SelectorExpr); ok && !internal {
					name := f.Sel.Name
					k.reflects = k.reflects || name == "MethodByName" || name == "Method" && len(n.Args) == 1 && (usesReflect || !k.Standard) || name == "Methods" && usesReflect
				}
			}
		}
		for _, group := range file.Comments {
			for _, line := range directives(group) {
				if strings.HasPrefix(line, "//go:linkname") {
					k.linknames += line + "\n"
				}
			}
		}
		files = append(files, file)
	}
	return files
}

// methodKey is as much of a method's type as syntax alone gives.
func methodKey(name string, params, results int) string {
	return fmt.Sprint(name, "/", params, "/", results)
}

// An Analyser keeps the standard library's types from one analysis to the next.
type Analyser struct {
	files    *token.FileSet
	standard sync.Map
	// slots bounds the syntax trees that are in memory at once.
	slots chan struct{}
}

// New returns an Analyser.
func New() *Analyser {
	return &Analyser{files: token.NewFileSet(), slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
}
