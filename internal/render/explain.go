package render

import (
	"fmt"
	"math"
	"slices"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const causeGuide = "Figures are per operation, with their 95% margins. " +
	"A function's own cost includes what it has libraries do."

var (
	costNames     = map[string]string{units.Time: "CPU time", units.Bytes: "Bytes allocated", units.Allocs: "Allocations"}
	causeHeadings = []string{"function", "diff", "own", "±", "share", "cumulative", "±", "where"}
)

func causes(m explain.Metric) []explain.Function {
	if i := slices.IndexFunc(m.Functions, func(f explain.Function) bool { return f.Cause == "" }); i >= 0 {
		return m.Functions[:i]
	}
	return m.Functions
}

func caseTitle(c explain.Case) string {
	title := c.Name + " cpu=" + c.Params["cpu"]
	if variant := c.Params["variant"]; variant != "" {
		title += " variant=" + variant
	}
	return oneLine(title)
}

func howProfiled(c explain.Case) string {
	how := map[report.MethodName]string{
		report.SameCPU: "both sides at once on one CPU", report.AllCPUs: "in short turns on all CPUs",
		report.Alternating: "in alternating turns", report.InTurn: "one process at a time",
	}[c.Method]
	if c.Reason != "" {
		how += ", since " + c.Reason
	}
	return fmt.Sprintf("%s in %s, %s", count(c.Samples, "CPU sample"), count(c.Rounds, "round"), how)
}

// totalLine is a metric's whole difference, and a word on it if no function is named.
func totalLine(m explain.Metric) string {
	t, named := m.Total, len(causes(m)) > 0
	if t.Delta == 0 && t.Margin == 0 {
		return fmt.Sprintf("%s: %s on both sides.", costNames[m.Unit], quantity(t.Base, m.Unit))
	}
	line := fmt.Sprintf("%s: %s → %s, %s", costNames[m.Unit], quantity(t.Base, m.Unit), quantity(t.Head, m.Unit), withMargin(t, m.Unit))
	if t.Base > 0 {
		line += " (" + percent(t.Delta/t.Base) + ")"
	}
	switch {
	case !t.Real:
		return line + ", which may be noise."
	case !named:
		return line + ". No one function stands out from the noise; a larger --budget may find some."
	}
	return line + "."
}

func withMargin(c explain.Change, unit string) string {
	if c.Margin == 0 {
		return signedQuantity(c.Delta, unit)
	}
	return signedQuantity(c.Delta, unit) + " ± " + quantity(c.Margin, unit)
}

func margin(c explain.Change, unit string) string {
	if c.Margin == 0 {
		return ""
	}
	return quantity(c.Margin, unit)
}

func shareOf(f explain.Function) string {
	// An explanation that an earlier release stored may have any ratio here.
	if f.Share == nil || f.Cause != explain.Own || *f.Share <= 0 || *f.Share > 1 {
		return ""
	}
	if *f.Share < 0.01 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100**f.Share)
}

func placeOf(f explain.Function) string {
	place := f.File
	if f.Line > 0 {
		place += fmt.Sprint(":", f.Line)
	}
	if f.Was != "" {
		place += ", was " + f.Was
	}
	return oneLine(place)
}

// causeRows has the cells under causeHeadings. name sets off the text that users wrote.
func (r explanationRoom) causeRows(m explain.Metric, leading bool, name func(string) string) (rows [][]string) {
	named, most := causes(m), r.otherCauses
	if leading {
		most = r.causes
	}
	rest := m.Total.Delta
	for _, f := range named[:min(len(named), most)] {
		place := placeOf(f)
		if place != "" {
			place = name(place)
		}
		rows = append(rows, []string{
			name(f.Name), f.Diff, signedQuantity(f.Own.Delta, m.Unit), margin(f.Own, m.Unit), shareOf(f),
			signedQuantity(f.Cumulative.Delta, m.Unit), margin(f.Cumulative, m.Unit), place,
		})
		if len(f.Folded) > 0 {
			// A short row runs on past its column.
			rows = append(rows, []string{"  ↳ with the time of " + foldedList(f.Folded, r.parts, name)})
		}
		for _, p := range f.Via[:min(len(f.Via), r.parts)] {
			delta := signedQuantity(p.Delta, m.Unit)
			row := []string{"  ↳ in " + name(p.Name), "", delta, margin(p.Change, m.Unit), "", "", "", ""}
			rows = append(rows, row)
		}
		rest -= f.Own.Delta
	}
	others := "all others"
	if hidden := len(named) - most; hidden > 0 {
		others += fmt.Sprintf(" (%d changed)", hidden)
	}
	notable := m.Total.Real && math.Abs(rest) > max(m.Total.Margin, math.Abs(m.Total.Delta)/200)
	if len(named) > most || len(rows) > 0 && notable {
		rows = append(rows, []string{others, "", signedQuantity(rest, m.Unit), "", "", "", "", ""})
	}
	return rows
}

