//go:build unix

package cli_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/testutil"
)

// Once it is in a round, Stuck starts a child, says who they both are and which version it is, and hangs.
const stuck = `package p

import ("fmt"; "os"; "os/exec"; "strings"; "testing"; "time")

func BenchmarkStuck(b *testing.B) {
	if strings.Contains(os.Args[0], "layout") {
		child := exec.Command("sleep", "1000")
		child.Start()
		os.WriteFile("litter", nil, 0o666)
		os.WriteFile(fmt.Sprint(os.Getenv("PIDS"), "/", child.Process.Pid), nil, 0o666)
		os.WriteFile(fmt.Sprint(os.Getenv("PIDS"), "/", os.Getpid()), []byte(version), 0o666)
		time.Sleep(time.Hour)
	}
	for range b.N {
		time.Sleep(time.Microsecond)
	}
}
`

const repository = `set -e
git init -q main && cd main
printf 'module p\n\ngo 1.24\n' >go.mod
printf '%s' "$STUCK" >p_test.go
printf 'package p\nconst version = "committed"\n' >p.go
git add . && git commit -qm first
git worktree add -q ../linked -b change && cd ../linked
echo stashed >>go.mod && git stash -q
echo staged >staged.txt && git add staged.txt
printf 'package p\nconst version = "at the start: " + untracked\n' >p.go
printf 'package p\nconst untracked = "untracked"\n' >new.go
`

func TestStoppingLeavesNoTrace(t *testing.T) {
	t.Parallel()
	testutil.Need(t, "ps")
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			dir, pids := t.TempDir(), t.TempDir()
			env := append(append(os.Environ(), environment(t)...), "STUCK="+stuck, "PIDS="+pids)
			setup := exec.Command("sh", "-c", repository)
			setup.Dir, setup.Env = dir, env
			if out, err := setup.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			// The edit comes after the snapshot, and before the build.
			edited := filepath.Join(dir, "linked", "p.go")
			const edit = "package p // edited meanwhile\n"
			want := files(t, dir)
			want[edited] = edit

			// tare would refuse a prepare command that itself names a changed file of the checkout.
			editor := filepath.Join(t.TempDir(), "edit.sh")
			if err := os.WriteFile(editor, fmt.Appendf(nil, "printf '%s' >'%s'", edit, edited), 0o600); err != nil {
				t.Fatal(err)
			}
			var stdout strings.Builder
			tare := exec.Command("tare", "ab", "--timeout=1h", "--prepare", "sh '"+editor+"'")
			tare.Dir, tare.Env, tare.Stdout = filepath.Join(dir, "linked"), env, &stdout
			if err := tare.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "head hangs, in the version from the start", func() bool {
				return slices.Contains(slices.Collect(maps.Values(files(t, pids))), "at the start: untracked")
			})
			err := errors.Join(tare.Process.Signal(signal), tare.Wait())

			for path := range files(t, pids) {
				eventually(t, "process "+filepath.Base(path)+" is gone", func() bool {
					state, _ := exec.Command("ps", "-o", "stat=", "-p", filepath.Base(path)).Output()
					return len(state) == 0 || state[0] == 'Z'
				})
			}
			got := files(t, dir)
			saved := len(got)
			maps.DeleteFunc(got, func(path, _ string) bool { return filepath.Base(filepath.Dir(path)) == ".tare" })
			if !maps.Equal(got, want) {
				t.Error("the repository has changed")
			}
			if signal != syscall.SIGINT {
				return
			}
			if tare.ProcessState.ExitCode() != 2 || saved != len(got)+2 {
				t.Errorf("%v, with %d files in .tare", err, saved-len(got))
			}
			for _, text := range []string{"STOPPED", "unmeasured  Stuck"} {
				if !strings.Contains(stdout.String(), text) {
					t.Errorf("no %q in:\n%s", text, &stdout)
				}
			}
		})
	}
}

func TestHangUp(t *testing.T) {
	t.Parallel()
	testutil.Need(t, "nohup")
	// The command hangs up on tare, and is stopped only if tare listens.
	const script = `exec $0 tare ab -q --budget 1h --timeout $1 --base-cmd true --head-cmd "kill -HUP $$; sleep 1000"`
	for _, c := range []struct{ wrapper, timeout, want string }{{"env", "1h", "STOPPED"}, {"nohup", "2s", "did not end within"}} {
		if c.wrapper == "env" && signal.Ignored(syscall.SIGHUP) {
			continue // the tests themselves run under nohup
		}
		tare := exec.Command("sh", "-c", script, c.wrapper, c.timeout)
		tare.Dir, tare.Env = t.TempDir(), append(os.Environ(), environment(t)...)
		if out, _ := tare.CombinedOutput(); !strings.Contains(string(out), c.want) {
			t.Errorf("under %s, no %q in:\n%s", c.wrapper, c.want, out)
		}
	}
}

func files(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		contents[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 5*time.Minute {
			t.Fatal("still waiting until", what)
		}
	}
}
