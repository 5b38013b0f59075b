package search

import (
	"errors"
	"math"
	"slices"
)

// descend adds a line for each branch that a commit merges, unless the branch is cleared.
func (s *search) descend(g gap, at int) error {
	merge, before, q := g.commits[at], g.commits[at-1].ID, s.inquiry(g)
	if s.opened[merge.ID] || !slices.Contains(merge.Parents, before) {
		return nil
	}
	s.opened[merge.ID] = true
	for _, tip := range slices.DeleteFunc(slices.Clone(merge.Parents), func(id string) bool { return id == before }) {
		path, err := s.lab.Line(before, tip)
		if err != nil {
			return err
		} else if len(path) < 2 {
			continue
		}
		e, guilty, err := s.weigh(path, g.rise())
		if b, ok := errors.AsType[*BrokenError](err); ok {
			// Without its own ends, the branch is searched between those of the gap.
			s.broken[b.Commit] = true
			from := g.commits[g.lo]
			path = slices.Concat([]Commit{{ID: from.ID}}, slices.DeleteFunc(path, func(c Commit) bool { return c.ID == from.ID }), []Commit{{ID: g.ends().to}})
			s.lines = append(s.lines, newLine(path, &level{Estimate: Estimate{Size: g.rise(), Low: math.Inf(-1), High: math.Inf(1)}, careful: true}))
			q.delegated = true
		} else if err != nil {
			return err
		} else if guilty {
			s.lines, q.delegated = append(s.lines, newLine(path, &level{Estimate: e})), true
		}
	}
	return nil
}

// weigh reports whether a branch may hold half of a rise. No later test would
// undo a wrong answer, so it takes two measurements that agree.
func (s *search) weigh(branch []Commit, rise float64) (e Estimate, guilty bool, err error) {
	enough := func(e Estimate) bool {
		return e.High < rise/2 || e.Low > rise/2 || e.Size > rise/2 && precise(rise)(e) || len(e.Rounds) >= firstTryRounds
	}
	for votes := (map[bool]int{}); err == nil && votes[guilty] < 2; votes[guilty]++ {
		e, err = s.lab.Measure(Request{branch[0].ID, branch[len(branch)-1].ID, Step, enough, len(branch) - 1})
		guilty = e.High >= rise/2
	}
	return e, guilty, err
}
