package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// An examination draws conclusions from a survey. It runs nothing.
type examination struct {
	limits
	policy compare.Policy
	// shorten makes a message's paths the user's own, and blank takes the secrets out of a text.
	shorten, blank func(string) string
	// benchmarks counts the top-level ones, which share the error rate.
	benchmarks int
	// narrowed says that the options have left out some of the project's, of which nothing is known.
	narrowed bool

	engine.Findings
	cases  []*examined
	unseen []unseen
}

// An examined is a case, with what it shares with others.
type examined struct {
	engine.Reading
	suite *engine.SuiteFindings
	// siblings counts the cases of its top-level benchmark, itself included.
	siblings int
	// link is what a layout of its suite takes.
	link time.Duration
	// ailment is nil for a case that can gate.
	ailment *ailment
}

// An unseen is a top-level benchmark whose cases are not known.
type unseen struct {
	*engine.BenchmarkFindings
	suite *engine.SuiteFindings
}

func (c *examined) works() bool { return c.failure() == nil }

// failure returns the outcome of a side that gave no result, or nil.
func (c *examined) failure() *compare.Outcome {
	if c.Base == nil || c.Head == nil {
		// The sides are the same code, so its name differs from process to process.
		return &compare.Outcome{Status: report.Unmeasured}
	}
	for _, side := range []*compare.Outcome{c.Head, c.Base} {
		if side.Status != report.Measured {
			return side
		}
	}
	return nil
}

// take sorts the findings into cases and unseen benchmarks, and diagnoses the cases.
func (e *examination) take(findings engine.Findings) {
	e.Findings = findings
	for i := range e.Suites {
		suite := &e.Suites[i]
		for k := range suite.Benchmarks {
			b := &suite.Benchmarks[k]
			if !b.Listed || e.gaveUpOn(suite, b) {
				e.unseen = append(e.unseen, unseen{b, suite})
				continue
			}
			for _, r := range b.Cases {
				e.cases = append(e.cases, &examined{Reading: r, suite: suite, siblings: len(b.Cases), link: suite.Link})
			}
		}
	}
	for _, c := range e.cases {
		c.ailment = e.diagnose(c)
	}
	e.lendOverhead()
}

// lendOverhead gives the loops that have had no round the usual overhead of those that have.
func (e *examination) lendOverhead() {
	var known []float64
	for _, c := range e.cases {
		if len(c.Changes) > 0 && !c.Whole {
			known = append(known, float64(c.Overhead))
		}
	}
	if len(known) == 0 {
		return
	}
	usual := time.Duration(stats.Median(known))
	for _, c := range e.cases {
		if len(c.Changes) == 0 && !c.Whole {
			c.Round += usual
		}
	}
}

// gaveUpOn reports a benchmark whose time-out proves nothing of it: that of a
// whole run which tare ab could afford, or that of a process which is slow to start.
func (e *examination) gaveUpOn(suite *engine.SuiteFindings, b *engine.BenchmarkFindings) bool {
	ended := func(b engine.BenchmarkFindings) bool {
		if len(b.Cases) != 1 || b.Cases[0].Began {
			return false
		}
		return b.Cases[0].Head != nil && e.cutShort(b.Cases[0].Head.Message)
	}
	if !ended(*b) {
		return false
	}
	if suite.StartUp > e.timeout/3 {
		return true
	}
	if suite.Whole {
		return suite.Parsed || callsInVerdict*e.timeout < slowFrom(b.Cases[0])
	}
	if len(suite.Benchmarks) == 1 {
		return suite.StartUp == 0
	}
	started := func(other engine.BenchmarkFindings) bool { return other.Listed && !ended(other) }
	return !slices.ContainsFunc(suite.Benchmarks, started)
}

// ranOutOfTime reports a case that the doctor has stopped waiting for, and of which it concludes nothing.
func (e *examination) ranOutOfTime(c *examined) bool {
	return !c.works() && c.ailment == nil && e.cutShort(c.failure().Message)
}

// nothingMeasured is nil if any benchmark has given a result, be it only in its first call.
func (e *examination) nothingMeasured() error {
	switch {
	case slices.ContainsFunc(e.cases, (*examined).works), slices.ContainsFunc(e.cases, e.ranOutOfTime):
		return nil
	case len(e.unseen) > 0:
		return fmt.Errorf("%w: no benchmark ended in the time that the doctor waits, which a larger --budget raises",
			job.ErrNothingMeasured)
	}
	return fmt.Errorf("%w: no benchmark gave a result", job.ErrNothingMeasured)
}

// result has all that follows from the survey alone.
func (e *examination) result() *doctor.Result {
	r := &doctor.Result{
		Kind: doctor.Kind, SchemaVersion: doctor.SchemaVersion, Machine: doctor.Machine{Lanes: e.Lanes},
		Problems: e.problems(), Benchmarks: e.benchmarks, Unseen: []doctor.Unseen{}, Cases: []doctor.Case{},
		WholeBudgetSeconds: e.wholeBudget().Seconds(),
	}
	if noise, known := e.machineNoise(); known {
		r.Machine.Noise = &noise
	}
	for _, b := range e.unseen {
		r.Unseen = append(r.Unseen, doctor.Unseen{Group: b.suite.Group, Name: b.Name, Begun: b.Listing > 0 || b.Listed})
	}
	spreads := e.usualSpreads()
	for _, c := range e.cases {
		r.Cases = append(r.Cases, e.describe(c, spreads))
	}
	r.Resolution = e.sumUp(r.Cases)
	return r
}

func (e *examination) describe(c *examined, spreads usualSpreads) doctor.Case {
	d := doctor.Case{ID: c.ID, Group: c.Group, Name: c.Name, Status: report.Measured}
	if failure := c.failure(); failure != nil {
		d.Status = failure.Status
		if d.Status == report.Failed && c.ailment == nil {
			d.Status = report.Unmeasured
		}
		return d
	}
	d.Method, d.MethodReason, d.Rounds = c.Method.Name, c.Method.Reason, len(c.Changes)
	d.Seconds = seconds(c.cost(e.rounds(c, spreads, false)))
	if spread, known := c.spread(); known {
		d.Spread, d.Resolution = &spread, new(e.resolution(c, spread))
		d.Noise = e.noise(c)
	}
	return d
}

func (e *examination) sumUp(cases []doctor.Case) *doctor.Resolution {
	sum := &doctor.Resolution{Threshold: cmp.Or(e.policy.Threshold, compare.DefaultThreshold)}
	var all []float64
	for _, c := range cases {
		if c.Resolution == nil {
			continue
		}
		all = append(all, *c.Resolution)
		if *c.Resolution >= sum.Worst {
			sum.Worst, sum.WorstCase = *c.Resolution, c.Name
		}
	}
	if len(all) == 0 {
		return nil
	}
	sum.Cases, sum.Typical = len(all), stats.Median(all)
	return sum
}
