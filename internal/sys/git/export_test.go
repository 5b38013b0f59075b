package git

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestStateOfTheWorkingTree(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	r := newRepo(t, "mkdir dir; touch 'dir/a b' gone '*'; echo out >.gitignore; commit a; touch out; cd dir")
	expect(t, "Prefix", r.Prefix, "dir")
	expect(t, "dirty with an ignored file", r.Dirty(ctx), false)
	expect(t, "Ignores", []bool{r.Ignores(ctx, "out"), r.Ignores(ctx, "gone")}, "[true false]")
	expect(t, "Tracks", []bool{r.Tracks(ctx, "*"), r.Tracks(ctx, "g*")}, "[true false]")
	sh(t, r.Root, "touch new")
	expect(t, "with an untracked file", []any{r.Dirty(ctx), r.Edited(ctx), r.Edits(ctx)}, "[true [] ]")
	sh(t, r.Root, "echo edit >'dir/a b'; rm gone")
	expect(t, "Edited", r.Edited(ctx), "[dir/a b gone]")
	expect(t, "the patch has the edit", strings.Contains(r.Edits(ctx), "+edit"), true)
	files, sparse, err := r.Files(ctx)
	expect(t, "Files", []any{files, sparse, err}, "[[* .gitignore dir/a b new] [] <nil>]")
}

func TestSparseCheckout(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "mkdir in out; echo 1 >in/f; echo 2 >out/f; commit a; git sparse-checkout set in")
	files, sparse, err := r.Files(t.Context())
	expect(t, "Files", []any{files, sparse, err}, "[[in/f] [out/f] <nil>]")
	dest := t.TempDir()
	expect(t, "ExportStaged", r.ExportStaged(t.Context(), sparse, dest), nil)
	expect(t, "the file that was left out", sh(t, dest, "cat out/f"), 2)
}

func TestExport(t *testing.T) {
	t.Parallel()
	r := newRepo(t, `git init -qb main ../lib; (cd ../lib; echo old >f; commit old)
		git submodule -q add ../lib lib; echo old >run; chmod +x run; ln -s run link
		echo 'run export-ignore' >.gitattributes; commit a
		(cd lib; echo new >f; commit new); echo new >run; commit b; echo edit >run`)
	const state = "git status --porcelain; git for-each-ref; cksum .git/index"
	sh(t, r.Root, state)
	before := sh(t, r.Root, "export GIT_OPTIONAL_LOCKS=0;"+state)
	dest := filepath.Join(t.TempDir(), "copy")
	checkouts, absent, err := r.Export(t.Context(), id(t, r, "a"), dest, t.TempDir())
	if err != nil || len(checkouts) != 2 || len(absent) > 0 {
		t.Fatalf("%d checkouts, absent %v: %v", len(checkouts), absent, err)
	}
	for _, c := range checkouts {
		expect(t, "Refresh", c.Refresh(t.Context()), nil)
		expect(t, "Edited", c.Edited(t.Context()), "[]")
	}
	expect(t, "files", sh(t, dest, "test -x run; cat run lib/f; readlink link"), "old\nold\nrun")
	expect(t, "git in the copy", sh(t, dest, "git status --porcelain; git log --format=%s"), "a")
	sh(t, dest, "echo more >run; commit in-the-copy")
	expect(t, "the original", sh(t, r.Root, "export GIT_OPTIONAL_LOCKS=0;"+state), before)

	sh(t, r.Root, "git clone -q . ../clone")
	fresh := &Repo{Root: filepath.Join(r.Root, "..", "clone")}
	_, absent, err = fresh.Export(t.Context(), id(t, r, "a"), t.TempDir(), t.TempDir())
	expect(t, "a submodule that was never initialised", []any{absent, err}, "[[lib] <nil>]")
}

func TestMirrorKeepsEditsUncommitted(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	r := newRepo(t, "touch same staged edited; commit a; echo 1 >staged; git add staged; echo 1 >edited")
	dest := t.TempDir()
	sh(t, r.Root, "cp same staged edited '"+dest+"'")
	checkouts, err := r.Mirror(ctx, dest)
	if err != nil {
		t.Fatal(err)
	}
	c := checkouts[0]
	expect(t, "Refresh", c.Refresh(ctx), nil)
	expect(t, "staged", sh(t, dest, "git diff --cached --name-only"), "staged")
	expect(t, "Edited", c.Edited(ctx), "[edited]")
	unchanged, err := c.Unchanged(ctx, id(t, r, "a"))
	expect(t, "Unchanged", []any{unchanged, err}, "[[same] <nil>]")
	expect(t, "Overlook", c.Overlook(ctx, []string{"edited"}), nil)
	expect(t, "Edited after Overlook", c.Edited(ctx), "[]")
}
