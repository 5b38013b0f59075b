// Package atomicfile writes files so that a reader sees all of one or none of it.
// It is the last step for the reports, pages and records that tare saves.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Write replaces the file at path, making its folder if needed. A file that was there keeps its mode.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that is made as it is written.
func Stream(path string, write func(io.Writer) error) error {
	if special(path) {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(f), f.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := replace(path, write); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

var errFolder = errors.New("it is a folder")

func replace(path string, write func(io.Writer) error) error {
	mode := os.FileMode(0o666)
	old, err := os.Stat(path)
	exists := err == nil
	if exists && old.IsDir() {
		return errFolder
	} else if exists {
		mode = old.Mode().Perm()
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	d, err := newDraft(dir, mode)
	if err != nil {
		return err
	}
	if exists {
		// The umask has narrowed the mode. A file system without modes refuses, which does no harm.
		_ = d.Chmod(mode)
	}
	err = errors.Join(write(d.File), d.Sync())
	if err == nil && d.unnamed {
		err = link(d.File, d.path)
	}
	if exists {
		keepOwner(d.File, old)
	}
	if err = errors.Join(err, d.Close()); err == nil {
		err = os.Rename(d.path, path)
	}
	if err != nil {
		_ = os.Remove(d.path)
	}
	return err
}

// Check reports whether Write is likely to work. It changes nothing, and makes no folder.
func Check(path string) error {
	if special(path) {
		return nil
	} else if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: %w", path, errFolder)
	}
	d, err := newDraft(nearestExisting(filepath.Dir(path)), 0o600)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if d.unnamed {
		return d.Close()
	}
	return errors.Join(d.Close(), os.Remove(d.path))
}

// nearestExisting returns dir, or the folder in which Write would begin to make it.
func nearestExisting(dir string) string {
	for {
		if _, err := os.Lstat(dir); !errors.Is(err, os.ErrNotExist) || filepath.Dir(dir) == dir {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// special reports a device or a pipe, such as /dev/stdout, which a rename would destroy.
func special(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// A draft is a file that is being written.
type draft struct {
	*os.File
	// path is its temporary name. If unnamed, it has yet to be linked there.
	path    string
	unnamed bool
}

func newDraft(dir string, mode os.FileMode) (draft, error) {
	path := filepath.Join(dir, ".tare-"+rand.Text()[:8])
	if f, err := createUnnamed(dir, mode); err == nil {
		return draft{File: f, path: path, unnamed: true}, nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	// The temporary name would mean nothing to the user.
	return draft{File: f, path: path}, errors.Unwrap(err)
}
