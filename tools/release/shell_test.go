package release

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

// A shell is a folder and an environment in which commands run.
type shell struct {
	dir string
	env []string
}

// newShell returns an empty folder, with this process's environment less the user's settings for git and tare.
func newShell(t *testing.T) shell {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TARE_") })
	return shell{t.TempDir(), slices.Concat(env, testutil.GitEnv(), testutil.GoEnv())}
}

func (s shell) with(env ...string) shell {
	s.env = slices.Concat(s.env, env)
	return s
}

// run returns the standard output of a command, which must succeed.
func (s shell) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	return s.runFor(t, 0, name, args...)
}

// runFor returns the standard output of a command, which must end with the given status.
func (s shell) runFor(t *testing.T, status int, name string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%s: %v, want status %d\n%s%s", cmd, err, status, &stdout, &stderr)
	}
	return strings.TrimSpace(stdout.String())
}

func (s shell) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

func (s shell) read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(s.path(name))
	must(t, err)
	return string(data)
}

func (s shell) write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.WriteFile(s.path(name), []byte(text), 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cloneTare commits this working tree to a new repository, and clones that by its file:// URL.
// It returns the clone, and its commit as `tare --version` shortens it.
func cloneTare(t *testing.T) (clone shell, commit string) {
	t.Helper()
	origin := newShell(t)
	origin.run(t, "git", "init", "--quiet")
	root, err := filepath.Abs("../..")
	must(t, err)
	origin.run(t, "git", "--work-tree", root, "add", "--all")
	origin.run(t, "git", "commit", "--quiet", "--message", "tare")

	clone = newShell(t)
	clone.run(t, "git", "clone", "--quiet", "file://"+filepath.ToSlash(origin.dir), ".")
	return clone, clone.run(t, "git", "rev-parse", "HEAD")[:12]
}

// An analysis has the keys of tare's JSON that these tests look at.
type analysis struct {
	Design string
	Cases  []struct {
		Verdict string
		Metrics []struct {
			Base, Head struct {
				N      int
				Median float64
			}
		}
	}
}

// parseAnalysis reads an analysis that must have one case.
func parseAnalysis(t *testing.T, text string) analysis {
	t.Helper()
	var a analysis
	must(t, json.Unmarshal([]byte(text), &a))
	if len(a.Cases) != 1 || len(a.Cases[0].Metrics) == 0 {
		t.Fatalf("want one case, with figures:\n%s", text)
	}
	return a
}
