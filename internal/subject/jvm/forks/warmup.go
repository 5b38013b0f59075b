package forks

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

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
	jitMetric  = "compiler.time.profiled"
)

func (s *series) piloting() bool { return s.pilots != [2]int{} }

func (s *series) pilotShape(side int) shape {
	warmup := s.shape.warmup
	return shape{
		warmup:      jmh.Iterations{Time: iteration},
		measurement: jmh.Iterations{Count: s.pilots[side], Time: iteration, Batch: warmup.Batch},
		threads:     s.shape.threads, watchJIT: true,
	}
}

// pilot watches a fork of each side from its start, to see how long it takes to
// settle. A side that does not gets one twice as long next time.
func (s *series) pilot(ctx context.Context) error {
	for _, side := range s.order() {
		count := s.pilots[side]
		if count == 0 {
			continue
		}
		began := s.machine.elapsed()
		result, err := s.fork(ctx, side, s.pilotShape(side))
		if err != nil {
			return err
		} else if s.pilots[side] = 0; result == nil {
			continue
		}
		cold, took := coldIterations(result.Case), s.machine.elapsed()-began
		// Other forks may take longer than this one.
		s.lengthen(min(count, 1+cold*3/2))
		// Only a quiet end shows that the rest was the warm-up.
		if cold > count*2/3 {
			if 2*took <= 2*mostWarmup*iteration && count < mostWarmup && s.affords(2*took) {
				s.pilots[side] = 2 * count
			} else {
				s.note(sideNames[side] + " had not settled by the end of its pilot fork, so the figures may be those of code that is still being compiled; set a warm-up with @Warmup or --jmh")
			}
		}
	}
	return nil
}

// affords reports whether the budget still holds a verdict's rounds, with forks of this length.
func (s *series) affords(fork time.Duration) bool {
	return 2*leastRounds*fork < s.opts.Budget-s.machine.elapsed()
}

func (s *series) lengthen(count int) {
	w := s.shape.warmup
	w.Count = max(w.Count, count)
	s.warmUpFor(w)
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
	if s.Len() == 0 {
		return []float64{*m.Summary.Mean}
	} else if len(s.Batch) == 0 {
		return s.Value
	}
	var means []float64
	var sum, count float64
	for i := range s.Len() {
		x := s.At(i)
		if sum, count = sum+x.Value*float64(x.Weight), count+float64(x.Weight); i+1 == s.Len() || s.Batch[i+1] != x.Batch {
			means, sum, count = append(means, sum/count), 0, 0
		}
	}
	return means
}

// gain is the log ratio by which a fork's second half is faster than its first. It is 0 if that is unknown.
func gain(fork report.Case) float64 {
	costs := costsOf(fork)
	half := len(costs) / 2
	if g := math.Log(stat.Mean(costs[:half], nil) / stat.Mean(costs[len(costs)-half:], nil)); !math.IsNaN(g) && !math.IsInf(g, 0) {
		return g
	}
	return 0
}

// trend is the gain that a side's forks have in common, or 0. One fork is too noisy to show it.
func (s *series) trend(side int) float64 {
	gains := s.gains[side]
	if len(gains) == 0 || s.Mode == singleShot {
		return 0
	}
	if median := stats.Median(gains); math.Abs(median) > trendLimit && stats.NewShift(gains).P(math.Copysign(trendLimit/3, median)) < 0.05 {
		return median
	}
	return 0
}

// rewarm begins anew with twice the warm-up, if that was tare's choice and a side still speeds up after it.
func (s *series) rewarm() bool {
	count := 2 * (s.shape.warmup.Count + s.shape.measurement.Count)
	if s.declared || max(s.trend(base), s.trend(head)) <= 0 || count > 2*mostWarmup || !s.affords(s.lastRound) {
		return false
	}
	s.lengthen(count)
	s.restart()
	return true
}
