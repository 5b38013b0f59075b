package job

import (
	"context"
	"errors"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history"
	"github.com/tare-bench/tare/report"
)

// withPast adds a store's series to the options, so that their noise goes into the intervals.
// A comparison can do without them, so a store that cannot be read costs only a note.
func withPast(ctx context.Context, opts compare.Options, from history.LoadOptions) (compare.Options, report.Notes) {
	var notes report.Notes
	h, err := history.Load(ctx, from)
	if err != nil {
		if from.Store != "" || !errors.Is(err, history.ErrMissing) {
			notes.Addf(report.LeftOut, "the history's noise is not in the intervals: %v", err)
		}
		return opts, notes
	}
	var past []compare.Past
	for _, s := range h.Series {
		// What tare ab measures has been freed of the machine's drift.
		if s.Ratio || strings.HasPrefix(s.Method, string(report.Paired)) {
			continue
		}
		past = append(past, compare.Past{
			Benchmark: s.Benchmark, Metric: s.Metric, Unit: s.Unit, Runner: s.Runner, CPU: s.CPU, Values: s.Values,
		})
	}
	opts.Past = append(past, opts.Past...)
	return opts, nil
}
