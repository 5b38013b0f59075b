// Package workspace keeps private copies of the code under comparison, so that
// nothing that tare runs can touch the user's checkout.
//
// It comes between package git, which names and writes the versions, and the subjects,
// which build and run in a Tree. A Guard checks that each side then kept to its own.
package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/sys/git"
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
	return &Tree{Root: filepath.Join(w.dir, name, filepath.Base(w.repo.Root)), name: name, repo: w.repo, cacheDir: w.CacheDir}
}

// Shorten makes the paths of the copies in a text relative to the repository's root.
func (w *Workspace) Shorten(text string) string {
	for _, name := range []string{"base", "head", "both"} {
		root := w.newTree(name).Root
		text = strings.NewReplacer(root+string(filepath.Separator), "", filepath.ToSlash(root)+"/", "").Replace(text)
	}
	return text
}

// Snapshot copies a commit, or the working tree if commit is empty, as a git
// checkout of its own. shared names paths of the user's checkout that the copy
// gets whether or not git has them.
func (w *Workspace) Snapshot(ctx context.Context, name, commit string, shared []string) (*Tree, error) {
	t, err := w.copy(ctx, name, commit)
	if err != nil {
		return nil, err
	}
	return t, w.complete(ctx, shared, t)
}

// SnapshotSides is Snapshot for two versions that are to be compared. Their
// files differ only where the versions do, and not by how git wrote them.
func (w *Workspace) SnapshotSides(ctx context.Context, baseCommit, headCommit string, shared []string) (base, head *Tree, err error) {
	// Head comes first: it is to be the working tree as it was at the start.
	if head, err = w.copy(ctx, "head", headCommit); err != nil {
		return nil, nil, err
	}
	if base, err = w.copy(ctx, "base", baseCommit); err != nil {
		return nil, nil, err
	}
	return base, head, w.complete(ctx, shared, base, head)
}

func (w *Workspace) copy(ctx context.Context, name, commit string) (t *Tree, err error) {
	t = w.newTree(name)
	t.Commit, t.created = commit, time.Now()
	if commit != "" {
		t.checkouts, t.Absent, err = w.repo.Export(ctx, commit, t.Root, w.WorkDir)
		return t, err
	}
	if err := w.copyCheckout(ctx, t); err != nil {
		return nil, err
	}
	t.checkouts, err = w.repo.Mirror(ctx, t.Root)
	return t, err
}

// complete makes fresh copies ready for use: one by itself, or base and head.
func (w *Workspace) complete(ctx context.Context, shared []string, trees ...*Tree) error {
	if err := w.fillPointers(ctx, trees, shared); err != nil {
		return err
	}
	last := trees[len(trees)-1]
	if err := last.refresh(ctx); err != nil {
		return err
	}
	for _, t := range trees[:len(trees)-1] {
		if err := t.alignWith(ctx, last); err != nil {
			return err
		}
		if err := t.refresh(ctx); err != nil {
			return err
		}
	}
	for _, t := range trees {
		if err := t.furnish(ctx, shared); err != nil {
			return err
		}
	}
	return nil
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

// Blend makes a third copy, of base, which can then be given head's tests and test data.
func (w *Workspace) Blend(base *Tree) (*Tree, error) {
	t := w.newTree("both")
	// The folder above the root may hold a go.work.
	return t, copyTree(filepath.Dir(base.Root), filepath.Dir(t.Root))
}
