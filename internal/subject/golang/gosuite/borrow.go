package gosuite

import (
	"context"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/report"
)

// wantsHeadsVersion reports a benchmark that is new or edited, or that base's own tests keep from running.
// One that does not work in head is held against base's own version, which shows whether the change broke it.
func (m *match) wantsHeadsVersion() bool {
	return m.sides[head].ok() && (!m.sides[base].ok() || m.HeadsVersion)
}

// borrow has base run head's version of the new and the edited benchmarks, so
// that the code under test is all that differs. It returns the matches that remain.
func (s *Suite) borrow(ctx context.Context, search engine.Search, matches []*match) ([]*match, error) {
	var families []*family
	for _, m := range matches {
		if m.wantsHeadsVersion() {
			families = append(families, m.family)
		}
	}
	if len(families) == 0 || s.Borrow == nil {
		return matches, nil
	}
	began := time.Now()
	program, err := s.borrowed.get(func() (gobench.Program, error) { return s.Borrow(ctx) })
	search.Refund(time.Since(began))
	if err != nil || program == nil {
		return matches, err
	}
	if err := s.newWalker(search, families, head, borrowedBase).walk(ctx, program, time.Time{}); err != nil {
		return nil, err
	}
	// A case that is compared under head's name must not also be removed under base's.
	compared := map[string]bool{}
	for _, m := range matches {
		if m.wantsHeadsVersion() && s.lend(m, program) {
			compared[m.sides[base].source] = true
		}
	}
	return slices.DeleteFunc(matches, func(m *match) bool { return m.sides[head] == nil && compared[m.source()] }), nil
}

// lend gives a match the base that program has for it, and reports whether that works.
func (s *Suite) lend(m *match, program gobench.Program) bool {
	own, lent := m.sides[base], s.lentFinding(m)
	if why := gobench.Refusal(program, topLevel(m.source())); why != "" && own == nil {
		m.notes.Addf(report.LeftOut, "base does not compile with this new benchmark: %s", why)
		return false
	}
	if lent == nil || !lent.ok() && own != nil {
		return false
	}
	m.sides[base], m.replaced, m.programs[base], m.borrowed = lent, own, program, true
	if own == nil && lent.source == m.source() {
		m.notes.Addf(report.HowMeasured, "new benchmark: base was built with head's test files")
	} else {
		m.notes.Addf(report.HowMeasured, "the change edits benchmarks or test data, so both sides ran head's version")
	}
	return lent.ok()
}

// lentFinding is what head's version of a benchmark has shown with base's code, or nil.
func (s *Suite) lentFinding(m *match) *finding {
	found := m.family.found[borrowedBase]
	renamed := PairNames(sourcesOf(found), sourcesOf(m.family.found[head]))
	for _, f := range found {
		if f.source == m.source() || renamed[f.source] == m.source() {
			return f
		}
	}
	if parent := s.parentAtFault(head, found, m.Name); parent != nil {
		return &finding{source: m.source(), failure: parent.failure}
	}
	return nil
}
