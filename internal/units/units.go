// Package units knows what a benchmark's unit measures: its dimension, its direction, and how it converts.
// Readers use it to describe a metric, and package compare to bring two sides to one unit.
package units

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

// The units of Go's built-in metrics.
const (
	Time       = "ns/op"
	Throughput = "MB/s"
	Bytes      = "B/op"
	Allocs     = "allocs/op"
)

// The units of a command's CPU time and peak memory.
const (
	CPUTime = "cpu-ns/op"
	Peak    = "peak-B"
)

// Rate is the unit that operations per time are converted to.
const Rate = "ops/s"

var nanoseconds = func() map[string]float64 {
	sizes := map[string]float64{"ps": 1e-3, "µs": 1e3, "μs": 1e3, "min": 60e9, "hr": 3600e9, "day": 86400e9}
	for size, names := range map[float64]string{1: "ns nsec nanosecond", 1e3: "us usec microsecond", 1e6: "ms msec millisecond", 1e9: "s sec second"} {
		for i, name := range strings.Fields(names) {
			if sizes[name] = size; i > 0 {
				sizes[name+"s"] = size
			}
		}
	}
	return sizes
}()

// Canonical returns ns/op for any time per operation and ops/s for any
// operations per time, with the factor that converts to it. Other units stay.
func Canonical(unit string) (canonical string, factor float64) {
	amount, per, divided := strings.Cut(strings.ToLower(strings.ReplaceAll(unit, " ", "")), "/")
	switch {
	case nanoseconds[amount] != 0 && (!divided || operations[per]):
		return Time, nanoseconds[amount]
	case operations[amount] && nanoseconds[per] != 0:
		return Rate, 1e9 / nanoseconds[per]
	case amount == "hz" && !divided:
		return Rate, 1
	}
	return unit, 1
}

// Timed reports whether a unit has time in it, so that its values are never exact.
func Timed(unit string) bool {
	switch unit {
	case Time, Throughput, Rate:
		return true
	case Bytes, Allocs:
		return false
	}
	q := parseUnit(unit)
	return q.kind == duration || q.rate
}

// Parts splits a unit into what it counts, without any name before that, and what that is per.
func Parts(unit string) (amount, per string) {
	if !strings.Contains(unit, "/") && parseUnit(unit).rate {
		return "", cmp.Or(cutFraction(unit).perTime(), "s")
	}
	amount, per, _ = strings.Cut(unit, "/")
	if per = strings.TrimSpace(per); nanoseconds[strings.ToLower(per)] != 0 {
		per = strings.ToLower(per)
	}
	return amount[strings.LastIndexAny(amount, "-_")+1:], per // "p99-ns" is a time
}

var bytes = map[string]float64{
	"B": 1, "byte": 1, "bytes": 1, "kB": 1e3, "KB": 1e3, "MB": 1e6, "GB": 1e9, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30,
}

// Name is the name of the metric that Go reports under unit.
func Name(unit string) string {
	switch unit {
	case Time:
		return "time"
	case Throughput:
		return "throughput"
	case Bytes:
		return "memory"
	case Allocs:
		return "allocations"
	case "time", "throughput", "memory", "allocations":
		return unit + " (custom)"
	}
	return unit
}

// Direction is the way in which a secondary metric in this unit is better. A unit that does not make
// that plain, such as "hits/op", has none.
func Direction(unit string) report.Direction {
	return Interpret("", unit).Secondary().Direction
}

// Factor converts a value in one unit to another of the same dimension.
func Factor(from, to string) (factor float64, ok bool) {
	fromAmount, fromPer, _ := strings.Cut(from, "/")
	toAmount, toPer, _ := strings.Cut(to, "/")
	amount, per := ratio(fromAmount, toAmount), ratio(fromPer, toPer)
	if amount == 0 || per == 0 {
		return 0, false
	}
	return amount / per, true
}

func ratio(from, to string) float64 {
	if from == to {
		return 1
	}
	for _, sizes := range []map[string]float64{nanoseconds, bytes} {
		if sizes[from] != 0 && sizes[to] != 0 {
			return sizes[from] / sizes[to]
		}
	}
	return 0
}

// Convert is Factor for units that may be spelt in different ways, as "ms" and "us/iter" are.
func Convert(from, to string) (factor float64, ok bool) {
	from, before := Canonical(from)
	to, after := Canonical(to)
	factor, ok = Factor(from, to)
	return factor * before / after, ok
}

// Scaled returns m with all its figures multiplied by factor, and leaves m as it is.
func Scaled(m report.Metric, factor float64) report.Metric {
	if factor == 1 {
		return m
	}
	m.Samples.Value, m.Plain, m.Stats = slices.Clone(m.Samples.Value), slices.Clone(m.Plain), nil
	for _, values := range [][]float64{m.Samples.Value, m.Plain} {
		for i := range values {
			values[i] *= factor
		}
	}
	if m.Summary != nil {
		s := *m.Summary
		for _, figure := range []**float64{&s.Median, &s.Mean, &s.SD, &s.Error} {
			if *figure != nil {
				*figure = new(**figure * factor)
			}
		}
		m.Summary = &s
	}
	return m
}
