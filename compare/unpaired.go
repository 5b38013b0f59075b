package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// leastRanked is the number of units a side from which ranks can give a 95% interval to spare.
	leastRanked = 5
	// finestTiming is the relative noise that any timing is taken to have. Values
	// that agree better than that have been rounded.
	finestTiming = 0.001
	// usualFreedom stands in where a summary does not say how many samples it had.
	usualFreedom = 30
)

// estimateApart compares sides that were not measured together, by their samples alone. allowForDrift comes after it.
// It uses no bootstrap: resampling two or three forks gives intervals that are far too narrow.
func (m *Metric) estimateApart() {
	base, head := m.Base.replicate(), m.Head.replicate()
	m.Base.meet(m.Head)
	m.Head.meet(m.Base)
	logs := m.Base.level() > 0 && m.Head.level() > 0 && positive(base.values) && positive(head.values)
	scale := func(x float64) float64 {
		if logs {
			return math.Log(x)
		}
		return x
	}
	point := scale(m.Head.level()) - scale(m.Base.level())
	if m.exact() {
		m.Basis = Exact
		m.express(stats.Exactly(point), true, logs)
		return
	}
	var finest float64
	if logs && units.Timed(m.Unit) {
		finest = finestTiming
	}
	var wander [2]float64
	var means [2]stats.Mean
	var scaled [2][]float64
	var room [2][stats.MostRanked]float64 // on the stack, since a large comparison comes here thousands of times
	for i, r := range []replication{base, head} {
		s := []*Series{m.Base, m.Head}[i]
		// The logarithm's slope turns a variance into one of logarithms.
		slope := 1.0
		if logs {
			slope = 1 / s.level()
		}
		switch {
		case len(r.values) > 1:
			scaled[i] = room[i][:len(r.values)]
			for k, v := range r.values {
				scaled[i][k] = scale(v)
			}
			means[i] = stats.MeanOf(scaled[i], max(r.inner*slope*slope, finest*finest))
			wander[i] = wanderOf(scaled[i])
		case s.N == 0 && s.Summary.Error != nil:
			spread := max(*s.Summary.Error*slope, finest/4)
			means[i] = stats.Mean{Value: scale(s.level()), Variance: spread * spread, Freedom: usualFreedom}
			wander[i] = s.summaryWander() * slope
			if s.Summary.Count > 1 {
				means[i].Freedom = float64(min(s.Summary.Count-1, 1000))
			}
		default:
			m.apart = &sideBySide{difference: stats.Difference{Centre: point}, logs: logs}
			m.express(m.apart.difference, false, logs)
			m.P = nil
			return
		}
	}
	switch m.Basis = Samples; {
	case m.Base.N == 0 || m.Head.N == 0:
		m.Basis = Summaries
	case base.processes && head.processes:
		m.Basis = Processes
	}
	ranked := min(len(scaled[0]), len(scaled[1])) >= leastRanked && base.processes == head.processes
	d := difference(scaled, means, ranked)
	// A benchmark may have felt any part of the change in the machine's pace, so both ends must be allowed for.
	if slower := m.paceChange(); logs && slower != 0 {
		means[1].Value -= slower
		for i := range scaled[1] {
			scaled[1][i] -= slower
		}
		net := difference(scaled, means, ranked)
		if d.Low, d.High, d.P = min(d.Low, net.Low), max(d.High, net.High), max(d.P, net.P); d.Centre*net.Centre <= 0 {
			d.P = 1
		}
	}
	d.Low, d.High = min(d.Low, d.Centre-finest), max(d.High, d.Centre+finest)
	m.apart = &sideBySide{difference: d, logs: logs, wanders: wander}
	m.express(d, true, logs)
}

func difference(values [2][]float64, means [2]stats.Mean, ranked bool) stats.Difference {
	if !ranked {
		return stats.Welch(means[0], means[1], intervalAlpha)
	}
	d, apart := stats.RankSum(values[0], values[1], intervalAlpha)
	// Ranks cannot tell a narrow gap from a wide one, so with a few units even
	// a doubling could never be certain among many benchmarks.
	if apart {
		d.P = min(d.P, stats.Welch(means[0], means[1], intervalAlpha).P)
	}
	return d
}

// paceChange is the log ratio of the machine's paces, or 0 if one is unknown.
func (m *Metric) paceChange() float64 {
	if m.Base.Pace <= 0 || m.Head.Pace <= 0 {
		return 0
	}
	return math.Log(m.Head.Pace) - math.Log(m.Base.Pace)
}

func positive(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x <= 0 })
}

func (s *Series) replicate() replication {
	r := replicate(s.Samples)
	s.Units, s.Processes = r.units, r.processes
	return r
}

// meet has a summary speak of its median, if the other side does. Where the
// calls have a long tail, a mean against a median would be a large false change.
func (s *Series) meet(other *Series) {
	byMedian := other.N > 0 && len(other.Samples.Trial)+len(other.Samples.Weight) == 0 || other.N == 0 && other.Summary.Mean == nil
	if s.N == 0 && s.Summary.Mean != nil && s.Summary.Median != nil && *s.Summary.Median != 0 && byMedian {
		s.Summary = &report.Summary{Median: s.Summary.Median, SD: s.Summary.SD, Error: s.Summary.Error, Count: s.Summary.Count}
	}
}

// level is the value that a change is a fraction of.
func (s *Series) level() float64 {
	if s.N == 0 && s.Summary != nil {
		return *cmp.Or(s.Summary.Mean, s.Summary.Median)
	}
	return s.Median
}

// exact reports a count that varies on neither side. One value shows that only
// for what is known to be counted.
func (m *Metric) exact() bool {
	counted := m.Base.Exact || m.Head.Exact || m.Unit == units.Bytes || m.Unit == units.Allocs
	for _, s := range []*Series{m.Base, m.Head} {
		noisy := varies(s.Samples.Value) || s.N == 0 && s.Summary.Error != nil && *s.Summary.Error > 0
		if noisy || !counted && (s.N < 2 || units.Timed(m.Unit)) {
			return false
		}
	}
	return true
}
