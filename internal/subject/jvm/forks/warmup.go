package forks

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

const (
	// These count iterations. The most is about the warm-up of JMH's defaults.
	leastWarmup, firstPilot, mostWarmup = 3, 15, 240
	// The JIT is at work in an iteration of which it takes busyJIT. JMH's own code causes a little in each.
	busyJIT = 0.2
	// nearFinal is how close to a pilot's last iterations one must be to count as warm.
	nearFinal = 1.1
	// trendLimit is the change between the halves of a fork that counts as a trend.
	trendLimit = 0.03
	// trendP may be lax, since a false trend costs only a longer warm-up or a note.
	trendP    = 0.05
	jitMetric = "compiler.time.profiled"
)

// pilot watches a fork of each side from its start, to see how long it takes to
// settle. A side that does not gets one twice as long next time.
func (b *benchmark) pilot(ctx context.Context, call engine.Call) engine.Runs {
	runs := engine.Runs{WarmUp: true}
	for _, side := range call.Sides {
		count := b.pilots[side]
		if count == 0 {
			continue
		}
		b.pilots[side] = 0
		began := time.Now()
		f := b.launcher.fork(ctx, b.Case, side, shape{
			warmup:      jmh.Iterations{Time: iteration},
			measurement: jmh.Iterations{Count: count, Time: iteration, Batch: b.shape.warmup.Batch},
			threads:     b.shape.threads, watchJIT: true,
		})
		runs.Sides[side].Err = f.err
		if f.err != nil {
			continue
		}
		runs.Sides[side].Cases = []report.Case{{Identity: b.Identity, Status: report.Measured}}
		cold, took := coldIterations(f.Case), time.Since(began)
		// Other forks may take longer than this one.
		b.warmUpAtLeast(min(count, 1+cold*3/2))
		switch {
		case cold <= count*2/3:
			// Only such a quiet end shows that the rest was the warm-up.
		case took <= mostWarmup*iteration && count < mostWarmup && call.Affords(4*took):
			// A call would have two forks of twice the length.
			b.pilots[side] = 2 * count
		default:
			b.notes.Addf(report.Suspect, "%s had not settled by the end of its pilot fork, so the figures may be "+
				"those of code that is still being compiled; set a warm-up with @Warmup or --jmh",
				engine.SideName(side))
		}
	}
	runs.Length = b.callLength()
	return runs
}

func (b *benchmark) warmUpAtLeast(count int) {
	b.shape.warmup.Count = max(b.shape.warmup.Count, count)
	b.fitMeasurement()
}

// coldIterations counts those before a fork has settled. The times alone would
// mislead: they are noisy, and flat while the optimising compiler is still at work.
func coldIterations(fork report.Case) int {
	costs := costsOf(fork)
	final := stats.Median(costs[len(costs)*2/3:])
	cold := max(0, slices.IndexFunc(costs, func(cost float64) bool { return cost <= nearFinal*final }))
	for _, m := range fork.Metrics {
		if factor, ok := units.Factor(m.Unit, "ns"); ok && m.Name == jitMetric {
			for i, compiling := range m.Samples.Value {
				// An iteration lasts at least one operation.
				if compiling*factor > busyJIT*max(float64(iteration), final) {
					cold = max(cold, i+1)
				}
			}
		}
	}
	return cold
}

// costsOf gives each iteration's time for an operation, in nanoseconds.
func costsOf(fork report.Case) []float64 {
	costs := slices.Clone(perIteration(fork.Metrics[0]))
	for i := 0; fork.Metrics[0].Direction == report.Higher && i < len(costs); i++ {
		costs[i] = 1e9 / costs[i]
	}
	return costs
}

// perIteration takes a histogram by its mean, as JMH's score does. A summary stands for all iterations.
func perIteration(m report.Metric) []float64 {
	s := &m.Samples
	switch {
	case s.Len() == 0:
		return []float64{*m.Summary.Mean}
	case len(s.Batch) == 0:
		return s.Value
	}
	var means []float64
	var sum, count float64
	for i := range s.Len() {
		x := s.At(i)
		sum += x.Value * float64(x.Weight)
		count += float64(x.Weight)
		if i+1 == s.Len() || s.Batch[i+1] != x.Batch {
			means = append(means, sum/count)
			sum, count = 0, 0
		}
	}
	return means
}

// gain is the log ratio by which a fork's second half is faster than its first. It is 0 if that is unknown.
func gain(fork report.Case) float64 {
	costs := costsOf(fork)
	half := len(costs) / 2
	g := math.Log(stat.Mean(costs[:half], nil) / stat.Mean(costs[len(costs)-half:], nil))
	if math.IsNaN(g) || math.IsInf(g, 0) {
		return 0
	}
	return g
}

// trend is the gain that a side's forks have in common, or 0. One fork is too noisy to show it.
func (b *benchmark) trend(side int) float64 {
	gains := b.gains[side]
	if len(gains) == 0 || b.Mode == singleShot {
		return 0
	}
	median := stats.Median(gains)
	if math.Abs(median) > trendLimit && stats.NewShift(gains).P(math.Copysign(trendLimit/3, median)) < trendP {
		return median
	}
	return 0
}

func (b *benchmark) trendNotes(side int) report.Notes {
	trend := b.trend(side)
	if trend == 0 {
		return nil
	}
	words := "%s still got %.0f%% faster within a fork; set a longer warm-up with @Warmup or --jmh"
	if trend < 0 {
		words = "%s got %.0f%% slower within a fork, so its figures depend on how long it runs"
	}
	return report.Notes{report.Suspect.Notef(words, engine.SideName(side), 100*math.Expm1(math.Abs(trend)))}
}

// warmUpLonger doubles the warm-up, if that was tare's choice and a side still speeds up after it.
func (b *benchmark) warmUpLonger(call engine.Call) bool {
	count := 2 * (b.shape.warmup.Count + b.shape.measurement.Count)
	speedsUp := max(b.trend(base), b.trend(head)) > 0
	if b.declared || !speedsUp || count > 2*mostWarmup || !call.Affords(2*b.callLength()) {
		return false
	}
	b.warmUpAtLeast(count)
	b.gains = [2][]float64{}
	return true
}
