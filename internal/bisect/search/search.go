// Package search searches a history for the commit that made a metric worse.
// It runs nothing itself: a Lab measures.
//
// Each commit that is tried gets a level, its change from the good end. The
// search always splits the stretch in which the level rises most. That is a
// bisection if there is one step, turns back by itself once a wrong level is
// corrected, and maps the change if there are several.
package search

import (
	"errors"
	"slices"
)

// A Commit is one on a line.
type Commit struct {
	ID      string
	Parents []string
}

// The purposes of a measurement.
const (
	Check   = "check"
	Step    = "step"
	Recheck = "recheck"
	Confirm = "confirm"
)

// A Request asks for a fresh measurement, until Enough holds or its time is up.
type Request struct {
	Base, Head, Purpose string
	Enough              func(Estimate) bool
	// Left is the length of the stretch that is being searched.
	Left int
}

// A BrokenError is a commit at which the benchmark gives no result.
type BrokenError struct{ Commit, Reason string }

func (e *BrokenError) Error() string { return e.Commit + ": " + e.Reason }

// A Lab knows the repository. Any error of its own but a *BrokenError stops the search.
type Lab interface {
	// Line returns a path from the merge base of a and b to b, or none if they have no base.
	Line(a, b string) ([]Commit, error)
	// Reaches is false if what differs between two commits cannot change the benchmark.
	Reaches(base, head string) (bool, error)
	Measure(Request) (Estimate, error)
}

type search struct {
	lab    Lab
	margin float64
	// lines has the main one first, and then the merged branches that the search went into.
	lines    []*line
	broken   map[string]bool
	opened   map[string]bool
	cases    map[gap]*inquiry
	attempts int
}

// An inquiry is what is known of a gap that cannot be split.
type inquiry struct {
	tries int
	// fresh is the last measurement of one end against the other.
	fresh              *Estimate
	confirmed, refuted bool
	// delegated says that a merged branch holds the change.
	delegated bool
}

// Search takes the path from good's merge base to bad, the change from good to
// bad, and the least change that matters. With an error, it still returns what is known.
func Search(lab Lab, good string, path []Commit, total Estimate, margin float64) (Finding, error) {
	s := &search{lab: lab, margin: margin, broken: map[string]bool{}, opened: map[string]bool{}, cases: map[gap]*inquiry{}}
	if path[0].ID != good {
		path = append([]Commit{{ID: good}}, path...)
	}
	s.lines = []*line{newLine(path, &level{Estimate: total})}
	err := s.run()
	return s.finding(err != nil), err
}

func (s *search) total() *level { return s.lines[0].levels[len(s.lines[0].levels)-1] }

// vanished reports that the change was not there when it was measured again.
func (s *search) vanished() bool { return s.total().Size <= s.margin/2 }

// worth is the least rise that is looked into.
func (s *search) worth() float64 {
	return max(s.total().Size/5, min(most*s.margin, s.total().Size/2))
}

func (s *search) inquiry(g gap) *inquiry {
	if s.cases[g] == nil {
		s.cases[g] = &inquiry{}
	}
	return s.cases[g]
}

func (s *search) gaps() (gaps []gap) {
	for _, l := range s.lines {
		gaps = append(gaps, l.gaps(s.broken)...)
	}
	return slices.DeleteFunc(gaps, func(g gap) bool { return s.inquiry(g).delegated })
}

// steepest returns the gap that rises most, of those that are still open.
func (s *search) steepest() (best gap, ok bool) {
	for _, g := range s.gaps() {
		if q := s.inquiry(g); !q.confirmed && q.tries < 2 && (!ok || g.rise() > best.rise()) {
			best, ok = g, true
		}
	}
	return best, ok
}

func (s *search) explained() bool {
	return slices.ContainsFunc(s.gaps(), func(g gap) bool {
		q := s.inquiry(g)
		return q.confirmed && q.fresh.Size >= most*s.total().Size
	})
}

