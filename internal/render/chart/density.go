// Package chart describes a metric's plot once, for the HTML page and for image files.
package chart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/compare"
)

// Steps is the number of heights in a curve.
const Steps = 96

// A Density shows how the samples of base and head are spread over one axis.
type Density struct {
	// Low and High bound the axis, and Low is below High.
	Low, High float64
	// Sides has nil for a side without figures. Base comes first.
	Sides [2]*Side
}

// A Side is one version's part of a Density.
type Side struct {
	// Curve is a kernel density estimate at even steps from Low to High. The
	// higher of the two curves peaks at 1. It is nil for values that have no
	// spread to show: they are all equal, or there is only a summary.
	Curve  []float64
	Median float64
	// Below and Above count the samples that lie off the axis, so that a far
	// outlier does not squeeze all the others into a line.
	Below, Above int
}

// NewDensity describes a metric. It returns nil if neither side has figures.
func NewDensity(m compare.Metric) *Density {
	d := &Density{Low: math.Inf(1), High: math.Inf(-1)}
	var kernels [2]kernel
	negative := false
	for i, s := range []*compare.Series{m.Base, m.Head} {
		if s != nil {
			kernels[i], d.Sides[i] = newKernel(s), &Side{Median: s.Median}
			d.Low, d.High, negative = min(d.Low, kernels[i].low), max(d.High, kernels[i].high), negative || kernels[i].values[0] < 0
		}
	}
	if d.Low > d.High {
		return nil
	}
	margin := (d.High - d.Low) / 25
	if size := math.Abs(d.Low); margin <= size*1e-12 {
		if margin = size / 20; margin == 0 {
			margin = 1
		}
	}
	// A cost is not negative, and its axis should not be. A value of 0 still needs room.
	if d.Low, d.High = d.Low-margin, d.High+margin; !negative {
		d.Low = max(d.Low, -margin)
	}
	peak := 0.0
	for i, side := range d.Sides {
		if side != nil {
			peak = max(peak, kernels[i].draw(side, d.Low, d.High))
		}
	}
	for _, side := range d.Sides {
		for i := 0; side != nil && i < len(side.Curve); i++ {
			side.Curve[i] /= peak
		}
	}
	return d
}

// A kernel is a side's sorted samples, with the width to blur them by and the range worth showing.
type kernel struct {
	values, weights  []float64
	width, low, high float64
}

func newKernel(s *compare.Series) kernel {
	k := kernel{values: []float64{s.Median}, weights: []float64{1}, low: s.Median, high: s.Median}
	if s.Samples.IsZero() {
		return k
	}
	k.values, k.weights = slices.Clone(s.Samples.Value), make([]float64, s.Samples.Len())
	for i := range k.weights {
		k.weights[i] = float64(s.Samples.At(i).Weight)
	}
	stat.SortWeighted(k.values, k.weights)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, k.values, k.weights) }
	// Of four samples, the quartiles are the inner two.
	q1, q3 := quantile(0.2500001), quantile(0.75)
	// Far means beyond the spread of the middle half, and beyond what would pass for noise.
	reach := max(6*(q3-q1), math.Abs(s.Median)/4)
	if len(k.values) < 4 || reach == 0 {
		reach = math.Inf(1)
	}
	from, _ := slices.BinarySearch(k.values, q1-reach)
	to, _ := slices.BinarySearch(k.values, math.Nextafter(q3+reach, math.Inf(1)))
	if k.low, k.high = k.values[from], k.values[to-1]; k.low == k.high {
		return k
	}
	// Silverman's rule.
	spread := stat.PopStdDev(k.values[from:to], k.weights[from:to])
	if q3 > q1 {
		spread = min(spread, (q3-q1)/1.34)
	}
	k.width = 0.9 * spread * math.Pow(float64(to-from), -0.2)
	k.low, k.high = k.low-2.5*k.width, k.high+2.5*k.width
	return k
}

// draw fills in a side, and returns its curve's peak.
func (k kernel) draw(side *Side, low, high float64) float64 {
	step := (high - low) / (Steps - 1)
	// A curve that is narrower than a step could fall between two.
	curve, width, total := make([]float64, Steps), max(k.width, step), 0.0
	for i, x := range k.values {
		switch total += k.weights[i]; {
		case x < low:
			side.Below += int(k.weights[i])
		case x > high:
			side.Above += int(k.weights[i])
		default:
			for at := max(0, int((x-4*width-low)/step)); at < min(Steps, int((x+4*width-low)/step)+2); at++ {
				z := (low + float64(at)*step - x) / width
				curve[at] += k.weights[i] * math.Exp(-z*z/2) * step / width
			}
		}
	}
	if k.width == 0 {
		return 0
	}
	for i := range curve {
		curve[i] /= total
	}
	side.Curve = curve
	return slices.Max(curve)
}
