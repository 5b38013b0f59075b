package engine

// This file takes cases on past their verdicts, to the precision that the policy asks for.
// Their intervals hold however often they are looked at, so stopping on a width costs no error rate.

import (
	"time"

	"github.com/tare-bench/tare/compare"
)

// settledRounds are enough to project from. An earlier interval is mostly doubt about the noise.
const settledRounds = 2 * plannedRounds

// An Estimate is where a case's primary metric stands. Its figures are those of compare.Metric.
type Estimate struct {
	Case, Metric      string
	Change, Low, High float64
	Rounds            int
}

// wantsPrecision reports a case whose interval is still too wide, and that may have more rounds for that.
func (c *caseState) wantsPrecision() bool {
	return c.standing.RoundsToPrecision > 0 && !c.done && c.paired() && !c.outOfOwnTime()
}

// timeToPrecision projects the further wall time that the precision takes, for the cases with at least so many rounds.
func (r *run) timeToPrecision(leastRounds int) (total time.Duration) {
	for b := range r.benchmarks {
		var own time.Duration
		for _, c := range b.cases {
			rounds := len(c.series.rounds)
			if !c.wantsPrecision() || rounds < max(1, leastRounds) {
				continue
			}
			needed := c.spent / time.Duration(rounds*len(r.CPUs)) * time.Duration(c.standing.RoundsToPrecision)
			if b.program != nil {
				own = max(own, needed) // its cases share their rounds
			} else {
				own += needed
			}
		}
		total += own
	}
	return total
}

// budgetForPrecision is one that would probably hold the precision, or 0 if no case lacks time for that.
func (r *run) budgetForPrecision() time.Duration {
	lacking := r.timeToPrecision(1)
	if lacking == 0 {
		return 0
	}
	// The projection is rough, so leave some room.
	budget := (r.elapsed() + lacking) * 3 / 2
	if budget > leastBudget {
		return roundUp(budget, time.Minute)
	}
	return roundUp(budget, time.Second)
}

// warnOfPrecision tells the observer, once, that the precision seems far beyond the budget.
func (r *run) warnOfPrecision() {
	if r.budget.warnedOfPrecision || r.Observer.Imprecise == nil {
		return
	}
	if lacking := r.timeToPrecision(settledRounds); lacking > 0 && r.elapsed()+lacking > 2*r.budget.limit {
		r.budget.warnedOfPrecision = true
		r.Observer.Imprecise(r.budgetForPrecision())
	}
}

// estimateOf returns the widest of the cases' estimates, or nil if none has an interval.
func estimateOf(cases []*caseState) (widest *Estimate) {
	for _, c := range cases {
		metrics := gating(c.judged)
		if len(metrics) == 0 || !hasInterval(metrics[0]) {
			continue
		}
		m := metrics[0]
		if widest == nil || *m.High-*m.Low > widest.High-widest.Low {
			widest = &Estimate{
				Case: c.Name, Metric: m.Name, Change: *m.Change, Low: *m.Low, High: *m.High, Rounds: m.Rounds,
			}
		}
	}
	return widest
}

func hasInterval(m compare.Metric) bool { return m.Change != nil && m.Low != nil && m.High != nil }
