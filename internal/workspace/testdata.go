package workspace

import (
	"errors"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// dataFolder matches a path up to the folder that marks it as data of tests:
// the go command's testdata, or another of the usual names.
var dataFolder = regexp.MustCompile(`(?i)^(?:.*?/)??[_.]*(?:(?:test|bench)[-_]?(?:data|files|fixtures)|fixtures?)_*/`)

// TestData picks those of some files that are there for the tests' sake, and are no part of the code
// under test. measured has the folders of the benchmarks' packages. All are given from the root and with slashes.
func (t *Tree) TestData(files, measured []string) map[string]bool {
	c := classifier{Tree: t, packages: map[string]*build.Package{}, imports: sync.OnceValue(t.testdataImports)}
	data := map[string]bool{}
	for _, file := range files {
		data[file] = c.isTestData(file, measured)
	}
	return data
}

// A classifier reads each thing once, however many files have changed.
type classifier struct {
	*Tree
	packages map[string]*build.Package
	imports  func() []string
}

func (c classifier) isTestData(file string, measured []string) bool {
	byCode, byTests := c.embedded(file)
	if byCode || byTests {
		return !byCode
	}
	folder := dataFolder.FindString(file)
	holdsBenchmarks := slices.ContainsFunc(measured, func(dir string) bool { return strings.HasPrefix(dir+"/", folder) })
	if folder == "" || holdsBenchmarks {
		return false
	}
	if !isCode(file) {
		return true
	}
	// Source in testdata is some parser's input, unless it is imported: generated code is often kept there.
	_, below, inTestdata := strings.Cut("/"+path.Dir(file)+"/", "/testdata/")
	return inTestdata && !slices.Contains(c.imports(), below)
}

// testdataImports lists the folders that Go files import from below any testdata, each with a final slash.
func (t *Tree) testdataImports() (folders []string) {
	_ = filepath.WalkDir(t.Root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !isGoFile(entry) {
			return err
		}
		// A file with errors still has the imports that could be read.
		source, _ := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		for i := 0; source != nil && i < len(source.Imports); i++ {
			importPath := strings.Trim(source.Imports[i].Path.Value, `"`)
			if _, below, ok := strings.Cut(importPath+"/", "/testdata/"); ok {
				folders = append(folders, below)
			}
		}
		return nil
	})
	return folders
}

// embedded reports whether go:embed takes a file into a package, and whether into a package's tests.
func (c classifier) embedded(file string) (byCode, byTests bool) {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if inTestdata(dir) {
			continue
		}
		if c.packages[dir] == nil {
			// A package with errors still has the patterns that could be read.
			c.packages[dir], _ = build.ImportDir(filepath.Join(c.Root, dir), 0)
		}
		p := c.packages[dir]
		below := strings.TrimPrefix(file, dir+"/")
		byCode = byCode || embeds(p.EmbedPatterns, below)
		byTests = byTests || embeds(p.TestEmbedPatterns, below) || embeds(p.XTestEmbedPatterns, below)
	}
	return byCode, byTests
}

// embeds reports whether a pattern matches a file, or a folder above it.
func embeds(patterns []string, file string) bool {
	for _, pattern := range patterns {
		for name := file; name != "."; name = path.Dir(name) {
			if ok, _ := path.Match(strings.TrimPrefix(pattern, "all:"), name); ok {
				return true
			}
		}
	}
	return false
}

// Adopt makes some files as they are in another tree. One that the other lacks is
// removed, unless its whole data folder is gone there: code may still look for that.
func (t *Tree) Adopt(other *Tree, files []string) (err error) {
	for _, file := range files {
		switch own := filepath.Join(t.Root, file); {
		case throughLink(t.Root, file):
		case other.Has(file):
			err = errors.Join(err, copyFile(filepath.Join(other.Root, file), own))
		case other.Has(dataFolder.FindString(file)):
			err = errors.Join(err, os.RemoveAll(own))
		}
	}
	return err
}

// AdoptPackageData gives the package in dir the testdata of one that lies elsewhere in another tree.
func (t *Tree) AdoptPackageData(dir string, other *Tree, otherDir string) error {
	own, theirs := path.Join(dir, "testdata"), path.Join(otherDir, "testdata")
	if !other.Has(theirs) || throughLink(t.Root, own) {
		return nil
	}
	to := filepath.Join(t.Root, own)
	return errors.Join(os.RemoveAll(to), copyTree(filepath.Join(other.Root, theirs), to, nil))
}
