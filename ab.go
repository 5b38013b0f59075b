package tare

import (
	"context"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/job"
)

var (
	// ErrIdentical is AB's error for two sides with the same files and settings.
	ErrIdentical = job.ErrIdentical
	// ErrNothingMeasured is the error of a job that has no result to pass a change by.
	ErrNothingMeasured = job.ErrNothingMeasured
	// ErrNoLastRun is the error for Last if no run has remembered the working tree.
	ErrNoLastRun = job.ErrNoLastRun
)

// ABOptions are the settings of AB. The zero value compares the current
// folder's working tree with its merge base.
type ABOptions struct {
	Options
	Base, Head Side
	// Last takes as base the working tree as it was at the last run that remembered it. If nothing
	// has been edited since, it takes the tree before that. It remembers this run's tree too.
	Last bool
	// Versus compares two sibling benchmarks of head, instead of two revisions.
	Versus []string
	// All also measures the benchmarks that the change cannot reach, and identical sides.
	All bool
	// Lanes is the most pairs that run at once, each on a core of its own.
	Lanes int
	// Commands are measured instead of Go benchmarks. For them, Bench is a plain regular expression.
	Commands []Command
	// Shard, from 1, is the part of the plan to measure if that is split into Shards. See Merge.
	Shard, Shards int
	// Costs names an earlier analysis, by whose times the shards are balanced. All of them must get the same one.
	Costs string
	// SettingsFile names the file that these options came from, such as "tare.toml", from the repository's root.
	// The analysis then says how the change loosens it, and its acceptances hold only if the change adds or edits them.
	SettingsFile string
	// Remember keeps what each benchmark costs in .tare, and plans by what is there. It also keeps
	// the working tree for Last, and the linked layouts of Go benchmarks, in CacheDir.
	Remember bool
}

// AB measures two versions against each other, in private copies of the
// repository or of the sides' JARs. Once measuring has begun, it returns what is
// known even with an error, such as ctx's; the gate of such an analysis has not passed.
func AB(ctx context.Context, opts ABOptions) (*compare.Analysis, error) {
	subject, err := opts.subject()
	if err != nil {
		return nil, err
	}
	return job.AB(ctx, opts.settings(), subject)
}

func (o ABOptions) settings() job.Settings {
	s := o.Options.settings()
	s.Base, s.Head = o.Base.version(), o.Head.version()
	s.All = o.All
	s.Lanes = o.Lanes
	s.Shard, s.Shards = o.Shard, o.Shards
	s.Costs = o.Costs
	s.SettingsFile = o.SettingsFile
	s.Remember = o.Remember
	s.Last = o.Last
	return s
}

// MergeOptions are the settings of Merge. The zero values keep the shards' own policy.
type MergeOptions struct {
	// Files are the shards' analyses. A folder stands for all JSON files below it.
	Files     []string
	Threshold float64
	Tolerance float64
	// FailOn defaults to all that any shard fails on, or if that is nothing, to a Policy's default.
	FailOn []compare.Verdict
	// Accept adds to what all shards accept.
	Accept []compare.Acceptance
}

// Merge joins all shards of a plan into one analysis, with the error rate of a
// single run. It refuses a missing, repeated or foreign shard with
// report.ErrIncompatible. With any other error, it may return the analysis too.
//
// A shard is foreign if it has other commits, uncommitted edits, benchmarks, thresholds, build
// settings, costs or number of shards. The seed, the budget, FailOn and Accept may differ.
// A shard that had nothing to measure is complete. One that was stopped early is an error.
func Merge(opts MergeOptions) (*compare.Analysis, error) { return job.Merge(job.MergeSettings(opts)) }
