package tare

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

// CompareOptions are the settings of Compare.
type CompareOptions struct {
	// Base and Head are files or folders of results in any known format, or "-" for standard input.
	Base, Head string
	Compare    compare.Options
	Policy     compare.Policy
}

// Compare compares two sets of results. If they have no benchmark in common, it
// returns a Result along with ErrNothingMeasured.
func Compare(opts CompareOptions) (*Result, error) {
	if opts.Base == "-" && opts.Head == "-" {
		return nil, errors.New("only one side can come from standard input")
	}
	if err := errors.Join(opts.Policy.Validate(), opts.Compare.Validate()); err != nil {
		return nil, err
	}
	var reports [2]*report.Report
	err := onBothSides(func(side int) (err error) {
		reports[side], err = format.Read(format.ReadOptions{}, []string{opts.Base, opts.Head}[side])
		return err
	})
	if err != nil {
		return nil, err
	}
	result := &Result{}
	if err = result.compare(reports[0], reports[1], opts.Compare, opts.Policy); result.Analysis == nil {
		return nil, fmt.Errorf("%s and %s: %w", opts.Base, opts.Head, err)
	}
	return result, err
}

func (r *Result) compare(base, head *report.Report, opts compare.Options, policy compare.Policy) (err error) {
	// A first run is all added, however strict.
	opts.Strict = opts.Strict && len(base.Cases) > 0
	if r.Comparison, err = compare.Compare(base, head, opts); err != nil {
		return err
	}
	if r.Analysis, err = policy.Apply(r.Comparison); err != nil {
		return err
	}
	cases := r.Analysis.Cases
	switch {
	case len(base.Cases) == 0 || !r.Analysis.Gate.Passed && slices.ContainsFunc(cases, onBoth):
		return nil
	case !slices.ContainsFunc(cases, onBoth):
		err = fmt.Errorf("%w: no benchmark is on both sides; base has %s, for one, and head %s", ErrNothingMeasured, base.Cases[0].ID(), head.Cases[0].ID())
	case !slices.ContainsFunc(cases, func(c compare.Case) bool { return c.Head != nil && gaveResult(c) }):
		err = fmt.Errorf("%w: no benchmark of head has a result", ErrNothingMeasured)
	case r.Analysis.Summary.Counts[compare.Unsure] > 0 && !slices.ContainsFunc(cases, hasChange):
		err = fmt.Errorf("%w: the sides have no metric in common", ErrNothingMeasured)
	default:
		return nil
	}
	failGate(r.Analysis, ErrNothingMeasured.Error())
	return err
}

func hasChange(c compare.Case) bool {
	return slices.ContainsFunc(c.Metrics, func(m compare.Metric) bool { return m.Delta != nil })
}

func onBoth(c compare.Case) bool { return c.Base != nil && c.Head != nil }
