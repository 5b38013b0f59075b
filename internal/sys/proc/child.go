// Package proc starts child processes that cannot outlive tare, and steers
// where and when they run. Every process of tare's starts here: git, builds,
// and the benchmarks whose time and memory the subjects report.
//
// # When processes end
//
// On Linux:
//
//   - A timeout, Ctrl-C, SIGTERM or SIGHUP kills a child and all that it has started, in any group or session.
//     Under nohup, SIGHUP does not stop a run.
//   - When a timed command ends, all that it has left running is killed.
//   - When a benchmark's process or a prepare step ends, the same holds, but daemons are spared.
//   - When tare ends, even by SIGKILL, everything is killed.
//
// Descendants are known by two marks that they inherit: a variable TARE_FAMILY_…, and the soft limit on file locks.
// What runs as another user, or what a service such as Docker starts for a command, cannot be killed.
// On macOS only the process group is killed. On Windows the job object is, with any daemons.
//
// # Output
//
// Output that is not parsed is not stored: only its last lines are kept, for the message of a failure. A timed
// command's standard output is discarded after its first run, and its standard error goes to a [Tail]. Once a command
// has written more than 256 KiB there, that is discarded too, so that reading it costs the command no time.
// A command that then fails is run once more for its message.
package proc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// A Child is a process together with all that it starts.
type Child struct {
	cmd    *exec.Cmd
	family family
	done   chan struct{}
	err    error
}

// Start starts cmd. The child is killed when ctx ends, and when tare does.
// When it ends by itself, so does all that it has started, but for daemons:
// those in a session of their own, which on Linux last until tare ends.
func Start(ctx context.Context, cmd *exec.Cmd) (*Child, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// A grandchild may hold the output pipes open after the child has gone.
	cmd.WaitDelay = 200 * time.Millisecond
	family, err := startFamily(cmd)
	if err != nil {
		return nil, err
	}
	c := &Child{cmd: cmd, family: family, done: make(chan struct{})}
	stop := context.AfterFunc(ctx, c.Kill)
	go func() {
		if c.err = cmd.Wait(); errors.Is(c.err, exec.ErrWaitDelay) {
			c.err = nil
		}
		stop()
		family.end()
		close(c.done)
	}()
	return c, nil
}

// PID is the child's process ID.
func (c *Child) PID() int { return c.cmd.Process.Pid }

// Kill ends the child and its descendants.
func (c *Child) Kill() {
	select {
	case <-c.done:
	default:
		c.family.kill()
	}
}

// Wait returns how the child ended. It may be called many times.
func (c *Child) Wait() error {
	<-c.done
	return c.err
}

// Run starts cmd and waits for it.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	c, err := Start(ctx, cmd)
	if err != nil {
		return err
	}
	if err = c.Wait(); ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// Output runs cmd and returns its standard output. If cmd fails, the error is
// what it wrote to standard error.
func Output(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout bytes.Buffer
	var stderr Log
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := Run(ctx, cmd)
	if text := stderr.String(); err != nil && ctx.Err() == nil && text != "" {
		err = errors.New(text)
	}
	return stdout.Bytes(), err
}

// A Log keeps the end of what a process prints, however much that is.
type Log struct {
	mu      sync.Mutex
	tail    []byte
	dropped int
}

const logLimit = 64 << 10

func (l *Log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tail = append(l.tail, p...)
	if extra := len(l.tail) - logLimit; extra > logLimit {
		l.dropped += extra
		l.tail = append(l.tail[:0], l.tail[extra:]...)
	}
	return len(p), nil
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := strings.TrimSpace(string(l.tail))
	if l.dropped > 0 {
		return fmt.Sprintf("[%d bytes left out]\n%s", l.dropped, text)
	}
	return text
}
