package gochange

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Files tells whether a path that a process has used in head's copy would have given it something else in base's.
//
// Head alone need be watched. Up to the first such path both sides do the same, so head also asks for
// a file that only base has, or lists its folder.
type Files struct {
	// OnlyDocuments says that nothing has changed that a program outside the copy could have been built from.
	OnlyDocuments bool
	// NoData says that nothing but documents and Go source has changed.
	NoData bool
	// changed has the added, edited and removed files, and listings the folders that have gained or lost an entry.
	changed, listings map[string]bool
}

func newFiles(c Change) Files {
	f := Files{changed: map[string]bool{}, listings: map[string]bool{}}
	f.OnlyDocuments = !slices.ContainsFunc(c.Changed, func(file string) bool { return !isDocument(file) })
	f.NoData = !slices.ContainsFunc(c.Changed, func(file string) bool { return !isDocument(file) && filepath.Ext(file) != ".go" })
	root, err := filepath.EvalSymlinks(c.Sides[head].Root)
	if err != nil {
		root = c.Sides[head].Root
	}
	alike := func(file string) bool {
		before, baseErr := os.Lstat(filepath.Join(c.Sides[base].Root, file))
		after, headErr := os.Lstat(filepath.Join(root, file))
		return baseErr == nil && headErr == nil && before.Mode().Type() == after.Mode().Type()
	}
	for _, file := range c.Changed {
		f.changed[pathKey(root, file)] = true
		// A file may come or go with all the folders above it.
		for ; file != "." && !alike(file); file = filepath.Dir(file) {
			f.changed[pathKey(root, file)] = true
			f.listings[pathKey(root, filepath.Dir(file))] = true
		}
	}
	// Through its repository, a benchmark can read any file of its side's commit.
	f.changed[pathKey(root, ".git", "HEAD")] = true
	return f
}

// pathKey is equal for the spellings of a path that the system's usual file system takes for one.
func pathKey(elements ...string) string {
	path := filepath.Join(elements...)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// mostLinks is how many symbolic links Linux follows in one path.
const mostLinks = 40

// Touches reports whether an absolute path leads to the change, or through it. opened is false if it was only asked about.
// It takes the path an element at a time, as the system does, since a link on the way may be what has changed.
func (f Files) Touches(path string, opened bool) bool {
	at, rest := splitRoot(path)
	for links := 0; len(rest) > 0 && links <= mostLinks; {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		if f.changed[pathKey(next)] {
			return true
		}
		target, err := os.Readlink(next)
		if err != nil {
			at = next
			continue
		}
		links++
		root, elements := splitRoot(target)
		if filepath.IsAbs(target) {
			at = root
		}
		rest = append(elements, rest...)
	}
	return opened && f.listings[pathKey(at)]
}

func splitRoot(path string) (root string, elements []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.Split(filepath.ToSlash(path[len(volume):]), "/")
}
