// Package saved keeps tare's own files, in .tare at the root of a repository.
// The jobs that measure save their results there, and later ones find baselines and the default store.
package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/sys/atomicfile"
)

// The kinds of file. Each begins the names of its files.
const (
	Analysis = "ab"
	Report   = "run"
)

// Prepare makes the folder, which ignores itself in git.
func Prepare(root string) error {
	ignore := filepath.Join(root, ".tare", ".gitignore")
	if _, err := os.Stat(ignore); err == nil {
		return nil
	}
	return atomicfile.Write(ignore, []byte("*\n"))
}

// History is the path of the default store.
func History(root string) string { return filepath.Join(root, ".tare", "history.db") }

// Path makes the folder ready, and returns the path for a new file. Names sort by time.
func Path(root, kind string, made time.Time) (string, error) {
	if err := Prepare(root); err != nil {
		return "", err
	}
	return filepath.Join(root, ".tare", fmt.Sprintf("%s-%s-%d.json", kind, made.UTC().Format("20060102-150405.000"), os.Getpid())), nil
}

// List returns the files of a kind, the newest first.
func List(root, kind string) ([]string, error) {
	dir := filepath.Join(root, ".tare")
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range slices.Backward(entries) {
		if ok, _ := filepath.Match(kind+"-*.json", entry.Name()); ok {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// Short returns a path as seen from the current folder.
func Short(path string) string {
	cwd, _ := os.Getwd()
	if short, err := filepath.Rel(cwd, path); err == nil {
		return short
	}
	return path
}
