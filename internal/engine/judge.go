package engine

import (
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// look judges a case after a round, and decides how it goes on.
func (r *run) look(c *caseState) {
	r.assess(c)
	metrics := gating(c.judged)
	if !c.paired() || len(metrics) == 0 {
		// There is no change to vouch for.
		c.vouch = vouched
		r.announce(c)
		return
	}
	dropped := false
	for _, m := range metrics[1:] {
		// Long samples alone may speak for a second metric. That costs nothing unless they show a change.
		v := c.series.weigh(m, 0)
		if !c.series.longOnly[m.Unit] && (v != unvouched && v != vouched || c.series.overstates(m)) {
			c.series.longOnly[m.Unit] = true
			dropped = true
		}
	}
	if dropped {
		r.assess(c)
	}
	c.vouch = c.series.weigh(metrics[0], longNoise(c.series.method))
	if c.vouch == contradicted {
		c.restart(c.series.method, c.series.reason, true)
		return
	}
	c.series.tested = c.series.tested || c.vouch != unvouched
	r.announce(c)
}

// lookAtRuns is look for a program's case. Its every run is whole, so only a shared CPU needs vouching for.
func (r *run) lookAtRuns(c *caseState) {
	c.review()
	if c.takesRounds() && len(c.series.rounds) == 0 {
		return
	}
	r.assess(c)
	c.vouch = vouched
	if c.series.odd {
		c.vouch = unvouched
	}
	c.series.tested = c.series.tested || c.vouch == vouched
	r.announce(c)
}

// assess applies the policy to the series as it stands.
func (r *run) assess(c *caseState) {
	var reports [2]*report.Report
	for side := range reports {
		reports[side] = report.New(report.Context{Pairing: "under way"})
		if c.sides[side] != nil {
			reports[side].Cases = append(reports[side].Cases, c.samplesOf(side))
		}
	}
	comparison, err := compare.Compare(reports[Base], reports[Head], compare.Options{})
	if err != nil {
		// The job meets the same error in the results, and reports it.
		c.done = true
		return
	}
	c.judged, c.standing = r.Policy.Assess(comparison.Cases[0])
	// A metric that only long samples speak for may look striking for good, however many short rounds follow.
	c.standing.Striking = c.standing.Striking && len(c.series.rounds) < 2*plannedRounds
	c.steered = true
	if r.Steer != nil {
		c.steered = r.Steer(c.judged, c.standing.Undecided)
	}
}

// announce tells the observer of a finding as soon as it stands.
func (r *run) announce(c *caseState) {
	broke := c.judged.Verdict == compare.Failed && !c.judged.BrokenOnBothSides()
	if c.announced || r.Observer.Found == nil || !broke && (!c.provedChange() || c.vouch != vouched || c.mayBeLayout()) {
		return
	}
	c.announced = true
	r.Observer.Found(c.judged)
}
