package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// The folders of the sides' copies. Their names are equally long: paths end
// up in the binaries, and should not make one side's longer.
const basePlace, headPlace, blendPlace = "base", "head", "both"

// The errors of SnapshotLast.
var (
	ErrNoPast   = errors.New("no earlier run has remembered this working tree")
	ErrUnedited = errors.New("the working tree has not changed since the only run that is remembered")
)

// Snapshot copies a commit, or the working tree if commit is empty, as a git
// checkout of its own. shared names paths of the user's checkout that the copy
// gets whether or not git has them.
func (w *Workspace) Snapshot(ctx context.Context, name, commit string, shared []string) (*Tree, error) {
	t := w.newTree(name)
	if err := w.copy(ctx, t, commit); err != nil {
		return nil, err
	}
	return t, w.complete(ctx, shared, t)
}

// SnapshotSides is Snapshot for two versions that are to be compared. Their
// files differ only where the versions do, and not by how git wrote them.
func (w *Workspace) SnapshotSides(
	ctx context.Context, baseCommit, headCommit string, shared []string,
) (base, head *Tree, err error) {
	base, head = w.newTree(basePlace), w.newTree(headPlace)
	commits := map[*Tree]string{base: baseCommit, head: headCommit}
	if err := forEach([]*Tree{head, base}, func(t *Tree) error { return w.copy(ctx, t, commits[t]) }); err != nil {
		return nil, nil, err
	}
	return base, head, w.complete(ctx, shared, base, head)
}

// SnapshotLast is SnapshotSides for the working tree, and for how that was before its latest edit.
// If only one tree is remembered and it has not been edited, base is the commit that it was compared with.
func (w *Workspace) SnapshotLast(ctx context.Context, shared []string) (base, head *Tree, err error) {
	base, head = w.newTree(basePlace), w.newTree(headPlace)
	if err := w.copyCheckout(ctx, head); err != nil {
		return nil, nil, err
	}
	unlock, err := w.lockMemories(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	if w.Recollection, err = w.recollect(ctx, head); err != nil {
		return nil, nil, err
	}
	last, latest := w.Recollection.Last(), w.Recollection.Latest
	switch {
	case latest == nil:
		return nil, nil, ErrNoPast
	case last == nil && latest.Base == "":
		return nil, nil, ErrUnedited
	case last != nil && last.Place == headPlace:
		// Builds depend on their paths. Where it was built before, base needs no compiling, and keeps its layouts.
		if err := os.Rename(head.home(), base.home()); err != nil {
			return nil, nil, err
		}
		base.Root, head.Root = head.Root, base.Root
	}
	err = forEach([]*Tree{head, base}, func(t *Tree) error {
		switch {
		case t == head:
			w.setAside(head)
		case last == nil:
			return w.copy(ctx, base, latest.Base)
		default:
			if err := w.copyPast(last, base); err != nil {
				return err
			}
		}
		return w.mirror(ctx, t)
	})
	if err != nil {
		return nil, nil, err
	}
	unlock()
	return base, head, w.complete(ctx, shared, base, head)
}

// forEach works on some trees at once, and returns the first of their errors.
func forEach(trees []*Tree, work func(*Tree) error) error {
	errs := make([]error, len(trees))
	var wg sync.WaitGroup
	for i, t := range trees {
		wg.Go(func() { errs[i] = work(t) })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

func (w *Workspace) copy(ctx context.Context, t *Tree, commit string) (err error) {
	if commit != "" {
		t.Commit = commit
		t.checkouts, t.Absent, err = w.repo.Export(ctx, commit, t.Root, w.WorkDir)
		return err
	}
	if err := w.copyCheckout(ctx, t); err != nil {
		return err
	}
	if w.Remembers && t.name == headPlace {
		if w.Recollection, err = w.recollect(ctx, t); err != nil {
			return err
		}
		w.setAside(t)
	}
	return w.mirror(ctx, t)
}

// setAside prepares for Remember, which reports any failure. The run itself can do without.
func (w *Workspace) setAside(t *Tree) {
	if w.Remembers {
		w.Recollection.Present.Place = filepath.Base(t.home())
		w.stagingErr = w.stage(w.Recollection, t)
	}
}

func (w *Workspace) mirror(ctx context.Context, t *Tree) (err error) {
	t.checkouts, err = w.repo.Mirror(ctx, t.Root)
	return err
}

// complete makes fresh copies ready for use: one by itself, or base and head.
func (w *Workspace) complete(ctx context.Context, shared []string, trees ...*Tree) error {
	if err := w.fillPointers(ctx, trees, shared); err != nil {
		return err
	}
	if err := forEach(trees, func(t *Tree) error { return t.refresh(ctx) }); err != nil {
		return err
	}
	if len(trees) == 2 {
		if err := trees[0].alignWith(ctx, trees[1]); err != nil {
			return err
		}
	}
	return forEach(trees, func(t *Tree) error { return t.furnish(ctx, shared) })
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
