package workspace

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// share copies rather than links: go:embed follows no links, and a benchmark
// that writes to its data must not reach the checkout.
func (t *Tree) share(pattern string) error {
	if !filepath.IsLocal(pattern) {
		return fmt.Errorf("share: %q is not a path inside the repository, from its root", pattern)
	}
	matches, err := fs.Glob(os.DirFS(t.repo.Root), filepath.ToSlash(filepath.Clean(pattern)))
	if err != nil || len(matches) == 0 {
		return fmt.Errorf("share: nothing in %s matches %q", t.repo.Root, pattern)
	}
	for _, rel := range matches {
		if throughLink(t.Root, rel) || inGitFolder(rel) {
			continue
		}
		if err := t.sharePath(filepath.FromSlash(rel)); err != nil {
			return fmt.Errorf("share: %w", err)
		}
	}
	return nil
}

// sharePath replaces a file or folder by the checkout's. The copy's own git folders stay.
func (t *Tree) sharePath(rel string) error {
	from, to := filepath.Join(t.repo.Root, rel), filepath.Join(t.Root, rel)
	if exists(to) {
		if err := walk(to, func(path string, _ fs.DirEntry) error { return os.Remove(path) }); err != nil {
			return err
		}
	}
	latest := t.sharedAge()
	var bound []string
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := inside(t.repo.Root, path)
		dest := filepath.Join(t.Root, rel)
		switch {
		case entry.Name() == ".git" && !entry.IsDir():
			return nil // it would lead git back to the user's repository
		case entry.IsDir() && (entry.Name() == ".git" && exists(dest) || path == t.cacheDir):
			return filepath.SkipDir
		case entry.IsDir():
			if slices.ContainsFunc(boundMarkers, func(name string) bool { return exists(filepath.Join(path, name)) }) {
				bound = append(bound, path)
			}
			_ = os.Remove(dest) // a link, which must not be written through
			return os.MkdirAll(dest, 0o777)
		}
		if err := copyFile(path, dest); err != nil || !entry.Type().IsRegular() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if namesItsPlace(path, bound) {
			if err := t.rebind(dest, info); err != nil {
				return err
			}
		}
		modified := info.ModTime()
		if modified.After(latest) {
			modified = latest
		}
		return os.Chtimes(dest, time.Time{}, modified)
	})
}

// sharedAge is the latest time that a shared file can have. A build tool must
// find it older than the sources, and file systems keep times to two seconds at worst.
func (t *Tree) sharedAge() time.Time { return t.created.Add(-4 * time.Second) }

// predates reports whether a file of the tree is as it was shared.
func (t *Tree) predates(info fs.FileInfo) bool { return !info.ModTime().After(t.sharedAge()) }

// boundMarkers are the files that mark a folder whose tool has written the
// checkout's path into it: a Python environment, or a build folder of CMake,
// Ninja or Autoconf. A plain copy would go on using the checkout's code.
var boundMarkers = []string{"pyvenv.cfg", "conda-meta", "CMakeCache.txt", "build.ninja", "config.status"}

// namesItsPlace reports whether a tool may have written the checkout's path into a file.
func namesItsPlace(path string, bound []string) bool {
	dir := filepath.Dir(path)
	switch {
	case filepath.Ext(path) == ".d": // a compiler's list of a file's sources
		return true
	case strings.Contains(filepath.ToSlash(dir), "/site-packages/"): // installed code, and much of it
		return filepath.Base(path) == "direct_url.json"
	case filepath.Base(dir) == ".bin": // pnpm's launchers
		return true
	}
	return slices.ContainsFunc(bound, func(folder string) bool {
		_, ok := inside(folder, path)
		return ok
	})
}

// rebindLimit is above the size of the largest generated build scripts.
const rebindLimit = 256 << 20

// rebind puts the tree's path for the checkout's in a text file.
func (t *Tree) rebind(path string, info fs.FileInfo) error {
	if info.Size() > rebindLimit {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(text, 0) >= 0 || !bytes.Contains(text, []byte(t.repo.Root)) {
		return err
	}
	return os.WriteFile(path, []byte(replacePath(string(text), t.repo.Root, t.Root)), 0o666)
}
