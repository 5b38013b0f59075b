package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/report"
)

const (
	// mostRepeats bounds the short pairs that a round takes to make a costly link or setup worth its while.
	mostRepeats = 3
	// mostProcesses bounds the sets of processes in a round.
	mostProcesses = 6
	// cheapRound is one that can be taken twice without anyone's noticing.
	cheapRound = 300 * time.Millisecond
)

// roundAction gives a round to a case, and to others that can share its processes and its layout.
func (r *run) roundAction(lead *caseState, level urgency) *action {
	s, method := lead.benchmark.suite, lead.series.method
	members, layout := r.roundMembers(lead, level)
	v := &visitor{
		suite: s.LoopSuite, layout: s.firstLayout + uint32(layout), apart: method == report.InTurn, left: r.leftAtMost,
	}
	v.random = rand.New(rand.NewPCG(r.Seed, hash(lead.Name)+uint64(v.layout)))
	setup := max(lead.Setup, s.startUp)
	var work time.Duration
	for _, c := range members {
		if work > actionLength(setup) {
			break
		}
		long := c.wantsLong()
		work += r.roundCost(c, long)
		v.tasks = append(v.tasks, c.newTask(layout, long))
	}
	v.processes = lead.processesFor(work + 2*setup)
	overhead := 2*setup + s.link/time.Duration(max(1, r.users(s)/len(v.tasks)))
	for _, t := range v.tasks {
		if len(t.of.series.rounds) > 0 && v.processes <= 2 {
			t.repeats = int(max(1, min(mostRepeats, overhead/max(1, work))))
		}
		// Sides that run apart cannot see that a pair is far, and it takes two to blame a process.
		if v.apart && t.sizer.cost(t.sizer.short()) < 2*costlyCall {
			t.repeats = max(t.repeats, 2)
		}
	}
	return &action{
		activity: Sampling, title: lead.Name, shown: []*caseState{lead}, exclusive: needsMachine(method),
		work: v.visit,
		commit: func(spent time.Duration, err error) error {
			r.commitRound(s, v, spent)
			return err
		},
	}
}

// processesFor is how many sets of processes a case's next round gets, if each costs so much.
func (c *caseState) processesFor(cost time.Duration) int {
	switch {
	case c.hasSlowProcess() && cost < cheapRound:
		// It is their number that decides now.
		return mostProcesses
	case len(c.series.rounds) >= 2*plannedRounds:
		// Few cases go on for so long, so each of its layouts is probably linked for it alone.
		return int(min(mostProcesses, 1+c.benchmark.suite.link/max(1, cost)))
	case c.standing.Striking && cost < cheapRound:
		// Some programs are slow in one process of several, so a change that is
		// proved in a few rounds has to show in twice as many.
		return 2
	}
	return 1
}

// roundMembers lists a case and those that may join its round, and returns a layout that none of them has had.
func (r *run) roundMembers(lead *caseState, level urgency) (members []*caseState, layout int) {
	s := lead.benchmark.suite
	kind := func(m report.MethodName) [2]bool { return [2]bool{needsMachine(m), m == report.InTurn} }
	// Behind a slow start, all that are still open ride along. Otherwise they would only delay the lead.
	slow := max(lead.Setup, s.startUp) > slowStart
	joins := func(c *caseState) bool {
		if !slow {
			return c.running == 0 && r.urgency(c) <= level
		}
		open := r.urgency(c) != none || c.ridesAlong()
		return open && (c.running == 0 || lead.running > 0 && c.allowsSecondRound())
	}
	members = []*caseState{lead}
	for _, b := range s.benchmarks {
		for _, c := range b.cases {
			alike := c != lead && c.sharesProcess(lead) && kind(c.series.method) == kind(lead.series.method)
			if alike && joins(c) && r.roundCost(c, c.wantsLong()) < quickFollowUp {
				members = append(members, c)
			}
		}
	}
	hasHad := func(c *caseState) bool { return c.series.layouts[layout] }
	// A layout is cheaper than a slow start. Elsewhere the lead takes the next of its own.
	for hasHad(lead) || slow && slices.ContainsFunc(members, hasHad) {
		layout++
	}
	return slices.DeleteFunc(members, hasHad), layout
}

