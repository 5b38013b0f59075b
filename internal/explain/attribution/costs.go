package attribution

import (
	"slices"

	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

// collector stands for the garbage collector's work, wherever it was done.
const collector = "(garbage collector)"

var collecting = []string{
	"runtime.gcBgMarkWorker", "runtime.gcAssistAlloc", "runtime.gcStart", "runtime.bgsweep", "runtime.bgscavenge", "runtime._GC",
}

// A cost is what one operation spends in a stack.
type cost struct {
	stack []*function
	value float64
	// variance is what sampling alone gives the value.
	variance float64
}

type rounds [][2][]cost

func resolve(profiles [][2]profiling.Profile, sources *Sources, value func(profiling.Sample) float64) rounds {
	all := make(rounds, len(profiles))
	for i, round := range profiles {
		for side, p := range round {
			for _, s := range p.Samples {
				c := cost{value: value(s) / p.Ops}
				if s.Hits > 0 {
					c.variance = c.value * c.value / float64(s.Hits)
				}
				for _, frame := range s.Stack {
					c.stack = append(c.stack, sources.resolve(frame))
				}
				// A closure that its own function calls is no further step, nor is recursion.
				if c.stack = slices.Compact(c.stack); c.value > 0 {
					all[i][side] = append(all[i][side], c)
				}
			}
		}
	}
	return all
}

func total(costs []cost) (sum float64) {
	for _, c := range costs {
		sum += c.value
	}
	return sum
}

// level brings every round to the median round's speed, by one factor for both sides.
func level(all rounds) {
	var sums []float64
	for _, round := range all {
		sums = append(sums, total(round[base])+total(round[head]))
	}
	median := slices.Sorted(slices.Values(sums))[len(sums)/2]
	for i, round := range all {
		for _, costs := range round {
			for k := 0; k < len(costs) && median > 0; k++ {
				factor := median / sums[i]
				costs[k].value *= factor
				costs[k].variance *= factor * factor
			}
		}
	}
}

// chargeCollector deals the collector's time out to the stacks that allocate, at
// one price a byte for both sides. What one side pays beyond that price, as for
// a larger live heap, is no allocator's doing and stays the collector's own.
func chargeCollector(cpu, bytes rounds, gc *function) {
	var spent, allocated [2]float64
	pools := make([][2]cost, len(cpu))
	for side := range spent {
		for i := range cpu {
			cpu[i][side] = slices.DeleteFunc(cpu[i][side], func(c cost) bool {
				collects := slices.ContainsFunc(c.stack, func(f *function) bool { return slices.Contains(collecting, f.name) })
				if collects {
					pools[i][side].value += c.value
					pools[i][side].variance += c.variance
				}
				return collects
			})
			spent[side] += pools[i][side].value
		}
		allocated[side] = total(bytes[len(bytes)-1][side])
	}
	for side := range spent {
		dealt := 0.0
		if allocated[side] > 0 && spent[side] > 0 {
			// A side that hardly allocates has no price to go by.
			if dealt = 1; allocated[1-side] > allocated[side]/10 {
				dealt = min(1, spent[1-side]/allocated[1-side]*allocated[side]/spent[side])
			}
		}
		shares := []cost{{stack: []*function{gc}, value: 1 - dealt}}
		for _, c := range bytes[len(bytes)-1][side] {
			shares = append(shares, cost{stack: append(slices.Clip(c.stack), gc), value: dealt * c.value / allocated[side]})
		}
		for i, pool := range pools {
			for _, share := range shares {
				if value := share.value * pool[side].value; value > 0 {
					cpu[i][side] = append(cpu[i][side], cost{share.stack, value, share.value * share.value * pool[side].variance})
				}
			}
		}
	}
}
