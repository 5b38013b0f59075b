package compare

// This file allows for drift: how far a result moves between two runs of unchanged code.
// No file states it, so it is estimated from what the runs do show. The factors here and in suitemove.go
// are not derived. They were set on repeated runs of five harnesses on a shared machine, and then
// checked on fresh runs: see docs/evidence/apart.md.

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
)

// ownFreedom is the degrees of freedom of a drift that the suite says nothing of.
const ownFreedom = 10

// A sideBySide is what estimateApart has seen of a metric, in logarithms if logs is set.
type sideBySide struct {
	difference stats.Difference
	logs       bool
	// wanders are those of the two runs. They are 0 without an interval.
	wanders [2]float64
	past    pastNoise
}

func (a *sideBySide) wander() float64 { return max(a.wanders[baseSide], a.wanders[headSide]) }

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
				// These hardly follow the machine's speed, so the others say nothing of them.
				m.widen(max(m.apart.wander(), m.apart.past.sd, amortised(c, m)/2), ownFreedom)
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
		cases[i].shareDrift()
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

// shareDrift gives a second clock, such as CPU time, the drift of the first, since both have met the same machine.
func (c *Case) shareDrift() {
	if len(c.Metrics) == 0 || c.Metrics[0].Unit != units.Time {
		return
	}
	drift := c.Metrics[0].Drift
	for k := 1; k < len(c.Metrics); k++ {
		m := &c.Metrics[k]
		if m.Unit == units.Time && m.Basis != "" && m.apart != nil && m.apart.logs && drift > m.Drift {
			m.widen(drift, usualFreedom)
		}
	}
}

// amortised is the change in bytes that the numbers of iterations can explain. What a benchmark allocates
// once is divided by that number, and a slower machine gets fewer iterations into the same time.
func amortised(c *Case, m *Metric) float64 {
	if m.Unit != units.Bytes || !m.apart.logs {
		return 0
	}
	var levels, wanders [2]float64
	// A file may give the iterations with the first metric alone.
	for side, s := range []*Series{c.Metrics[0].Base, c.Metrics[0].Head} {
		if s == nil || len(s.Samples.Iterations) < 2 || slices.Contains(s.Samples.Iterations, 0) {
			return 0
		}
		logs := make([]float64, len(s.Samples.Iterations))
		for i, count := range s.Samples.Iterations {
			logs[i] = math.Log(float64(count))
		}
		levels[side] = stats.Median(logs)
		wanders[side] = wanderOf(logs)
	}
	// Bytes without allocations are all of that kind. Otherwise their share shows in how they vary with the iterations.
	share := 1.0
	allocs := c.metric(units.Name(units.Allocs))
	if allocs == nil || allocs.Head == nil || allocs.Head.Median > 0 {
		share = min(1, m.apart.wander()/max(wanders[baseSide], wanders[headSide], finestTiming))
	}
	return share * math.Abs(levels[baseSide]-levels[headSide])
}

// widen gives m the wider of its interval so far and the drift's, and the larger p-value.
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
		m.apart.difference = d
		m.express(d, true, m.apart.logs)
	}
}
