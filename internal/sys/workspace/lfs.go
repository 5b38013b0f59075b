package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/sys/git"
)

// An lfsFile is a pointer of Git LFS in one of the copies.
type lfsFile struct {
	git.Pointer
	tree     *Tree
	checkout *git.Checkout
	// name is relative to the checkout, and path to the tree.
	name, path string
	// local is a file on this machine that has the data, or "".
	local string
}

// fillPointers puts data in the place of LFS pointers, on all sides or on none.
// Data that is on this machine is always used. Other data is downloaded unless
// the user does without it, as CI jobs commonly do with a project's pictures.
func (w *Workspace) fillPointers(ctx context.Context, trees []*Tree, shared []string) error {
	byPath := map[string][]lfsFile{}
	for _, t := range trees {
		files, err := t.pointers(ctx)
		if err != nil {
			return err
		}
		for _, f := range files {
			if !isShared(f.path, shared) {
				byPath[f.path] = append(byPath[f.path], f)
			}
		}
	}
	// The files that differ are decided together: one may be another's successor.
	var groups [][]lfsFile
	var changed []lfsFile
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		if files := byPath[name]; len(files) == len(trees) && files[0].Pointer == files[len(files)-1].Pointer {
			groups = append(groups, files)
		} else {
			changed = append(changed, files...)
		}
	}
	skips := map[*git.Checkout]bool{}
	for _, group := range append([][]lfsFile{changed}, groups...) {
		allLocal := !slices.ContainsFunc(group, func(f lfsFile) bool { return f.local == "" })
		if !allLocal && !slices.ContainsFunc(group, func(f lfsFile) bool { return w.wanted(ctx, f, trees, skips) }) {
			for _, t := range trees {
				t.Pointers = append(t.Pointers, group[0].path)
			}
			continue
		}
		for _, f := range group {
			if err := w.fill(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func isShared(name string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(p string) bool { return covers(filepath.ToSlash(filepath.Clean(p)), name) })
}

func (t *Tree) pointers(ctx context.Context) (files []lfsFile, err error) {
	for _, c := range t.checkouts {
		names, err := c.LFSFiles(ctx)
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			continue
		}
		store := c.LFSStore(ctx)
		for _, name := range names {
			pointer, ok := git.ReadPointer(filepath.Join(c.Dir, name))
			if !ok || throughLink(c.Dir, name) {
				continue
			}
			f := lfsFile{Pointer: pointer, tree: t, checkout: c, name: name, path: path.Join(c.Path, name)}
			for _, candidate := range []string{store.File(pointer), filepath.Join(t.repo.Root, f.path)} {
				if f.local == "" && pointer.StandsFor(candidate) {
					f.local = candidate
				}
			}
			files = append(files, f)
		}
	}
	return files, nil
}

// wanted reports whether a file must have its data: because a side or the
// user's checkout has data there, or the checkout lacks the file and has data
// for others. skips remembers the answers of SkipsLFS.
func (w *Workspace) wanted(ctx context.Context, f lfsFile, trees []*Tree, skips map[*git.Checkout]bool) bool {
	places := []string{filepath.Join(w.repo.Root, f.path)}
	for _, t := range trees {
		places = append(places, filepath.Join(t.Root, f.path))
	}
	for _, place := range places {
		if _, isPointer := git.ReadPointer(place); !isPointer && isRegular(place) {
			return true
		}
	}
	// A file of the working tree that the checkout lacks is one that a sparse checkout does without.
	inWorkingTree := func(t *Tree) bool { return t.Commit == "" && exists(filepath.Join(t.Root, f.path)) }
	if exists(places[0]) || slices.ContainsFunc(trees, inWorkingTree) {
		return false
	}
	if _, known := skips[f.checkout]; !known {
		skips[f.checkout] = f.checkout.SkipsLFS(ctx)
	}
	return !skips[f.checkout]
}

func (w *Workspace) fill(ctx context.Context, f lfsFile) error {
	if f.local == "" {
		f.local = filepath.Join(w.WorkDir, "lfs-"+f.OID)
	}
	if !exists(f.local) {
		if err := f.checkout.Download(ctx, f.name, f.local); err != nil {
			return fmt.Errorf("%s's %s is a pointer of Git LFS, whose data is neither here nor to be downloaded: %w", f.tree.name, f.path, err)
		}
	}
	dest := filepath.Join(f.tree.Root, f.path)
	info, err := os.Stat(dest)
	if err != nil {
		return err
	}
	if err := copyFile(f.local, dest); err != nil {
		return err
	}
	return os.Chmod(dest, info.Mode().Perm())
}
