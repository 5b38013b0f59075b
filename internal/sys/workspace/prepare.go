package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A PrepareError is a prepare command's failure.
type PrepareError struct {
	error
	Commit string
}

func (e *PrepareError) Unwrap() error { return e.error }

// Prepare runs a shell command in the tree's root, by way of run.
func (t *Tree) Prepare(ctx context.Context, command string, env []string, run func(context.Context, *exec.Cmd) error) error {
	t.ownPython(ctx, command, env)
	cmd := proc.Shell(t.Follow(command, env))
	var output proc.Log
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Root, &output, &output
	cmd.Env = t.Environment(env)
	failure := run(ctx, cmd)
	// A side may be used even so, and its links must not lead to the checkout.
	if err := errors.Join(t.relocate(ctx), t.stampIncludes()); err != nil || failure == nil {
		return err
	}
	return &PrepareError{fmt.Errorf("the prepare command failed in %s: %w\n%s", t.name, failure, output.String()), t.Commit}
}

// clockTick is the longest that a kernel's is.
const clockTick = 10 * time.Millisecond

// Renew makes the tree's sources newer than anything that has been built: by
// the other side, or by the user and then left in the working tree. A build
// tool that goes by times will then build from them.
func (t *Tree) Renew() error {
	t.renewed = time.Now()
	// Files get their times from a clock that lags by up to a tick.
	defer time.Sleep(clockTick)
	return walk(t.Root, func(path string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || t.predates(info) || isCompiled(path, info) {
			return err
		}
		return os.Chtimes(path, time.Time{}, t.renewed)
	})
}

// Has reports whether there is anything at a path relative to the root.
func (t *Tree) Has(rel string) bool {
	_, err := os.Lstat(filepath.Join(t.Root, rel))
	return err == nil
}

// HasSource reports whether there is a file at a path, and no compiler has made it.
func (t *Tree) HasSource(rel string) bool {
	path := filepath.Join(t.Root, rel)
	info, err := os.Lstat(path)
	return err == nil && !isCompiled(path, info)
}

// Borrow copies files from another tree, and calls use. It is an error if that
// alters a file which the tree had: the side would no longer be its version.
func (t *Tree) Borrow(other *Tree, files []string, use func() error) error {
	before, err := t.digests()
	for _, rel := range files {
		if err == nil && !throughLink(t.Root, rel) {
			err = copyFile(filepath.Join(other.Root, rel), filepath.Join(t.Root, rel))
		}
	}
	if err != nil {
		return err
	}
	used := use()
	for rel, digest := range before {
		if now, _ := Digest(filepath.Join(t.Root, rel)); now != digest {
			return fmt.Errorf("%s cannot be prepared with %s's %s, which rewrites its %s", t.name, other.name, files[0], rel)
		}
	}
	return used
}

// roomNeeded is less than any build takes, so a disk without it is full.
const roomNeeded = 1 << 20

// CheckRoom returns the error of writing to a full disk, which not every tool reports.
func (w *Workspace) CheckRoom() error {
	probe := filepath.Join(w.WorkDir, "room")
	return errors.Join(os.WriteFile(probe, make([]byte, roomNeeded), 0o666), os.RemoveAll(probe))
}
