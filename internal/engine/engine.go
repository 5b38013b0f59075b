// Package engine schedules the measuring of two versions against each other.
//
// It stands between the subjects, which run benchmarks, and package compare, which
// judges samples. A subject supplies suites, and the engine alone decides what they
// run: which benchmark comes next, by which method, for how long and in which layout,
// when it starts afresh, and what part of the budget and of the error rate it gets.
//
// A benchmark of a LoopSuite passes through up to three steps:
//
//   - Screening shows which of its cases meet the change. One that does not is
//     cleared by a run of the harness's usual length, and is then unaffected.
//   - Listing calls the others once on each side.
//   - Rounds follow, each in fresh processes and another layout, until the case
//     is decided. Most are short, and a long sample has to vouch for them.
//
// A Program has only rounds. Each is a whole run of both sides, which also shows its
// cases. While the sides share a CPU, plain runs have to vouch for that.
//
// Survey takes the same steps with two identical sides, but for their costs and their noise, not for verdicts.
//
// One goroutine, the dispatcher, owns all state. It hands actions to lanes, and
// takes in their results. See docs/reference/method.md for the reasons behind the rules.
package engine

import (
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// Options are the settings of a run.
type Options struct {
	// Budget bounds the time spent measuring. If it is 0, it follows the plan.
	Budget time.Duration
	Seed   uint64
	// CPUs has one for each lane. Without any, there is one lane.
	CPUs   []int
	Policy compare.Policy
	// FalseAlarmRate is shared out over the cases, and recorded in each.
	FalseAlarmRate float64
	// Steer, if set, has the last word on whether a case gets another round.
	Steer    func(c compare.Case, undecided bool) bool
	Observer Observer
}

// An Observer is told how a run is going. Each of its functions may be nil, and must return quickly.
type Observer struct {
	Progress func(Progress)
	// Planned is called before measuring, and whenever the budget has grown much or has proved too small.
	Planned func(Plan)
	// Found is called once for each case that proves worse or better, or fails.
	Found func(compare.Case)
	// Imprecise is called once if the policy's precision seems far beyond the budget, with one that would do.
	Imprecise func(budget time.Duration)
}

// Activity is what a run is mainly doing.
type Activity string

// The activities.
const (
	Building  Activity = "building"
	Exploring Activity = "exploring"
	Sampling  Activity = "measuring"
	Running   Activity = "running"
)

// Progress is a run's state. Done and Total count the cases known so far, or the processes of a side by itself.
type Progress struct {
	Activity    Activity
	Done, Total int
	Current     string
	Left        time.Duration
	// Estimate is that of the case which is getting a round. It is nil until that has an interval.
	Estimate *Estimate
}

// A Plan is the time that a run expects to need, and the time that it has.
type Plan struct {
	Benchmarks       int
	Expected, Budget time.Duration
}

// Fits reports whether the budget is likely to hold the plan.
func (p Plan) Fits() bool { return p.Expected <= p.Budget }

// A Key names a top-level benchmark.
type Key struct{ Group, Name string }

// KeyOf returns the key of the top-level benchmark that a case belongs to.
func KeyOf(group, name string) Key {
	top, _, _ := strings.Cut(name, "/")
	return Key{group, top}
}

// Compare orders keys by group, and then by name.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Group, other.Group), cmp.Compare(k.Name, other.Name))
}

// An Outcome is what a run found, whether or not it was stopped.
type Outcome struct {
	Cases [2][]report.Case
	// Planned counts the top-level benchmarks that shared the false alarm rate.
	Planned int
	Budget  time.Duration
	// PrecisionBudget would probably have held the policy's precision. It is 0 if no case lacked time for that.
	PrecisionBudget time.Duration
	// Costs has what each benchmark that ran would take to measure again, on one lane.
	Costs map[Key]time.Duration
}

type run struct {
	Options
	suites []*suite
	began  time.Time
	// refunded is the part of the time since began that the budget does not pay for.
	refunded atomic.Int64
	budget   budget
	pace     pace
	// survey is nil unless it chooses the work, in place of the rules that lead to verdicts.
	survey *survey
}

// A suite is a Suite and its state.
type suite struct {
	// LoopSuite is nil for a Program.
	LoopSuite
	outline    Outline
	benchmarks []*benchmark
	// built and building are indexed by Stage.
	built    [2]bool
	building bool
	// firstLayout is even, so that each two rounds are mirror images.
	firstLayout uint32
	// link and startUp are what a new layout and a new process were last seen to take.
	link, startUp time.Duration
	released      bool
}

// Run measures the suites, which come in the order of their nearness to the
// change. If ctx ends, it returns what is known, and no error.
func Run(ctx context.Context, suites []Suite, opts Options) (Outcome, error) {
	r := newRun(suites, opts)
	err := r.dispatch(ctx)
	return r.outcome(ctx), unlessStopped(ctx, err)
}

func newRun(suites []Suite, opts Options) *run {
	if len(opts.CPUs) == 0 {
		opts.CPUs = []int{0}
	}
	r := &run{Options: opts, began: time.Now()}
	present := 0
	for _, source := range suites {
		s := &suite{outline: source.Outline()}
		// Seeding by name gives a suite the same layouts whatever else runs.
		s.firstLayout = uint32((opts.Seed^hash(s.outline.Group))%1e9)&^1 + 2
		for _, b := range s.outline.Benchmarks {
			state := &benchmark{Benchmark: b, suite: s, screened: !b.Screened, unlisted: !b.Screened}
			s.benchmarks = append(s.benchmarks, state)
			if !b.Removed {
				present++
			}
		}
		if p, isProgram := source.(*Program); isProgram {
			s.benchmarks[0].program = &program{Program: *p, cases: map[string]*caseState{}}
		} else {
			s.LoopSuite = source.(LoopSuite)
		}
		r.suites = append(r.suites, s)
	}
	for b := range r.benchmarks {
		if !b.Removed {
			b.unshared = opts.FalseAlarmRate / float64(present)
		}
	}
	return r
}

// firstSide is the side that starts the suite's first round. It is as random as the layouts.
func (s *suite) firstSide() int { return int(s.firstLayout>>8) % 2 }

func hash(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name))
	return h.Sum64()
}

// benchmarks yields all top-level benchmarks, the nearest first.
func (r *run) benchmarks(yield func(*benchmark) bool) {
	for _, s := range r.suites {
		for _, b := range s.benchmarks {
			if !yield(b) {
				return
			}
		}
	}
}

// cases yields all cases that have been listed.
func (r *run) cases(yield func(*caseState) bool) {
	for b := range r.benchmarks {
		for _, c := range b.cases {
			if !yield(c) {
				return
			}
		}
	}
}

func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}
