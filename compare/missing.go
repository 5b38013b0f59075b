package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// This file finds the benchmarks that broke in head, where their harness's file does not say so.

// fail gives a case of base's a partner that has failed.
func (m *matching) fail(base *report.Case, id report.Identity, message string) {
	m.failures[base] = &report.Case{Identity: id, Source: base.Source, Status: report.Failed, Message: message}
}

// byExitStatus takes the commands whose runs end with another status in head than in base.
// They have not done the same work, so their times say nothing.
func (m *matching) byExitStatus() {
	if m.complete() {
		return
	}
	status := func(c *report.Case) string { return cmp.Or(c.Params[report.ExitStatusParam], "0") }
	if !slices.ContainsFunc(slices.Concat(m.alone(baseSide), m.alone(headSide)), func(c *report.Case) bool {
		return status(c) != "0"
	}) {
		return
	}
	for _, group := range m.groups(func(c *report.Case) string { return without(c.Identity, report.ExitStatusParam).ID() }) {
		i := slices.IndexFunc(group[headSide], func(c *report.Case) bool { return m.partners[headSide][c] == nil })
		if i < 0 || len(group[baseSide]) == 0 {
			continue
		}
		base, head := group[baseSide][0], group[headSide][i]
		switch {
		case head.Status != report.Measured || base.Status != report.Measured:
			if m.partners[baseSide][base] == nil {
				m.pair(base, head)
			}
		case status(head) == "0":
			m.notef(report.LeftOut, "%q ends with status %s in base and 0 in head, so its times were not compared",
				head.Name, status(base))
		default:
			if m.partners[baseSide][base] == nil {
				m.pair(base, head)
			}
			m.fail(base, base.Identity, fmt.Sprintf("it ends with status %s, and in base with %s", status(head), status(base)))
		}
	}
}

// byFailedName takes the failures of a log that names no module, as pytest's does, where base has the name once.
func (m *matching) byFailedName() {
	if m.complete() || !m.reads(headSide, "pytest-benchmark-text") {
		return
	}
	namesakes := map[string][]*report.Case{}
	for _, c := range m.alone(baseSide) {
		namesakes[c.Name] = append(namesakes[c.Name], c)
	}
	for _, c := range m.alone(headSide) {
		if bases := namesakes[c.Name]; c.Status == report.Failed && c.Group == "" && len(bases) == 1 {
			m.pair(bases[0], c)
			m.fail(bases[0], bases[0].Identity, c.Message)
		}
	}
}

// reads reports whether a side was read from a file in one of these formats.
func (m *matching) reads(side int, formats ...string) bool {
	return slices.ContainsFunc(m.sides[side].Context.Inputs, func(in report.Input) bool {
		return slices.ContainsFunc(strings.Split(in.Format, ", "), func(name string) bool {
			return slices.Contains(formats, name)
		})
	})
}

// dropStale finds the results in head's Criterion folder that base's run has left there.
// No two runs give the same times, and unlike a file's age that survives a copy.
func (m *matching) dropStale() map[*report.Case]bool {
	base, head := m.sides[baseSide].Context, m.sides[headSide].Context
	if !m.reads(headSide, "criterion-dir") || slices.Equal(base.Inputs, head.Inputs) {
		return nil
	}
	stale := map[*report.Case]bool{}
	var dropped []*report.Case
	for c := range m.cases(headSide) {
		if partner := m.partners[headSide][c]; partner != nil && c.Status == report.Measured && sameTimes(partner, c) {
			stale[c] = true
			dropped = append(dropped, c)
			m.unpair(headSide, c)
		}
	}
	if len(dropped) > 0 {
		m.notes.Addf(report.Suspect, "head has no run of its own for %s, but the very samples of base. Criterion "+
			"keeps the last results of a benchmark that has panicked or was removed, renamed or not run, "+
			"and copies each run to the baseline that it saves", someOf(dropped))
	}
	return stale
}

func sameTimes(a, b *report.Case) bool {
	if len(a.Metrics) == 0 || len(b.Metrics) == 0 || a.Metrics[0].Unit != units.Time {
		return false
	}
	// A custom measurement, such as a count of instructions, may well be the same in every sample of every run.
	values := a.Metrics[0].Samples.Value
	return len(values) > 1 && slices.Equal(values, b.Metrics[0].Samples.Value) && slices.Min(values) != slices.Max(values)
}

// explainMissing is for the harnesses that leave a benchmark out of their file if it throws.
// apart has the cases that head has in another form.
func (m *matching) explainMissing(apart map[*report.Case]bool) {
	var jmh, pytest []*report.Case
	for _, c := range m.alone(baseSide) {
		switch {
		case apart[c] || c.Status != report.Measured:
		case slices.Contains([]string{"thrpt", "avgt", "sample", "ss"}, c.Params["mode"]):
			jmh = append(jmh, c)
		case strings.Contains(c.Group+"::", ".py::"):
			pytest = append(pytest, c)
		}
	}
	// tare's own reports have what failed, and so do the harnesses' logs.
	if m.reads(headSide, "jmh", "jmh-csv", "csv", "bencher-csv") && !m.reads(headSide, "jmh-text") {
		if jmh = m.failHoles(jmh); len(jmh) > 0 {
			m.noteMissing(jmh, "JMH", "run JMH with -foe true")
		}
	}
	if m.reads(headSide, "pytest-benchmark") && !m.reads(headSide, "pytest-benchmark-text") && len(pytest) > 0 {
		m.noteMissing(pytest, "pytest-benchmark", "heed pytest's exit status")
	}
}

func (m *matching) noteMissing(cases []*report.Case, harness, remedy string) {
	m.notes.Addf(report.Suspect, "head lacks %[1]s, which may have thrown: %[2]s leaves out of its results what throws, "+
		"just as what was removed. To know, put its log into one folder with head's file, or %[3]s; "+
		"--fail-on removed fails the gate on either", someOf(cases), harness, remedy)
}

// failHoles fails the cases that must have thrown, and returns the others. JMH runs every combination of the values
// of its parameters, so one that is missing while each of its values is there was not removed.
func (m *matching) failHoles(missing []*report.Case) []*report.Case {
	type value struct{ group, name, mode, threads, param, value string }
	valueOf := func(c *report.Case, param string) value {
		return value{c.Group, c.Name, c.Params["mode"], c.Trait(report.ThreadsTrait), param, c.Params[param]}
	}
	if len(missing) == 0 {
		return nil
	}
	run := map[value]int{}
	for c := range m.cases(headSide) {
		params := c.Undistinguished(report.Traits()...).Params
		for param := range params {
			run[valueOf(c, param)] = len(params)
		}
	}
	return slices.DeleteFunc(missing, func(c *report.Case) bool {
		params := c.Undistinguished(report.Traits()...).Params
		// The mode and two parameters, with none added in head.
		hole := len(params) > 2 && len(params) == len(c.Params)
		for param := range params {
			hole = hole && run[valueOf(c, param)] == len(params)
		}
		if hole {
			m.fail(c, c.Identity, "JMH ran the other combinations of these parameters, and leaves out one that throws")
		}
		return hole
	})
}

// someOf names the first few cases.
func someOf(cases []*report.Case) string {
	const most = 3
	var names []string
	for _, c := range cases[:min(most, len(cases))] {
		names = append(names, strings.TrimPrefix(c.ID(), `"" `))
	}
	if len(cases) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(cases)-most)
	}
	return strings.Join(names, ", ")
}
