package proc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A Held is a shell that is ready to run a command, and waits for its cue.
type Held struct {
	pid    int
	family family
	cue    *os.File
	stop   func() bool
	began  time.Time
	// ran and queued are the shell's own start.
	ran, queued time.Duration
}

const prologue = "echo $$ >&3; read -r _ <&4; exec 3>&- 4<&-\n"

// Hold starts the shell. It is killed when ctx ends. Wait must follow.
//
// A process inherits the peak memory of the one that started it, and tare's is
// larger than many a command's. So a small shell starts it, and tare adopts it.
func Hold(ctx context.Context, line Line) (*Held, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	answers, answer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = answers.Close() }()
	cued, cue, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, answer.Close())
	}
	parent := exec.Command("/bin/sh", "-c", `/bin/sh -c "$0"; exit`, prologue+inPlace(line.Text))
	parent.Dir, parent.Env, parent.ExtraFiles = line.Dir, line.Env, []*os.File{answer, cued}
	if line.Stdout != nil {
		parent.Stdout = line.Stdout
	}
	if line.Stderr != nil {
		parent.Stderr = line.Stderr
	}
	h := &Held{cue: cue}
	h.family, err = startFamily(parent)
	if _, _ = answer.Close(), cued.Close(); err != nil {
		return nil, errors.Join(err, cue.Close())
	}
	_, err = fmt.Fscanln(bufio.NewReader(answers), &h.pid)
	if err = cmp.Or(err, orphan(parent)); err != nil {
		h.family.end()
		return nil, errors.Join(fmt.Errorf("cannot start a shell: %w", err), cue.Close())
	}
	// Some shells cannot set the limit themselves. This one starts nothing before its cue.
	h.family.mark.setLimit(h.pid)
	h.stop = context.AfterFunc(ctx, h.family.kill)
	h.ran, h.queued = schedule(h.pid)
	return h, nil
}

var adopting sync.Mutex

// orphan ends a child, and makes its children tare's own.
func orphan(parent *exec.Cmd) error {
	adopting.Lock()
	defer adopting.Unlock()
	err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	_, _ = parent.Process.Kill(), parent.Wait()
	return errors.Join(err, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0))
}

// inert matches what makes no command compound: quotations, and redirections such as 2>&1.
var inert = regexp.MustCompile(`[<>]&[\d-]|\\.|'[^']*'|"(\\.|[^"\\])*"`)

// inPlace has a simple command replace the shell, so that its waits for a CPU can be seen.
func inPlace(text string) string {
	words := strings.Fields(text)
	if len(words) == 0 || strings.ContainsAny(words[0], `="'$\`) || strings.ContainsAny(inert.ReplaceAllString(text, ""), ";&|()`#\n") {
		return text
	}
	if _, err := exec.LookPath(words[0]); err != nil && !strings.Contains(words[0], "/") {
		return text
	}
	return "exec " + text
}

func schedule(pid int) (ran, queued time.Duration) {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscan(string(data), &ran, &queued)
	return ran, queued
}

// PID is 0 where a process cannot be pinned.
func (h *Held) PID() int { return h.pid }

// Release lets the command run.
func (h *Held) Release() {
	h.began = time.Now()
	_, _ = h.cue.WriteString("\n")
}

// Wait returns when the command has ended, and kills what it left running.
func (h *Held) Wait() (Usage, error) {
	defer func() {
		h.stop()
		// Daemons go too, or they would run beside the other side's command.
		h.family.mark.killBearers()
		h.family.end()
		_ = h.cue.Close()
	}()
	// The scheduler's figures go with the process, so the first wait leaves it there.
	for errors.Is(unix.Waitid(unix.P_PID, h.pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	wall := time.Since(h.began)
	ran, queued := schedule(h.pid)
	var status unix.WaitStatus
	var used unix.Rusage
	_, err := unix.Wait4(h.pid, &status, 0, &used)
	switch {
	case err != nil:
	case status.Signaled():
		err = fmt.Errorf("signal: %v", status.Signal())
	case status.ExitStatus() != 0:
		err = fmt.Errorf("exit status %d", status.ExitStatus())
	}
	cpu := time.Duration(used.Utime.Nano()+used.Stime.Nano()) - h.ran
	return Usage{
		Wall: wall, CPU: max(cpu, time.Microsecond), Ran: ran - h.ran, Queued: queued - h.queued, Sleeps: int(used.Nvcsw),
		Peak: int64(used.Maxrss) << 10, //nolint:unconvert // it has 32 bits on some systems
	}, err
}
