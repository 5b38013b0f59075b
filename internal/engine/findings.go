package engine

// This file is what a survey returns, and what a run would make of the same cases.

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// The bounds of a budget that follows the plan.
const LeastBudget, MostBudget = leastBudget, mostBudget

// PlannedRounds decide most cases.
const PlannedRounds = plannedRounds

// Findings are what a survey has seen, whether or not it was stopped.
type Findings struct {
	Suites []SuiteFindings
	Lanes  int
	// MachineChanges are log ratios of two times of the same fixed work, taken
	// one after the other on the wall clock. They show the noise that is no benchmark's.
	MachineChanges []float64
	// Costs is as in Outcome, for the benchmarks whose cases are all known.
	Costs map[Key]time.Duration
	// Measuring is the time since the last build.
	Measuring time.Duration
}

// SuiteFindings are those of one suite.
type SuiteFindings struct {
	Group string
	// Whole says that it is a Program, and Parsed that only its output shows its cases.
	Whole, Parsed bool
	// Link is what a new layout takes, and StartUp what a new process does. Each is 0 if it was not seen.
	Link, StartUp time.Duration
	Benchmarks    []BenchmarkFindings
}

// BenchmarkFindings are those of a top-level benchmark.
type BenchmarkFindings struct {
	Name string
	// Listed says that its cases are known. Listing is the lanes' time that went into finding them.
	Listed  bool
	Listing time.Duration
	// Cost is what is known beforehand of the lanes' time for its verdicts, or 0.
	Cost  time.Duration
	Cases []Reading
}

// A Reading is what a survey has seen of one case.
type Reading struct {
	// Case is judged by the samples so far, which may be the first call's alone.
	compare.Case
	// Methods are those that its subject offers, and Barrier says why a tighter one is not among them.
	Methods []report.MethodName
	Barrier string
	// Changes has the primary metric's log ratio in each round.
	Changes []float64
	// Round is the lanes' time for a usual round, without links. Long is what a long sample adds to one.
	Round, Long time.Duration
	// Overhead is the part of Round that only its rounds have shown, such as warming up each process.
	Overhead time.Duration
	// Began says that its first calls worked, whatever came after.
	Began bool
	// Whole says that it is a Program's. Warmed is as in Case.
	Whole, Warmed bool
	// Iterations is as in Limits.
	Iterations int
	// CrowdedOut says that it failed beside another process, and has had to start afresh by itself.
	CrowdedOut bool
}

func (s *survey) findings() Findings {
	f := Findings{Lanes: len(s.CPUs), MachineChanges: s.probes, Costs: s.costs()}
	if !s.built.IsZero() {
		f.Measuring = time.Since(s.built)
	}
	unlisted := map[Key]bool{}
	for _, suite := range s.suites {
		found := SuiteFindings{Group: suite.outline.Group, Link: suite.link, StartUp: suite.startUp}
		for _, b := range suite.benchmarks {
			own := BenchmarkFindings{Name: b.Name, Listed: !b.unlisted, Listing: b.spent, Cost: b.Cost}
			if b.program != nil {
				found.Whole, found.Parsed = true, b.program.Parsed
				own.Cost = cmp.Or(s.programCost(b), b.Cost)
			}
			if b.unlisted {
				unlisted[Key{found.Group, b.Name}] = true
			}
			for _, c := range b.cases {
				// A case that has had no round, or has just started afresh, has not been judged.
				s.assess(c)
				own.Cases = append(own.Cases, s.reading(c))
			}
			found.Benchmarks = append(found.Benchmarks, own)
		}
		f.Suites = append(f.Suites, found)
	}
	maps.DeleteFunc(f.Costs, func(key Key, _ time.Duration) bool { return unlisted[key] })
	return f
}

