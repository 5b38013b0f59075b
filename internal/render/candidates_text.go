package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/compare"
)

// CandidatesText is the table of several candidates for a terminal. If not every benchmark fits
// the screen, it has those that changed most in each candidate. It begins and ends with the headline.
//
// A benchmark has a row for its primary metric, and one for each other metric that changed. Base is measured anew
// beside each candidate, so its column has the middle one of those figures. The column "best" names a candidate that
// is better than base and ahead of all others in that row, whether or not it passes the gate.
func CandidatesText(set *compare.CandidateSet, screen Screen) []byte {
	screen = screen.withDefaults()
	s := newSetDigest(set)
	if screen.Full {
		return []byte(s.text(screen, s.benchmarks, s.notes(true)))
	}
	if len(s.benchmarks) < screen.Lines {
		if text := s.text(screen, s.benchmarks, s.fewNotes(mostNamed)); screen.holds(text) {
			return []byte(text)
		}
	}
	for room := mostHighlights; ; room-- {
		if text := s.text(screen, s.highlights(room), s.fewNotes(1+room/4)); screen.holds(text) || room == 1 {
			return []byte(text)
		}
	}
}

func (s *setDigest) text(screen Screen, benchmarks []setBenchmark, notes []prose) string {
	out := &terminal{colour: screen.Colour}
	headline := out.paint(headlineStyles[s.tone()], s.headline().plain())
	out.printf("%s\n\n", headline)
	out.printf("%s  %s\n", out.paint(faint, "base"), oneLine(s.set.Base))
	if s.group != "" {
		out.printf("%s    %s\n", out.paint(faint, "in"), oneLine(s.group))
	}
	for _, note := range notes {
		out.printf("%s  %s\n", out.paint(wary, "note"), note.plain())
	}
	s.writeTable(out, screen, s.rows(benchmarks))
	if line := s.notShown(len(benchmarks)); line != "" {
		out.printf("%s\n", out.paint(faint, line))
	}

	out.WriteString("\n")
	summary := [][]string{}
	for _, c := range s.candidates {
		lines := []string{c.verdict().plain()}
		if c.label != oneLine(c.Name) {
			lines = slices.Insert(lines, 0, oneLine(c.Name))
		}
		if len(benchmarks) < len(s.benchmarks) && c.counts() != "" {
			lines = append(lines, out.paint(faint, c.counts()))
		}
		label := out.paint(bold, c.label)
		for _, line := range lines {
			summary = append(summary, []string{label, line})
			label = ""
		}
	}
	writeGrid(&out.Builder, summary)
	out.WriteString("\n")
	for _, line := range s.closing() {
		out.printf("%s\n", line.plain())
	}
	out.printf("%s\n", headline)
	return out.String()
}

// writeTable puts the intervals below the changes if the screen is too narrow for both.
// If that is not enough, the last candidates go on in a further table.
func (s *setDigest) writeTable(out *terminal, screen Screen, rows []setRow) {
	if len(rows) == 0 {
		return
	}
	fits := func(text string) bool { return lipgloss.Width(text) <= screen.Columns }
	for columns := s.columns(); len(columns) > 0; {
		taken := len(columns)
		text := s.grid(screen, rows, columns, false)
		if !fits(text) {
			text = s.grid(screen, rows, columns, true)
		}
		// A table of one candidate compares nothing, so two stay together even if their lines wrap.
		for !fits(text) && taken > 2 {
			taken--
			text = s.grid(screen, rows, columns[:taken], true)
		}
		out.printf("\n%s", text)
		columns = columns[taken:]
	}
}

// grid is the table for some of the candidates. In a stacked one, a row may take further lines.
func (s *setDigest) grid(screen Screen, rows []setRow, columns []int, stacked bool) string {
	out := &terminal{colour: screen.Colour}
	headings := []string{"benchmark", "metric", "base"}
	var lines [][]string
	for _, r := range rows {
		lines = append(lines, []string{oneLine(r.name), oneLine(r.metric), r.base}, []string{"", "", ""})
	}
	for _, i := range columns {
		headings = append(headings, s.candidates[i].label)
		for k, change := range alignedChanges(out, rows, i) {
			cell := rows[k].cells[i]
			interval := out.paint(faint, spaced(cell.interval, cell.remark))
			// A word as short as "exact" is not worth a line.
			if !stacked || width(interval) <= len("exact") {
				change, interval = change+"  "+interval, ""
			}
			lines[2*k] = append(lines[2*k], change)
			lines[2*k+1] = append(lines[2*k+1], interval)
		}
	}
	if anyBest(rows) {
		headings = append(headings, "best")
		for k, r := range rows {
			lines[2*k] = append(lines[2*k], r.best)
		}
	}
	var kept [][]string
	for _, line := range lines {
		// A long name gets a line of its own, or it would push its figures out of their columns.
		if width(line[0]) > widest || stacked && width(line[0]) > screen.Columns/4 {
			kept = append(kept, []string{line[0]})
			line[0] = ""
		}
		if strings.TrimSpace(strings.Join(line, "")) != "" {
			kept = append(kept, line)
		}
	}
	out.grid(headings, kept, 2)
	return out.String()
}

// alignedChanges returns one candidate's verdicts with their changes, all of one width.
func alignedChanges(out *terminal, rows []setRow, candidate int) (cells []string) {
	most := 0
	for _, r := range rows {
		cell := r.cells[candidate]
		most = max(most, width(spaced(oneLine(cell.label()), cell.change)))
	}
	for _, r := range rows {
		cell := r.cells[candidate]
		verdict := oneLine(cell.label())
		gap := strings.Repeat(" ", most-width(verdict)-width(cell.change))
		cells = append(cells, out.paint(tones[cell.verdict], verdict)+gap+out.paint(tones[cell.verdict], cell.change))
	}
	return cells
}
