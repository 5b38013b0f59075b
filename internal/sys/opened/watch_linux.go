//go:build amd64 || arm64

package opened

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Watch sees every path that a running program and its children hand to the kernel.
//
// The program must take part. TARE_WATCH gives it a socket, the number of the seccomp call, and the
// architecture. It reads a filter from the socket, installs it, and sends back the filter's listener, or
// else the text of an error. That needs Linux 5.7, and no privilege.
type Watch struct {
	socket, theirs *os.File
	// ready is closed once the program has answered. err then says why it is not watched.
	ready  chan struct{}
	err    error
	closed atomic.Bool

	mu   sync.Mutex
	seen Activity
}

// NewWatch has cmd ask to be watched. The attempt to start cmd must be followed by a call of Begin.
func NewWatch(cmd *exec.Cmd) (*Watch, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	w := &Watch{
		socket: os.NewFile(uintptr(pair[0]), "watch"), theirs: os.NewFile(uintptr(pair[1]), "watch"),
		ready: make(chan struct{}), seen: Activity{Paths: map[string]bool{}},
	}
	inherited, err := proc.Inherit(cmd, w.theirs)
	if err == nil {
		err = binary.Write(w.socket, binary.NativeEndian, filter(stop, looks, opens, renames, executes, hides))
	}
	if err != nil {
		return nil, errors.Join(err, w.socket.Close(), w.theirs.Close())
	}
	cmd.Env = append(cmd.Env, fmt.Sprintf("TARE_WATCH=%d %d %s", inherited, unix.SYS_SECCOMP, runtime.GOARCH))
	return w, nil
}

// Begin serves the program until Close, whether it has started or not.
func (w *Watch) Begin() {
	_ = w.theirs.Close()
	go func() {
		var listener int
		listener, w.err = w.receiveListener()
		_ = w.socket.Close()
		close(w.ready)
		if w.err == nil {
			serve(listener, &w.closed, w.note)
		}
	}()
}

// Close ends the watch. The watched calls of a process that is still running fail from then on.
func (w *Watch) Close() { w.closed.Store(true) }

// Take returns what has been seen since the last time, or why nothing can be.
func (w *Watch) Take() (Activity, error) {
	<-w.ready
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.seen
	w.seen = Activity{Paths: map[string]bool{}}
	return seen, w.err
}

func (w *Watch) receiveListener() (int, error) {
	// There is room for a short error, and for one descriptor.
	text, control := make([]byte, 256), make([]byte, unix.CmsgSpace(4))
	for {
		length, controlLength, _, _, err := unix.Recvmsg(int(w.socket.Fd()), text, control, unix.MSG_CMSG_CLOEXEC)
		messages, _ := unix.ParseSocketControlMessage(control[:controlLength])
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return 0, err
		case len(messages) == 0 && length == 0:
			return 0, errors.New("the test binary ended at once")
		case len(messages) == 0:
			return 0, errors.New(string(text[:length]))
		}
		descriptors, err := unix.ParseUnixRights(&messages[0])
		if err != nil {
			return 0, err
		}
		return descriptors[0], nil
	}
}

// mostPathsBetweenTakes bounds the memory for a process that makes up names as it goes.
const mostPathsBetweenTakes = 100_000

func (w *Watch) note(r *request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := &w.seen
	seen.Stops++
	effect := calls[r.number].effect
	if r.arch != arch || effect == hides || len(seen.Paths) > mostPathsBetweenTakes {
		seen.Incomplete = true
		return
	}
	seen.Started = seen.Started || effect == executes
	path, err := r.path()
	// These are the errors of a process that has gone, and of arguments that the kernel will refuse too.
	harmless := errors.Is(err, unix.ESRCH) || errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EFAULT)
	if err != nil && !harmless {
		seen.Incomplete = true
	}
	if path == "" {
		return
	}
	reads := effect == opens || effect == renames
	if _, known := seen.Paths[path]; !known {
		// A link that the program has made may be gone by the time that the path is judged.
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			seen.Paths[resolved] = seen.Paths[resolved] || reads
		}
	}
	seen.Paths[path] = seen.Paths[path] || reads
}
