package tare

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

// A unit is a top-level benchmark or a command. One shard measures all its cases, on both sides.
type unit struct{ Group, Name string }

// A share is this run's part of the plan.
type share struct {
	// own and all count the units to measure.
	own, all int
	shard    *compare.Shard
	// costs has what the units took in the analysis that all shards were given.
	costs map[unit]time.Duration
}

// rate is this run's part of the whole plan's chance of a false alarm.
func (s share) rate() float64 {
	if s.shard == nil {
		return compare.FalseAlarmRate
	}
	return compare.FalseAlarmRate * float64(s.own) / float64(max(1, s.all))
}

// deal shares the units out among the shards, and returns this shard's. The costliest
// goes first, each to the shard that has the least. Without costs, that deals them like cards.
func (j *job) deal(measured, unaffected []unit) (own map[unit]bool) {
	sorted := func(units []unit) []unit {
		return slices.Compact(slices.SortedFunc(slices.Values(units), func(a, b unit) int {
			return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
		}))
	}
	measured = sorted(measured)
	cost := j.shardCosts(measured)
	slices.SortStableFunc(measured, func(a, b unit) int { return cmp.Compare(cost[b], cost[a]) })
	plan, own := slices.Concat(measured, sorted(unaffected)), map[unit]bool{}
	loads := make([]time.Duration, max(1, j.Shards))
	var weights []time.Duration
	j.share.all = len(measured)
	for i, u := range plan {
		// One that a single variant reaches is in both lists.
		if _, dealt := own[u]; dealt {
			continue
		}
		shard := i % len(loads)
		if i < len(measured) {
			shard = slices.Index(loads, slices.Min(loads))
			loads[shard] += cost[u]
			weights = append(weights, cost[u])
		}
		own[u] = j.Shards == 0 || shard == j.Shard-1
		if own[u] && i < len(measured) {
			j.share.own++
		}
	}
	if j.Shards > 0 {
		j.share.shard = &compare.Shard{Index: j.Shard, Count: j.Shards, Plan: j.digest(plan, weights), MustCompare: j.oneSided() != nil}
	}
	return own
}

// digest covers all that shards must agree on. It leaves out what may differ
// from machine to machine, and what the merge may set anew.
func (j *job) digest(plan []unit, weights []time.Duration) string {
	policy := j.Policy
	policy.FailOn, policy.Accept, policy.Threshold = nil, nil, cmp.Or(policy.Threshold, compare.DefaultThreshold)
	facts := []any{plan, weights, j.Shards, policy, j.Bench, j.Tags, j.Versus, j.CPU, j.Rules, j.Isolate, j.Counters, j.Args, j.hide(fmt.Sprint(j.Variants)), j.edits, j.hide(j.Prepare), j.Share}
	for _, c := range j.Commands {
		facts = append(facts, j.hide(c.Line), j.hide(c.BaseLine), c.Parse, c.Result)
	}
	for _, s := range j.sides {
		facts = append(facts, s.context.Provenance["commit"], j.hide(fmt.Sprint(merge(j.Build, s.Build))))
	}
	text, _ := json.Marshal(facts)
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}

// dealBenchmarks leaves only this shard's benchmarks in the builds.
func (j *job) dealBenchmarks(builds []packageBuild) {
	unitOf := func(group, source string) unit {
		// Two siblings are one case.
		for side := range j.sides {
			if d := j.sibling(side, caseName(source)); !d.Exclude {
				return unit{group, d.Name}
			}
		}
		return unit{group, caseName(source)}
	}
	var measured, unaffected []unit
	for _, b := range builds {
		for _, t := range b.targets {
			for i := 0; t != nil && i < len(t.benchmarks); i++ {
				if !j.rulesFor(b.group).of(caseName(t.benchmarks[i])).Exclude {
					measured = append(measured, unitOf(b.group, t.benchmarks[i]))
				}
			}
		}
	}
	for _, c := range j.choice.unaffected {
		unaffected = append(unaffected, unit{c.Group, c.Name})
	}
	own := j.deal(measured, unaffected)
	j.choice.unaffected = slices.DeleteFunc(j.choice.unaffected, func(c report.Case) bool { return !own[unit{c.Group, c.Name}] })
	for _, b := range builds {
		for _, t := range []*target{b.targets[engine.Base], b.targets[engine.Head]} {
			if t != nil {
				t.benchmarks = slices.DeleteFunc(t.benchmarks, func(source string) bool { return !own[unitOf(b.group, source)] })
			}
		}
	}
}
