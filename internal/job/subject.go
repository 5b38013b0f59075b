package job

import (
	"context"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// A Subject is a kind of benchmark, such as Go's or JMH's. It is made for one
// Job. It finds, builds, selects and runs, and judges nothing.
type Subject interface {
	// Suites sets the job's sides up, and returns what this shard is to measure, the nearest to the change first.
	Suites(ctx context.Context) ([]engine.Suite, error)
	// Finish is called once measuring has ended. It may complete the cases, and give the job notes and faults.
	Finish(ctx context.Context, outcome *engine.Outcome)
	// Close removes what the subject has made for itself.
	Close()
}

// SubjectOptions are a subject's own options, such as the Go packages to measure.
type SubjectOptions interface {
	// New checks the options, makes the subject for a job, and sets the job's Scope. It runs nothing.
	New(*Job) (Subject, error)
	// Only returns the options, and the pattern for Settings.Bench, by which little else than one case is built and run.
	// With anyGroup, the case is to be found by its name, wherever a version has it.
	Only(c compare.Case, anyGroup bool) (narrowed SubjectOptions, bench string)
}

// Scope is what a job needs to know of its subject's own options.
type Scope struct {
	// Partial says that the options leave some of the project's benchmarks out.
	Partial bool
	// NothingSelected says why there is no benchmark, if the subject has a better reason than --bench.
	NothingSelected string
	// MustCompare is set if the user has named the two sides of a benchmark, as with --vs.
	// It says what is wrong if no benchmark turns out to be on both.
	MustCompare string
	// Facts are what all shards must agree on, beside the job's settings. They hold no secrets.
	Facts []any
	// Selective says that Suites leaves out what the change cannot reach, and builds nothing to find that out.
	Selective bool
	// Lanes, if not 0, is the most that the subject can use.
	Lanes int
	// Selects reports whether a run that gave head would have measured an earlier report's case,
	// had it still existed. If it is nil, a run with another selection would not.
	Selects func(head *report.Report) func(report.Case) bool
	// ExplainArguments, if set, returns the revisions and flags with which tare explain
	// builds and runs the same two sides. They hold no secrets.
	ExplainArguments func() []string
}

// A reachKey is a top-level benchmark in one variant of the build.
type reachKey struct {
	engine.Key
	variant string
}

// SetReach records how the change bears on a top-level benchmark, to be shown with each of its cases.
func (j *Job) SetReach(key engine.Key, variant, reach string) {
	j.reach[reachKey{key, variant}] = reach
}

// complete gives a side's cases what the job knows of them, and adds those that were not run.
func (j *Job) complete(cases []report.Case) []report.Case {
	for i := range cases {
		c := &cases[i]
		c.Message = j.Shorten(c.Message)
		if c.Status != report.Unaffected && c.Reach == "" {
			c.Reach = j.reach[reachKey{engine.KeyOf(c.Group, c.Name), c.Params["variant"]}]
		}
	}
	return append(cases, j.Unaffected...)
}
