package stats

import (
	"math"
	"slices"
	"sort"
	"sync"
)

// MostRanked is the most values that a side of RankSum may have.
const MostRanked = 50

// RankSum is the Wilcoxon-Mann-Whitney test, with the Hodges-Lehmann estimate
// and the interval that goes with it. apart reports that the sides do not
// overlap, so that P is as small as their sizes allow.
func RankSum(base, head []float64, alpha float64) (d Difference, apart bool) {
	// Arrays stay on the stack, and a large comparison comes here thousands of times.
	var room [2][MostRanked]float64
	base = append(room[0][:0], base...)
	head = append(room[1][:0], head...)
	slices.Sort(base)
	slices.Sort(head)
	pairs := len(base) * len(head)
	notAbove, _, _ := splitDifferences(base, head, 0)
	notBelow, _, _ := splitDifferences(head, base, 0)
	below, above := pairs-notBelow, pairs-notAbove
	tail := rankTail(len(base), len(head))
	ties := pairs - below - above
	d.P = min(1, 2*tail[min(min(below, above)+(ties+1)/2, len(tail)-1)])
	// Ties narrow the statistic's distribution, which the table does not know.
	if ties > 0 && min(len(base), len(head)) >= 20 {
		d.P = min(d.P, tiedP(base, head, math.Abs(float64(above-below))/2))
	}
	outside := max(0, sort.Search(len(tail), func(u int) bool { return tail[u] > alpha/2 })-1)
	lower := nthDifference(base, head, (pairs-1)/2)
	upper := lower
	if count, _, next := splitDifferences(base, head, lower); count == pairs/2 {
		upper = next
	}
	d.Centre = lower + (upper-lower)/2
	d.Low = nthDifference(base, head, outside)
	d.High = nthDifference(base, head, pairs-1-outside)
	return d, below == pairs || above == pairs
}

// tiedP is the normal approximation for a statistic at some distance from its mean.
func tiedP(base, head []float64, distance float64) float64 {
	all := append(append(make([]float64, 0, 2*MostRanked), base...), head...)
	slices.Sort(all)
	var correction float64
	for i := 0; i < len(all); {
		from := i
		for i < len(all) && all[i] == all[from] {
			i++
		}
		t := float64(i - from)
		correction += t*t*t - t
	}
	n := float64(len(all))
	variance := float64(len(base)*len(head)) / 12 * (n + 1 - correction/(n*(n-1)))
	if variance <= 0 {
		return 1
	}
	return math.Erfc(max(0, distance-0.5) / math.Sqrt(2*variance))
}

var rankTails [MostRanked + 1][MostRanked + 1]struct {
	sync.Once
	tail []float64
}

// rankTail gives, for the lower half of the statistic's range, the chance that it is at most each value.
func rankTail(n, m int) []float64 {
	entry := &rankTails[n][m]
	entry.Do(func() {
		// The counts are the coefficients of the Gaussian binomial, the product of (1 − q^(m+i)) / (1 − q^i).
		counts, total := make([]float64, n*m/2+1), 1.0
		counts[0] = 1
		for i := 1; i <= n; i++ {
			for u := len(counts) - 1; u >= m+i; u-- {
				counts[u] -= counts[u-m-i]
			}
			for u := i; u < len(counts); u++ {
				counts[u] += counts[u-i]
			}
			total *= float64(m+i) / float64(i)
		}
		var sum float64
		for u, count := range counts {
			sum += count
			counts[u] = sum / total
		}
		entry.tail = counts
	})
	return entry.tail
}

// nthDifference returns the difference of rank k, from 0, among all those of a value of head and a value of base.
// Both are sorted. It narrows a range of values, which is several times faster than listing the differences.
func nthDifference(base, head []float64, k int) float64 {
	// The differences from low to high have the ranks from first to just below end.
	low := head[0] - base[len(base)-1]
	high := head[len(head)-1] - base[0]
	first, end := 0, len(base)*len(head)
	for step := 1; low < high; step++ {
		// Interpolation is quickest. Outliers mislead it, so every third step halves the range.
		share := (float64(k-first) + 0.5) / float64(end-first)
		if step%3 == 0 {
			share = 0.5
		}
		guess := low*(1-share) + high*share
		if inside := low <= guess && guess < high; !inside { // by rounding, or an overflow
			guess = low
		}
		count, before, after := splitDifferences(base, head, guess)
		if count > k {
			high, end = before, count
		} else {
			low, first = after, count
		}
	}
	return low
}

// splitDifferences counts the differences head − base that are at most limit. before is the largest of them, and
// after the smallest of the others. Both sides are sorted, so one walk along them finds all three.
func splitDifferences(base, head []float64, limit float64) (count int, before, after float64) {
	before, after = math.Inf(-1), math.Inf(1)
	i := 0
	for _, h := range head {
		for i < len(base) && h-base[i] > limit {
			i++
		}
		count += len(base) - i
		if i < len(base) {
			before = max(before, h-base[i])
		}
		if i > 0 {
			after = min(after, h-base[i-1])
		}
	}
	return count, before, after
}
