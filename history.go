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
//
// A series is named by its benchmark, and by as much of its history.Key as tells it from the others, as in
// "Decode time ratio". So a name can grow when new series arrive.
//
// Commits are ordered by the ancestry that each run has recorded, so no repository is needed. Where that
// has gaps, as between shallow clones, the clone at Dir fills them, or else the commits' times decide.
//
// Commits that a force-push or a rebase has removed are left out, and count again if they come back. That takes
// proof from the clone at Dir: its reflog shows the removal, or the branch has gone on without them. A shallow
// clone has that proof only if each commit since the fork is in it or was measured. Labels are always kept.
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
//
// Each file or folder is one run, and so is each entry of a data.js. One that names several commits is refused.
// A file that names none keeps the commit under which it was first added, even after HEAD has moved.
// A commit that git does not know is kept as a label.
//
// A run has a point for each metric of each benchmark that was measured: the median, with its 95% interval.
// Several runs of one commit are read as one point. A paired analysis also gives the ratios of head to base,
// unless both are one commit and Pin is empty. A file in which nothing was measured is an error, unless all of
// it was unaffected or skipped.
//
// A run of a working tree with uncommitted changes counts only until a clean run of its commit arrives.
// With Commit, a run is taken to be clean.
//
// Where neither Branch nor the file names a branch, it is the one that GitHub Actions or GitLab CI is building,
// which for a pull request is as in pull/12 or merge-requests/12. Elsewhere it is the current branch for HEAD,
// and for another commit the default or the current branch if that holds it, or else "detached". An entry of
// a data.js and a label get no branch, and so belong to the default one.
//
// Where an entry of a data.js repeats a name, the repeats are series of their own, such as Run and Run#2.
// For Go and Google Benchmark, repeats that follow each other are the samples of one benchmark.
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
