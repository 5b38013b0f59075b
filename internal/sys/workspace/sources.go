package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// foreignFolders hold others' code, or projects that only serve a test.
var foreignFolders = strings.Fields(`vendor vendored third_party third-party thirdparty 3rdparty external extern deps _deps
	node_modules site-packages testdata fixtures __fixtures__`)

// Sources lists the project's own files that are wanted, from the root and with slashes.
// It passes over hidden folders, copies of others' code, and what Cargo, CMake or Python's venv has made.
func (t *Tree) Sources(wanted func(name string) bool) (files []string) {
	made := func(dir string) bool {
		marks := func(name string) bool { return exists(filepath.Join(t.Root, dir, name)) }
		return slices.ContainsFunc([]string{"CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"}, marks)
	}
	_ = fs.WalkDir(os.DirFS(t.Root), ".", func(rel string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || rel == ".":
		case !entry.IsDir():
			if wanted(entry.Name()) {
				files = append(files, rel)
			}
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(foreignFolders, entry.Name()) || made(rel):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// Read returns a file's content, or nothing if it cannot be read.
func (t *Tree) Read(rel string) []byte {
	return ReadText(filepath.Join(t.Root, rel))
}

// ReadText returns a file's content as UTF-8 without a byte order mark, or nil.
func ReadText(file string) []byte {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text
}

// FoldersAbove lists the folders that hold a file and any of the markers, the nearest first. The root is ".".
func (t *Tree) FoldersAbove(file string, markers ...string) (dirs []string) {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		if slices.ContainsFunc(markers, func(marker string) bool { return t.Has(path.Join(dir, marker)) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Checkout is the user's own folder, of which the tree is a version.
func (t *Tree) Checkout() string { return t.repo.Root }
