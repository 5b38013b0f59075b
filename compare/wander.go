package compare

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
)

const (
	// stretches is the number of parts that a run is cut into, to see how its level moves.
	stretches = 5
	// stallReach is how many times farther out than all the others a lone sample may count.
	stallReach = 3
	// averagingPower says how the spread of a mean falls with the number of samples. It would
	// be 0.5 if they were independent, but neighbours in time are alike.
	averagingPower = 0.4
	// wanderPerError is what that gives for a hundred samples. It serves where their number is not known.
	wanderPerError = 3
)

// wanderOf is the standard deviation of the levels of a run's stretches, for values in run order.
// A benchmark's own jitter averages out within a stretch, and a machine's slow moves do not.
func wanderOf(values []float64) float64 {
	var room [2 * stretches]float64 // on the stack, since a large comparison comes here thousands of times
	levels := room[:0]
	if len(values) < len(room) {
		levels = append(levels, values...)
	} else {
		for i := range stretches {
			levels = append(levels, stats.Midmean(values[i*len(values)/stretches:(i+1)*len(values)/stretches]))
		}
	}
	// The midmean of three values or more has left a stall out already.
	if len(levels) >= stretches && len(values) < 3*stretches {
		tameStall(levels)
	}
	return stats.SD(levels)
}

// tameStall sorts the levels, and pulls in one that lies far beyond all the others.
func tameStall(levels []float64) {
	slices.Sort(levels)
	last := len(levels) - 1
	middle := levels[last/2]
	below, above := middle-levels[0], levels[last]-middle
	if above >= below {
		levels[last] = middle + min(above, stallReach*max(below, levels[last-1]-middle))
	} else {
		levels[0] = middle - min(below, stallReach*max(above, middle-levels[1]))
	}
}

// summaryWander stands in for wanderOf where only a standard error is known.
func (s *Series) summaryWander() float64 {
	count := float64(s.Summary.Count)
	switch {
	case count > 1:
		sd := *s.Summary.Error * math.Sqrt(count)
		return sd * math.Pow(min(1, stretches/count), averagingPower)
	case s.Summary.SD != nil:
		return max(*s.Summary.SD, *s.Summary.Error)
	}
	return wanderPerError * *s.Summary.Error
}
