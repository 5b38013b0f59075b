package store

import (
	"maps"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/sys/git"
)

// Removed returns the commits of a branch's runs that a force-push or a rebase has taken off it.
// tips are the branch's copies in a clone, tipTimes their commits' times, and ancestry what git knows of parents there.
//
// A commit that is not on a tip need not have been removed: the clone may be
// shallow, or older than the commit. Leaving out such a one could hide a
// slowdown. So it takes proof that the commit is no ancestor of the tip, and a
// sign that the tip is the later state of the branch.
func Removed(runs []*Run, tips []git.Tip, tipTimes map[string]time.Time, ancestry map[string][]string) map[string]bool {
	g, commits := newGraph(ancestry, runs), measuredCommits(runs)
	var copies []branchCopy
	for _, tip := range tips {
		copies = append(copies, g.newCopy(tip, tipTimes[tip.Commit], commits))
	}
	removed := map[string]bool{}
	for _, c := range commits {
		if isRemoved(c, copies) {
			removed[c.id] = true
		}
	}
	return removed
}

func isRemoved(c measuredCommit, copies []branchCopy) bool {
	if len(copies) == 0 {
		return false
	}
	local, shared := copies[0], copies[len(copies)-1]
	switch {
	case shared.dropped(c):
		// A local branch that has not yet followed a force-push does not keep the commit.
		return true
	case shared.holds[c.id]:
		// A rebase that has not been pushed counts too. A mere look at an older commit does not.
		return local.dropped(c) && local.movedPast(c)
	case local.holds[c.id] || !shared.lacks[c.id]:
		return false
	}
	// Local commits say nothing of what others have pushed since the last fetch.
	return local.dropped(c) || shared.movedPast(c)
}

// A measuredCommit is one that git knew when a run of it was added or read.
type measuredCommit struct {
	id string
	// made is the commit's time, and measured that of its first run.
	made, measured time.Time
	// branchless says that the run named no branch, so that it may never have been on this one.
	branchless bool
}

// measuredCommits expects runs in the order of their making.
func measuredCommits(runs []*Run) (commits []measuredCommit) {
	seen := map[string]bool{}
	for _, r := range runs {
		if r.knowsParents() && !seen[r.Commit] {
			seen[r.Commit] = true
			commits = append(commits, measuredCommit{id: r.Commit, made: r.Facts.CommitTime, measured: r.When(), branchless: r.Branch == ""})
		}
	}
	return commits
}

// knowsParents tells a root commit from one whose parents are unknown. Only git gives a run its Order.
func (r *Run) knowsParents() bool { return !r.Facts.Order.IsZero() }

// A branchCopy is what is known of a tip.
type branchCopy struct {
	// holds has its ancestors, and held those of the commits at which it has stood. ahead has its descendants.
	holds, held, ahead map[string]bool
	// lacks has the measured commits that cannot be among its ancestors.
	lacks map[string]bool
	// states are commits at which the branch is known to have been, each with a time by which it was there.
	states []measuredCommit
}

// dropped reports that the reflog shows the commit's removal.
func (b branchCopy) dropped(c measuredCommit) bool { return b.held[c.id] && b.lacks[c.id] }

// movedPast reports that the branch went on without the commit after that was measured. A
// commit that is measured late but is older shows nothing: it may only fill a gap in the history.
func (b branchCopy) movedPast(c measuredCommit) bool {
	return !c.branchless && !b.ahead[c.id] && slices.ContainsFunc(b.states, func(later measuredCommit) bool {
		return later.measured.After(c.measured) && !later.made.Before(c.made)
	})
}

// A graph joins the parents that a clone knows with those that runs have recorded.
type graph struct{ parents, children map[string][]string }

func newGraph(ancestry map[string][]string, runs []*Run) graph {
	g := graph{parents: map[string][]string{}, children: map[string][]string{}}
	maps.Copy(g.parents, ancestry)
	for _, r := range runs {
		if _, known := g.parents[r.Commit]; !known && r.knowsParents() {
			g.parents[r.Commit] = r.Facts.Parents
		}
	}
	for id, parents := range g.parents {
		for _, parent := range parents {
			g.children[parent] = append(g.children[parent], id)
		}
	}
	return g
}

func (g graph) newCopy(tip git.Tip, tipTime time.Time, commits []measuredCommit) branchCopy {
	b := branchCopy{
		holds: reachable(g.parents, tip.Commit), held: reachable(g.parents, tip.Former...), ahead: reachable(g.children, tip.Commit),
		lacks: map[string]bool{}, states: []measuredCommit{{id: tip.Commit, made: tipTime, measured: tipTime}},
	}
	for _, c := range commits {
		if b.holds[c.id] {
			b.states = append(b.states, c)
		} else {
			b.lacks[c.id] = true
		}
	}
	// Behind an ancestor whose parents are unknown may lie any commit, but for those that descend from it.
	for id := range b.holds {
		if _, known := g.parents[id]; !known && len(b.lacks) > 0 {
			descendants := reachable(g.children, id)
			maps.DeleteFunc(b.lacks, func(id string, _ bool) bool { return !descendants[id] })
		}
	}
	return b
}

// reachable returns the starts, and all to which edges lead from them.
func reachable(edges map[string][]string, starts ...string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !found[id] {
			found[id] = true
			queue = append(queue, edges[id]...)
		}
	}
	return found
}
