package compare

import (
	"cmp"
	"math"

	"github.com/tare-bench/tare/report"
)

// noteDesign finds the design of sides that were measured apart, and says what its intervals rest on.
func (c *Comparison) noteDesign() {
	var single, withInterval int
	var pace float64
	for _, k := range c.Cases {
		if len(k.Metrics) == 0 || k.Metrics[0].Delta == nil {
			continue
		}
		m := k.Metrics[0]
		if !m.Base.Processes || !m.Head.Processes {
			single++
		}
		if m.Basis != "" && m.Basis != Exact {
			withInterval++
			pace = cmp.Or(pace, m.paceChange())
		}
	}
	c.Design = Independent
	if single > 0 {
		c.Design = SingleProcess
	}
	const allowed = "the intervals are widened by how much the machine seems to drift"
	switch {
	case withInterval == 0:
	case single > 0:
		c.Notes.Addf(report.Confounded, "the sides were measured at different times, perhaps only once: %s", allowed)
	case pace != 0:
		c.Notes.Addf(report.Confounded, "the sides were measured at different times, "+
			"and a fixed piece of work changed by %+.1f%% between them: %s", 100*math.Expm1(pace), allowed)
	default:
		c.Notes.Addf(report.Confounded, "the sides were measured at different times: %s", allowed)
	}
}
