package stats

import (
	"math"
	"testing"
)

// The expected values are SciPy 1.17.1's.

type reference struct {
	base, head []float64
	want       Difference
}

func (r reference) check(t *testing.T, got Difference) {
	t.Helper()
	for _, pair := range [][2]float64{{got.Centre, r.want.Centre}, {got.Low, r.want.Low}, {got.High, r.want.High}, {got.P, r.want.P}} {
		if math.Abs(pair[0]-pair[1]) > 1e-7*math.Abs(pair[1]) {
			t.Errorf("%d and %d values: %+v, want %+v", len(r.base), len(r.head), got, r.want)
		}
	}
}

// ttest_ind(head, base, equal_var=False), and its confidence_interval.
func TestWelchAgainstSciPy(t *testing.T) {
	for _, r := range []reference{
		{[]float64{99.2, 98.68}, []float64{108.75, 109.42},
			Difference{10.145, 8.208406389, 12.08159361, 0.002340766986}},
		{[]float64{101.14, 100.11, 99.45}, []float64{102.65, 107.25, 109.9},
			Difference{6.366666667, -2.170140098, 14.90347343, 0.088224224}},
		{[]float64{100.27, 98.77, 99.04}, []float64{103.6, 102.2, 100.27, 101.92},
			Difference{2.6375, 0.4981823298, 4.77681767, 0.02507972852}},
		{[]float64{98.84, 99.37, 99.51, 99.29, 100.55, 99.94}, []float64{127.64, 131.64, 133.32, 123.43, 128.97, 126.08, 129.31, 124.84, 130.08, 129.85, 128.78, 125.81},
			Difference{28.72916667, 26.85834874, 30.59998459, 9.171397833e-14}},
	} {
		r.check(t, Welch(MeanOf(r.base, 0), MeanOf(r.head, 0), 0.05))
	}
}

// mannwhitneyu(head, base, method="exact"). The interval is the shifts of head that it does not reject.
func TestRankSumAgainstSciPy(t *testing.T) {
	for _, r := range []reference{
		{[]float64{99.604, 98.909, 98.645, 100.225, 98.891}, []float64{103.17, 102.717, 100.002, 102.272, 100.898},
			Difference{2.668, 0.673, 4.261, 0.01587301587}},
		{[]float64{100.033, 100.044, 98.012, 99.767, 99.744, 100.962}, []float64{99.819, 101.738, 99.901, 100.669, 100.16, 102.449, 101.568, 103.432, 101.642},
			Difference{1.6035, 0.116, 2.682, 0.02557442557}},
		{[]float64{100.845, 100.841, 99.393, 99.93, 101.35, 99.603, 100.189, 99.979, 100.609, 99.635}, []float64{108.848, 109.242, 109.103, 108.135, 109.896, 107.702, 107.799, 107.718, 109.967, 108.639},
			Difference{8.4035, 7.753, 9.246, 1.082508822e-05}},
		{[]float64{99.029, 98.864, 100.421, 98.945, 98.728, 100.614, 98.803, 99.678, 99.993, 99.555, 99.946, 101.339}, []float64{97.983, 97.241, 96.663, 98.295, 98.148, 98.765, 98.036},
			Difference{-1.6965, -2.574, -0.82, 7.938398031e-05}},
	} {
		got, _ := RankSum(r.base, r.head, 0.05)
		r.check(t, got)
	}
}

func TestLargeRankSumsAgainstSciPy(t *testing.T) {
	steps := func(from float64, modulus int) (values []float64) {
		for i := range MostRanked {
			values = append(values, from+float64(i%modulus))
		}
		return values
	}
	for _, c := range []struct {
		shift   float64
		modulus int
		want    float64
	}{
		{3.5, 50, 0.2465804185},     // exact
		{20.5, 50, 3.355337501e-09}, // exact
		{50.5, 50, 1.982330604e-29}, // exact
		{1, 2, 2.037817229e-12},     // asymptotic
	} {
		if got, _ := RankSum(steps(0, c.modulus), steps(c.shift, c.modulus), 0.05); math.Abs(got.P-c.want) > 1e-6*c.want {
			t.Errorf("%+v: p is %v", c, got.P)
		}
	}
}

// t.isf(alpha/2, df).
func TestStudentQuantileAgainstSciPy(t *testing.T) {
	for _, c := range [][3]float64{{0.05, 1, 12.70620474}, {0.05, 2.5, 3.574654842}, {0.001, 9, 4.780912586}, {0.05, 1000, 1.962339081}, {0.05, 100000, 1.959987708}} {
		if got := StudentQuantile(c[0], c[1]); math.Abs(got-c[2]) > 1e-7*c[2] {
			t.Errorf("%v: %v", c, got)
		}
	}
}