// ridesAlong reports a case that has had its allowance, but that more rounds could still decide.
func (c *caseState) ridesAlong() bool {
	return !c.done && c.paired() && c.standing.Undecided && !c.light && !c.series.fullLength && !c.outOfOwnTime()
}

// users counts a suite's cases that still use its layouts.
func (r *run) users(s *suite) (count int) {
	for _, b := range s.benchmarks {
		for _, c := range b.cases {
			if r.urgency(c) != none {
				count++
			}
		}
	}
	return count
}

func (c *caseState) newTask(layout int, long bool) *task {
	c.series.layouts[layout] = true
	c.running++
	if long {
		c.runningLong++
	}
	t := &task{
		of: c, Case: c.Case, restarts: c.restarts, layout: layout, sizer: c.sizer(), use: c.series.use,
		long: long, fullLength: c.series.fullLength, repeats: 1,
		// Left to chance, a run of rounds with one order would make an effect of the order look
		// like a change. In the pattern ABBA, it is not tied to the mirror images either.
		first:    (layout + layout/2 + c.benchmark.suite.firstSide()) % 2,
		diagnose: c.Limits.Diagnose && len(c.series.rounds) < 2*plannedRounds,
	}
	t.centre, t.sd = c.series.spread()
	if !c.paired() {
		t.repeats = mostRepeats
	}
	return t
}

// commitRound takes in what a visit has brought.
func (r *run) commitRound(s *suite, v *visitor, spent time.Duration) {
	if v.link > 0 {
		s.link = v.link
	}
	var own time.Duration
	for _, t := range v.tasks {
		own += t.spent
	}
	for _, t := range v.tasks {
		c := t.of
		c.running--
		if t.long {
			c.runningLong--
		}
		// What no single case has used is shared in the same proportions.
		part := float64(t.spent+1) / float64(own+time.Duration(len(v.tasks)))
		c.spent += time.Duration(part * float64(spent))
		c.wall = c.spent / time.Duration(len(r.CPUs))
		c.linking += time.Duration(part * float64(v.link))
		// Another round may have restarted or decided the case meanwhile. Only a failure overturns a decision.
		failed := t.failures != [2]*Failure{}
		if t.restarts == c.restarts && !c.done && (!r.decided(c) || failed) {
			r.commitTask(c, t, v.layout)
		}
	}
}

func (r *run) commitTask(c *caseState, t *task, layout uint32) {
	for side, e := range t.sizer.sides {
		if e != nil {
			c.estimates[side] = *e
		}
	}
	switch {
	case t.failures != [2]*Failure{}:
		r.commitFailures(c, t.failures)
	case t.objection != nil:
		c.restart(c.atMost(t.objection.next), t.objection.reason, c.series.fullLength)
	case len(t.pairs) == 0:
		delete(c.series.layouts, t.layout)
	default:
		for _, p := range t.pairs {
			c.series.use[Base].add(p.sides[Base].Use)
			c.series.use[Head].add(p.sides[Head].Use)
		}
		c.series.rounds = append(c.series.rounds, round{layout, t.pairs})
		c.done = !c.paired()
		r.look(c)
	}
}

// commitFailures believes a failure only of a process that was alone. Beside
// another, a benchmark may just need a port or a file to itself.
func (r *run) commitFailures(c *caseState, failures [2]*Failure) {
	for side, f := range failures {
		switch {
		case f == nil:
		case c.series.method == report.InTurn || f.Kind == Timeout:
			// A process that is only waiting for another is Stalled long before it times out.
			c.fail(side, f)
		default:
			first, _, _ := strings.Cut(f.Message, "\n")
			reason := fmt.Sprintf("%s failed while another process was alive: %s", SideName(side), first)
			c.crowdedOut = f.Kind == Broke
			c.restart(report.InTurn, reason, c.series.fullLength)
			return
		}
	}
	r.look(c)
}
