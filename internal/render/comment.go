package render

// This file has the analysis in Markdown, whole or cut to the size of a pull request's comment.

import (
	"slices"
	"sort"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// These bound what comes before the table, so that the regressions always have room.
const (
	openNotes    = 3
	commentNotes = 10
	commentText  = 1000
	openPackages = 8
)

// shortestRow is less than the bytes of any row of a table.
const shortestRow = 16

// Markdown is the analysis for GitHub or GitLab: the conclusion, what fails the gate or changed, counts by
// package, and then the other benchmarks, folded. With everything set, all are in one table, with every detail.
func Markdown(a *compare.Analysis, everything bool) []byte {
	d := newDigest(a)
	if !everything {
		f := newFolded(d, 0, len(d.Notes))
		return []byte(f.with(len(f.entries)))
	}
	var out markdown
	out.conclusion(d)
	out.notes(d.Notes)
	out.section(d, new(table), d.entries, full)
	out.packages(d.packages(len(d.entries) + 1))
	return []byte(out.String())
}

// Comment is Markdown of at most limit bytes. Benchmarks that do not fit are dropped
// from the end and counted. It is empty if not even the conclusion fits.
func Comment(a *compare.Analysis, limit int) string {
	f := newFolded(newDigest(a), commentText, commentNotes)
	most := min(len(f.entries), max(0, limit)/shortestRow)
	if most == len(f.entries) {
		if whole := f.with(most); len(whole) <= limit {
			return whole
		}
	}
	tooMany := sort.Search(most, func(n int) bool { return len(f.with(n)) > limit })
	if tooMany == 0 {
		return ""
	}
	return f.with(tooMany - 1)
}

// A folded is a report that shows its highlights, and hides the rest behind a click.
type folded struct {
	digest *digest
	// top is all that comes before the first table.
	top string
	// longest is as in markdown.
	longest int
	// entries begins with those that are not folded, which open counts.
	entries []entry
	open    int
}

// newFolded keeps at most so many of the analysis's notes.
func newFolded(d *digest, longest, notes int) *folded {
	top := markdown{longest: longest}
	top.conclusion(d)
	kept := d.Notes[:min(len(d.Notes), notes)]
	top.notes(kept[:min(len(kept), openNotes)])
	if len(kept) > openNotes {
		top.printf("<details><summary>%s</summary>\n\n", count(len(d.Notes)-openNotes, "more note"))
		top.notes(kept[openNotes:])
		if more := len(d.Notes) - len(kept); more > 0 {
			top.printf("> And %d more.\n\n", more)
		}
		top.WriteString("</details>\n\n")
	}
	shown, rest := d.highlights(mostHighlights)
	return &folded{digest: d, top: top.String(), longest: longest, entries: append(shown, rest...), open: len(shown)}
}

// with writes the report with its first n benchmarks.
func (f *folded) with(n int) string {
	out := markdown{longest: f.longest}
	out.WriteString(f.top)
	// The two sections share their footnotes' numbers.
	var t table
	open := min(n, f.open)
	level := brief
	if f.open <= mostNamed {
		level = usual
	}
	out.section(f.digest, &t, f.entries[:open], level)
	if len(f.entries) > mostHighlights {
		out.packages(f.digest.packages(openPackages))
	}
	if hidden := f.entries[open:n]; len(hidden) > 0 {
		out.printf("<details><summary>%s: %s</summary>\n\n", foldTitle(open, len(hidden)), tallyOf(hidden))
		out.section(f.digest, &t, hidden, usual)
		out.WriteString("</details>\n\n")
	}
	if dropped := f.entries[n:]; len(dropped) > 0 {
		out.printf("**%s did not fit:** %s.\n\n", count(len(dropped), "benchmark"), tallyOf(dropped))
	}
	return out.String()
}

func foldTitle(open, hidden int) string {
	if open == 0 {
		return count(hidden, "benchmark")
	}
	return count(hidden, "more benchmark")
}

func (m *markdown) conclusion(d *digest) {
	m.printf("### %s\n\n", m.prose(d.headline))
	for _, line := range d.details {
		m.printf("%s\n\n", m.prose(line))
	}
	for _, step := range d.steps {
		// Such a command would leave a comment no room, and could not be run if it were cut.
		if m.longest > 0 && len(step.command) > 2*m.longest {
			continue
		}
		m.printf("%s\n\n", step.lead)
		m.commands([]string{step.command})
		m.WriteString("\n")
	}
	if d.Base.Label == "" {
		m.printf("Head is %s", m.code(label(d.Head)))
	} else {
		m.printf("Base is %s, head is %s", m.code(label(d.Base)), m.code(label(d.Head)))
	}
	if d.group != "" {
		m.printf(", in %s", m.code(d.group))
	}
	m.WriteString(".\n\n")
}

// section adds entries to a table, and writes the lines and footnotes that are new.
func (m *markdown) section(d *digest, t *table, entries []entry, level detail) {
	if len(entries) == 0 {
		return
	}
	lines, notes := len(t.lines), len(t.footnotes)
	for _, e := range entries {
		t.add(d, e, e.name(), level)
	}
	m.table(t.lines[lines:], level)
	for i := notes; i < len(t.footnotes); i++ {
		m.footnote(i+1, t.footnotes[i])
	}
	m.WriteString("\n")
}

func (m *markdown) table(lines []line, level detail) {
	columns := columnsFor(lines, level)
	if slices.ContainsFunc(lines, func(l line) bool { return m.lineNotes(l) != "" }) {
		columns = append(columns, column{heading: "notes", cell: m.lineNotes})
	}
	headings, rule := []string{"verdict", "benchmark"}, "|:--|:--|"
	for _, c := range columns {
		headings = append(headings, c.heading)
		if c.figure {
			rule += "--:|"
		} else {
			rule += ":--|"
		}
	}
	var rows [][]string
	for _, l := range lines {
		rows = append(rows, m.cells(l, columns))
	}
	m.grid(headings, rule, rows)
}

func (m *markdown) lineNotes(l line) string {
	return spaced(strings.ReplaceAll(l.references(), "][", "] ["), l.remark, m.words(l.findings))
}

func (m *markdown) cells(l line, columns []column) []string {
	stress := func(cell string) string {
		if cell == "" || l.verdict != compare.Worse && l.verdict != compare.Failed {
			return cell
		}
		return "**" + cell + "**"
	}
	cells := []string{stress(m.words(l.label())), furtherMark}
	if !l.further {
		cells[1] = m.code(l.name)
	}
	for _, c := range columns {
		cell := c.cell(l)
		if c.is(changeColumn) {
			cell = stress(cell)
		} else if c.is(metricColumn) || c.is(throughputColumn) {
			cell = m.words(cell)
		}
		cells = append(cells, cell)
	}
	return cells
}

func (m *markdown) packages(counts []packageCount) {
	if len(counts) == 0 {
		return
	}
	headings, rows := packageGrid(counts, m.prose)
	m.grid(headings, "|:--|"+strings.Repeat("--:|", len(headings)-1), rows)
	m.WriteString("\n")
}
