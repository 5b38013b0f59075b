package report

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Stats describe a metric's samples, pooled and weighted. A nil number is unknown.
type Stats struct {
	// N is the number of raw samples, and 0 if there is only a summary.
	N int `json:"n"`
	// Median is a summary's mean if it has no median.
	Median float64  `json:"median"`
	P95    *float64 `json:"p95,omitempty"`
	// MAD is the median distance from the median, unscaled.
	MAD *float64 `json:"mad,omitempty"`
	// CV is the population's standard deviation as a fraction of the mean's size.
	CV *float64 `json:"cv,omitempty"`
	// Outliers counts the samples more than 1.5 interquartile ranges outside the quartiles.
	Outliers int `json:"outliers"`
}

// Describe computes the statistics. It returns nil for a metric without figures.
func (m *Metric) Describe() *Stats {
	if m.Samples.Len() == 0 {
		return m.Summary.describe()
	}
	d := distribute(&m.Samples)
	n := d.before(len(d.values))
	median := d.quantile(0.5)
	// One allocation holds the three.
	figures := &struct{ p95, mad, cv float64 }{p95: d.quantile(0.95), mad: d.mad(median)}
	s := &Stats{N: n, Median: median, P95: &figures.p95, MAD: &figures.mad}

	var sum, squares float64
	for i, v := range d.values {
		w := float64(d.before(i+1) - d.before(i))
		sum, squares = sum+w*(v-median), squares+w*(v-median)*(v-median)
	}
	shift := sum / float64(n)
	if figures.cv = math.Sqrt(max(0, squares/float64(n)-shift*shift)) / math.Abs(median+shift); n > 1 && !notFinite(figures.cv) {
		s.CV = &figures.cv
	}
	if q1, q3 := d.quantile(0.25), d.quantile(0.75); n >= 4 {
		low, high := q1-1.5*(q3-q1), q3+1.5*(q3-q1)
		inside := sort.Search(len(d.values), func(i int) bool { return d.values[i] > high })
		s.Outliers = d.before(sort.SearchFloat64s(d.values, low)) + n - d.before(inside)
	}
	return s
}

func (s *Summary) describe() *Stats {
	if s == nil {
		return nil
	}
	stats := &Stats{Median: *cmp.Or(s.Median, s.Mean)}
	if s.SD != nil {
		if cv := *s.SD / math.Abs(*cmp.Or(s.Mean, s.Median)); !notFinite(cv) {
			stats.CV = &cv
		}
	}
	return stats
}

// A distribution is sorted values. If they have weights, totals has their running sum from 0.
type distribution struct {
	values []float64
	totals []int
}

func distribute(s *Samples) distribution {
	if len(s.Weight) == 0 {
		values := s.Value
		if !slices.IsSorted(values) {
			values = slices.Clone(values)
			slices.Sort(values)
		}
		return distribution{values: values}
	}
	// The histograms of one benchmark repeat the same buckets.
	weights := make(map[float64]int, min(s.Len(), 1024))
	for i, v := range s.Value {
		weights[v] += int(s.Weight[i])
	}
	d := distribution{values: make([]float64, 0, len(weights)), totals: make([]int, len(weights)+1)}
	for v := range weights {
		d.values = append(d.values, v)
	}
	slices.Sort(d.values)
	for i, v := range d.values {
		d.totals[i+1] = d.totals[i] + weights[v]
	}
	return d
}

// before counts the samples below the value at index i.
func (d distribution) before(i int) int {
	if d.totals == nil {
		return i
	}
	return d.totals[i]
}

// quantile interpolates at p·(n−1) among the sorted samples.
func (d distribution) quantile(p float64) float64 {
	at := func(rank float64) float64 {
		if d.totals == nil {
			return d.values[int(rank)]
		}
		return d.values[sort.SearchInts(d.totals, int(rank)+1)-1]
	}
	position := p * float64(d.before(len(d.values))-1)
	low, high := at(math.Floor(position)), at(math.Ceil(position))
	return low + (high-low)*(position-math.Floor(position))
}

// mad walks outwards from the median until it has passed half of the samples.
func (d distribution) mad(median float64) float64 {
	n := d.before(len(d.values))
	right := sort.SearchFloat64s(d.values, median)
	left, lower := right, math.NaN()
	for {
		var distance float64
		if right == len(d.values) || left > 0 && median-d.values[left-1] < d.values[right]-median {
			left--
			distance = median - d.values[left]
		} else {
			distance = d.values[right] - median
			right++
		}
		passed := d.before(right) - d.before(left)
		if passed > (n-1)/2 && math.IsNaN(lower) {
			lower = distance
		}
		if passed > n/2 {
			return (lower + distance) / 2
		}
	}
}
