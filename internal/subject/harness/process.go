package harness

import (
	"context"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Process runs one side's benchmarks: a Worker, or a OneShot.
// A fault of a benchmark's own is an *engine.Failure, after which Seek starts afresh.
type Process interface {
	// Seek goes to whichever of the benchmarks comes first, and warms it up.
	Seek(ctx context.Context, names []string) (string, error)
	// Prepare makes a call of that benchmark ready, and returns the ID of the process that will make it, or 0.
	Prepare(ctx context.Context, call Call) (pid int, err error)
	// Release lets the call begin. It returns at once, and Wait must follow.
	Release()
	Wait() (Reading, error)
	// Freeze stops or resumes what the process does between calls.
	Freeze(frozen bool)
	// Unpin gives a process that outlasts its call all CPUs again.
	Unpin()
	Close()
}

// A Launch is what sets one process of a Program apart from the others.
type Launch struct {
	// Executable is the program in this round's layout, if it is compiled.
	Executable string
	// Seed is for what varies from process to process, and must be alike on both sides.
	Seed    uint32
	Dir     string
	Env     []string
	WorkDir string
	Timeout time.Duration
	// RandomAddresses leaves it to the system where the process is loaded. That is all the variety that a fixed layout can get.
	RandomAddresses bool
}

// load calls a function that starts the process. Where its heap and its libraries land moves a
// benchmark's time by up to a tenth. That cancels if both sides have them at the same addresses.
func (l Launch) load(start func()) {
	if l.RandomAddresses {
		start()
	} else {
		proc.AtFixedAddresses(start)
	}
}

// A Call asks for one sample.
type Call struct {
	Iterations int
	// Length is about how long they will take. It is 0 for a benchmark's first call.
	Length time.Duration
	// Exact says that no other number of iterations will do.
	Exact bool
	// Long says that the sample stands for a plain run.
	Long bool
	// Waits says that the benchmark has waited for most of its last sample.
	Waits bool
}

// A Reading is what one call showed.
type Reading struct {
	Iterations int
	// Wall and CPU are the times of the timed work.
	Wall, CPU time.Duration
	// OwnClock says that the benchmark has timed itself. Wall is then what it has reported.
	OwnClock bool
	// Unit, if set, is what the benchmark measures in place of time, and Amount is that of all iterations.
	Unit   string
	Amount float64

	// The rest is of the whole call, with its untimed work. Elapsed has the waits for a CPU, and Queued is those.
	Elapsed, Queued time.Duration
	// Busy is its CPU time.
	Busy time.Duration
	Use  engine.Use
}

// observation turns a reading into a sample. On a shared CPU the wall clock has the other side's time too.
func (r Reading) observation(shared bool, process uint32) engine.Observation {
	timed, total := r.Wall, r.Elapsed
	switch {
	case shared:
		timed, total = r.CPU+r.Use.Waiting, r.Busy+r.Use.Waiting
	case !r.OwnClock && r.Use.Waiting == 0 && r.Use.Helped < r.Use.Seen/10:
		// A single thread that only computes waits for a CPU because of the machine's other work.
		timed = max(min(r.CPU, r.Wall), r.Wall-r.Queued)
	}
	unit, amount := units.Time, float64(timed)
	if r.Unit != "" {
		unit, amount = r.Unit+"/op", r.Amount
	}
	value := engine.Value{
		Metric: report.Metric{Name: units.Name(unit), Unit: unit, Direction: report.Lower},
		Value:  amount / float64(r.Iterations),
		Paced:  !r.OwnClock && 2*r.Use.Waiting <= r.Use.Seen,
	}
	return engine.Observation{
		Iterations: r.Iterations, Timed: max(1, timed), Total: max(1, timed, total),
		Use: r.Use, Process: process, Values: []engine.Value{value},
	}
}
