package format

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

var (
	nameTitles  = []string{"name", "benchmark", "benchmark name", "benchmark_name", "test", "case"}
	valueTitles = []string{"value", "score", "result", "time", "duration", "latency", "elapsed", "mean", "median"}
	// runTitles tell the process that a row came from.
	runTitles = []string{"run", "process", "fork", "trial"}
	// idleTitles are columns that may differ between the samples of one case.
	idleTitles = []string{"sample", "iteration", "iterations", "repeat", "date", "timestamp"}
	// titleUnit matches "time (ms)", "time [ms]" and "time_ms".
	titleUnit = regexp.MustCompile(`^(\pL+)(?: ?[(\[](.+)[)\]]|[_ ](ns|us|ms|s|seconds|bytes))?$`)
)

func (t *table) valueColumn() int {
	for _, title := range valueTitles {
		for i, cell := range t.header {
			if match := titleUnit.FindStringSubmatch(cell); match != nil && match[1] == title {
				return i
			}
		}
	}
	return -1
}

// plainColumns are a plain table's columns by their role, or -1.
type plainColumns struct {
	name, value, unit, group, run, mode, samples, margin int
	params, others, idle                                 []int
	defaultUnit                                          string
}

func (t *table) plainColumns() plainColumns {
	if t.header == nil {
		return plainColumns{name: 0, value: 1, unit: 2, group: -1, run: -1, mode: -1, samples: -1, margin: -1}
	}
	c := plainColumns{
		name: t.find(nameTitles), value: t.valueColumn(), unit: t.find([]string{"unit", "units"}), group: t.find([]string{"group", "suite", "package"}),
		run: t.find(runTitles), mode: t.find([]string{"mode"}), samples: t.find([]string{"samples"}), margin: t.find([]string{"score error (99.9%)", "score error (99,9%)"}),
	}
	if match := titleUnit.FindStringSubmatch(t.Titles[c.value]); match != nil {
		c.defaultUnit = match[2] + match[3]
		t.checkNames(t.First-1, c.defaultUnit)
	}
	for i, title := range t.header {
		if strings.HasPrefix(title, "param:") {
			c.params = append(c.params, i)
		} else if title == "" || c.margin >= 0 || slices.Contains([]int{c.name, c.value, c.unit, c.group, c.run, c.mode}, i) {
			continue
		} else if slices.Contains(idleTitles, title) {
			c.idle = append(c.idle, i)
		} else {
			c.others = append(c.others, i)
		}
	}
	return c
}

// A plainCase gathers the rows of one name.
type plainCase struct {
	report.Case
	line   int
	others []string
	runs   map[string]uint32
}

// holdRow counts the nth case of a table, which keeps its first row until the table ends.
func (t *table) holdRow(c *plainCase, n int, cells []string) {
	t.within(c.line, limit.Cases, n)
	t.within(c.line, limit.CaseWidth, len(c.Params))
	t.hold(c.line, caseSize+entrySize*(len(c.Params)+len(c.others))+listSize(cells))
}

// readPlain takes the rows of one name as its samples. It also reads the CSV that JMH itself writes.
func (t *table) readPlain() {
	columns := t.plainColumns()
	mark := t.decimalMark(columns.value)
	var order []*plainCase
	cases := map[string]*plainCase{}
	for line, cells := range t.rows(true) {
		if t.header == nil && (len(cells) > 3 || csvtable.LooksNumeric(cell(cells, 2))) {
			t.fail(report.ErrSyntax, line, "the row is more than a name, a value and a unit; a table with other columns needs a header")
		}
		next := t.plainRow(columns, cells)
		c := cases[next.ID()]
		// Each of JMH's rows is a whole result.
		if c == nil || columns.margin >= 0 {
			c, next.line = next, line
			cases[c.ID()], order = c, append(order, c)
			t.holdRow(c, len(order), cells)
		}
		for i, other := range next.others {
			if title := t.Titles[columns.others[i]]; other != c.others[i] {
				t.fail(report.ErrStructure, line, "%s is here and on line %d, with another %q. If that column tells cases apart, call it %q; if the rows are samples of one, remove it",
					c.Name, c.line, title, "param: "+title)
			}
		}
		t.addPlainValue(c, columns, line, cells, mark)
	}
	for _, i := range slices.Concat(columns.others, columns.idle) {
		t.warn(report.LeftOut, t.First-1, "the column %q was not read", t.Titles[i])
	}
	for _, c := range order {
		t.keep(c.line, c.Case)
	}
}

func (t *table) plainRow(columns plainColumns, cells []string) *plainCase {
	c := &plainCase{}
	c.Group, c.Name = textCell(cells, columns.group), textCell(cells, columns.name)
	for _, i := range columns.params {
		if value := textCell(cells, i); value != "" {
			c.Params = with(c.Params, strings.TrimSpace(t.Titles[i][len("param:"):]), value)
		}
	}
	if columns.margin >= 0 {
		c.Case = jmhCase(c.Name, cell(cells, columns.mode), c.Params)
	} else if columns.mode >= 0 {
		c.Params = with(c.Params, "mode", textCell(cells, columns.mode))
	}
	for _, i := range columns.others {
		c.others = append(c.others, cell(cells, i))
	}
	return c
}

func (t *table) addPlainValue(c *plainCase, columns plainColumns, line int, cells []string, mark byte) {
	value, unit := t.value(line, cell(cells, columns.value), mark)
	if value == nil {
		t.warn(report.LeftOut, line, "%s has no value here", c.Name)
		return
	}
	unit = cmp.Or(unit, cell(cells, columns.unit), columns.defaultUnit)
	t.checkNames(line, unit)
	if len(c.Metrics) == 0 {
		c.Metrics, c.runs = []report.Metric{t.guess(unit)}, map[string]uint32{}
		// JMH lists a profiler's figures as benchmarks of their own.
		if columns.margin >= 0 && strings.Contains(c.Source, ":") && unit != units.Bytes {
			c.Metrics[0].Direction = report.None
		}
	}
	m := &c.Metrics[0]
	factor, ok := units.Convert(unit, m.Unit)
	if !ok {
		t.fail(report.ErrStructure, line, "%s is in %q here, and in %q on line %d", c.Name, unit, m.Unit, c.line)
	}
	if columns.margin >= 0 {
		margin, _ := t.value(line, cell(cells, columns.margin), mark)
		count, _ := strconv.Atoi(cell(cells, columns.samples))
		m.Summary = jmhSummary(value, margin, max(0, count))
		return
	}
	run := cell(cells, columns.run)
	if run != "" && c.runs[run] == 0 {
		c.runs[strings.Clone(run)] = uint32(len(c.runs) + 1)
		t.hold(line, entrySize+len(run))
	}
	m.Samples.Add(report.Sample{Value: *value * factor, Process: c.runs[run]})
}
