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

// MidmeanVariance is the square of Midmean's standard error, after Tukey and
// McLaughlin. It is 0 for a single value.
func MidmeanVariance(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	n, cut := len(sorted), len(sorted)/4
	for i := range cut {
		sorted[i], sorted[n-1-i] = sorted[cut], sorted[n-1-cut]
	}
	_, variance := moments(sorted)
	kept := float64(n - 2*cut)
	return variance * float64(n-1) / (kept * (kept - 1))
}
