package job

import (
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/plan"
)

// A Ranking says which top-level benchmarks a change can reach, and in what order to measure them.
// The zero Ranking knows of no change: it leaves none out, and gives all the same place.
type Ranking struct {
	// Entries has head's benchmarks, those nearest to the change first.
	Entries []plan.Entry
	places  map[engine.Key]int
}

// Rank orders the benchmarks as tare plan does for a base. The coverage is that of the changed code.
func Rank(coverage *plan.Coverage, change *plan.Change) (Ranking, error) {
	p, err := plan.Order(coverage, plan.Options{Change: change})
	if err != nil {
		return Ranking{}, err
	}
	r := Ranking{Entries: p.Benchmarks, places: map[engine.Key]int{}}
	for i, e := range r.Entries {
		r.places[engine.Key{Group: e.Group, Name: e.Name}] = i
	}
	return r, nil
}

// Place counts from 0. The benchmarks that only base has share the last.
func (r Ranking) Place(key engine.Key) int {
	if place, known := r.places[key]; known {
		return place
	}
	return len(r.Entries)
}

// Entry returns what the plan says of a benchmark. One that it lacks counts as affected.
func (r Ranking) Entry(key engine.Key) plan.Entry {
	if place, known := r.places[key]; known {
		return r.Entries[place]
	}
	return plan.Entry{Affected: true}
}
