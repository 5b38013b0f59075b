package compare

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// A Gate is the one answer that a CI check needs.
type Gate struct {
	Passed bool `json:"passed"`
	// Reasons has "VERDICT: ID" for each case that fails the gate, or
	// "inconclusive: ID" for one that does by an unproved estimate.
	Reasons []string `json:"reasons"`
	// Inconclusive says that a paired run has a case without an interval, or with an
	// unproved estimate worse than the tolerance, or that any run has an Undirected
	// case, and that nothing else fails the gate. The gate then fails if Unmeasured is in FailOn.
	Inconclusive bool `json:"inconclusive"`
	// Bound is the worst relative change of a gating case's primary metric that
	// the run has not ruled out, accepted slowdowns aside. It is at least 0, or nil if unknown.
	Bound *float64 `json:"bound"`
	// Loosened says how the change itself weakens the gate, by its settings or its tags.
	Loosened []string `json:"loosened,omitempty"`
}

// ByEstimate stands for the verdict in the reason of a case that fails the gate by an unproved estimate.
const ByEstimate = "inconclusive"

// GateReason makes an entry of Gate.Reasons.
func GateReason(verdict, id string) string { return verdict + ": " + id }

// SplitGateReason undoes GateReason. For a reason that is no case's, id is the ID of none.
func SplitGateReason(reason string) (verdict, id string) {
	verdict, id, _ = strings.Cut(reason, ": ")
	return verdict, id
}

func (p Policy) gate(cases []Case, design Design) Gate {
	g := Gate{Reasons: []string{}}
	open, failed := false, false
	for _, c := range cases {
		if !report.Gates(c.Tags) {
			continue
		}
		inconclusive := design == Paired && c.Inconclusive() || c.lacksDirection()
		open = open || inconclusive
		switch {
		case p.failsOn(c):
			g.Reasons = append(g.Reasons, GateReason(string(c.Verdict), c.ID))
			failed = failed || !inconclusive
		case inconclusive && slices.Contains(p.FailOn, Unmeasured):
			g.Reasons = append(g.Reasons, GateReason(ByEstimate, c.ID))
		}
	}
	g.Passed = len(g.Reasons) == 0
	g.Inconclusive = open && !failed
	g.Bound = p.bound(cases)
	return g
}

func (p Policy) failsOn(c Case) bool {
	// A benchmark that stops running could hide any slowdown.
	if c.SkipsOnlyInHead() && slices.Contains(p.FailOn, Worse) {
		return true
	}
	return slices.Contains(p.FailOn, c.Verdict) && !c.Accepted && !c.BrokenOnBothSides()
}

// bound is the largest of the cases' own. It is nil if one is unknown, or no case was compared.
func (p Policy) bound(cases []Case) *float64 {
	var worst *float64
	for _, c := range cases {
		if !report.Gates(c.Tags) {
			continue
		}
		if c.Verdict == Unmeasured {
			return nil
		}
		tests := c.tests()
		if verdict, _ := c.byStatus(); verdict != "" || len(tests) == 0 {
			continue
		}
		if c.Accepted && p.acceptance(&c, tests[0]) != nil {
			continue
		}
		own := c.Bound()
		if own == nil {
			return nil
		}
		if worst == nil || *own > *worst {
			worst = own
		}
	}
	return worst
}

// Bound is the worst relative change of a judged case's primary metric that is
// not ruled out. It is at least 0, or nil if unknown.
func (c Case) Bound() *float64 {
	tests := c.tests()
	if len(tests) == 0 || c.lacksInterval() {
		return nil
	}
	m := tests[0]
	switch {
	case m.Low != nil && m.High != nil && m.doubtful():
		return finite(max(-*m.Low, *m.High))
	case m.Low != nil && m.High != nil:
		return finite(max(0, *m.Low*m.harm(), *m.High*m.harm()))
	case m.worst() <= m.margin():
		// Base is 0, so there is no fraction, but no harm that matters either.
		return new(0.0)
	}
	return nil
}

// Inconclusive reports a case that leaves a paired run without an answer, if it gates.
func (c Case) Inconclusive() bool {
	return c.Verdict == Unmeasured || c.Unproved != "" || c.lacksDirection()
}

// BrokenOnBothSides reports a failure that the change did not bring, and that does not gate.
func (c Case) BrokenOnBothSides() bool {
	return c.Base != nil && c.Head != nil && c.Base.Status == report.Failed && c.Head.Status == report.Failed
}

// SkipsOnlyInHead reports a benchmark that ran in base and skips itself in head. It fails a gate that Worse would fail.
func (c Case) SkipsOnlyInHead() bool {
	return c.Base != nil && c.Head != nil && c.Base.Status == report.Measured && c.Head.Status == report.Skipped
}

// conclude says what a judged paired case leaves open, now that no more rounds will come.
func (p Policy) conclude(c Case) Case {
	c.Unproved = ""
	if verdict, _ := c.byStatus(); verdict != "" || c.provedWorse() {
		return c
	}
	if c.lacksInterval() && (!c.Accepted || p.acceptance(&c, c.tests()[0]) == nil) {
		c.Verdict, c.Accepted, c.Reason = Unmeasured, false, c.whyUnmeasured()
		// The differences in the metrics' units stay, for a search that pools few rounds.
		for i := range c.Metrics {
			m := &c.Metrics[i]
			m.Change, m.Low, m.High, m.Improvement, m.Moved = nil, nil, nil, nil, false
		}
	} else if m := p.unproved(&c); m != nil {
		c.Unproved = m.Name
	}
	return c
}
