package engine

import "github.com/tare-bench/tare/report"

// LongestSample returns the first of the samples with the most iterations. There must be one.
func LongestSample(samples *report.Samples) report.Sample {
	longest := samples.At(0)
	for i := range samples.Len() {
		if s := samples.At(i); s.Iterations > longest.Iterations {
			longest = s
		}
	}
	return longest
}

// GrowsWithIterations reports whether an operation takes far longer in a long sample than in the short ones,
// as when a benchmark takes the number of iterations for the size of its input.
func GrowsWithIterations(times *report.Samples) bool {
	if times.Len() == 0 {
		return false
	}
	longest := LongestSample(times)
	// The slowest short sample is held against it, so that noise does not look like growth.
	slowestShort := 0.0
	for i := range times.Len() {
		if s := times.At(i); s.Iterations > 0 && s.Iterations <= longest.Iterations/4 {
			slowestShort = max(slowestShort, s.Value)
		}
	}
	return slowestShort > 0 && longest.Value > 3*slowestShort
}
