package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/sys/git"
)

// Expander returns a function that completes an abbreviated hash, if just one of the runs' commits and pins begins with it.
func Expander(runs []*Run) func(id string) string {
	var whole []string
	for _, r := range runs {
		for _, id := range []string{r.Commit, r.Pin} {
			if (len(id) == 40 || len(id) == 64) && git.IsHash(id) {
				whole = append(whole, id)
			}
		}
	}
	slices.Sort(whole)
	whole = slices.Compact(whole)
	return func(id string) string {
		i, _ := slices.BinarySearch(whole, id)
		begins := func(i int) bool { return i < len(whole) && strings.HasPrefix(whole[i], id) }
		if git.IsHash(id) && begins(i) && !begins(i+1) {
			return whole[i]
		}
		return id
	}
}

// A node is a commit, with what its runs know of it.
type node struct {
	history.Commit
	order, firstRun time.Time
	parents         []string
	placed          bool
	index           int32
}

// Order returns the commits of runs that are in the order of their making, the oldest first. It then sorts the runs by
// commit, and at has each one's place. Ancestry decides where it is known, then the commit's time, then the first run's.
func Order(runs []*Run) (commits []history.Commit, at []int32) {
	var nodes []*node
	byID := map[string]*node{}
	for _, r := range runs {
		n := byID[r.Commit]
		if n == nil {
			n = &node{Commit: history.Commit{ID: r.Commit}, firstRun: r.When()}
			byID[r.Commit], nodes = n, append(nodes, n)
		}
		n.Subject, n.Time = cmp.Or(n.Subject, r.Facts.Subject), cmp.Or(n.Time, r.Facts.CommitTime)
		// The deeper a clone, the later the order that it gives.
		if n.parents = append(n.parents, r.Facts.Parents...); r.Facts.Order.After(n.order) {
			n.order = r.Facts.Order
		}
	}
	when := func(n *node) time.Time { return cmp.Or(n.order, n.Time, n.firstRun) }
	slices.SortStableFunc(nodes, func(a, b *node) int { return when(a).Compare(when(b)) })
	var place func(n *node)
	place = func(n *node) {
		if n == nil || n.placed {
			return
		}
		n.placed = true
		for _, parent := range n.parents {
			place(byID[parent])
		}
		n.index, commits = int32(len(commits)), append(commits, n.Commit)
	}
	for _, n := range nodes {
		place(n)
	}
	slices.SortStableFunc(runs, func(a, b *Run) int { return cmp.Compare(byID[a.Commit].index, byID[b.Commit].index) })
	for _, r := range runs {
		at = append(at, byID[r.Commit].index)
	}
	return commits, at
}
