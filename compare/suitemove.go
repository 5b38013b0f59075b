package compare

// This file reads from a whole suite what the machine did between two runs.

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
)

// How the wander within the runs becomes drift between them.
const (
	// leastDrift is the drift that is always allowed for, as a multiple of the wander.
	leastDrift = 1.5
	// loneDrift is the multiple that a benchmark's move may be blamed on, if no other shows what the machine did.
	loneDrift = 3.3
	// processShare lessens both where the sides have several processes, whose luck is in the interval already.
	processShare = 2.0 / 3
	// mostDrift is how much of the suite's move a quiet machine can be blamed for, as a multiple of
	// the benchmark's wander and the suite's together. A larger slowdown of everything is the code's.
	mostDrift = 2.5
	// leastSuite is the number of benchmarks whose moves speak for the machine.
	leastSuite = 8
)

// The signs of a shared machine. That has two speeds or more, and can hold one for a whole benchmark, or a whole run.
const (
	// ownWander is what benchmarks may have by themselves. More, in several of them, is a disturbed machine.
	ownWander = 0.02
	// A benchmark that is noisy by nature is so in both runs, within ownWanderRatio.
	// One whose wander exceeds that by leastJump has seen the machine change its speed.
	ownWanderRatio = 2
	leastJump      = 0.06
	// quietWander is the most that the middle benchmark has on a machine that is not shared. If it
	// has unevenRatio times as much in one run as in the other, the limit is unevenQuietWander.
	quietWander       = 0.015
	unevenRatio       = 1.5
	unevenQuietWander = 0.007
	// sharedGain turns the wander beyond that into drift, up to mostShared, which covers twice the time.
	sharedGain = 80
	mostShared = 0.3
)

// How the suite's changes are read.
const (
	// bothWaysReach is how many times the lesser move the drift may be, if a suite moved both ways.
	bothWaysReach = 3
	// Runs that are steady within themselves do not differ by any amount. These limit that drift,
	// where a quarter of the suite went each way, and where only a sixth did.
	mostIfQuarter, mostIfSixth = 0.25, 0.06
	// stillReach is how many times the change of the stillest third the suite's move may be.
	stillReach = 10
	// normalQuartile is the median distance from the centre of a normal distribution, in SDs.
	normalQuartile = 0.6745
)

// A suiteMove is what one metric shows of the machine, over all benchmarks.
type suiteMove struct {
	count int
	// wander is that of the middle benchmark, or the disturbance if that is more.
	wander float64
	// disturbance is the wander beyond their own that more than a sixth of the benchmarks show.
	// The machine can then also have hit those that look steady.
	disturbance float64
	// jump is the wander that changes of the machine's speed have left in two benchmarks or more.
	jump float64
	// shared is the change that two benchmarks or more show, as far as a shared machine explains it.
	shared float64
	// size is the SD of the changes around zero, as far as the suite moved as a whole.
	size float64
	// bothWays is the drift that the suite's moving in both directions makes believable.
	bothWays float64
}

func newSuiteMove(metrics []*Metric) suiteMove {
	s := suiteMove{count: len(metrics)}
	if s.count > 1 {
		explained := s.readWander(metrics)
		s.readChanges(metrics, explained)
	}
	return s
}

func sortedOver(metrics []*Metric, value func(*sideBySide) float64) []float64 {
	values := make([]float64, len(metrics))
	for i, m := range metrics {
		values[i] = value(m.apart)
	}
	slices.Sort(values)
	return values
}

// readWander looks within the runs. It returns the drift that the signs of a shared machine would explain.
func (s *suiteMove) readWander(metrics []*Metric) (explained float64) {
	n := s.count
	wanders := sortedOver(metrics, (*sideBySide).wander)
	unexplained := sortedOver(metrics, func(a *sideBySide) float64 {
		return a.wander() - ownWanderRatio*slices.Min(a.wanders[:])
	})
	// In a small suite, even two benchmarks that are noisy by nature would pass for a disturbance.
	disturbed := wanders
	if n < leastSuite {
		disturbed = unexplained
	}
	middle := wanders[(n-1)/2]
	s.disturbance = max(0, disturbed[n-1-max(1, n/6)]-ownWander)
	s.wander = max(middle, s.disturbance)
	s.jump = max(0, unexplained[n-1-max(1, n/16)]-leastJump)

	base := stats.Median(sortedOver(metrics, func(a *sideBySide) float64 { return a.wanders[baseSide] }))
	head := stats.Median(sortedOver(metrics, func(a *sideBySide) float64 { return a.wanders[headSide] }))
	quiet := quietWander
	if max(base, head) > unevenRatio*min(base, head) {
		quiet = unevenQuietWander
	}
	// A jump between two levels is about twice the wander that it leaves.
	byOneJump := 2 * (unexplained[n-1] - leastJump)
	return min(mostShared, max(0, sharedGain*(middle-quiet), byOneJump))
}

// readChanges looks between the runs.
func (s *suiteMove) readChanges(metrics []*Metric, explained float64) {
	n := s.count
	changes := sortedOver(metrics, func(a *sideBySide) float64 { return a.difference.Centre })
	sizes := sortedOver(metrics, func(a *sideBySide) float64 { return math.Abs(a.difference.Centre) })
	s.shared = min(explained, sizes[n-2])
	s.size = sizes[(n-1)/2] / normalQuartile
	if n >= leastSuite {
		// eachWay is how far at least so many benchmarks went in each direction.
		eachWay := func(count int) float64 { return max(0, min(-changes[count-1], changes[n-count])) }
		bySixth, byQuarter := eachWay(max(2, n/6)), eachWay(max(3, n/4))
		s.bothWays = max(min(bothWaysReach*bySixth, mostIfSixth), min(2*bothWaysReach*byQuarter, mostIfQuarter))
		s.size = max(s.size, bySixth/normalQuartile)
	}
	// If a third of the suite has stayed where it was, a quiet machine has not moved the rest.
	s.size = min(s.size, stillReach*sizes[(n-1)/3])
}

// drift is the SD by which m is taken to differ between two runs of unchanged code.
func (s suiteMove) drift(m *Metric) float64 {
	// A few samples can agree by chance, so the suite's wander counts for each benchmark in part.
	wander := max(m.apart.wander(), s.wander/2, s.disturbance)
	past := m.apart.past.sd
	most := max(mostDrift*(max(wander, s.wander)+s.wander), mostDrift*past, s.bothWays)
	moved := max(min(s.size, most), s.shared)
	if m.Basis == Processes {
		wander *= processShare
	}
	if s.count < leastSuite {
		// So few benchmarks can neither clear the machine nor convict it, so m's own move is the suspect.
		suspected := (leastDrift + (loneDrift-leastDrift)/float64(s.count)) * wander
		moved = min(max(moved, suspected), math.Abs(m.apart.difference.Centre))
	}
	return max(leastDrift*wander, moved, s.jump, past)
}
