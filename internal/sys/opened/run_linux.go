//go:build amd64 || arm64

package opened

import (
	"bytes"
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
		go serve(listener, unix.Gettid(), seen)
		child, err = proc.Start(ctx, cmd)
	})
	if err != nil {
		return Record{}, err
	}
	if err = child.Wait(); ctx.Err() != nil {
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

// Go's own call of execve must not be stopped: it holds up the garbage
// collector, and with that the watcher. A program is seen by its first calls
// instead. The C libraries begin with set_tid_address, and Go with an open.
var watchedCalls = []uint32{unix.SYS_OPENAT, unix.SYS_OPENAT2, sysOpen, unix.SYS_SET_TID_ADDRESS}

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

	const load, equals, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	// These are the places of the fields of struct seccomp_data.
	const numberField, archField = 0, 4
	allow := unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW}
	code := []unix.SockFilter{{Code: load, K: archField}, {Code: equals, K: arch, Jt: 1}, allow, {Code: load, K: numberField}}
	for _, number := range watchedCalls {
		code = append(code, unix.SockFilter{Code: equals, K: number, Jf: 1}, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_USER_NOTIF})
	}
	code = append(code, allow)
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}

	install := func() (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, uintptr(unsafe.Pointer(&program)))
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

// A request is the kernel's struct seccomp_notif.
type request struct {
	id                 uint64
	thread, flags      uint32
	number, arch       uint32
	instructionPointer uint64
	args               [6]uint64
}

// A reply is the kernel's struct seccomp_notif_resp.
type reply struct {
	id           uint64
	value        int64
	errno, flags uint32
}

// serve answers for as long as any process has the filter. A daemon may outlast the command.
func serve(listener, ownThread int, seen *log) {
	defer func() { _ = unix.Close(listener) }()
	call := func(operation uintptr, data unsafe.Pointer) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), operation, uintptr(data))
		return errno
	}
	for {
		ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		if _, err := unix.Poll(ready, -1); err != nil {
			continue
		}
		if ready[0].Revents&unix.POLLHUP != 0 {
			return
		}
		var r request
		if call(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&r)) != 0 {
			continue // a signal took the call back
		}
		if int(r.thread) != ownThread {
			program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", r.thread))
			seen.add(program, r.path())
		}
		answer := reply{id: r.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for call(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) == unix.EINTR {
			continue
		}
	}
}

// path is the absolute path that the call opens, or "".
func (r *request) path() string {
	folder, address := int32(r.args[0]), r.args[1]
	switch r.number {
	case unix.SYS_SET_TID_ADDRESS:
		return ""
	case sysOpen:
		folder, address = unix.AT_FDCWD, r.args[0]
	}
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", r.thread))
	if err != nil {
		return ""
	}
	defer func() { _ = memory.Close() }()
	// The read ends early at an unmapped page, after the path's end.
	buffer := make([]byte, unix.PathMax)
	n, _ := memory.ReadAt(buffer, int64(address))
	name, _, _ := bytes.Cut(buffer[:n], []byte{0})
	if len(name) == 0 || name[0] == '/' {
		return string(name)
	}
	link := fmt.Sprintf("/proc/%d/fd/%d", r.thread, folder)
	if folder == unix.AT_FDCWD {
		link = fmt.Sprintf("/proc/%d/cwd", r.thread)
	}
	dir, err := os.Readlink(link)
	if err != nil {
		return ""
	}
	// It is not cleaned, since ".." may follow a link.
	return dir + "/" + string(name)
}
