// Package search searches a history for the commit that made a metric worse.
// It runs nothing itself: package bisect, above it, is the Lab that measures.
//
// Each commit that is tried gets a level, its change from the good end. The
// search always splits the span in which the level rises most. That is a
// bisection if there is one step, turns back by itself once a wrong level is
// corrected, and maps the change if there are several.
package search

import (
	"errors"
	"slices"

	"github.com/tare-bench/tare/bisect"
)

// A Commit is a commit's ID, and its parents'.
type Commit struct {
	ID      string
	Parents []string
}

// A Request asks for a fresh measurement, until Enough holds or its time is up.
type Request struct {
	Base, Head string
	Purpose    bisect.Purpose
	Enough     func(Estimate) bool
	// Left is the number of commits that a step is to choose from.
	Left int
}

// A BrokenError is a commit at which the benchmark gives no result.
type BrokenError struct{ Commit, Reason string }

func (e *BrokenError) Error() string { return e.Commit + ": " + e.Reason }

// A Lab knows the repository. Any error of its own but a *BrokenError stops the search.
type Lab interface {
	// Path returns the commits from the merge base of a and b to b, or none if they have no base.
	Path(a, b string) ([]Commit, error)
	// Reaches is false if what differs between two commits cannot change the benchmark.
	Reaches(base, head string) (bool, error)
	Measure(Request) (Estimate, error)
}

type search struct {
	lab Lab
	// margin is the least change that matters.
	margin float64
	// paths has the one from good to bad first, and then the merged branches that the search went into.
	paths []*path
	// broken has the commits that give no result, and entered the merges whose branches have been looked at.
	broken, entered map[string]bool
	states          map[span]*spanState
	// tests counts the attempts to confirm any span.
	tests int
}

// A spanState is what is known of a span that cannot be split.
type spanState struct {
	// tries counts the tests of one end against the other, and tested is the last one's estimate.
	tries              int
	tested             *Estimate
	confirmed, refuted bool
	// inBranch says that a merged branch holds the change, and is searched in the span's place.
	inBranch bool
}

// mostTries gives a span a second test, once its ends' levels have been measured again.
const mostTries = 2

// Search takes the commits from good's merge base to bad, the change from good to
// bad, and the least change that matters. With an error, it still returns what is known.
func Search(lab Lab, good string, commits []Commit, total Estimate, margin float64) (Finding, error) {
	if commits[0].ID != good {
		commits = append([]Commit{{ID: good}}, commits...)
	}
	s := &search{
		lab: lab, margin: margin, paths: []*path{newPath(commits, &level{Estimate: total})},
		broken: map[string]bool{}, entered: map[string]bool{}, states: map[span]*spanState{},
	}
	err := s.run()
	return s.finding(err != nil), err
}

// total is the change from good to bad.
func (s *search) total() *level { return s.paths[0].levels[s.paths[0].last()] }

// vanished reports whether the change was not there when it was measured again.
func (s *search) vanished() bool { return s.total().Size <= s.margin/2 }

// leastRise is that of a span which is worth searching.
func (s *search) leastRise() float64 {
	total := s.total().Size
	return max(leastShare*total, min(explainingShare*s.margin, total/2))
}

func (s *search) stateOf(sp span) *spanState {
	if s.states[sp] == nil {
		s.states[sp] = &spanState{}
	}
	return s.states[sp]
}

func (s *search) spans() (spans []span) {
	for _, p := range s.paths {
		spans = append(spans, p.spans(s.broken)...)
	}
	return slices.DeleteFunc(spans, func(sp span) bool { return s.stateOf(sp).inBranch })
}

// steepest returns the span that rises most, of those that are still open.
func (s *search) steepest() (best span, found bool) {
	for _, sp := range s.spans() {
		state := s.stateOf(sp)
		if !state.confirmed && state.tries < mostTries && (!found || sp.rise() > best.rise()) {
			best, found = sp, true
		}
	}
	return best, found
}

// explains reports whether a span is confirmed to hold nearly all of the change.
func (s *search) explains(sp span) bool {
	state := s.stateOf(sp)
	return state.confirmed && state.tested.Size >= explainingShare*s.total().Size
}

