package compare

import (
	"math"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

const (
	// intervalAlpha is the chance that a reported interval misses the truth.
	intervalAlpha = 0.05
	// mirrorWeight is the part of each error rate that goes to the test on mirrored layouts.
	mirrorWeight = 0.2
	// largestArtefact is a log ratio above which tare's alternation of orders
	// and layouts is trusted to have cancelled any effect of theirs.
	largestArtefact = 0.05
)

// estimatePaired works on log ratios, in which the machine's speed cancels. Where a
// value is zero or negative there is no logarithm, and it uses differences.
func (m *Metric) estimatePaired() {
	logs := positive(m.Base.Samples.Value) && positive(m.Head.Samples.Value)
	rounds, mirrored := differences(m.Base.Samples, m.Head.Samples, logs)
	if m.Rounds = len(rounds); m.Rounds == 0 {
		return
	}
	// An edit can shift a loop so that it gains in half of the layouts what it
	// loses in their mirror images. Their means are then far tighter than the
	// rounds, though half as many. Both tests hold at once, so the tighter may speak.
	best := test(rounds, 1-mirrorWeight, logs)
	if other := test(mirrored, mirrorWeight, logs); other.bounded && other.High-other.Low < best.High-best.Low {
		other.P = min(other.P, best.P)
		best = other
	}
	m.Basis = Rounds
	m.express(best.Difference, best.bounded, logs)
}

type result struct {
	stats.Difference
	bounded bool
}

// test spends weight of each error rate on a set of differences.
func test(differences []float64, weight float64, logs bool) (f result) {
	if len(differences) == 0 {
		return f
	}
	shift := stats.NewShift(differences)
	f.Low, f.High, f.bounded = shift.Interval(weight * intervalAlpha)
	f.Centre, f.P = shift.Centre(), min(1, shift.P(0)/weight)
	// An artefact that favours one side or the other at random makes rounds agree
	// more often than the t-test expects. Where one could be as large as the
	// change, claim no more than half of what the signs alone can show.
	if logs && math.Abs(f.Centre) < largestArtefact {
		f.P = max(f.P, math.Exp2(float64(2-shift.N())))
	}
	return f
}

// differences gives one difference a round, since the pairs within a round share
// a layout. It also gives the mean of each two rounds with layouts 2k and 2k+1.
func differences(base, head *report.Samples, logs bool) (rounds, mirrored []float64) {
	waiting := make(map[uint32][]float64, base.Len())
	for i := range base.Len() {
		s := base.At(i)
		waiting[s.Round] = append(waiting[s.Round], s.Value)
	}
	pairs := make(map[uint32][]float64, len(waiting))
	var firsts []report.Sample
	for i := range head.Len() {
		s := head.At(i)
		partners := waiting[s.Round]
		if s.Round == 0 || len(partners) == 0 {
			continue
		}
		waiting[s.Round] = partners[1:]
		d := s.Value - partners[0]
		if logs {
			d = math.Log(s.Value / partners[0])
		}
		if pairs[s.Round] = append(pairs[s.Round], d); len(pairs[s.Round]) == 1 {
			firsts = append(firsts, s)
		}
	}
	single := map[uint32]float64{}
	for _, s := range firsts {
		d := stats.Midmean(pairs[s.Round])
		rounds = append(rounds, d)
		if image, ok := single[s.Layout^1]; ok && s.Layout > 1 {
			mirrored = append(mirrored, (d+image)/2)
			delete(single, s.Layout^1)
		} else {
			single[s.Layout] = d
		}
	}
	return rounds, mirrored
}
