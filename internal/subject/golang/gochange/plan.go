package gochange

import (
	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// An Outcome is a benchmark and the effect on it.
type Outcome struct {
	report.Identity
	Effect
}

// ForPlan gives a coverage of the changed declarations alone. The nearer one is
// to a benchmark, the more it counts: its probability is 1 over the steps to it.
func ForPlan(outcomes []Outcome) (*plan.Coverage, *plan.Change) {
	change := &plan.Change{Reasons: map[string]string{}, Only: map[plan.Unit]bool{}}
	found := make([]reach.Found, len(outcomes))
	for i, o := range outcomes {
		change.Reasons[o.ID()], found[i].Hits = o.Reason, map[plan.Unit]reach.Hit{}
		for unit, steps := range o.Distances {
			found[i].Hits[unit], change.Only[unit] = reach.Hit{Probability: 1 / float64(steps), Depth: int32(steps)}, true
		}
	}
	table := reach.NewTable(found)
	c := &plan.Coverage{Kind: plan.CoverageKind, SchemaVersion: plan.SchemaVersion, Source: "change", Units: table.Units}
	for i, o := range outcomes {
		c.Benchmarks = append(c.Benchmarks, plan.Benchmark{Identity: o.Identity, Reach: table.Reach(found[i].Hits)})
	}
	return c, change
}
