package render

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// The most rows that text and Markdown have for a metric, and for a function's callees.
const mostCauses, mostParts = 10, 3

const causeGuide = "Changes are per operation, with their 95% margins. A function's own cost includes what it has libraries and the runtime do."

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
	if f.Share == nil || f.Cause != explain.Own {
		return ""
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
func causeRows(m explain.Metric, name func(string) string) (rows [][]string) {
	named := causes(m)
	rest := m.Total.Delta
	for _, f := range named[:min(len(named), mostCauses)] {
		place := placeOf(f)
		if place != "" {
			place = name(place)
		}
		rows = append(rows, []string{
			name(f.Name), f.Diff, signedQuantity(f.Own.Delta, m.Unit), margin(f.Own, m.Unit), shareOf(f),
			signedQuantity(f.Cumulative.Delta, m.Unit), margin(f.Cumulative, m.Unit), place,
		})
		for _, p := range f.Via[:min(len(f.Via), mostParts)] {
			rows = append(rows, []string{"  ↳ in " + name(p.Name), "", signedQuantity(p.Delta, m.Unit), margin(p.Change, m.Unit), "", "", "", ""})
		}
		if f.Cause == explain.Own {
			rest -= f.Own.Delta
		}
	}
	if share := rest / m.Total.Delta; len(rows) > 0 && m.Total.Real && (share > 0.005 || share < -0.005) {
		rows = append(rows, []string{"all others", "", signedQuantity(rest, m.Unit), "", fmt.Sprintf("%.0f%%", 100*share), "", "", ""})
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

// finding is a case's answer in a sentence: the largest cause that goes the way of the whole.
func finding(c explain.Case, name func(string) string) (text, tone string) {
	for _, m := range c.Metrics {
		if !m.Total.Real {
			continue
		}
		what := map[string]string{units.Time: "CPU time", units.Bytes: "bytes", units.Allocs: "allocations"}[m.Unit]
		text, tone = signedQuantity(m.Total.Delta, m.Unit), "bad"
		if m.Total.Delta < 0 {
			tone = "good"
		}
		if m.Total.Base > 0 {
			text = percent(m.Total.Delta / m.Total.Base)
		}
		for _, f := range causes(m) {
			if f.Cause == explain.Own && *f.Share > 0 {
				return fmt.Sprintf("%s %s: %s accounts for %s of it.", text, what, name(f.Name), shareOf(f)), tone
			}
		}
		return fmt.Sprintf("%s %s: no one function accounts for it.", text, what), tone
	}
	return "No clear difference: CPU time and allocations are within the noise.", "plain"
}

// ExplanationText is an explanation for a terminal.
func ExplanationText(e *explain.Explanation, colour bool) []byte {
	out := terminal{colour: colour}
	for _, c := range e.Cases {
		text, tone := finding(c, oneLine)
		out.printf("%s\n\n", out.paint(map[string]lipgloss.Style{"bad": bad, "good": good, "plain": bold}[tone], text))
		for _, fact := range caseFacts(e, c) {
			fmt.Fprintln(&out.Builder, out.paint(faint, fmt.Sprintf("%-4s", fact[0])), "", fact[1])
		}
		for _, m := range c.Metrics {
			out.printf("\n%s\n", out.paint(bold, totalLine(m)))
			if rows := causeRows(m, oneLine); len(rows) > 0 {
				out.grid(causeHeadings, rows, 2, 3, 4, 5, 6)
			}
		}
		if commands := pprofCommands(c); len(commands) > 0 {
			out.printf("\n%s\n  %s\n", out.paint(faint, "For a million operations a side, in pprof:"), strings.Join(commands, "\n  "))
		}
		fmt.Fprintln(&out.Builder)
	}
	fmt.Fprintln(&out.Builder, out.paint(faint, causeGuide))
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
		text, _ := finding(c, out.code)
		out.printf("### %s\n\n%s in %s. Base is %s, head is %s. From %s.\n\n",
			text, out.code(caseTitle(c)), out.code(c.Group), out.code(e.Base.Label), out.code(e.Head.Label), howProfiled(c))
		out.notes(slices.Concat(e.Notes, c.Notes))
		for _, m := range c.Metrics {
			out.printf("%s\n\n", totalLine(m))
			if rows := causeRows(m, out.code); len(rows) > 0 {
				out.grid(causeHeadings, "|:--|:--|--:|--:|--:|--:|--:|:--|", rows)
				out.WriteString("\n")
			}
		}
		if commands := pprofCommands(c); len(commands) > 0 {
			out.commands(commands)
			out.WriteString("\n")
		}
	}
	return []byte(out.String() + causeGuide + "\n")
}
