package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// caseNotes are what a reader needs to take a case's verdict the right way.
func caseNotes(c *compare.Case) []string {
	var notes []string
	switch {
	case c.Accepted:
		notes = append(notes, "accepted: "+c.Reason)
	case c.BrokenOnBothSides():
		notes = append(notes, strings.TrimSuffix("broken in base too: "+c.Reason, ": "))
	case c.Verdict == compare.Unsure && c.Undirected == "" && len(c.Metrics) > 0 && hasInterval(c.Metrics[0]):
		// The row has the figures, and without them many rows share one note.
		notes = append(notes, c.DoubtCause())
	case c.Reason != "":
		notes = append(notes, c.Reason)
	}
	if c.Unproved != "" {
		notes = append(notes, "inconclusive: its "+c.Unproved+" looks worse than the tolerance, but that is not proved")
	}
	if !report.Gates(c.Tags) && (c.Verdict == compare.Worse || c.Verdict == compare.Failed) {
		notes = append(notes, "only measurements can fail the gate")
	}
	return append(notes, c.Notes.Texts()...)
}

// methodNotes say why a case was not measured or estimated in the usual way.
func methodNotes(c *compare.Case) (notes []string) {
	if len(c.Metrics) == 0 {
		return nil
	}
	primary := c.Metrics[0]
	// A suite's own metric does not come from tare's clock.
	timed := len(c.Suites) == 0 || primary.Unit == units.Time
	if primary.Rounds > 0 && timed && c.Method.Reason != "" && c.Method.Name != report.SameCPU {
		notes = append(notes, "timed by the wall clock, which is noisier than sharing a CPU: "+c.Method.Reason)
	}
	if primary.Unclipped {
		notes = append(notes, "some processes ran far slower than the others; the change is of the mean, with those")
	}
	if primary.Delta != nil && primary.Head.N > 0 && len(primary.Head.Samples.Weight) > 0 {
		notes = append(notes, "the change is of the calls' mean; base and head are their medians")
	}
	return notes
}

// chainLink joins the steps of a case's Reach, from the benchmark to what changed.
const chainLink = " → "

// selectionNote says why a case was measured. It is empty if the change had no say in that.
// A short one has only the end of the chain, which many cases share.
func selectionNote(c *compare.Case, short bool) string {
	reach := c.Reach
	if reach == "" || c.Verdict == compare.Unaffected {
		return ""
	}
	if last := strings.LastIndex(reach, chainLink); short && last >= 0 {
		reach = "…" + reach[last:]
	}
	return "why selected: " + reach
}

// allNotes are for a format that has room for every note of a case.
func allNotes(c *compare.Case) []string {
	notes := slices.Concat(caseNotes(c), methodNotes(c))
	if why := selectionNote(c, false); why != "" {
		notes = append(notes, why)
	}
	return notes
}

var findingNames = map[string]string{"high_cv": "CV", "outliers": "outliers", "few_samples": "n ="}

// findings lists the signs that a case's samples are unsteady. One that both sides share is given once.
func findings(c *compare.Case) string {
	var kinds []string
	values := map[string][]string{}
	for _, f := range c.Findings {
		value := fmt.Sprintf("%.0f%%", 100*f.Value)
		if f.Kind == "few_samples" {
			value = fmt.Sprint(f.Value)
		}
		values[f.Kind] = append(values[f.Kind], value+" in "+f.Side)
		if len(values[f.Kind]) == 1 {
			kinds = append(kinds, f.Kind)
		} else if values[f.Kind][0] == value+" in base" {
			values[f.Kind] = []string{value}
		}
	}
	for i, kind := range kinds {
		kinds[i] = findingNames[kind] + " " + strings.Join(values[kind], ", ")
	}
	return strings.Join(kinds, "; ")
}
