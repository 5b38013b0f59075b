package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/sys/git"
)

// A Held is the working tree as it was at one moment, for several runs that must all measure that.
type Held struct {
	space *Workspace
	tree  *Tree
	files []string
}

// Hold copies the working tree's files. The caller must close the result.
func Hold(ctx context.Context, repo *git.Repo, cacheDir string) (*Held, error) {
	// A workspace is found by its repository's root. The usual one must stay free
	// for the runs, whose builds are cached by path.
	space, err := Open(&git.Repo{Root: filepath.Join(repo.Root, ".git")}, cacheDir)
	if err != nil {
		return nil, err
	}
	space.repo = repo
	h := &Held{space: space, tree: space.newTree("held")}
	if h.files, _, err = repo.Files(ctx); err == nil {
		err = space.copyCheckout(ctx, h.tree)
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

// Close removes the copy.
func (h *Held) Close() { h.space.Close() }

// Restore undoes, in a fresh copy of the working tree, what has been edited since Hold. shared is as for Snapshot.
func (h *Held) Restore(ctx context.Context, t *Tree, shared []string) error {
	now, _, err := t.repo.Files(ctx)
	if err != nil {
		return err
	}
	// The new files go first: one may be in the way of a folder that has to come back.
	edited := false
	for _, file := range slices.Concat(now, h.files) {
		from, to := filepath.Join(h.tree.Root, file), filepath.Join(t.Root, file)
		held := digestOrNone(from)
		own := digestOrNone(to)
		// If the checkout still has the held file, then the copy's differs on purpose, as a relocated go.mod does.
		if own == held || own != "" && digestOrNone(filepath.Join(t.repo.Root, file)) == held {
			continue
		}
		if throughLink(t.Root, file) {
			continue
		}
		if held == "" {
			err = os.Remove(to)
		} else {
			err = copyFile(from, to)
		}
		if err != nil {
			return err
		}
		edited = true
	}
	if !edited {
		return ctx.Err()
	}
	return t.furnish(ctx, shared)
}

// digestOrNone is "" where there is no file or link.
func digestOrNone(path string) string {
	if info, err := os.Lstat(path); err != nil || info.IsDir() {
		return ""
	}
	digest, _ := Digest(path)
	return digest
}
