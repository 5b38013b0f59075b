package history

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/report"
)

// addCases appends the points of head's cases, and counts the cases that should have given some but do not.
// a is the analysis that they are from, or nil.
func addCases(run *store.Run, cases []report.Case, a *compare.Analysis) (missing int) {
	judged := map[string]*compare.Case{}
	if a != nil {
		for i, k := range a.Cases {
			judged[report.Identity{Group: k.Group, Name: k.Name, Params: k.Params}.ID()] = &a.Cases[i]
		}
	}
	interrupted := a != nil && a.Run != nil && a.Run.Interrupted
	for _, k := range cases {
		if k.Status == report.Unaffected || k.Status == report.Skipped {
			continue
		}
		pair := judged[k.ID()]
		// An unmeasured case may have samples, but they are too few or too short to stand for it.
		cutShort := pair != nil && (pair.Verdict == compare.Unmeasured || interrupted && pair.Verdict == compare.Unsure)
		if k.Status != report.Measured || cutShort || !addCase(run, k, pair) {
			missing++
		}
	}
	return missing
}

// addCase appends a point for each metric of a measured case, and in a
// pinned run another for its ratio to base. It reports whether there was any.
func addCase(run *store.Run, k report.Case, pair *compare.Case) bool {
	b := &store.Benchmark{Identity: k.Identity, Method: string(k.Method.Name)}
	// tare picks its way to measure anew in each run, and brings the results to one level.
	if run.Method == report.Paired || run.Method == report.Alone {
		b.Method = ""
	}
	add := func(m store.Metric, value, low, high float64) {
		b.Metrics = append(b.Metrics, m)
		run.Values = append(run.Values, value)
		run.Low = append(run.Low, min(low, value))
		run.High = append(run.High, max(high, value))
	}
	var compared []compare.Metric
	if run.Pin != "" && pair != nil && pair.Base != nil && pair.Base.Status == report.Measured {
		compared = pair.Metrics
	}
	for _, m := range k.Metrics {
		value, low, high, ok := store.Point(&m)
		// Another view of a metric that is there, such as MB/s beside ns/op, would repeat its series.
		viewed := func(other report.Metric) bool { return m.ViewOf != "" && other.Name == m.ViewOf }
		if !ok || slices.ContainsFunc(k.Metrics, viewed) {
			continue
		}
		metric := store.Metric{Name: m.Name, Unit: m.Unit, Direction: m.Direction, Guess: m.Guess}
		add(metric, value, low, high)
		for _, p := range compared {
			if p.Name == m.Name && p.Change != nil && p.Base != nil && p.Base.Median > 0 {
				metric.Ratio = true
				add(metric, 1+*p.Change, 1+*cmp.Or(p.Low, p.Change), 1+*cmp.Or(p.High, p.Change))
			}
		}
	}
	if len(b.Metrics) == 0 {
		return false
	}
	run.Benchmarks = append(run.Benchmarks, b)
	run.Seconds = append(run.Seconds, k.Method.Seconds)
	return true
}
