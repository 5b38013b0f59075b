package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func (r *run) outcome(ctx context.Context) Outcome {
	o := Outcome{Budget: r.budget.limit, PrecisionBudget: r.budgetForPrecision(), Costs: r.costs()}
	why := "the run was stopped first"
	if ctx.Err() == nil {
		why = "the budget ran out" + r.costliest()
	}
	planned := map[Key]bool{}
	for b := range r.benchmarks {
		why := why
		if ctx.Err() == nil {
			why = cmp.Or(r.shortfall(b), why)
		}
		if !b.Removed {
			planned[Key{b.suite.outline.Group, b.Name}] = true
		}
		for _, c := range b.cases {
			for side, s := range c.sides {
				if s != nil {
					o.Cases[side] = append(o.Cases[side], c.result(side, why))
				}
			}
		}
		for _, c := range b.unlistedCases(why) {
			o.Cases[Base] = append(o.Cases[Base], c)
			if !b.Removed {
				o.Cases[Head] = append(o.Cases[Head], c)
			}
		}
	}
	o.Planned = len(planned)
	return o
}

// shortfall names the budget that would have held a program's verdict, if its rounds ended for the lack of one.
func (r *run) shortfall(b *benchmark) string {
	if !r.lacksTime(b) {
		return ""
	}
	needed := r.elapsed()
	for other := range r.benchmarks {
		if r.lacksTime(other) {
			needed += other.timeToVerdict()
		}
	}
	// Leave room for a case that takes more than the fewest rounds.
	budget := roundUp(needed*3/2, time.Second)
	return fmt.Sprintf("the budget cannot hold a verdict, which takes %d rounds of %v; --budget %v would",
		leastRounds, b.program.Length.Round(10*time.Millisecond), budget)
}

func (r *run) lacksTime(b *benchmark) bool {
	return b.program != nil && b.timeToVerdict() > b.program.Length && !r.holdsVerdict(b)
}

// costliest names the benchmark that used a large part of the budget, if one did.
func (r *run) costliest() string {
	var most time.Duration
	var name string
	for b := range r.benchmarks {
		spent := b.spent / time.Duration(len(r.CPUs))
		for _, c := range b.cases {
			spent += c.wall
		}
		if spent > most {
			most, name = spent, b.Name
		}
	}
	if most < r.budget.limit/4 {
		return ""
	}
	return fmt.Sprintf("; %s took %v of it", name, most.Round(100*time.Millisecond))
}

// unlistedCases are those that were cleared, and those that the run did not get to.
func (b *benchmark) unlistedCases(why string) (cases []report.Case) {
	add := func(name, source string, status report.Status, message string) {
		listed := func(c *caseState) bool { return c.Name == name }
		if !slices.ContainsFunc(b.cases, listed) {
			c := report.Case{Identity: b.identity(name), Source: source, Status: status, Message: message}
			cases = append(cases, c)
		}
	}
	for _, seen := range b.sightings {
		if seen.Contact == NoContact && seen.Settled {
			add(seen.Name, seen.Source, report.Unaffected, report.NotExecuted)
		} else if seen.pending() || b.unlisted {
			add(seen.Name, seen.Source, report.Unmeasured, why)
		}
	}
	// Its cases are not even known, so it stands in for them.
	if len(b.sightings) == 0 && (!b.screened || b.unlisted) {
		add(b.Name, "", report.Unmeasured, why)
	}
	return cases
}

func (b *benchmark) identity(name string) report.Identity {
	return report.Identity{Group: b.suite.outline.Group, Name: name, Params: b.suite.outline.Params}
}

