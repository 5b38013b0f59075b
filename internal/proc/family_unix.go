//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// A family is a process group.
type family int

// The guardian is a shell that is told the living groups whenever they change.
// Its input ends when tare does, even by SIGKILL, and it then kills them.
const guardianScript = `while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done`

var guardian struct {
	sync.Mutex
	input  io.Writer
	living map[family]bool
}

func startFamily(cmd *exec.Cmd) (family, error) {
	guardian.Lock()
	defer guardian.Unlock()
	if guardian.input == nil {
		shell := exec.Command("/bin/sh", "-c", guardianScript)
		shell.Dir, shell.SysProcAttr = "/", &syscall.SysProcAttr{Setpgid: true}
		input, err := shell.StdinPipe()
		if err == nil {
			err = shell.Start()
		}
		if err != nil {
			return 0, fmt.Errorf("cannot start the shell that cleans up after tare: %w", err)
		}
		guardian.input, guardian.living = input, map[family]bool{}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	f := family(cmd.Process.Pid)
	guardian.living[f] = true
	tellGuardian()
	return f, nil
}

func tellGuardian() {
	var line []byte
	for f := range guardian.living {
		line = fmt.Appendf(line, "%d ", f)
	}
	_, _ = guardian.input.Write(append(line, '\n'))
}

func (f family) kill() { _ = syscall.Kill(-int(f), syscall.SIGKILL) }

func (f family) end() {
	f.kill()
	guardian.Lock()
	defer guardian.Unlock()
	delete(guardian.living, f)
	tellGuardian()
}

// Inherit passes a file to cmd, and returns its descriptor in the child.
func Inherit(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	cmd.ExtraFiles = append(cmd.ExtraFiles, f)
	return uintptr(2 + len(cmd.ExtraFiles)), nil
}

// Shell returns a command that runs a line of the user's.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// Freeze stops or resumes a process, so that its background work cannot run
// while the other side is timed. A pid of 0 is ignored.
func Freeze(pid int, frozen bool) {
	signal := syscall.SIGCONT
	if frozen {
		signal = syscall.SIGSTOP
	}
	if pid > 0 {
		_ = syscall.Kill(pid, signal)
	}
}
