//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(Write(path, nil), os.Symlink(path, link)); err != nil {
		t.Fatal(err)
	}
	for _, mode := range []os.FileMode{0o600, 0o666, 0o755, 0o444} {
		if err := errors.Join(os.Chmod(path, mode), Write(link, []byte("new"))); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode() != mode || info.Size() != 3 {
			t.Errorf("%v became %v, with %d bytes", mode, info.Mode(), info.Size())
		}
	}
}

func TestCheckAndFailureLeaveNothing(t *testing.T) {
	dir := t.TempDir()
	if err := Check(filepath.Join(dir, "new", "folder", "file")); err != nil {
		t.Error(err)
	}
	if err := Stream(filepath.Join(dir, "file"), func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Error(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if Check(dir) == nil || Check(filepath.Join(os.Args[0], "below", "a file")) == nil {
		t.Error("a path that cannot be written passed")
	}
}
