package reach

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tare-bench/tare/plan"
)

// Add keeps the likelier of two hits on a unit, and of equals the nearer.
func Add[Unit comparable](hits map[Unit]Hit, unit Unit, hit Hit) {
	old, known := hits[unit]
	if !known || hit.Probability > old.Probability || hit.Probability == old.Probability && hit.Depth < old.Depth {
		hits[unit] = hit
	}
}

// Coverage gives each benchmark, which has only its names, what was found at its index.
func Coverage(source plan.Source, benchmarks []plan.Benchmark, found []Found) *plan.Coverage {
	numbers := map[plan.Unit]int32{}
	for _, f := range found {
		for _, f := range append([]Found{f}, f.Subs...) {
			for unit := range f.Hits {
				numbers[unit] = 0
			}
		}
	}
	c := &plan.Coverage{Kind: plan.CoverageKind, SchemaVersion: plan.SchemaVersion, Source: source}
	c.Units = SortedUnits(maps.Keys(numbers))
	for i, unit := range c.Units {
		numbers[unit] = int32(i)
	}
	reachOf := func(f Found) plan.Reach {
		units := make([]int32, 0, len(f.Hits))
		for unit := range f.Hits {
			units = append(units, numbers[unit])
		}
		return listed(units, func(u int32) Hit { return f.Hits[c.Units[u]] })
	}
	c.Benchmarks = slices.Clone(benchmarks)
	for i, f := range found {
		b := &c.Benchmarks[i]
		b.Reach, b.Error, b.Subs = reachOf(f), f.Error, nil
		for _, s := range f.Subs {
			sub := plan.Sub{Name: s.Name, Params: s.Params}
			if s.Hits != nil && s.Error == "" {
				sub.Reach = new(reachOf(s))
			}
			b.Subs = append(b.Subs, sub)
			b.Error = cmp.Or(b.Error, s.Error)
		}
	}
	return c
}

// Unpack undoes Coverage, for the units that keep accepts.
func Unpack(c *plan.Coverage, keep func(plan.Unit) bool) []Found {
	hitsOf := func(r *plan.Reach) map[plan.Unit]Hit {
		if r == nil {
			return nil
		}
		hits := make(map[plan.Unit]Hit, len(r.Units))
		for i, u := range r.Units {
			if keep(c.Units[u]) {
				hits[c.Units[u]] = hitAt(r, i)
			}
		}
		return hits
	}
	found := make([]Found, len(c.Benchmarks))
	for i, b := range c.Benchmarks {
		found[i] = Found{Name: b.Name, Hits: hitsOf(&b.Reach), Error: b.Error}
		for _, s := range b.Subs {
			found[i].Subs = append(found[i].Subs, Found{Name: s.Name, Params: s.Params, Hits: hitsOf(s.Reach)})
		}
	}
	return found
}

func hitAt(r *plan.Reach, i int) Hit {
	return Hit{At(r.Probability, i, 0), At(r.Depth, i, -1), At(r.Counts, i, nil)}
}

// Union joins two reaches of one coverage.
func Union(a, b plan.Reach) plan.Reach {
	hits := map[int32]Hit{}
	for _, r := range []*plan.Reach{&a, &b} {
		for i, u := range r.Units {
			hit := hitAt(r, i)
			hit.Probability = cmp.Or(hit.Probability, 1)
			Add(hits, u, hit)
		}
	}
	return listed(slices.AppendSeq([]int32{}, maps.Keys(hits)), func(u int32) Hit { return hits[u] })
}

// At reads one of a Reach's optional lists.
func At[T any](list []T, i int, otherwise T) T {
	if len(list) == 0 {
		return otherwise
	}
	return list[i]
}