func (s *survey) reading(c *caseState) Reading {
	r := Reading{
		Case: c.judged, Methods: c.Methods, Barrier: c.Reason, Changes: c.changes(),
		Warmed: c.Warmed, Iterations: c.Limits.Iterations, CrowdedOut: c.crowdedOut,
	}
	if p := c.benchmark.program; p != nil {
		r.Whole, r.Methods, r.Barrier = true, []report.MethodName{p.Method}, p.Reason
		r.Round = p.Length * time.Duration(p.callsInRound()*len(s.CPUs))
		return r
	}
	r.Round = s.roundCost(c, c.series.fullLength)
	r.Long = s.roundCost(c, true) - r.Round
	r.Overhead = max(0, s.timeOfRound(c)-r.Round)
	r.Round += r.Overhead
	r.Began = c.Sides[Base].ok() && c.Sides[Head].ok()
	return r
}

// timeOfRound is the lanes' time that a loop's usual round has taken, or 0 if that is not known.
func (s *survey) timeOfRound(c *caseState) time.Duration {
	if len(c.series.rounds) == 0 || c.restarts > 0 {
		return 0
	}
	lanes, spent := s.lanesFor(c.series.method), c.spent-c.linking
	for _, p := range pairsOf(c.series.rounds) {
		if p.long && !c.sizer().slow() {
			spent -= lanes * (p.sides[Base].Total + p.sides[Head].Total)
		}
	}
	each := spent / time.Duration(len(c.series.rounds))
	if siblings := time.Duration(len(c.benchmark.cases)); c.Setup <= slowStart {
		// It has had its processes to itself, and a run would have its siblings share them.
		each -= lanes * 2 * c.Setup * (siblings - 1) / siblings
	}
	return each
}

// changes has the primary metric's log ratio in each round.
func (c *caseState) changes() (changes []float64) {
	metrics := gating(c.judged)
	if len(metrics) == 0 {
		return nil
	}
	for _, rd := range c.series.rounds {
		var pairs []float64
		for _, p := range rd.pairs {
			if c.benchmark.program != nil {
				pairs = append(pairs, p.logRatio())
			} else if change, ok := p.change(metrics[0]); ok {
				pairs = append(pairs, change)
			}
		}
		if len(pairs) > 0 {
			changes = append(changes, stats.Midmean(pairs))
		}
	}
	return changes
}

// Gating returns the metrics that can fail the gate, the primary one first.
func (r Reading) Gating() []compare.Metric { return gating(r.Case) }

// Offers reports whether the subject offers a method for the case.
func (r Reading) Offers(m report.MethodName) bool { return slices.Contains(r.Methods, m) }

// ErrorShare is the part of the false alarm rate that a case's first series gets in a run of
// so many top-level benchmarks, if its own has so many cases.
func ErrorShare(benchmarks, cases int) float64 {
	return seriesShare * compare.FalseAlarmRate / float64(benchmarks*cases)
}

// RoundsIfSuspect is how many rounds a budget that follows the plan
// gives the case while it looks worse, if each of its layouts takes link.
func (r Reading) RoundsIfSuspect(link time.Duration) int {
	return r.roundsWithin(suspectsAllowance, link)
}

// Needs are the rounds that bring a case's interval within its tolerance, within twice its threshold, and within that.
type Needs struct{ Bounded, Nearly, Decided int }

// RoundsIfUnchanged is about how many rounds such a run gives the case
// if nothing has changed. link is its own part of what a layout takes.
func (r Reading) RoundsIfUnchanged(needs Needs, link time.Duration) int {
	least := max(leastRounds, needs.Bounded)
	allowed := max(least, r.roundsWithin(polishAllowance, link))
	if nearly := needs.Nearly <= allowed; nearly && r.Warmed {
		allowed = r.roundsWithin(warmedAllowance, link)
	} else if nearly {
		allowed = r.roundsWithin(nearlyAllowance, link)
	}
	return max(least, min(needs.Decided, allowed))
}

// SharesRounds reports a suite so slow to start that each undecided case joins the rounds of all others.
func (s SuiteFindings) SharesRounds() bool { return s.StartUp > slowStart }

// roundsWithin follows the rules of run.within.
func (r Reading) roundsWithin(a allowance, link time.Duration) int {
	rounds := max(a.rounds, int((a.spent-r.Long)/max(time.Millisecond, r.Round+link)))
	if r.Whole {
		return max(rounds, budgetMargin*plannedRounds)
	}
	return max(rounds, min(plannedRounds, int((a.spent-r.Long)/max(time.Millisecond, r.Round))))
}
