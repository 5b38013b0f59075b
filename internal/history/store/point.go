package store

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// Point is a metric's median with its 95% interval. Where that is unknown, both ends are the median.
func Point(m *report.Metric) (value, low, high float64, ok bool) {
	described := m.Describe()
	if described == nil {
		return 0, 0, 0, false
	}
	value = described.Median
	var radius float64
	switch units, s := independent(&m.Samples), m.Summary; {
	case len(units) >= 6:
		// The ranks between which the median lies, whatever the distribution. Fewer than six values have none.
		n := len(units)
		below := distuv.Binomial{N: float64(n), P: 0.5}
		k := max(0, int(float64(n)/2-math.Sqrt(float64(n)))-2)
		for below.CDF(float64(k+1)) <= 0.025 {
			k++
		}
		slices.Sort(units)
		return value, min(value, units[k]), max(value, units[n-1-k]), true
	case len(units) >= 3:
		mean := stats.MeanOf(units, 0)
		radius = stats.StudentQuantile(0.05, mean.Freedom) * math.Sqrt(mean.Variance)
	case s != nil && s.Error != nil:
		radius = 1.96 * *s.Error
	case s != nil && s.SD != nil && s.Count >= 3:
		radius = stats.StudentQuantile(0.05, float64(s.Count-1)) * *s.SD / math.Sqrt(float64(s.Count))
	}
	if low = value - radius; value >= 0 && !slices.ContainsFunc(m.Samples.Value, func(x float64) bool { return x < 0 }) {
		low = max(0, low)
	}
	return value, low, value + radius, true
}

// independent returns a median for each of the outermost units that the samples come in, or else the samples.
func independent(s *report.Samples) (units []float64) {
	for _, level := range [][]uint32{s.Instance, s.Trial, s.Process, s.Batch, s.Round} {
		if !slices.ContainsFunc(level, func(unit uint32) bool { return unit != level[0] }) {
			continue
		}
		parts := map[uint32]*report.Metric{}
		for i, unit := range level {
			if parts[unit] == nil {
				parts[unit] = &report.Metric{}
			}
			parts[unit].Samples.Add(report.Sample{Value: s.Value[i], Weight: s.At(i).Weight})
		}
		for _, part := range parts {
			units = append(units, part.Describe().Median)
		}
		// A run's identity must not depend on the map's order.
		slices.Sort(units)
		return units
	}
	if len(s.Weight) > 0 {
		return nil // the calls in one histogram are not independent
	}
	return slices.Clone(s.Value)
}
