package compare

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/report"
)

// decisiveTraits make two benchmarks of one name, even where each side has only one.
// The others, such as the name of the executable, often differ between the sides.
var decisiveTraits = map[report.Trait]string{
	report.ThreadsTrait: "the number of threads",
	report.TargetTrait:  "the bench target",
}

// byTraits matches the cases that share a name. A trait is in their identity only on a side that has several,
// and a stored report may have them as "name" and "name#2". It returns base's cases that head has with other traits.
func (m *matching) byTraits() map[*report.Case]bool {
	traits := report.Traits()
	conflict := false
	for base, head := range m.partners[baseSide] {
		conflict = conflict || m.decisiveDifference(base, head) != ""
	}
	if m.complete() && !conflict {
		return nil
	}
	apart := map[*report.Case]bool{}
	for _, group := range m.groups(func(c *report.Case) string {
		id := c.Undistinguished(traits...)
		id.Name = unnumbered(c)
		return id.ID()
	}) {
		bases, heads := group[baseSide], group[headSide]
		if len(bases) == 0 || len(heads) == 0 {
			continue
		}
		if len(bases) == 1 && len(heads) == 1 {
			m.matchLone(bases[0], heads[0])
		} else {
			m.matchNamesakes(*group)
		}
		for _, c := range bases {
			apart[c] = len(bases) == 1
		}
	}
	return apart
}

// unnumbered is a name without the "#2" that a repeat was given.
func unnumbered(c *report.Case) string {
	at := strings.LastIndexByte(c.Name, '#')
	if at < 0 || c.Source == "" || strings.Contains(c.Source, c.Name[at:]) {
		return c.Name
	}
	if _, err := strconv.Atoi(c.Name[at+1:]); err != nil {
		return c.Name
	}
	return c.Name[:at]
}

func (m *matching) trait(side int, c *report.Case, t report.Trait) string {
	return cmp.Or(c.Trait(t), m.sides[side].Context.Trait(t))
}

func (m *matching) decisiveDifference(base, head *report.Case) report.Trait {
	for _, t := range [...]report.Trait{report.ThreadsTrait, report.TargetTrait} {
		if differ(base.Trait(t), head.Trait(t)) {
			return t
		}
	}
	return ""
}

func (m *matching) matchLone(base, head *report.Case) {
	if t := m.decisiveDifference(base, head); t != "" {
		m.unpair(baseSide, base)
		m.unpair(headSide, head)
		m.pairIfOverridden(base, head, decisiveTraits[t], base.Trait(t), head.Trait(t))
	} else if m.partners[baseSide][base] == nil && m.partners[headSide][head] == nil {
		m.pair(base, head)
	}
}

// matchNamesakes pairs the cases that agree in the traits which tell either side's apart.
func (m *matching) matchNamesakes(group [2][]*report.Case) {
	telling := slices.DeleteFunc(report.Traits(), func(t report.Trait) bool {
		return !m.tells(baseSide, group[baseSide], t) && !m.tells(headSide, group[headSide], t)
	})
	if len(telling) == 0 {
		m.distrustOrder(group)
		return
	}
	var open [2][]*report.Case
	for side, cases := range group {
		for _, c := range cases {
			if !m.settled(side, c, telling) {
				m.unpair(side, c)
				open[side] = append(open[side], c)
			}
		}
	}
	heads := map[string][]*report.Case{}
	known := true
	for _, c := range open[headSide] {
		key, whole := m.signature(headSide, c, telling)
		heads[key] = append(heads[key], c)
		known = known && whole
	}
	found := false
	for _, c := range open[baseSide] {
		key, whole := m.signature(baseSide, c, telling)
		known = known && whole
		if whole && len(heads[key]) > 0 {
			m.pair(c, heads[key][0])
			heads[key] = heads[key][1:]
			found = true
		}
	}
	if !known && !found && len(open[baseSide]) > 0 && len(open[headSide]) > 0 {
		m.matchByOrder(open, telling[0])
	}
}

// distrustOrder is for repeats that only their order tells apart. If one has come or gone, nothing says which.
func (m *matching) distrustOrder(group [2][]*report.Case) {
	bases, heads := group[baseSide], group[headSide]
	isRepeat := func(c *report.Case) bool { return unnumbered(c) != c.Name }
	if len(bases) == len(heads) || !slices.ContainsFunc(slices.Concat(bases, heads), isRepeat) {
		return
	}
	for _, c := range bases {
		m.unpair(baseSide, c)
	}
	m.notef(report.LeftOut, "the name %q stands for %d in base and %d in head, and nothing says which is which, "+
		"so those benchmarks were not compared; give each a name of its own",
		unnumbered(heads[0]), len(bases), len(heads))
}

// settled reports a pair whose common identity already holds what tells it from the others.
func (m *matching) settled(side int, c *report.Case, telling []report.Trait) bool {
	partner := m.partners[side][c]
	return partner != nil && !slices.ContainsFunc(telling, func(t report.Trait) bool { return c.Params[string(t)] == "" })
}

// tells reports whether some of one side's cases differ in a trait.
func (m *matching) tells(side int, cases []*report.Case, t report.Trait) bool {
	first := ""
	return slices.ContainsFunc(cases, func(c *report.Case) bool {
		value := m.trait(side, c, t)
		first = cmp.Or(first, value)
		return differ(first, value)
	})
}

func (m *matching) signature(side int, c *report.Case, traits []report.Trait) (key string, whole bool) {
	values := make([]string, len(traits))
	for i, t := range traits {
		values[i] = m.trait(side, c, t)
	}
	return strings.Join(values, "\x00"), !slices.Contains(values, "")
}

// matchByOrder is for a side that does not record the trait, such as cargo's output without its "Running" lines.
func (m *matching) matchByOrder(open [2][]*report.Case, t report.Trait) {
	name := unnumbered(open[headSide][0])
	if len(open[baseSide]) != len(open[headSide]) {
		m.notef(report.LeftOut, "the name %q stands for %d in base and %d in head, and one side does not say "+
			"which %s each belongs to, so those benchmarks were not compared", name, len(open[baseSide]), len(open[headSide]), t)
		return
	}
	for i, c := range open[baseSide] {
		m.pair(c, open[headSide][i])
	}
	m.notef(report.Assumed, "one side does not say which %s each %q belongs to, so they were matched by their order",
		t, name)
}
