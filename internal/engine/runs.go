package engine

// This file schedules the rounds of a Program, and takes in their results.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

const (
	// leastRounds are the fewest for which package compare gives any verdict but that of a gross change.
	leastRounds = 8
	// A quick program is repeated for about roundLength, up to mostCallsInRound times, so that a stall is outvoted.
	roundLength      = 60 * time.Millisecond
	mostCallsInRound = 16
	// cheapCall is the length up to which a program gets a second call before it is found too slow for the budget.
	cheapCall = 30 * time.Second
	// lateShare of a parsed program's error rate is kept for cases that only later runs show.
	lateShare = 0.05
	// mostMisses is how many runs in a row may leave a case out. Some harnesses drop one now and then.
	mostMisses = 3
)

// A program is a Program and its state.
type program struct {
	Program
	// calls counts all so far, and samples those since its set-up last changed that were no warm-up.
	calls, samples int
	// cold says that Length, which becomes the least that a call has taken, may only be that of a warm-up.
	cold     bool
	ran      [2]bool
	failures [2]*Failure
	cases    map[string]*caseState
}

// timeToVerdict is the least time in which one of a program's open cases could get a verdict.
func (b *benchmark) timeToVerdict() time.Duration {
	p := b.program
	var needed []int
	if b.unlisted && p.Lacks == [2]bool{} {
		needed = append(needed, leastRounds)
	}
	for _, c := range b.cases {
		if !c.paired() || !c.standing.Undecided || p.cold {
			continue
		}
		rounds := leastRounds - max(len(c.series.rounds), len(c.series.checks))
		if c.series.looksLarge() {
			// A gross change is decided sooner.
			rounds = min(rounds, c.series.pairsBeyondModes()-len(pairsOf(c.series.rounds)))
		}
		needed = append(needed, max(1, rounds))
	}
	if len(needed) == 0 {
		return p.Length
	}
	return time.Duration(slices.Min(needed)) * p.Length
}

// holdsVerdict reports whether more rounds of a program are of any use. Who steers a run may need no verdict.
func (r *run) holdsVerdict(b *benchmark) bool {
	return b.timeToVerdict() <= r.left() || r.Steer != nil && b.program.Length <= r.left()
}

// programCandidate offers a program's next round, for the most urgent of its cases.
func (r *run) programCandidate(b *benchmark) *candidate {
	offer := &candidate{urgency: none, exclusive: true, start: func() *action { return r.programAction(b) }}
	if b.unlisted {
		offer.urgency = firstLook
	}
	for _, c := range b.cases {
		level, claim := r.urgency(c), c.spent+b.program.Length
		// Such rounds are costly, so a short budget does better to decide the nearest cases than to touch all.
		if level == followUp || level != none && len(c.series.rounds) < leastRounds {
			level = firstLook
		}
		if c.standing.Suspect {
			claim /= suspectsWeight
		}
		if level < offer.urgency {
			offer.urgency, offer.claim = level, claim
		}
	}
	if offer.urgency == none || !r.holdsVerdict(b) {
		return nil
	}
	return offer
}

// order lists the sides that can run in a call. It changes with each, which cancels a steady drift.
func (p *program) order(call int) []int {
	cannotRun := func(side int) bool { return p.Lacks[side] || p.failures[side] != nil }
	return slices.DeleteFunc([]int{call % 2, 1 - call%2}, cannotRun)
}

// callsInRound is even or 1, so that a round favours neither order.
func (p *program) callsInRound() int {
	if p.Parsed || p.calls == 0 || p.Method == report.Alone {
		return 1
	}
	calls := int(min(mostCallsInRound, roundLength/max(1, p.Length)))
	return max(1, calls-calls%2)
}

// programAction gives a round to all of a program's cases.
func (r *run) programAction(b *benchmark) *action {
	p := b.program
	call := Call{Together: slices.ContainsFunc(b.cases, (*caseState).sharesCPUNext), Left: r.leftAtMost()}
	first, calls := p.calls+b.suite.firstSide(), p.callsInRound()
	var all []Runs
	a := &action{activity: Sampling, title: b.Name, shown: b.cases, exclusive: true}
	a.work = func(ctx context.Context, lane Lane) error {
		call.CPU = lane.CPU
		for len(all) < calls {
			call.Sides = p.order(first + len(all))
			runs := p.Run(ctx, call)
			all = append(all, runs)
			failures, err := runs.failures()
			for _, f := range failures {
				lane.Refund(cmp.Or(f, &Failure{}).Lost)
			}
			if err != nil || failures != [2]*Failure{} || runs.Barrier != "" {
				return cmp.Or(ctx.Err(), err)
			}
		}
		return nil
	}
	a.commit = func(spent time.Duration, err error) error {
		if err == nil {
			r.commitRuns(b, call.Together, all, spent)
		}
		return err
	}
	return a
}

// failures tells the benchmark's faults from other errors.
func (runs Runs) failures() (failures [2]*Failure, err error) {
	for side, run := range runs.Sides {
		if !errors.As(run.Err, &failures[side]) {
			err = cmp.Or(err, run.Err)
		}
	}
	return failures, err
}

