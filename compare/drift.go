package compare

// This file allows for drift: how far a result moves between two runs of unchanged code.
// No file states it, so it is estimated from what the runs do show. See docs/statistics.md.

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
)

const (
	// leastDrift is the drift that is always allowed for, as a multiple of the wander within a run.
	leastDrift = 1.5
	// loneDrift is the multiple that a benchmark's move may be blamed on, if no other shows what the machine did.
	loneDrift = 3.3
	// processShare lessens both where the sides have several processes, whose luck is in the interval already.
	processShare = 2.0 / 3
	// mostDrift is how much of the suite's move the machine can be blamed for, as a multiple of the
	// benchmark's wander and the suite's together. On a quiet machine, a slowdown of everything is the code's.
	mostDrift = 2.5
	// ownWander is what benchmarks may have by themselves. More, in several of them, is a disturbed machine.
	ownWander = 0.02
	// In a small suite those may be noisy by nature. Then they are so in both runs, within ownWanderRatio.
	ownWanderRatio = 2
	// leastSuite is the number of benchmarks whose moves speak for the machine.
	leastSuite = 8
	// bothWaysReach is how many times the lesser move the drift may be, if a suite moved both ways.
	bothWaysReach = 3
	// Runs that are steady within themselves do not differ by any amount. These limit that drift,
	// where a quarter of the suite went each way, and where only a sixth did.
	mostIfQuarter, mostIfSixth = 0.25, 0.06
	// stillReach is how many times the change of the stillest third the suite's move may be.
	stillReach = 10
	// ownFreedom is the degrees of freedom of a drift that the machine's speed has no part in.
	ownFreedom = 10
	// normalQuartile is the median distance from the centre of a normal distribution, in SDs.
	normalQuartile = 0.6745
)

// A sideBySide is what estimateApart has seen of a metric, in logarithms if logs is set.
type sideBySide struct {
	difference stats.Difference
	logs       bool
	// wander is the larger of the two runs', and calmWander the smaller. They are 0 without an interval.
	wander, calmWander float64
	past               pastNoise
}

// allowForDrift widens the intervals of sides that were measured apart. It counts the metrics
// whose interval is that of their history.
func allowForDrift(cases []Case, earlier pastRuns) (byHistory int) {
	type kind struct{ name, unit string }
	suites := map[kind][]*Metric{}
	for i := range cases {
		c := &cases[i]
		if verdict, _ := c.byStatus(); verdict != "" {
			continue
		}
		for k := range c.Metrics {
			m := &c.Metrics[k]
			if m.apart == nil || m.Delta == nil {
				continue
			}
			m.apart.past = earlier.noise(c, m)
			switch {
			case m.Basis == "" && m.apart.past.steps == 0:
			case m.Basis != "" && (m.Base.Exact || m.Head.Exact):
				// A count that one side has without noise, as of failures where there were none, does not drift.
			case m.apart.logs && !m.IsMemory():
				suites[kind{m.Name, m.Unit}] = append(suites[kind{m.Name, m.Unit}], m)
			default:
				// What moves the machine's speed does not move these, so the others say nothing of them.
				m.widen(max(m.apart.wander, m.apart.past.sd), ownFreedom)
			}
		}
	}
	for _, metrics := range suites {
		move := newSuiteMove(metrics)
		// The drift is itself an estimate, and real drift has long tails.
		freedom := 4 + len(metrics)/2
		inParallel(len(metrics), func(i int) { metrics[i].widen(move.drift(metrics[i]), freedom) })
	}
	for i := range cases {
		for k := range cases[i].Metrics {
			m := &cases[i].Metrics[k]
			if m.Drift > 0 && m.Drift == m.apart.past.sd {
				byHistory++
			}
			m.apart = nil
		}
	}
	return byHistory
}

