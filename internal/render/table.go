package render

import (
	"fmt"
	"slices"
	"strings"
)

// A table is some of a digest's entries as lines with footnotes, for the terminal and for Markdown.
type table struct {
	lines     []line
	footnotes []string
	// numbers has each footnote's number, from 1.
	numbers map[string]int
	// suites are those of the latest line.
	suites []string
}

// A line is a row, or the heading of a suite.
type line struct {
	row
	// name is set on a case's first line, and on a heading.
	name string
	// further marks the lines of a case after its first.
	further  bool
	notes    []int
	findings string
	// depth is how many suites a line lies within.
	heading bool
	depth   int
}

// A detail says how much a table tells of each case.
type detail int

const (
	// brief has what it takes to act on a verdict.
	brief detail = iota
	// usual adds how a case was measured, and the whole way from the change to a case that is news.
	usual
	// full has that way for every case.
	full
)

// furtherMark stands for the name on the lines of a case after its first.
const furtherMark = "↳"

// briefRows is the most rows that a case has in a brief table.
const briefRows = 3

func (l line) references() string {
	var text strings.Builder
	for _, n := range l.notes {
		fmt.Fprintf(&text, "[%d]", n)
	}
	return text.String()
}

// add gives a case its lines, under a name.
func (t *table) add(d *digest, e entry, name string, level detail) {
	rows := d.rows(e)
	if level == brief {
		rows = rows[:min(len(rows), briefRows)]
	}
	first := line{row: rows[0], name: tagged(name, e.Case), findings: findings(e.Case), depth: len(t.suites)}
	for _, note := range e.notes(level) {
		first.notes = append(first.notes, t.footnote(note))
	}
	t.lines = append(t.lines, first)
	for _, r := range rows[1:] {
		if r.method == first.method {
			r.method = ""
		}
		t.lines = append(t.lines, line{row: r, further: true, depth: first.depth})
	}
}

// footnote returns a note's number. Equal notes share one.
func (t *table) footnote(note string) int {
	if t.numbers == nil {
		t.numbers = map[string]int{}
	}
	if t.numbers[note] == 0 {
		t.footnotes = append(t.footnotes, note)
		t.numbers[note] = len(t.footnotes)
	}
	return t.numbers[note]
}

func (e entry) notes(level detail) []string {
	notes := caseNotes(e.Case)
	if level != brief {
		notes = append(notes, methodNotes(e.Case)...)
	}
	// Whoever is held up by a benchmark wants to know what it has to do with their change.
	holdsUp := e.blocks || e.standing <= excused
	if holdsUp || level == full {
		short := level == brief || level == usual && !e.standing.isNews()
		notes = append(notes, selectionNote(e.Case, short))
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// A column is one of a table's, after the verdict and the name.
type column struct {
	heading string
	cell    func(line) string
	// figure marks a column of numbers, which are aligned to the right.
	figure bool
}

var (
	metricColumn     = column{"metric", func(l line) string { return l.metric }, false}
	baseColumn       = column{"base", func(l line) string { return l.base }, true}
	headColumn       = column{"head", func(l line) string { return l.head }, true}
	changeColumn     = column{"change", func(l line) string { return l.change }, true}
	intervalColumn   = column{"95% interval", func(l line) string { return l.interval }, false}
	throughputColumn = column{"throughput", func(l line) string { return l.throughput }, false}
	methodColumn     = column{"method", func(l line) string { return l.method }, false}
)

// columnsFor returns the columns in which some line has anything.
func columnsFor(lines []line, level detail) []column {
	columns := []column{metricColumn, baseColumn, headColumn, changeColumn, intervalColumn, throughputColumn}
	if level != brief {
		columns = append(columns, methodColumn)
	}
	return slices.DeleteFunc(columns, func(c column) bool {
		return !slices.ContainsFunc(lines, func(l line) bool { return c.cell(l) != "" })
	})
}

func (c column) is(other column) bool { return c.heading == other.heading }
