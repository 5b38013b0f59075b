package render

// This file has the conclusion of sides that were measured apart, which can pass the gate and show little.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// leftOpen returns the unsure cases in the gate that could be worse by more than the tolerance.
func leftOpen(a *compare.Analysis) (open []*compare.Case) {
	if a.Design == compare.Paired {
		return nil
	}
	tolerance := cmp.Or(a.Policy.Tolerance, compare.DefaultTolerance)
	for i := range a.Cases {
		c := &a.Cases[i]
		if c.Verdict != compare.Unsure || c.Undirected != "" || !report.Gates(c.Tags) {
			continue
		}
		if bound := c.Bound(); bound == nil || *bound > max(tolerance, c.Metrics[0].Threshold) {
			open = append(open, c)
		}
	}
	return open
}

// shownApart is the word for a gate that nothing has failed.
func shownApart(a *compare.Analysis) string {
	switch {
	case a.Summary.Decided+a.Summary.Undecided == 0:
		return "NOT COMPARED"
	case a.Summary.Decided == 0 || len(leftOpen(a)) > 0:
		return "UNSURE"
	}
	return "PASSED"
}

// openClause ends the headline of an unsure result.
func openClause(a *compare.Analysis) string {
	if a.Gate.Bound == nil {
		return "; no size of slowdown is ruled out"
	}
	return fmt.Sprintf("; a slowdown of up to %s is not ruled out", upperPercent(*a.Gate.Bound))
}

// decideLines give the command that would decide the unsure cases.
func decideLines(a *compare.Analysis) []string {
	unsure := func(c compare.Case) bool { return c.Verdict == compare.Unsure && c.Undirected == "" }
	if a.Design == compare.Paired || !slices.ContainsFunc(a.Cases, unsure) {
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
	for _, form := range []string{"-text", "-csv"} {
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
	return lines
}
