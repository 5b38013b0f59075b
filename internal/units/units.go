// Package units knows what a benchmark's unit measures.
package units

import (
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

var nanoseconds = map[string]float64{"ns": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9, "sec": 1e9}

var bytes = map[string]float64{
	"B": 1, "bytes": 1, "kB": 1e3, "KB": 1e3, "MB": 1e6, "GB": 1e9, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30,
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

// Direction is the way in which a unit is better. A unit that does not make
// that plain, such as "hits/op", has none.
func Direction(unit string) report.Direction {
	amount, per, _ := strings.Cut(unit, "/")
	amount = amount[strings.LastIndexAny(amount, "-_")+1:] // "p99-ns" is a time
	switch {
	case nanoseconds[amount] != 0 && nanoseconds[per] != 0:
		return report.None
	case nanoseconds[per] != 0:
		return report.Higher
	case nanoseconds[amount] != 0, bytes[amount] != 0, amount == "allocs":
		return report.Lower
	}
	return report.None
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
