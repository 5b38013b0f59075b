package tare

import (
	"context"
	"errors"
	"fmt"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/history"
	historyjob "github.com/tare-bench/tare/internal/history"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/report"
)

// ErrNoHistory is a store to which nothing was ever added.
var ErrNoHistory = historyjob.ErrMissing

// HistoryOptions are the settings of LoadHistory.
type HistoryOptions struct {
	// Dir is a folder in the repository, and defaults to the current one.
	Dir string
	// Store is a SQLite file, a folder (one that exists, or a name that ends in a
	// slash) or a postgres:// address. It defaults to .tare/history.db.
	Store string
	// Branch defaults to the default branch, to which runs without a branch
	// belong. If that has no runs, it is the current branch, or the only one.
	Branch string
	// Bench is a regular expression for the name of a series or of its benchmark.
	Bench string
	// Runner keeps only the series of this runner.
	Runner string
	// Note, if set, hears of what was left out or is in doubt.
	Note func(report.Note)
}

// LoadHistory reads one branch's series from a store. It creates nothing.
func LoadHistory(ctx context.Context, opts HistoryOptions) (*history.History, error) {
	return historyjob.Load(ctx, historyjob.LoadOptions(opts))
}

// LoadTable reads a history from a CSV file, or from standard input for "-". It keeps the
// series whose names match the regular expression bench. The notes say what was passed over.
// If no series matches, the error matches ErrNothingMeasured.
func LoadTable(path, bench string) (h *history.History, notes report.Notes, err error) {
	return LoadTableBranch(path, bench, "")
}

// LoadTableBranch is LoadTable for one branch of a table that has a column of them. "" is the default branch.
func LoadTableBranch(path, bench, branch string) (h *history.History, notes report.Notes, err error) {
	h, notes, err = historyjob.LoadTable(path, bench, branch)
	if errors.Is(err, historyjob.ErrNoColumn) {
		err = fmt.Errorf("%w: %w", ErrNothingMeasured, err)
	}
	return h, notes, err
}

// Stored says what a job added to a store.
type Stored struct {
	// Store is its name, without credentials.
	Store string
	// Runs and Acknowledgements count the new records, and Known those that were already there.
	Runs, Acknowledgements, Known int
	// Commits and Points count those of the new runs.
	Commits, Points int
	// Notes say what was left out or is in doubt.
	Notes report.Notes
}

// AddHistoryOptions are the settings of AddHistory.
type AddHistoryOptions struct {
	// Dir and Store are as in HistoryOptions.
	Dir, Store string
	// Files are files or folders of results, analyses, or github-action-benchmark's data.js. "-" is standard input.
	Files []string
	// Commit and Branch default to each file's, and then to git's.
	Commit, Branch string
	// Pin names the base of a paired analysis, and defaults to that base's commit.
	Pin string
	// Runner and the entries of Environment replace the files'.
	Runner      string
	Environment map[string]string
	// Metrics is as in a compare.Policy. No note says that a direction was assumed if it is set here.
	Metrics map[string]compare.MetricRule
}

// AddHistory adds the runs of all the files that the store does not yet have, or none.
func AddHistory(ctx context.Context, opts AddHistoryOptions) (*Stored, error) {
	decode := func(data []byte) (*compare.Analysis, error) { return job.DecodeAnalysis(data, compare.Policy{}) }
	stored, err := historyjob.Add(ctx, historyjob.AddOptions(opts), decode)
	return (*Stored)(stored), err
}

// AcknowledgeOptions are the settings of Acknowledge.
type AcknowledgeOptions struct {
	// Dir and Store are as in HistoryOptions.
	Dir, Store string
	// Commit is one of the store's, or a revision that git knows. One that was
	// not measured stands for the first after it that was, on the default branch.
	Commit string
	// Bench is a regular expression for the series' names. "" takes all.
	Bench string
	// Reason says why the steps are accepted. Only a withdrawal needs none.
	Reason string
	// Withdraw takes back the commit's acknowledgement with this Bench, or without one, all of them.
	Withdraw bool
}

// Acknowledge records that the steps at a commit are known, so that they no longer gate.
func Acknowledge(ctx context.Context, opts AcknowledgeOptions) (*Stored, error) {
	stored, err := historyjob.Acknowledge(ctx, historyjob.AcknowledgeOptions(opts))
	return (*Stored)(stored), err
}

// CopyHistoryOptions are the settings of CopyHistory.
type CopyHistoryOptions struct {
	// Dir is as in HistoryOptions.
	Dir string
	// From and To are each as Store in HistoryOptions.
	From, To string
}

// CopyHistory adds all of one store's records to another, or none.
func CopyHistory(ctx context.Context, opts CopyHistoryOptions) (*Stored, error) {
	stored, err := historyjob.Copy(ctx, opts.Dir, opts.From, opts.To)
	return (*Stored)(stored), err
}
