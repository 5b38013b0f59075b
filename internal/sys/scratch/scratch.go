// Package scratch keeps folders that last as long as one run, and clears those that a killed run has left.
// The copies of a tree and the temporary files of a job lie in them.
//
// Beside each folder lies a file, NAME.lock, which its run holds locked. The
// system unlocks it however the run ends, so a folder whose lock can be taken is nobody's.
package scratch

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

const lockSuffix = ".lock"

// ErrTaken is a folder that another run is using.
var ErrTaken = errors.New("the folder is in use")

// A Dir is a folder that one run has to itself.
type Dir struct {
	Path string
	Lock *flock.Flock
}

// Take makes an empty folder at path, in place of any that a killed run has left there.
func Take(path string, mode os.FileMode) (*Dir, error) {
	d, err := lock(path, os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(removeAll(path), os.Mkdir(path, mode)); err != nil {
		d.Remove()
		return nil, err
	}
	return d, nil
}

func lock(path string, flag int) (*Dir, error) {
	d := &Dir{Path: path, Lock: flock.New(path+lockSuffix, flock.SetFlag(flag|os.O_RDWR))}
	for {
		locked, err := d.Lock.TryLock()
		if err != nil {
			return nil, err
		} else if !locked {
			return nil, ErrTaken
		}
		// The last holder may have removed the file after it was opened here. A lock on that keeps nobody out.
		held, err := d.Lock.Stat()
		if err != nil {
			return nil, errors.Join(err, d.Lock.Close())
		}
		if named, err := os.Stat(d.Lock.Path()); err == nil && os.SameFile(held, named) {
			return d, nil
		}
		_ = d.Lock.Close()
	}
}

// Remove removes the folder. If some of it stays, so does the lock's file, and a later sweep tries again.
func (d Dir) Remove() {
	switch {
	case !d.Lock.Locked():
		// It has been removed before, and may be another run's by now.
	case removeAll(d.Path) != nil:
		_ = d.Lock.Close()
	case runtime.GOOS == "windows":
		// A file cannot be removed there while any run has it open.
		_ = d.Lock.Close()
		_ = os.Remove(d.Lock.Path())
	default:
		_ = os.Remove(d.Lock.Path())
		_ = d.Lock.Close()
	}
}

// Sweep removes the folders in parent that killed runs have left, of those whose names match.
func Sweep(parent string, names *regexp.Regexp) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		if !isLock || !entry.Type().IsRegular() || !names.MatchString(name) {
			continue
		}
		if d, err := lock(filepath.Join(parent, name), 0); err == nil {
			d.Remove()
		}
	}
}

// randomLength is in letters of 5 bits. Paths of sockets are short, and a program may put one in the folder.
const randomLength = 10

// temporaryName matches what New makes, and nothing that a user would.
var temporaryName = regexp.MustCompile(`^\.?tare-[a-z]+-[A-Z2-7]{10}$`)

// New makes a temporary folder in parent, or if that is empty, in the system's folder for them.
// It first sweeps there. prefix is "tare-" or ".tare-", and a word in small letters. The path is absolute.
func New(parent, prefix string) (*Dir, error) {
	if parent == "" {
		parent = os.TempDir()
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	Sweep(parent, temporaryName)
	for {
		// Another run's sweep may take a new lock first.
		d, err := Take(filepath.Join(parent, prefix+"-"+rand.Text()[:randomLength]), 0o700)
		if !errors.Is(err, ErrTaken) {
			return d, err
		}
	}
}

// SweepTemporary removes what killed runs have left in the system's folder for temporary files.
func SweepTemporary() { Sweep(os.TempDir(), temporaryName) }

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
