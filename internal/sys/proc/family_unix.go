//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// A family is a process and all that descend from it. They start in a process
// group of their own. On Linux, those that leave it are found by a mark.
type family struct {
	group int
	mark  mark
}

// The guardian is a shell that is told the living groups whenever they change.
// Its input ends when tare does, even by SIGKILL, and it then kills them.
const guardianScript = `trap '' HUP INT TERM
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
`

var guardian struct {
	sync.Mutex
	input io.Writer
	// living has the families by their groups.
	living map[int]family
}

func startGuardian() error {
	shell := exec.Command("/bin/sh", "-c", guardianScript+killMarkedScript())
	shell.Dir = "/"
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the shell that cleans up after tare: %w", err)
	}
	guardian.input, guardian.living = input, map[int]family{}
	return nil
}

func tellGuardian() {
	var line []byte
	for group := range guardian.living {
		line = fmt.Appendf(line, "%d ", group)
	}
	_, _ = guardian.input.Write(append(line, '\n'))
}

func startFamily(cmd *exec.Cmd) (family, error) {
	guardian.Lock()
	defer guardian.Unlock()
	if guardian.input == nil {
		if err := startGuardian(); err != nil {
			return family{}, err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	mark, err := startMarked(cmd)
	if err != nil {
		return family{}, err
	}
	f := family{group: cmd.Process.Pid, mark: mark}
	guardian.living[f.group] = f
	tellGuardian()
	return f, nil
}

// kill ends every member.
func (f family) kill() {
	// The group comes last, since a member that has lost its mark is found only while its parent lives.
	f.mark.killAll()
	_ = syscall.Kill(-f.group, syscall.SIGKILL)
}

// end kills what the first process has left running, but for daemons. A
// prepare step may start a server for the benchmarks, so those last as long as tare.
func (f family) end() {
	_ = syscall.Kill(-f.group, syscall.SIGKILL)
	f.mark.killAllButDaemons()
	guardian.Lock()
	defer guardian.Unlock()
	delete(guardian.living, f.group)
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
//
// On Linux, a Child's descendants stop with it. Orphans do not: they may be
// servers that the other side uses too.
func Freeze(pid int, frozen bool) {
	if pid <= 0 {
		return
	}
	guardian.Lock()
	f, isChild := guardian.living[pid]
	guardian.Unlock()
	// Parents stop first and resume last, or a shell would see that its job has stopped, and go on without it.
	signal := syscall.SIGCONT
	if frozen {
		signal = syscall.SIGSTOP
		_ = syscall.Kill(pid, signal)
	}
	pids := []int{pid}
	if isChild {
		pids = f.mark.tree(pid)
	}
	if !frozen {
		slices.Reverse(pids)
	}
	for _, id := range pids {
		_ = syscall.Kill(id, signal)
	}
}
