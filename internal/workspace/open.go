package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/tare-bench/tare/internal/git"
)

// Open takes the repository's first free workspace, and clears what a killed run left there.
func Open(repo *git.Repo, cacheDir string) (*Workspace, error) {
	if cacheDir == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("%w; name a cache folder with --cache-dir", err)
		}
		cacheDir = filepath.Join(dir, "tare")
	}
	cacheDir, err := filepath.Abs(cacheDir)
	if err == nil {
		err = os.MkdirAll(filepath.Join(cacheDir, "runs"), 0o777)
	}
	if err == nil {
		cacheDir, err = filepath.EvalSymlinks(cacheDir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache folder (see --cache-dir): %w", err)
	}
	key := sha256.Sum256([]byte(repo.Root))
	for slot := 0; ; slot++ {
		dir := filepath.Join(cacheDir, "runs", fmt.Sprintf("%x-%d", key[:5], slot))
		w := &Workspace{CacheDir: cacheDir, WorkDir: filepath.Join(dir, "work"), repo: repo, dir: dir, lock: flock.New(dir + ".lock")}
		if locked, err := w.lock.TryLock(); err != nil {
			return nil, err
		} else if !locked {
			continue
		}
		if err := errors.Join(removeAll(dir), os.MkdirAll(w.WorkDir, 0o777)); err != nil {
			w.Close()
			return nil, err
		}
		return w, nil
	}
}

// Close removes the workspace's files.
func (w *Workspace) Close() {
	_ = removeAll(w.dir)
	_ = w.lock.Unlock()
}

// removeAll also removes read-only folders, which a prepare step may have made.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
