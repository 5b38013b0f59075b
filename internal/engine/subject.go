package engine

import (
	"context"
	"errors"
	"time"

	"github.com/tare-bench/tare/report"
)

// The sides, as indexes.
const (
	Base = 0
	Head = 1
)

// SideName returns "base" or "head".
func SideName(side int) string { return [2]string{"base", "head"}[side] }

// A Suite is what a subject gives the engine to measure: a LoopSuite or a *Program.
// It finds, builds and runs, and judges nothing.
type Suite interface {
	Outline() Outline
}

// A LoopSuite is a set of benchmarks that are built together, and whose loops run for as many
// iterations as they are told to, such as a Go package with one set of parameters.
//
// Its methods may be called from several goroutines, though never two of Screen
// and List for one benchmark at once. Those that run benchmarks return
// ErrCrowded if one failed in a way that another process could have caused.
type LoopSuite interface {
	Suite
	// Build makes ready what a stage needs. Code that does not compile is no
	// error: its benchmarks fail when they are listed.
	Build(ctx context.Context, stage Stage) error
	// Screen calls each of head's cases once, to see whether it meets the change.
	Screen(ctx context.Context, search Search) ([]Sighting, error)
	// Clear runs cases that have not met the change for as long as a plain run
	// would, and returns them with what that showed.
	Clear(ctx context.Context, lane Lane, cases []Sighting) ([]Sighting, error)
	// List calls each case once on each side. It returns no case twice.
	List(ctx context.Context, search Search) ([]*Case, error)
	// Open starts fresh processes in one layout.
	Open(ctx context.Context, visit Visit) (Session, error)
	// Release says that the layouts so far will probably not be needed again.
	Release()
}

// A Stage is a use of a suite that needs a build of its own.
type Stage int

// The stages.
const (
	// Screening is for Screen and Clear.
	Screening Stage = iota
	// Measuring is for List and Open.
	Measuring
)

// An Outline is what is known of a suite before it is built.
type Outline struct {
	Group  string
	Params map[string]string
	// Benchmarks come in the order of their nearness to the change.
	Benchmarks []Benchmark
	// PlainLength is how long the harness usually times a case, and MaxIterations
	// the most iterations that it would take.
	PlainLength   time.Duration
	MaxIterations int
	// Solitary says that some of its benchmarks must never run beside another process.
	Solitary bool
}

// A Benchmark is a top-level one. Only running it shows its cases.
type Benchmark struct {
	Name string
	// Screened says that Screen can show it to be unaffected.
	Screened bool
	// Removed says that only base has it.
	Removed bool
	// Cost is what measuring it took in an earlier run, on one lane, or 0.
	Cost time.Duration
}

// A Lane is the part of the machine that a piece of work gets.
type Lane struct {
	// CPU is the one for the SameCPU method. Of several it is the last, since the first gets most interrupts.
	CPU int
	// Alone says that no other lane is at work.
	Alone bool
	// Refund gives back to the budget what was no measuring: a build, or the wait for a hang.
	Refund func(time.Duration)
}

// A Search is a walk through some benchmarks' cases.
type Search struct {
	Lane
	Benchmarks []string
	// Skip reports the names of cases that are not to be called.
	Skip func(name string) bool
	// Patience, if not 0, is the time after which to give up with ErrSlow.
	// The next search goes on from there.
	Patience time.Duration
	// Retry says that an earlier search was crowded. This one is to disturb the benchmarks as little as it can.
	Retry bool
	// Started is told how long a process took to reach its first benchmark.
	Started func(time.Duration)
}

// These errors ask for another try: with the machine to itself, or with more time.
var (
	ErrCrowded = errors.New("a benchmark failed while another process was alive")
	ErrSlow    = errors.New("the search took longer than its patience")
)

// Contact says how a running case meets the change.
type Contact int

// The kinds of contact, from the least.
const (
	// NoContact has run none of the changed code so far.
	NoContact Contact = iota
	// IndirectContact meets it only in its setup, or runs code whose compiled form it may alter.
	IndirectContact
	// DirectContact runs it in its timed loop, or cannot be told not to.
	DirectContact
)

// A Sighting is a case as Screen or Clear saw it.
type Sighting struct {
	Benchmark, Name, Source string
	Contact                 Contact
	// Reach says how an indirect contact comes about.
	Reach string
	// Settled says that no longer run could show more.
	Settled bool
	// Setup is the time that it takes to get to the case, and Call that of one call with one iteration.
	Setup, Call time.Duration
}

// A Case is one benchmark with one set of parameters.
type Case struct {
	Benchmark, Name string
	// Sides has nil for a side that lacks the case.
	Sides [2]*Side
	// Batch is equal for cases of a suite that may share their processes, and
	// Setup is what it takes such a process to get to them.
	Batch string
	Setup time.Duration
	// Methods are those that it can be measured by, the tightest first.
	// Reason says why a tighter one is not among them.
	Methods []Method
	Reason  string
	Limits  Limits
	Guard   GuardLimits
	// Finish adds what the subject knows to one side's result.
	Finish func(side int, result *report.Case)
	// Handle is the subject's own.
	Handle any
}

// A Side is a case on one side, as its first call left it.
type Side struct {
	Source  string
	Status  report.Status
	Message string
	First   Observation
}

// Limits are what a case's author or the settings ask for. Zero values ask for nothing.
type Limits struct {
	// Iterations fixes the size of all samples.
	Iterations int
	MinLength  time.Duration
	MinSamples int
	// MaxTime ends the measuring of a case once it has enough rounds for a verdict.
	MaxTime time.Duration
	// Diagnose asks for a further call in the first rounds, for figures that would spoil the times.
	Diagnose bool
}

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
	Method     Method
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
