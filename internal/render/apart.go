package render

// This file has the conclusion of sides that were measured apart, which can pass the gate and show little.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/report"
)

// isLeftOpen reports a case in the gate that is not shown to be within the tolerance, though it is not worse.
func (d *digest) isLeftOpen(e entry) bool {
	if d.Design == compare.Paired || e.Verdict == compare.Worse || !e.gates() {
		return false
	}
	return d.isLooselyBound(e) || d.furtherLooksWorse(e)
}

// isLooselyBound reports an unsure case whose primary metric is not shown to be within the tolerance.
func (d *digest) isLooselyBound(e entry) bool {
	if e.Verdict != compare.Unsure {
		return false
	}
	bound := e.Bound()
	return bound == nil || *bound > max(d.tolerance(), e.Metrics[0].Threshold)
}

// furtherLooksWorse reports a case whose bound leaves out a metric that looks worse than the tolerance.
func (d *digest) furtherLooksWorse(e entry) bool {
	further := e.Metrics[min(1, len(e.Metrics)):]
	return slices.ContainsFunc(further, func(m compare.Metric) bool { return looksWorse(m, d.tolerance()) })
}

// shownApart is the word for a gate that nothing has failed.
func (d *digest) shownApart() outcome {
	switch {
	case !d.comparedAny():
		return notCompared
	case d.Gate.Inconclusive || d.Summary.Decided == 0 || slices.ContainsFunc(d.entries, d.isLeftOpen):
		return unsure
	}
	return passed
}

// openClause ends the headline of an unsure result.
func (d *digest) openClause() string {
	bound := d.Gate.Bound
	for _, e := range d.where(d.isLeftOpen) {
		if !d.isLooselyBound(e) {
			return "a further metric may be worse"
		}
		if e.Bound() == nil {
			bound = nil
		}
	}
	if bound == nil {
		return "no size of slowdown is ruled out"
	}
	size := upperPercent(*bound)
	if isLarge(*bound) {
		size = upperFactor(*bound)
	}
	return fmt.Sprintf("a slowdown of up to %s is not ruled out", size)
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
