package search

import "slices"

// A line is a path of commits, the oldest first, each measured against the first.
type line struct {
	commits []Commit
	// levels has nil for a commit that was not measured. Commits that cannot differ share an entry.
	levels []*level
}

type level struct {
	Estimate
	// careful says that measuring it again would tell nothing new.
	careful bool
}

func newLine(commits []Commit, end *level) *line {
	l := &line{commits, make([]*level, len(commits))}
	l.levels[0], l.levels[len(commits)-1] = &level{careful: true}, end
	return l
}

// A gap is the stretch between two neighbouring commits with known levels.
type gap struct {
	*line
	lo, hi int
}

type ends struct{ from, to string }

func (g gap) ends() ends    { return ends{g.commits[g.lo].ID, g.commits[g.hi].ID} }
func (g gap) rise() float64 { return g.levels[g.hi].Size - g.levels[g.lo].Size }
func (g gap) careful() bool { return g.levels[g.lo].careful && g.levels[g.hi].careful }

// single reports that the gap is one commit on top of its parent.
func (g gap) single() bool {
	return g.hi == g.lo+1 && slices.Contains(g.commits[g.hi].Parents, g.commits[g.lo].ID)
}

// gaps leaves out the commits that turned out broken after they were given a level.
func (l *line) gaps(broken map[string]bool) (gaps []gap) {
	lo := 0
	for hi := 1; hi < len(l.commits); hi++ {
		if l.levels[hi] != nil && (!broken[l.commits[hi].ID] || hi == len(l.commits)-1) {
			gaps, lo = append(gaps, gap{l, lo, hi}), hi
		}
	}
	return gaps
}

// middle is that of the longest run of commits not yet tried, or 0 if there is none.
// Broken commits come in runs, so their neighbours are a poor choice.
func (g gap) middle(broken map[string]bool) (at int) {
	longest, run := 0, 0
	for i := g.lo + 1; i < g.hi; i++ {
		if run++; broken[g.commits[i].ID] {
			run = 0
		} else if run > longest {
			longest, at = run, i-run/2
		}
	}
	return at
}
