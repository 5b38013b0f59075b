//go:build amd64 || arm64

package gobench

import (
	"bytes"
	binaryenc "encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A systemWatch sees the paths that a process and its children hand to the kernel, from any language.
//
// The process installs a seccomp filter, which stops it at each system call that takes a path, and sends
// tare the filter's listener. tare notes the path and lets the call go on. That needs Linux 5.7, and no privilege.
type systemWatch struct {
	socket, theirs *os.File
	// ready is closed once the process has answered. err then says why it is not watched.
	ready  chan struct{}
	err    error
	closed atomic.Bool

	mu   sync.Mutex
	seen Contact
}

// A pathCall describes a system call that tare wants to hear of.
type pathCall struct {
	// relative says that the path is its second argument, after a folder's descriptor, and not its first.
	relative bool
	// opens says that it gets at the contents, and starts that it runs a program.
	opens, starts bool
	// hides says that the process can go on to open files without system calls.
	hides bool
}

var pathCalls = withOlderCalls(map[int32]pathCall{
	unix.SYS_OPENAT:            {relative: true, opens: true},
	unix.SYS_OPENAT2:           {relative: true, opens: true},
	unix.SYS_NAME_TO_HANDLE_AT: {relative: true, opens: true},
	unix.SYS_LINKAT:            {relative: true, opens: true},
	unix.SYS_NEWFSTATAT:        {relative: true},
	unix.SYS_STATX:             {relative: true},
	unix.SYS_FACCESSAT:         {relative: true},
	unix.SYS_FACCESSAT2:        {relative: true},
	unix.SYS_READLINKAT:        {relative: true},
	unix.SYS_CHDIR:             {},
	unix.SYS_EXECVE:            {starts: true},
	unix.SYS_EXECVEAT:          {relative: true, starts: true},
	unix.SYS_IO_URING_SETUP:    {hides: true},
	unix.SYS_RENAMEAT:          {relative: true, opens: true},
	unix.SYS_RENAMEAT2:         {relative: true, opens: true},
})

// filter is the BPF program that picks the pathCalls, and every call of a program for another architecture.
func filter() []unix.SockFilter {
	const (
		load         = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		jumpIfEqual  = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		numberOffset = 0
		archOffset   = 4
	)
	calls := uint8(len(pathCalls))
	program := []unix.SockFilter{
		{Code: load, K: archOffset},
		{Code: jumpIfEqual, K: auditArch, Jf: calls + 2},
		{Code: load, K: numberOffset},
	}
	for number := range pathCalls {
		program = append(program, unix.SockFilter{Code: jumpIfEqual, K: uint32(number), Jt: calls})
		calls--
	}
	return append(program,
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF})
}

// newSystemWatch has cmd ask to be watched. Its start must be followed by a call of begin.
func newSystemWatch(cmd *exec.Cmd) (*systemWatch, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	w := &systemWatch{
		socket: os.NewFile(uintptr(pair[0]), "watch"), theirs: os.NewFile(uintptr(pair[1]), "watch"), ready: make(chan struct{}),
	}
	inherited, err := proc.Inherit(cmd, w.theirs)
	if err == nil {
		err = binaryenc.Write(w.socket, binaryenc.NativeEndian, filter())
	}
	if err != nil {
		closeAll(w.socket, w.theirs)
		return nil, err
	}
	cmd.Env = append(cmd.Env, fmt.Sprintf("TARE_WATCH=%d %d %s", inherited, unix.SYS_SECCOMP, runtime.GOARCH))
	return w, nil
}

// begin serves the process until close, whether it has started or not.
func (w *systemWatch) begin() {
	closeAll(w.theirs)
	go func() {
		var listener int
		listener, w.err = w.receiveListener()
		closeAll(w.socket)
		close(w.ready)
		if w.err == nil {
			w.serve(listener)
			_ = unix.Close(listener)
		}
	}()
}

func (w *systemWatch) close() { w.closed.Store(true) }

// take returns what has been seen since the last time, or why nothing can be.
func (w *systemWatch) take() (Contact, error) {
	<-w.ready
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.seen
	w.seen = Contact{}
	return seen, w.err
}

