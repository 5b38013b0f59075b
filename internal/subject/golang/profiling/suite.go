package profiling

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

const (
	// fastPeriod is not round, so that it keeps step with no other timer.
	fastPeriod = 331 * time.Microsecond
	// mostUnsampled is the share of the CPU time that may be put down to the kernel.
	// Beyond it, that row says too little.
	mostUnsampled = 0.25
	// clockTries is how often the fast clock may miss more than that. A stall of the machine looks the same.
	clockTries = 3
	// leastSpan holds enough periods to show what the fast clock misses.
	leastSpan = 30 * fastPeriod
	// leastLength gives a sample some hundred hits, which makes the start of its processes worth its while.
	leastLength = 80 * time.Millisecond
	// leastTurn keeps the changes of turn, which are time in the kernel, to about a hundredth of a profile.
	leastTurn = time.Millisecond
)

// Unit is that of a metric whose values are the numbers of the samples' profiles. The
// engine carries it along like any other, and so tells which of them count, and in which round.
const Unit = "tare-profile"

// A Suite is a suite whose samples are profiled. Its programs must have been built for that.
type Suite struct {
	*gosuite.Suite
	// Cases are those that work on both sides.
	Cases []*Case
}

var _ engine.LoopSuite = (*Suite)(nil)

// A Case is a benchmark and the profiles of its samples so far.
type Case struct {
	*engine.Case
	suite *gosuite.Suite

	mu sync.Mutex
	// clockProven says that the fast clock sees nearly all of the case's CPU time,
	// and clockMisses how often it has not.
	clockProven bool
	clockMisses int
	taken       []pair
}

// A pair is a sample's profiles, and the results of its calls.
type pair struct {
	profiles [2]Profile
	results  [2]gobench.Result
}

// NewSuite builds a suite and lists its cases, so that they are known before any is profiled.
// problems says why others of head's cannot be.
func NewSuite(ctx context.Context, source *gosuite.Suite) (s *Suite, problems []string, err error) {
	s = &Suite{Suite: source}
	for _, b := range source.Outline().Benchmarks {
		cases, err := source.List(ctx, engine.Search{
			// No other process is alive, so a failure is the benchmark's own, as on a second try.
			Lane: aloneLane, Retry: true, Benchmarks: []string{b.Name},
			Skip: func(string) bool { return false }, Started: func(time.Duration) {},
		})
		if err != nil {
			return nil, nil, err
		}
		for _, c := range cases {
			if c.Sides[engine.Head] == nil {
				continue
			}
			if problem := whyNotPaired(c); problem != "" {
				problems = append(problems, problem)
				continue
			}
			c.Limits.MinLength = max(c.Limits.MinLength, leastLength)
			c.Limits.Diagnose = false
			s.Cases = append(s.Cases, &Case{Case: c, suite: source})
		}
	}
	return s, problems, nil
}

var aloneLane = engine.Lane{Alone: true, Refund: func(time.Duration) {}}

func whyNotPaired(c *engine.Case) string {
	for _, side := range []int{engine.Head, engine.Base} {
		s := c.Sides[side]
		if s == nil {
			return c.Name + " does not run in " + engine.SideName(side)
		}
		if s.Status != report.Measured {
			return Failure(side, s.Source, s.Message).Error()
		}
	}
	return ""
}

// Failure is the error for a benchmark that does not work on one side.
func Failure(side int, source, message string) error {
	return fmt.Errorf("%s gave no result: %s", strings.TrimSpace(engine.SideName(side)+" "+source), message)
}

// List implements engine.LoopSuite.
func (s *Suite) List(_ context.Context, search engine.Search) (cases []*engine.Case, _ error) {
	for _, c := range s.Cases {
		if slices.Contains(search.Benchmarks, c.Benchmark) {
			cases = append(cases, c.Case)
		}
	}
	return cases, nil
}

// A session takes a CPU profile of each call that may count.
type session struct {
	engine.Session
	suite *Suite
	at    *Case

	// The rest is about the sample under way. fast says that its hits come
	// from interrupt, and not from the runtime's timers.
	warmUp, fast bool
	taken        pair
	// missed is the share of each side's CPU time that the fast clock has not seen.
	missed [2]float64
}

// Open implements engine.LoopSuite.
func (s *Suite) Open(ctx context.Context, visit engine.Visit) (_ engine.Session, err error) {
	n := &session{suite: s}
	n.Session, err = s.OpenWith(ctx, visit, n.call)
	return n, err
}

func (n *session) Next(ctx context.Context, cases []*engine.Case) (*engine.Case, error) {
	next, err := n.Session.Next(ctx, cases)
	if err == nil {
		n.at = n.suite.Cases[slices.IndexFunc(n.suite.Cases, func(c *Case) bool { return c.Case == next })]
	}
	return next, err
}

