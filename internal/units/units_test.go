package units

import (
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestDirection(t *testing.T) {
	for want, names := range map[report.Direction][]string{
		report.Lower:  {"ns/op", "B/op", "allocs/op", "p99-ns", "ms/item", "heap-MB", "sec/op"},
		report.Higher: {"MB/s", "rows/s", "ops/sec", "events/ms", "fps", "QPS", "Mbps", "tokens per second", "Req / Sec"},
		report.None:   {"hits/op", "ratio", "%", "gc-ms/s", "items"},
	} {
		for _, unit := range names {
			if got := Direction(unit); got != want {
				t.Errorf("%s: %s, want %s", unit, got, want)
			}
		}
	}
}

func TestCanonical(t *testing.T) {
	for unit, want := range map[string]struct {
		unit   string
		factor float64
	}{
		"us/op": {Time, 1e3}, "Milliseconds": {Time, 1e6}, "ns/iter": {Time, 1}, "min/op": {Time, 60e9}, "ops/ms": {Rate, 1e3}, "ops / sec": {Rate, 1},
		"MB/s": {"MB/s", 1}, "ms/item": {"ms/item", 1}, "cycles/op": {"cycles/op", 1}, "": {"", 1},
	} {
		if got, factor := Canonical(unit); got != want.unit || factor != want.factor {
			t.Errorf("%q: %v %s", unit, factor, got)
		}
	}
}
