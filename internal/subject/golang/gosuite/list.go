package gosuite

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/report"
)

// A match is a benchmark on both sides. It is the Handle of the engine's case.
type match struct {
	Description
	family *family
	// sides has nil for a side that lacks it.
	sides    [2]*finding
	programs [2]gobench.Program
	// borrowed says that base runs head's version. replaced is then what base's own has shown, if it has one.
	borrowed bool
	replaced *finding
	notes    report.Notes
	// once says that its function works only in the first call of a process.
	once atomic.Bool
	// siblings has the sources of the family's benchmarks that work.
	siblings map[string]bool
}

func (m *match) source() string {
	if m.sides[head] != nil {
		return m.sides[head].source
	}
	return m.sides[base].source
}

func (m *match) paired() bool { return m.sides[base].ok() && m.sides[head].ok() }

// List implements engine.LoopSuite.
func (s *Suite) List(ctx context.Context, search engine.Search) ([]*engine.Case, error) {
	programs, err := s.Programs(ctx)
	if err != nil {
		return nil, err
	}
	families, deadline := s.named(search.Benchmarks), deadlineOf(search)
	for _, side := range []int{head, base} {
		if err := s.newWalker(search, families, side, side).walk(ctx, programs[side], deadline); err != nil {
			return nil, err
		}
	}
	var matches []*match
	for _, f := range families {
		matches = append(matches, s.match(f, programs)...)
	}
	if !search.Retry && forgetLoneSkips(matches) {
		return nil, engine.ErrCrowded
	}
	if matches, err = s.borrow(ctx, search, matches); err != nil {
		return nil, err
	}
	var cases []*engine.Case
	for _, m := range matches {
		s.reportLosses(m)
		m.family.listed[m.Name] = true
		cases = append(cases, s.describe(m))
	}
	return cases, nil
}

// reportLosses tells the job of a case that leaves the gate without failing it.
func (s *Suite) reportLosses(m *match) {
	cannotStart := func(f *finding) bool {
		return f != nil && !f.ok() && f.failure.Name == "" && f.status() == report.Failed
	}
	if cannotStart(m.sides[base]) && cannotStart(m.sides[head]) && !s.brokenAside(m) {
		s.CannotStart(m.sides[head].failure.Message)
	}
	filtered := slices.ContainsFunc(m.family.filtered, func(name string) bool { return within(m.Name, name) })
	if filtered && m.sides[base].ok() && m.sides[head] == nil {
		s.TaggedOut(m.Name)
	}
}

// forgetLoneSkips drops the skips of one side only, which a busy port may have caused, and reports whether there were any.
func forgetLoneSkips(matches []*match) (found bool) {
	for _, m := range matches {
		for side, f := range m.sides {
			if f != nil && f.status() == report.Skipped && m.sides[1-side].ok() {
				found = true
				m.family.found[side] = slices.DeleteFunc(m.family.found[side], func(other *finding) bool {
					return other.failure == f.failure
				})
			}
		}
	}
	return found
}

// match pairs a family's new findings by name.
func (s *Suite) match(f *family, programs [2]gobench.Program) (matches []*match) {
	named, siblings := map[string]*match{}, f.working()
	renamed := s.Blanker.PairNames(sourcesOf(f.found[base]), sourcesOf(f.found[head]))
	if f.sources[head] != "" && s.Describe(head, f.sources[head]).SameSizes {
		maps.Copy(renamed, PairNames(sourcesOf(f.found[base]), sourcesOf(f.found[head])))
	}
	for _, side := range []int{head, base} {
		for _, found := range f.found[side] {
			d := s.Describe(side, found.source)
			if source, ok := renamed[found.source]; ok && side == base {
				d = s.Describe(head, source)
			}
			if found.unwanted || found.declared.Filtered {
				continue
			}
			if named[d.Name] == nil {
				named[d.Name] = &match{Description: d, family: f, programs: programs, siblings: siblings}
				matches = append(matches, named[d.Name])
			}
			named[d.Name].sides[side] = found
		}
	}
	// A parent that failed has taken its sub-benchmarks with it. They, not it,
	// are the cases, and they must not look as if they had been removed.
	failedParents := map[*finding]bool{}
	for _, m := range matches {
		for side, own := range m.sides {
			if parent := s.parentAtFault(side, f.found[side], m.Name); own == nil && parent != nil {
				source := parent.source + strings.TrimPrefix(m.Name, s.Describe(side, parent.source).Name)
				m.sides[side], failedParents[parent] = &finding{source: source, failure: parent.failure}, true
			}
		}
	}
	return slices.DeleteFunc(matches, func(m *match) bool {
		onlyParent := failedParents[m.sides[base]] && m.sides[head] == nil || failedParents[m.sides[head]] && m.sides[base] == nil
		return m.Elsewhere || onlyParent || f.listed[m.Name]
	})
}

