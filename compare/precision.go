package compare

import "github.com/tare-bench/tare/internal/stats"

// Precision is half the width of the interval of a judged case's primary metric, as a fraction:
// +4% to +5% has 0.005. From twofold on, where a change is read as a factor, it is a fraction
// of that factor. ok is false if there is no such interval.
func (c Case) Precision() (precision float64, ok bool) {
	tests := c.tests()
	if len(tests) == 0 || tests[0].Change == nil || tests[0].Low == nil || tests[0].High == nil {
		return 0, false
	}
	m := tests[0]
	precision = (*m.High - *m.Low) / 2
	if factor := 1 + *m.Change; factor >= 2 {
		precision /= factor
	}
	return precision, true
}

// roundsToPrecision projects the further rounds that would bring a judged case to the policy's precision.
// It is 0 if the case is there, and also without an interval, for which the other rules ask first.
func (p Policy) roundsToPrecision(c *Case) int {
	reached, ok := c.Precision()
	if p.Precision == 0 || !ok || reached <= p.Precision {
		return 0
	}
	rounds := c.tests()[0].Rounds
	// The tests for gross changes and for counts give an interval before the t-test has a radius.
	sd := reached / stats.Radius(max(rounds, minRounds), intervalAlpha)
	return max(1, stats.Needed(p.Precision/sd, intervalAlpha)-rounds)
}
