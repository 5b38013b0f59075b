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

// Export writes a commit's files into dest, with each submodule at the commit
// recorded for it. It returns the submodules that were never initialised.
func (r *Repo) Export(ctx context.Context, commit, dest, scratch string) (absent []string, err error) {
	gitDir, err := run(ctx, r.Root, nil, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	return r.export(ctx, gitDir, "", commit, dest, scratch)
}

// export goes through an index of its own. An archive would leave out
// export-ignore files, and a worktree would be registered in the repository.
func (r *Repo) export(ctx context.Context, gitDir, prefix, commit, dest, scratch string) (absent []string, err error) {
	if err := os.MkdirAll(dest, 0o777); err != nil {
		return nil, err
	}
	index, err := os.MkdirTemp(scratch, "index")
	if err != nil {
		return nil, err
	}
	git := func(args ...string) (string, error) {
		own := []string{"--git-dir=" + gitDir, "--work-tree=" + dest, "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "index.sparse=false"}
		return run(ctx, dest, []string{"GIT_INDEX_FILE=" + filepath.Join(index, "index")}, append(own, args...)...)
	}
	if _, err := git("read-tree", "--reset", "-u", "--no-recurse-submodules", commit); err != nil {
		return nil, fmt.Errorf("reading commit %.10s: %w", commit, err)
	}
	entries, err := git("ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	for entry := range strings.SplitSeq(entries, "\x00") {
		info, sub, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(info)
		if len(fields) < 2 || fields[0] != "160000" {
			continue
		}
		full := path.Join(prefix, sub)
		subGitDir, err := r.findSubmodule(ctx, gitDir, full, submoduleName(ctx, dest, sub), fields[1])
		if err != nil {
			return nil, err
		} else if subGitDir == "" {
			absent = append(absent, full)
			continue
		}
		more, err := r.export(ctx, subGitDir, full, fields[1], filepath.Join(dest, sub), scratch)
		if absent = append(absent, more...); err != nil {
			return nil, err
		}
	}
	return absent, nil
}

func submoduleName(ctx context.Context, tree, sub string) string {
	out, _ := run(ctx, tree, nil, "config", "--file", ".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	for entry := range strings.SplitSeq(out, "\x00") {
		if key, value, _ := strings.Cut(entry, "\n"); value == sub {
			return strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	return sub
}

// findSubmodule returns a git folder that has the commit, or "" if the
// submodule has none at all.
func (r *Repo) findSubmodule(ctx context.Context, parentGitDir, sub, name, commit string) (string, error) {
	candidates := []string{
		filepath.Join(r.Root, sub, ".git"),
		filepath.Join(parentGitDir, "modules", name),
		// A linked worktree can borrow the main one's.
		filepath.Join(parentGitDir, "..", "..", "modules", name),
	}
	var lacking string
	for _, candidate := range candidates {
		gitDir, err := run(ctx, r.Root, nil, "rev-parse", "--resolve-git-dir", candidate)
		if err != nil {
			continue
		}
		if _, err := run(ctx, r.Root, nil, "--git-dir="+gitDir, "--work-tree=.", "cat-file", "-e", commit+"^{commit}"); err == nil {
			return gitDir, nil
		}
		lacking = sub
	}
	if lacking != "" && ctx.Err() == nil {
		return "", fmt.Errorf("submodule %s lacks commit %.10s. To get it, run:\n\n    git -C '%s' fetch origin %[2]s", sub, commit, filepath.Join(r.Root, sub))
	}
	return "", ctx.Err()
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
		if _, err := run(ctx, r.Root, nil, append(args, some...)...); err != nil {
			return fmt.Errorf("completing the sparse checkout: %w", err)
		}
	}
	return nil
}
