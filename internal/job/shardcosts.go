package job

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

// mostCost bounds a case's time, so that the sums of a damaged file cannot overflow.
const mostCost = 24 * time.Hour

// readCosts takes the times of the analysis that the shards are to be balanced by.
func (j *Job) readCosts() error {
	if j.Costs == "" {
		return nil
	}
	earlier, err := Open(j.Costs, compare.Policy{})
	if err != nil {
		return fmt.Errorf("--costs: %w", err)
	}
	if earlier.Design != compare.Paired {
		return fmt.Errorf("--costs: %s is no analysis from tare ab or tare merge, which say how long each benchmark took",
			j.Costs)
	}
	j.share.costs = costsOf(earlier.Cases)
	// This is no error: the earlier change may well have affected no benchmark.
	if len(j.share.costs) == 0 {
		j.Progress(Progress{Warning: fmt.Sprintf("--costs: %s measured no benchmark, so all count alike", j.Costs)})
	}
	return nil
}

// costsOf adds up the time that went into each top-level benchmark's cases.
func costsOf(cases []compare.Case) map[engine.Key]time.Duration {
	costs := map[engine.Key]time.Duration{}
	for _, c := range cases {
		if c.Method.Seconds <= 0 {
			continue
		}
		cost := time.Duration(min(c.Method.Seconds, mostCost.Seconds()) * float64(time.Second))
		costs[engine.Key{Group: c.Group, Name: c.Name}] += cost
		// A slash leads to a sub-benchmark, unless the name is a command's.
		if top := engine.KeyOf(c.Group, c.Name); top.Name != c.Name {
			costs[top] += cost
		}
	}
	return costs
}

// costsFor gives a benchmark whose cost is unknown the median of the others'.
func (s share) costsFor(keys []engine.Key) map[engine.Key]time.Duration {
	var known []time.Duration
	for _, key := range keys {
		if cost := s.costs[key]; cost > 0 {
			known = append(known, cost)
		}
	}
	usual := time.Second
	if len(known) > 0 {
		slices.Sort(known)
		usual = known[len(known)/2]
	}
	costs := map[engine.Key]time.Duration{}
	for _, key := range keys {
		costs[key] = cmp.Or(s.costs[key], usual)
	}
	return costs
}
