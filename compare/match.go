package compare

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"strings"

	"github.com/tare-bench/tare/report"
)

// A matching pairs the cases of two reports. Each step may take up what the steps before it have left.
type matching struct {
	sides [2]*report.Report
	// partners has, for each side, the case of the other side that a case is compared with.
	partners [2]map[*report.Case]*report.Case
	// failures stand in for cases of head's that are known to have failed, by their partner in base.
	failures map[*report.Case]*report.Case
	override string
	notes    report.Notes
}

const baseSide, headSide = 0, 1

// match lists head's cases with their partners, and then those of base that have none.
func match(base, head *report.Report, opts Options) ([][2]*report.Case, report.Notes) {
	m := &matching{sides: [2]*report.Report{base, head}, override: opts.Override}
	m.failures = map[*report.Case]*report.Case{}
	for side, r := range m.sides {
		m.partners[side] = make(map[*report.Case]*report.Case, len(r.Cases))
	}
	m.byIdentity()
	m.bySpelling()
	m.byExitStatus()
	if paired(base.Context, head.Context) {
		return m.list(nil), m.notes
	}
	apart := m.byTraits()
	m.byProcs()
	m.byFailedName()
	m.byPrintedName()
	stale := m.dropStale()
	m.explainMissing(apart)
	return m.list(stale), m.notes
}

func (m *matching) pair(base, head *report.Case) {
	m.partners[baseSide][base] = head
	m.partners[headSide][head] = base
}

func (m *matching) unpair(side int, c *report.Case) {
	delete(m.partners[1-side], m.partners[side][c])
	delete(m.partners[side], c)
}

// cases yields a side's cases in order.
func (m *matching) cases(side int) iter.Seq[*report.Case] {
	return func(yield func(*report.Case) bool) {
		for i := range m.sides[side].Cases {
			if !yield(&m.sides[side].Cases[i]) {
				return
			}
		}
	}
}

// alone lists the cases of a side that have no partner yet.
func (m *matching) alone(side int) (alone []*report.Case) {
	for c := range m.cases(side) {
		if m.partners[side][c] == nil {
			alone = append(alone, c)
		}
	}
	return alone
}

// groups sorts the cases of both sides by a key, and leaves out those whose key is empty.
func (m *matching) groups(key func(*report.Case) string) (groups []*[2][]*report.Case) {
	byKey := map[string]*[2][]*report.Case{}
	for side := range m.sides {
		for c := range m.cases(side) {
			k := key(c)
			if k == "" {
				continue
			}
			if byKey[k] == nil {
				byKey[k] = &[2][]*report.Case{}
				groups = append(groups, byKey[k])
			}
			byKey[k][side] = append(byKey[k][side], c)
		}
	}
	return groups
}

func (m *matching) complete() bool {
	return len(m.partners[baseSide]) == max(len(m.sides[baseSide].Cases), len(m.sides[headSide].Cases))
}

// list leaves out the cases of head that are no results of its run.
func (m *matching) list(stale map[*report.Case]bool) [][2]*report.Case {
	matches := make([][2]*report.Case, 0, len(m.sides[headSide].Cases))
	for c := range m.cases(headSide) {
		if base := m.partners[headSide][c]; !stale[c] {
			matches = append(matches, [2]*report.Case{base, cmp.Or(m.failures[base], c)})
		}
	}
	for _, c := range m.alone(baseSide) {
		matches = append(matches, [2]*report.Case{c, m.failures[c]})
	}
	return matches
}

func (m *matching) byIdentity() {
	index := make(map[string]*report.Case, len(m.sides[headSide].Cases))
	for c := range m.cases(headSide) {
		index[c.ID()] = c
	}
	for c := range m.cases(baseSide) {
		if head := index[c.ID()]; head != nil {
			m.pair(c, head)
		}
	}
}

func (m *matching) bySpelling() {
	spelt := map[[2]string]*report.Case{}
	for _, c := range m.alone(headSide) {
		spelt[[2]string{c.Group, c.Source}] = c
	}
	for _, c := range m.alone(baseSide) {
		head := spelt[[2]string{c.Group, c.Source}]
		if head != nil && m.partners[headSide][head] == nil && splitInTwoWays(c, head) {
			m.pair(c, head)
		}
	}
}

// byProcs takes the Go benchmarks that ran with one GOMAXPROCS on each side, and not the same one.
func (m *matching) byProcs() {
	if m.complete() {
		return
	}
	for _, group := range m.groups(func(c *report.Case) string {
		if !strings.HasPrefix(c.Source, "Benchmark") || c.Params["cpu"] == "" {
			return ""
		}
		return without(c.Identity, "cpu").ID()
	}) {
		if len(group[baseSide]) != 1 || len(group[headSide]) != 1 {
			continue
		}
		base, head := group[baseSide][0], group[headSide][0]
		if m.partners[baseSide][base] == nil && m.partners[headSide][head] == nil {
			m.pairIfOverridden(base, head, "GOMAXPROCS", base.Params["cpu"], head.Params["cpu"])
		}
	}
}

// pairIfOverridden is for two cases that differ in one thing, which may or may not make them two benchmarks.
func (m *matching) pairIfOverridden(base, head *report.Case, what, before, after string) {
	if m.override != "" {
		m.pair(base, head)
		m.notef(report.Confounded, "%s is %s in base and %s in head; compared anyway: %s", what, before, after, m.override)
		return
	}
	m.notef(report.LeftOut, "%s is %s in base and %s in head, so those benchmarks were not compared. "+
		"To compare them anyway, give a reason with --environment-override", what, before, after)
}

// notef adds a note of which there may be one for each case, unless there are enough.
func (m *matching) notef(kind report.NoteKind, format string, args ...any) {
	const most = 10
	if len(m.notes) < most {
		m.notes.Addf(kind, format, args...)
	}
}

func without(id report.Identity, param string) report.Identity {
	id.Params = maps.Clone(id.Params)
	delete(id.Params, param)
	return id
}

// splitInTwoWays is asked of two cases that their sources spell alike. Whether
// the 8 in Go's "size-8" is GOMAXPROCS is told from a file's other names, and
// two files can disagree.
func splitInTwoWays(a, b *report.Case) bool {
	onlyCPU := func(c *report.Case) bool { return len(c.Params) == 0 || len(c.Params) == 1 && c.Params["cpu"] != "" }
	return strings.HasPrefix(a.Source, "Benchmark") && strings.Contains(a.Source, "-") && onlyCPU(a) && onlyCPU(b) &&
		(a.Name == b.Name && len(a.Params) != len(b.Params) || a.Name+"-"+a.Params["cpu"] == b.Name || b.Name+"-"+b.Params["cpu"] == a.Name)
}

func refuseUnmatched(matches [][2]*report.Case) error {
	var alone []string
	for _, m := range matches {
		if m[0] == nil {
			alone = append(alone, m[1].ID()+" was added")
		} else if m[1] == nil {
			alone = append(alone, m[0].ID()+" was removed")
		}
	}
	if len(alone) == 0 {
		return nil
	} else if len(alone) > 5 {
		alone = append(alone[:5], fmt.Sprintf("and %d more", len(alone)-5))
	}
	return fmt.Errorf("%w: the comparison is strict, and %s", report.ErrIncompatible, strings.Join(alone, ", "))
}
