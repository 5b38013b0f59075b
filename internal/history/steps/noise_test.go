package steps

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A noise makes the deviation of each point in turn. Its usual size is about 1.
type noise struct {
	name string
	next func(r *rand.Rand, i int, last float64) float64
}

func correlated(rho float64) func(*rand.Rand, int, float64) float64 {
	return func(r *rand.Rand, _ int, last float64) float64 {
		return rho*last + math.Sqrt(1-rho*rho)*r.NormFloat64()
	}
}

func bimodal(share float64) func(*rand.Rand, int, float64) float64 {
	return func(r *rand.Rand, _ int, _ float64) float64 {
		if r.Float64() < share {
			return 3 + r.NormFloat64()/4
		}
		return r.NormFloat64() / 4
	}
}

var noises = []noise{
	{"normal", correlated(0)},
	{"correlated 0.5", correlated(0.5)},
	{"correlated 0.8", correlated(0.8)},
	{"long tails", func(r *rand.Rand, _ int, _ float64) float64 { return r.NormFloat64() / math.Sqrt(r.ExpFloat64()) }}, // Student's t, 2 degrees
	{"skewed", func(r *rand.Rand, _ int, _ float64) float64 { return math.Exp(r.NormFloat64()) }},
	{"two modes, 15%", bimodal(0.15)},
	{"two modes, 50%", bimodal(0.5)},
	{"uneven", func(r *rand.Rand, i int, _ float64) float64 { return r.NormFloat64() * []float64{0.3, 2}[i/35%2] }},
}

// series lies around 100, so that size is in percent.
func (kind noise) series(seed, n int, size float64) []float64 {
	r, values, last := rand.New(rand.NewPCG(uint64(seed), uint64(n))), make([]float64, n), 0.0
	for i := range values {
		last = kind.next(r, i, last)
		values[i] = 100 + size*last
	}
	return values
}

// climb adds a straight rise between two points.
func climb(values []float64, start, end int, rise float64) []float64 {
	for i := range values {
		values[i] += rise * min(max(float64(i-start)/float64(end-start), 0), 1)
	}
	return values
}

// BenchmarkManySeries searches 6,000 series of 1,000 points, with every kind of noise at 3% and a step in each.
func BenchmarkManySeries(b *testing.B) {
	var all [][]float64
	for i := range 6000 {
		all = append(all, plant(noises[i%len(noises)].series(i, 1000, 3), 1+i%999, 1.1))
	}
	for b.Loop() {
		for _, values := range all {
			Find(values, usual)
		}
	}
}
