package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Export makes dest a checkout of a commit, with each submodule at the commit
// recorded for it, and with pointers for the files of Git LFS. absent has the
// submodules that were never initialised. scratch must outlive the checkout.
func (r *Repo) Export(ctx context.Context, commit, dest, scratch string) (checkouts []*Checkout, absent []string, err error) {
	gitDir, err := run(ctx, r.Root, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, nil, err
	}
	// Submodules join the list as they are found.
	checkouts = []*Checkout{{Dir: dest, Path: ".", Commit: commit, origin: r.Root, gitDir: gitDir}}
	for i := 0; i < len(checkouts); i++ {
		c := checkouts[i]
		entries, err := c.export(ctx, scratch)
		if err != nil {
			return nil, nil, err
		}
		for _, sub := range submodules(entries) {
			inner := c.submodule(sub.path, sub.commit)
			if err := c.locate(ctx, inner, sub.path, scratch); err != nil {
				return nil, nil, err
			}
			if inner.gitDir == "" {
				absent = append(absent, inner.Path)
			} else {
				checkouts = append(checkouts, inner)
			}
		}
	}
	return checkouts, absent, nil
}

// export writes the commit's files, and returns its index entries. It goes
// through the original's git folder, where the user's filters are sure to work,
// but through an index of its own. An archive would leave out export-ignore files.
func (c *Checkout) export(ctx context.Context, scratch string) (entries string, err error) {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return "", err
	}
	index, err := os.MkdirTemp(scratch, "index")
	if err != nil {
		return "", err
	}
	git := func(args ...string) (string, error) {
		whole := []string{"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "index.sparse=false"}
		return c.original(ctx, []string{"GIT_INDEX_FILE=" + filepath.Join(index, "index")}, slices.Concat(whole, withoutLFS, args)...)
	}
	if _, err := git("read-tree", "--reset", "-u", "--no-recurse-submodules", c.Commit); err != nil {
		return "", fmt.Errorf("reading commit %.10s: %w", c.Commit, err)
	}
	if entries, err = git("ls-files", "--stage", "-z"); err != nil {
		return "", err
	}
	return entries, c.create(ctx, entries)
}

// Files lists the working tree's tracked files and its untracked ones that are
// not ignored, those in submodules too. sparse has the tracked files that a
// sparse checkout has left out.
func (r *Repo) Files(ctx context.Context) (files, sparse []string, err error) {
	if r.untracked {
		files, err = allFiles(r.Root)
		return files, nil, err
	}
	out, err := run(ctx, r.Root, nil, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		tag, name, _ := strings.Cut(strings.TrimSuffix(entry, "/"), " ")
		full := filepath.Join(r.Root, name)
		info, err := os.Lstat(full)
		switch {
		case name == "":
		case errors.Is(err, os.ErrPermission):
			return nil, nil, err
		case err != nil && tag == "S":
			sparse = append(sparse, name)
		case err != nil: // deleted
		case !info.IsDir():
			files = append(files, name)
		default:
			if _, err := os.Lstat(filepath.Join(full, ".git")); err != nil {
				continue
			}
			inner, _, err := (&Repo{Root: full}).Files(ctx)
			if err != nil {
				return nil, nil, err
			}
			for _, file := range inner {
				files = append(files, path.Join(name, file))
			}
		}
	}
	// A file with conflicts is listed once for each version.
	slices.Sort(files)
	return slices.Compact(files), sparse, nil
}

// ExportStaged writes files from the index into dest.
func (r *Repo) ExportStaged(ctx context.Context, files []string, dest string) error {
	for some := range slices.Chunk(files, 200) {
		args := []string{"checkout-index", "--ignore-skip-worktree-bits", "--prefix=" + filepath.ToSlash(dest) + "/", "--"}
		if _, err := run(ctx, r.Root, nil, slices.Concat(withoutLFS, args, some)...); err != nil {
			return fmt.Errorf("completing the sparse checkout: %w", err)
		}
	}
	return nil
}
