package stats

import "slices"

// Median returns the middle of values, which must not be empty, and leaves them in order.
func Median(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	n := len(sorted)
	return sorted[(n-1)/2]/2 + sorted[n/2]/2
}

// Midmean is the mean of values without the lowest and highest quarter.
func Midmean(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	cut := (len(sorted) + 1) / 4
	kept := sorted[cut : len(sorted)-cut]
	sum := 0.0
	for _, v := range kept {
		sum += v
	}
	return sum / float64(len(kept))
}
