package compare

import (
	"math"
	"slices"
)

// Deciding returns the index of the metric that gave a judged case its verdict, or that keeps it
// from having one. Of several that are worse, and not accepted, it is the primary
// one, unless another changed twice as much. It is 0 for a case that was not compared.
func (p Policy) Deciding(c *Case) int {
	tests := c.tests()
	if verdict, _ := c.byStatus(); verdict != "" || len(tests) == 0 {
		return 0
	}
	deciding := tests[0]
	if c.Verdict == Worse {
		deciding = p.worstOf(c, tests)
	}
	if unproved := c.metric(c.Unproved); c.Unproved != "" && unproved != nil {
		deciding = unproved
	}
	for i := range c.Metrics {
		if &c.Metrics[i] == deciding {
			return i
		}
	}
	return 0
}

func (p Policy) worstOf(c *Case, tests []*Metric) *Metric {
	worse := slices.DeleteFunc(slices.Clone(tests), func(m *Metric) bool {
		return m.Verdict != Worse || !c.Accepted && p.Accepts(c, m)
	})
	if len(worse) == 0 {
		return tests[0]
	}
	worst := worse[0]
	for _, m := range worse[1:] {
		least := worst.Size()
		if worst == tests[0] {
			// Memory often follows the time by about as much, and is then not the news.
			least *= 2
		}
		// A rise from zero has no size to set against another's.
		if m.Change != nil && m.Size() > least {
			worst = m
		}
	}
	return worst
}

// Accepts reports whether the policy lets one of a case's metrics get worse by as much as it did.
func (p Policy) Accepts(c *Case, m *Metric) bool { return p.acceptance(c, m) != nil }

// Size is how large a metric's change is, whichever way it went, for putting changes in order.
// Twice and half are of one size, and a change from or to zero counts as much as those.
func (m Metric) Size() float64 {
	switch {
	case m.Delta == nil || *m.Delta == 0:
		return 0
	case m.Change == nil || *m.Change <= -1:
		return math.Ln2
	}
	return math.Abs(math.Log1p(*m.Change))
}
