package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// OpenProject is Open for a job that can do without git. Outside a repository,
// the nearest Go module or workspace that holds dir stands in for one.
func OpenProject(ctx context.Context, dir string) (*Repo, error) {
	repo, err := Open(ctx, dir)
	if !errors.Is(err, ErrNoRepository) {
		return repo, err
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for root := dir; err == nil; root = filepath.Dir(root) {
		for _, name := range []string{"go.work", "go.mod"} {
			if _, err := os.Stat(filepath.Join(root, name)); err == nil {
				return &Repo{Root: root, Prefix: strings.Trim(filepath.ToSlash(dir[len(root):]), "/"), untracked: true}, nil
			}
		}
		if root == filepath.Dir(root) {
			err = fmt.Errorf("%s is in no git repository and no Go module", dir)
		}
	}
	return nil, err
}

func allFiles(root string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			files = append(files, path)
		case entry.Name() == ".git" || entry.Name() == ".tare":
			return fs.SkipDir
		}
		return err
	})
	return files, err
}

// Dirty reports whether the working tree differs from HEAD, untracked files included.
func (r *Repo) Dirty(ctx context.Context) bool {
	return r.ask(ctx, "--no-optional-locks", "status", "--porcelain", "--untracked-files=normal") != ""
}

// Edits is a patch of the working tree's changes to tracked files.
func (r *Repo) Edits(ctx context.Context) string {
	return r.ask(ctx, "diff-index", "--patch", "--full-index", "HEAD")
}
