package compare

import (
	"fmt"
	"strings"
)

// doubt says why a case is unsure of its primary metric: the cause, and after "; " what is left open.
func (c *Case) doubt(m *Metric) string {
	switch {
	case c.Method.Doubt != "":
		return c.Method.Doubt
	case c.Method.Partial:
		return "out of time before any sample was as long as a plain run, which can show costs that short ones miss"
	case m.Basis == "" && m.Delta != nil:
		return "no spread known; no size of change can be ruled out. Repeat the runs, or judge by --bare-threshold"
	case !m.hasInterval():
		return fmt.Sprintf("too few samples (%d of at least %d rounds); no size of change can be ruled out",
			m.Rounds, minRounds)
	case m.Low == nil || m.High == nil:
		return fmt.Sprintf("%s; a change of %+.3g to %+.3g %s cannot be ruled out",
			c.cause(m), *m.DeltaLow, *m.DeltaHigh, m.Unit)
	}
	return fmt.Sprintf("%s; a change of %+.1f%% to %+.1f%% cannot be ruled out", c.cause(m), 100**m.Low, 100**m.High)
}

// DoubtCause returns the Reason of an unsure case without the figures that it leaves open.
func (c *Case) DoubtCause() string {
	cause, _, _ := strings.Cut(c.Reason, "; ")
	return cause
}

// whyUnmeasured explains a paired case that ended without an interval.
func (c *Case) whyUnmeasured() string {
	if c.Method.Partial {
		return c.doubt(c.tests()[0])
	}
	return "the run ended before it had the rounds for an interval"
}

// cause says why an interval is too wide for a verdict.
func (c *Case) cause(m *Metric) string {
	if c.Method.Light {
		return "it meets the change only in its setup, so it was measured only until a large slowdown was ruled out"
	}
	cause, uncertain := "out of time", "time ran out before that was proved"
	if m.Drift > 0 {
		cause, uncertain = "the machine may have drifted between the runs", "the machine's drift leaves that open"
	} else if m.Basis != Rounds {
		cause, uncertain = "too few samples for their spread", "the samples are too few to prove it"
	}
	changed := m.Low != nil && m.High != nil && (*m.Low > 0 || *m.High < 0)
	switch {
	case changed && m.matters():
		return "probably changed, but " + uncertain
	case changed:
		return cause + ", and the change is near the threshold"
	}
	return cause
}
