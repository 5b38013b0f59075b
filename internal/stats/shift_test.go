package stats

import (
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-5*max(1, math.Abs(b)) }

func TestPByHand(t *testing.T) {
	// For 1, 2, 3 nothing is clipped: S = 6, V = 14, and
	// E = sqrt(1/4) · (4·14 / (4·14 − 36))^(3/2) = 2.8^1.5 / 2.
	if got, want := NewShift([]float64{3, 1, 2}).P(0), 2/math.Pow(2.8, 1.5); !near(got, want) {
		t.Errorf("P = %v, want %v", got, want)
	}
	// Eight equal values give the most that eight can: E = 9^3.5.
	if got, want := NewShift(slices.Repeat([]float64{5}, 8)).P(0), math.Pow(9, -3.5); !near(got, want) {
		t.Errorf("P = %v, want %v", got, want)
	}
}

func TestNoIntervalFromFewerThanFive(t *testing.T) {
	for n, want := range []bool{false, false, false, false, false, true} {
		if _, _, ok := NewShift(slices.Repeat([]float64{1}, n)).Interval(0.05); ok != want {
			t.Errorf("with %d differences, ok = %v", n, ok)
		}
	}
}

func TestIntervalMatchesClosedFormWhenNothingIsClipped(t *testing.T) {
	s := NewShift(slices.Repeat([]float64{9, 11}, 10)) // the SD is 1
	low, high, _ := s.Interval(0.05)
	if r := Radius(20, 0.05); !near(low, 10-r) || !near(high, 10+r) {
		t.Errorf("interval %v to %v, want 10 ± %v", low, high, r)
	}
	if n := Needed(Radius(20, 0.05), 0.05); n != 20 {
		t.Errorf("Needed = %d, want 20", n)
	}
}

func TestOneStallHardlyMovesTheEstimate(t *testing.T) {
	s := NewShift([]float64{-1, 1, -2, 2, 0, 0.5, -0.5, 1.5, -1.5, 0, 0.2, 1000})
	if low, high, _ := s.Interval(0.05); math.Abs(s.Centre()) > 0.5 || low < -3 || high > 10 {
		t.Errorf("centre %v, interval %v to %v", s.Centre(), low, high)
	}
}

func TestShiftProperties(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var x, mirrored []float64
		for _, v := range rapid.SliceOfN(rapid.IntRange(-50, 50), 5, 60).Draw(t, "x") {
			x, mirrored = append(x, float64(v)), append(mirrored, -float64(v))
		}
		original := slices.Clone(x)
		s := NewShift(x)
		low, high, ok := s.Interval(0.05)
		if c := s.Centre(); !ok || low > c || c > high || c < slices.Min(x) || c > slices.Max(x) {
			t.Fatalf("centre %v, interval %v to %v (%v)", c, low, high, ok)
		}
		if p, q := s.P(3), NewShift(mirrored).P(-3); !near(p, q) || p <= 0 || p > 1 {
			t.Fatalf("P = %v, but mirrored %v", p, q)
		}
		if Median(x); !slices.Equal(x, original) {
			t.Fatal("the caller's values were reordered")
		}
	})
}

func TestSummaries(t *testing.T) {
	if got := Median([]float64{4, 1, 3, 2}); got != 2.5 {
		t.Errorf("Median = %v", got)
	}
	for _, c := range [][]float64{{7, 7}, {2, 1, 3}, {2, 1, 100, 2}, {2.5, 1, 2, 3, 100}} {
		if got := Midmean(c[1:]); got != c[0] {
			t.Errorf("Midmean(%v) = %v, want %v", c[1:], got, c[0])
		}
	}
}
