package compare

import (
	"math"

	"github.com/tare-bench/tare/internal/stats"
)

// minRounds keeps a case from ending on a few layouts that happen to agree.
const minRounds = 8

// Undecided reports whether more rounds are worth taking for a case of a
// Comparison. Stopping as soon as it is false keeps the verdicts' error rates.
func (p Policy) Undecided(c Case) bool {
	p = p.withDefaults()
	c = p.judge(p.settled(c), pairedRates(c))
	if verdict, _ := c.byStatus(); verdict != "" {
		return false
	}
	tests := c.tests()
	if len(tests) == 0 {
		return len(c.Metrics) > 0 && c.Metrics[0].Rounds > 0 && c.Metrics[0].Rounds < minRounds
	}
	if tests[0].Rounds < minRounds || tests[0].Verdict == Unsure {
		return true
	}
	for i, m := range tests {
		if m.DeltaLow == nil || m.DeltaHigh == nil {
			continue
		}
		// near is the end of the interval that is closer to "no change".
		near := max(*m.DeltaLow, -*m.DeltaHigh)
		harmful := *m.Delta*m.harm() >= m.margin()
		// A real change of half the threshold often has an early estimate above
		// it. Going on until that is ruled out keeps it from failing the gate.
		if (m.Verdict == Worse || i == 0 && m.Verdict == Better) && near < m.margin()/2 {
			return true
		}
		// A second metric that is about to prove worse must get the rounds to do so.
		if m.Verdict == Unsure && harmful && (near > 0 || m.Rounds < 3*minRounds) {
			return true
		}
	}
	return false
}

// roundsNeeded projects how many rounds in all would decide an unsure metric.
func (m *Metric) roundsNeeded() int {
	if m.DeltaLow == nil || m.DeltaHigh == nil || m.margin() == 0 {
		return 3 * minRounds
	}
	sd := (*m.DeltaHigh - *m.DeltaLow) / 2 / stats.Radius(m.Rounds, intervalAlpha)
	size := math.Abs(*m.Delta)
	// The estimate is itself noisy, so do not plan for one right at the margin.
	needed := stats.Needed(max(m.margin()-size, m.margin()/2)/sd, intervalAlpha)
	if size >= m.margin() {
		needed = stats.Needed(size/sd, m.ErrorShare)
	}
	return max(needed, m.Rounds+m.Rounds/4+1)
}
