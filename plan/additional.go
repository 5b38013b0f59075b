package plan

import (
	"math"
	"slices"
)

// additional repeatedly takes the item that adds the most, the earliest on a
// tie. When no item adds anything, it starts afresh with those that are left.
func additional(items []*item, weights []float64) []*item {
	g := newGreedy(items, weights)
	order := make([]*item, 0, len(items))
	for len(g.left) > 0 {
		at, most := 0, int64(-1)
		for k, i := range g.left {
			if g.gain[i] > most {
				at, most = k, g.gain[i]
			}
		}
		best := g.left[at]
		if g.gain[best] == 0 && g.gainsFell {
			g.restart()
			continue
		}
		items[best].Priority = float64(g.gain[best]) / g.scale
		order, g.left = append(order, items[best]), slices.Delete(g.left, at, at+1)
		g.take(best)
	}
	return order
}

// A greedy holds what each item would add. Gains are whole numbers, so that
// subtracting leaves ties and zeros exact.
type greedy struct {
	left        []int32
	total, gain []int64
	scale       float64
	taken       []bool
	gainsFell   bool
	touched     int32

	// A class is the units that just the same items cover, which is most of a
	// shared core. classesOf is by item, and the others by class.
	classesOf [][]int32
	shares    [][]share
	weight    []float64
	// coveredIn is the round in which a class was last covered, and holders counts its items that are left.
	coveredIn, holders []int32
	round              int32
	// live counts the classes with holders, and open those of them that this round has not covered.
	live, open int
}

// A share is an item's probability of covering a class.
type share struct {
	item        int32
	probability float32
}

func worth(weight float64, s share) int64 { return int64(weight * float64(s.probability)) }

func newGreedy(items []*item, weights []float64) *greedy {
	n := len(items)
	g := &greedy{total: make([]int64, n), taken: make([]bool, n), classesOf: make([][]int32, n), round: 1}
	var sum float64
	for _, w := range weights {
		sum += w
	}
	_, exponent := math.Frexp(sum)
	g.scale = math.Ldexp(1, min(900, 52-exponent))

	byHash := map[uint64][]int32{}
	for u, shares := range invert(items, len(weights)) {
		if len(shares) == 0 || weights[u] == 0 {
			continue
		}
		var hash uint64
		for _, s := range shares {
			hash = (hash ^ uint64(s.item)<<32 ^ uint64(math.Float32bits(s.probability))) * 0x9e3779b97f4a7c15
			hash ^= hash >> 29
		}
		if k := slices.IndexFunc(byHash[hash], func(class int32) bool { return slices.Equal(g.shares[class], shares) }); k >= 0 {
			g.weight[byHash[hash][k]] += weights[u] * g.scale
		} else {
			byHash[hash] = append(byHash[hash], int32(len(g.shares)))
			g.shares, g.weight, g.holders = append(g.shares, shares), append(g.weight, weights[u]*g.scale), append(g.holders, int32(len(shares)))
		}
	}
	for i, it := range items {
		g.left, g.classesOf[i] = append(g.left, int32(i)), make([]int32, 0, min(len(it.reach.Units), len(g.shares)))
	}
	for class, shares := range g.shares {
		for _, s := range shares {
			g.classesOf[s.item] = append(g.classesOf[s.item], int32(class))
			g.total[s.item] += worth(g.weight[class], s)
		}
	}
	g.gain, g.coveredIn, g.live, g.open = slices.Clone(g.total), make([]int32, len(g.shares)), len(g.shares), len(g.shares)
	return g
}

// invert lists the items that cover each unit.
func invert(items []*item, units int) [][]share {
	counts, all := make([]int, units), 0
	for _, it := range items {
		for _, u := range it.reach.Units {
			counts[u]++
		}
		all += len(it.reach.Units)
	}
	lists, store := make([][]share, units), make([]share, all)
	for u, count := range counts {
		lists[u], store = store[:0:count], store[count:]
	}
	for i, it := range items {
		for k, u := range it.reach.Units {
			lists[u] = append(lists[u], share{int32(i), float32(it.reach.probability(k))})
		}
	}
	return lists
}

func (g *greedy) take(item int32) {
	g.taken[item] = true
	var fresh []int32
	for _, class := range g.classesOf[item] {
		if g.holders[class]--; g.holders[class] == 0 {
			g.live--
		}
		if g.coveredIn[class] != g.round {
			g.coveredIn[class], g.open, fresh = g.round, g.open-1, append(fresh, class)
		}
	}
	// If all is covered, every gain is known to be 0 without working it out.
	if g.open == 0 {
		g.restart()
		return
	}
	// The lists lie far apart. Touching them all first lets their cache misses overlap.
	for _, class := range fresh {
		for k, shares := 0, g.shares[class]; k < min(len(shares), 128); k += 8 {
			g.touched += shares[k].item
		}
	}
	for _, class := range fresh {
		shares, gain, weight := g.shares[class], g.gain, g.weight[class]
		// Dropping the items that are taken is worth its while only now and then.
		if 4*len(shares) > 5*int(g.holders[class]) {
			shares = slices.DeleteFunc(shares, func(s share) bool { return g.taken[s.item] })
		}
		for _, s := range shares {
			gain[s.item] -= worth(weight, s)
		}
		g.shares[class], g.gainsFell = shares, true
	}
}

func (g *greedy) restart() {
	if g.round, g.open = g.round+1, g.live; g.gainsFell {
		copy(g.gain, g.total)
		g.gainsFell = false
	}
}
