package units

import (
	"testing"

	"github.com/tare-bench/tare/report"
)

func TestDirection(t *testing.T) {
	for want, names := range map[report.Direction][]string{
		report.Lower:  {"ns/op", "B/op", "allocs/op", "p99-ns", "ms/item", "heap-MB", "sec/op"},
		report.Higher: {"MB/s", "rows/s", "ops/sec", "events/ms"},
		report.None:   {"hits/op", "ratio", "%", "gc-ms/s", "items"},
	} {
		for _, unit := range names {
			if got := Direction(unit); got != want {
				t.Errorf("%s: %s, want %s", unit, got, want)
			}
		}
	}
}
