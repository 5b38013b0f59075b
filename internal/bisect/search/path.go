package search

import "slices"

// A path is a chain of commits, the oldest first, each measured against the first.
type path struct {
	commits []Commit
	// levels has nil for a commit that was not measured. Commits that cannot differ share an entry.
	levels []*level
}

// A level is a commit's change from the first of its path.
type level struct {
	Estimate
	// final says that measuring it again would tell nothing new.
	final bool
}

func newPath(commits []Commit, end *level) *path {
	p := &path{commits: commits, levels: make([]*level, len(commits))}
	p.levels[0] = &level{final: true}
	p.levels[p.last()] = end
	return p
}

func (p *path) last() int { return len(p.commits) - 1 }

// A span is the part of a path between two neighbouring commits with known levels. lo and hi are their indexes.
type span struct {
	*path
	lo, hi int
}

func (s span) from() string  { return s.commits[s.lo].ID }
func (s span) to() string    { return s.commits[s.hi].ID }
func (s span) rise() float64 { return s.levels[s.hi].Size - s.levels[s.lo].Size }
func (s span) final() bool   { return s.levels[s.lo].final && s.levels[s.hi].final }

// single reports whether the span is one commit on top of its parent.
func (s span) single() bool {
	return s.hi == s.lo+1 && slices.Contains(s.commits[s.hi].Parents, s.from())
}

// spans leaves out the commits that turned out broken after they were given a level.
func (p *path) spans(broken map[string]bool) (spans []span) {
	lo := 0
	for hi := 1; hi <= p.last(); hi++ {
		if p.levels[hi] != nil && (!broken[p.commits[hi].ID] || hi == p.last()) {
			spans = append(spans, span{p, lo, hi})
			lo = hi
		}
	}
	return spans
}

// middle is the index of the commit to try next, or 0 if there is none. Broken commits
// come in runs, so their neighbours are a poor choice: it halves the longest run of others.
func (s span) middle(broken map[string]bool) (at int) {
	longest, run := 0, 0
	for i := s.lo + 1; i < s.hi; i++ {
		if broken[s.commits[i].ID] {
			run = 0
			continue
		}
		run++
		if run > longest {
			longest = run
			at = i - run/2
		}
	}
	return at
}
