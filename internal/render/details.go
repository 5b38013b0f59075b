package render

// This file has the lines below the headline: what was counted, and what was left unchecked.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// mostNamed is how many things a line of the conclusion names. The table has them all.
const mostNamed = 5

// firstFew joins as many items as a line can take, and counts the rest.
func firstFew(items []string, separator string) string {
	if more := len(items) - mostNamed; more > 0 {
		items = append(slices.Clone(items[:mostNamed]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, separator)
}

func (d *digest) writeDetails() []prose {
	lines := slices.Concat(
		[]prose{d.countsLine(), d.shardLine()},
		d.faultLines(),
		[]prose{d.loosenedLine(), d.noisyLine(), d.uncheckedLine(), d.unaffectedLine()},
		[]prose{d.geomeanLine(), d.unsteadyLine(), d.movedLine()},
	)
	return slices.DeleteFunc(lines, func(p prose) bool { return p == "" })
}

func (d *digest) countsLine() prose {
	if len(d.entries) == 0 {
		return ""
	}
	text := prosef("Of %s: %s.", count(len(d.entries), "benchmark"), tallyOf(d.entries))
	if !d.comparedAny() {
		return text
	}
	text += prosef(" The threshold is %s", settingPercent(d.Policy.Threshold))
	if d.Run != nil {
		text += prosef(", and the run took %s", Duration(seconds(d.Run.Seconds)))
	}
	return text + "."
}

func (d *digest) shardLine() prose {
	if d.Run == nil || d.Run.Shard == nil {
		return ""
	}
	return prosef("This is shard %d of %d. The answer for all comes from tare merge.", d.Run.Shard.Index, d.Run.Shard.Count)
}

// longestInDetails is the most bytes that a line of the conclusion shows of a message.
const longestInDetails = 200

// faultLines say what has kept the run from doing its job.
func (d *digest) faultLines() (lines []prose) {
	if d.Run == nil {
		return nil
	}
	for _, fault := range d.Run.Faults[:min(len(d.Run.Faults), mostNamed)] {
		first, _, _ := strings.Cut(fault, "\n")
		lines = append(lines, prosef("No verdict: %s", quoted(clipped(first, 2*longestInDetails))))
	}
	return lines
}

func (d *digest) loosenedLine() prose {
	if len(d.Gate.Loosened) == 0 {
		return ""
	}
	var ways []string
	for _, way := range d.Gate.Loosened {
		ways = append(ways, quoted(clipped(way, longestInDetails)))
	}
	return prosef("Loosened: %s.", firstFew(ways, "; "))
}

func (d *digest) noisyLine() prose {
	var named []string
	for _, e := range d.tooNoisy() {
		named = append(named, fmt.Sprintf("%s (up to %s worse)", e.quotedName(), upperPercent(*e.Bound())))
	}
	// Beside a proved regression, they would only distract.
	if len(named) == 0 || d.outcome() == failed {
		return ""
	}
	return prosef("Too noisy to bound within %s: %s.", settingPercent(d.Policy.Tolerance), firstFew(named, ", "))
}

// uncheckedLine names the benchmarks that both sides have, and that neither fail the gate nor were compared.
func (d *digest) uncheckedLine() prose {
	var named []string
	for _, e := range d.entries {
		if why := whyUnchecked(e.Case); why != "" {
			named = append(named, fmt.Sprintf("%s (%s)", e.quotedName(), why))
		}
	}
	if len(named) == 0 {
		return ""
	}
	return prosef("Not checked: %s.", firstFew(named, ", "))
}

func whyUnchecked(c *compare.Case) string {
	switch {
	case c.Base == nil || c.Head == nil:
		return ""
	case c.BrokenOnBothSides():
		return "broken on both sides"
	case c.Base.Status == report.Skipped && c.Head.Status == report.Skipped:
		return "skips itself on both sides"
	case c.Head.Status == report.Failed:
		return ""
	case c.Base.Status == report.Failed:
		return "broken in base"
	case c.Base.Status == report.Skipped:
		return "skips itself in base"
	}
	return ""
}

// seenUnaffected counts the cases that the change could reach, but that ran none of it.
func (d *digest) seenUnaffected() int {
	return len(d.where(func(e entry) bool { return e.standing == unaffected && report.IsNotExecuted(e.Reason) }))
}

// unaffectedLine says why benchmarks were not measured.
func (d *digest) unaffectedLine() prose {
	all, seen := len(d.withStanding(unaffected)), d.seenUnaffected()
	switch {
	case all == 0:
		return ""
	case seen == 0:
		return prosef("The change cannot reach %s, which --all would measure too.", count(all, "benchmark"))
	case seen == all:
		return prosef("No changed code ran in %s, which --all would measure too.", count(seen, "benchmark"))
	}
	return prosef("The change cannot reach %s, and %d more ran none of the changed code; --all would measure them.",
		count(all-seen, "benchmark"), seen)
}

// geomeanLine needs every case to be decided. Undecided ones would add noise, and leaving them out would add bias.
func (d *digest) geomeanLine() prose {
	s := d.Summary
	if s.GeomeanChange == nil || s.Undecided > 0 || s.Decided < 2 {
		return ""
	}
	return prosef("The geometric mean change is %s in %s, where more is worse.", Change(*s.GeomeanChange), d.primaryName())
}

// primaryName names the metric that the compared cases in the gate have first.
func (d *digest) primaryName() string {
	names := map[string]bool{}
	var name string
	for _, e := range d.entries {
		if e.gates() && len(e.Metrics) > 0 && e.Metrics[0].Delta != nil {
			name = metricName(e.Metrics[0])
			names[name] = true
		}
	}
	if len(names) != 1 {
		return "the primary metrics"
	}
	return quoted(clipped(name, longestInHeadline))
}

func (d *digest) unsteadyLine() prose {
	if d.Summary.Unstable == 0 {
		return ""
	}
	return prosef("The samples of %s are few or unsteady, as noted with each.",
		count(d.Summary.Unstable, "benchmark"))
}

func (d *digest) movedLine() prose {
	var moved []string
	for _, e := range d.entries {
		for _, m := range e.Metrics {
			// A command's CPU time is expected to move with its time.
			expected := m.Unit == units.CPUTime && (e.Verdict == compare.Worse || e.Verdict == compare.Better)
			if !m.Moved || expected || m.Name == e.Undirected {
				continue
			}
			if name := quoted(clipped(m.Name, longestInHeadline)); !slices.Contains(moved, name) {
				moved = append(moved, name)
			}
		}
	}
	if len(moved) == 0 {
		return ""
	}
	return prosef("Moved, but without a direction to judge by: %s.", firstFew(moved, ", "))
}

// label names a side, and cites the file that it came from.
func label(c report.Context) string {
	switch {
	case len(c.Inputs) == 0:
		return c.Label
	case len(c.Inputs) > 1:
		return fmt.Sprintf("%s (%d files)", c.Label, len(c.Inputs))
	case c.Inputs[0].Path == c.Label:
		return fmt.Sprintf("%s (%s, SHA-256 %.12s)", c.Label, c.Inputs[0].Format, c.Inputs[0].SHA256)
	}
	return fmt.Sprintf("%s (%s, SHA-256 %.12s)", c.Label, c.Inputs[0].Path, c.Inputs[0].SHA256)
}

// conclusionLines has all that comes before the benchmarks, for a format without markup.
func (d *digest) conclusionLines() []string {
	lines := []string{d.headline.plain()}
	for _, line := range d.details {
		lines = append(lines, line.plain())
	}
	for _, step := range d.steps {
		lines = append(lines, step.String())
	}
	return append(lines, plainAll(d.Notes.Texts())...)
}