func (s *Suite) parentAtFault(side int, found []*finding, name string) *finding {
	for _, f := range found {
		if !f.ok() && within(name, s.Describe(side, f.source).Name) {
			return f
		}
	}
	return nil
}

func sourcesOf(found []*finding) (sources []string) {
	for _, f := range found {
		sources = append(sources, f.source)
	}
	return sources
}

// describe makes the engine's case of a match.
func (s *Suite) describe(m *match) *engine.Case {
	c := &engine.Case{Benchmark: m.family.name, Name: m.Name, Setup: m.family.setup, Handle: m, Limits: s.limits(m)}
	for side, f := range m.sides {
		if f == nil {
			continue
		}
		c.Sides[side] = &engine.Side{Source: f.source, Status: f.status()}
		if f.ok() {
			c.Sides[side].First = m.observe(side, f.first, f.process)
			continue
		}
		c.Sides[side].Message = f.failure.Message
		// A TestMain that runs one side's benchmarks but not the other's is broken there.
		if f.status() == report.Unmeasured && m.sides[1-side].ok() {
			c.Sides[side].Status = report.Failed
		}
	}
	if s.brokenAside(m) {
		for _, side := range c.Sides {
			side.Status, side.Message = report.Unaffected, report.NotExecuted+", and is broken on both sides"
		}
	}
	if m.paired() && m.Note != (report.Note{}) && !m.borrowed {
		m.notes.Add(m.Note)
	}
	if m.sides[base] != nil && m.sides[head] != nil {
		m.notes = append(m.notes, s.originNotes(m)...)
	}
	if m.borrowed {
		c.Batch = "borrowed"
	}
	if s.isolates(m) {
		c.Batch += " " + m.Name
	}
	c.Methods, c.Reason = s.methods(m)
	c.Finish = func(side int, result *report.Case) { s.finish(m, side, result) }
	return c
}

// originNotes say what a case is in base, if that is not the same name in the same package.
func (s *Suite) originNotes(m *match) (notes report.Notes) {
	if m.Origin != "" {
		notes.Addf(report.HowMeasured, "%s", m.Origin)
	}
	role := base
	if m.borrowed {
		role = head
	}
	if name := s.Describe(role, m.sides[base].source).Name; name != m.Name {
		notes.Addf(report.HowMeasured, "in base it is named %s", name)
	}
	return notes
}

func (s *Suite) isolates(m *match) bool {
	return s.Shared.Isolate || m.asks(func(d benchtext.Declaration) bool { return d.Isolate })
}

// methods lists those that suit a benchmark, and says why a tighter one does not.
func (s *Suite) methods(m *match) (methods []report.MethodName, reason string) {
	wallClock := []report.MethodName{report.Alternating, report.InTurn}
	switch d := m.declaration(); {
	case !m.paired():
		return wallClock[1:], ""
	case m.Method != "":
		return wallClock[slices.Index(wallClock, m.Method):], "chosen in the settings"
	case m.family.setup > plainLength/2 && !s.inSameOrder(m.family):
		// Walking them in step would repeat the setup for every other one.
		return wallClock[1:], "the sides run their sub-benchmarks in different orders, behind a slow setup"
	case !s.Shared.CanPin:
		return wallClock, "this system cannot pin a process to a CPU"
	case !m.programs[base].Abilities().Turns || !m.programs[head].Abilities().Turns:
		return wallClock, "its toolchain cannot be made to run in lock step"
	case d.Unsized:
		return wallClock, "it sizes its own samples"
	case d.Domain != "":
		return wallClock, "its domain is " + d.Domain
	}
	return slices.Concat([]report.MethodName{report.SameCPU, report.AllCPUs}, wallClock), ""
}

// inSameOrder reports whether the benchmarks that both sides have came in one order.
func (s *Suite) inSameOrder(f *family) bool {
	places := map[string]int{}
	for i, found := range f.found[base] {
		places[s.Describe(base, found.source).Name] = i
	}
	last := -1
	for _, found := range f.found[head] {
		if place, ok := places[s.Describe(head, found.source).Name]; ok && place < last {
			return false
		} else if ok {
			last = place
		}
	}
	return true
}