func (s *search) run() error {
	err := s.begin()
	for err == nil && !s.vanished() && !slices.ContainsFunc(s.spans(), s.explains) {
		sp, found := s.steepest()
		switch {
		case !found:
			return nil
		case sp.rise() >= s.leastRise() && sp.middle(s.broken) > 0:
			err = s.step(sp, sp.middle(s.broken))
		case sp.rise() >= s.leastRise():
			err = s.confirm(sp)
		case sp.rise() >= s.leastRise()/2 && !sp.final():
			// Rough levels must not make one step look like a slope.
			err = s.recheck(sp.path, sp.lo, sp.hi)
		default:
			return nil
		}
	}
	return err
}

// begin measures what all steps depend on.
func (s *search) begin() error {
	main := s.paths[0]
	if main.last() < 2 {
		return nil
	}
	// Steps compare with half of the total, which has to be three standard errors from either end.
	if total := s.total(); total.standardError() > total.Size/6 {
		if err := s.recheck(main, main.last()); err != nil {
			return err
		}
	}
	// If good is on a branch of its own, the fork tells on which of the two the change was made.
	if first := (span{main, 0, 1}); !first.single() {
		return s.step(span{main, 0, main.last()}, 1)
	}
	return nil
}

// skipBroken notes a broken commit, and returns any other error.
func (s *search) skipBroken(err error) error {
	if b, ok := errors.AsType[*BrokenError](err); ok && !s.broken[b.Commit] {
		s.broken[b.Commit] = true
		return nil
	}
	// One that is reported twice is an end that cannot be done without.
	return err
}

// step finds the level of a commit within a span.
func (s *search) step(sp span, at int) error {
	// A commit that cannot differ from an end has that end's level.
	for _, end := range []int{sp.lo, sp.hi} {
		reaches, err := s.lab.Reaches(sp.commits[min(end, at)].ID, sp.commits[max(end, at)].ID)
		if err != nil {
			return s.skipBroken(err)
		}
		if !reaches {
			sp.levels[at] = sp.levels[end]
			return nil
		}
	}
	e, err := s.lab.Measure(Request{
		Base: sp.commits[0].ID, Head: sp.commits[at].ID, Purpose: bisect.Step,
		Enough: untilPlaced(sp.levels[sp.lo].Size, sp.levels[sp.hi].Size), Left: sp.hi - sp.lo,
	})
	if err == nil {
		sp.levels[at] = &level{Estimate: e}
	}
	return s.skipBroken(err)
}

// recheck replaces rough levels. Pooling would keep a part of whatever went wrong.
func (s *search) recheck(p *path, indexes ...int) error {
	for _, at := range indexes {
		if p.levels[at].final {
			continue
		}
		e, err := s.lab.Measure(Request{
			Base: p.commits[0].ID, Head: p.commits[at].ID, Purpose: bisect.Recheck,
			Enough: untilPrecise(s.total().Size),
		})
		if err != nil {
			return s.skipBroken(err)
		}
		*p.levels[at] = level{Estimate: e, final: true}
	}
	return nil
}

// confirm goes into the branches that a span merges, or else tests its ends against each other.
func (s *search) confirm(sp span) error {
	state := s.stateOf(sp)
	merges := slices.ContainsFunc(sp.commits[sp.lo+1:sp.hi+1], func(c Commit) bool { return len(c.Parents) > 1 })
	if merges && !sp.final() {
		// A branch is judged by the span's rise, and no later test would undo a wrong turn into it.
		return s.recheck(sp.path, sp.lo, sp.hi)
	}
	for at := sp.lo + 1; at <= sp.hi; at++ {
		if err := s.enterBranches(sp, at); err != nil || state.inBranch {
			return err
		}
	}
	s.tests++
	t := newTest(s.tests, s.margin, s.total().Size)
	t.lastTry = state.tries == mostTries-1
	e, err := s.lab.Measure(Request{Base: sp.from(), Head: sp.to(), Purpose: bisect.Confirm, Enough: t.enough})
	if err != nil {
		return s.skipBroken(err)
	}
	*state = spanState{tries: state.tries + 1, tested: &e, confirmed: t.passed(e), refuted: t.refuted(e)}
	switch {
	case !state.confirmed:
		// A wrong step leaves its commit as one end of the span that the search ends in.
		return s.recheck(sp.path, sp.lo, sp.hi)
	case !s.explains(sp):
		// The total may have come out too large.
		return s.recheck(s.paths[0], s.paths[0].last())
	}
	return nil
}
