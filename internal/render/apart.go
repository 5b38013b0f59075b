package render

// This file has the conclusion of sides that were measured apart, which can pass the gate and show little.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// leftOpen returns the cases in the gate that are not shown to be within the tolerance, though not worse.
func leftOpen(a *compare.Analysis) (open []*compare.Case) {
	for i := range a.Cases {
		if isLeftOpen(a, &a.Cases[i]) {
			open = append(open, &a.Cases[i])
		}
	}
	return open
}

func isLeftOpen(a *compare.Analysis, c *compare.Case) bool {
	if a.Design == compare.Paired || c.Verdict == compare.Worse || !report.Gates(c.Tags) {
		return false
	}
	tolerance := cmp.Or(a.Policy.Tolerance, compare.DefaultTolerance)
	if c.Verdict != compare.Unsure {
		return slices.ContainsFunc(c.Metrics, func(m compare.Metric) bool { return looksWorse(m, tolerance) })
	}
	bound := c.Bound()
	return bound == nil || *bound > max(tolerance, c.Metrics[0].Threshold)
}

// looksWorse reports an unsure metric whose estimate is worse than the tolerance.
func looksWorse(m compare.Metric, tolerance float64) bool {
	if m.Verdict != compare.Unsure || m.ViewOf != "" || m.Improvement == nil || m.Delta == nil {
		return false
	}
	return -*m.Improvement > max(tolerance, m.Threshold) && math.Abs(*m.Delta) >= m.Floor
}

// shownApart is the word for a gate that nothing has failed.
func shownApart(a *compare.Analysis) string {
	switch {
	case a.Summary.Decided+a.Summary.Undecided == 0:
		return "NOT COMPARED"
	case a.Gate.Inconclusive || a.Summary.Decided == 0 || len(leftOpen(a)) > 0:
		return "UNSURE"
	}
	return "PASSED"
}

// openClause ends the headline of an unsure result.
func openClause(a *compare.Analysis) string {
	bound := a.Gate.Bound
	for _, c := range leftOpen(a) {
		if c.Verdict != compare.Unsure {
			return "; a further metric may be worse"
		}
		if c.Bound() == nil {
			bound = nil
		}
	}
	if bound == nil {
		return "; no size of slowdown is ruled out"
	}
	return fmt.Sprintf("; a slowdown of up to %s is not ruled out", upperPercent(*bound))
}

// decideLines give the command that would decide the unsure cases.
func decideLines(a *compare.Analysis) []string {
	unsure := func(c compare.Case) bool { return c.Verdict == compare.Unsure && c.Undirected == "" }
	if a.Design == compare.Paired || !slices.ContainsFunc(a.Cases, unsure) && (a.Gate.Inconclusive || len(leftOpen(a)) == 0) {
		return nil
	}
	var lines []string
	if outcome(a) == "UNSURE" {
		lines = append(lines, "The gate lets this pass, since runs made at different times cannot be measured further.")
	}
	return append(lines, "To decide, measure the two versions together: "+abCommand(a))
}

// abFlags are those with which tare ab measures what gave a format. Capitals stand for what the files do not say.
var abFlags = map[string][]string{
	"go":               nil,
	"tare":             nil,
	"google-benchmark": {"--harness", "google-benchmark"},
	"criterion":        {"--harness", "criterion"},
	"cargo-criterion":  {"--harness", "criterion"},
	"pytest-benchmark": {"--harness", "pytest"},
	"vitest":           {"--harness", "vitest"},
	"jmh":              {"--prepare", "BUILD_COMMAND", "--jar", "JAR"},
	"hyperfine":        {"--cmd", "COMMAND"},
}

// abCommand names the sides' commits where the files record them.
func abCommand(a *compare.Analysis) string {
	words := append([]string{"tare", "ab"}, revisions(a.Base.Provenance, a.Head.Provenance)...)
	if len(a.Head.Inputs) == 0 {
		return cmdline.Line(words...)
	}
	format, _, _ := strings.Cut(a.Head.Inputs[0].Format, ",")
	for _, form := range []string{"-text", "-csv", "-markdown", "-dir"} {
		format = strings.TrimSuffix(format, form)
	}
	flags, known := abFlags[format]
	if !known {
		flags = []string{"--cmd", "COMMAND", "--parse"}
	}
	return cmdline.Line(append(words, flags...)...)
}

// revisions leaves head out where it is the working tree, or not known.
func revisions(base, head report.Provenance) []string {
	from, to := shortHash(base.Commit()), shortHash(head.Commit())
	switch {
	case from == "" || base.IsDirty():
		return []string{"BASE"}
	case to == "" || to == from || head.IsDirty():
		return []string{from}
	}
	return []string{from, to}
}

// shortHash returns "" for any other name, which a forged file could have made a flag.
func shortHash(commit string) string {
	if len(commit) < 7 || strings.Trim(commit, "0123456789abcdef") != "" {
		return ""
	}
	return commit[:min(len(commit), 12)]
}

// undirectedLines say which metrics need a direction before there can be an answer.
func undirectedLines(a *compare.Analysis) (lines []string) {
	var names []string
	for _, c := range a.Cases {
		if c.Undirected != "" && report.Gates(c.Tags) && !slices.Contains(names, c.Undirected) {
			names = append(names, c.Undirected)
		}
	}
	for _, name := range names[:min(len(names), mostNamed)] {
		lines = append(lines, "A primary metric moved, and it is not known which way is better. "+
			`Set "higher" or "lower" at the top of tare.toml: `+units.DirectionSetting(name))
	}
	if len(names) > 0 && a.Gate.Passed {
		lines = append(lines, "So the result is inconclusive, which --fail-on lets pass.")
	}
	return lines
}
