package doctor

// This file works out how long tare ab would measure.

import (
	"time"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/stats"
)

const (
	// intervalRate is the main test's part of the chance that a 95% interval misses.
	intervalRate = 0.04
	// mostRounds bounds the forecast for a case that no number of rounds would decide.
	mostRounds = 200
	// unhurried is how long a run lets every undecided case go on.
	unhurried = 30 * time.Second
	// leastCommits are enough to call their median typical.
	leastCommits = 3
)

// cost is the lanes' time for so many rounds of a case, without links.
func (c *examined) cost(rounds int) time.Duration { return c.Long + time.Duration(rounds)*c.Round }

// rounds is how many a run would give a case that has not changed. toTheEnd lets it go on until it is decided.
func (e *examination) rounds(c *examined, spreads usualSpreads, toTheEnd bool) int {
	spread, known := spreads.of(c)
	if !known || len(c.Gating()) == 0 {
		return engine.PlannedRounds
	}
	within := func(change float64) int {
		if c.ailment != nil {
			change = max(change, float64(c.ailment.mending.Threshold)/100)
		}
		// The estimate is off by about one standard error, which leaves this much of the change for the interval.
		const room = 0.8
		return min(mostRounds, stats.Needed(room*change/spread, intervalRate))
	}
	needs := engine.Needs{Bounded: within(e.tolerance(c)), Nearly: within(2 * c.threshold()), Decided: within(c.threshold())}
	if toTheEnd {
		needs.Bounded = needs.Decided
	}
	return c.RoundsIfUnchanged(needs, c.link/time.Duration(c.siblings))
}

// A plan has the lanes' time for each group's benchmarks.
type plan struct {
	costs map[string]time.Duration
	// guessed is as in doctor.Forecast.
	guessed int
}

// plan gives each working case so many rounds. Those that are to be excluded get none.
func (e *examination) plan(roundsOf func(*examined) int) plan {
	p := plan{costs: map[string]time.Duration{}}
	layouts := map[*engine.SuiteFindings]int{}
	var measuring time.Duration
	for _, c := range e.cases {
		if !c.works() || c.ailment != nil && c.ailment.mending.Exclude {
			continue
		}
		rounds := roundsOf(c)
		cost := c.cost(rounds)
		if c.ailment != nil && c.ailment.mending.Iterations > 0 {
			cost = time.Duration(2*rounds) * sampleLength
		}
		if c.suite.Whole {
			cost /= time.Duration(c.siblings) // one run gives them all
		}
		p.costs[c.Group] += cost
		measuring += cost
		layouts[c.suite] = max(layouts[c.suite], rounds)
	}
	for _, b := range e.unseen {
		cost := b.Cost
		if cost == 0 {
			p.guessed++
			// One that has been given up is at least as slow as it has shown itself.
			usual := measuring / time.Duration(max(1, e.benchmarks-len(e.unseen)))
			cost = max(usual, engine.PlannedRounds*b.Listing)
		}
		p.costs[b.suite.Group] += cost
		layouts[b.suite] = max(layouts[b.suite], engine.PlannedRounds)
	}
	usualLink := e.usualLink()
	for suite, count := range layouts {
		link := suite.Link
		if link == 0 && !suite.Whole {
			link = usualLink
		}
		p.costs[suite.Group] += time.Duration(count) * link
	}
	return p
}

// usualLink is the median of those that were made, or 0.
func (e *examination) usualLink() time.Duration {
	var links []float64
	for _, suite := range e.Suites {
		if suite.Link > 0 {
			links = append(links, float64(suite.Link))
		}
	}
	if len(links) == 0 {
		return 0
	}
	return time.Duration(stats.Median(links))
}

// length is the wall time for the groups that a change reaches.
func (e *examination) length(p plan, reaches func(group string) bool) (total time.Duration) {
	for group, cost := range p.costs {
		if reaches(group) {
			total += cost
		}
	}
	return total / time.Duration(e.Lanes)
}

func anyGroup(string) bool { return true }

func (e *examination) forecast(changes changes) *doctor.Forecast {
	spreads := e.usualSpreads()
	most := map[*engine.SuiteFindings]int{}
	for _, c := range e.cases {
		if c.ailment == nil {
			most[c.suite] = max(most[c.suite], e.rounds(c, spreads, false))
		}
	}
	usual := e.plan(func(c *examined) int {
		own := e.rounds(c, spreads, false)
		if c.suite.SharesRounds() {
			return max(own, min(most[c.suite], e.rounds(c, spreads, true)))
		}
		return own
	})
	thorough := e.plan(func(c *examined) int { return e.rounds(c, spreads, true) })
	length := func(reaches func(group string) bool) time.Duration {
		return max(e.length(usual, reaches), min(unhurried, e.length(thorough, reaches)))
	}
	everything := length(anyGroup)
	if everything == 0 {
		return nil
	}
	f := &doctor.Forecast{
		EverythingSeconds: seconds(everything), TypicalSeconds: seconds(everything), Basis: doctor.Everything,
		Shards: job.ShardsFor(everything, e.benchmarks), Guessed: usual.guessed,
	}
	lengthsOf := func(all []change) (lengths []float64) {
		for _, c := range all {
			if took := length(func(group string) bool { return changes.reaches(c, group) }); took > 0 {
				lengths = append(lengths, seconds(took))
			}
		}
		return lengths
	}
	if !changes.knowsAny(usual.costs) {
		return f
	}
	lengths, basis := lengthsOf(changes.commits), doctor.RecentCommits
	if len(lengths) < leastCommits {
		lengths, basis = lengthsOf(changes.ofEachPackage()), doctor.OnePackage
	}
	if len(lengths) > 0 {
		f.TypicalSeconds, f.Basis, f.Changes = stats.Median(lengths), basis, len(lengths)
	}
	return f
}

// wholeBudget is the doctor's own that would give every case its rounds, or 0 if this one has.
func (e *examination) wholeBudget() time.Duration {
	lacking := len(e.unseen) > 0
	for _, c := range e.cases {
		needsRounds := c.works() && len(c.Gating()) > 0 && len(c.Changes) < leastRounds
		lacking = lacking || c.ailment == nil && needsRounds || e.ranOutOfTime(c)
	}
	if !lacking {
		return 0
	}
	needed := e.length(e.plan(func(*examined) int { return engine.PlannedRounds }), anyGroup)
	// A run that has given up on all it had ends early, and only a budget beyond the default one waits longer.
	return max(needed, 2*e.Measuring, e.budget, DefaultBudget).Truncate(time.Minute) + time.Minute
}
