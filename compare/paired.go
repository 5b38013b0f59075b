package compare

import (
	"math"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
)

const (
	// intervalAlpha is the chance that a reported interval misses the truth.
	intervalAlpha = 0.05
	// mainWeight is the part of each error rate that goes to the test on the
	// rounds. The rest goes to the test on mirrored layouts, but for grossWeight
	// where the test for a gross change applies.
	mainWeight  = 0.8
	grossWeight = 0.1
	// largestArtefact is a log ratio above which tare's alternation of orders
	// and layouts is trusted to have cancelled any effect of theirs.
	largestArtefact = 0.05
	// largestMode takes its place for times whose method states its noise. A layout
	// or a process can put a loop into one of two modes, as far as 12% either way.
	largestMode = 0.15
)

// A result is one test's answer. Without bounded, it has no interval.
type result struct {
	stats.Difference
	bounded bool
}

// estimatePaired runs the tests that apply to the metric. They share the error
// rates, so all hold at once and the tightest may speak. noise is the method's.
func (m *Metric) estimatePaired(noise float64) {
	logs := m.inLogs()
	rounds := m.rounds(logs)
	m.Rounds = len(rounds)
	if m.Rounds == 0 {
		return
	}
	timed := logs && m.timesTheLoop()
	mirrorWeight, artefact := 1-mainWeight, 0.0
	if timed && noise > 0 {
		mirrorWeight, artefact = mirrorWeight-grossWeight, largestMode
	} else if logs {
		artefact = largestArtefact
	}

	best := test(stats.NewShift(roundValues(rounds)), mainWeight, artefact)
	m.Unclipped = timed && hasSlowProcess(rounds, best.Centre)
	if m.Unclipped {
		best = testUnclipped(rounds, best.Centre, artefact)
	} else if mirrored := test(stats.NewShift(mirroredMeans(rounds)), mirrorWeight, artefact); mirrored.tighter(best) {
		// An edit can shift a loop so that it gains in half of the layouts what it
		// loses in their mirror images. Their means are then far tighter than the
		// rounds, though half as many.
		mirrored.P = min(mirrored.P, best.P)
		best = mirrored
	}
	if gross, ok := testGross(rounds, noise); ok && timed {
		m.Gross = true
		best.sharpen(gross)
	}
	if exact, ok := m.testCount(logs); ok {
		best.sharpen(exact)
	}
	m.Basis = Rounds
	m.express(best.Difference, best.bounded, logs)
}

// timesTheLoop reports whether the metric is the time of an operation, or that
// time seen as a rate. A method's noise says nothing of other metrics.
func (m *Metric) timesTheLoop() bool {
	return m.Unit == units.Time || m.Unit == units.Rate || m.ViewOf == units.Name(units.Time)
}

func (r result) tighter(other result) bool {
	return r.bounded && (!other.bounded || r.High-r.Low < other.High-other.Low)
}

// sharpen takes from another test its p-value and its interval, where they say more.
func (r *result) sharpen(other result) {
	r.P = min(r.P, other.P)
	if other.tighter(*r) {
		r.Low, r.High, r.bounded = other.Low, other.High, true
		r.Centre = max(r.Low, min(r.Centre, r.High))
	}
}

// test spends weight of each error rate on a set of differences. artefact is
// the largest change that rounds might agree on by chance.
func test(shift stats.Shift, weight, artefact float64) (r result) {
	if shift.N() == 0 {
		return r
	}
	r.Low, r.High, r.bounded = shift.Interval(weight * intervalAlpha)
	r.Centre, r.P = shift.Centre(), min(1, shift.P(0)/weight)
	// An artefact that favours one side or the other at random makes rounds agree
	// more often than the t-test expects. Where one could be as large as the
	// change, claim no more than half of what the signs alone can show.
	if math.Abs(r.Centre) < artefact {
		r.P = max(r.P, math.Exp2(float64(2-shift.N())))
	}
	return r
}
