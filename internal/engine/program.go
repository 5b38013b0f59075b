package engine

import (
	"context"
	"time"

	"github.com/tare-bench/tare/report"
)

// A Program is a Suite of one benchmark whose every call is a whole run in
// processes of its own: a command, a JVM's fork, or a harness that gives many
// cases at once. The engine cannot size its samples or vary its layout, and gives
// it the whole machine. So its functions are never called at the same time.
type Program struct {
	// Identity is that of its case. If it is Parsed, it stands for the cases until a run has shown them.
	report.Identity
	// Parsed says that only its output shows which cases it has.
	Parsed bool
	// Lacks marks a side that does not have it.
	Lacks [2]bool
	// BaseRan says that it has worked in base before measuring began.
	BaseRan bool
	// FixedLayout is as in Outline.
	FixedLayout bool

	// Method is SameCPU if its sides may share a CPU, which those of a Parsed one
	// may not. Otherwise it is Alternating or InTurn, and Reason may say why.
	Method report.MethodName
	Reason string
	Guard  GuardLimits
	// CPUTime says that on a shared CPU its primary metric is CPU time. That holds
	// no waits, and the engine scales it to the level of plain runs.
	CPUTime bool

	// Length is about how long a call takes, or 0 if only running can tell.
	// Cost is as in Benchmark.
	Length, Cost time.Duration

	// Run runs each side of a call once.
	Run func(context.Context, Call) Runs
	// Finish, if set, adds what the subject knows to one side's result.
	Finish func(side int, result *report.Case)
}

// Outline implements Suite.
func (p *Program) Outline() Outline {
	only := Benchmark{Name: p.Name, Removed: p.Lacks[Head], Cost: p.Cost}
	return Outline{Group: p.Group, Params: p.Params, Benchmarks: []Benchmark{only}, FixedLayout: p.FixedLayout}
}

// A Call asks a Program for one run of some sides.
type Call struct {
	// Sides are in the order in which they start.
	Sides []int
	// Together asks for both at once, on CPU. Otherwise each has a plain run, one after the other.
	Together bool
	CPU      int
	// Left is the most time that the budget may still give.
	Left time.Duration
}

// Affords reports whether the budget would still hold a verdict, if calls took so long.
func (c Call) Affords(length time.Duration) bool { return leastRounds*length < c.Left }

// Runs are what a Call showed.
type Runs struct {
	Sides [2]SideRun
	// WarmUp says that the figures are no samples. They are shown only for a case that gets none.
	WarmUp bool
	// Changed says that the next runs will be set up in another way, and so cannot be pooled with those so far.
	Changed bool
	// Length, if not 0, is about how long the next call will take.
	Length time.Duration
	// Barrier, if set, says why the sides cannot share a CPU after all.
	Barrier string
}

// A SideRun is one side's part in a Call.
type SideRun struct {
	// Cases have the harness's samples. Those of one run count as one observation.
	Cases []report.Case
	// Err is a *Failure if the benchmark is at fault. Any other error ends the measuring.
	Err error
	// Cost is the time of an operation in ns, less its waits for a CPU, and Use is what a plain
	// run's time consisted of. The guard needs both of a Program whose sides may share a CPU.
	Cost float64
	Use  Use
}
