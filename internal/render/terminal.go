package render

// This file has the colours and the columns of all that is written for a terminal.

import (
	"bytes"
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

	// headlineStyles has a style for each tone of a headline.
	headlineStyles = map[string]lipgloss.Style{"good": good, "wary": wary.Bold(true), "bad": bad}

	tones = map[compare.Verdict]lipgloss.Style{
		compare.Worse: bad, compare.Failed: bad, compare.Better: good, compare.Unsure: wary, compare.Unmeasured: wary,
	}
)

// widest is the most that a column may take.
const widest = 60

// width spares most cells the slow, general way.
func width(cell string) (n int) {
	for _, r := range cell {
		n++
		if r < ' ' || r > '~' && !strings.ContainsRune("…µ×÷→↳", r) {
			return lipgloss.Width(cell)
		}
	}
	return n
}

// writeGrid aligns cells in columns, those given to the right. The last cell of a short row runs on past its column.
func writeGrid(out *strings.Builder, grid [][]string, right ...int) {
	widths := make([]int, len(grid[0]))
	for _, cells := range grid {
		for i, cell := range cells {
			runsOn := i == len(cells)-1 && len(cells) < len(widths)
			if n := width(cell); n <= widest && !runsOn {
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
