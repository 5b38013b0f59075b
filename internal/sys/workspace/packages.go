package workspace

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tare-bench/tare/internal/input/glob"
)

// A Package is a folder with Go files. Dir and Module are relative to the
// tree's root and use slashes.
type Package struct {
	Dir, Module, ImportPath string
	// Benchmarks says that a test file seems to declare one.
	Benchmarks bool
}

// Packages finds the packages of all the tree's modules that match the
// patterns, and the patterns that match none. Unlike the go command's, "./..."
// goes on into nested modules.
func (t *Tree) Packages(patterns []string) (packages []Package, unmatched []string, err error) {
	matched := map[string]bool{}
	var walk func(p Package) error
	walk = func(p Package) error {
		entries, err := os.ReadDir(filepath.Join(t.Root, p.Dir))
		if err != nil {
			return err
		}
		if data, err := os.ReadFile(filepath.Join(t.Root, p.Dir, "go.mod")); err == nil {
			p.Module, p.ImportPath = p.Dir, modfile.ModulePath(data)
		}
		wanted := false
		for _, pattern := range patterns {
			if p.Module != "" && slices.ContainsFunc(entries, isGoFile) && t.matches(pattern, p) {
				wanted, matched[pattern] = true, true
			}
		}
		if wanted {
			found := p
			found.Benchmarks = slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return t.declaresBenchmark(p.Dir, e) })
			packages = append(packages, found)
		}
		for _, e := range entries {
			if e.IsDir() {
				if err := walk(Package{Dir: path.Join(p.Dir, e.Name()), Module: p.Module, ImportPath: path.Join(p.ImportPath, e.Name())}); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err = walk(Package{Dir: "."})
	return packages, slices.DeleteFunc(slices.Clone(patterns), func(p string) bool { return matched[p] }), err
}

func isGoFile(e fs.DirEntry) bool   { return !e.IsDir() && strings.HasSuffix(e.Name(), ".go") }
func isTestFile(e fs.DirEntry) bool { return !e.IsDir() && strings.HasSuffix(e.Name(), "_test.go") }

func (t *Tree) declaresBenchmark(dir string, e fs.DirEntry) bool {
	if !isTestFile(e) {
		return false
	}
	data, _ := os.ReadFile(filepath.Join(t.Root, dir, e.Name()))
	return bytes.Contains(data, []byte("Benchmark"))
}

// hidden matches the folders that the go command's "..." passes over.
var hidden = regexp.MustCompile(`(^|/)(testdata(/|$)|vendor/|[._])`)

func (t *Tree) matches(pattern string, p Package) bool {
	subject := p.ImportPath
	if rel, ok := inside(t.repo.Root, pattern); ok && filepath.IsAbs(pattern) {
		pattern, subject = path.Join("/", filepath.ToSlash(rel)), path.Join("/", p.Dir)
	} else if pattern = filepath.ToSlash(pattern); modfile.IsDirectoryPath(pattern) {
		pattern, subject = path.Join("/", t.repo.Prefix, pattern), path.Join("/", p.Dir)
	}
	literal, _, _ := strings.Cut(pattern, "...")
	return glob.Path(pattern, subject) && (subject+"/" == literal || !hidden.MatchString(strings.TrimPrefix(subject, literal)))
}

var versionLine = regexp.MustCompile(`(?m)^(go|toolchain|golang)\s+\S+`)

// GoVersions returns what the files that ask for a version of Go say, for a module.
func (t *Tree) GoVersions(module string) map[string]string {
	versions := map[string]string{}
	for _, dir := range []string{".", module} {
		for _, name := range []string{"go.mod", "go.work", ".tool-versions", ".go-version"} {
			data, _ := os.ReadFile(filepath.Join(t.Root, dir, name))
			if name != ".go-version" {
				data = bytes.Join(versionLine.FindAll(data, -1), []byte(", "))
			}
			versions[path.Join(dir, name)] = string(bytes.TrimSpace(data))
		}
	}
	return versions
}

// FilesIn lists the files of one folder, from the root and with slashes.
func (t *Tree) FilesIn(dir string) (files []string) {
	entries, _ := os.ReadDir(filepath.Join(t.Root, dir))
	for _, e := range entries {
		if !e.IsDir() {
			files = append(files, path.Join(dir, e.Name()))
		}
	}
	return files
}
