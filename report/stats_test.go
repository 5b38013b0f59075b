package report_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare-bench/tare/report"
)

func describe(values ...float64) *report.Stats {
	return (&report.Metric{Samples: report.Samples{Value: values}}).Describe()
}

func TestDescribe(t *testing.T) {
	values := []float64{120, 110, 115}
	// The population's SD is √(50/3), and the 95th percentile lies 0.9 of the way from 115 to 120.
	if s := describe(values...); s.N != 3 || s.Median != 115 || *s.MAD != 5 || *s.P95 != 119.5 || math.Abs(*s.CV-math.Sqrt(50.0/3)/115) > 1e-15 {
		t.Errorf("%+v", s)
	}
	if values[0] != 120 {
		t.Error("the samples were reordered")
	}
	// The quartiles are 2.25 and 4.75, so the fence is at 8.5.
	if in, out := describe(1, 2, 3, 4, 5, 8.5), describe(1, 2, 3, 4, 5, 8.6); in.Outliers != 0 || out.Outliers != 1 || *in.MAD != 1.5 {
		t.Errorf("%+v and %+v", in, out)
	}
	if describe(0, 0).CV != nil || describe(7).CV != nil || describe() != nil {
		t.Error("a CV or a statistic without ground")
	}
}

func TestAWeightCountsAsRepeats(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		var weighted report.Metric
		var repeated []float64
		for range rapid.IntRange(1, 12).Draw(t, "rows") {
			value, weight := float64(rapid.IntRange(1, 30).Draw(t, "value")), rapid.IntRange(1, 9).Draw(t, "weight")
			weighted.Samples.Add(report.Sample{Value: value, Weight: uint32(weight)})
			repeated = append(repeated, slices.Repeat([]float64{value}, weight)...)
		}
		got, want := weighted.Describe(), describe(repeated...)
		distances := make([]float64, len(repeated))
		for i, v := range repeated {
			distances[i] = math.Abs(v - want.Median)
		}
		if got.N != want.N || got.Median != want.Median || *got.P95 != *want.P95 || got.Outliers != want.Outliers ||
			*got.MAD != describe(distances...).Median || want.CV != nil && math.Abs(*got.CV-*want.CV) > 1e-9 {
			t.Fatalf("%+v, want %+v", got, want)
		}
	})
}
