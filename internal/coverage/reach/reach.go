// Package reach holds what the analyses of Go code and of JARs have in common: how they are asked,
// and what they find. It numbers that into the plan.Coverage that package coverage gets from a subject.
package reach

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tare-bench/tare/plan"
)

// Options say how coverage is to be found, as tare.CoverOptions describes them.
type Options struct {
	Source                   plan.Source
	Units                    plan.Units
	Each, NoReflection, Subs bool
	Include                  []string
	JaCoCo                   string
}

// A Hit is how a unit is reached. Dynamic coverage has no probability and no depth.
type Hit struct {
	Probability float64
	Depth       int32
	// Counts is as in plan.Reach.
	Counts *[4]int32
}

// A Found is the coverage of a benchmark or a sub-benchmark.
type Found struct {
	// Name is as its harness spells it. Params are those of one combination.
	Name   string
	Params map[string]string
	// Hits is nil for a sub-benchmark that was not run by itself.
	Hits  map[plan.Unit]Hit
	Subs  []Found
	Error string
}

// SortedUnits lists units in the order of their names, so that equal code gives equal files.
func SortedUnits(units iter.Seq[plan.Unit]) []plan.Unit {
	sorted := slices.AppendSeq([]plan.Unit{}, units)
	slices.SortFunc(sorted, func(a, b plan.Unit) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Signature, b.Signature),
			cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return sorted
}

// listed makes a Reach of some units. It leaves out the lists that would hold only defaults.
func listed(units []int32, hitOf func(int32) Hit) plan.Reach {
	r := plan.Reach{Units: units}
	slices.Sort(r.Units)
	var static, counted bool
	for _, u := range r.Units {
		hit := hitOf(u)
		static = static || hit.Probability > 0 && (hit.Probability < 1 || hit.Depth >= 0)
		counted = counted || hit.Counts != nil
	}
	for _, u := range r.Units {
		hit := hitOf(u)
		if static {
			r.Probability = append(r.Probability, cmp.Or(hit.Probability, 1))
			r.Depth = append(r.Depth, hit.Depth)
		}
		if counted {
			r.Counts = append(r.Counts, hit.Counts)
		}
	}
	return r
}
