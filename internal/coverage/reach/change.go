package reach

import (
	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// An Effect is how a change bears on one benchmark.
type Effect struct {
	report.Identity
	// Reason is empty if it is unaffected.
	Reason string
	// Steps has the changed units that it depends on, and how far from it each lies.
	Steps map[plan.Unit]int
}

// OfChange gives a coverage of the changed code alone. The nearer a unit is to a
// benchmark, the more it counts: its probability is 1 over the steps to it.
func OfChange(effects []Effect) (*plan.Coverage, *plan.Change) {
	change := &plan.Change{Reasons: map[string]string{}, Only: map[plan.Unit]bool{}}
	names := make([]plan.Benchmark, len(effects))
	found := make([]Found, len(effects))
	for i, e := range effects {
		change.Reasons[e.ID()] = e.Reason
		names[i].Identity = e.Identity
		found[i].Hits = map[plan.Unit]Hit{}
		for unit, steps := range e.Steps {
			found[i].Hits[unit] = Hit{Probability: 1 / float64(steps), Depth: int32(steps)}
			change.Only[unit] = true
		}
	}
	return Coverage(ofChange, names, found), change
}

// ofChange is the source of such a coverage. It is never written to a file.
const ofChange plan.Source = "change"