func (n *session) Sample(ctx context.Context, r engine.Request) ([2]engine.Observation, error) {
	r.Turn = max(r.Turn, leastTurn)
	n.warmUp = r.WarmUp
	for {
		n.fast = n.at.usesFastClock()
		n.missed = [2]float64{}
		n.taken = pair{}
		sides, err := n.Session.Sample(ctx, r)
		if err != nil || r.WarmUp {
			return sides, err
		}
		number, kept := n.at.keep(n)
		if !kept {
			continue
		}
		metric := report.Metric{Name: Unit, Unit: Unit, Direction: report.None}
		for side := range sides {
			sides[side].Values = append(sides[side].Values, engine.Value{Metric: metric, Value: float64(number)})
		}
		return sides, nil
	}
}

// call is the session's gosuite.Caller.
func (n *session) call(side int, p gobench.Process, call gobench.Call) (gobench.Result, error) {
	if n.warmUp {
		return p.Call(call)
	}
	call.Hertz = timerHertz
	fast := false
	if n.fast {
		// Where the system refuses, the runtime's timers will do.
		if stop, err := interrupt(p.PID()); err == nil {
			defer stop()
			fast = true
			call.Hertz = 1 // the profiler has to be on
		}
	}
	queued := queuedTime(p)
	call.Profile = fileOf(p, n.suite.Shared.Dir)
	result, err := p.Call(call)
	if err != nil || result.Parent {
		return result, err
	}
	raw, err := take(call.Profile)
	if err != nil {
		return result, err
	}
	if fast {
		n.missed[side] = unsampled(raw, result.Profiled)
	}
	n.taken.results[side] = result
	n.taken.profiles[side] = cpuProfile(raw, result, n.missed[side], queuedTime(p)-queued)
	return result, nil
}

// queuedTime is how long a process has waited for a CPU so far.
func queuedTime(p gobench.Process) (total time.Duration) {
	for _, thread := range proc.Threads(p.PID()) {
		total += thread.Queued
	}
	return total
}

// cpuProfile is the profile of a call. queued is how long the process waited for a CPU.
func cpuProfile(raw *profile.Profile, result gobench.Result, missed float64, queued time.Duration) Profile {
	p := Profile{Ops: float64(max(1, result.Operations)), timed: result.Wall}
	// More than this was lost by chance, or the fast clock would have been given up.
	p.Samples = cpuSamples(raw, result.Profiled, min(missed, mostUnsampled))
	if result.Profiled > 0 {
		p.idle = max(0, result.Wall-result.Profiled-queued)
	}
	return p
}

func (c *Case) usesFastClock() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.clockMisses < clockTries
}

// keep stores a session's sample, and returns its number, from 1. It refuses
// one of which the fast clock has missed much, unless that has proved itself before.
func (c *Case) keep(n *session) (number int, kept bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	span := max(n.taken.results[engine.Base].Profiled, n.taken.results[engine.Head].Profiled)
	if n.fast && !c.clockProven && span >= leastSpan {
		if slices.Max(n.missed[:]) >= mostUnsampled {
			c.clockMisses++
			return 0, false
		}
		c.clockProven = true
	}
	c.taken = append(c.taken, n.taken)
	return len(c.taken), true
}

// A Recording has what one operation costs on each side, round by round.
type Recording struct {
	CPU, Heap [][2]Profile
	Notes     report.Notes
}

// Record joins the CPU profiles that counted, and counts allocations. numbers has each
// side's samples of the metric Unit, and method is the one that the engine came to.
func (c *Case) Record(ctx context.Context, numbers [2]*report.Samples, method report.MethodName) (r Recording, err error) {
	var first [2]gobench.Result
	for side, samples := range numbers {
		var whole Profile
		rounds := map[uint32]int{}
		for i := range samples.Len() {
			sample := samples.At(i)
			t := c.taken[int(sample.Value)-1]
			if i == 0 {
				first[side] = t.results[side]
			}
			if _, known := rounds[sample.Round]; !known {
				rounds[sample.Round] = len(rounds)
			}
			if len(r.CPU) < len(rounds) {
				r.CPU = append(r.CPU, [2]Profile{})
			}
			r.CPU[rounds[sample.Round]][side].add(t.profiles[side])
			whole.add(t.profiles[side])
		}
		// Less may be the error of subtracting the waits for a CPU.
		if whole.idle > whole.timed/4 {
			r.Notes.Addf(report.Suspect,
				"%s waits for much of its time (sleep, I/O or a lock), which a CPU profile does not show",
				engine.SideName(side))
		}
	}
	r.Heap, err = c.recordHeap(ctx, first, method)
	return r, err
}
