package doctor

// This file says which Go packages a change may reach. It goes by the imports alone,
// since the selection of tare ab would need two copies and a type check for each commit.

import (
	"context"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/sys/git"
)

// recentCommits is how far back typical changes are looked for.
const recentCommits = 50

// A change is the files that it edits, from the repository's root.
type change []string

// changes has a repository's latest commits, and its Go packages.
type changes struct {
	commits []change
	// packages is keyed by import path.
	packages map[string]*goPackage
}

type goPackage struct {
	dir string
	// imports are those of its code, and testImports those of its tests.
	imports, testImports []string
	// uses has the folders of the packages that its benchmarks are built from.
	uses map[string]bool
}

// readChanges knows of none without a repository. Files that cannot be read only make the forecast rougher.
func readChanges(ctx context.Context, repo *git.Repo) changes {
	c := changes{packages: map[string]*goPackage{}}
	if repo == nil {
		return c
	}
	files, _, _ := repo.Files(ctx)
	modules := map[string]string{}
	for _, file := range files {
		if path.Base(file) == "go.mod" {
			data, _ := os.ReadFile(filepath.Join(repo.Root, file))
			modules[path.Dir(file)] = modfile.ModulePath(data)
		}
	}
	for _, file := range files {
		if path.Ext(file) == ".go" && !slices.Contains(strings.Split(file, "/"), "testdata") {
			c.addFile(repo.Root, file, importPath(modules, path.Dir(file)))
		}
	}
	for _, p := range c.packages {
		p.uses = map[string]bool{p.dir: true}
		c.follow(slices.Concat(p.imports, p.testImports), p.uses)
	}
	for _, files := range repo.RecentChanges(ctx, recentCommits) {
		c.commits = append(c.commits, files)
	}
	return c
}

// importPath is that of a folder, given the modules' paths by their folders. It is "" outside all of them.
func importPath(modules map[string]string, dir string) string {
	if module := modules[dir]; module != "" || dir == "." {
		return module
	}
	if parent := importPath(modules, path.Dir(dir)); parent != "" {
		return parent + "/" + path.Base(dir)
	}
	return ""
}

func (c changes) addFile(root, file, importPath string) {
	syntax, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, file), nil, parser.ImportsOnly)
	if err != nil || importPath == "" {
		return
	}
	if c.packages[importPath] == nil {
		c.packages[importPath] = &goPackage{dir: path.Dir(file)}
	}
	p := c.packages[importPath]
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if strings.HasSuffix(file, "_test.go") {
			p.testImports = append(p.testImports, imported)
		} else {
			p.imports = append(p.imports, imported)
		}
	}
}

// follow adds the folders of the imported packages, and of all that those import.
func (c changes) follow(imports []string, dirs map[string]bool) {
	for _, imported := range imports {
		if p := c.packages[imported]; p != nil && !dirs[p.dir] {
			dirs[p.dir] = true
			c.follow(p.imports, dirs)
		}
	}
}

// knowsAny reports whether any of the groups is a Go package.
func (c changes) knowsAny(groups map[string]time.Duration) bool {
	for group := range groups {
		if c.packages[group] != nil {
			return true
		}
	}
	return false
}

// reaches takes a group that is no Go package to be reached by all but Go code and prose.
func (c changes) reaches(files change, group string) bool {
	p := c.packages[group]
	return slices.ContainsFunc(files, func(file string) bool {
		switch extension := path.Ext(file); {
		case p == nil:
			return extension != ".go" && !job.IsProse(file)
		case strings.HasSuffix(file, "_test.go"):
			return path.Dir(file) == p.dir
		default:
			return slices.Contains([]string{".go", ".s", ".c", ".h"}, extension) && p.uses[path.Dir(file)]
		}
	})
}

// ofEachPackage has a change to the code of each package.
func (c changes) ofEachPackage() (all []change) {
	for _, p := range c.packages {
		all = append(all, change{path.Join(p.dir, "code.go")})
	}
	return all
}
