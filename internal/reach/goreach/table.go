// Package goreach finds the code that Go benchmarks reach: from a call graph, or by running them.
package goreach

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/gotool"
	"github.com/tare-bench/tare/plan"
)

// A Target is a package whose benchmarks are wanted.
type Target struct {
	Go  gotool.Go
	Dir string
	// Benchmarks are the names of their functions.
	Benchmarks []string
	// Include says whether a package's code is listed.
	Include func(importPath string) bool
}

// A Hit is how a unit is reached. In dynamic coverage it is zero.
type Hit struct {
	Probability float32
	Depth       int32
}

// A Found is the coverage of a benchmark or a sub-benchmark.
type Found struct {
	// Name is as Go spells it.
	Name string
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
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	for i, unit := range t.Units {
		t.index[unit] = int32(i)
	}
	return t
}

// Reach lists hits by the table's numbers.
func (t *Table) Reach(hits map[plan.Unit]Hit) plan.Reach {
	r := plan.Reach{Units: make([]int32, 0, len(hits))}
	for unit := range hits {
		r.Units = append(r.Units, t.index[unit])
	}
	slices.Sort(r.Units)
	for _, u := range r.Units {
		if hit := hits[t.Units[u]]; hit.Depth > 0 {
			r.Probability, r.Depth = append(r.Probability, hit.Probability), append(r.Depth, hit.Depth)
		}
	}
	return r
}
