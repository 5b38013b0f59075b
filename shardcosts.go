package tare

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
)

// mostCost bounds a case's time, so that the sums of a damaged file cannot overflow.
const mostCost = 24 * time.Hour

// readCosts takes the times of the analysis that the shards are to be balanced by.
func (j *job) readCosts() error {
	if j.Costs == "" {
		return nil
	}
	earlier, err := Open(j.Costs, compare.Policy{})
	if err != nil {
		return fmt.Errorf("--costs: %w", err)
	}
	if earlier.Design != compare.Paired {
		return fmt.Errorf("--costs: %s is no analysis from tare ab or tare merge, which say how long each benchmark took", j.Costs)
	}
	j.share.costs = costsOf(earlier.Cases)
	// This is no error: the earlier change may well have affected no benchmark.
	if len(j.share.costs) == 0 {
		j.Progress(Progress{Warning: fmt.Sprintf("--costs: %s measured no benchmark, so all count alike", j.Costs)})
	}
	return nil
}

// costsOf adds up the time that went into each unit's cases.
func costsOf(cases []compare.Case) map[unit]time.Duration {
	costs := map[unit]time.Duration{}
	for _, c := range cases {
		if c.Method.Seconds <= 0 {
			continue
		}
		cost := time.Duration(min(c.Method.Seconds, mostCost.Seconds()) * float64(time.Second))
		costs[unit{c.Group, c.Name}] += cost
		// A slash leads to a sub-benchmark, unless the name is a command's.
		if top := topLevel(c.Name); top != c.Name {
			costs[unit{c.Group, top}] += cost
		}
	}
	return costs
}

// shardCosts gives a unit whose cost is unknown the median of the others'.
func (j *job) shardCosts(units []unit) map[unit]time.Duration {
	var known []time.Duration
	for _, u := range units {
		if cost := j.share.costs[u]; cost > 0 {
			known = append(known, cost)
		}
	}
	usual := time.Second
	if len(known) > 0 {
		slices.Sort(known)
		usual = known[len(known)/2]
	}
	costs := map[unit]time.Duration{}
	for _, u := range units {
		costs[u] = cmp.Or(j.share.costs[u], usual)
	}
	return costs
}
