package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/sys/git"
)

// A loop is a checkout and the cache that remembers it.
type loop struct {
	t          *testing.T
	dir, cache string
}

func newLoop(t *testing.T) loop {
	l := loop{t, t.TempDir(), t.TempDir()}
	sh(t, l.dir, "git init -q; echo 0 >code; echo ignored >.gitignore; commit first")
	return l
}

func (l loop) open() *Workspace {
	l.t.Helper()
	repo, err := git.Open(l.t.Context(), l.dir)
	if err != nil {
		l.t.Fatal(err)
	}
	w, err := Open(repo, l.cache)
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(w.Close)
	w.Remembers = true
	return w
}

func (l loop) remember(w *Workspace) {
	l.t.Helper()
	if err := w.Remember(l.t.Context()); err != nil {
		l.t.Fatal(err)
	}
	w.Close()
}

// run edits the checkout, and takes a run whose benchmark spoils its copy.
func (l loop) run(edit string) {
	l.t.Helper()
	sh(l.t, l.dir, edit)
	w := l.open()
	head, err := w.Snapshot(l.t.Context(), "head", "", nil)
	if err != nil {
		l.t.Fatal(err)
	}
	sh(l.t, head.Root, "echo spoilt >>code")
	l.remember(w)
}

// last edits the checkout, and opens the sides of --last.
func (l loop) last(edit string) (w *Workspace, base, head *Tree) {
	l.t.Helper()
	sh(l.t, l.dir, edit)
	w = l.open()
	base, head, err := w.SnapshotLast(l.t.Context(), nil)
	if err != nil {
		l.t.Fatal(err)
	}
	return w, base, head
}

func (l loop) lastError() error {
	w := l.open()
	defer w.Close()
	_, _, err := w.SnapshotLast(l.t.Context(), nil)
	return err
}

func TestLastIsTheTreeBeforeTheEdit(t *testing.T) {
	l := newLoop(t)
	if err := l.lastError(); !errors.Is(err, ErrNoPast) {
		t.Fatalf("without a run: %v", err)
	}
	l.run("echo 1 >code; mkdir new; echo x >new/tool; chmod +x new/tool; ln -s code link; echo secret >ignored")
	if err := l.lastError(); !errors.Is(err, ErrUnedited) {
		t.Fatalf("without an edit: %v", err)
	}
	// Nothing of the first tree is left in git.
	w, base, head := l.last("rm -r new link; echo 2 >code; git commit -qa --amend -m other; " +
		"git reflog expire --expire=now --all; git gc -q --prune=now")
	expectUntouched(t, l.dir)
	expect(t, base.Root, "cat link; test -x new/tool; test ! -e ignored", "1")
	expectChanges(t, base, head, "code link new/tool")
	l.remember(w)

	_, base, head = l.last("true")
	expectChanges(t, base, head, "code link new/tool")
}

func TestLastKeepsATreeWhereItWasBuilt(t *testing.T) {
	l := newLoop(t)
	l.run("echo 1 >code")
	w, _, second := l.last("echo 2 >code")
	l.remember(w)
	w, base, head := l.last("echo 3 >code")
	if base.Root != second.Root || head.Root == base.Root {
		t.Errorf("head was in %s, and base is now in %s", second.Root, base.Root)
	}
	expect(t, base.Root, "cat code", "2")
	expect(t, head.Root, "cat code", "3")

	// That run is interrupted, and so forgets nothing.
	w.Close()
	_, base, _ = l.last("echo 4 >code")
	expect(t, base.Root, "cat code", "2")
}

func TestOnlyUntrackedReportsAndSettingsAreNoEdit(t *testing.T) {
	for edit, want := range map[string]string{
		"echo x >out.json; rm saved.json":        "1",
		"echo x >tare.toml; git add tare.toml":   "1",
		"echo x >out.json; git add out.json":     "2",
		"git rm -qf table.json":                  "2",
		"echo y >inner/table.json":               "2",
		"mkdir testdata; echo x >testdata/a.txt": "2",
		"echo x >new.go":                         "2",
	} {
		l := newLoop(t)
		l.run("echo 1 >code; echo x >saved.json; echo x >table.json; git add table.json; " +
			"git init -q inner; cd inner; echo x >table.json; commit inner")
		l.run("echo 2 >code")
		_, base, _ := l.last(edit)
		expect(t, base.Root, "cat code # after "+edit, want)
	}
}

func TestDamagedMemoryIsNoBase(t *testing.T) {
	l := newLoop(t)
	l.run("echo 1 >code")
	sh(t, l.cache, "for file in trees/*/*/code; do echo 9 >$file; done")
	sh(t, l.dir, "echo 2 >code")
	if err := l.lastError(); err == nil || !strings.Contains(err.Error(), "damaged in code") {
		t.Errorf("got %v", err)
	}
}

func TestMemoryIsBoundedAndPrivate(t *testing.T) {
	l := newLoop(t)
	trees := filepath.Join(l.cache, "trees")
	l.run("true")
	for i := range 2 * mostMemories {
		other := filepath.Join(trees, strconv.Itoa(i))
		used := time.Now().Add(-2 * leastMemoryLife)
		if err := errors.Join(os.Mkdir(other, 0o700), os.Chtimes(other, time.Time{}, used)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 3 {
		l.run("echo " + strconv.Itoa(i+1) + " >code")
	}
	expect(t, trees, "cat */*/code | sort", "2\n3")
	if checkouts, _ := filepath.Glob(filepath.Join(trees, "[0-9a-f]*")); len(checkouts) != mostMemories {
		t.Errorf("%d checkouts are remembered", len(checkouts))
	}
	if info, err := os.Stat(trees); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("others may read the trees: %v, %v", info, err)
	}
}
