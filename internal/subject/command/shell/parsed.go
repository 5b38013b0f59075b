package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/measure"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// mostSamples are kept of one run. They share its process, so more would add little.
	mostSamples = 100
	// firstShare of the error rate goes to the cases that a round is the first to show.
	firstShare = 0.95
	// mostMisses is how many rounds in a row a side may leave a case out.
	mostMisses = 3
)

// A parsed series takes its samples from a harness, which runs for one side after the other.
type parsed struct {
	common
	rounds int
	all    []*parsedCase
	index  map[string]*parsedCase
	// owners has the command that gives each case, for all commands of the run.
	owners map[string]string
}

type parsedCase struct {
	// sides has nil for a side that has not given the case.
	sides  [2]*report.Case
	share  float64
	rounds int
	// ended says that it takes no more samples, though the command goes on for others.
	ended bool
	// misses counts, for each side, the latest rounds that lacked it.
	misses [2]int
	spent  time.Duration
}

// wantsMore is false for a case that only one side has, until the other gives it too.
func (c *parsedCase) wantsMore() bool {
	return !c.ended && measured(c.sides[base]) && measured(c.sides[head])
}

func (p *parsed) count() (done, total int) {
	if p.rounds == 0 {
		return 0, 1
	}
	for _, c := range p.all {
		if !c.wantsMore() || p.broken() {
			done++
		}
	}
	return done, len(p.all)
}

func (p *parsed) round(ctx context.Context) error {
	began := p.machine.elapsed()
	var reports [2]*report.Report
	for _, side := range p.order() {
		if p.failures[side] != "" {
			continue
		}
		var err error
		reports[side], err = p.machine.read(ctx, p.Sides[side], p.Sides[side].ResultPath())
		if failure, ok := errors.AsType[*engine.Failure](err); ok {
			p.failures[side] = failure.Message
		} else if err != nil {
			return err
		}
	}
	if p.rounds++; p.rounds > 1 && p.broken() {
		return nil
	}
	found, err := p.match(reports)
	if err != nil {
		return err
	}
	for _, c := range p.all {
		if c.ended {
			continue
		}
		c.add(found[c], p.rounds)
		c.spent += (p.machine.elapsed() - began) / time.Duration(len(p.all))
		switch {
		case p.broken():
		case c.wantsMore() && due(c.rounds) && c.misses == [2]int{}:
			undecided, _ := p.opts.Undecided(c.report(base), c.report(head))
			c.ended = !undecided
		case c.sides[base] != nil && c.sides[head] != nil:
			c.ended = !c.wantsMore()
		}
	}
	return nil
}

func measured(c *report.Case) bool { return c != nil && c.Status == report.Measured }

// match pairs a round's cases, and gives new ones their share of the error rate.
func (p *parsed) match(reports [2]*report.Report) (map[*parsedCase][2]*report.Case, error) {
	found, known := map[*parsedCase][2]*report.Case{}, len(p.all)
	for _, side := range []int{head, base} {
		for i := 0; reports[side] != nil && i < len(reports[side].Cases); i++ {
			k := &reports[side].Cases[i]
			if p.Keep != nil && !p.Keep(k.Identity) {
				continue
			}
			c := p.index[k.ID()]
			if owner := p.owners[k.ID()]; c == nil && owner != "" {
				p.all, p.rounds = p.all[:known], p.rounds-1
				return nil, fmt.Errorf("both %q and %q give the benchmark %s", owner, p.Name, k.Name)
			} else if c == nil {
				c, p.owners[k.ID()] = &parsedCase{}, p.Name
				p.index[k.ID()], p.all = c, append(p.all, c)
			}
			sides := found[c]
			sides[side] = k
			found[c] = sides
		}
		if reports[side] != nil && p.rounds == 1 {
			for _, note := range reports[side].Notes {
				p.opts.Note(note)
			}
		}
	}
	if fresh := p.all[known:]; len(fresh) > 0 {
		for _, c := range fresh {
			c.share = p.share * firstShare / float64(len(fresh))
		}
		p.share *= 1 - firstShare
	}
	return found, nil
}

