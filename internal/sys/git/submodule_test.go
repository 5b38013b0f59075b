package git

import (
	"path/filepath"
	"testing"
)

// withSubmodules makes the commit "base", whose submodule lib has a submodule inner. Each has "old" in its file f.
// Its `bump DIR` commits "new" to that file.
const withSubmodules = `bump() { (cd "$1"; echo new >f; git commit -qam new; git push -q origin HEAD:refs/heads/next); }
	for name in inner lib; do git init -qb main ../$name; (cd ../$name; echo old >f; commit old); done
	(cd ../lib; git submodule -q add ../inner inner; commit nested)
	git submodule -q add ../lib lib; git submodule -q update --init --recursive; commit base
`

// checkOutShallow clones the commit "head" as CI systems do, and fetches the commit "base".
const checkOutShallow = `
	commit head
	git clone -q --depth=1 "file://$PWD" ../clone; cd ../clone
	git submodule -q update --init --recursive --depth=1
	git fetch -q --depth=1 --no-recurse-submodules origin tag base
`

func TestBaseGetsItsSubmodulesInAShallowClone(t *testing.T) {
	t.Parallel()
	const moveOn = "(cd ../lib; git merge -q next)"
	for name, change := range map[string]string{
		"moved":           "bump lib;" + moveOn,
		"nested moved":    "bump lib/inner; (cd ../inner; git merge -q next); bump lib;" + moveOn,
		"renamed":         "bump lib; git mv lib other;" + moveOn,
		"removed":         "git rm -q lib",
		"made into files": "git rm -q lib; mkdir lib; echo new >lib/f",
		"replaced": `git init -qb main ../fork; (cd ../fork; echo new >f; commit new)
			git rm -q lib; rm -rf .git/modules; git submodule -q add ../fork lib`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, withSubmodules+change+checkOutShallow)
			const state = "find .git -type f -exec cksum {} + | sort"
			before := sh(t, r.Root, state)
			dest := filepath.Join(t.TempDir(), "copy")
			_, absent, err := r.Export(t.Context(), id(t, r, "base"), dest, t.TempDir())
			if err != nil || len(absent) > 0 {
				t.Fatalf("absent %v: %v", absent, err)
			}
			expect(t, "files", sh(t, dest, "cat lib/f lib/inner/f"), "old\nold")
			expect(t, "git in the copy", sh(t, dest, "git -C lib log -1 --format=%s; git status --short"), "nested")
			expect(t, "the original", sh(t, r.Root, state), before)
		})
	}
}

func TestSubmodulesAreFetchedWithTheClonesOwnSettings(t *testing.T) {
	t.Parallel()
	// actions/checkout gives a submodule its credentials by such a file.
	r := newRepo(t, withSubmodules+"bump lib; (cd ../lib; git merge -q next)"+checkOutShallow+`
		mv ../lib ../private
		git config --file ../access "url.file://$(dirname "$PWD")/private.insteadOf" "$(git -C lib remote get-url origin)"
		git -C lib config "includeIf.gitdir:$(git -C lib rev-parse --absolute-git-dir).path" "$(dirname "$PWD")/access"`)
	dest := t.TempDir()
	_, _, err := r.Export(t.Context(), id(t, r, "base"), dest, t.TempDir())
	expect(t, "Export", err, nil)
	expect(t, "the file", sh(t, dest, "cat lib/f"), "old")

	sh(t, r.Root, "rm ../access")
	_, _, err = r.Export(t.Context(), id(t, r, "base"), t.TempDir(), t.TempDir())
	expectError(t, err, "submodule lib lacks commit")
}

func TestARemovedSubmoduleMayStayAbsent(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"its repository is gone": "git rm -q lib" + checkOutShallow + "rm -rf ../lib",
		"the user does without submodules": "git rm -q lib; git submodule -q add ../inner other" + checkOutShallow +
			"git submodule -q deinit other",
	} {
		r := newRepo(t, withSubmodules+script)
		_, absent, err := r.Export(t.Context(), id(t, r, "base"), t.TempDir(), t.TempDir())
		expect(t, name, []any{absent, err}, "[[lib] <nil>]")
	}
}

func TestRelativeAddresses(t *testing.T) {
	for _, c := range [][3]string{
		{"https://host/o/repo.git/", "../lib.git", "https://host/o/lib.git"},
		{"https://host/o/repo", "./lib", "https://host/o/repo/lib"},
		{"git@host:o/repo", "../../p/lib", "git@host:p/lib"},
		{"https://host/o/repo", "git@host:lib", "git@host:lib"},
	} {
		expect(t, c[1], resolveURL(c[0], c[1]), c[2])
	}
}
