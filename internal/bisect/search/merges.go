package search

import (
	"errors"
	"slices"

	"github.com/tare-bench/tare/bisect"
)

// enterBranches adds a path for each branch that a span's commit merges, and that may hold the change.
func (s *search) enterBranches(sp span, at int) error {
	merge, before := sp.commits[at], sp.commits[at-1].ID
	if s.entered[merge.ID] || !slices.Contains(merge.Parents, before) {
		return nil
	}
	s.entered[merge.ID] = true
	for _, tip := range merge.Parents {
		if tip == before {
			continue
		}
		branch, err := s.suspectBranch(sp, before, tip)
		if err != nil {
			return err
		}
		if branch != nil {
			s.paths = append(s.paths, branch)
			s.stateOf(sp).inBranch = true
		}
	}
	return nil
}

// suspectBranch returns the path from a merged branch's fork to its tip, or nil
// if that cannot hold half of a span's rise. before is the merge's other parent.
func (s *search) suspectBranch(sp span, before, tip string) (*path, error) {
	commits, err := s.lab.Path(before, tip)
	if err != nil || len(commits) < 2 {
		return nil, err
	}
	e, suspect, err := s.measureBranch(commits, sp.rise())
	if broken, ok := errors.AsType[*BrokenError](err); ok {
		// Without its own ends, the branch is searched between those of the span.
		s.broken[broken.Commit] = true
		inner := slices.DeleteFunc(commits, func(c Commit) bool { return c.ID == sp.from() })
		commits = slices.Concat([]Commit{{ID: sp.from()}}, inner, []Commit{{ID: sp.to()}})
		return newPath(commits, &level{Estimate: unbounded(sp.rise()), final: true}), nil
	}
	if err != nil || !suspect {
		return nil, err
	}
	return newPath(commits, &level{Estimate: e}), nil
}

// measureBranch reports whether a branch may hold half of a rise. No later test would
// undo a wrong answer, so it takes two measurements that agree.
func (s *search) measureBranch(commits []Commit, rise float64) (e Estimate, suspect bool, err error) {
	half := rise / 2
	enough := func(e Estimate) bool {
		decided := e.High < half || e.Low > half || e.Size > half && untilPrecise(rise)(e)
		return decided || len(e.Rounds) >= firstTryRounds
	}
	last := len(commits) - 1
	request := Request{Base: commits[0].ID, Head: commits[last].ID, Purpose: bisect.Step, Enough: enough, Left: last}
	votes := map[bool]int{}
	for votes[suspect] < 2 {
		if e, err = s.lab.Measure(request); err != nil {
			return e, false, err
		}
		suspect = e.High >= half
		votes[suspect]++
	}
	return e, suspect, nil
}
