package workspace

import (
	"errors"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// dataFolder matches a path up to the folder that marks it as data of tests:
// the go command's testdata, or another of the usual names.
var dataFolder = regexp.MustCompile(`(?i)^(?:.*?/)??[_.]*(?:(?:test|bench)[-_]?(?:data|files|fixtures)|fixtures?)_*/`)

// helperFolder matches the usual names of a package that is there for tests.
var helperFolder = regexp.MustCompile(`(^|/)(test|testing|bench)[-_]?(util|helper|support|lib)s?$`)

// TestData picks those of some files that are there for the tests' sake, and are no part of the code
// under test. measured has the folders of the benchmarks' packages. All are given from the root and with slashes.
func (t *Tree) TestData(files, measured []string) map[string]bool {
	c := classifier{Tree: t, measured: measured, packages: map[string]*build.Package{}, mentions: sync.OnceValue(t.readMentions)}
	data := map[string]bool{}
	for _, file := range files {
		data[file] = !strings.HasSuffix(file, "_test.go") && c.isTestData(file)
	}
	return data
}

// A classifier reads each thing once, however many files have changed.
type classifier struct {
	*Tree
	measured []string
	packages map[string]*build.Package
	mentions func() mentions
}

// isTestData errs towards "no": to take the code's own file for test data would hide a slowdown.
func (c classifier) isTestData(file string) bool {
	byCode, byTests := c.embedded(file)
	if byCode || byTests {
		return !byCode
	}
	dir, folder := path.Dir(file), dataFolder.FindString(file)
	holdsBenchmarks := func(folder string) bool {
		return slices.ContainsFunc(c.measured, func(dir string) bool { return strings.HasPrefix(dir+"/", folder) })
	}
	switch {
	case folder != "" && holdsBenchmarks(folder):
		return false
	case inTestdata(file):
		// Source there is some parser's input, unless it is imported: generated code is often kept there.
		return !isCode(file) || !c.mentions().imported(dir, true)
	case isCode(file):
		return helperFolder.MatchString(dir) && !holdsBenchmarks(dir+"/") && !c.mentions().imported(dir, false)
	case folder != "":
		return !c.mentions().inCode[path.Base(folder)]
	}
	return c.besideItsTest(file)
}

// besideItsTest reports a file in or below a package's folder that its tests name, and that no code does.
func (c classifier) besideItsTest(file string) bool {
	for _, dir := range c.measured {
		below, ok := strings.CutPrefix(file, dir+"/")
		if !ok && dir != "." {
			continue
		}
		first, _, _ := strings.Cut(below, "/")
		m := c.mentions()
		if m.inTests[[2]string{dir, first}] && !m.inCode[first] && !m.inCode[path.Base(file)] {
			return true
		}
	}
	return false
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

// embeds reports whether a pattern of go:embed takes in a file.
func embeds(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return covers(strings.TrimPrefix(p, "all:"), file) })
}

// covers reports whether a pattern matches a file, or a folder above it.
func covers(pattern, file string) bool {
	matched, _ := path.Match(pattern, file)
	return file != "." && (matched || covers(pattern, path.Dir(file)))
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

// Lend copies files from another tree, and returns a function that puts back what was there.
func (t *Tree) Lend(other *Tree, files []string) (takeBack func() error, err error) {
	own := map[string][]byte{}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return throughLink(t.Root, file) })
	for _, file := range files {
		path := filepath.Join(t.Root, file)
		if text, err := os.ReadFile(path); err == nil {
			own[file] = text
		}
		theirs, err := os.ReadFile(filepath.Join(other.Root, file))
		if err == nil {
			err = rewrite(path, theirs)
		}
		if err != nil {
			return nil, err
		}
	}
	return func() (err error) {
		for _, file := range files {
			if text, had := own[file]; had {
				err = errors.Join(err, rewrite(filepath.Join(t.Root, file), text))
			} else {
				err = errors.Join(err, os.RemoveAll(filepath.Join(t.Root, file)))
			}
		}
		return err
	}, nil
}

// rewrite gives a file new content in another second than the last. Python's cache goes by that second and the size.
func rewrite(path string, text []byte) error {
	if info, err := os.Stat(path); err == nil {
		next := info.ModTime().Truncate(time.Second).Add(time.Second + clockTick)
		time.Sleep(min(time.Until(next), time.Second))
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), replaceFile(path, text))
}

// AdoptPackageData gives the package in dir the testdata of one that lies elsewhere in another tree.
func (t *Tree) AdoptPackageData(dir string, other *Tree, otherDir string) error {
	own, theirs := path.Join(dir, "testdata"), path.Join(otherDir, "testdata")
	if !other.Has(theirs) || throughLink(t.Root, own) {
		return nil
	}
	to := filepath.Join(t.Root, own)
	return errors.Join(os.RemoveAll(to), copyTree(filepath.Join(other.Root, theirs), to))
}
