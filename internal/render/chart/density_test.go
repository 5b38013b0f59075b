package chart

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func series(values ...float64) *compare.Series {
	m := report.Metric{Samples: report.Samples{Value: values}}
	return &compare.Series{Stats: *m.Describe(), Samples: &m.Samples}
}

func TestAFarOutlierIsCountedAndLeftOff(t *testing.T) {
	d := NewDensity(compare.Metric{Base: series(100, 101, 102, 99, 1e6), Head: series(110)})
	if base := d.Sides[0]; base.Above != 1 || d.High > 120 || d.Low < 90 || slices.Max(base.Curve) != 1 || d.Sides[1].Curve != nil {
		t.Errorf("%+v %+v", d, base)
	}
}

func TestTheCurvePeaksAtTheMode(t *testing.T) {
	d := NewDensity(compare.Metric{Head: series(8, 9, 10, 10, 10, 11, 12)})
	step := (d.High - d.Low) / (Steps - 1)
	if at := d.Low + step*float64(slices.Index(d.Sides[1].Curve, 1)); math.Abs(at-10) > step || d.Sides[0] != nil {
		t.Error(at)
	}
}

func TestAnyValuesCanBeDrawn(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	values := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 1, 1, 1 + 1e-15, 2, -3, 1e-9, 1e12}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		d := NewDensity(compare.Metric{Base: series(values.Draw(t, "base")...), Head: series(values.Draw(t, "head")...)})
		for _, side := range d.Sides {
			if !(d.Low < side.Median && side.Median < d.High) || slices.ContainsFunc(side.Curve, func(y float64) bool { return !(y >= 0 && y <= 1) }) {
				t.Fatalf("%+v %+v", d, side)
			}
		}
	})
}
