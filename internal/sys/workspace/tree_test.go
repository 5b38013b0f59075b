package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/sys/proc"
)

func TestPathsLeadIntoTheCopy(t *testing.T) {
	t.Setenv("GOWORK", "")
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	sh(t, dir, `mkdir -p repo/lib repo/alone outer; echo outer >outer/f; cd repo; git init -q
		printf 'module m\nreplace o => ../outer\nreplace l => %s/lib\n' "$PWD" >go.mod
		echo 'module l' >lib/go.mod; echo 'module a' >alone/go.mod; echo go.work >.gitignore
		echo old >f; ln -s "$PWD/f" inward; ln -s ../outer/f outward; commit one
		echo new >f; mkdir added; echo 'module n' >added/go.mod; printf 'use .\nuse ./added\n' >go.work`)
	base, head := sides(t, filepath.Join(dir, "repo"), "HEAD")
	expect(t, base.Root, "cat inward outward", "old\nouter")
	expect(t, head.Root, "cat inward outward", "new\nouter")
	expect(t, base.Root, "sed -n 's/.*=> //p' go.mod", dir+"/outer\n./lib")
	expect(t, base.Root, "git status --porcelain; cat go.work", "use .")
	if own, alone := base.GoWork("."), base.GoWork("alone"); own != base.Root+"/go.work" || alone != "off" {
		t.Errorf("GOWORK is %q and %q", own, alone)
	}
}

func TestPackages(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh(t, dir, `git init -q; mkdir -p a/testdata _old nested; echo 'module m' >go.mod; echo 'module n' >nested/go.mod
		touch a/testdata/x.go _old/x.go nested/x.go; echo 'func BenchmarkA' >a/a_test.go; commit one`)
	_, head := sides(t, dir, "HEAD")
	for pattern, want := range map[string]string{
		"./...":        "[{a . m/a true} {nested nested n false}] []",
		"m/...":        "[{a . m/a true}] []",
		"./a/testdata": "[{a/testdata . m/a/testdata false}] []",
		"./none":       "[] [./none]",
	} {
		packages, unmatched, err := head.Packages([]string{pattern})
		if got := fmt.Sprint(packages, unmatched); got != want || err != nil {
			t.Errorf("%s gives %s, %v; want %s", pattern, got, err, want)
		}
	}
}

func TestBlendHasBasesCodeAndHeadsTests(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh(t, dir, `git init -q; mkdir testdata; echo old | tee a.go old_test.go testdata/kept testdata/gone; commit one
		rm old_test.go testdata/gone; echo new | tee a.go testdata/kept testdata/added`)
	expectUntouched(t, dir)
	w, base, head, err := trySides(t, dir, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	expectChanges(t, base, head, "a.go old_test.go testdata/added testdata/gone testdata/kept")
	both, err := w.Blend(base)
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(
		both.SetTests(".", map[string][]byte{"new_test.go": nil}),
		both.Adopt(head, []string{"testdata/added", "testdata/gone", "testdata/kept"}),
	)
	if err != nil {
		t.Fatal(err)
	}
	expectChanges(t, both, head, "a.go new_test.go")
	expect(t, base.Root, "git status --porcelain", "")
	if got := w.Shorten(both.Root + "/a.go:1"); got != "a.go:1" {
		t.Errorf("a message has the path %s", got)
	}

	w.Close()
	if _, err := os.Stat(base.Root); err == nil {
		t.Error("a copy has outlasted its workspace")
	}
}

func TestPrepareAndBorrow(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh(t, dir, "git init -q; echo old >f; commit one; echo 'echo built >out' >build.sh; echo 'echo new >f' >edit.sh")
	base, head := sides(t, dir, "HEAD")
	prepare := func(line string) error { return base.Prepare(t.Context(), line, os.Environ(), proc.Run) }
	failure, ok := errors.AsType[*PrepareError](prepare("echo cause; false"))
	if !ok || failure.Commit != base.Commit || !strings.Contains(failure.Error(), "cause") {
		t.Errorf("a failure gives %v", failure)
	}
	if err := base.Borrow(head, []string{"build.sh"}, func() error { return prepare("sh build.sh") }); err != nil {
		t.Error(err)
	}
	expect(t, base.Root, "cat out", "built")
	err := base.Borrow(head, []string{"edit.sh"}, func() error { return prepare("sh edit.sh") })
	if err == nil || !strings.Contains(err.Error(), "rewrites its f") {
		t.Errorf("a script that edits the side gives %v", err)
	}
}
