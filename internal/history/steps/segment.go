package steps

import (
	"container/heap"
	"math"
	"slices"
)

// propose cuts the series wherever the means of two windows differ, for windows of 4, 8, 16 and more points.
func (s *search) propose() (cuts []int) {
	n := len(s.calm)
	// The noise is judged by the moves between neighbours, which other steps and slopes hardly add to.
	sums, moves := make([]float64, n+1), make([]float64, n)
	for i, v := range s.calm {
		if sums[i+1] = sums[i] + (v - s.calm[0]); i > 0 {
			moves[i] = moves[i-1] + math.Abs(v-s.calm[i-1])
		}
	}
	// Changes well below the limits may still add up to a drift.
	least := s.limits.times(s.minor / 2)
	taken := make([]bool, n)
	for width := shortest; width <= n/2; width *= 2 {
		best, score := 0, 0.0
		for i := shortest; i <= n; i++ {
			if score > 0 && (i-best >= width || i == n) {
				taken[best], score = taken[best] || !slices.Contains(taken[best-shortest+1:best+shortest], true), 0
			}
			if i > n-shortest {
				continue
			}
			start, end := max(0, i-width), min(n, i+width)
			left, right := float64(i-start), float64(end-i)
			before, after := (sums[i]-sums[start])/left, (sums[end]-sums[i])/right
			move := ((moves[i-1] - moves[start]) + (moves[end-1] - moves[i])) / (left + right - 2)
			if move > 0 && !least.Reached(s.calm[0]+before, s.calm[0]+after) || moves[end-1] == moves[start] {
				continue
			}
			// Normal noise has a variance of π/4 of the squared mean move.
			signal := (after - before) * (after - before) * left * right / (left + right)
			if signal > score && signal > s.plain*s.plain*math.Pi/4*move*move {
				best, score = i, signal
			}
		}
	}
	for i, cut := range taken {
		if cut {
			cuts = append(cuts, i)
		}
	}
	return cuts
}

// segment returns the stretches between the cuts that are real. Each round has a better idea of the noise.
func (s *search) segment(cuts []int) (levels []stretch) {
	start := 0
	for _, end := range append(cuts, len(s.calm)) {
		levels, start = append(levels, measure(s.calm, start, end)), end
	}
	for round := 0; len(levels) > 1; round++ {
		count := len(levels)
		if levels = s.prune(levels, s.strength); round > 0 && len(levels) == count {
			break
		}
		for i := 1; i < len(levels); i++ {
			levels[i-1], levels[i] = s.place(levels[i-1], levels[i])
		}
		r := correlation(s.calm, levels)
		s.inflation = (1 + r) / (1 - r)
	}
	return levels
}

// A cut lies before the stretch at right. Its strength holds while the two stretches span the same points.
type cut struct {
	strength          float64
	right, start, end int
}

type weakestFirst []cut

func (h weakestFirst) Len() int           { return len(h) }
func (h weakestFirst) Less(i, j int) bool { return h[i].strength < h[j].strength }
func (h weakestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *weakestFirst) Push(c any)        { *h = append(*h, c.(cut)) }
func (h *weakestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// prune removes the weakest cut, and tests its neighbours again, until all pass.
func (s *search) prune(levels []stretch, strength func(a, b stretch) float64) []stretch {
	n := len(levels)
	previous, next := make([]int, n+1), make([]int, n)
	for i := range levels {
		previous[i+1], next[i] = i, i+1
	}
	var weak weakestFirst
	test := func(right int) {
		if right == 0 || right == n {
			return
		}
		a, b := levels[previous[right]], levels[right]
		if found := strength(a, b); found < 1 {
			heap.Push(&weak, cut{found, right, a.start, b.end})
		}
	}
	for i := range levels {
		test(i)
	}
	for len(weak) > 0 {
		c := heap.Pop(&weak).(cut)
		left := previous[c.right]
		if levels[c.right].end != c.end || levels[left].start != c.start {
			continue
		}
		levels[left], levels[c.right] = levels[left].join(levels[c.right]), stretch{}
		next[left], previous[next[c.right]] = next[c.right], left
		test(left)
		test(next[left])
	}
	return slices.DeleteFunc(levels, func(r stretch) bool { return r.end == 0 })
}

// strength is at least 1 if two stretches have different levels.
func (s *search) strength(a, b stretch) float64 {
	whole := s.contrast(a, b)
	if whole >= 1 || max(a.size(), b.size()) <= float64(s.near) {
		return whole
	}
	// Noise far away must not hide a step. This second look needs twice the evidence.
	at := b.start
	if nearby := s.contrast(measure(s.calm, max(a.start, at-s.near), at), measure(s.calm, at, min(b.end, at+s.near))); nearby >= 2 {
		return 1
	}
	return whole
}

// contrast is the evidence for two levels as a part of what is needed, by means or by counts, whichever is less.
func (s *search) contrast(a, b stretch) float64 {
	n, gap := a.size()+b.size(), b.mean-a.mean
	// Each side has its own noise, but a few points that happen to agree are not believed.
	pooled := (a.squares + b.squares) / (n - 2)
	variance := max(pooled, a.squares/(a.size()-1))/a.size() + max(pooled, b.squares/(b.size()-1))/b.size()
	strength := s.evidence(variance*(n-2)+gap*gap, variance*(n-2), n-2) / (s.penalty + math.Log(n))
	if strength < 1 {
		return strength
	}
	// Where noise has two modes or long tails, a run of odd values can come by chance.
	// So one of the levels, or the value halfway, must also sort the points into their sides.
	const most = 500
	left, right := s.raw[max(a.start, a.end-most):a.end], s.raw[b.start:min(b.end, b.start+most)]
	var sorted float64
	for _, bound := range []float64{a.mean + gap/2, a.mean, b.mean} {
		early, late := above(left, bound), above(right, bound)
		if early == 0 && late == len(right) || early == len(left) && late == 0 {
			return strength // which is all that a short series can show
		}
		sorted = max(sorted, entropy(early+late, len(left)+len(right))-entropy(early, len(left))-entropy(late, len(right)))
	}
	return min(strength, sorted/s.sorting)
}

func above(values []float64, bound float64) (count int) {
	for _, v := range values {
		if v > bound {
			count++
		}
	}
	return count
}

// entropy is minus the log likelihood of k hits in n tries, at their own rate.
func entropy(k, n int) float64 {
	if k == 0 || k == n {
		return 0
	}
	rate := float64(k) / float64(n)
	return -float64(k)*math.Log(rate) - float64(n-k)*math.Log1p(-rate)
}

// place moves a cut to where the points nearby fit their levels best. It assumes long tails, so that a spike cannot pull it.
func (s *search) place(a, b stretch) (stretch, stretch) {
	start, end := max(a.start, a.end-2*s.near), min(b.end, b.start+2*s.near)
	left, right := measure(s.calm, start, a.end), measure(s.calm, b.start, end)
	gap := right.mean - left.mean
	spread := 4*(left.squares+right.squares)/float64(end-start) + gap*gap/4 + tiny
	at, best, sum := a.end, math.Inf(1), 0.0
	for i := start + shortest; i <= end-shortest; i++ {
		if sum < best {
			at, best = i, sum
		}
		before, after := s.raw[i]-left.mean, s.raw[i]-right.mean
		sum += math.Log((before*before + spread) / (after*after + spread))
	}
	if at == a.end {
		return a, b
	}
	return measure(s.calm, a.start, at), measure(s.calm, at, b.end)
}