// result is a side's final account of a case. why is the reason if it has had no round.
func (c *caseState) result(side int, why string) report.Case {
	result := c.samplesOf(side)
	isProgram := c.benchmark.program != nil
	switch {
	case c.takesRounds() && len(c.series.rounds) == 0, isProgram && c.sides[side].ok() && len(result.Metrics) == 0:
		result.Status, result.Message = report.Unmeasured, why
	case !c.paired():
	case isProgram && c.vouch == unvouched:
		result.Method.Partial, result.Method.Doubt = true, why+", before plain runs had confirmed same-CPU pairing"
	case isProgram && c.standing.Undecided && len(c.series.rounds) < leastRounds && !c.provedChange():
		result.Method.Partial, result.Method.Doubt = true, why
	case c.vouch == unvouched:
		result.Method.Partial, result.Method.Doubt = true, why+", before a sample of a plain run's length"
	case c.vouch != vouched:
		// A long sample that was much the worse must not pass on the short ones' bound.
		result.Method.Partial = c.vouch == alarming
		result.Method.Doubt = "samples of a plain run's length did not agree with the short ones, " +
			"and were too few to decide"
	case c.mayBeLayout():
		result.Method.Doubt = fmt.Sprintf("its layout is fixed, and code that has only moved can differ by up to %.0f%%", 100*layoutAllowance)
	}
	return result
}

// layoutAllowance is the most that moved code is taken to change a time by. A hot
// loop that comes to cross a cache line often takes 12% longer, and now and then 40%.
const layoutAllowance = 0.5

// mayBeLayout reports a change in time that more rounds cannot tell from the luck of a fixed layout.
func (c *caseState) mayBeLayout() bool {
	isOpen := func(m compare.Metric) bool {
		if m.Unit != units.Time || m.Verdict == compare.Same || m.Change == nil {
			return false
		}
		return math.Abs(math.Log1p(*m.Change)) < math.Log1p(layoutAllowance)
	}
	return c.benchmark.suite.outline.FixedLayout && slices.ContainsFunc(gating(c.judged), isOpen)
}

// samplesOf is a side's account of the series as it stands.
func (c *caseState) samplesOf(side int) report.Case {
	s := c.sides[side]
	result := report.Case{Identity: c.identity, Source: s.Source, Status: s.Status, Message: s.Message, Reach: c.reach}
	method := &result.Method
	method.Name, method.Reason = c.series.method, c.series.reason
	method.Seconds = c.wall.Round(time.Millisecond).Seconds()
	if c.paired() {
		method.ErrorShare, method.Noise = c.series.share, c.noise()
		method.FullLength, method.Light = c.series.fullLength, c.light
	}
	if given := s.First.result; given != nil {
		result.Suites, result.Tags, result.Notes = given.Suites, given.Tags, slices.Clone(given.Notes)
	}
	if s.ok() {
		result.Metrics = c.metrics(side)
	}
	if c.Finish != nil {
		c.Finish(side, &result)
	}
	return result
}

// noise is report.Method's. It lets a gross change be decided early, but makes a small one wait until
// no layout could have caused it. A program has no layouts, so it states one only if its change may be gross.
func (c *caseState) noise() float64 {
	switch {
	case c.benchmark.program == nil:
		return methodNoise(c.series.method)
	case c.series.looksLarge() && len(pairsOf(c.series.rounds)) >= c.series.pairsBeyondModes():
		return programNoise
	}
	return 0
}

func (c *caseState) metrics(side int) (metrics []report.Metric) {
	rounds := c.series.rounds
	if len(rounds) == 0 {
		var first pair
		first.sides[side] = c.sides[side].First
		rounds = []round{{pairs: []pair{first}}}
	}
	if c.benchmark.program != nil {
		return c.runMetrics(side, rounds)
	}
	for number, rd := range rounds {
		for _, p := range rd.pairs {
			o := p.sides[side]
			sample := report.Sample{Layout: rd.layout, Process: o.Process}
			sample.Iterations = uint32(min(o.Iterations, math.MaxUint32))
			if c.paired() && len(c.series.rounds) > 0 {
				sample.Round = uint32(number + 1)
			}
			for _, v := range o.Values {
				// The partner goes too, or the rest of the round would be paired wrongly.
				partner, _ := p.sides[1-side].value(v.Metric.Unit)
				sum := v.Value + partner
				if math.IsNaN(sum) || math.IsInf(sum, 0) || c.series.longOnly[v.Metric.Unit] && !p.long {
					continue
				}
				i := slices.IndexFunc(metrics, func(m report.Metric) bool { return m.Unit == v.Metric.Unit })
				if i < 0 {
					i = len(metrics)
					metrics = append(metrics, v.Metric)
				}
				sample.Value = v.rounded()
				metrics[i].Samples.Add(sample)
			}
		}
	}
	return metrics
}
