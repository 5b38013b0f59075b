package workspace

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/scratch"
)

// slotName matches a workspace's folder: a digest of the checkout's path, and a number.
var slotName = regexp.MustCompile(`^[0-9a-f]{10}-[0-9]+$`)

// Sweep clears the workspaces that killed runs of any checkout have left. It creates nothing.
func Sweep(cacheDir string) {
	if cacheDir, err := cacheFolder(cacheDir); err == nil {
		scratch.Sweep(filepath.Join(cacheDir, "runs"), slotName)
	}
}

// cacheFolder returns the absolute path of the folder that the user has named, or else of the default one.
func cacheFolder(named string) (string, error) {
	if named != "" {
		return filepath.Abs(named)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(dir, "tare"))
}

// Open takes the repository's first free workspace. It first clears what killed runs have left.
func Open(repo *git.Repo, cacheDir string) (*Workspace, error) {
	cacheDir, err := cacheFolder(cacheDir)
	if err == nil {
		err = os.MkdirAll(filepath.Join(cacheDir, "runs"), 0o777)
	}
	if err == nil {
		cacheDir, err = filepath.EvalSymlinks(cacheDir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the cache folder (see --cache-dir): %w", err)
	}
	Sweep(cacheDir)
	sweepLasting(cacheDir)
	scratch.SweepTemporary()
	for slot := 0; ; slot++ {
		dir, err := scratch.Take(filepath.Join(cacheDir, "runs", fmt.Sprintf("%s-%d", checkoutKey(repo), slot)), 0o777)
		if errors.Is(err, scratch.ErrTaken) {
			continue
		} else if err != nil {
			return nil, err
		}
		w := &Workspace{CacheDir: cacheDir, WorkDir: filepath.Join(dir.Path, "work"), repo: repo, dir: dir.Path, lock: dir.Lock}
		if err := os.Mkdir(w.WorkDir, 0o777); err != nil {
			w.Close()
			return nil, err
		}
		return w, nil
	}
}

// checkoutKey stands for a checkout in the names of the cache's folders.
func checkoutKey(repo *git.Repo) string {
	sum := sha256.Sum256([]byte(repo.Root))
	return fmt.Sprintf("%x", sum[:5])
}

// Close removes the workspace's files.
func (w *Workspace) Close() { scratch.Dir{Path: w.dir, Lock: w.lock}.Remove() }
