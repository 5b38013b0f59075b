package render

// This file fits a table to the width of a terminal.

import (
	"slices"
	"strings"
)

func (r *textReport) table(lines []line, level detail) {
	if len(lines) == 0 {
		return
	}
	columns, nameWidth := columnsFor(lines, level), widest
	if level != full {
		columns, nameWidth = r.fitColumns(lines, columns)
	}
	headings := []string{"verdict", "benchmark"}
	var numbers []int
	for _, c := range columns {
		if c.figure {
			numbers = append(numbers, len(headings))
		}
		headings = append(headings, c.heading)
	}
	var rows [][]string
	for _, l := range lines {
		rows = append(rows, r.cells(l, columns, nameWidth)...)
	}
	r.WriteString("\n")
	r.grid(append(headings, ""), rows, numbers...)
}

// fitColumns returns the columns that the screen has room for, and the width that they leave for names.
func (r *textReport) fitColumns(lines []line, columns []column) (kept []column, nameWidth int) {
	needs := func(c column) int {
		most := width(c.heading)
		for _, l := range lines {
			most = max(most, width(c.cell(l)))
		}
		return min(most, widest) + len("  ")
	}
	nameWidth = r.screen.Columns - needs(column{heading: "verdict", cell: line.label}) - needs(column{cell: line.references})
	for _, c := range columns {
		nameWidth -= needs(c)
	}
	names := needs(column{heading: "benchmark", cell: line.indentedName})
	// The method gives way to any name, and the throughput only on a screen that leaves none its place.
	const shortName = 20
	for _, spare := range []struct {
		column
		wanted int
	}{{methodColumn, names}, {throughputColumn, min(names, shortName)}} {
		if i := slices.IndexFunc(columns, spare.is); i >= 0 && nameWidth < spare.wanted {
			nameWidth += needs(spare.column)
			columns = slices.Delete(columns, i, i+1)
		}
	}
	return columns, min(widest, max(nameWidth, len("benchmark")))
}

func (l line) indentedName() string {
	if l.further {
		return strings.Repeat("  ", l.depth+1) + furtherMark
	}
	return strings.Repeat("  ", l.depth) + oneLine(l.name)
}

// cells returns a line as one row of the grid, or as two if its name would push the figures out of their columns.
func (r *textReport) cells(l line, columns []column, nameWidth int) (rows [][]string) {
	name := l.indentedName()
	if l.heading {
		return [][]string{{"", r.paint(bold, name)}}
	}
	cells := []string{r.paint(tones[l.verdict], oneLine(l.label())), name}
	if width(name) > nameWidth {
		rows = append(rows, cells)
		cells = []string{"", ""}
	}
	for _, c := range columns {
		cell := oneLine(c.cell(l))
		if c.is(changeColumn) {
			cell = r.paint(tones[l.verdict], cell)
		} else if c.is(methodColumn) {
			cell = r.paint(faint, cell)
		}
		cells = append(cells, cell)
	}
	notes := spaced(r.paint(faint, l.references()), l.remark, r.paint(wary, oneLine(l.findings)))
	return append(rows, append(cells, notes))
}

// spaced joins the texts that are not empty.
func spaced(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}
