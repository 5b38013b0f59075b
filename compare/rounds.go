package compare

import (
	"math"
	"time"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
)

// A round holds the pairs that shared a layout and their processes. It counts as one observation.
type round struct {
	layout uint32
	// pairs are the differences of head from base, and value is what they come to.
	pairs []float64
	value float64
	// processes has the same pairs, by the process that head ran in.
	processes map[uint32][]float64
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
	waiting := make(map[uint32][]float64, base.Len())
	for i := range base.Len() {
		s := base.At(i)
		waiting[s.Round] = append(waiting[s.Round], s.Value)
	}
	rounds := make([]round, 0, len(waiting))
	index := make(map[uint32]int, len(waiting))
	for i := range head.Len() {
		s := head.At(i)
		partners := waiting[s.Round]
		if s.Round == 0 || len(partners) == 0 {
			continue
		}
		waiting[s.Round] = partners[1:]
		if _, seen := index[s.Round]; !seen {
			index[s.Round] = len(rounds)
			rounds = append(rounds, round{layout: s.Layout, processes: map[uint32][]float64{}})
		}
		r := &rounds[index[s.Round]]
		difference := between(partners[0], s.Value, logs)
		r.pairs = append(r.pairs, difference)
		r.processes[s.Process] = append(r.processes[s.Process], difference)
		r.long = r.long || m.Unit == units.Time && s.Value*float64(s.Iterations) >= float64(longSample)
	}
	for i := range rounds {
		// The midmean of three pairs is their median, so two outvote a stall.
		rounds[i].value = stats.Midmean(rounds[i].pairs)
	}
	return rounds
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
	var means []float64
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
