package history

import (
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/history/store"
	"github.com/tare-bench/tare/report"
)

// A Duration is how long a benchmark took to measure.
type Duration struct {
	report.Identity
	Seconds float64
}

// Durations gives each benchmark's latest duration, on any branch. Of opts, it reads Dir and Store.
func Durations(ctx context.Context, opts LoadOptions) ([]Duration, error) {
	s, err := open(ctx, opts.Dir, opts.Store)
	if err != nil {
		return nil, err
	}
	defer s.close()
	all, err := s.Index(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.Fill(ctx, all.Runs); err != nil {
		return nil, err
	}
	var durations []Duration
	// Runs share their benchmarks, so the pointer saves making an ID for each point.
	visited, listed := map[*store.Benchmark]bool{}, map[string]bool{}
	for _, r := range slices.Backward(all.Runs) {
		for i, b := range r.Benchmarks {
			if r.Seconds[i] <= 0 || visited[b] {
				continue
			}
			visited[b] = true
			if !listed[b.ID()] {
				listed[b.ID()] = true
				durations = append(durations, Duration{b.Identity, r.Seconds[i]})
			}
		}
	}
	return durations, nil
}
