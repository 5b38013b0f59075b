package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A round holds the pairs that shared a layout and their processes. It counts as one observation.
type round struct {
	layout uint32
	// pairs are the differences of head from base, and value is what they come to.
	pairs []float64
	value float64
	// processes has, for each pair, the process that head ran in.
	processes []uint32
	// long says that a pair is too long for a stall to explain a far one.
	long bool
}

// longSample is the least length of a long pair's samples.
const longSample = 200 * time.Millisecond

// inLogs reports whether differences are taken as log ratios, in which the
// machine's speed cancels. A value that is zero or negative has no logarithm.
func (m *Metric) inLogs() bool {
	return positive(m.Base.Samples.Value) && positive(m.Head.Samples.Value)
}

// rounds pairs the two sides' samples, and leaves out those without a partner.
func (m *Metric) rounds(logs bool) []round {
	base, head := m.Base.Samples, m.Head.Samples
	partners := inRoundOrder(base)
	// The rounds are slices of these two, since a run pairs all its samples again at every look.
	pairs := make([]float64, 0, head.Len())
	processes := make([]uint32, 0, head.Len())
	rounds := make([]round, 0, head.Len())
	var current uint32
	for _, i := range inRoundOrder(head) {
		s := head.At(i)
		for len(partners) > 0 && base.Round[partners[0]] < s.Round {
			partners = partners[1:]
		}
		if s.Round == 0 || len(partners) == 0 || base.Round[partners[0]] != s.Round {
			continue
		}
		if s.Round != current {
			current = s.Round
			rounds = append(rounds, round{layout: s.Layout})
		}
		pairs = append(pairs, between(base.Value[partners[0]], s.Value, logs))
		processes = append(processes, s.Process)
		partners = partners[1:]

		r := &rounds[len(rounds)-1]
		first := len(pairs) - 1 - len(r.pairs)
		r.pairs = pairs[first:]
		r.processes = processes[first:]
		r.long = r.long || m.Unit == units.Time && s.Value*float64(s.Iterations) >= float64(longSample)
	}
	for i := range rounds {
		// The midmean of three pairs is their median, so two outvote a stall.
		rounds[i].value = stats.Midmean(rounds[i].pairs)
	}
	return rounds
}

// inRoundOrder returns the samples' indices by round, and otherwise in their own order.
// Samples that state no rounds give none.
func inRoundOrder(samples *report.Samples) []int {
	order := make([]int, len(samples.Round))
	for i := range order {
		order[i] = i
	}
	if !slices.IsSorted(samples.Round) {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(samples.Round[a], samples.Round[b]) })
	}
	return order
}

// byProcess groups the pairs by the process that head ran in, in the order of the processes' numbers.
func (r round) byProcess() [][]float64 {
	groups := map[uint32][]float64{}
	for i, process := range r.processes {
		groups[process] = append(groups[process], r.pairs[i])
	}
	var ordered [][]float64
	for _, process := range slices.Sorted(maps.Keys(groups)) {
		ordered = append(ordered, groups[process])
	}
	return ordered
}

func between(base, head float64, logs bool) float64 {
	if logs {
		return math.Log(head / base)
	}
	return head - base
}

func roundValues(rounds []round) []float64 {
	values := make([]float64, len(rounds))
	for i, r := range rounds {
		values[i] = r.value
	}
	return values
}

// mirroredMeans gives the mean of each two rounds with layouts 2k and 2k+1.
func mirroredMeans(rounds []round) []float64 {
	means := make([]float64, 0, len(rounds)/2)
	single := map[uint32]float64{}
	for _, r := range rounds {
		if image, ok := single[r.layout^1]; ok && r.layout > 1 {
			means = append(means, (r.value+image)/2)
			delete(single, r.layout^1)
		} else {
			single[r.layout] = r.value
		}
	}
	return means
}
