package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/sys/git"
)

// A Tree is one side's copy of the repository.
type Tree struct {
	Root string
	// Commit is empty for the working tree.
	Commit string
	// Absent lists the submodules that could not be filled in.
	Absent []string
	// Pointers lists the files of Git LFS that are pointers on all sides, for want of their data.
	Pointers []string
	// Kept has the variables that the user has set for this side alone, and that are left as they are.
	Kept map[string]bool

	name string
	repo *git.Repo
	// checkouts has the tree itself and its submodules, or nothing if it is a copy of a plain folder.
	checkouts []*git.Checkout
	// created is a time before any of its files was written, and renewed that of its sources after Renew.
	created, renewed time.Time
	cacheDir         string
	// python is the side's own Python environment, if it has one.
	python string
	// beforeMending is called before furnishing writes a file.
	beforeMending func()
}

func (t *Tree) refresh(ctx context.Context) error {
	for _, c := range t.checkouts {
		if err := c.Refresh(ctx); err != nil {
			return err
		}
	}
	return nil
}

// furnish adds the shared paths and mends broken ones. Git is told to overlook
// that: it is no edit of the user's, and must not make a version "dirty".
func (t *Tree) furnish(ctx context.Context, shared []string) error {
	edited := map[*git.Checkout][]string{}
	// Git has to read every file of a fresh copy to tell, so it is asked only if something is about to be written.
	t.beforeMending = sync.OnceFunc(func() {
		for _, c := range t.checkouts {
			edited[c] = c.Edited(ctx)
		}
	})
	defer func() { t.beforeMending = func() {} }()
	for _, pattern := range shared {
		t.beforeMending()
		if err := t.share(pattern); err != nil {
			return err
		}
	}
	if err := t.relocate(ctx); err != nil {
		return err
	}
	for c, before := range edited {
		mended := slices.DeleteFunc(c.Edited(ctx), func(name string) bool {
			_, found := slices.BinarySearch(before, name)
			return found
		})
		if err := c.Overlook(ctx, mended); err != nil {
			return err
		}
	}
	return t.stampIncludes()
}

// Changes lists the files whose content or mode differs from another tree's, with slashes.
func (t *Tree) Changes(other *Tree) ([]string, error) {
	var theirs map[string]string
	var otherErr error
	var wg sync.WaitGroup
	wg.Go(func() { theirs, otherErr = other.digests() })
	own, err := t.digests()
	wg.Wait()
	return differences(own, theirs), errors.Join(err, otherErr)
}

// differences lists the names whose digests differ, or that only one side has, sorted.
func differences(own, theirs map[string]string) (changed []string) {
	for name, digest := range own {
		if theirs[name] != digest {
			changed = append(changed, name)
		}
	}
	for name := range theirs {
		if _, shared := own[name]; !shared {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

func (t *Tree) digests() (map[string]string, error) {
	digests := map[string]string{}
	return digests, walk(t.Root, func(path string, entry fs.DirEntry) (err error) {
		if entry.Name() == stampName {
			return nil
		}
		rel, _ := inside(t.Root, path)
		digests[filepath.ToSlash(rel)], err = Digest(path)
		return err
	})
}

// Digest stands for what git would record of a file: its content and whether
// it is executable, or a link's target.
func Digest(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(path)
		return "link to " + target, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x %o", sum.Sum(nil), info.Mode()&0o100), errors.Join(err, f.Close())
}

// SetTests replaces the test files of the package in dir.
func (t *Tree) SetTests(dir string, files map[string][]byte) error {
	entries, err := os.ReadDir(filepath.Join(t.Root, dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isTestFile(entry) {
			err = errors.Join(err, os.Remove(filepath.Join(t.Root, dir, entry.Name())))
		}
	}
	for name, data := range files {
		err = errors.Join(err, replaceFile(filepath.Join(t.Root, dir, name), data))
	}
	return err
}
