package render

import (
	"fmt"
	"slices"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/units"
)

// An answer is what an explanation opens with.
type answer struct {
	headline, tone string
	// detail is a second sentence, or empty.
	detail string
}

// leadingMetric is the first whose difference is real, or else CPU time.
func leadingMetric(c explain.Case) explain.Metric {
	return c.Metrics[max(0, slices.IndexFunc(c.Metrics, func(m explain.Metric) bool { return m.Total.Real }))]
}

// answerTo sums up a case. name sets off the text that users wrote.
func answerTo(c explain.Case, name func(string) string) answer {
	m := leadingMetric(c)
	if !m.Total.Real {
		a := answer{headline: "No clear difference: CPU time and allocations are within the noise.", tone: "plain"}
		if len(c.Compiler) > 0 {
			a.detail = findingSentence(c.Compiler[0], name)
		}
		return a
	}
	size, a := signedQuantity(m.Total.Delta, m.Unit), answer{tone: "bad"}
	if m.Total.Base > 0 {
		size = percent(m.Total.Delta / m.Total.Base)
	}
	if m.Total.Delta < 0 {
		a.tone = "good"
	}
	size += " " + map[string]string{units.Time: "CPU time", units.Bytes: "memory", units.Allocs: "allocations"}[m.Unit]
	a.headline = size + ": " + largestCause(m, name) + "."

	i := slices.IndexFunc(c.Compiler, func(f explain.Finding) bool {
		return f.Kind.Slows() == (m.Total.Delta > 0) && !f.Unsampled
	})
	// Inlining can also make its callers slower, as when they run out of registers.
	backfired := slices.IndexFunc(c.Compiler, func(f explain.Finding) bool {
		return isInlining(f) && m.Unit == units.Time && f.Time.Real && f.Time.Delta/m.Total.Delta > 0.5
	})
	edited := len(m.Edits) > 0 && editIsTheCause(m.Edits[0], m)
	switch {
	case i >= 0 && inliningIsTheCause(c.Compiler[i], m):
		f := c.Compiler[i]
		a.headline = size + ": " + decisionPhrase(f, name) + "."
		a.detail = fmt.Sprintf("With its callers it changed by %s.", withMargin(f.Time, units.Time))
		if f.Reason != "" {
			a.detail = fmt.Sprintf("The compiler's reason%s: %s. %s", reasonSide(f), name(f.Reason), a.detail)
		}
	case i >= 0 && (c.Compiler[i].Measured || !edited):
		a.detail = findingSentence(c.Compiler[i], name)
	case edited:
		e := m.Edits[0]
		a.detail = fmt.Sprintf("The changed lines at %s cost %s.", name(editPlace(e)), withMargin(e.Cost, m.Unit))
	case backfired >= 0:
		a.detail = findingSentence(c.Compiler[backfired], name)
	}
	return a
}

// editIsTheCause reports whether some changed lines have most of the difference, and no time that only moved there.
func editIsTheCause(e explain.Edit, m explain.Metric) bool {
	return e.Cost.Real && e.Cost.Delta/m.Total.Delta > 0.5 && !movedBetweenLines(e)
}

// inliningIsTheCause reports whether a function was folded into its callers, and they have most of the difference.
func inliningIsTheCause(f explain.Finding, m explain.Metric) bool {
	folded := slices.ContainsFunc(m.Functions, func(caller explain.Function) bool {
		return slices.ContainsFunc(caller.Folded, func(part explain.Folded) bool {
			return part.Name == f.Function && part.Inlined != "both"
		})
	})
	return isInlining(f) && folded && f.Measured && f.Time.Delta/m.Total.Delta > 0.5
}

// largestCause names the function that added the most to a real difference.
func largestCause(m explain.Metric, name func(string) string) string {
	for _, f := range causes(m) {
		if f.Cause != explain.Own || f.Own.Delta/m.Total.Delta < 0 {
			continue
		}
		who := name(f.Name)
		if len(f.Folded) > 0 {
			who += ", with " + foldedNames(f.Folded, name) + " folded in,"
		}
		switch share := shareOf(f); share {
		case "":
			return fmt.Sprintf("%s changed the most, by %s, and other functions went the other way",
				who, signedQuantity(f.Own.Delta, m.Unit))
		case "100%":
			return who + " accounts for all of it"
		default:
			return fmt.Sprintf("%s accounts for %s of it", who, share)
		}
	}
	for _, f := range causes(m) {
		if f.Cause == explain.Callees && f.Cumulative.Delta/m.Total.Delta > 0.5 {
			return fmt.Sprintf("%s and what it calls changed by %s",
				name(f.Name), signedQuantity(f.Cumulative.Delta, m.Unit))
		}
	}
	return "no one function accounts for it"
}
