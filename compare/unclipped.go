package compare

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
)

// A pair is far from the centre if it is beyond both this ratio and this many robust SDs.
const (
	farRatio = 1.15
	farSDs   = 4
)

// hasSlowProcess reports a process whose pairs all lie far from the centre, on one side.
// A stall of the machine hits one short pair, so it takes two to blame a process.
func hasSlowProcess(rounds []round, centre float64) bool {
	far := max(math.Log(farRatio), farSDs*stats.RobustSD(roundValues(rounds), centre))
	return slices.ContainsFunc(rounds, func(r round) bool {
		if len(r.pairs) < 2 && !r.long {
			return false
		}
		for _, pairs := range r.byProcess() {
			if (len(pairs) >= 2 || r.long) && (slices.Min(pairs) > centre+far || slices.Max(pairs) < centre-far) {
				return true
			}
		}
		return false
	})
}

// testUnclipped tests the ratio of the mean times, which slow processes are part of.
//
// Logarithms would understate them: one process in eight that takes 2.5 times as
// long adds 19% to the mean time, but 12% to the mean logarithm. So each process's
// distance from the centre counts as the time that its slower side lost. That
// treats the sides alike, and stays symmetric if both have slow processes.
func testUnclipped(rounds []round, centre, artefact float64) result {
	stretch := func(x float64) float64 { return math.Copysign(math.Expm1(math.Abs(x-centre)), x-centre) }
	// The test takes 0 to mean that nothing changed.
	origin := stretch(0)
	values := make([]float64, len(rounds))
	for i, r := range rounds {
		processes := r.byProcess()
		for _, pairs := range processes {
			values[i] += (stretch(stats.Midmean(pairs)) - origin) / float64(len(processes))
		}
	}
	r := test(stats.NewUnclipped(values), mainWeight, artefact)
	restore := func(y float64) float64 { return centre + math.Copysign(math.Log1p(math.Abs(y+origin)), y+origin) }
	r.Centre, r.Low, r.High = restore(r.Centre), restore(r.Low), restore(r.High)
	return r
}
