package workspace

import (
	"path/filepath"
	"testing"
)

func TestCopiesAreCheckouts(t *testing.T) {
	dir := t.TempDir()
	sh(t, dir, `git init -q; git remote add origin https://example.org/m.git
		echo 1 >a; echo 1 >gone; ln -s "$PWD/a" link; commit one; git tag -a v1 -m v1
		echo 2 >a; commit two; git tag v2
		echo 3 >a; rm gone; echo >staged; git add staged; echo >new; echo private >.git/info/exclude`)
	expectUntouched(t, dir)
	w, base, head, err := trySides(t, dir, "v1")
	if err != nil {
		t.Fatal(err)
	}
	for _, tree := range []*Tree{base, head} {
		expect(t, tree.Root, "git rev-parse --show-toplevel", tree.Root)
		expect(t, tree.Root, "git symbolic-ref --short HEAD; git remote get-url origin; git check-ignore private", "main\nhttps://example.org/m.git\nprivate")
	}
	expect(t, base.Root, "git diff-index --quiet HEAD; git describe --tags --dirty; git log --format=%s; git status --short; git ls-files", "v1\none\na\ngone\nlink")
	expect(t, head.Root, "git describe --tags --dirty; git log --format=%s; git status --short", "v2-dirty\ntwo\none\n M a\n D gone\nA  staged\n?? new")
	expectChanges(t, base, head, "a gone new staged")

	blend, err := w.Blend(base)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, blend.Root, "git rev-parse --show-toplevel; git describe", blend.Root+"\nv1")

	for _, tree := range []*Tree{base, head} {
		sh(t, tree.Root, `echo 4 >a; commit three; git tag v3; git tag -d v1 v2; git config user.name other; git branch other
			git reflog expire --expire=now --all; git gc -q --prune=now; git fsck`)
	}
}

func TestKindsOfRepository(t *testing.T) {
	for name, script := range map[string]string{
		"shallow":   `git clone -q --depth 2 "file://$PWD/origin" repo`,
		"partial":   `git -C origin config uploadpack.allowFilter true; git clone -q --filter=blob:none "file://$PWD/origin" repo`,
		"borrowing": `git clone -q --shared origin repo`,
		"linked":    `git -C origin worktree add -q ../repo`,
		"of a bare": `git clone -q --bare origin bare; git -C bare worktree add -q --detach ../repo`,
		"separate":  `git clone -q --separate-git-dir store origin repo; git -C repo config core.worktree "$PWD/repo"`,
		"sparse":    `git clone -q --sparse origin repo`,
		"sha256":    `git init -q --object-format=sha256 repo; git -C origin fast-export main | git -C repo fast-import --quiet; git -C repo reset -q --hard`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			sh(t, dir, "git init -q origin; (cd origin; mkdir d; for n in 1 2 3; do echo $n >d/a; commit $n; done)\n"+script)
			repo := filepath.Join(dir, "repo")
			base, head := sides(t, repo, "HEAD~1")
			for tree, revision := range map[*Tree]string{base: "HEAD~1", head: "HEAD"} {
				expect(t, tree.Root, "git rev-parse --show-toplevel; git status --short; git log --format=%H", tree.Root+"\n"+sh(t, repo, "git log --format=%H "+revision))
			}
			expectChanges(t, base, head, "d/a")
		})
	}
}

func TestSubmodulesAreCheckouts(t *testing.T) {
	dir := t.TempDir()
	sh(t, dir, `git init -q lib; (cd lib; echo 1 >a; commit one; git tag v1)
		git init -q repo; cd repo; git submodule -q add ../lib lib; git submodule -q add ../lib unused; commit one
		git submodule -q deinit unused; cd lib; echo 2 >a; commit two; git tag v2`)
	expectUntouched(t, dir)
	base, head := sides(t, filepath.Join(dir, "repo"), "HEAD")
	const script = "git -C lib describe --tags; git submodule update -q --init lib; git -C lib describe --tags; git status --short"
	expect(t, base.Root, script, "v1\nv1")
	expect(t, head.Root, "git status --short; git -C lib rev-parse --show-toplevel", "M lib\n"+filepath.Join(head.Root, "lib"))
	expect(t, head.Root, script, "v2\nv1")
}

func TestModeIsAChange(t *testing.T) {
	dir := t.TempDir()
	sh(t, dir, "git init -q; echo >a.sh; echo >b.sh; commit one; chmod +x a.sh; chmod go-r b.sh")
	base, head := sides(t, dir, "HEAD")
	expectChanges(t, base, head, "a.sh")
}

func TestUnchangedFilesHaveTheSameBytes(t *testing.T) {
	for name, c := range map[string]struct{ script, changes string }{
		"autocrlf set later": {`git config core.autocrlf true`, "code"},
		"saved with CRLF":    {`git config core.autocrlf input; printf 'x\r\n' >data`, "code"},
		"all executable":     {`git config core.fileMode false; chmod +x data`, "code"},
		"filter set later":   {`git config filter.f.smudge 'tr x y'; git config filter.f.clean 'tr y x'`, "code"},
		"filter gone": {`git config filter.f.smudge 'tr x y'; git config filter.f.clean 'tr y x'; rm data; git checkout -q data
			touch -t 202001010000 data; git status; git config --remove-section filter.f`, "code"},
		"an edit that git is told to overlook": {`git update-index --assume-unchanged data; echo y >data`, "code data"},
		"the change sets the line endings":     {`echo 'data eol=crlf' >.gitattributes; rm data; git checkout -q data`, ".gitattributes code data"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			sh(t, dir, "git init -q; echo 'data filter=f' >.gitattributes; echo x >data; echo 1 >code; commit one; echo 22 >code\n"+c.script)
			base, head := sides(t, dir, "HEAD")
			expectChanges(t, base, head, c.changes)
		})
	}
}
