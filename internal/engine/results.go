package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

func (r *run) outcome(ctx context.Context) Outcome {
	o := Outcome{Budget: r.budget.limit, Costs: r.costs()}
	why := "the run was stopped first"
	if ctx.Err() == nil {
		why = "the budget ran out" + r.hungriest()
	}
	planned := map[Key]bool{}
	for b := range r.benchmarks {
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

// hungriest names the benchmark that used a large part of the budget, if one did.
func (r *run) hungriest() string {
	var most time.Duration
	var name string
	for b := range r.benchmarks {
		spent := b.spent
		for _, c := range b.cases {
			spent += c.spent
		}
		if spent /= time.Duration(len(r.CPUs)); spent > most {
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
		listed := func(c *measured) bool { return c.Name == name }
		if !slices.ContainsFunc(b.cases, listed) {
			cases = append(cases, report.Case{Identity: b.identity(name), Source: source, Status: status, Message: message})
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
func (c *measured) result(side int, why string) report.Case {
	result := c.samplesOf(side)
	wanted := c.paired() || c.series.method == Alone && c.sides[side].ok()
	switch {
	case !wanted:
	case len(c.series.rounds) == 0:
		result.Status, result.Message = report.Unmeasured, why
	case c.vouch == unvouched:
		result.Method.Partial, result.Method.Doubt = true, why+", before a sample of a plain run's length"
	case c.vouch != vouched:
		// A long sample that was much the worse must not pass on the short ones' bound.
		result.Method.Partial = c.vouch == alarming
		result.Method.Doubt = "samples of a plain run's length did not agree with the short ones, and were too few to decide"
	}
	return result
}

// samplesOf is a side's account of the series as it stands.
func (c *measured) samplesOf(side int) report.Case {
	s := c.sides[side]
	result := report.Case{
		Identity: c.benchmark.identity(c.Name), Source: s.Source, Status: s.Status, Message: s.Message, Reach: c.reach,
		Method: report.Method{
			Name: string(c.series.method), Reason: c.series.reason, Seconds: c.wall.Round(time.Millisecond).Seconds(),
		},
	}
	if c.paired() {
		m := &result.Method
		m.ErrorShare, m.Noise, m.FullLength, m.Light = c.series.share, c.series.method.noise(), c.series.fullLength, c.light
	}
	if s.ok() {
		result.Metrics = c.metrics(side)
	}
	if c.Finish != nil {
		c.Finish(side, &result)
	}
	return result
}

func (c *measured) metrics(side int) (metrics []report.Metric) {
	rounds := c.series.rounds
	if len(rounds) == 0 {
		var first pair
		first.sides[side] = c.sides[side].First
		rounds = []round{{pairs: []pair{first}}}
	}
	for number, rd := range rounds {
		for _, p := range rd.pairs {
			o := p.sides[side]
			sample := report.Sample{Iterations: uint32(min(o.Iterations, math.MaxUint32)), Layout: rd.layout, Process: o.Process}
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
					i, metrics = len(metrics), append(metrics, v.Metric)
				}
				sample.Value = v.rounded()
				metrics[i].Samples.Add(sample)
			}
		}
	}
	return metrics
}
