package jarreach

import (
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/plan"
)

// What a method has in place of a unit's number.
const (
	unnumbered = 0
	unlisted   = -1
)

// A listing numbers units from 1 as it meets them. A large JAR has millions of hits, so none goes into a map.
type listing struct {
	include func(class string) bool
	numbers map[plan.Unit]int32
	// byMethod has each method's number.
	byMethod []int32
}

func (l *listing) number(m *method) int32 {
	unit := reach.Method(m.ref())
	if m.members == nil || l.include != nil && !l.include(unit.Group) {
		return unlisted
	} else if l.numbers[unit] == unnumbered {
		l.numbers[unit] = int32(len(l.numbers) + 1)
	}
	return l.numbers[unit]
}

func (l *listing) list(w *walk) plan.Reach {
	l.byMethod = append(l.byMethod, make([]int32, len(w.hits)-len(l.byMethod))...)
	// A bridge that differs in its result alone shares a unit with its target. The one that was met first counts.
	var seen bits
	listed := slices.DeleteFunc(w.order, func(id int32) bool {
		if l.byMethod[id] == unnumbered {
			l.byMethod[id] = l.number(w.byID[id])
		}
		return l.byMethod[id] == unlisted || !seen.add(int(l.byMethod[id])) || w.hits[id].depth == 0
	})
	r := plan.Reach{Units: make([]int32, len(listed)), Probability: make([]float64, len(listed)), Depth: make([]int32, len(listed))}
	for i, id := range listed {
		r.Units[i], r.Probability[i], r.Depth[i] = l.byMethod[id], w.hits[id].probability, w.hits[id].depth
	}
	return r
}

// sort gives a coverage the units that it uses, and renumbers them in the order of their names.
func (l *listing) sort(c *plan.Coverage) {
	var used bits
	for _, b := range c.Benchmarks {
		for _, number := range b.Units {
			used.add(int(number))
		}
	}
	indexes := make([]int, len(l.numbers)+1)
	maps.DeleteFunc(l.numbers, func(_ plan.Unit, number int32) bool { return !used.has(int(number)) })
	c.Units = reach.SortedUnits(maps.Keys(l.numbers))
	hits := make([]hit, len(c.Units))
	for i, unit := range c.Units {
		indexes[l.numbers[unit]] = i
	}
	for _, b := range c.Benchmarks {
		var present bits
		for i, number := range b.Units {
			present.add(indexes[number])
			hits[indexes[number]] = hit{b.Probability[i], b.Depth[i]}
		}
		i := 0
		for index := range present.all() {
			b.Units[i], b.Probability[i], b.Depth[i] = int32(index), hits[index].probability, hits[index].depth
			i++
		}
	}
}
