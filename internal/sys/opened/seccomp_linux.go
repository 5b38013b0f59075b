//go:build amd64 || arm64

package opened

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An effect is what a system call does with its path.
type effect int

const (
	// looks learns of a file, but not of its contents.
	looks effect = iota
	opens
	// renames gives a file another name, under which it may be opened.
	renames
	executes
	// hides has no path, and lets the process open files without system calls from then on.
	hides
	// begins has no path, and is among the first calls of a program that uses a C library.
	begins
)

type call struct {
	effect effect
	// relative says that the path is the second argument, after a folder's descriptor, and not the first.
	relative bool
}

// calls are the system calls that can be watched, by number.
var calls = func() map[uint32]call {
	all := map[uint32]call{
		unix.SYS_OPENAT:            {opens, true},
		unix.SYS_OPENAT2:           {opens, true},
		unix.SYS_NAME_TO_HANDLE_AT: {renames, true},
		unix.SYS_LINKAT:            {renames, true},
		unix.SYS_RENAMEAT:          {renames, true},
		unix.SYS_RENAMEAT2:         {renames, true},
		unix.SYS_NEWFSTATAT:        {looks, true},
		unix.SYS_STATX:             {looks, true},
		unix.SYS_FACCESSAT:         {looks, true},
		unix.SYS_FACCESSAT2:        {looks, true},
		unix.SYS_READLINKAT:        {looks, true},
		unix.SYS_CHDIR:             {effect: looks},
		unix.SYS_EXECVE:            {effect: executes},
		unix.SYS_EXECVEAT:          {executes, true},
		unix.SYS_IO_URING_SETUP:    {effect: hides},
		unix.SYS_SET_TID_ADDRESS:   {effect: begins},
	}
	maps.Copy(all, olderCalls)
	return all
}()

// The actions of a filter.
const (
	allow = unix.SECCOMP_RET_ALLOW
	stop  = unix.SECCOMP_RET_USER_NOTIF
)

// filter is the BPF program that stops the calls with one of the effects. A program for
// another architecture has other numbers, so all its calls get the action foreign.
func filter(foreign uint32, effects ...effect) []unix.SockFilter {
	const (
		load  = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		equal = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		give  = unix.BPF_RET | unix.BPF_K
		// These are the places of the fields of struct seccomp_data.
		numberField, archField = 0, 4
	)
	program := []unix.SockFilter{
		{Code: load, K: archField},
		{Code: equal, K: arch, Jt: 1},
		{Code: give, K: foreign},
		{Code: load, K: numberField},
	}
	for number, c := range calls {
		if slices.Contains(effects, c.effect) {
			program = append(program, unix.SockFilter{Code: equal, K: number, Jf: 1})
			program = append(program, unix.SockFilter{Code: give, K: stop})
		}
	}
	return append(program, unix.SockFilter{Code: give, K: allow})
}

// A request is the kernel's struct seccomp_notif: a call that has been stopped.
type request struct {
	id           uint64
	thread, _    uint32
	number, arch uint32
	_            uint64
	args         [6]uint64
}

// A reply is the kernel's struct seccomp_notif_resp.
type reply struct {
	id       uint64
	_        int64
	_, flags uint32
}

// serve shows each stopped call to note, and lets it go on. It closes the listener
// once no process has the filter, or earlier if closed is given and has been set.
func serve(listener int, closed *atomic.Bool, note func(*request)) {
	defer func() { _ = unix.Close(listener) }()
	ioctl := func(operation uintptr, data unsafe.Pointer) unix.Errno {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), operation, uintptr(data))
		return errno
	}
	// Nothing waits for the closing, so an idle listener need seldom wake up to look.
	timeoutMilliseconds := 100
	if closed == nil {
		timeoutMilliseconds = -1
	}
	for closed == nil || !closed.Load() {
		ready := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		_, _ = unix.Poll(ready, timeoutMilliseconds)
		if ready[0].Revents&unix.POLLHUP != 0 {
			return
		}
		// A signal may take a call back at any moment. The process then makes it again.
		var r request
		if ready[0].Revents&unix.POLLIN == 0 || ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&r)) != 0 {
			continue
		}
		note(&r)
		answer := reply{id: r.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&answer)) == unix.EINTR {
			continue
		}
	}
}

// path returns the call's path as an absolute one, or "" if it has none, or is about a file that is open already.
func (r *request) path() (string, error) {
	c := calls[r.number]
	if c.effect == begins {
		return "", nil
	}
	address, folder := r.args[0], "cwd"
	if c.relative {
		address = r.args[1]
		if descriptor := int32(r.args[0]); descriptor != unix.AT_FDCWD {
			folder = fmt.Sprintf("fd/%d", descriptor)
		}
	}
	path, err := readString(int(r.thread), uintptr(address))
	process := fmt.Sprintf("/proc/%d/", r.thread)
	if rest, ok := strings.CutPrefix(path, "/proc/self/"); ok {
		return process + rest, nil
	}
	if err != nil || path == "" || filepath.IsAbs(path) {
		return path, err
	}
	dir, err := os.Readlink(process + folder)
	if err != nil {
		return "", err
	}
	// Joining would take ".." past a link to the wrong folder.
	return dir + "/" + path, nil
}

// readString reads a path from another process's memory.
func readString(pid int, address uintptr) (string, error) {
	buffer := make([]byte, unix.PathMax)
	local := []unix.Iovec{{Base: &buffer[0], Len: unix.PathMax}}
	// The next page may be unmapped, and a read is only promised to end early between two pieces.
	inPage := unix.PathMax - int(address%unix.PathMax)
	remote := []unix.RemoteIovec{
		{Base: address, Len: inPage},
		{Base: address + uintptr(inPage), Len: unix.PathMax - inPage},
	}
	n, err := unix.ProcessVMReadv(pid, local, remote, 0)
	if err != nil {
		return "", err
	}
	text, _, _ := bytes.Cut(buffer[:n], []byte{0})
	return string(text), nil
}
