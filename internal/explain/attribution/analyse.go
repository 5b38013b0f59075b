// Package attribution finds the functions that account for the difference between two sides' profiles.
//
// It is the last step of the explain job: it takes package profiling's recordings and the two
// copies of the source, and fills in the public explain.Case.
package attribution

import (
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/units"
)

const base, head = engine.Base, engine.Head

// Analyse fills in a case's figures.
func Analyse(c *explain.Case, r *profiling.Recording, sources *Sources) {
	c.Rounds = len(r.CPU)
	for _, round := range r.CPU {
		for _, p := range round {
			for _, s := range p.Samples {
				c.Samples += s.Hits
			}
		}
	}
	cpu := resolve(r.CPU, sources, func(s profiling.Sample) float64 { return s.Nanoseconds })
	bytes := resolve(r.Heap, sources, func(s profiling.Sample) float64 { return s.Bytes })
	objects := resolve(r.Heap, sources, func(s profiling.Sample) float64 { return s.Objects })
	level(cpu)
	chargeCollector(cpu, bytes, sources.outside(collector))
	c.Metrics = []explain.Metric{attribute(units.Time, cpu), attribute(units.Bytes, bytes), attribute(units.Allocs, objects)}
}
