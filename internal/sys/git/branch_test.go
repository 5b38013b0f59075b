package git

import (
	"slices"
	"testing"
)

const (
	clone        = "git clone -q . ../clone; cd ../clone\n"
	shallowClone = "git clone -q --depth=1 --no-single-branch --no-tags file://$PWD ../clone; cd ../clone\n"
)

func TestMergeBase(t *testing.T) {
	for name, c := range map[string]struct{ script, base, branch string }{
		"main has moved on": {
			"commit a; git branch topic; commit b; git checkout -q topic; commit c", "a", "main"},
		"the only branch":                     {"git checkout -qb work; commit a; commit b", "b", "work"},
		"the remote's HEAD":                   {"commit a; git checkout -qb develop; commit b;" + clone + "commit c", "b", "develop"},
		"unpushed on main":                    {"commit a;" + clone + "commit b", "a", "main"},
		"a tag named so too":                  {"commit a;" + clone + "commit main", "a", "main"},
		"the only branch, and a tag named so": {"git checkout -qb work; commit a; commit work", "refs/tags/work", "work"},
		"a stale remote":                      {"commit a;" + clone + "commit b; git checkout -qb topic; commit c", "b", "main"},
		"a fork": {"commit a;" + clone + "git checkout -qb topic; commit b; " +
			"git update-ref refs/remotes/upstream/main HEAD; commit c", "b", "main"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, c.script)
			base, branch, err := r.MergeBase(t.Context())
			expect(t, "MergeBase", []any{base, branch, err}, []any{id(t, r, c.base), c.branch, nil})
			expect(t, "DefaultBranch", r.DefaultBranch(t.Context()), c.branch)
		})
	}
}

func TestMergeBaseSaysWhyThereIsNone(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		"": "no commit yet",
		"git checkout -qb one; commit a; git branch two":     "the default branch was not found",
		"commit a; git checkout -q --orphan other; commit b": "no merge base with main",
		"commit a; git checkout -qb topic; commit b; git checkout -q main; commit c;" +
			shallowClone + "git checkout -q topic": "git fetch --unshallow",
	} {
		_, _, err := newRepo(t, script).MergeBase(t.Context())
		expectError(t, err, want)
	}
}

func TestResolve(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "commit a; git branch theirs; git tag -am note v1; commit b;"+clone+"mkdir pkg")
	a := id(t, r, "a")
	for _, revision := range []string{"HEAD~1", "v1", a[:8], "origin/theirs", ":/^a"} {
		commit, err := r.Resolve(t.Context(), revision)
		expect(t, revision, []any{commit, err}, []any{a, nil})
	}
	for revision, want := range map[string]string{
		"theirs": `did you mean "origin/theirs"`, "./pkg/...": "use --pkg ./pkg/...",
		"--all": "knows no commit", "HEAD^{tree}": "knows no commit", "": "knows no commit",
	} {
		_, err := r.Resolve(t.Context(), revision)
		expectError(t, err, want)
	}
}

func TestBranches(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	r := newRepo(t, "commit a;"+clone+"commit b; git reset -q --hard a; commit c; git checkout -qb v2; commit v2")
	a, b, c := id(t, r, "a"), id(t, r, "b"), id(t, r, "c")
	expect(t, "a branch with a tag's name", r.Branch(ctx), "v2")
	expect(t, "main holds c", r.Holds(ctx, "main", c), true)
	expect(t, "main holds b", r.Holds(ctx, "main", b), false)
	tips := r.Tips(ctx, "main")
	if len(tips) != 2 || tips[0].Commit != c || !slices.Contains(tips[0].Former, b) ||
		tips[1].Commit != a || !tips[1].Remote {
		t.Errorf("the tips are %+v", tips)
	}
	expect(t, "the tips of a revision", r.Tips(ctx, "main~1"), "[]")
	sh(t, r.Root, "git checkout -q --detach")
	expect(t, "no branch", r.Branch(ctx), "")
}
