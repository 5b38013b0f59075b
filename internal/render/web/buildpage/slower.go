package buildpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
)

const slower = "slower"

// A test is usually timed once in each build, on a shared machine. So it counts as slower only if
// it tripled and lost a time that no hiccup explains, or doubled and lost a time that people wait for.
const (
	// tripled leaves room for the rounding of printed times.
	tripled     = 2.9
	tripledLoss = 0.1e9 // ns
	doubled     = 2
	doubledLoss = 1e9 // ns
)

// wholePackage is the test that stands for a Go package. Its time includes the start of a process, which varies more.
const wholePackage = "(package)"

// A timing is one of a test's times in both builds, in nanoseconds.
type timing struct {
	builds.Test
	metric        string
	before, after float64
	// averaged says that each side is the mean of many operations, which a hiccup hardly moves.
	averaged bool
	// proven says that each side has many values, and that those of the candidate are higher.
	proven bool
}

func (t timing) isSlower() bool {
	loss := t.after - t.before
	switch {
	case t.before < 0 || loss <= 0:
		return false
	case t.Name == wholePackage && loss < doubledLoss:
		return false
	case t.after >= tripled*t.before && (t.averaged || loss >= tripledLoss):
		return true
	}
	return t.after >= doubled*t.before && (t.proven || loss >= doubledLoss)
}

func (t timing) note() string {
	text := render.Figure(t.before, units.Time) + " → " + render.Figure(t.after, units.Time)
	if t.metric != "elapsed" {
		text = t.metric + " " + text
	}
	if t.before > 0 {
		text += ", " + render.Change(t.after/t.before-1)
	}
	return text
}

// timings has those of the tests that passed in both builds, since a test that fails may stop early or hang.
func timings(c *builds.Comparison) (all []timing) {
	passed := map[builds.Test]bool{}
	for _, row := range c.Tables.Statuses {
		passed[row.Test] = row.Baseline == builds.Pass && row.Candidate == builds.Pass
	}
	add := func(row builds.MetricDelta, proven bool) {
		unit, factor := units.Canonical(row.Unit)
		if unit != units.Time || !passed[row.Test] {
			return
		}
		all = append(all, timing{
			Test: row.Test, metric: row.Name, before: row.Baseline * factor, after: row.Candidate * factor,
			averaged: strings.Contains(row.Unit, "/"), proven: proven,
		})
	}
	for _, row := range c.Tables.Metrics {
		add(row, false)
	}
	for _, row := range c.Tables.Drifts {
		add(row.MetricDelta, row.Drift == "up")
	}
	return all
}

// slowerTests has one timing for each test that took much longer, the largest loss first.
func slowerTests(all []timing) []timing {
	var found []timing
	for _, t := range all {
		if t.isSlower() {
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b timing) int { return cmp.Compare(b.after-b.before, a.after-a.before) })
	seen := map[builds.Test]bool{}
	return slices.DeleteFunc(found, func(t timing) bool {
		isRepeat := seen[t.Test]
		seen[t.Test] = true
		return isRepeat
	})
}

// generalSlowdown says that most tests took longer, which may be the machine. It is "" if they did not.
func generalSlowdown(all []timing) string {
	const (
		// Shorter times are mostly rounding.
		shortest = 20e6 // ns
		fewest   = 5
		plain    = 1.5
	)
	var factors []float64
	for _, t := range all {
		if t.before >= shortest {
			factors = append(factors, t.after/t.before)
		}
	}
	if len(factors) < fewest || stats.Median(factors) < plain {
		return ""
	}
	typical := stats.Median(factors)
	return fmt.Sprintf("The typical test took %.1f times as long, so the machine may have been slower.", typical)
}
