//go:build amd64 || arm64

package opened

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// TestMain lets the test binary be a watched program: it installs the filter, and runs a script.
func TestMain(m *testing.M) {
	var socket int
	if _, err := fmt.Sscan(os.Getenv("TARE_WATCH"), &socket); err != nil {
		os.Exit(m.Run())
	}
	runtime.LockOSThread()
	var code [256]unix.SockFilter
	size, _ := unix.Read(socket, (*[unsafe.Sizeof(code)]byte)(unsafe.Pointer(&code))[:])
	program := unix.SockFprog{Len: uint16(size / unix.SizeofSockFilter), Filter: &code[0]}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		_, _ = unix.Write(socket, []byte("no seccomp"))
		return
	}
	_ = unix.Sendmsg(socket, []byte{0}, unix.UnixRights(int(listener)), nil, 0)
	_ = unix.Exec("/bin/sh", []string{"sh", "-ec", os.Args[1]}, []string{"PATH=" + os.Getenv("PATH")})
	os.Exit(1)
}

func TestWatchTellsReadingFromLooking(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"read", "looked", "linked", "renamed", "untouched"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	self, _ := os.Executable()
	cmd := exec.Command(self, "cat read; test -e looked; ln -s linked link; cat link; rm link; mv renamed other")
	cmd.Dir, cmd.Env = dir, os.Environ()
	w, err := NewWatch(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	child, err := proc.Start(t.Context(), cmd)
	w.Begin()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Wait(); err != nil {
		t.Fatal(err)
	}
	seen, err := w.Take()
	if err != nil && err.Error() == "no seccomp" {
		t.Skip("the kernel does not allow a seccomp listener")
	}
	if err != nil || !seen.Started || seen.Stops == 0 {
		t.Fatalf("saw %+v: %v", seen, err)
	}
	for name, want := range map[string]bool{"read": true, "looked": false, "linked": true, "renamed": true} {
		if read, ok := seen.Paths[filepath.Join(dir, name)]; !ok || read != want {
			t.Errorf("%s: seen %v, read %v", name, ok, read)
		}
	}
	if _, ok := seen.Paths[filepath.Join(dir, "untouched")]; ok {
		t.Error("saw a file that was not used")
	}
	if again, _ := w.Take(); again.Stops > 0 || len(again.Paths) > 0 {
		t.Errorf("the second Take gives %+v", again)
	}
}
