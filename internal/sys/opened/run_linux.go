//go:build amd64 || arm64

package opened

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// Run is proc.Run with a record. Where the kernel does not allow that, it
// leaves cmd unstarted, and its error wraps errors.ErrUnsupported.
//
// The command inherits a seccomp filter, which stops it at each call that opens
// a file until tare has noted the path. That needs Linux 5.5 and no privilege,
// but a user other than root cannot run sudo under it.
func Run(ctx context.Context, cmd *exec.Cmd) (Record, error) {
	// With its first child, tare also starts helpers, which must not get the filter.
	if err := proc.Run(ctx, proc.Shell(":")); err != nil {
		return Record{}, err
	}
	seen := &log{paths: map[string]bool{}}
	var child *proc.Child
	var err error
	onSpareThread(func() {
		var listener int
		if listener, err = installFilter(); err != nil {
			err = fmt.Errorf("%w: seccomp: %w", errors.ErrUnsupported, err)
			return
		}
		ownThread := unix.Gettid()
		// A daemon may outlast the command, so the listener stays for as long as any process has the filter.
		go serve(listener, nil, func(r *request) {
			if int(r.thread) != ownThread {
				program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", r.thread))
				path, _ := r.path()
				seen.add(program, path)
			}
		})
		child, err = proc.Start(ctx, cmd)
	})
	if err != nil {
		return Record{}, err
	}
	err = child.Wait()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return seen.record(), err
}

// onSpareThread calls f on a thread that ends afterwards, since a filter cannot be removed.
func onSpareThread(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			f()
			return
		}
		// The main thread never ends. While it is held here, the next try gets another.
		onSpareThread(f)
		runtime.UnlockOSThread()
	}()
	<-done
}

// installFilter filters the calling thread and its future children.
func installFilter() (listener int, err error) {
	// Older kernels would accept the filter, but cannot let a stopped call go on.
	var name unix.Utsname
	var major, minor int
	_ = unix.Uname(&name)
	_, _ = fmt.Sscanf(string(name.Release[:]), "%d.%d", &major, &minor)
	if major < 5 || major == 5 && minor < 5 {
		return 0, errors.New("Linux is older than 5.5") //nolint:staticcheck // a proper noun
	}

	// Go's own call of execve must not be stopped: it holds up the garbage collector, and with that
	// the watcher. A program is seen by its first calls instead. Those of a Go program include an open.
	code := filter(allow, opens, begins)
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}

	install := func() (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
			unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
		return fd, errno
	}
	fd, errno := install()
	if errno == unix.EACCES && unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		fd, errno = install()
	}
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}
