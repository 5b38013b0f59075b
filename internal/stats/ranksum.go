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
	base, head = slices.Clone(base), slices.Clone(head)
	slices.Sort(base)
	slices.Sort(head)
	pairs := len(base) * len(head)
	differences := make([]float64, 0, pairs)
	var below, above int
	for _, h := range head {
		for _, b := range base {
			if differences = append(differences, h-b); h < b {
				below++
			} else if h > b {
				above++
			}
		}
	}
	tail := rankTail(len(base), len(head))
	ties := pairs - below - above
	d.P = min(1, 2*tail[min(min(below, above)+(ties+1)/2, len(tail)-1)])
	// Ties narrow the statistic's distribution, which the table does not know.
	if ties > 0 && min(len(base), len(head)) >= 20 {
		d.P = min(d.P, tiedP(base, head, math.Abs(float64(above-below))/2))
	}
	outside := max(0, sort.Search(len(tail), func(u int) bool { return tail[u] > alpha/2 })-1)
	// Each selection leaves the values on their side of it, so the next has less to do.
	upper := nth(differences, pairs/2)
	lower := upper
	if pairs%2 == 0 {
		lower = slices.Max(differences[:pairs/2])
	}
	d.Centre = lower + (upper-lower)/2
	d.Low, d.High = nth(differences[:pairs/2+1], outside), nth(differences[pairs/2:], pairs-1-outside-pairs/2)
	return d, below == pairs || above == pairs
}

// tiedP is the normal approximation for a statistic at some distance from its mean.
func tiedP(base, head []float64, distance float64) float64 {
	all := slices.Concat(base, head)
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

// nth moves the value of rank k to index k, with none above it before it and none below it after.
func nth(values []float64, k int) float64 {
	for low, high := 0, len(values)-1; low < high; {
		pivot, i, j := values[k], low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for pivot < values[j] {
				j--
			}
			if i <= j {
				values[i], values[j], i, j = values[j], values[i], i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	return values[k]
}
