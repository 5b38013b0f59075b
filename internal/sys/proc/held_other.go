//go:build !linux

package proc

import (
	"context"
	"os/exec"
	"time"
)

// A Held is a command that waits for its cue. Its time includes the shell's start.
type Held struct {
	start func() (*Child, error)
	cmd   *exec.Cmd
	child *Child
	err   error
	began time.Time
}

// Hold sets the command up. It is killed when ctx ends. Wait must follow.
func Hold(ctx context.Context, line Line) (*Held, error) {
	cmd := Shell(line.Text)
	cmd.Dir, cmd.Env = line.Dir, line.Env
	if line.Stdout != nil {
		cmd.Stdout = line.Stdout
	}
	if line.Stderr != nil {
		cmd.Stderr = line.Stderr
	}
	return &Held{cmd: cmd, start: func() (*Child, error) { return Start(ctx, cmd) }}, ctx.Err()
}

// PID is 0 where a process cannot be pinned.
func (h *Held) PID() int { return 0 }

// Release lets the command run.
func (h *Held) Release() {
	h.began = time.Now()
	h.child, h.err = h.start()
}

// Wait returns when the command has ended, and kills what it left running.
func (h *Held) Wait() (Usage, error) {
	if h.err != nil {
		return Usage{}, h.err
	}
	err := h.child.Wait()
	used := usageOf(h.cmd.ProcessState)
	used.Wall = time.Since(h.began)
	return used, err
}
