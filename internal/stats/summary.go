package stats

import (
	"math"
	"slices"
)

// Median returns the middle of values, which must not be empty, and leaves them in order.
func Median(values []float64) float64 {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	n := len(sorted)
	return sorted[(n-1)/2]/2 + sorted[n/2]/2
}

// SD is the sample standard deviation of at least two values.
func SD(values []float64) float64 {
	_, variance := moments(values)
	return math.Sqrt(variance)
}

// RobustSD is the median distance from centre, scaled to be the SD of a normal distribution.
func RobustSD(values []float64, centre float64) float64 {
	distances := make([]float64, len(values))
	for i, v := range values {
		distances[i] = math.Abs(v - centre)
	}
	return 1.4826 * Median(distances)
}

// Midmean is the mean of values without the lowest and highest quarter.
func Midmean(values []float64) float64 {
	if len(values) == 1 {
		return values[0] // the usual round, which need not be copied
	}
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
