package gobench

import (
	"context"
	"os"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
)

// A Program is one side's build of a set of benchmarks.
type Program interface {
	// Benchmarks names the top-level benchmarks.
	Benchmarks() []string
	// Layout returns the program with its code arranged by seed. Seed 0 is the
	// program as it was built. Seeds 2k and 2k+1 may be mirror images.
	Layout(ctx context.Context, seed uint32) (Binary, error)
	// Abilities says how far its calls can be steered.
	Abilities() Abilities
}

// Abilities depend on how much of the toolchain tare could extend.
type Abilities struct {
	// Hooked says that one process can take many calls, and reports what it meets.
	Hooked bool
	// Turns says that two can run in lock step.
	Turns bool
}

// A Binary is a program in one layout.
type Binary interface {
	Start(ctx context.Context, launch Launch) (Process, error)
	// Size is what Remove frees on the disk, in bytes.
	Size() int64
	Remove()
}

// A Launch says how to start a process.
type Launch struct {
	// Benchmarks are the top-level benchmarks that will be needed. Without any, all are.
	Benchmarks []string
	// Procs is the number of threads that may run at once.
	Procs int
	// Seed varies the addresses of the heap and the stack.
	Seed uint32
	// KeepPages asks that freed memory is not given back to the system. When
	// that happens is a matter of chance, and costs a short sample up to a fifth.
	KeepPages bool
	// Shared is the file through which it takes turns with another process; see NewTurnFile.
	Shared *os.File
	// WatchFiles adds the files that it opens through package os to its Contact.
	// WatchSystem adds all others and those of its children, if the system allows.
	WatchFiles, WatchSystem bool
	// Crowded says that other processes are alive. One that then does nothing
	// for long is ended as Stalled, since it may be waiting for one of them.
	Crowded bool
}

// A Process walks through its benchmarks once, in an order of its own, and
// can call the one that it stands at any number of times. A problem of a
// benchmark's own making is returned as an *engine.Failure.
type Process interface {
	// Next moves to the next benchmark and returns its full name, or io.EOF.
	// It descends into sub-benchmarks only if their parent was called.
	Next() (string, error)
	// Declared is what a benchmark has said of itself so far.
	Declared(name string) benchtext.Declaration
	// Call calls the benchmark that it stands at.
	Call(Call) (Result, error)
	// Contact returns what the process has met since the last time.
	Contact() Contact
	// Kill ends the process at once. It may be called from any goroutine.
	Kill()
	// PID is 0 if the process cannot be pinned.
	PID() int
	// Close lets the process clean up and end.
	Close()
}

// A Call is one run of a benchmark function.
type Call struct {
	N int
	// Expect is how long the call is likely to take, or 0.
	Expect time.Duration
	// WarmHeap first touches the memory that the heap will grow into.
	WarmHeap bool
	// Mark is the Result.Mark of an earlier call. The options below take effect there.
	Mark int
	// Turn, if not 0, has the call interrupted so often, which fills in Result.Use.
	Turn time.Duration
	// Place is 1 or 2 for a call in lock step with that of the process Partner, and says which goes first.
	Place, Partner int
	// Pinned says that the process has one CPU. It then uses one P for the whole call, but sees the usual GOMAXPROCS.
	Pinned bool
	// Diagnose adds the benchmark's diagnostic pass to Result.Custom, and Count
	// the event counts. Either spoils the times.
	Diagnose, Count bool
	// Profile names a file for a profile of the timed work from Mark on: of the CPU at Hertz, or
	// else of an allocation every HeapRate bytes. The program must have been built for it.
	// Allocations add up over a process's life, so those before the call go to Profile + ".before".
	Profile         string
	Hertz, HeapRate int
}

// A Result is what one call measured. Times and counts cover all N iterations.
type Result struct {
	// Parent reports that the benchmark holds sub-benchmarks, and nothing else is set.
	Parent bool
	N      int
	// Wall and CPU are the time with the timer on. CPU is 0 if unknown.
	// Total is the whole call's wall time. A partner's turns are in none of them.
	Wall, CPU, Total time.Duration
	// Lost is the part of Wall in which the machine did not run the process, as far as Call.Turn has shown it.
	Lost time.Duration
	Use  engine.Use
	// LiveHeap is the number of bytes that the last collection kept.
	LiveHeap float64
	// Stretches counts the periods in which the timer ran.
	Stretches int
	// Mark identifies the start of the timed loop. It is 0 if unknown.
	Mark          int
	Allocs, Bytes float64
	// Truncated says that Allocs and Bytes come from whole numbers per iteration.
	Truncated bool
	// Processed is the number of bytes that one iteration handles, or 0.
	Processed float64
	// Operations is b.N when the call ended, which a concurrent scenario sets to the operations that it has done.
	Operations int
	// Profiled is the CPU time from the start of a profile to its end, or 0 if unknown.
	Profiled time.Duration
	// Custom holds the benchmark's own metrics by unit.
	Custom map[string]float64
}

// A Contact is what a process has met of the marks in its code.
type Contact struct {
	// Each is the number of the first site of its kind, plus 1, or else 0.
	// Timed is changed code that ran in the timed part of the last call.
	Changed, Timed, Caller int
	// Files has the absolute paths that were looked at, and whether each was opened.
	Files map[string]bool
	// Started says that a program was started, and Unknown that some paths could not be recorded.
	Started, Unknown bool
	// Complete says that Launch.WatchSystem is in force, and Stops is how often that has held the process up.
	Complete bool
	Stops    int
}

// The hook reports these in place of a path, for Contact.Started and Contact.Unknown.
const processPath, unknownPath = "!", "*"

func (c *Contact) addFile(path string, opened bool) {
	switch path {
	case processPath:
		c.Started = true
	case unknownPath:
		c.Unknown = true
	default:
		if c.Files == nil {
			c.Files = map[string]bool{}
		}
		c.Files[path] = c.Files[path] || opened
	}
}

// Broken returns a program that could not be built. All its benchmarks fail with message.
func Broken(benchmarks []string, message string) Program { return &broken{benchmarks, message} }

type broken struct {
	benchmarks []string
	message    string
}

func (b broken) Benchmarks() []string                           { return b.benchmarks }
func (b broken) Layout(context.Context, uint32) (Binary, error) { return b, nil }
func (b broken) Abilities() Abilities                           { return Abilities{} }
func (b broken) Size() int64                                    { return 0 }
func (b broken) Remove()                                        {}
func (b broken) Start(context.Context, Launch) (Process, error) {
	return nil, &engine.Failure{Message: b.message, Gone: true}
}
