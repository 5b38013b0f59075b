// Package harness is what the subjects for other languages' harnesses have in common:
// gbench, criterion, pytest and vitest. Each of those describes itself as a Harness, which finds
// suites, builds them and says how to start them.
//
// This package does the rest. It pairs the two sides' suites, proves that each runs its own code,
// leaves out those that the change cannot reach, and runs the samples that the engine asks for.
package harness

import (
	"context"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// A Harness is one language's way of writing benchmarks.
type Harness struct {
	// Name is as for --harness. LooksFor ends the sentence "tare looked for".
	Name, LooksFor string
	// PlainLength is how long the harness's own run times a benchmark.
	PlainLength time.Duration
	// LeastSample, if set, makes the short samples longer, where a round costs much more than they do.
	LeastSample time.Duration
	Guard       engine.GuardLimits
	// Facts are its own options, which all shards must agree on.
	Facts []string

	// Find returns the files that hold benchmarks, from the tree's root. It runs nothing.
	Find func(tree *workspace.Tree) []string
	// Named says that the user has named those, so that they count wherever they lie.
	Named bool
	// PrepareEnv, if set, returns further variables for a side's prepare command.
	PrepareEnv func(*Site) ([]string, error)
	// Build makes one side's programs of those files. Code that does not build
	// is no error: it gives a Program that is Broken.
	Build func(ctx context.Context, site *Site, files []string) ([]*Program, error)
}

// A Program is one side's version of a suite: an executable, or a file of a script language.
type Program struct {
	// Project is the folder of what is built together, from the tree's root. Group names the suite,
	// and is empty for a project that is so broken that its suites are not known.
	Project, Group string
	// Files hold its benchmarks, from the tree's root.
	Files  []string
	Broken string

	// Dir and Env are those of all its processes.
	Dir string
	Env []string
	// Executable is set if it is compiled. LinkOf then returns how that, or a library of its side's, was linked.
	Executable string
	LinkOf     func(ctx context.Context, file string) (*layout.Link, error)

	// Settings are files that decide how it runs, though it does not open them.
	Settings []string
	// SourceOf, if set, returns the file that one which it has opened stands for.
	SourceOf func(opened string) string

	// List returns its benchmarks. A program of a script language also calls each one once.
	// If tare's hook does not fit the harness, the error is an *UnfitError.
	List func(ctx context.Context, run Rehearse) ([]Benchmark, error)
	// DryRun is the command that calls each benchmark once, if List does not.
	DryRun []string
	// Start returns a process that has not been started yet.
	Start func(Launch) Process
	// Whole runs the suite without the hook. It is nil for a harness that needs none.
	Whole *WholeRun

	benchmarks []Benchmark
	unfit      string
	// used has the files of its own side that it was seen to use, or is nil if it could not be watched.
	used    map[string]bool
	layouts *layout.Program
}

// Rehearse runs a command in a program's folder, with further variables, and returns its standard output.
// It is not measured, but watched for the files that it uses.
type Rehearse func(ctx context.Context, args []string, env ...string) ([]byte, error)

// A Benchmark is one of a program's.
type Benchmark struct {
	Name string
	// Batch is equal for those that one process can get to.
	Batch string
	// Failure is set if it has failed or skipped itself already.
	Failure *engine.Failure
	// Iterations is set if its author has fixed them.
	Iterations int
	// Unpairable says why it cannot share a CPU, if that is known before it has run.
	Unpairable string
}

// An UnfitError says why tare's hook cannot steer this version of a harness.
type UnfitError struct{ Reason string }

func (e *UnfitError) Error() string { return e.Reason }

// A WholeRun is a command that runs a suite briefly, and leaves its results in a format that tare reads.
type WholeRun struct {
	// Command returns the words and the further variables of one that writes to the given path.
	Command func(result string) (args, env []string)
	// Name returns the name that List would give a case of those results.
	Name func(report.Case) string
}
