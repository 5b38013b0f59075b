package compare

import (
	"math"
	"slices"
)

// DefaultTolerance is the largest slowdown that a pass may leave open, unless a Policy says otherwise.
const DefaultTolerance = 0.1

func (m *Metric) hasInterval() bool { return m.DeltaLow != nil && m.DeltaHigh != nil }

// worst is the most harm that the interval allows, in the metric's unit. There must be an interval.
func (m *Metric) worst() float64 { return max(*m.DeltaLow*m.harm(), *m.DeltaHigh*m.harm()) }

// tolerated is the most harm that a pass may leave open, in the metric's unit.
func (p Policy) tolerated(m *Metric) float64 {
	return max(p.Tolerance*math.Abs(m.Base.level()), m.margin())
}

// provedWorse reports a case that fails the gate whatever its other metrics turn out to be.
func (c *Case) provedWorse() bool { return c.Verdict == Worse && !c.Accepted }

// lacksInterval reports a judged case of whose primary metric nothing can be said yet.
func (c *Case) lacksInterval() bool {
	tests := c.tests()
	return len(tests) > 0 && (c.Method.Partial || !tests[0].hasInterval())
}

// bounded reports whether a judged case leaves no slowdown beyond the tolerance open.
// A second metric counts only if it looks worse: it may rest on a few long samples, and never get an interval.
func (p Policy) bounded(c *Case) bool {
	tests := c.tests()
	open := func(m *Metric) bool {
		counts := m == tests[0] || m.harmful() && m.matters()
		return counts && m.Verdict == Unsure && (!m.hasInterval() || m.worst() > p.tolerated(m))
	}
	return !c.lacksInterval() && (c.provedWorse() || c.lacksDirection() || !slices.ContainsFunc(tests, open))
}

// unproved returns a metric of a judged case whose estimate is worse than the
// tolerance without being proved. It returns nil if a proof would not change the gate.
func (p Policy) unproved(c *Case) *Metric {
	if c.provedWorse() {
		return nil
	}
	for _, m := range c.tests() {
		if m.Verdict == Unsure && !m.doubtful() && m.harmful() && math.Abs(*m.Delta) > p.tolerated(m) && p.acceptance(c, m) == nil {
			return m
		}
	}
	return nil
}
