package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

// lfsClone makes a clone, by a script, of a repository whose last commit changes one of two LFS files.
func lfsClone(t *testing.T, script string) string {
	testutil.Need(t, "git-lfs")
	dir := t.TempDir()
	sh(t, dir, `git init -q origin; cd origin; git lfs install --local; git lfs track '*.bin'
		echo same >same.bin; echo old >edited.bin; commit one; echo new >edited.bin; commit two
		cd ..; git clone -q "file://$PWD/origin" repo; cd repo
		offline() { rm -r ../origin; }
		`+script)
	return filepath.Join(dir, "repo")
}

func TestLFS(t *testing.T) {
	const pulled, data, pointers = "git lfs install --local; git lfs pull; ", "same old same new", "version version version version"
	for name, c := range map[string]struct{ script, want string }{
		"base's data is downloaded":        {pulled, data},
		"no filter":                        {pulled + "git lfs fetch --all; git lfs uninstall --local; offline", data},
		"smudge skipped after a pull":      {pulled + "git lfs install --local --force --skip-smudge", data},
		"fetched but not checked out":      {"git lfs install --local; git lfs fetch --all; offline", data},
		"data only in the working tree":    {pulled + "rm -r .git/lfs", data},
		"the user does without":            {"git lfs install --local", pointers},
		"only head's data is in the store": {"git lfs install --local; git lfs fetch; offline", "same version same version"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := lfsClone(t, c.script)
			expectUntouched(t, dir)
			base, head := sides(t, dir, "HEAD~1")
			const script = "cut -d' ' -f1 same.bin | head -1; cut -d' ' -f1 edited.bin | head -1"
			if got := strings.Join(strings.Fields(sh(t, base.Root, script)+" "+sh(t, head.Root, script)), " "); got != c.want {
				t.Errorf("the sides have %q, want %q", got, c.want)
			}
			if noted := len(head.Pointers) > 0; noted != strings.Contains(c.want, "version") {
				t.Errorf("pointers: %v", head.Pointers)
			}
			expectChanges(t, base, head, "edited.bin")
			if name != "no filter" {
				expect(t, base.Root, "git status --short", "")
			}
		})
	}
}

func TestLFSAdviceMends(t *testing.T) {
	dir := lfsClone(t, "git lfs install --local; git lfs pull; mv ../origin ../away")
	_, _, _, err := trySides(t, dir, "HEAD~1")
	if err == nil || !strings.Contains(err.Error(), "base's edited.bin") {
		t.Fatalf("error: %v", err)
	}
	t.Log(err)
	advice := err.Error()[strings.LastIndex(err.Error(), "\n"):]
	sh(t, dir, "mv ../away ../origin"+advice+"\nrm -r ../origin")
	base, _ := sides(t, dir, "HEAD~1")
	expect(t, base.Root, "cat edited.bin", "old")
}
