package job

import (
	"errors"
	"fmt"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// CompareSettings are those of Compare, as tare.CompareOptions describes them.
type CompareSettings struct {
	Base, Head string
	Compare    compare.Options
	Policy     compare.Policy
	// Notes are the caller's, for the analysis.
	Notes report.Notes
}

// Compare compares two sets of results. If they have no benchmark in common, it
// returns a Result along with ErrNothingMeasured.
func Compare(opts CompareSettings) (*Result, error) {
	if opts.Base == "-" && opts.Head == "-" {
		return nil, errors.New("only one side can come from standard input")
	}
	if err := errors.Join(opts.Policy.Validate(), opts.Compare.Validate()); err != nil {
		return nil, err
	}
	var reports [2]*report.Report
	err := OnBothSides(func(side int) (err error) {
		reports[side], err = format.Read(format.ReadOptions{KeepSecrets: true}, []string{opts.Base, opts.Head}[side])
		return err
	})
	if err != nil {
		return nil, err
	}
	reports[Head].Notes.Add(opts.Notes...)
	// Blanked together, names that differ only in a secret pair whichever of them a side has.
	blanker := secret.Inherited()
	blanker.Reports(reports[:]...)
	result := &Result{}
	if err = result.compare(reports[0], reports[1], opts.Compare, opts.Policy); result.Analysis == nil {
		return nil, blanker.Error(fmt.Errorf("%s and %s: %w", opts.Base, opts.Head, err))
	}
	return result, err
}

func (r *Result) compare(base, head *report.Report, opts compare.Options, policy compare.Policy) error {
	return r.compareAmong(base, head, opts, policy, 1)
}

// compareAmong judges one of n comparisons that share the error rate.
func (r *Result) compareAmong(base, head *report.Report, opts compare.Options, policy compare.Policy, n int) (err error) {
	// A first run is all added, however strict.
	opts.Strict = opts.Strict && len(base.Cases) > 0
	if r.Comparison, err = compare.Compare(base, head, opts); err != nil {
		return err
	}
	if r.Analysis, err = policy.ApplyAmong(r.Comparison, n); err != nil {
		return err
	}
	if len(base.Cases) == 0 {
		return nil
	}
	return refuseEmptyPass(r.Analysis, "")
}
