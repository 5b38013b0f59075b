package setup

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/version"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
)

const (
	goName = "Go"
	// leastGo is the first version whose linker can vary the layout, which the error rate rests on.
	leastGo = "1.23"
)

// findGo counts the benchmarks that the go command would build on a runner.
func (p *project) findGo() (Benchmarks, error) {
	packages, _, err := p.tree.Packages([]string{"./..."})
	if err != nil {
		return Benchmarks{}, err
	}
	found := Benchmarks{named: map[benchmarkName]bool{}}
	var unbuilt []string
	for _, pkg := range packages {
		for _, file := range p.tree.FilesIn(pkg.Dir) {
			if !pkg.Benchmarks || !strings.HasSuffix(file, "_test.go") {
				continue
			}
			tests, err := gosrc.Read([]string{filepath.Join(p.tree.Root, file)})
			switch {
			case err != nil:
				return found, err
			case len(tests.Benchmarks) == 0:
			case p.buildsOnRunner(file):
				found.Files = append(found.Files, file)
				found.addGo(pkg.ImportPath, tests.Benchmarks, callersOfRun(p.tree.Read(file)))
			default:
				unbuilt = append(unbuilt, file)
			}
		}
	}
	if len(unbuilt) > 0 {
		p.note("Build constraints leave out the benchmarks of %s. "+
			"To measure those behind a tag, set tags in tare.toml.", firstOf(unbuilt))
	}
	return found, nil
}

func (b *Benchmarks) addGo(importPath string, functions []string, families map[string]bool) {
	for _, function := range functions {
		b.Declared++
		if families[function] {
			b.Families++
		}
		b.named[benchmarkName{importPath, strings.TrimPrefix(function, "Benchmark")}] = families[function]
	}
}

func (p *project) buildsOnRunner(file string) bool {
	runner := build.Default
	runner.GOOS, runner.GOARCH, runner.CgoEnabled = "linux", "amd64", true
	runner.BuildTags = p.keptList("tags")
	// The compiler will say what is wrong with a file.
	matches, err := runner.MatchFile(filepath.Split(filepath.Join(p.tree.Root, file)))
	return matches || err != nil
}

// callersOfRun returns the functions of a file that seem to start sub-benchmarks, be it through another of them.
func callersOfRun(source []byte) map[string]bool {
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	callers := map[string]bool{}
	for before := -1; before < len(callers); {
		before = len(callers)
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && callsAny(function, callers) {
				callers[function.Name.Name] = true
			}
		}
	}
	return callers
}

// callsAny reports whether a function calls one of some others, or a method like testing.B's Run.
func callsAny(function *ast.FuncDecl, others map[string]bool) bool {
	for node := range ast.Preorder(function) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		if name, ok := call.Fun.(*ast.Ident); ok && others[name.Name] {
			return true
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "Run" && len(call.Args) == 2 {
			return true
		}
	}
	return false
}

var (
	goLine        = regexp.MustCompile(`(?m)^go[ \t]+(1\.\w+(?:\.\d+)?)`)
	toolchainLine = regexp.MustCompile(`(?m)^toolchain[ \t]+go(1\.\w+(?:\.\d+)?)`)
	cgoLibraries  = regexp.MustCompile(`(?m)^\W*#cgo\s[^:\n]*(pkg-config:|LDFLAGS:.*\s-l\w{3})`)
)

func isOlderGo(a, b string) bool { return version.Compare("go"+a, "go"+b) < 0 }

func (p *project) goToolchain(files []string) toolchain {
	var modules []string
	for _, file := range files {
		modules = appendNew(modules, p.nearest(file, "go.mod", "go.work"))
	}
	t := toolchain{name: goName, action: &step{Uses: "actions/setup-go@v7"}, prepare: "go generate ./..."}
	newest := p.newestGo(modules)
	if isOlderGo(newest.version, leastGo) {
		p.note("The workflow takes the latest Go, since the repository asks for none from %s on. "+
			"An older linker cannot vary the code's layout, which tare needs.", leastGo)
		t.action.With.set("go-version", "stable")
		t.image = "golang:1"
	} else {
		t.action.With.set("go-version-file", newest.file)
		t.image = imageFor("golang", newest.version, "1")
	}
	if !slices.Equal(modules, []string{"go.mod"}) {
		t.action.With.set("cache-dependency-path", "**/go.mod")
	}
	for _, module := range modules {
		t.lockFiles = append(t.lockFiles, path.Join(path.Dir(module), "go.sum"))
	}
	p.noteCgo()
	return t
}

// newestGo returns the highest version that any of the modules asks for, since one go command builds them all.
func (p *project) newestGo(modules []string) (newest pin) {
	for _, module := range modules {
		var pins []pin
		if own, ok := p.findPin(module, "golang", ".go-version"); ok {
			pins = append(pins, own)
		}
		for _, file := range []string{p.nearest(module, "go.work"), module} {
			text := p.tree.Read(file)
			pins = append(pins, pin{file, firstGroup(toolchainLine, text)}, pin{file, firstGroup(goLine, text)})
		}
		for _, candidate := range pins {
			if isOlderGo(newest.version, candidate.version) {
				newest = candidate
			}
		}
	}
	return newest
}

// noteCgo tells of C libraries. Both services' jobs have a C compiler already.
func (p *project) noteCgo() {
	for _, file := range p.tree.Sources(func(name string) bool { return path.Ext(name) == ".go" }) {
		if cgoLibraries.Match(p.tree.Read(file)) && p.buildsOnRunner(file) {
			p.note("%s links a C library by cgo. If a runner lacks that, install it in the workflow.", file)
			return
		}
	}
}
