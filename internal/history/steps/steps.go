// Package steps finds where a series of values changed its level.
// It sees only numbers: the public package history hands it each series, and judges what it finds.
//
// It clips spikes, proposes too many cuts, and removes the weakest until all are real.
// A cut at which the values jump is a step. The others add up to drifts.
// docs/evidence/history.md has its scores.
package steps

import (
	"math"
	"slices"
)

// Limits say how large a change must be to matter. It has to reach both.
type Limits struct {
	// Threshold is a fraction of the old level, and Floor is in the values' unit.
	Threshold, Floor float64
	// Minor asks also for the steps below Threshold that stand well clear of the noise.
	Minor bool
}

// Reached reports whether a move between two levels matters.
func (l Limits) Reached(before, after float64) bool {
	size := math.Abs(after-before) * (1 + 1e-9)
	return size > 0 && size >= l.Floor && size >= l.Threshold*math.Abs(before)
}

func (l Limits) times(part float64) Limits {
	return Limits{Threshold: l.Threshold * part, Floor: l.Floor * part}
}

// A Step is a change of level. Index is the first point of the new one.
type Step struct {
	Index         int
	Before, After float64
	Provisional   bool
	// Minor says that it is below the threshold.
	Minor bool
}

// A Drift is a slow change from the point Start to the point End. After leaves out the steps between them.
type Drift struct {
	Start, End    int
	Before, After float64
}

// shortest is the fewest points that make a level. Fewer are a spike.
const shortest = 4

// Fewest is the length of the shortest series that can have a step.
const Fewest = 2 * shortest

// Settled is how many points a new level needs to be more than provisional.
const Settled = 12

// A tuning holds the constants that are a matter of judgement, so that a test can move them.
type tuning struct {
	// clip is how far a point may lie from the running median, in standard deviations.
	clip float64
	// plain is how many standard errors make a cut worth testing, a slope worth fitting, and a jump a jump.
	plain float64
	// penalty is the log likelihood ratio that a cut needs, beyond the log of the places where it could be.
	penalty float64
	// sorting is the log likelihood ratio that it needs by counts alone.
	sorting float64
	// near is how many points on each side give a step's levels, unless noise asks for more.
	near int
	// settled is as Settled.
	settled int
	// minor is the part of the threshold that a minor step must reach.
	minor float64
}

var defaults = tuning{clip: 3, plain: 3, penalty: 6, sorting: 10, near: 30, settled: Settled, minor: 0.25}

// A search is the work on one series.
type search struct {
	tuning
	limits Limits
	// raw are the values, and calm the same with their spikes clipped.
	raw, calm []float64
	// inflation is how many points carry the information of one, as their noise is correlated.
	inflation float64
}

// Find takes finite values, and returns its findings in their order.
func Find(values []float64, limits Limits) ([]Step, []Drift) { return defaults.find(values, limits) }

func (t tuning) find(values []float64, limits Limits) (steps []Step, drifts []Drift) {
	if len(values) < Fewest {
		return nil, nil
	}
	// Scaling by a power of two loses nothing, and keeps squares in range.
	_, exponent := math.Frexp(max(slices.Max(values), -slices.Min(values)))
	unit := math.Ldexp(1, min(max(exponent, -1000), 1000))
	limits.Floor /= unit
	s := search{tuning: t, limits: limits, raw: make([]float64, len(values)), inflation: 1}
	for i, v := range values {
		s.raw[i] = v / unit
	}
	s.calm = clipSpikes(s.raw, t.clip)
	levels := s.segment(s.propose())
	steps = s.steps(s.prune(slices.Clone(levels), s.abruptness))
	drifts = s.drifts(levels, slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return step.Minor }))
	// A minor step that is a small part of a drift is not worth its own mention.
	steps = slices.DeleteFunc(steps, func(step Step) bool {
		return step.Minor && slices.ContainsFunc(drifts, func(d Drift) bool {
			return d.Start <= step.Index+s.settled && step.Index <= d.End+s.settled && math.Abs(step.After-step.Before) < s.minor*math.Abs(d.After-d.Before)
		})
	})
	for i, step := range steps {
		steps[i].Before, steps[i].After = step.Before*unit, step.After*unit
	}
	for i, d := range drifts {
		drifts[i].Before, drifts[i].After = d.Before*unit, d.After*unit
	}
	return steps, drifts
}

// evidence is the log likelihood ratio of two fits, from their sums of squared residuals.
func (s *search) evidence(worse, better, freedom float64) float64 {
	return freedom / 2 * math.Log1p(max(0, worse-better)/(better*s.inflation+tiny))
}
