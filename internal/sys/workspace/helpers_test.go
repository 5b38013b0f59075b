package workspace

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/testutil"
)

// TestMain keeps the user's git settings out of the tests.
func TestMain(m *testing.M) {
	for _, entry := range testutil.GitEnv() {
		key, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(key, value)
	}
	os.Exit(m.Run())
}

// sh runs a script that must succeed, and returns its output.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	cmd := exec.Command("sh", "-ec", "commit() { git add -A; git commit -qm \"$1\"; }\n"+script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func expect(t *testing.T, dir, script, want string) {
	t.Helper()
	if got := sh(t, dir, script); got != want {
		t.Errorf("in %s, %s gives %q, want %q", filepath.Base(filepath.Dir(dir)), script, got, want)
	}
}

// trySides copies a revision and the working tree of the repository in dir.
func trySides(t *testing.T, dir, revision string, shared ...string) (w *Workspace, base, head *Tree, err error) {
	t.Helper()
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	commit, err := repo.Resolve(t.Context(), revision)
	if err != nil {
		t.Fatal(err)
	}
	if w, err = Open(repo, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	base, head, err = w.SnapshotSides(t.Context(), commit, "", shared)
	return w, base, head, err
}

func sides(t *testing.T, dir, revision string, shared ...string) (base, head *Tree) {
	t.Helper()
	_, base, head, err := trySides(t, dir, revision, shared...)
	if err != nil {
		t.Fatal(err)
	}
	return base, head
}

func expectChanges(t *testing.T, base, head *Tree, want string) {
	t.Helper()
	if changed, err := base.Changes(head); err != nil || strings.Join(changed, " ") != want {
		t.Errorf("changes: %q, %v; want %q", changed, err, want)
	}
}

// expectUntouched fails the test if, at its end, any file below dir has come, gone or changed.
func expectUntouched(t *testing.T, dir string) {
	state := func() map[string]string {
		files := map[string]string{}
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() {
				files[path], _ = Digest(path)
			}
			return nil
		})
		return files
	}
	before := state()
	t.Cleanup(func() {
		after := state()
		for _, files := range []map[string]string{before, after} {
			for path := range files {
				if before[path] != after[path] {
					t.Errorf("%s was touched", path)
				}
			}
		}
	})
}
