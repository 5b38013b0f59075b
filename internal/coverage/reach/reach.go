// Package reach holds what the analyses of Go code and of JARs find, and numbers it for a plan.
package reach

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tare-bench/tare/plan"
)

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

// A Table numbers units. Their order is that of their names, so that equal code gives equal files.
type Table struct {
	Units []plan.Unit
	index map[plan.Unit]int32
}

// NewTable lists all the units of some benchmarks.
func NewTable(all []Found) *Table {
	t := &Table{index: map[plan.Unit]int32{}}
	for _, f := range all {
		for _, f := range append([]Found{f}, f.Subs...) {
			for unit := range f.Hits {
				t.index[unit] = 0
			}
		}
	}
	t.Units = slices.AppendSeq([]plan.Unit{}, maps.Keys(t.index))
	slices.SortFunc(t.Units, func(a, b plan.Unit) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Signature, b.Signature), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	for i, unit := range t.Units {
		t.index[unit] = int32(i)
	}
	return t
}

// Reach lists hits by the table's numbers.
func (t *Table) Reach(hits map[plan.Unit]Hit) plan.Reach {
	units := make([]int32, 0, len(hits))
	for unit := range hits {
		units = append(units, t.index[unit])
	}
	return listed(units, func(u int32) Hit { return hits[t.Units[u]] })
}

// listed leaves out the lists that would hold only defaults.
func listed(units []int32, hitOf func(int32) Hit) plan.Reach {
	r := plan.Reach{Units: units}
	slices.Sort(r.Units)
	var static, counted bool
	for _, u := range r.Units {
		hit := hitOf(u)
		static, counted = static || hit.Probability > 0 && (hit.Probability < 1 || hit.Depth >= 0), counted || hit.Counts != nil
	}
	for _, u := range r.Units {
		hit := hitOf(u)
		if static {
			r.Probability, r.Depth = append(r.Probability, cmp.Or(hit.Probability, 1)), append(r.Depth, hit.Depth)
		}
		if counted {
			r.Counts = append(r.Counts, hit.Counts)
		}
	}
	return r
}
