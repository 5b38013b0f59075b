// Package stats holds the tests behind tare's verdicts: a sequential one for
// pairs, and two for sides that were measured apart. It knows only numbers:
// package compare, above all, turns its intervals into verdicts.
package stats

import (
	"math"
	"slices"
	"sort"
)

const (
	// clipAt limits a distance from the value under test to the median distance
	// and this many times its lead over the lower quartile. That is 1.7 SD of a
	// normal distribution: a stalled round counts little, and clean data loses
	// about 3% of its efficiency.
	clipAt = 3
	// priorRounds is the precision of the normal prior on the effect in SDs.
	// At 1 the test is sharpest between 10 and 50 rounds.
	priorRounds = 1.0
)

// A Shift is a set of independent differences, taken to be symmetric around
// an unknown centre. Its p-values and intervals hold however often they are
// looked at while differences arrive, so one may stop on what they say.
//
// The test is the mixture form of the t-test (Lai, 1976), on differences that
// are clipped around the centre under test. Clipping there, and not around the
// sample's own median, keeps their signs symmetric, and cannot make a sample
// with two modes look tight.
type Shift struct {
	sorted    []float64
	unclipped bool
	centre    float64
}

// NewShift copies the differences.
func NewShift(differences []float64) Shift { return newShift(differences, false) }

// NewUnclipped is NewShift for differences whose far values count in full. Their centre is their mean.
func NewUnclipped(differences []float64) Shift { return newShift(differences, true) }

func newShift(differences []float64, unclipped bool) Shift {
	s := Shift{sorted: slices.Clone(differences), unclipped: unclipped}
	slices.Sort(s.sorted)
	if len(s.sorted) > 0 {
		s.centre = s.findCentre()
	}
	return s
}

// N is the number of differences.
func (s Shift) N() int { return len(s.sorted) }

// sums returns the sum and the sum of squares of the clipped distances from centre.
func (s Shift) sums(centre float64) (sum, squares float64) {
	limit := s.limit(centre)
	for _, x := range s.sorted {
		// This loop is most of a comparison's time, and min and max are slow on floats.
		d := x - centre
		if d > limit {
			d = limit
		} else if d < -limit {
			d = -limit
		}
		sum += d
		squares += d * d
	}
	return sum, squares
}

// limit is the distance from centre at which differences are clipped.
func (s Shift) limit(centre float64) float64 {
	if s.unclipped {
		return math.Inf(1)
	}
	half, median := nearest(s.sorted, centre, len(s.sorted)/2+1)
	_, quartile := nearest(half, centre, (len(s.sorted)+3)/4)
	return median + clipAt*(median-quartile)
}

// nearest keeps the n values that are closest to centre, and returns the largest distance among them.
func nearest(sorted []float64, centre float64, n int) (kept []float64, distance float64) {
	first := sort.Search(len(sorted)-n, func(i int) bool { return centre-sorted[i] <= sorted[i+n]-centre })
	kept = sorted[first : first+n]
	return kept, max(centre-kept[0], kept[n-1]-centre)
}

// P is the two-sided p-value for the hypothesis that the centre is as given.
func (s Shift) P(centre float64) float64 {
	if len(s.sorted) == 0 {
		return 1
	}
	sum, squares := s.sums(centre)
	if squares == 0 {
		return 1
	}
	return pValue(float64(len(s.sorted)), sum*sum/squares)
}

// pValue is the inverse of the e-value for n differences whose squared sum is
// ratio times their sum of squares.
func pValue(n, ratio float64) float64 {
	logE := math.Log(priorRounds/(n+priorRounds))/2 - n/2*math.Log1p(-ratio/(n+priorRounds))
	return min(1, math.Exp(-logE))
}

// criticalRatio is the ratio at which pValue is alpha.
func criticalRatio(n, alpha float64) float64 {
	total := n + priorRounds
	return total * (1 - math.Pow(alpha*alpha*priorRounds/total, 1/n))
}

// Centre is the Huber estimate of the centre. There must be a difference.
func (s Shift) Centre() float64 { return s.centre }

func (s Shift) findCentre() float64 {
	n := len(s.sorted)
	median := (s.sorted[(n-1)/2] + s.sorted[n/2]) / 2
	if sum, _ := s.sums(median); sum == 0 {
		return median
	}
	return bisect(s.sorted[0], s.sorted[n-1], func(c float64) bool {
		sum, _ := s.sums(c)
		return sum > 0
	})
}

// Interval returns the centres that the test does not reject at level alpha.
// With too few differences it rejects none, and ok is false.
func (s Shift) Interval(alpha float64) (low, high float64, ok bool) {
	n := len(s.sorted)
	if n == 0 || pValue(float64(n), float64(n)) >= alpha {
		return 0, 0, false
	}
	centre := s.centre
	spread := s.sorted[n-1] - s.sorted[0]
	if spread == 0 {
		return centre, centre, true
	}
	// This is P(c) > alpha, without the logarithms.
	critical := criticalRatio(float64(n), alpha)
	inside := func(c float64) bool {
		sum, squares := s.sums(c)
		return squares == 0 || sum*sum/squares < critical
	}
	edge := func(step float64) float64 {
		for inside(centre + step) {
			step *= 2
		}
		return bisect(centre, centre+step, inside)
	}
	return edge(-spread), edge(spread), true
}

// bisect finds where inside stops holding, between a point at which it holds
// and one at which it does not.
func bisect(in, out float64, inside func(float64) bool) float64 {
	for range 26 {
		if mid := (in + out) / 2; inside(mid) {
			in = mid
		} else {
			out = mid
		}
	}
	return (in + out) / 2
}

// Radius is the half-width, in standard deviations, that an interval at level
// alpha has after n differences. It is infinite while n is too small.
func Radius(n int, alpha float64) float64 {
	total := float64(n) + priorRounds
	q := math.Pow(alpha*alpha*priorRounds/total, 1/float64(n))
	if q*total <= priorRounds {
		return math.Inf(1)
	}
	return math.Sqrt(total * (1 - q) / (q*total - priorRounds))
}

// Needed is the least n at which Radius(n, alpha) is at most radius.
func Needed(radius, alpha float64) int {
	n := 1
	for n < 1e6 && (Radius(n, alpha) > radius || math.IsInf(Radius(n, alpha), 1)) {
		n += 1 + n/20
	}
	return n
}
