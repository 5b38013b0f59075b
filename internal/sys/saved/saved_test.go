package saved

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestFilesAreListedNewestFirstAndIgnored(t *testing.T) {
	root := t.TempDir()
	if paths, err := List(root, Report); paths != nil || err != nil {
		t.Errorf("before any is saved: %v, %v", paths, err)
	}
	save := func(kind string, made time.Time) string {
		path, err := Path(root, kind, made)
		if err == nil {
			err = os.WriteFile(path, nil, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	noon := time.Date(2024, 1, 1, 12, 0, 0, 0, time.UTC)
	// On its own clock, the later one was made earlier.
	later := save(Report, noon.Add(time.Millisecond).In(time.FixedZone("west", -8*3600)))
	earlier := save(Report, noon)
	save(Analysis, noon)
	if paths, err := List(root, Report); !slices.Equal(paths, []string{later, earlier}) || err != nil {
		t.Errorf("got %v, %v", paths, err)
	}

	t.Chdir(root)
	if got := Short(History(root)); got != filepath.Join(".tare", "history.db") {
		t.Errorf("the store is %s", got)
	}
	if err := exec.Command("git", "init", "-q").Run(); err != nil {
		t.Skip("needs git")
	}
	if out, err := exec.Command("git", "status", "--porcelain").Output(); len(out) > 0 || err != nil {
		t.Errorf("git sees %s: %v", out, err)
	}
}

func TestPrepareKeepsTheUsersRules(t *testing.T) {
	root := t.TempDir()
	ignore := filepath.Join(root, ".tare", ".gitignore")
	for _, err := range []error{Prepare(root), os.WriteFile(ignore, []byte("*.json\n"), 0o666), Prepare(root)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(ignore); string(text) != "*.json\n" {
		t.Errorf("the rules are %q", text)
	}
}