// add takes a round's results. Values that only one side has get no round.
func (c *parsedCase) add(results [2]*report.Case, round int) {
	c.rounds++
	for side, result := range results {
		if result == nil {
			if c.misses[side]++; c.misses[side] >= mostMisses && c.wantsMore() {
				c.sides[side].Status, c.sides[side].Message = report.Unmeasured, sideNames[side]+"'s command stopped giving it"
			}
			continue
		} else if c.misses[side] = 0; c.sides[side] == nil {
			c.sides[side] = new(*result)
			c.sides[side].Metrics = nil
		}
		kept := c.sides[side]
		if kept.Status == report.Measured {
			kept.Status, kept.Message = result.Status, result.Message
		}
		for _, m := range result.Metrics {
			values, sample := valuesOf(m), report.Sample{Process: uint32(round)}
			n := min(len(values), mostSamples)
			if other := valuesOf(partner(results[1-side], m)); len(other) > 0 {
				n, sample.Round = min(n, len(other)), uint32(round)
			}
			at := slices.IndexFunc(kept.Metrics, func(k report.Metric) bool { return k.Name == m.Name })
			if at < 0 {
				m.Samples, m.Summary, m.Stats, m.Pace, m.Scale, m.Plain = report.Samples{}, nil, nil, 0, 0, nil
				at, kept.Metrics = len(kept.Metrics), append(kept.Metrics, m)
			}
			factor, ok := units.Factor(m.Unit, kept.Metrics[at].Unit)
			// Picking evenly keeps the values' distribution. Means of unequal stretches would not.
			for i := 0; ok && i < n; i++ {
				sample.Value = factor * values[(2*i+1)*len(values)/(2*n)]
				kept.Metrics[at].Samples.Add(sample)
			}
		}
	}
}

func partner(c *report.Case, m report.Metric) report.Metric {
	if c != nil {
		if i := slices.IndexFunc(c.Metrics, func(other report.Metric) bool { return other.Name == m.Name }); i >= 0 {
			return c.Metrics[i]
		}
	}
	return report.Metric{}
}

// valuesOf gives a histogram or a summary as one value.
func valuesOf(m report.Metric) []float64 {
	s := &m.Samples
	switch {
	case s.Len() == 0 && m.Summary != nil:
		return []float64{*cmp.Or(m.Summary.Mean, m.Summary.Median)}
	case len(s.Weight)+len(s.Batch) == 0:
		return s.Value
	}
	var sum, count float64
	for i := range s.Len() {
		sample := s.At(i)
		sum, count = sum+sample.Value*float64(sample.Weight), count+float64(sample.Weight)
	}
	return []float64{sum / count}
}

func (c *parsedCase) report(side int) report.Case {
	k := *c.sides[side]
	k.Method = report.Method{Name: measure.Alternating, ErrorShare: c.share, Seconds: c.spent.Round(time.Millisecond).Seconds()}
	return k
}

func (p *parsed) breakdown() Breakdown {
	b := Breakdown{Pair: p.Pair, Failures: p.failures}
	for _, c := range p.all {
		b.Benchmarks = append(b.Benchmarks, cmp.Or(c.sides[head], c.sides[base]).Name)
		for side := range b.Ran {
			b.Ran[side] = b.Ran[side] || c.sides[side] != nil
		}
	}
	return b
}

func (p *parsed) cases(unreached string) (cases [2][]report.Case) {
	for side, failure := range p.failures {
		for _, c := range p.all {
			switch {
			case failure != "" && !c.ended && (c.sides[side] != nil || p.rounds == 1):
				k := cmp.Or(c.sides[side], c.sides[1-side])
				failed := report.Case{Identity: k.Identity, Source: k.Source}
				p.fail(&failed, side, c.sides[side] != nil)
				cases[side] = append(cases[side], failed)
			case c.sides[side] != nil:
				cases[side] = append(cases[side], c.report(side))
			}
		}
		switch {
		case p.rounds == 0 && failure == "":
			cases[side] = []report.Case{{Identity: p.Identity, Status: report.Unmeasured, Message: unreached}}
		case len(p.all) == 0 && failure != "" && p.failures[head] != "":
			cases[side] = []report.Case{{Identity: p.Identity, Status: report.Failed, Message: failure}}
		}
	}
	return cases
}
