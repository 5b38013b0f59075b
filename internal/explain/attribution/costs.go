package attribution

import (
	"iter"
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
	frames []*frame
	// stack has the frames' functions, without those that are folded into their callers.
	stack []*function
	value float64
	// variance is what sampling alone gives the value.
	variance float64
}

func newCost(frames []*frame, value float64) cost {
	c := cost{frames: frames, value: value}
	for _, f := range frames {
		c.stack = append(c.stack, f.function)
	}
	// A closure that its own function calls is no further step, nor is recursion.
	c.stack = slices.Compact(c.stack)
	return c
}

// innermost is the index of the last frame of the user's, or -1.
func (c *cost) innermost() int {
	i := len(c.frames) - 1
	for i >= 0 && !c.frames[i].function.users() {
		i--
	}
	return i
}

// host is the index of the frame that was compiled with a frame's code in it.
func (c *cost) host(i int) int {
	for i > 0 && c.frames[i].Inlined {
		i--
	}
	return i
}

type rounds [][2][]cost

// A turn is a side in one of so many rounds.
type turn struct{ rounds, round, side int }

func (all rounds) each() iter.Seq2[turn, *cost] {
	return func(yield func(turn, *cost) bool) {
		for i, round := range all {
			for side, costs := range round {
				for k := range costs {
					if !yield(turn{len(all), i, side}, &costs[k]) {
						return
					}
				}
			}
		}
	}
}

func resolve(profiles [][2]profiling.Profile, sources *Sources, value func(profiling.Sample) float64) rounds {
	all := make(rounds, len(profiles))
	for i, round := range profiles {
		for side, p := range round {
			for _, s := range p.Samples {
				var frames []*frame
				for _, f := range s.Stack {
					frames = append(frames, sources.frame(f))
				}
				c := newCost(frames, value(s)/p.Ops)
				if s.Hits > 0 {
					c.variance = c.value * c.value / float64(s.Hits)
				}
				if c.value > 0 {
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
func chargeCollector(cpu, bytes rounds, gc *frame) {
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
		shares := []cost{newCost([]*frame{gc}, 1-dealt)}
		for _, c := range bytes[len(bytes)-1][side] {
			shares = append(shares, newCost(append(slices.Clip(c.frames), gc), dealt*c.value/allocated[side]))
		}
		for i, pool := range pools {
			for _, share := range shares {
				share.variance = share.value * share.value * pool[side].variance
				share.value *= pool[side].value
				if share.value > 0 {
					cpu[i][side] = append(cpu[i][side], share)
				}
			}
		}
	}
}
