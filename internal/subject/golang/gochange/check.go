package gochange

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// An Analyser keeps checked packages from one analysis to the next. Several may run at once.
type Analyser struct {
	files *token.FileSet
	known sync.Map // key → func() *checked
	// slots bounds the syntax trees that are in memory at once.
	slots chan struct{}
}

// New returns an Analyser.
func New() *Analyser {
	return &Analyser{files: token.NewFileSet(), slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// A checked is a package with its types. One that neither differs nor imports
// one that does is a closed box: it can reach a change only through the
// functions and the values in interfaces that it is handed.
type checked struct {
	*pkg
	types   *types.Package
	imports []*checked
	// touched says that it differs, or imports a package that does.
	touched bool
	// open says that it is no closed box, and then nodes has its declarations.
	// A package of the repository is also opened to see which of its functions can get at files.
	open  bool
	nodes map[string]*node
	err   error

	survey
	// linknames has the symbols that it names by //go:linkname.
	linknames []string
	// foreign says that it can get at files in ways that its Go code does not show.
	foreign bool
	// summary is that of a closed box, unless it is listed or foreign.
	summary summary
}

// A checker type-checks one side's packages as they are asked for.
type checker struct {
	*Analyser
	listing listing
	tool    gotool.Go
	pending sync.Map // ID → func() *checked
}

func once(cache *sync.Map, key string, load func() *checked) *checked {
	stored, _ := cache.LoadOrStore(key, sync.OnceValue(load))
	return stored.(func() *checked)()
}

func (c *checker) get(p *pkg) *checked {
	return once(&c.pending, p.ImportPath, func() *checked {
		k := &checked{pkg: p, imports: c.getAll(p.Imports), touched: p.differs, open: p.differs || p.reachesFiles}
		for _, imported := range k.imports {
			k.touched = k.touched || imported.touched
			k.open = k.open || imported.open
		}
		return once(&c.known, c.key(k), func() *checked { return c.check(k) })
	})
}

func (c *checker) getAll(ids []string) []*checked {
	all := make([]*checked, len(ids))
	var wg sync.WaitGroup
	for i, id := range ids {
		if p := c.listing[id]; p != nil {
			wg.Go(func() { all[i] = c.get(p) })
		}
	}
	wg.Wait()
	return slices.DeleteFunc(all, func(k *checked) bool { return k == nil })
}

// key is equal for packages that give the same result, in any module. Both sides share a closed box.
func (c *checker) key(k *checked) string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, k.ImportPath, c.architecture(), k.goVersion(), k.sources(), k.assembly().digests())
	if k.open {
		_, _ = fmt.Fprintln(sum, k.Dir, k.touched, k.changed, k.inCopy, k.native())
	}
	for _, imported := range k.imports {
		_, _ = fmt.Fprintf(sum, "%p\n", imported)
	}
	if !k.inCopy && !k.open {
		_, _ = fmt.Fprintln(sum, k.Dir)
		return string(sum.Sum(nil))
	}
	for _, name := range k.sources() {
		text, _ := os.ReadFile(filepath.Join(k.Dir, name))
		_, _ = sum.Write(text)
	}
	return string(sum.Sum(nil))
}

func (c *checker) architecture() string {
	return cmp.Or(proc.Getenv(c.tool.Env, "GOARCH"), runtime.GOARCH)
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

func (c *checker) check(k *checked) *checked {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	if k.path() == "unsafe" {
		k.types = types.Unsafe
		return k
	}
	files := c.parse(k)
	config := types.Config{
		IgnoreFuncBodies: !k.open, FakeImportC: true, Sizes: types.SizesFor("gc", c.architecture()),
		Importer: importer(func(path string) (*types.Package, error) {
			if imported := c.listing.imported(k.pkg, path); imported != nil {
				return c.get(imported).types, nil
			}
			return nil, errors.New("it is not listed")
		}),
		// Without cgo's own output, a package that uses C cannot be checked in full. All of it counts as reached instead.
		Error: func(err error) {
			if len(k.CgoFiles) == 0 && k.open {
				k.err = cmp.Or(k.err, err)
			}
		},
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	if k.open {
		info.Types = map[ast.Expr]types.TypeAndValue{}
		info.Uses = map[*ast.Ident]types.Object{}
		info.Instances = map[*ast.Ident]types.Instance{}
		if version := k.goVersion(); version != "" {
			config.GoVersion = "go" + version
		}
	}
	k.types, _ = config.Check(k.path(), c.files, files, info)
	k.survey = surveyOf(k.pkg, files, info)
	k.foreign = !k.isListed() && (k.leavesGo() || k.borrowsFromSystem())
	if k.open {
		k.addNodes(c.files, files, info)
	} else if !k.isListed() && !k.foreign {
		k.summary = c.summarise(k, files)
	}
	return k
}

func (c *checker) parse(k *checked) (files []*ast.File) {
	mode := parser.SkipObjectResolution
	if !k.Standard {
		mode |= parser.ParseComments
	}
	for _, name := range k.sources() {
		file, err := parser.ParseFile(c.files, filepath.Join(k.Dir, name), nil, mode)
		k.err = cmp.Or(k.err, err)
		if file == nil {
			continue
		}
		for _, group := range file.Comments {
			for _, line := range directives(group) {
				if symbols, ok := strings.CutPrefix(line, "//go:linkname"); ok {
					k.linknames = append(k.linknames, strings.Fields(symbols)...)
				}
			}
		}
		files = append(files, file)
	}
	return files
}
