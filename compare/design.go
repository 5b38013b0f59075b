package compare

import (
	"cmp"
	"math"

	"github.com/tare-bench/tare/report"
)

// noteDesign finds the design of sides that were measured apart, and says what its intervals leave out.
func (c *Comparison) noteDesign() {
	var compared, single, withInterval int
	var pace float64
	for _, k := range c.Cases {
		if len(k.Metrics) == 0 || k.Metrics[0].Delta == nil {
			continue
		}
		m := k.Metrics[0]
		if compared++; !m.Base.Processes || !m.Head.Processes {
			single++
		}
		if m.Basis != "" && m.Basis != Exact {
			withInterval, pace = withInterval+1, cmp.Or(pace, m.drift())
		}
	}
	if c.Design = Independent; single > 0 {
		c.Design = SingleProcess
	}
	const drift = "drift of the machine between the two runs"
	switch {
	case withInterval == 0:
	case single == 0 && pace != 0:
		c.Notes.Addf(report.Confounded, "the sides were measured at different times, "+
			"and a fixed piece of work changed by %+.1f%% between them: "+
			"the intervals allow for that, and leave out other drift of the machine",
			100*math.Expm1(pace))
	case single == 0:
		c.Notes.Addf(report.Confounded, "the sides were measured at different times: the intervals leave out %s",
			drift)
	case single == compared:
		c.Notes.Addf(report.Confounded, "a side ran in a single process, or does not say: "+
			"the intervals leave out run-to-run variation, and %s", drift)
	default:
		c.Notes.Addf(report.Confounded, "the intervals leave out %s, and for the %d benchmarks that ran in a "+
			"single process, run-to-run variation", drift, single)
	}
}
