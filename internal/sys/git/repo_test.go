package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOpenTellsFailureFromNoRepository(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		none   bool
	}{
		"plain folder":      {"true", true},
		"empty marker":      {"mkdir .git", true},
		"broken settings":   {"git init -q; echo '[' >>.git/config", false},
		"damaged":           {"git init -q; rm .git/HEAD", false},
		"orphaned worktree": {"echo 'gitdir: /gone' >.git", false},
	} {
		dir := t.TempDir()
		t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
		if err := os.WriteFile(filepath.Join(dir, "go.mod"), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		setUp := exec.Command("sh", "-c", c.script)
		setUp.Dir = dir
		if err := setUp.Run(); err != nil {
			t.Skip("needs sh and git")
		}
		if _, err := Open(t.Context(), dir); err == nil || errors.Is(err, ErrNoRepository) != c.none {
			t.Errorf("%s: Open: %v", name, err)
		}
		if _, err := OpenProject(t.Context(), dir); (err == nil) != c.none {
			t.Errorf("%s: OpenProject: %v", name, err)
		}
	}
}