func (s *search) run() (err error) {
	main := s.lines[0]
	last := len(main.commits) - 1
	if total := s.total(); last > 1 && total.standardError() > total.Size/6 {
		err = s.recheck(main, last)
	}
	// If good is on a branch of its own, the fork tells on which of the two the change was made.
	if err == nil && last > 1 && !(gap{main, 0, 1}).single() {
		err = s.step(gap{main, 0, last}, 1)
	}
	for err == nil && !s.explained() && !s.vanished() {
		g, ok := s.steepest()
		switch {
		case !ok:
			return nil
		case g.rise() >= s.worth() && g.middle(s.broken) > 0:
			err = s.step(g, g.middle(s.broken))
		case g.rise() >= s.worth():
			err = s.examine(g)
		case g.rise() >= s.worth()/2 && !g.careful():
			// Rough levels must not make one step look like a slope.
			err = s.recheck(g.line, g.lo, g.hi)
		default:
			return nil
		}
	}
	return err
}

// skip notes a broken commit, and returns any other error.
func (s *search) skip(err error) error {
	if b, ok := errors.AsType[*BrokenError](err); ok && !s.broken[b.Commit] {
		s.broken[b.Commit] = true
		return nil
	}
	// One that is reported twice is an end that cannot be done without.
	return err
}

// step finds the level of a commit within a gap.
func (s *search) step(g gap, at int) error {
	for _, pair := range [][2]int{{g.lo, at}, {at, g.hi}} {
		if reaches, err := s.lab.Reaches(g.commits[pair[0]].ID, g.commits[pair[1]].ID); err != nil {
			return s.skip(err)
		} else if !reaches {
			g.levels[at] = g.levels[pair[0]+pair[1]-at]
			return nil
		}
	}
	e, err := s.lab.Measure(Request{g.commits[0].ID, g.commits[at].ID, Step, sided(g.levels[g.lo].Size, g.levels[g.hi].Size), g.hi - g.lo})
	if err == nil {
		g.levels[at] = &level{Estimate: e}
	}
	return s.skip(err)
}

// recheck replaces rough levels. Pooling would keep a part of whatever went wrong.
func (s *search) recheck(l *line, commits ...int) error {
	for _, at := range commits {
		if l.levels[at].careful {
			continue
		}
		e, err := s.lab.Measure(Request{l.commits[0].ID, l.commits[at].ID, Recheck, precise(s.total().Size), 0})
		if err != nil {
			return s.skip(err)
		}
		*l.levels[at] = level{e, true}
	}
	return nil
}

// examine goes into the branches that a gap merges, or else measures its ends against each other.
func (s *search) examine(g gap) error {
	q := s.inquiry(g)
	merges := slices.ContainsFunc(g.commits[g.lo+1:g.hi+1], func(c Commit) bool { return len(c.Parents) > 1 })
	if merges && !g.careful() {
		// A branch is judged by the gap's rise, and no later test would undo a wrong turn into it.
		return s.recheck(g.line, g.lo, g.hi)
	}
	for i := g.lo + 1; i <= g.hi; i++ {
		if err := s.descend(g, i); err != nil || q.delegated {
			return err
		}
	}
	s.attempts++
	t := newTest(s.attempts, s.margin, s.total().Size)
	t.patient = q.tries > 0
	e, err := s.lab.Measure(Request{g.ends().from, g.ends().to, Confirm, t.enough, g.hi - g.lo})
	if err != nil {
		return s.skip(err)
	}
	q.tries, q.fresh, q.confirmed, q.refuted = q.tries+1, &e, t.passed(e), t.refuted(e)
	if !q.confirmed {
		// A wrong step leaves its commit as one end of the gap that the search ends in.
		return s.recheck(g.line, g.lo, g.hi)
	} else if !s.explained() {
		return s.recheck(s.lines[0], len(s.lines[0].commits)-1)
	}
	return nil
}
