package git

import (
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	r := newRepo(t, `commit a; git checkout -qb side; commit s; git checkout -q main; commit b
		git merge -q --no-ff -m m side; git tag m; commit c; git checkout -q --orphan other; commit x`)
	for ends, want := range map[[2]string]string{
		{"a", "c"}: "a b m c", {"s", "c"}: "s m c", {"s", "b"}: "a b", {"c", "c"}: "c", {"c", "x"}: "",
	} {
		line, err := r.Line(ctx, id(t, r, ends[0]), id(t, r, ends[1]))
		var subjects []string
		for _, entry := range line {
			author, subject := r.Headline(ctx, entry[0])
			subjects = append(subjects, subject)
			expect(t, "author", author, "Ann")
			if subject == "m" {
				expect(t, "parents", entry[1:], []string{id(t, r, "b"), id(t, r, "s")})
			}
		}
		expect(t, ends[0]+".."+ends[1], []any{strings.Join(subjects, " "), err}, []any{want, nil})
	}
	expect(t, "Ahead", r.Ahead(ctx, "a", "c"), 4)
	after := r.Descendants(ctx, id(t, r, "s"), []string{id(t, r, "c"), strings.Repeat("f", 40)})
	expect(t, "Descendants", after, map[string]bool{id(t, r, "m"): true, id(t, r, "c"): true})
}

func TestCommitsWithAClockThatRanBack(t *testing.T) {
	t.Parallel()
	r := newRepo(t, `export GIT_COMMITTER_DATE='1700000900 +0000'; commit a
		export GIT_COMMITTER_DATE='1700000100 +0200'; commit b`)
	found := r.Commits(t.Context(), []string{"a", "unknown", "", "x\na", "HEAD"})
	a, b := found["a"], found["HEAD"]
	expect(t, "b", []any{len(found), b.Subject, b.Time.Unix(), b.Parents}, []any{2, "b", 1700000100, []string{a.ID}})
	expect(t, "b comes after a", b.Order.After(a.Order), true)
}

func TestAShallowCloneKnowsTheParentsAtItsEdge(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "commit a; commit b;"+shallowClone)
	a, b := sh(t, r.Root, "git -C ../first rev-parse a"), id(t, r, "HEAD")
	expect(t, "Ancestry", r.Ancestry(t.Context(), []string{a, b}), map[string][]string{b: {a}})
	_, err := r.Line(t.Context(), a, b)
	expectError(t, err, "git fetch --unshallow")
}
