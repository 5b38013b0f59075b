package workspace

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Go's build cache knows only the files in a package's own folder, and not what
// its C or assembly includes from elsewhere. Since a copy has the same path in
// every run, it would be given an earlier run's code. So each such package gets
// a header, which nothing includes, with a digest of all that it could include.
const stampName = "tare_includes.h"

var (
	nativeExtensions = []string{".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".m", ".s", ".S", ".sx", ".f", ".F", ".f90", ".swig", ".swigcxx"}
	importsC         = regexp.MustCompile(`(?m)^\s*(import\s*\(?\s*)?"C"`)
	// inclusion matches a directive that names a file, or a macro that may name one for a later directive.
	inclusion = regexp.MustCompile(`(?:#\s*(?:include|include_next|import|embed|define\s+\w+)|\.incbin|\.include|-include)\s*\\?["<]?([^\s">\\]+)`)
)

// stampIncludes keeps Go's build cache from taking a package with C or assembly for an earlier version of it.
func (t *Tree) stampIncludes() error {
	var sources []string
	packages, byName := map[string]bool{}, map[string][]string{}
	err := walk(t.Root, func(path string, entry fs.DirEntry) error {
		if entry.Name() == stampName {
			return nil
		}
		byName[entry.Name()] = append(byName[entry.Name()], path)
		extension := filepath.Ext(path)
		cgo := extension == ".go" && usesCgo(path)
		if cgo || slices.Contains(nativeExtensions, extension) {
			sources = append(sources, path)
		}
		if cgo || extension == ".s" && includesOwnFiles(path) {
			packages[filepath.Dir(path)] = true
		}
		return nil
	})
	if err != nil || len(packages) == 0 {
		return err
	}
	stamp := fmt.Sprintf("// For Go's build cache, a digest of the files that this package may include: %x\n", t.digestOfIncluded(sources, byName))
	for dir := range packages {
		err = errors.Join(err, replaceFile(filepath.Join(dir, stampName), []byte(stamp)))
	}
	for _, c := range t.checkouts {
		err = errors.Join(err, hideStamps(c.Dir))
	}
	return err
}

// hideStamps keeps the stamps out of git status, by which a build may call a version dirty.
func hideStamps(checkout string) error {
	path := filepath.Join(checkout, ".git", "info", "exclude")
	patterns, _ := os.ReadFile(path)
	return replaceFile(path, fmt.Appendf(patterns, "\n%s\n", stampName))
}

func usesCgo(path string) bool {
	source, _ := os.ReadFile(path)
	return bytes.Contains(source, []byte(`"C"`)) && importsC.Match(source)
}

// toolchainHeaders are those that the assembler provides. Any other may lead out of the package's folder.
var toolchainHeaders = []string{"textflag.h", "go_asm.h", "funcdata.h"}

func includesOwnFiles(assembly string) bool {
	source, _ := os.ReadFile(assembly)
	return slices.ContainsFunc(inclusion.FindAllSubmatch(source, -1), func(m [][]byte) bool {
		return !bytes.Contains(m[0], []byte("define")) && !slices.Contains(toolchainHeaders, string(m[1]))
	})
}

// digestOfIncluded sums up the sources, and each file with a name that they include, directly or not.
func (t *Tree) digestOfIncluded(sources []string, byName map[string][]string) []byte {
	sum, seen := sha256.New(), map[string]bool{}
	for ; len(sources) > 0; sources = sources[1:] {
		path := sources[0]
		if seen[path] {
			continue
		}
		seen[path] = true
		// A link to nowhere adds only its name.
		source, _ := os.ReadFile(path)
		for _, m := range inclusion.FindAllSubmatch(source, -1) {
			sources = append(sources, byName[filepath.Base(string(m[1]))]...)
		}
		if filepath.Ext(path) != ".go" {
			rel, _ := inside(t.Root, path)
			sum.Write(fmt.Appendf(nil, "%s %x\n", rel, sha256.Sum256(source)))
		}
	}
	return sum.Sum(nil)
}
