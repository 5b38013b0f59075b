package history

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/report"
)

// A testClone is a repository with a store that its clones share.
type testClone struct {
	testFolder
	store string
}

func newClone(t *testing.T) testClone {
	l := testClone{newFolder(t), filepath.Join(t.TempDir(), "h.db")}
	l.git("init", "-qb", "main")
	return l
}

func (l testClone) clone(flags ...string) testClone {
	c := testClone{testFolder{l.TB, l.TempDir()}, l.store}
	c.git(append([]string{"clone", "-q", "file://" + filepath.ToSlash(l.dir), "."}, flags...)...)
	return c
}

// measure makes a commit for each value, at that many seconds, and adds a run of it.
func (l testClone) measure(values ...int) {
	for _, value := range values {
		l.commit(fmt.Sprint(value), value)
		l.add(value, AddOptions{Store: l.store})
	}
}

func (l testClone) shows(want ...float64) {
	l.Helper()
	l.values(LoadOptions{Store: l.store}, want...)
}

func TestLeavesOutWhatAForcePushRemoved(t *testing.T) {
	l := newClone(t)
	l.measure(1, 2)
	early := l.clone()
	l.measure(3, 4)
	follower := l.clone()
	l.git("reset", "-q", "--hard", "HEAD~2")
	l.shows(1, 2)
	l.measure(5, 6)

	var notes []string
	l.values(LoadOptions{Store: l.store, Note: func(note report.Note) { notes = append(notes, note.Text) }}, 1, 2, 5, 6)
	l.equal(strings.Contains(fmt.Sprint(notes), "2 of the commits"), true)
	// These never had the removed commits. The runs know their parents.
	l.clone().shows(1, 2, 5, 6)
	l.clone("--depth=1").shows(1, 2, 5, 6)

	// These cannot know of the force-push, and all that they lack may be news.
	early.shows(1, 2, 3, 4, 5, 6)
	follower.shows(1, 2, 3, 4, 5, 6)
	early.commit("a local commit says nothing of the remote", 7)
	early.shows(1, 2, 3, 4, 5, 6)
	// The local branch still has them.
	follower.git("fetch", "-q")
	follower.shows(1, 2, 5, 6)

	l.git("reflog", "expire", "--expire=now", "--all")
	l.git("gc", "-q", "--prune=now")
	l.shows(1, 2, 5, 6)
}

func TestKeepsWhatIsUnknown(t *testing.T) {
	l := newClone(t)
	l.measure(1)
	l.commit("not measured", 2)
	stale := l.clone()
	l.commit("not measured", 3)
	l.measure(4)
	l.commit("not measured", 5)
	l.measure(6)
	l.add(7, AddOptions{Store: l.store, Commit: strings.Repeat("f", 40), Branch: "main"})
	// An old commit is measured late.
	stale.add(2, AddOptions{Store: l.store})
	for _, reader := range []testClone{l, stale, l.clone("--depth=1"), l.clone("--depth=2")} {
		reader.shows(1, 2, 4, 6, 7)
	}
	// The remote's branch still has what this one has stepped back from.
	back := l.clone()
	back.git("reset", "-q", "--hard", "HEAD~2")
	back.shows(1, 2, 4, 6, 7)
}

func TestFollowsARebase(t *testing.T) {
	origin := newClone(t)
	origin.measure(1)
	l := origin.clone()
	l.measure(2)
	origin.measure(3)
	l.git("fetch", "-q")
	// The commit is not pushed, and not removed.
	l.shows(1, 2, 3)
	l.git("rebase", "-q", "--keep-empty", "origin/main")
	l.add(4, AddOptions{Store: l.store})
	l.shows(1, 3, 4)
}