// commitRuns takes in a round. Only its last call can have failed, or have news of the program.
func (r *run) commitRuns(b *benchmark, together bool, all []Runs, spent time.Duration) {
	p, last := b.program, all[len(all)-1]
	wall := spent / time.Duration(len(r.CPUs))
	failures, _ := last.failures()
	if together && failures != [2]*Failure{} {
		// It may just need a port or a file to itself. A plain run will tell.
		last.Barrier = "it failed beside the other side, on one CPU"
	}
	if together && last.Barrier != "" {
		b.cases[0].leaveSameCPU(last.Barrier)
		return
	}
	for side, run := range all[0].Sides {
		p.failures[side] = cmp.Or(p.failures[side], failures[side])
		p.ran[side] = p.ran[side] || len(run.Cases) > 0
	}
	pairs := r.sortIntoCases(b, all)
	p.learnLength(last, len(all), wall)
	b.unlisted = false
	for _, c := range b.cases {
		c.spent += spent
		c.wall += wall / time.Duration(len(b.cases))
		if !r.decided(c) {
			c.takeRuns(pairs[c], last, together)
			r.lookAtRuns(c)
		}
	}
}

func (p *program) learnLength(last Runs, calls int, wall time.Duration) {
	length := wall / time.Duration(calls)
	if p.samples > 0 {
		length = min(length, p.Length)
	}
	p.Length = cmp.Or(last.Length, length)
	p.calls += calls
	p.samples += calls
	if last.WarmUp || last.Changed {
		p.samples = 0
	}
	// One slow call may have filled a cache, and a second is cheap if it is short.
	doubtful := p.samples < 2 && p.Length < cheapCall
	p.cold = last.Length == 0 && (last.WarmUp || doubtful)
}

// sortIntoCases returns each case's pairs of a round, and adds the cases that are new.
func (r *run) sortIntoCases(b *benchmark, all []Runs) map[*caseState][]pair {
	p, known := b.program, len(b.cases)
	pairs := map[*caseState][]pair{}
	for i, runs := range all {
		for _, side := range []int{Head, Base} {
			run := runs.Sides[side]
			for _, result := range run.Cases {
				c := b.programCase(result.Identity)
				if pairs[c] == nil {
					pairs[c] = make([]pair, len(all))
				}
				pairs[c][i].sides[side] = observe(run, result, p.calls+i+1)
			}
		}
	}
	// A failure needs a case to show it, unless it is base's and head has turned out to have none.
	if len(b.cases) == 0 && (p.failures[Head] != nil || p.failures[Base] != nil && p.Lacks[Head]) {
		b.programCase(p.Identity)
	}
	fresh := b.cases[known:]
	share := b.unshared
	if p.Parsed {
		share *= 1 - lateShare
	}
	for _, c := range fresh {
		c.unspent = share / float64(len(fresh))
		b.unshared -= c.unspent
		c.startSeries(p.Method, p.Reason, false)
	}
	return pairs
}

// programCase returns the case of an identity, which it adds if need be.
func (b *benchmark) programCase(id report.Identity) *caseState {
	p, key := b.program, id.ID()
	if p.cases[key] == nil {
		c := &caseState{Case: &Case{Name: id.Name, Guard: p.Guard, Finish: p.Finish}, benchmark: b, identity: id}
		p.cases[key] = c
		b.cases = append(b.cases, c)
	}
	return p.cases[key]
}

// takeRuns adds a round to a case. pairs is empty if no side gave the case.
func (c *caseState) takeRuns(pairs []pair, last Runs, together bool) {
	var latest pair
	if len(pairs) > 0 {
		latest = pairs[len(pairs)-1]
	}
	complete := !last.WarmUp
	for side, o := range latest.sides {
		c.updateSide(side, o, last.WarmUp)
		complete = complete && (o.result != nil || side == Base && c.series.method == report.Alone)
	}
	// A side that has no partner needs only some figures to show, and not even those once head has failed.
	lacksFigures := func(s *Side) bool { return s.ok() && len(s.First.result.Metrics) == 0 }
	waits := last.WarmUp && slices.ContainsFunc(c.sides[:], lacksFigures) && c.benchmark.program.failures[Head] == nil
	c.done = !c.takesRounds() && !waits
	switch {
	case last.Changed:
		c.restart(c.series.method, c.series.reason, false)
	case !complete || !c.takesRounds():
	case c.series.method == report.SameCPU && !together:
		c.series.checks = append(c.series.checks, round{pairs: pairs})
	default:
		c.series.rounds = append(c.series.rounds, round{pairs: pairs})
	}
	if c.series.method == report.SameCPU && (last.Barrier != "" || !c.paired() && c.done) {
		c.leaveSameCPU(last.Barrier)
	}
}

// updateSide sets a side's status by its latest run.
func (c *caseState) updateSide(side int, o Observation, warmUp bool) {
	p, s := c.benchmark.program, c.sides[side]
	failure := p.failures[side]
	switch {
	case s != nil && !s.ok():
		// The first cause stands.
	case o.result != nil:
		c.sides[side] = &Side{Source: o.result.Source, Status: o.result.Status, Message: o.result.Message, First: o}
		c.misses[side] = 0
	case s == nil && p.Parsed && p.ran[side]:
		// That side's harness lacks the case.
	case failure != nil && side == Base && (p.ran[Base] || p.BaseRan):
		// Taken as simply broken, it would let a slower head pass as added.
		message := "base ran at first, but then failed: " + failure.Message
		c.sides[side] = &Side{Status: report.Unmeasured, Message: message}
	case failure != nil:
		c.sides[side] = &Side{Status: report.Failed, Message: failure.Message}
	case c.paired() && !warmUp:
		c.misses[side]++
		if c.misses[side] >= mostMisses {
			s.Status, s.Message = report.Unmeasured, SideName(side)+"'s command stopped giving it"
		}
	}
}
