package history

import (
	"context"
	"errors"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// Past gives a store's series to a comparison, which puts their noise into its intervals.
// That can do without them, so a store that cannot be read costs only a note.
func Past(ctx context.Context, opts LoadOptions) (past []compare.Past, notes report.Notes) {
	h, err := Load(ctx, opts)
	if err != nil {
		if opts.Store != "" || !errors.Is(err, ErrMissing) {
			notes.Addf(report.LeftOut, "the history's noise is not in the intervals: %v", err)
		}
		return nil, notes
	}
	for _, s := range h.Series {
		// What tare ab measures has been freed of the machine's drift.
		if s.Ratio || strings.HasPrefix(s.Method, string(report.Paired)) {
			continue
		}
		past = append(past, compare.Past{
			Benchmark: s.Benchmark, Metric: s.Metric, Unit: s.Unit, Runner: s.Runner, CPU: s.CPU, Values: s.Values,
		})
	}
	return past, nil
}
