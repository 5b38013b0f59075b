package engine

// This file is what the engine and a LoopSuite say to each other during a round.

import (
	"context"
	"time"

	"github.com/tare-bench/tare/report"
)

// A Visit is one set of fresh processes.
type Visit struct {
	Lane
	Cases []*Case
	// Sides lists those that get a process.
	Sides []int
	// Layout arranges the code. Layouts 2k and 2k+1 may be mirror images.
	// Seed varies the addresses of the data.
	Layout, Seed uint32
	// Linked is told how long it took to make a layout that was not there yet.
	Linked func(time.Duration)
}

// A Session is a visit under way. A problem of a benchmark's own making is
// returned as a *Failure, after which the session can go on with other cases.
type Session interface {
	// Next brings the processes to whichever of the cases comes first.
	Next(ctx context.Context, cases []*Case) (*Case, error)
	// Sample calls that case once on each side.
	Sample(ctx context.Context, request Request) ([2]Observation, error)
	Close()
}

// A Request describes one call of each side.
type Request struct {
	Method     report.MethodName
	Iterations [2]int
	// Expect is how long each side's call is likely to take in all.
	Expect [2]time.Duration
	// First is the side that starts. Turn is how long each runs at a time in lock step.
	First int
	Turn  time.Duration
	// WarmUp says that the call is not counted, and is to leave the process as a long run would find it.
	WarmUp bool
	// Diagnose asks for the figures that Limits.Diagnose promises.
	Diagnose bool
}

// An Observation is what one call showed on one side.
type Observation struct {
	Iterations int
	// Timed is the time of all iterations, and Total includes the untimed work.
	// Neither has the other side's turns.
	Timed, Total time.Duration
	Use          Use
	// Footprint is the number of bytes that the process kept in use, or 0 if unknown.
	Footprint float64
	Process   uint32
	// Values has the primary metric first.
	Values []Value

	// result and cost are those of a Program's SideRun, which has no iterations or Values.
	// If it gives no Cost, cost is the level of the primary metric.
	result *report.Case
	cost   float64
}

// Use says what timed work consisted of. It is zero where that cannot be seen.
type Use struct {
	// Seen is the time that was looked at. Of that, other threads of the
	// benchmark's worked for Helped, and for Waiting none did or could.
	// Time that the machine took away is in none of the three.
	Seen, Helped, Waiting time.Duration
	// Background is the runtime's own work, such as collecting garbage, which a
	// plain run may do on other cores.
	Background time.Duration
}

// A Value is one metric's figure for an operation.
type Value struct {
	// Metric describes it, and has no samples.
	Metric report.Metric
	Value  float64
	// Grain is what a count is rounded to. It is 0 for all but counts, such as allocations.
	Grain float64
	// Paced says that it is a time that depends on the machine's speed.
	Paced bool
}

// FailureKind tells the ways in which a benchmark gives no result.
type FailureKind int

// The kinds of failure.
const (
	Broke FailureKind = iota
	Skip
	Timeout
	// NoRun is a process that ended well without running the benchmark.
	NoRun
	// Stalled is a process that did nothing for long while others were alive.
	Stalled
)

// A Failure is a benchmark's giving no result.
type Failure struct {
	Side int
	// Name is the source of the benchmark at fault. It is empty for the process as a whole.
	Name    string
	Kind    FailureKind
	Message string
	// Gone says that the process has ended.
	Gone bool
	// Lost is the time spent waiting for a Timeout or a stall.
	Lost time.Duration
	// Cases are those of a session that it leaves without a result.
	Cases []*Case
}

func (f *Failure) Error() string { return f.Message }

// Status is that of a side that has failed in this way.
func (f *Failure) Status() report.Status {
	switch f.Kind {
	case Skip:
		return report.Skipped
	case NoRun:
		return report.Unmeasured
	}
	return report.Failed
}
