package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestMain keeps the user's git settings out of the tests.
func TestMain(m *testing.M) {
	for key, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "protocol.file.allow", "GIT_CONFIG_VALUE_0": "always",
		"GIT_AUTHOR_NAME": "Ann", "GIT_AUTHOR_EMAIL": "ann@example.org",
		"GIT_COMMITTER_NAME": "Ann", "GIT_COMMITTER_EMAIL": "ann@example.org",
	} {
		_ = os.Setenv(key, value)
	}
	os.Exit(m.Run())
}

// sh runs a script that must succeed. Its `commit NAME` commits all files, with NAME as the subject and as a tag.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	const commit = `commit() { git add -A; git commit -q --allow-empty -m "$1"; git tag "$1"; }` + "\n"
	cmd := exec.Command("sh", "-ec", commit+script)
	cmd.Dir, cmd.Env = dir, Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// newRepo runs a script in a new repository, and opens the one in which the script ends.
func newRepo(t *testing.T, script string) *Repo {
	t.Helper()
	out := sh(t, t.TempDir(), "git init -qb main first; cd first\n"+script+"\npwd")
	r, err := Open(t.Context(), filepath.Clean(out[strings.LastIndex(out, "\n")+1:]))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// id is the commit of a revision, as git itself gives it.
func id(t *testing.T, r *Repo, revision string) string {
	t.Helper()
	return sh(t, r.Root, "git rev-parse "+revision)
}

// expect compares values as they are printed.
func expect(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