// pprofCommands open a case's CPU profiles, and those of its allocations if it has any.
func pprofCommands(c explain.Case) (commands []string) {
	for _, m := range c.Metrics {
		if len(m.Profiles) == 2 && m.Unit != units.Allocs && m.Total.Base+m.Total.Head > 0 {
			commands = append(commands, oneLine(cmdline.Line("go", "tool", "pprof", "-diff_base", m.Profiles[0], m.Profiles[1])))
		}
	}
	return commands
}

// ExplanationText is an explanation for a terminal, in about a screen for each case.
func ExplanationText(e *explain.Explanation, colour bool) []byte {
	out := terminal{colour: colour}
	for _, c := range e.Cases {
		a, leading := answerTo(c, oneLine), leadingMetric(c)
		style := map[string]lipgloss.Style{"bad": bad, "good": good, "plain": bold}[a.tone]
		out.printf("%s\n", out.paint(style, a.headline))
		if a.detail != "" {
			out.printf("%s\n", a.detail)
		}
		gap := "\n"
		for _, m := range c.Metrics {
			out.printf("%s%s\n", gap, out.paint(bold, totalLine(m)))
			gap = ""
			if rows := screenRoom.causeRows(m, m.Unit == leading.Unit, oneLine); len(rows) > 0 {
				out.grid(causeHeadings, rows, 2, 3, 4, 5, 6)
				gap = "\n"
			}
		}
		out.listings(compilerHeading, screenRoom.findingListings(c, oneLine))
		if c.CompilerCompared && len(c.Compiler) == 0 {
			out.printf("\n%s\n", compilerAlike)
		}
		out.listings(editsHeading(leading), screenRoom.editListings(leading, oneLine))
		if ranCheapEdits(leading) {
			out.printf("\n%s\n", editsTooCheap)
		}
		out.printf("\n")
		facts := caseFacts(e, c)
		for _, command := range pprofCommands(c) {
			facts = append(facts, htmlFact{"more", command})
		}
		for _, fact := range facts {
			out.printf("%s  %s\n", out.paint(faint, fact[0]), fact[1])
		}
		out.printf("\n")
	}
	out.printf("%s\n", out.paint(faint, causeGuide))
	return []byte(out.String())
}

func caseFacts(e *explain.Explanation, c explain.Case) []htmlFact {
	facts := []htmlFact{
		{"case", caseTitle(c) + " in " + oneLine(c.Group)}, {"base", oneLine(e.Base.Label)}, {"head", oneLine(e.Head.Label)}, {"from", howProfiled(c)},
	}
	for _, note := range slices.Concat(e.Notes, c.Notes) {
		facts = append(facts, htmlFact{"note", oneLine(note.Text)})
	}
	return facts
}

// ExplanationMarkdown is an explanation in GitHub's dialect.
func ExplanationMarkdown(e *explain.Explanation) []byte {
	var out markdown
	for _, c := range e.Cases {
		a, leading := answerTo(c, out.code), leadingMetric(c)
		out.printf("### %s\n\n", a.headline)
		if a.detail != "" {
			out.printf("%s\n\n", a.detail)
		}
		out.printf("%s in %s. Base is %s, head is %s. From %s.\n\n",
			out.code(caseTitle(c)), out.code(c.Group), out.code(e.Base.Label), out.code(e.Head.Label), howProfiled(c))
		out.notes(slices.Concat(e.Notes, c.Notes))
		for _, m := range c.Metrics {
			out.printf("%s\n\n", totalLine(m))
			if rows := markdownRoom.causeRows(m, m.Unit == leading.Unit, out.code); len(rows) > 0 {
				out.grid(causeHeadings, "|:--|:--|--:|--:|--:|--:|--:|:--|", rows)
				out.WriteString("\n")
			}
		}
		out.listings(compilerHeading, "text", markdownRoom.findingListings(c, out.code))
		if c.CompilerCompared && len(c.Compiler) == 0 {
			out.printf("%s\n\n", compilerAlike)
		}
		out.listings(editsHeading(leading), "diff", markdownRoom.editListings(leading, out.code))
		if ranCheapEdits(leading) {
			out.printf("%s\n\n", editsTooCheap)
		}
		if commands := pprofCommands(c); len(commands) > 0 {
			out.commands(commands)
			out.WriteString("\n")
		}
	}
	return []byte(out.String() + causeGuide + "\n")
}