func (w *systemWatch) receiveListener() (int, error) {
	text, control := make([]byte, 256), make([]byte, unix.CmsgSpace(4))
	for {
		length, controlLength, _, _, err := unix.Recvmsg(int(w.socket.Fd()), text, control, unix.MSG_CMSG_CLOEXEC)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return 0, err
		}
		messages, _ := unix.ParseSocketControlMessage(control[:controlLength])
		if len(messages) == 0 && length == 0 {
			return 0, errors.New("the test binary ended at once")
		} else if len(messages) == 0 {
			return 0, errors.New(string(text[:length]))
		}
		descriptors, err := unix.ParseUnixRights(&messages[0])
		if err != nil {
			return 0, err
		}
		return descriptors[0], nil
	}
}

// A notification is the kernel's struct seccomp_notif, and a response its struct seccomp_notif_resp.
type (
	notification struct {
		id            uint64
		thread, _     uint32
		number        int32
		arch          uint32
		_             uint64
		first, second uint64
		_             [4]uint64
	}
	response struct {
		id    uint64
		_     int64
		_     int32
		flags uint32
	}
)

// closeCheck is how often, in milliseconds, a watch with nothing to do looks whether it has been closed.
const closeCheck = 100

func (w *systemWatch) serve(listener int) {
	ioctl := func(request uintptr, argument unsafe.Pointer) bool {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(listener), request, uintptr(argument))
		return errno == 0
	}
	for !w.closed.Load() {
		events := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		_, _ = unix.Poll(events, closeCheck)
		if events[0].Revents&unix.POLLHUP != 0 {
			return
		}
		// A signal may take a call back at any moment. The process then makes it again.
		var n notification
		if events[0].Revents&unix.POLLIN == 0 || !ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)) {
			continue
		}
		w.note(n)
		r := response{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		for !ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r)) && ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&r.id)) {
			// It was tare that the signal interrupted.
			runtime.Gosched()
		}
	}
}

// mostPaths bounds the memory for a process that makes up names as it goes.
const mostPaths = 100_000

func (w *systemWatch) note(n notification) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.seen.Stops++
	call := pathCalls[n.number]
	if n.arch != auditArch || call.hides || len(w.seen.Files) > mostPaths {
		w.seen.Unknown = true
		return
	}
	w.seen.Started = w.seen.Started || call.starts
	path, err := n.path(call)
	// These are the errors of a process that has gone, and of arguments that the kernel will refuse too.
	if errors.Is(err, unix.ESRCH) || errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EFAULT) || err == nil && path == "" {
		return
	} else if err != nil {
		w.seen.Unknown = true
		return
	}
	if _, known := w.seen.Files[path]; !known {
		// A link that the benchmark has made may be gone by the time that the path is judged.
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			w.seen.addFile(resolved, call.opens)
		}
	}
	w.seen.addFile(path, call.opens)
}

// path returns a call's path as an absolute one, or "" if the call is about a file that is open already.
func (n notification) path(call pathCall) (string, error) {
	process := fmt.Sprintf("/proc/%d/", n.thread)
	address, folder := n.first, "cwd"
	if call.relative {
		address = n.second
	}
	if call.relative && int32(n.first) != unix.AT_FDCWD {
		folder = fmt.Sprintf("fd/%d", int32(n.first))
	}
	path, err := readString(int(n.thread), uintptr(address))
	if rest, ok := strings.CutPrefix(path, "/proc/self/"); ok {
		return process + rest, nil
	}
	if err != nil || path == "" || filepath.IsAbs(path) {
		return path, err
	}
	dir, err := os.Readlink(process + folder)
	// Joining would take ".." past a link to the wrong folder.
	return dir + "/" + path, err
}

// readString reads a path from another process's memory.
func readString(pid int, address uintptr) (string, error) {
	buffer := make([]byte, unix.PathMax)
	local := []unix.Iovec{{Base: &buffer[0], Len: unix.PathMax}}
	// The next page may be unmapped, and a read is only promised to end early between two pieces.
	inPage := unix.PathMax - int(address%unix.PathMax)
	remote := []unix.RemoteIovec{{Base: address, Len: inPage}, {Base: address + uintptr(inPage), Len: unix.PathMax - inPage}}
	n, err := unix.ProcessVMReadv(pid, local, remote, 0)
	if err != nil {
		return "", err
	}
	text, _, _ := bytes.Cut(buffer[:n], []byte{0})
	return string(text), nil
}
