package tare

import (
	"context"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/report"
)

// DefaultProcesses is the default of RunOptions.Processes.
const DefaultProcesses = job.DefaultProcesses

// RunOptions are the settings of Run. A nil Policy.FailOn means Failed alone.
type RunOptions struct {
	Options
	// Commands, or the JMH benchmarks of Jar, are measured instead of Go benchmarks.
	Commands []Command
	Jar      string
	// Processes is how many fresh ones each benchmark gets, if the budget allows.
	Processes int

	// Context has the report's Suite, Runner, Environment and Provenance. The suite
	// defaults to the module's path, and the runner to the host's name. ContextFile
	// names a JSON file with runner_id, environment and provenance, for what
	// Context leaves open. Both override what tare finds by itself.
	Context     report.Context
	ContextFile string

	// Baseline is the file or folder to compare with. It defaults to the latest
	// compatible report in .tare.
	Baseline  string
	NoCompare bool
	Compare   compare.Options
	// Store is as in CompareOptions.
	Store string

	// Output is a path that the report is written to, even with NoSave.
	Output string
	// NoSave keeps the report out of .tare, and the working tree from being remembered for AB's Last.
	NoSave bool
	// Keep, if above 0, removes all but that many of the suite's reports from .tare.
	Keep int
}

// A Result is what Run or Compare found.
type Result struct {
	// Report is what Run measured, and Saved has the paths that it was written to.
	Report *report.Report
	Saved  []string
	// Comparison and Analysis are nil if the sides could not be compared.
	// Without a baseline, every case is added.
	Comparison *compare.Comparison
	Analysis   *compare.Analysis
}

// Run measures the working tree, saves a report, and compares it with a
// baseline. Once measuring has begun, it returns a Result even with an error.
func Run(ctx context.Context, opts RunOptions) (*Result, error) {
	subject, err := ABOptions{Options: opts.Options, Commands: opts.Commands, Head: Side{Jar: opts.Jar}}.subject()
	if err != nil {
		return nil, err
	}
	var notes report.Notes
	if !opts.NoCompare {
		var past []compare.Past
		past, notes = history.Past(ctx, history.LoadOptions{Dir: opts.Dir, Store: opts.Store})
		opts.Compare.Past = append(past, opts.Compare.Past...)
	}
	result, err := job.Run(ctx, opts.settings(), subject, job.RunSettings{
		Processes: opts.Processes, Context: opts.Context, ContextFile: opts.ContextFile,
		Baseline: opts.Baseline, NoCompare: opts.NoCompare, Compare: opts.Compare, Notes: notes,
		Output: opts.Output, NoSave: opts.NoSave, Keep: opts.Keep,
	})
	return (*Result)(result), err
}
