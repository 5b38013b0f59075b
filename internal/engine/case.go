package engine

import (
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// A caseState is a Case and its state.
type caseState struct {
	*Case
	benchmark *benchmark
	identity  report.Identity
	// sides starts as the case's own, and takes the failures that come later.
	sides     [2]*Side
	estimates [2]estimate
	// light says that it meets the change only indirectly, and reach how.
	light bool
	reach string

	// misses counts, for each side, the latest runs of a program that left the case out.
	misses [2]int

	series   series
	restarts int
	// crowdedOut says that it has failed beside another process. onlyShort says that it is to get no long sample yet.
	crowdedOut, onlyShort bool
	// unspent is its part of the false alarm rate that no series has used.
	unspent float64

	// These are from the last look at the series. They take the short samples at their word.
	judged   compare.Case
	standing compare.Standing
	vouch    vouch
	steered  bool

	// done says that no round could tell more, and announced that the observer has heard of it.
	done, announced bool
	// running counts its rounds under way, and runningLong those that have a long sample.
	running, runningLong int
	// spent is the lanes' time that it has had, and linking the part of it that went into layouts.
	spent, linking time.Duration
	// wall is its part of the run's wall time.
	wall time.Duration
}

func (s *Side) ok() bool { return s != nil && s.Status == report.Measured }

func newCaseState(b *benchmark, c *Case) *caseState {
	m := &caseState{Case: c, benchmark: b, identity: b.identity(c.Name)}
	for side, s := range c.Sides {
		if s != nil {
			m.sides[side] = new(*s)
			m.estimates[side] = newEstimate(s.First)
		}
	}
	if i := slices.IndexFunc(b.sightings, func(s *sighting) bool { return s.Name == c.Name }); i >= 0 {
		m.light, m.reach = b.sightings[i].Contact == IndirectContact, b.sightings[i].Reach
	}
	return m
}

// begin picks a new case's method from its first calls. If those were as long as a plain run, they are its first round.
func (r *run) begin(c *caseState) {
	first := pair{long: true}
	var use [2]Use
	for side, s := range c.sides {
		if s.ok() {
			first.sides[side], use[side] = s.First, s.First.Use
		}
		if first.sides[side].Timed < costlyCall {
			use[side] = use[side].excusing(costlyCall)
		}
	}
	switch {
	case !c.paired():
		c.startSeries(report.InTurn, "it runs on one side only", false)
		// Its figures decide nothing, so a costly one keeps those of its first call.
		costly := first.sides[Base].Total+first.sides[Head].Total > costlyCall
		c.done = costly || !c.sides[Base].ok() && !c.sides[Head].ok()
		r.look(c)
		return
	case c.Methods[0] != report.SameCPU:
		c.startSeries(c.Methods[0], c.Reason, false)
	default:
		c.startSeries(report.SameCPU, "single-threaded work on both sides", false)
	}
	if o := objectToUse(c.series.method, use, c.Guard); o != nil {
		c.startSeries(c.atMost(o.next), o.reason, false)
	}
	// First calls may have shared the machine, which only single-threaded work bears.
	slow := min(first.sides[Base].Timed, first.sides[Head].Timed) >= c.benchmark.suite.outline.PlainLength
	if slow && c.series.method == report.SameCPU && c.Limits.Iterations <= 1 {
		c.series.rounds = append(c.series.rounds, round{pairs: []pair{first}})
		r.look(c)
	}
}

// seriesShare is the part of a case's unspent error rate that a series gets. The rest is kept for restarts.
const seriesShare = 0.75

func (c *caseState) startSeries(method report.MethodName, reason string, fullLength bool) {
	if c.series.tested {
		c.unspent -= c.series.share
	}
	c.series = series{
		method: method, reason: reason, fullLength: fullLength, share: seriesShare * c.unspent,
		layouts: map[int]bool{}, longOnly: map[string]bool{},
	}
	c.judged = compare.Case{}
	c.standing = compare.Standing{Undecided: true}
	c.vouch = unvouched
}

// restart drops the rounds so far. Those that led here were picked for being odd, and would bias the new series.
func (c *caseState) restart(method report.MethodName, reason string, fullLength bool) {
	c.restarts++
	c.startSeries(method, reason, fullLength)
}

// fail ends a case, since one side gives no more results.
func (c *caseState) fail(side int, f *Failure) {
	c.sides[side].Status, c.sides[side].Message = f.Status(), f.Message
	c.done = true
}

func (c *caseState) paired() bool { return c.sides[Base].ok() && c.sides[Head].ok() }

// takesRounds reports a case that is compared, or that is measured by itself.
func (c *caseState) takesRounds() bool {
	return c.paired() || c.series.method == report.Alone && c.sides[Head].ok()
}

func (c *caseState) inUse() bool {
	return c.running > 0 || c.wantsPrecision() || !c.done && (c.standing.Undecided || c.vouch != vouched)
}

func (c *caseState) sizer() sizer {
	z := sizer{method: c.series.method, limits: c.Limits, outline: &c.benchmark.suite.outline}
	for side, s := range c.sides {
		if s.ok() {
			z.sides[side] = new(c.estimates[side])
		}
	}
	return z
}

// allowsSecondRound reports whether another lane may work on the case while one already does.
func (c *caseState) allowsSecondRound() bool {
	slow := c.estimates[Head].last.Timed > c.benchmark.suite.outline.PlainLength
	sized := len(c.series.rounds) > 0 || c.series.fullLength || slow
	// The long sample under way may be all that it still needs.
	return c.paired() && sized && (c.runningLong == 0 || c.standing.Undecided)
}

func (c *caseState) samples() (count int) {
	for _, rd := range c.series.rounds {
		count += len(rd.pairs)
	}
	return count
}

// sharesProcess reports whether two cases may run in one process.
func (c *caseState) sharesProcess(other *caseState) bool {
	s := c.benchmark.suite
	// Each top-level benchmark has its own, and inherits no other's heap, unless processes are slow to start.
	together := c.benchmark == other.benchmark || s == other.benchmark.suite && s.startUp > slowStart
	return together && c.Batch == other.Batch
}

// outOfOwnTime reports a case that has used up the time that its author gives it.
func (c *caseState) outOfOwnTime() bool {
	return c.Limits.MaxTime > 0 && c.headTime() > c.Limits.MaxTime && len(c.series.rounds) >= 2*plannedRounds
}

// headTime is how long head's samples have taken.
func (c *caseState) headTime() (spent time.Duration) {
	for _, rd := range c.series.rounds {
		for _, p := range rd.pairs {
			spent += p.sides[Head].Total
		}
	}
	return spent
}

func (c *caseState) provedChange() bool {
	return c.judged.Verdict == compare.Worse || c.judged.Verdict == compare.Better
}

// looksMuchWorse reports a large slowdown that the rounds agree on, though too few to prove it.
func (c *caseState) looksMuchWorse() bool {
	const large = 0.07 // beyond most of what a layout does
	centre, sd := c.series.spread()
	early := len(c.series.rounds) < 2*plannedRounds
	return c.standing.Suspect && !c.provedChange() && early && centre > max(large, 3*sd)
}

// openPrimary returns the primary metric if it has an interval, but no verdict.
func (c *caseState) openPrimary() (m compare.Metric, ok bool) {
	metrics := gating(c.judged)
	if len(metrics) == 0 {
		return m, false
	}
	m = metrics[0]
	return m, m.Verdict == compare.Unsure && m.DeltaLow != nil && m.DeltaHigh != nil
}

// looksBetter reports a gain that the whole interval shows, but that is not yet certain among this many cases.
func (c *caseState) looksBetter() bool {
	m, ok := c.openPrimary()
	if ok && m.Direction == report.Higher {
		return *m.DeltaLow > margin(m)
	}
	return ok && *m.DeltaHigh < -margin(m)
}

// nearlySame reports an interval around no change that a few more rounds will probably bring within the threshold.
func (c *caseState) nearlySame() bool {
	m, ok := c.openPrimary()
	return ok && math.Abs(*m.Delta) < margin(m)/2 && max(-*m.DeltaLow, *m.DeltaHigh) < 2*margin(m)
}

func (c *caseState) hasSlowProcess() bool {
	return slices.ContainsFunc(c.judged.Metrics, func(m compare.Metric) bool { return m.Unclipped })
}
