package settings

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// Loosened says how head's settings let a slowdown pass that base's would not.
// Each entry completes a sentence whose subject is the file.
func Loosened(base, head File) (ways []string) {
	ways = slices.Concat(raisedLimits(base, head), lostVerdicts(base, head), narrowedChoice(base, head))
	ways = slices.Concat(ways, loosenedBenchmarks(base, head), raisedThresholds(base, head), loosenedMetrics(base, head))
	for _, a := range head.Policy.Accept {
		if !slices.Contains(base.Policy.Accept, a) {
			ways = append(ways, "accepts a slowdown of "+Describe(a.Selector))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(base.Variants)) {
		if _, kept := head.Variants[name]; !kept {
			ways = append(ways, "drops the variant "+name)
		}
	}
	return ways
}

// Describe names what a section applies to.
func Describe(s compare.Selector) string {
	text := cmp.Or(s.Name, "*")
	if text == "*" {
		text = "every benchmark"
	}
	if s.Group != "" {
		text += " in " + s.Group
	}
	if s.Metric != "" {
		text += " (" + s.Metric + ")"
	}
	return text
}

// values has those of a top-level key. Text with commas counts as a list, as it does for the flag.
func (f File) values(name string) (values []string) {
	for _, flag := range f.Flags {
		for i := 0; flag.Name == name && i < len(flag.Values); i++ {
			for value := range strings.SplitSeq(flag.Values[i], ",") {
				values = append(values, strings.TrimSpace(value))
			}
		}
	}
	return values
}

func (f File) fraction(name string, byDefault float64) float64 {
	if value, err := Percent(strings.Join(f.values(name), "")); err == nil {
		return value
	}
	return byDefault
}

func (f File) threshold() float64 { return f.fraction("threshold", compare.DefaultThreshold) }

func raise(what string, before, after float64) []string {
	if after <= before {
		return nil
	}
	return []string{fmt.Sprintf("raises the %s from %g%% to %g%%", what, float32(100*before), float32(100*after))}
}

func raisedLimits(base, head File) []string {
	return slices.Concat(
		raise("threshold", base.threshold(), head.threshold()),
		raise("tolerance", base.fraction("tolerance", compare.DefaultTolerance), head.fraction("tolerance", compare.DefaultTolerance)))
}

func lostVerdicts(base, head File) []string {
	failOn := func(f File) []string {
		if verdicts := f.values("fail-on"); verdicts != nil {
			return verdicts
		}
		return []string{string(compare.Worse), string(compare.Failed), string(compare.Unmeasured)}
	}
	lost := slices.DeleteFunc(failOn(base), func(verdict string) bool { return verdict == "none" || slices.Contains(failOn(head), verdict) })
	if len(lost) == 0 {
		return nil
	}
	return []string{"no longer fails on " + strings.Join(lost, ", ")}
}

// choiceKeys are the keys that say what is measured. For those that are true here, more values measure more.
var choiceKeys = map[string]bool{
	"pkg": true, "cpu": true, "variant": true, "cmd": true, "tags": true, "all": true,
	"bench": false, "tag": false, "args": false, "shard": false, "vs": false,
}

func narrowedChoice(base, head File) (ways []string) {
	for _, name := range slices.Sorted(maps.Keys(choiceKeys)) {
		before, after := base.values(name), head.values(name)
		// Without these keys, everything is measured.
		openByDefault := slices.Contains([]string{"pkg", "variant", "bench", "tag", "shard"}, name)
		kept := !slices.ContainsFunc(before, func(value string) bool { return value != "false" && !slices.Contains(after, value) })
		switch {
		case slices.Equal(before, after), openByDefault && after == nil, name == "pkg" && slices.Contains(after, "./..."):
		case choiceKeys[name] && kept && (before != nil || name == "tags" || name == "all"):
		case after == nil:
			ways = append(ways, "drops the key "+name)
		default:
			ways = append(ways, fmt.Sprintf("changes what is measured, with %s = %s", name, strings.Join(after, ",")))
		}
	}
	return ways
}

func loosenedBenchmarks(base, head File) (ways []string) {
	has := func(f File, wanted Benchmark, setting func(Benchmark) any) bool {
		return slices.ContainsFunc(f.Benchmarks, func(b Benchmark) bool {
			return b.Group == wanted.Group && b.Name == wanted.Name && reflect.DeepEqual(setting(b), setting(wanted))
		})
	}
	name := func(b Benchmark) string { return Describe(compare.Selector{Group: b.Group, Name: b.Name}) }
	for _, b := range head.Benchmarks {
		if b.Exclude && !has(base, b, func(b Benchmark) any { return b.Exclude }) {
			ways = append(ways, "excludes "+name(b))
		}
		// A few iterations do not show a cost that comes now and then.
		if b.Iterations > 0 && !has(base, b, func(b Benchmark) any { return b.Iterations }) {
			ways = append(ways, fmt.Sprintf("fixes the iterations of %s at %d", name(b), b.Iterations))
		}
	}
	for _, b := range base.Benchmarks {
		for _, count := range b.CPU {
			kept := slices.ContainsFunc(head.Benchmarks, func(other Benchmark) bool {
				return other.Group == b.Group && other.Name == b.Name && slices.Contains(other.CPU, count)
			})
			if !kept {
				ways = append(ways, fmt.Sprintf("drops cpu = %d for %s", count, name(b)))
			}
		}
	}
	return ways
}

func raisedThresholds(base, head File) (ways []string) {
	thresholdIn := func(f File, s compare.Selector) float64 {
		threshold := cmp.Or(f.Policy.Metrics[s.Metric].Threshold, f.threshold())
		for _, t := range f.Policy.Thresholds {
			if t.Selector == s {
				threshold = t.Threshold
			}
		}
		return threshold
	}
	seen := map[compare.Selector]bool{}
	for _, t := range slices.Concat(head.Policy.Thresholds, base.Policy.Thresholds) {
		if !seen[t.Selector] {
			ways = append(ways, raise("threshold of "+Describe(t.Selector), thresholdIn(base, t.Selector), thresholdIn(head, t.Selector))...)
		}
		seen[t.Selector] = true
	}
	return ways
}

func loosenedMetrics(base, head File) (ways []string) {
	names := slices.Concat(slices.Collect(maps.Keys(base.Policy.Metrics)), slices.Collect(maps.Keys(head.Policy.Metrics)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, after := base.Policy.Metrics[name], head.Policy.Metrics[name]
		if before.Threshold+after.Threshold > 0 {
			ways = append(ways, raise("threshold of "+name, cmp.Or(before.Threshold, base.threshold()), cmp.Or(after.Threshold, head.threshold()))...)
		}
		if after.Floor != nil && *after.Floor > *cmp.Or(before.Floor, new(0.0)) {
			ways = append(ways, fmt.Sprintf("raises the floor of %s to %g", name, *after.Floor))
		}
		if judged := cmp.Or(before.Direction, usualDirection(name)); judged != report.None && judged != cmp.Or(after.Direction, usualDirection(name)) {
			ways = append(ways, "changes the direction of "+name)
		}
	}
	return ways
}

// usualDirection is that of a metric, given by its name or its unit, for which the settings name none.
func usualDirection(name string) report.Direction {
	for _, unit := range []string{units.Time, units.Bytes, units.Allocs, units.Throughput} {
		if name == units.Name(unit) {
			name = unit
		}
	}
	// Any metric may be the primary one of some benchmark, and is then judged even by a guess.
	return units.Interpret(name, "").Direction
}