// A suiteMove is what one metric shows of the machine, over all benchmarks.
type suiteMove struct {
	count int
	// wander is that of the middle benchmark, or the disturbance if that is more.
	wander float64
	// disturbance is the wander beyond their own that more than a sixth of the benchmarks show.
	// The machine can then also have hit those that look steady.
	disturbance float64
	// size is the SD of the changes around zero, as far as the suite moved as a whole.
	size float64
	// bothWays is the drift that the suite's moving in both directions makes believable.
	bothWays float64
}

func newSuiteMove(metrics []*Metric) suiteMove {
	n := len(metrics)
	if n == 1 {
		return suiteMove{count: 1}
	}
	sorted := func(value func(*sideBySide) float64) []float64 {
		values := make([]float64, n)
		for i, m := range metrics {
			values[i] = value(m.apart)
		}
		slices.Sort(values)
		return values
	}
	wanders := sorted(func(a *sideBySide) float64 { return a.wander })
	unexplained := wanders
	if n < leastSuite {
		unexplained = sorted(func(a *sideBySide) float64 { return a.wander - ownWanderRatio*a.calmWander })
	}
	changes := sorted(func(a *sideBySide) float64 { return a.difference.Centre })
	sizes := sorted(func(a *sideBySide) float64 { return math.Abs(a.difference.Centre) })

	s := suiteMove{count: n}
	middle, third, sixth := (n-1)/2, (n-1)/3, n/6
	s.disturbance = max(0, unexplained[n-1-max(1, sixth)]-ownWander)
	s.wander = max(wanders[middle], s.disturbance)
	s.size = sizes[middle] / normalQuartile
	if n >= leastSuite {
		// eachWay is how far at least so many benchmarks went in each direction.
		eachWay := func(count int) float64 { return max(0, min(-changes[count-1], changes[n-count])) }
		bySixth, byQuarter := eachWay(max(2, sixth)), eachWay(max(3, n/4))
		s.bothWays = max(min(bothWaysReach*bySixth, mostIfSixth), min(2*bothWaysReach*byQuarter, mostIfQuarter))
		s.size = max(s.size, bySixth/normalQuartile)
	}
	// If a third of the suite has stayed where it was, the machine has not moved the rest.
	s.size = min(s.size, stillReach*sizes[third])
	return s
}

// drift is the SD by which m is taken to differ between two runs of unchanged code.
func (s suiteMove) drift(m *Metric) float64 {
	// A few samples can agree by chance, so the suite's wander counts for each benchmark in part.
	wander := max(m.apart.wander, s.wander/2, s.disturbance)
	past := m.apart.past.sd
	most := max(mostDrift*(max(wander, s.wander)+s.wander), mostDrift*past, s.bothWays)
	moved := min(s.size, most)
	if m.Basis == Processes {
		wander *= processShare
	}
	if s.count < leastSuite {
		// So few benchmarks can neither clear the machine nor convict it, so m's own move is the suspect.
		suspected := (leastDrift + (loneDrift-leastDrift)/float64(s.count)) * wander
		moved = min(max(moved, suspected), math.Abs(m.apart.difference.Centre))
	}
	return max(leastDrift*wander, moved, past)
}

// widen gives m the wider of its samples' interval and the drift's, and the larger p-value.
func (m *Metric) widen(drift float64, freedom int) {
	d := m.apart.difference
	if m.Basis == "" {
		m.Basis = History
		freedom = m.apart.past.steps / 2
		d = stats.Difference{Centre: d.Centre, Low: d.Centre, High: d.Centre}
	}
	byDrift := stats.Student(d.Centre, drift, freedom)
	wider := byDrift.Low < d.Low || byDrift.High > d.High
	if wider {
		m.Drift = drift
	}
	if wider || byDrift.P > d.P {
		d.Low = min(d.Low, byDrift.Low)
		d.High = max(d.High, byDrift.High)
		d.P = max(d.P, byDrift.P)
		m.express(d, true, m.apart.logs)
	}
}
