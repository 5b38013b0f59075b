package proc

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tare-bench/tare/internal/testutil"
)

// sleeper writes its process ID to the file $PID, and stays.
const sleeper = `/bin/sh -c 'echo $$ >"$0"; exec sleep 1000' "$PID"`

// escapes are lines that start a sleeper outside their process group, and go on running.
var escapes = map[string]string{
	"group":       "timeout 1000 " + sleeper + "; true",
	"session":     "setsid " + sleeper + "; true",
	"daemon":      "(setsid " + sleeper + " &); sleep 1000",
	"environment": "env -i timeout 1000 " + sleeper + "; true",
}

// starters run a line in each of the two ways, and return a function that waits for it.
var starters = map[string]func(ctx context.Context, line string) (wait func(), err error){
	"Start": func(ctx context.Context, line string) (func(), error) {
		c, err := Start(ctx, Shell(line))
		return func() { _ = c.Wait() }, err
	},
	"Hold": func(ctx context.Context, line string) (func(), error) {
		h, err := Hold(ctx, Line{Text: line})
		if err == nil {
			h.Release()
		}
		return func() { _, _ = h.Wait() }, err
	},
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("still waiting until", what)
		}
	}
}

// newSleeper sets $PID, and returns a function that waits for the sleeper's ID.
func newSleeper(t *testing.T) func() int {
	path := filepath.Join(t.TempDir(), "pid")
	t.Setenv("PID", path)
	return func() (pid int) {
		eventually(t, "the sleeper has started", func() bool {
			text, _ := os.ReadFile(path)
			pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return pid > 0
		})
		return pid
	}
}

// state is as ps shows it, and "Z" for a process that has gone.
func state(pid int) string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, rest, found := strings.Cut(string(stat), ") ")
	if err != nil || !found {
		return "Z"
	}
	return rest[:1]
}

func awaitState(t *testing.T, pid int, want string) {
	t.Helper()
	eventually(t, "the sleeper has the state "+want, func() bool { return state(pid) == want })
}

func start(ctx context.Context, t *testing.T, way, line string) (wait func()) {
	wait, err := starters[way](ctx, line)
	if err != nil {
		t.Fatal(err)
	}
	return wait
}

func TestNoEscapeFromTheContext(t *testing.T) {
	testutil.Need(t, "setsid")
	for way := range starters {
		for name, line := range escapes {
			t.Run(way+"/"+name, func(t *testing.T) {
				otherSleeper := newSleeper(t)
				start(t.Context(), t, "Start", line)
				other := otherSleeper()

				ctx, cancel := context.WithCancel(t.Context())
				ownSleeper := newSleeper(t)
				wait := start(ctx, t, way, line)
				own := ownSleeper()
				cancel()
				wait()
				awaitState(t, own, "Z")
				awaitState(t, other, "S")
			})
		}
	}
}

// TestHost stands for tare in TestNoEscapeFromKill.
func TestHost(t *testing.T) {
	way, line, ok := strings.Cut(os.Getenv("HOSTED"), " ")
	if !ok {
		t.Skip("this is a part of another test")
	}
	wait := start(t.Context(), t, way, line)
	fmt.Println("started")
	wait()
}

func TestNoEscapeFromKill(t *testing.T) {
	testutil.Need(t, "setsid")
	for way := range starters {
		for name, line := range escapes {
			t.Run(way+"/"+name, func(t *testing.T) {
				sleeper := newSleeper(t)
				host := exec.Command(os.Args[0], "-test.run=^TestHost$")
				host.Env = append(os.Environ(), "HOSTED="+way+" "+line)
				out, _ := host.StdoutPipe()
				if err := host.Start(); err != nil {
					t.Fatal(err)
				}
				bufio.NewScanner(out).Scan()
				pid := sleeper()
				// It may be waiting for its turn.
				_ = unix.Kill(pid, unix.SIGSTOP)
				_ = host.Process.Kill()
				_ = host.Wait()
				awaitState(t, pid, "Z")
			})
		}
	}
}

func TestWhatOutlastsAnEnd(t *testing.T) {
	testutil.Need(t, "setsid")
	leave := func(way, wrapper string) int {
		sleeper := newSleeper(t)
		start(t.Context(), t, way, wrapper+" "+sleeperInBackground)()
		return sleeper()
	}
	daemon := leave("Start", "setsid")
	awaitState(t, leave("Start", "timeout 1000"), "Z")
	awaitState(t, leave("Hold", "env -i setsid"), "Z")
	awaitState(t, daemon, "S")
	KillDaemons()
	awaitState(t, daemon, "Z")
}

const sleeperInBackground = sleeper + ` & until [ -s "$PID" ]; do sleep 0.01; done`

func TestFreezeReachesDescendants(t *testing.T) {
	testutil.Need(t, "setsid")
	sleeper := newSleeper(t)
	cmd := Shell("read -r _; " + escapes["session"])
	cue, _ := cmd.StdinPipe()
	c, err := Start(t.Context(), cmd)
	if err != nil {
		t.Fatal(err)
	}
	_ = cue.Close()
	pid := sleeper()
	Freeze(c.PID(), true)
	awaitState(t, c.PID(), "T")
	awaitState(t, pid, "T")
	Freeze(c.PID(), false)
	awaitState(t, c.PID(), "S")
	awaitState(t, pid, "S")
}

func TestUsageCountsAnotherSession(t *testing.T) {
	testutil.Need(t, "setsid")
	used, err := use(t.Context(), t, "setsid timeout 1000 dd if=/dev/zero of=/dev/null bs=64M count=1")
	// No machine fills 64 MB in a millisecond.
	if err != nil || used.Peak < 60<<20 || used.CPU < time.Millisecond {
		t.Errorf("%+v: %v", used, err)
	}
}
