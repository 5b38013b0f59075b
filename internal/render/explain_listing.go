package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/units"
)

// An explanationRoom says how much of an explanation an output has space for. The page and the JSON have all of it.
type explanationRoom struct {
	// causes are the leading metric's, and otherCauses those of each of the others. parts are the rows below one.
	causes, otherCauses, parts int
	findings, sites            int
	edits, lines               int
}

var (
	screenRoom   = explanationRoom{causes: 4, otherCauses: 1, parts: 1, findings: 3, sites: 2, edits: 2, lines: 4}
	markdownRoom = explanationRoom{causes: 10, otherCauses: 10, parts: 3, findings: 10, sites: 5, edits: 10, lines: 20}
)

// A listing is a remark on some lines of source, laid out in columns.
type listing struct {
	title string
	lines []string
}

// widestSource keeps a line of source, with the columns before it, within a wide terminal.
const widestSource = 88

func sourceText(text string) string { return oneLine(strings.ReplaceAll(text, "\t", " ")) }

func clipSource(text string) string {
	text = sourceText(text)
	if utf8.RuneCountInString(text) <= widestSource {
		return text
	}
	return string([]rune(text)[:widestSource-1]) + "…"
}

// columnWidth is the number of characters in the longest of some cells.
func columnWidth[T any](items []T, cell func(T) string) (width int) {
	for _, item := range items {
		width = max(width, utf8.RuneCountInString(cell(item)))
	}
	return width
}

func (r explanationRoom) findingListings(c explain.Case, name func(string) string) (all []listing) {
	for _, f := range c.Compiler[:min(len(c.Compiler), r.findings)] {
		l := listing{title: decisionPhrase(f, name) + ": " + findingFigures(f)}
		if reason := findingReason(f); reason != "" {
			l.lines = append(l.lines, oneLine(reason))
		}
		shown := f.Sites[:min(len(f.Sites), r.sites)]
		place := func(s explain.Site) string { return oneLine(linePlace(s.File, s.Line)) }
		width := columnWidth(shown, place)
		for _, site := range shown {
			l.lines = append(l.lines, fmt.Sprintf("%-*s  %s", width, place(site), clipSource(site.Source)))
			if site.Detail != "" {
				l.lines = append(l.lines, fmt.Sprintf("%*s  ↳ %s", width, "", clipSource(site.Detail)))
			}
		}
		if rest := len(f.Sites) - len(shown); rest > 0 {
			l.lines = append(l.lines, "and "+count(rest, "more line"))
		}
		all = append(all, l)
	}
	if rest := len(c.Compiler) - len(all); rest > 0 {
		all = append(all, listing{title: "and " + count(rest, "more finding") + ", on the page"})
	}
	return all
}

func editsHeading(m explain.Metric) string {
	what := costNames[m.Unit]
	if m.Unit != units.Time {
		what = strings.ToLower(what)
	}
	return "Changed lines, by " + what + " with what they call"
}

func (r explanationRoom) editListings(m explain.Metric, name func(string) string) (all []listing) {
	for _, e := range m.Edits[:min(len(m.Edits), r.edits)] {
		l := listing{title: name(e.Function) + ", " + name(editPlace(e)) + ": " + editFigures(e, m.Unit)}
		shown := costliestLines(e.Lines, r.lines)
		cost := func(line explain.Line) string { return lineCost(line, m.Unit) }
		costWidth := columnWidth(shown, cost)
		numberWidth := columnWidth(shown, func(line explain.Line) string { return fmt.Sprint(line.Number) })
		for _, line := range shown {
			l.lines = append(l.lines, fmt.Sprintf("%s %*d  %*s  %s",
				diffSign(line), numberWidth, line.Number, costWidth, cost(line), clipSource(line.Source)))
		}
		if rest := len(e.Lines) - len(shown); rest > 0 {
			l.lines = append(l.lines, "  and "+count(rest, "more line"))
		}
		all = append(all, l)
	}
	if rest := len(m.Edits) - len(all); rest > 0 {
		all = append(all, listing{title: "and " + count(rest, "more change") + ", on the page"})
	}
	return all
}

// costliestLines keeps the order of the lines that it picks.
func costliestLines(lines []explain.Line, most int) []explain.Line {
	byCost := slices.Clone(lines)
	slices.SortStableFunc(byCost, func(a, b explain.Line) int { return cmp.Compare(b.Cost, a.Cost) })
	picked := byCost[:min(len(lines), most)]
	return slices.DeleteFunc(slices.Clone(lines), func(line explain.Line) bool { return !slices.Contains(picked, line) })
}

func (t *terminal) listings(heading string, all []listing) {
	if len(all) == 0 {
		return
	}
	t.printf("\n%s\n", t.paint(bold, heading))
	for _, l := range all {
		t.printf("%s\n", strings.Join(slices.Concat([]string{l.title}, l.lines), "\n    "))
	}
}

// listings writes the lines as code in a language.
func (m *markdown) listings(heading, language string, all []listing) {
	if len(all) == 0 {
		return
	}
	m.printf("#### %s\n\n", heading)
	for _, l := range all {
		m.printf("%s\n\n", l.title)
		if len(l.lines) > 0 {
			text, ticks := m.quotable(strings.Join(l.lines, "\n"))
			m.printf("%s%s\n%s\n%[1]s\n\n", "``"+ticks, language, text)
		}
	}
}
