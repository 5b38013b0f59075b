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
	// FixedLayout says that its compiled code lies in the same places in every round.
	FixedLayout bool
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
	// Identical says that the sides have the same code, so that what hangs on one need not be waited for on the other.
	Identical bool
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
	Methods []report.MethodName
	Reason  string
	Limits  Limits
	Guard   GuardLimits
	// Warmed says that the subject warms it up in each process, as its harness's plain run does.
	Warmed bool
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
