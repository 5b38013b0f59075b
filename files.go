package tare

import (
	"context"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history"
	"github.com/tare-bench/tare/internal/job"
)

// CompareOptions are the settings of Compare.
type CompareOptions struct {
	// Base and Head are files or folders of results in any known format, or "-" for standard input.
	Base, Head string
	Compare    compare.Options
	Policy     compare.Policy
	// Store is the history whose noise goes into the intervals. It defaults to .tare/history.db, if that exists.
	Store string
}

// Compare compares two sets of results. If they have no benchmark in common, it
// returns a Result along with ErrNothingMeasured.
func Compare(opts CompareOptions) (*Result, error) {
	result, err := job.Compare(opts.settings())
	return (*Result)(result), err
}

// settings reads the history.
func (o CompareOptions) settings() job.CompareSettings {
	past, notes := history.Past(context.Background(), history.LoadOptions{Store: o.Store})
	o.Compare.Past = append(past, o.Compare.Past...)
	return job.CompareSettings{Base: o.Base, Head: o.Head, Compare: o.Compare, Policy: o.Policy, Notes: notes}
}

// Open reads a saved analysis as it was judged. A comparison is judged by the
// policy, and so are results of any other known format, as one side by itself.
// What an older release left of secrets is blanked. Saved candidates are refused with ErrCandidates.
func Open(path string, policy compare.Policy) (*compare.Analysis, error) {
	return job.Open(path, policy)
}
