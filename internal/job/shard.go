package job

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// shardTime is what one shard is planned to take. It leaves half of the
// longest default budget for noise, for real changes and for a low estimate.
const shardTime = engine.MostBudget / 2

// ShardsFor is how many shards it takes to measure benchmarks that one machine needs so long for.
// A shard gets whole benchmarks, so there are never more shards than those.
func ShardsFor(length time.Duration, benchmarks int) int {
	return min(benchmarks, int((length+shardTime-1)/shardTime))
}

// A share is this run's part of the plan. One shard measures all cases of a top-level benchmark, on both sides.
type share struct {
	// own and all count the top-level benchmarks to measure.
	own, all int
	shard    *compare.Shard
	// costs has what they took in the analysis that all shards were given.
	costs map[engine.Key]time.Duration
	// dealt says of each benchmark so far whether it is this shard's, and loads has the shards' costs.
	dealt map[engine.Key]bool
	loads []time.Duration
	// candidates is as in Settings.
	candidates int
}

// rate is this run's part of the whole plan's chance of a false alarm.
func (s share) rate() float64 {
	if s.shard == nil {
		return compare.FalseAlarmRate / float64(max(1, s.candidates))
	}
	return compare.FalseAlarmRate * float64(s.own) / float64(max(1, s.all))
}

// Deal shares the benchmarks out among the shards, and returns this shard's. It leaves only those in Unaffected too.
// The costliest goes first, each to the shard that has the least. Without costs, that deals them like cards.
// Each of a job's subjects calls it once.
func (j *Job) Deal(measured []engine.Key) (own map[engine.Key]bool) {
	measured = sortedKeys(measured)
	cost := j.share.costsFor(measured)
	slices.SortStableFunc(measured, func(a, b engine.Key) int { return cmp.Compare(cost[b], cost[a]) })
	isOwn := func(shard int) bool { return j.Shards == 0 || shard == j.Shard-1 }

	if j.share.dealt == nil {
		j.share.dealt = map[engine.Key]bool{}
		j.share.loads = make([]time.Duration, max(1, j.Shards))
	}
	own, loads := j.share.dealt, j.share.loads
	var weights []time.Duration
	for _, key := range measured {
		shard := slices.Index(loads, slices.Min(loads))
		loads[shard] += cost[key]
		weights = append(weights, cost[key])
		own[key] = isOwn(shard)
		if own[key] {
			j.share.own++
		}
	}
	j.share.all += len(measured)

	keyOf := func(c report.Case) engine.Key { return engine.Key{Group: c.Group, Name: c.Name} }
	var unaffected []engine.Key
	for _, c := range j.Unaffected {
		// One that a single variant reaches has been dealt already, and so have another subject's.
		if _, dealt := own[keyOf(c)]; !dealt {
			unaffected = append(unaffected, keyOf(c))
		}
	}
	unaffected = sortedKeys(unaffected)
	for i, key := range unaffected {
		own[key] = isOwn((len(measured) + i) % len(loads))
	}
	j.Unaffected = slices.DeleteFunc(j.Unaffected, func(c report.Case) bool { return !own[keyOf(c)] })

	if j.Shards > 0 {
		earlier := cmp.Or(j.share.shard, &compare.Shard{}).Plan
		j.share.shard = &compare.Shard{
			Index: j.Shard, Count: j.Shards, MustCompare: j.Scope.MustCompare != "",
			Plan: j.digest(earlier, measured, weights, unaffected),
		}
	}
	return own
}

func sortedKeys(keys []engine.Key) []engine.Key {
	return slices.Compact(slices.SortedFunc(slices.Values(keys), engine.Key.Compare))
}

// digest covers a plan, and all else that shards must agree on. It leaves out
// what may differ from machine to machine, and what the merge may set anew.
func (j *Job) digest(plan ...any) string {
	policy := j.Policy
	policy.FailOn = nil
	policy.Accept = nil
	policy.Threshold = cmp.Or(policy.Threshold, compare.DefaultThreshold)
	facts := []any{plan, j.Scope.Facts, j.Shards, policy, j.Bench, j.Rules, j.Blanker.Text(j.Prepare), j.Share}
	for _, s := range j.Sides {
		facts = append(facts, s.Context.Provenance.Commit(), j.Blanker.Text(fmt.Sprint(Join(j.Build, s.Build))))
	}
	text, _ := json.Marshal(facts)
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}
