package render

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render/chart"
)

// An htmlPlot is a chart.Density with its samples. Its numbers are multiples of Size.
type htmlPlot struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Size float64 `json:"size"`
	// Suffix follows a number, as " ms" does.
	Suffix string       `json:"suffix"`
	Sides  [2]*htmlSide `json:"sides"`
}

type htmlSide struct {
	Median  float64 `json:"median"`
	Caption string  `json:"caption"`
	// Curve has heights from 0 to 255.
	Curve []byte `json:"curve,omitempty"`
	Below int    `json:"below,omitempty"`
	Above int    `json:"above,omitempty"`
	// Values are in run order. If they are only some of the Rows, At has their places.
	Values []float64 `json:"values,omitempty"`
	At     []int     `json:"at,omitempty"`
	Rows   int       `json:"rows,omitempty"`
	// Histogram says that the values are buckets, and so have no order.
	Histogram bool `json:"histogram,omitempty"`
}

// pointLimit is how many samples of a side are drawn. It keeps a page of many cases quick to open.
func pointLimit(cases int) int { return max(100, min(1000, 200_000/cases)) }

func newHTMLPlot(m compare.Metric, points int) *htmlPlot {
	d := chart.NewDensity(m)
	if d == nil {
		return nil
	}
	span := d.High - d.Low
	if !(span > 0) || math.IsInf(span, 0) {
		return nil
	}
	p := &htmlPlot{}
	p.Size, p.Suffix = htmlUnit(max(math.Abs(d.Low), math.Abs(d.High)), m.Unit)
	// A value keeps the digits that place it within a pixel.
	short := func(value float64) float64 {
		return rounded(value/p.Size, 4+int(min(12, max(0, math.Log10(math.Abs(value)/span)+1))))
	}
	p.Low, p.High = short(d.Low), short(d.High)
	for i, s := range []*compare.Series{m.Base, m.Head} {
		if s == nil {
			continue
		}
		from := d.Sides[i]
		side := &htmlSide{Median: short(from.Median), Caption: sideCaption(s, m.Unit), Below: from.Below, Above: from.Above}
		p.Sides[i] = side
		for _, height := range from.Curve {
			side.Curve = append(side.Curve, byte(math.Round(255*height)))
		}
		if s.Samples.IsZero() {
			continue
		}
		side.Rows, side.Histogram = s.Samples.Len(), len(s.Samples.Weight) > 0
		if side.Rows <= points {
			for _, value := range s.Samples.Value {
				side.Values = append(side.Values, short(value))
			}
			continue
		}
		side.At = extremes(s.Samples.Value, points/2)
		for _, at := range side.At {
			side.Values = append(side.Values, short(s.Samples.Value[at]))
		}
	}
	return p
}

// extremes returns the places of the least and the greatest value in each of
// so many stretches. Every nth value would lose the spikes.
func extremes(values []float64, stretches int) (places []int) {
	for i := range stretches {
		from := i * len(values) / stretches
		part := values[from : (i+1)*len(values)/stretches]
		places = append(places, from+slices.Index(part, slices.Min(part)), from+slices.Index(part, slices.Max(part)))
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func sideCaption(s *compare.Series, unit string) string {
	switch {
	case s.N == 0 && s.Summary != nil && s.Summary.Median == nil:
		return quantity(s.Median, unit) + ", no samples kept"
	case s.N == 0:
		return "median " + quantity(s.Median, unit) + ", no samples kept"
	case s.N == 1:
		return quantity(s.Median, unit) + ", 1 sample"
	}
	caption := "median " + quantity(s.Median, unit) + ", " + count(s.N, "sample")
	if s.CV != nil && *s.CV >= 0.0005 {
		caption += fmt.Sprintf(", CV %.1f%%", 100**s.CV)
	}
	return caption
}

// htmlUnit finds the step that quantity writes a value in.
func htmlUnit(value float64, unit string) (size float64, suffix string) {
	suffix = strings.TrimLeft(quantity(value, unit), "0123456789.e+-")
	size = 1
	for _, scale := range steps {
		for _, s := range scale {
			if suffix == s.name || suffix == s.name+"/s" {
				size = s.size
			}
		}
	}
	return size, suffix
}

func rounded(value float64, digits int) float64 {
	if short, err := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64); err == nil {
		return short
	}
	return value
}
