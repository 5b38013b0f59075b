package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Verdict is the answer for one case or metric.
type Verdict string

// The verdicts. See docs/reference/verdicts.md for what each promises.
const (
	Worse      Verdict = "worse"
	Better     Verdict = "better"
	Same       Verdict = "same"
	Unsure     Verdict = "unsure"
	Unaffected Verdict = "unaffected"
	Unmeasured Verdict = "unmeasured"
	Skipped    Verdict = "skipped"
	Added      Verdict = "added"
	Removed    Verdict = "removed"
	Failed     Verdict = "failed"
)

// settled returns a copy of c whose metrics have their rules.
func (p Policy) settled(c Case) Case {
	c.Metrics = slices.Clone(c.Metrics)
	for i := range c.Metrics {
		p.settle(&c, &c.Metrics[i])
	}
	return c
}

// judge gives a settled case its verdicts.
func (p Policy) judge(c Case, rates errorRates) Case {
	if c.Verdict, c.Reason = c.byStatus(); c.Verdict != "" {
		return c
	}
	c.Undirected = ""
	tests := c.tests()
	for i, weight := range weights(tests) {
		m := tests[i]
		m.ErrorShare = weight * rates.of(m)
		m.Verdict = m.judge(p.BareThreshold)
		if c.Method.Partial || c.Method.Doubt != "" && m.Unit == units.Time {
			m.Verdict = Unsure
		}
	}
	c.dismissFlicker()
	c.judgeBystanders(rates.moved)
	if len(tests) == 0 {
		c.Verdict, c.Reason = Unsure, "no metric with a direction was measured on both sides, in units that convert"
		return c
	}
	c.withholdDirection(tests[0])
	c.Verdict = tests[0].Verdict
	if worse := slices.DeleteFunc(slices.Clone(tests), func(m *Metric) bool { return m.Verdict != Worse }); len(worse) > 0 {
		c.Verdict = Worse
		c.Accepted = !slices.ContainsFunc(worse, func(m *Metric) bool { return p.acceptance(&c, m) == nil })
		if c.Accepted {
			c.Reason = p.acceptance(&c, worse[0]).Reason
		}
	}
	switch first := &c.Metrics[0]; {
	case c.lacksDirection():
		c.Reason = whyUndirected(c.Undirected)
	case c.Verdict == Unsure:
		c.Reason = c.doubt(tests[0])
	case c.Reason == "" && tests[0].P == nil && tests[0].Verdict != Unsure:
		c.Reason = "judged by the threshold alone, since no spread is known"
	case c.Reason == "" && first != tests[0] && first.ViewOf == "":
		c.Reason = fmt.Sprintf("judged by %s, since %s has no direction or is missing on one side", tests[0].Name, first.Name)
	}
	return c
}

// byStatus gives the verdict of a case that lacks a result on either side.
func (c *Case) byStatus() (Verdict, string) {
	switch {
	case c.Head == nil:
		return Removed, ""
	case c.Head.Status == report.Failed:
		return Failed, c.Head.Message
	case c.Head.Status == report.Skipped:
		return Skipped, c.Head.Message
	case c.Head.Status == report.Unaffected:
		return Unaffected, c.Head.Message
	case c.Head.Status == report.Unmeasured:
		return Unmeasured, c.Head.Message
	case c.Base == nil || c.Base.Status == report.Unaffected:
		return Added, ""
	case c.Base.Status == report.Failed:
		return Added, "broken in base: " + c.Base.Message
	case c.Base.Status == report.Skipped:
		return Added, "skipped in base: " + c.Base.Message
	case c.Base.Status == report.Unmeasured:
		return Unmeasured, c.Base.Message
	}
	return "", ""
}

// tests returns the metrics that can gate, the primary one first.
func (c *Case) tests() []*Metric {
	var tests []*Metric
	for i := range c.Metrics {
		m := &c.Metrics[i]
		judged := m.Direction != report.None || i == 0 && m.doubtful()
		if judged && m.ViewOf == "" && m.Base != nil && m.Head != nil {
			tests = append(tests, m)
		}
	}
	return tests
}

// margin is the least change that matters, in the metric's unit.
func (m *Metric) margin() float64 {
	// Rounding must not decide a change of exactly the threshold.
	return max(m.Threshold*math.Abs(m.Base.level()), m.Floor) * (1 - 1e-6)
}

// matters reports whether the estimate reaches the margin.
func (m *Metric) matters() bool {
	return m.Delta != nil && *m.Delta != 0 && math.Abs(*m.Delta) >= m.margin()
}

// judge takes a change without a spread at its word only if bare is set.
func (m *Metric) judge(bare bool) Verdict {
	// Whoever asks for the threshold alone may have a size, whose history is all real changes.
	bySize := m.P == nil || bare && m.Basis == History
	if m.Delta == nil || bySize && !bare {
		return Unsure
	}
	margin := m.margin()
	switch {
	case m.matters() && (bySize || *m.P <= m.ErrorShare):
		if *m.Delta*m.harm() > 0 {
			return Worse
		}
		return Better
	case bySize, m.DeltaLow != nil && m.DeltaHigh != nil && *m.DeltaLow >= -margin && *m.DeltaHigh <= margin:
		return Same
	}
	return Unsure
}

// dismissFlicker corrects for counts that were cut to whole numbers: 0.99 and
// 1.00 allocations print as 0 and 1, which the bytes give away.
func (c *Case) dismissFlicker() {
	allocs, bytes := c.metric(units.Name(units.Allocs)), c.metric(units.Name(units.Bytes))
	if allocs == nil || bytes == nil || allocs.Delta == nil || bytes.Delta == nil || !allocs.Head.Truncated {
		return
	}
	// A new allocation shows in the bytes, and is all of them if there were none.
	if math.Abs(*allocs.Delta) <= 1 && bytes.Verdict == Same && min(bytes.Base.Median, bytes.Head.Median) > 0 && allocs.Verdict != "" {
		allocs.Verdict = Same
	}
}

// judgeBystanders handles the metrics that are not tests of their own.
func (c *Case) judgeBystanders(alpha float64) {
	for i := range c.Metrics {
		m := &c.Metrics[i]
		switch {
		case m.Base == nil || m.Head == nil, i == 0 && m.doubtful():
		case m.Direction == report.None:
			m.Moved = m.matters() && m.P != nil && *m.P <= alpha
		case m.ViewOf != "":
			if origin := c.metric(m.ViewOf); origin != nil {
				m.Verdict = origin.Verdict
			}
		}
	}
}

func (c *Case) metric(name string) *Metric {
	if i := slices.IndexFunc(c.Metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return &c.Metrics[i]
	}
	return nil
}
