package engine

import (
	"context"
	"errors"
	"time"

	"github.com/tare-bench/tare/report"
)

const (
	// A budget that follows the plan is budgetMargin times what that is expected to take, since noise
	// can triple the rounds. The least holds a hard case, and the most is what a required check may cost.
	leastBudget, mostBudget = 2 * time.Minute, 20 * time.Minute
	budgetMargin            = 3
	// utmostBudget bounds one that has to outgrow mostBudget for a parsed program. CI jobs are seldom given more.
	utmostBudget = 2 * time.Hour
	// plannedRounds decide most cases.
	plannedRounds = 10
	// unknownCost is the guess for a top-level benchmark that has never run, on one lane.
	unknownCost = 3 * time.Second
)

// An allowance is how far a bounded case may go on under a budget that follows
// the plan. Without one, a true change near the threshold, which no number of
// rounds decides, would always take the whole budget.
type allowance struct {
	// Any case may go on for as long as the run is younger than early.
	early time.Duration
	// After that it needs to have had less than this time on a lane, or fewer rounds.
	spent  time.Duration
	rounds int
}

var (
	polishAllowance   = allowance{early: 30 * time.Second, spent: 5 * time.Second}
	nearlyAllowance   = allowance{early: 30 * time.Second, spent: 9 * time.Second}
	suspectsAllowance = allowance{early: 45 * time.Second, spent: 15 * time.Second, rounds: 2 * plannedRounds}
	// A case that is warmed up in each process spends most of its time on that, so its allowance is one of rounds.
	warmedAllowance = allowance{early: 30 * time.Second, spent: 9 * time.Second, rounds: 5 * plannedRounds / 2}
)

var errOutOfTime = errors.New("the budget ran out")

type budget struct {
	limit time.Duration
	// announced is the plan that the observer heard of last.
	announced Plan
	// warnedOfPrecision says that it has heard that the precision is out of reach.
	warnedOfPrecision bool
}

func (r *run) elapsed() time.Duration { return time.Since(r.began) - time.Duration(r.refunded.Load()) }

func (r *run) left() time.Duration { return r.budget.limit - r.elapsed() }

// within returns level if a case may have more rounds, and otherwise none.
// A budget that the user has set is theirs to spend.
func (r *run) within(c *caseState, a allowance, level urgency) urgency {
	if r.Budget > 0 || r.elapsed() < a.early || c.spent < a.spent || len(c.series.rounds) < a.rounds {
		return level
	}
	// A program's rounds are too long for these times, so it gets those that the budget was planned with.
	if c.benchmark.program != nil && len(c.series.rounds) < budgetMargin*plannedRounds {
		return level
	}
	// A case whose rounds are cheap but whose links are not still gets the fewest that could decide it.
	if len(c.series.rounds) < plannedRounds && c.spent-c.linking < a.spent {
		return level
	}
	return none
}

// overtime lets a search end that has begun just before the budget does.
const overtime = 5 * time.Second

// withinBudget returns a context that ends a while after the budget. It may be called from a lane.
func (r *run) withinBudget(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		for r.leftAtMost()+overtime > 0 {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
		stop()
	}()
	return ctx, stop
}

// leftAtMost is like left for a lane, which cannot know how far the budget will yet grow.
func (r *run) leftAtMost() time.Duration {
	if r.Budget > 0 {
		return r.Budget - r.elapsed()
	}
	return mostBudget - r.elapsed()
}

// replan lets the budget follow what has been learnt of the plan. It never shrinks.
func (r *run) replan() {
	plan := Plan{Expected: r.expected(), Budget: r.Budget}
	// No flag of tare's can narrow a parsed program, so the budget has to hold its verdict.
	var parsed time.Duration
	for b := range r.benchmarks {
		plan.Benchmarks++
		if b.program != nil && b.program.Parsed {
			parsed += plannedRounds * b.program.Length
		}
	}
	if r.Budget == 0 {
		most := min(utmostBudget, max(mostBudget, roundUp(parsed, time.Minute)))
		wanted := max(leastBudget, (budgetMargin * plan.Expected).Round(time.Minute))
		// The first few rounds' interval would ask for the most budget even of a case that is done in seconds.
		if lacking := r.timeToPrecision(plannedRounds); lacking > 0 {
			wanted = max(wanted, roundUp(r.elapsed()+budgetMargin*lacking, time.Minute))
		}
		plan.Budget = max(r.budget.limit, min(most, wanted))
	}
	r.budget.limit = plan.Budget
	r.warnOfPrecision()
	// The gate does not depend on the precision, so a plan fits whatever that takes.
	plan.Expected = max(plan.Expected, min(plan.Budget, r.timeToPrecision(plannedRounds)))
	last := r.budget.announced
	grown := plan.Budget >= 2*last.Budget
	beyondCap := r.Budget == 0 && plan.Budget > max(mostBudget, last.Budget)
	if plan.Benchmarks > 0 && (beyondCap || last.Fits() && (grown || !plan.Fits())) {
		r.budget.announced = plan
		if r.Observer.Planned != nil {
			r.Observer.Planned(plan)
		}
	}
}

