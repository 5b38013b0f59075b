package compare

import (
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/input/dotted"
	"github.com/tare-bench/tare/report"
)

// This file matches what a harness printed, which may lack a part of a benchmark's identity, with its JSON.

// groupless are the formats that may cut a benchmark's group short or leave it out.
var groupless = []string{
	"jmh-text", "pytest-benchmark-text", "benchmarkdotnet-text", "benchmarkdotnet-markdown", "benchmarkdotnet-csv",
}

// paramless are the formats that have a command, but not the parameters from which it was made.
var paramless = []string{"hyperfine-text", "hyperfine-markdown"}

// An omission is what the formats of one side may leave out.
type omission struct{ group, params bool }

// byPrintedName pairs two cases of one name if each is the only one that the other could be.
func (m *matching) byPrintedName() {
	var omits [2]omission
	for side := range m.sides {
		omits[side] = omission{group: m.reads(side, groupless...), params: m.reads(side, paramless...)}
	}
	if m.complete() || omits == [2]omission{} {
		return
	}
	fit := func(base, head *report.Case) bool {
		return omits[baseSide].couldBe(base, head) || omits[headSide].couldBe(head, base)
	}
	var matched []*report.Case
	for _, group := range m.groups(func(c *report.Case) string { return c.Name }) {
		bases, heads := m.unpaired(baseSide, group[baseSide]), m.unpaired(headSide, group[headSide])
		for _, base := range bases {
			head := only(heads, func(c *report.Case) bool { return fit(base, c) })
			if head == nil || only(bases, func(c *report.Case) bool { return fit(c, head) }) == nil {
				continue
			}
			if m.decisiveDifference(base, head) == "" && m.pairPrinted(base, head) {
				matched = append(matched, head)
			}
		}
	}
	if len(matched) > 0 {
		m.notes.Addf(report.Assumed, "printed output does not say all that tells benchmarks apart, "+
			"so these were matched by their names: %s", someOf(matched))
	}
}

// pairPrinted minds that a command which was printed as measured has ended with status 0.
func (m *matching) pairPrinted(base, head *report.Case) (paired bool) {
	if base.Params[report.ExitStatusParam] != "" {
		return false
	}
	if status := head.Params[report.ExitStatusParam]; status != "" {
		if base.Status != report.Measured {
			return false
		}
		m.fail(base, base.Identity, "it ends with status "+status+", and in base with 0")
	}
	m.pair(base, head)
	return true
}

func (m *matching) unpaired(side int, cases []*report.Case) []*report.Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *report.Case) bool { return m.partners[side][c] != nil })
}

// only returns the case that fits, or nil if none or several do.
func only(cases []*report.Case, fits func(*report.Case) bool) *report.Case {
	i := slices.IndexFunc(cases, fits)
	if i < 0 || slices.ContainsFunc(cases[i+1:], fits) {
		return nil
	}
	return cases[i]
}

// couldBe reports whether a printed case could be a namesake that is known in full.
func (o omission) couldBe(printed, full *report.Case) bool {
	if o.params && printed.Group == full.Group && len(printed.Params) == 0 {
		return true
	}
	return o.group && maps.Equal(printed.Params, full.Params) && dotted.Shortens(printed.Group, full.Group)
}
