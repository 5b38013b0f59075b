package compare

import (
	"math"
	"slices"
)

// minRounds keeps a case from ending on a few layouts that happen to agree.
const minRounds = 8

// A Standing says where a paired case stands while it is being measured.
type Standing struct {
	// Undecided says that more rounds are worth taking. Stopping as soon as it is
	// false keeps the verdicts' error rates.
	Undecided bool
	// Bounded says that the primary metric has an interval, and that neither it nor
	// another that looks worse could be so by more than the tolerance, or else the case is proved worse.
	Bounded bool
	// Suspect says that some gating metric's estimate is worse than its margin,
	// with a hint of significance but no proof so far.
	Suspect bool
	// Striking says that all pairs so far, even a single one, show a gross change
	// in time or a steady one in allocations, which a few rounds could decide. It
	// ends once that change is decided, or those rounds have failed to.
	Striking bool
	// RoundsToPrecision projects the further rounds that the policy's precision takes. It is 0 once that is reached.
	RoundsToPrecision int
}

// Assess judges a case of a paired Comparison that is still being measured. Unlike
// Apply, it leaves a case without an interval unsure, and with its estimates.
func (p Policy) Assess(c Case) (Case, Standing) {
	p = p.withDefaults()
	c = p.judge(p.settled(c), pairedRates(c))
	if verdict, _ := c.byStatus(); verdict != "" {
		return c, Standing{Bounded: verdict != Unmeasured}
	}
	tests := c.tests()
	return c, Standing{
		Undecided: p.undecided(&c),
		Bounded:   p.bounded(&c),
		Suspect:   slices.ContainsFunc(tests, (*Metric).suspect),
		Striking:  slices.ContainsFunc(tests, c.striking),

		RoundsToPrecision: p.roundsToPrecision(&c),
	}
}

func (p Policy) undecided(c *Case) bool {
	tests := c.tests()
	if len(tests) == 0 {
		return len(c.Metrics) > 0 && c.Metrics[0].Rounds > 0 && c.Metrics[0].Rounds < minRounds
	}
	primary := tests[0]
	if c.lacksDirection() {
		return primary.Rounds < minRounds
	}
	if primary.Verdict == Unsure || primary.Rounds < minRounds && !primary.Gross || p.unproved(c) != nil {
		return true
	}
	for _, m := range tests {
		harmful := m.harmful() && m.matters()
		if !m.hasInterval() {
			// A gross change in time can be decided before the other metrics have had their say.
			if primary.Rounds < minRounds && (c.striking(m) || harmful && !c.provedWorse()) {
				return true
			}
			continue
		}
		// near is the end of the interval that is closer to "no change".
		near := max(*m.DeltaLow, -*m.DeltaHigh)
		// A real change of half the threshold often has an early estimate above
		// it. Going on until that is ruled out keeps it from failing the gate.
		if (m.Verdict == Worse || m == primary && m.Verdict == Better) && near < m.margin()/2 {
			return true
		}
		// A second metric that is about to prove worse must get the rounds to do so.
		if m.Verdict == Unsure && harmful && (near > 0 || m.Rounds < 3*minRounds) {
			return true
		}
	}
	return false
}

// suspect only steers the budget, so a hint is enough.
func (m *Metric) suspect() bool {
	if m.Verdict != Unsure || !m.harmful() || !m.matters() {
		return false
	}
	// Two rounds give no p-value worth the name, however large the change.
	return m.Change == nil || math.Abs(*m.Change) >= 5*m.Threshold || m.P != nil && *m.P <= 0.3
}

func (c *Case) striking(m *Metric) bool {
	if m.Verdict != Unsure || m.Rounds >= minRounds || !m.matters() {
		return false
	}
	return m.looksGross(c.Method.Noise) || m.steadyCount()
}