func roundUp(d, unit time.Duration) time.Duration { return (d + unit - 1).Truncate(unit) }

// expected is the wall time that the whole plan is likely to take.
func (r *run) expected() time.Duration {
	var total time.Duration
	for _, s := range r.suites {
		total += plannedRounds * s.link
		for _, b := range s.benchmarks {
			total += r.expectedOf(b)
		}
	}
	return total / time.Duration(len(r.CPUs))
}

// expectedOf is a benchmark's part of the plan, on one lane.
func (r *run) expectedOf(b *benchmark) time.Duration {
	total := b.spent + r.programCost(b)
	if len(b.cases) == 0 && len(b.sightings) == 0 && (!b.screened || b.unlisted) {
		return max(total, b.Cost, unknownCost)
	}
	for _, seen := range b.sightings {
		if seen.Contact == NoContact {
			total += b.clearCost(seen)
		} else if len(b.cases) == 0 {
			total += b.guessCost(seen)
		}
	}
	for _, c := range b.cases {
		total += r.plannedCost(c)
	}
	return total
}

// programCost is what a program's planned rounds take, on all lanes. It is 0 for any other benchmark.
func (r *run) programCost(b *benchmark) time.Duration {
	if b.program == nil {
		return 0
	}
	round := b.program.Length * time.Duration(len(r.CPUs))
	if b.program.Lacks != [2]bool{} {
		return round
	}
	return plannedRounds * round
}

// guessCost is what measuring a case would take that has only been screened.
func (b *benchmark) guessCost(s *sighting) time.Duration {
	return 2*b.clearCost(s) + 2*plannedRounds*max(s.Call, shortLength)
}

// plannedCost is what the rounds take that decide most cases, on one lane.
func (r *run) plannedCost(c *caseState) time.Duration {
	switch {
	case c.benchmark.program != nil:
		return 0 // programCost has it
	case !c.paired():
		return r.roundCost(c, false)
	case c.series.fullLength:
		return plannedRounds * r.roundCost(c, true)
	}
	return r.roundCost(c, true) + plannedRounds*r.roundCost(c, false)
}

// roundCost is what a case's next round takes on all the lanes that it holds.
func (r *run) roundCost(c *caseState, long bool) time.Duration {
	if !c.sides[Base].ok() && !c.sides[Head].ok() {
		return 0
	}
	z := c.sizer()
	var cost time.Duration
	if !c.series.fullLength {
		cost = z.cost(z.short()) * 5 / 4 // with its warm-up
	}
	if long {
		cost = leadIns*cost + z.cost(z.long())
	}
	cost += 2 * c.Setup / time.Duration(len(c.benchmark.cases))
	return cost * r.lanesFor(c.series.method)
}

// lanesFor is the number of lanes that a round holds, as a factor for its time.
func (r *run) lanesFor(m report.MethodName) time.Duration {
	if needsMachine(m) {
		return time.Duration(len(r.CPUs))
	}
	return 1
}

// costs has what each benchmark would take if all its cases had to be measured.
func (r *run) costs() map[Key]time.Duration {
	costs := map[Key]time.Duration{}
	for b := range r.benchmarks {
		total := b.spent + r.programCost(b)
		for _, seen := range b.sightings {
			if seen.Contact == NoContact {
				total += b.guessCost(seen)
			}
		}
		for _, c := range b.cases {
			total += r.plannedCost(c)
		}
		if total > 0 {
			costs[Key{b.suite.outline.Group, b.Name}] += total
		}
	}
	return costs
}
