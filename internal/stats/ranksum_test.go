package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestNthDifferenceIsThatOfTheSortedList(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, 2, 3, math.MaxFloat64, -math.MaxFloat64}))
	side := rapid.SliceOfN(value, 1, 8)
	rapid.Check(t, func(t *rapid.T) {
		base, head := side.Draw(t, "base"), side.Draw(t, "head")
		slices.Sort(base)
		slices.Sort(head)
		var all []float64
		for _, h := range head {
			for _, b := range base {
				all = append(all, h-b)
			}
		}
		slices.Sort(all)
		for k, want := range all {
			if got := nthDifference(base, head, k); got != want {
				t.Fatalf("rank %d is %v, want %v", k, got, want)
			}
		}
	})
}
