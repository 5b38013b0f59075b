package render

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/compare"
)

var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	bad   = bold.Foreground(lipgloss.Red)
	good  = bold.Foreground(lipgloss.Green)
	wary  = lipgloss.NewStyle().Foreground(lipgloss.Yellow)

	tones = map[compare.Verdict]lipgloss.Style{
		compare.Worse: bad, compare.Failed: bad, compare.Better: good, compare.Unsure: wary, compare.Unmeasured: wary,
	}
)

// widest is the most that a column may take.
const widest = 60

// Text is the analysis for a terminal.
func Text(a *compare.Analysis, colour bool) []byte {
	paint := func(style lipgloss.Style, text string) string {
		if !colour || text == "" {
			return text
		}
		return style.Render(text)
	}
	var out strings.Builder
	t := newTable(a, true)
	mood := map[string]lipgloss.Style{"good": good, "wary": wary.Bold(true), "bad": bad}[tone(a)]
	fmt.Fprintln(&out, paint(mood, headline(a)))
	for _, line := range details(a) {
		fmt.Fprintln(&out, oneLine(line))
	}
	fmt.Fprintln(&out)
	for _, fact := range [][2]string{{"base", label(a.Base)}, {"head", label(a.Head)}, {"in  ", t.group}} {
		if fact[1] != "" {
			fmt.Fprintln(&out, paint(faint, fact[0]), "", oneLine(fact[1]))
		}
	}
	for _, note := range a.Notes.Texts() {
		fmt.Fprintln(&out, paint(wary, "note"), "", oneLine(note))
	}
	if len(t.rows) == 0 {
		return []byte(out.String())
	}
	fmt.Fprintln(&out)

	grid := [][]string{nil}
	for _, heading := range headings {
		if heading == "notes" {
			heading = ""
		}
		grid[0] = append(grid[0], paint(faint, heading))
	}
	for _, r := range t.rows {
		name := strings.Repeat("  ", r.depth) + oneLine(r.tagged())
		if r.heading {
			grid = append(grid, []string{"", paint(bold, name)})
			continue
		} else if r.verdict == "" && r.tone != compare.Worse && r.tone != compare.Better {
			name = paint(faint, name)
		}
		verdict := paint(tones[r.verdict], r.label())
		// A long name gets a line of its own, or it would push its figures out of their columns.
		if width(name) > widest {
			grid, verdict, name = append(grid, []string{verdict, name}), "", ""
		}
		grid = append(grid, []string{
			verdict, name, r.base, r.head, paint(tones[r.tone], r.change),
			r.interval, paint(faint, r.method), paint(faint, r.references()) + paint(wary, r.findings),
		})
	}
	writeGrid(&out, grid, 2, 3, 4)

	if len(t.footnotes) > 0 {
		fmt.Fprintln(&out)
	}
	for i, note := range t.footnotes {
		fmt.Fprintln(&out, paint(faint, fmt.Sprintf("[%d]", i+1)), strings.ReplaceAll(Plain(note), "\n", "\n    "))
	}
	if commands := explainCommands(a); len(commands) > 0 {
		fmt.Fprintf(&out, "\n%s\n  %s\n", paint(faint, explainLead), strings.Join(commands, "\n  "))
	}
	return []byte(out.String())
}

// width spares most cells the slow, general way.
func width(cell string) (n int) {
	for _, r := range cell {
		if n++; r < ' ' || r > '~' && r != '…' && r != 'µ' && r != '×' {
			return lipgloss.Width(cell)
		}
	}
	return n
}

// writeGrid aligns cells in columns, those given to the right.
func writeGrid(out *strings.Builder, grid [][]string, right ...int) {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for i, cell := range cells {
			if n := width(cell); n <= widest {
				widths[i] = max(widths[i], n)
			}
		}
	}
	var line []byte
	for _, cells := range grid {
		line = line[:0]
		for i, cell := range cells {
			gap := strings.Repeat(" ", max(0, widths[i]-width(cell)))
			if slices.Contains(right, i) {
				cell, gap = gap, cell
			}
			line = append(append(append(line, cell...), gap...), "  "...)
		}
		out.Write(append(bytes.TrimRight(line, " "), '\n'))
	}
}
