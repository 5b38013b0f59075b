package store

import (
	"math/rand/v2"
	"testing"

	"github.com/tare-bench/tare/report"
)

// TestIntervalsHoldTheMedian has processes that differ far more than the samples within one.
func TestIntervalsHoldTheMedian(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, processes := range []int{3, 5, 6, 10, 50} {
		misses := 0
		for range 1000 {
			var m report.Metric
			for p := range processes {
				level := 100 + random.NormFloat64()
				for range 4 {
					m.Samples.Add(report.Sample{Value: level + random.NormFloat64()/10, Process: uint32(p)})
				}
			}
			if _, low, high, _ := Point(&m); low > 100 || high < 100 {
				misses++
			}
		}
		if misses < 10 || misses > 80 {
			t.Errorf("with %d processes, %d intervals of 1,000 miss", processes, misses)
		}
	}
}
