package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/units"
)

const (
	compilerHeading = "What the compiler does differently"
	editsTooCheap   = "No changed line has enough of the cost for a figure."
	compilerAlike   = "The compiler inlines, allocates and checks bounds alike in the hot functions."
)

func isInlining(f explain.Finding) bool {
	return f.Kind == explain.InliningLost || f.Kind == explain.InliningGained
}

// decisionPhrase says what the compiler does differently.
func decisionPhrase(f explain.Finding, name func(string) string) string {
	n := 0
	for _, site := range f.Sites {
		n += site.Count
	}
	what := map[explain.Decision]string{
		explain.InliningLost:       "is no longer inlined",
		explain.InliningGained:     "is now inlined",
		explain.EscapeAdded:        "has " + count(n, "new escape") + " to the heap",
		explain.EscapeRemoved:      "has lost " + count(n, "escape") + " to the heap",
		explain.BoundsCheckAdded:   "has " + count(n, "new bounds check"),
		explain.BoundsCheckRemoved: "has lost " + count(n, "bounds check"),
	}
	return name(f.Function) + " " + what[f.Kind]
}

// reasonSide says whose reason it is, where that is not head's.
func reasonSide(f explain.Finding) string {
	if f.Kind == explain.InliningGained {
		return " in base"
	}
	return ""
}

// findingFigures is what was measured where a finding applies.
func findingFigures(f explain.Finding) string {
	if f.Unsampled {
		return "no sample fell near, so the cost is small or none"
	}
	var figures []string
	if f.Allocations != nil && f.Allocations.Real {
		noun := " allocations"
		if math.Abs(f.Allocations.Delta) == 1 {
			noun = " allocation"
		}
		figures = append(figures, withMargin(*f.Allocations, units.Allocs)+noun)
	}
	if f.Bytes != nil && f.Bytes.Real {
		figures = append(figures, withMargin(*f.Bytes, units.Bytes))
	}
	where := "in the function"
	if isInlining(f) {
		where = "with its callers"
	} else if f.Allocations != nil {
		where = "there"
	}
	switch {
	case f.Time.Real:
		figures = append(figures, withMargin(f.Time, units.Time))
	case len(figures) == 0:
		return fmt.Sprintf("%s %s, which may be noise", withMargin(f.Time, units.Time), where)
	}
	return strings.Join(figures, ", ") + " " + where
}

func findingSentence(f explain.Finding, name func(string) string) string {
	text := decisionPhrase(f, name)
	if !isInlining(f) && len(f.Sites) > 0 {
		text += " (" + name(linePlace(f.Sites[0].File, f.Sites[0].Line)) + ")"
	}
	return text + ": " + findingFigures(f) + "."
}

// findingReason is the compiler's own, with the place of the function that it is about.
func findingReason(f explain.Finding) string {
	if f.Reason == "" {
		return ""
	}
	reason := "reason" + reasonSide(f) + ": " + f.Reason
	if f.File != "" {
		reason += fmt.Sprintf(" (%s:%d)", f.File, f.Line)
	}
	return reason
}

// linePlace says so if a line is base's, since the checkout has head's.
func linePlace(file string, line explain.Line) string {
	place := fmt.Sprintf("%s:%d", file, line.Number)
	if line.Side == "base" {
		place += " in base"
	}
	return place
}

// editPlace is the first of head's lines, or of base's if there are none.
func editPlace(e explain.Edit) string {
	for _, line := range e.Lines {
		if line.Side == "head" {
			return linePlace(e.File, line)
		}
	}
	return linePlace(e.File, e.Lines[0])
}

// ranCheapEdits reports whether functions that the diff touched have some of a cost, and none of their changed lines.
func ranCheapEdits(m explain.Metric) bool {
	return len(m.Edits) == 0 && slices.ContainsFunc(m.Functions, func(f explain.Function) bool { return f.Diff != "" })
}

func editFigures(e explain.Edit, unit string) string {
	if e.Cost.Delta == 0 && e.Cost.Margin == 0 {
		return quantity(e.Cost.Base, unit) + " on both sides"
	}
	figures := quantity(e.Cost.Base, unit) + " → " + quantity(e.Cost.Head, unit) + ", " + withMargin(e.Cost, unit)
	if !e.Cost.Real {
		figures += ", may be noise"
	}
	if movedBetweenLines(e) {
		figures += "; but its other lines " + withMargin(e.Rest, unit)
	}
	return figures
}

// movedBetweenLines reports whether the rest of an edit's function makes up for a good deal of it.
func movedBetweenLines(e explain.Edit) bool {
	return e.Cost.Real && math.Abs(e.Rest.Delta) > e.Rest.Margin && e.Rest.Delta/e.Cost.Delta < -0.25
}

// lineCost is empty for a line with too few samples.
func lineCost(line explain.Line, unit string) string {
	switch {
	case line.Cost == 0:
		return ""
	case line.Margin == 0:
		return quantity(line.Cost, unit)
	}
	return quantity(line.Cost, unit) + " ± " + quantity(line.Margin, unit)
}

func diffSign(line explain.Line) string {
	if line.Side == "base" {
		return "-"
	}
	return "+"
}

// foldedNames names the first of the folded functions, and counts the rest.
func foldedNames(folded []explain.Folded, name func(string) string) string {
	if len(folded) == 1 {
		return name(folded[0].Name)
	}
	return name(folded[0].Name) + " and " + count(len(folded)-1, "other")
}

// foldedList says why each of the first few functions is folded, and counts the rest.
func foldedList(folded []explain.Folded, most int, name func(string) string) string {
	var parts []string
	for _, f := range folded[:min(len(folded), most)] {
		parts = append(parts, name(f.Name)+" ("+whyFolded(f)+")")
	}
	if rest := len(folded) - len(parts); rest > 0 {
		return strings.Join(parts, ", ") + " and " + count(rest, "other")
	}
	return strings.Join(parts, ", ")
}

// whyFolded follows the name of a folded function.
func whyFolded(f explain.Folded) string {
	why := "inlined only in " + f.Inlined
	if f.Inlined == "both" {
		why = "inlined on both sides"
	}
	if f.Diff != "" {
		why = f.Diff + ", " + why
	}
	return why
}
