package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tare-bench/tare/internal/sys/git"
)

func TestACommitReachesWhatImportsItsPackages(t *testing.T) {
	root := t.TempDir()
	run := func(args ...string) {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.org"}, args...)...)
		cmd.Dir, cmd.Env = root, append(git.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	commit := func(files map[string]string) {
		t.Helper()
		for name, text := range files {
			path := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		run("add", ".")
		run("commit", "-m", "edit")
	}
	run("init")
	commit(map[string]string{
		"go.mod": "module m", "core/a.go": "package core", "aid/a.go": "package aid",
		"mid/a.go": `package mid; import "m/core"`, "mid/a_test.go": `package mid; import "m/aid"`,
		"nested/go.mod": "module n", "nested/top/a.go": `package top; import "m/mid"`, "nested/top/b.go": "no Go",
	})
	commit(map[string]string{"aid/a.go": "package aid\n"})
	commit(map[string]string{"core/a.go": "package core\n"})
	repo, err := git.Open(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	c := readChanges(t.Context(), repo)
	var got [][]string
	for _, files := range c.commits {
		missed := func(group string) bool { return !c.reaches(files, group) }
		got = append(got, slices.DeleteFunc([]string{"m/aid", "m/core", "m/mid", "n/top"}, missed))
	}
	if want := [][]string{{"m/core", "m/mid", "n/top"}, {"m/aid", "m/mid"}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("the commits reach %v", got)
	}
}
