package engine

import (
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// A vouch is what the long samples say of a series' short ones, or a program's checks of its rounds on one CPU.
//
// A short sample sees only the start of a loop. It misses a cache that fills, a
// cost that comes every 200 ms, and the end of a corpus. So no verdict stands
// until a sample of a plain run's length has shown the same change.
type vouch int

const (
	// unvouched has no long sample, or checks that look odd.
	unvouched vouch = iota
	// unclear has long samples that differ by more than would matter, but that may be noise.
	unclear
	// alarming is like unclear, and the long samples are much the worse.
	alarming
	// contradicted short samples cannot stand for a plain run.
	contradicted
	vouched
)

const (
	// leadIns is the number of short pairs before a long one in the same processes.
	leadIns = 2
	// A gap matters from this part of the threshold, or of the change if that is more.
	gapOfThreshold, gapOfChange = 0.75, 0.25
	// grossGap needs no second look.
	grossGap = 0.15
)

// wantsLong reports whether a case's next round is to have a long sample.
func (c *caseState) wantsLong() bool {
	s, rounds := c.standing, len(c.series.rounds)
	switch {
	case c.series.fullLength:
		return true
	case !c.paired() || c.runningLong > 0 || rounds == 0 || c.onlyShort:
		return false
	case c.vouch == unvouched:
		// Short rounds come first, since they find most changes for a twentieth of the time.
		// But a second lane on the case has nothing better to do, and the verdict would end up waiting for it.
		return c.running > 0 || s.Striking || s.Bounded || !s.Undecided || !c.steered || rounds >= plannedRounds*2/3
	case c.vouch == alarming:
		return true
	case c.vouch == unclear && (!s.Undecided || !c.steered || c.series.shortOutweighLong()):
		return true
	case c.judged.Verdict == compare.Worse:
		// A second metric could add nothing to that.
		return false
	}
	return slices.ContainsFunc(gating(c.judged), c.awaitsLong)
}

// awaitsLong reports a second metric that has moved, and that only more long samples can decide.
func (c *caseState) awaitsLong(m compare.Metric) bool {
	if !c.series.longOnly[m.Unit] || m.Verdict != compare.Unsure || m.Delta == nil || math.Abs(*m.Delta) <= margin(m) {
		return false
	}
	large := math.Abs(*m.Delta) > compare.DefaultTolerance*math.Abs(m.Base.Median)
	// Concurrent benchmarks' memory often flickers by a few percent, which is not worth a long sample in every round.
	if harmful := *m.Delta > 0 == (m.Direction == report.Lower); harmful {
		return large || c.standing.Striking || c.series.shortOutweighLong()
	}
	return large && c.standing.Striking
}

// shortOutweighLong reports that the short samples have had more time than the long ones.
func (s *series) shortOutweighLong() bool {
	var lead time.Duration
	for _, rd := range s.rounds {
		for _, p := range rd.pairs {
			if p.long {
				lead -= p.sides[Head].Total
			} else {
				lead += p.sides[Head].Total
			}
		}
	}
	return lead > 0
}

// margin is the least change of a metric that matters, in its unit.
func margin(m compare.Metric) float64 { return max(m.Threshold*math.Abs(m.Base.Median), m.Floor) }

// gating returns the metrics that can fail the gate, the primary one first.
func gating(c compare.Case) (metrics []compare.Metric) {
	for _, m := range c.Metrics {
		if m.Direction != report.None && m.ViewOf == "" && m.Base != nil && m.Head != nil {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// weigh holds the long samples of a metric against the short ones. leastSD is the least noise of a long pair.
func (s *series) weigh(m compare.Metric, leastSD float64) vouch {
	short, long, gaps := s.gaps(m)
	switch {
	case len(long) == 0:
		return unvouched
	case len(short) == 0:
		return vouched
	}
	centre, gap := stats.Median(short), stats.Midmean(gaps)
	sd := max(leastSD, stats.RobustSD(short, centre))
	if len(gaps) > 2 {
		sd = max(sd, stats.RobustSD(gaps, gap))
	}
	size, noise := math.Abs(gap), sd/math.Sqrt(float64(len(gaps)))
	plain := centre + gap
	least := max(gapOfThreshold*m.Threshold, gapOfChange*math.Abs(centre), gapOfChange*math.Abs(plain))
	matters := size > least
	harm, harmOfGap := plain, gap
	if m.Direction == report.Higher {
		harm, harmOfGap = -plain, -gap
	}
	switch {
	case size > max(grossGap, 5*noise, math.Abs(centre)/4):
		return contradicted
	case (len(gaps) >= 2 && size > 2*least || len(gaps) >= 4 && matters) && size > 3*noise && mostBeyond(gaps, gap/4):
		return contradicted
	case matters && harm > 2*m.Threshold && harmOfGap > 2*noise,
		matters && harm > compare.DefaultTolerance && harmOfGap > noise:
		return alarming
	case matters && size > 2*noise, !bearsOut(m, plain, noise):
		return unclear
	}
	return vouched
}

// bearsOut reports whether the long samples' change would by itself lead to the short ones' verdict.
func bearsOut(m compare.Metric, plain, noise float64) bool {
	switch m.Verdict {
	case compare.Same:
		return math.Abs(plain) <= m.Threshold
	case compare.Worse, compare.Better:
		return math.Copysign(1, *m.Delta)*plain >= max(m.Threshold/2, 1.25*noise)
	}
	return true
}

// mostBeyond reports whether three quarters of the values lie further from 0 than limit, on its side.
func mostBeyond(values []float64, limit float64) bool {
	count := 0
	for _, v := range values {
		if v/limit >= 1 {
			count++
		}
	}
	return 4*count >= 3*len(values)
}

// gaps returns a metric's relative change in each round's short pairs and in
// each long pair, and by how much each long one differs from the short ones.
func (s *series) gaps(m compare.Metric) (short, long, gaps []float64) {
	var beside []float64
	for _, rd := range s.rounds {
		var all, own []float64
		for i, p := range rd.pairs {
			if i > 0 && p.sides[Head].Process != rd.pairs[i-1].sides[Head].Process {
				own = nil
			}
			change, ok := p.change(m)
			if ok && !p.long {
				all = append(all, change)
				own = append(own, change)
			} else if ok {
				long = append(long, change)
				beside = append(beside, math.NaN())
				if len(own) > 0 {
					beside[len(beside)-1] = stats.Median(own)
				}
			}
		}
		if len(all) > 0 {
			short = append(short, stats.Median(all))
		}
	}
	for i := 0; i < len(long) && len(short) > 0; i++ {
		// The short pairs of the same processes share the long one's layout, but are
		// few. All rounds together are steadier. A real gap shows against both.
		gap := long[i] - stats.Median(short)
		// But a process that is slow throughout can be held only against itself.
		odd := math.Abs(beside[i]-stats.Median(short)) > max(farRatio, 4*stats.RobustSD(short, stats.Median(short)))
		if own := long[i] - beside[i]; odd || math.Abs(own) < math.Abs(gap) {
			gap = own
		}
		gaps = append(gaps, gap)
	}
	return short, long, gaps
}

// change is a metric's log ratio in a pair. Near 0, where its floor decides, it is the difference on the same scale.
func (p pair) change(m compare.Metric) (change float64, ok bool) {
	base, hasBase := p.sides[Base].value(m.Unit)
	head, hasHead := p.sides[Head].value(m.Unit)
	level := m.Floor / m.Threshold
	if min(base, head) > level {
		change = math.Log(head / base)
	} else if head != base {
		change = (head - base) / max(level, math.Abs(base), math.Abs(head)/1e3)
	}
	return change, hasBase && hasHead && !math.IsNaN(change) && !math.IsInf(change, 0)
}

func (o Observation) value(unit string) (value float64, ok bool) {
	for _, v := range o.Values {
		if v.Metric.Unit == unit {
			return v.rounded(), true
		}
	}
	return 0, false
}

func (v Value) rounded() float64 {
	if v.Grain == 0 {
		return v.Value
	}
	// Dividing by the inverse gives 0.3 where multiplying by a tenth would not.
	return math.Round(v.Value/v.Grain) / (1 / v.Grain)
}

// overstates reports a count that is higher in short samples than in long ones, as
// when a call allocates something only once.
func (s *series) overstates(m compare.Metric) bool {
	var short, long []float64
	for _, rd := range s.rounds {
		for _, p := range rd.pairs {
			for _, v := range p.sides[Head].Values {
				if v.Metric.Unit == m.Unit && v.Grain > 0 && p.long {
					long = append(long, v.rounded())
				} else if v.Metric.Unit == m.Unit && v.Grain > 0 {
					short = append(short, v.rounded())
				}
			}
		}
	}
	return len(short) > 0 && len(long) > 0 && stats.Median(short)-stats.Median(long) > margin(m)
}
