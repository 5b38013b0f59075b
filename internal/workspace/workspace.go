// Package workspace keeps private copies of the code under comparison, so that
// nothing that tare runs can touch the user's checkout.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/git"
)

// A Workspace is a folder in the user's cache that one run has to itself. Its
// path is the same from run to run, because Go's build cache depends on paths.
type Workspace struct {
	// CacheDir outlasts the run; WorkDir does not.
	CacheDir, WorkDir string
	repo              *git.Repo
	dir               string
	lock              *flock.Flock
}

// newTree's names have four letters each: paths end up in the binaries, and
// should not make one side's longer.
func (w *Workspace) newTree(name string) *Tree {
	return &Tree{Root: filepath.Join(w.dir, name, filepath.Base(w.repo.Root)), name: name, repo: w.repo}
}

// Shorten makes the paths of the copies in a text relative to the repository's root.
func (w *Workspace) Shorten(text string) string {
	for _, name := range []string{"base", "head", "both"} {
		root := w.newTree(name).Root
		text = strings.NewReplacer(root+string(filepath.Separator), "", filepath.ToSlash(root)+"/", "").Replace(text)
	}
	return text
}

// Snapshot copies a commit, or the working tree if commit is empty. shared
// names paths of the checkout that the copy gets whether or not git has them.
func (w *Workspace) Snapshot(ctx context.Context, name, commit string, shared []string) (t *Tree, err error) {
	t = w.newTree(name)
	if t.Commit = commit; commit != "" {
		t.Absent, err = w.repo.Export(ctx, commit, t.Root, w.WorkDir)
	} else {
		err = w.copyCheckout(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	for _, pattern := range shared {
		if err := t.share(pattern); err != nil {
			return nil, err
		}
	}
	return t, t.relocate(ctx)
}

func (w *Workspace) copyCheckout(ctx context.Context, t *Tree) error {
	files, sparse, err := w.repo.Files(ctx)
	if err == nil {
		err = os.MkdirAll(t.Root, 0o777)
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		from := filepath.Join(w.repo.Root, file)
		// A tracked file may lie below a folder that has since become a link.
		if _, cached := inside(w.CacheDir, from); cached || throughLink(t.Root, file) {
			continue
		}
		// An editor's temporary file may be gone by now.
		if err := copyFile(from, filepath.Join(t.Root, file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return w.repo.ExportStaged(ctx, sparse, t.Root)
}

// Blend copies base, and adds the data that head's new benchmarks may read:
// head's testdata folders, and its new files that are not code.
func (w *Workspace) Blend(base, head *Tree) (*Tree, error) {
	t := w.newTree("both")
	// The folder above the root may hold a go.work.
	if err := copyTree(filepath.Dir(base.Root), filepath.Dir(t.Root), nil); err != nil {
		return nil, err
	}
	return t, copyTree(head.Root, t.Root, func(rel string) bool {
		_, err := os.Lstat(filepath.Join(t.Root, rel))
		return inTestdata(rel) || errors.Is(err, fs.ErrNotExist) && !isCode(rel)
	})
}
