package compare

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
)

const (
	// grossAt is the least gross change, in units of the method's noise. It keeps
	// the test away from changes that a layout could bring if that noise is understated.
	grossAt = 3.5
	// grossRounds decide a gross change, or one round fewer if it is threefold.
	grossRounds = 4
)

// testGross decides in a few rounds a change that every pair shows, and that is
// far beyond what layout and noise can explain. The t-test cannot, since it has
// to learn the noise from the rounds. ok is false for any other change.
//
// It trusts that noise. A benchmark of which one process in eight is three times as slow, on both
// sides, fools it about 1 time in 750.
//
// By Chebyshev's inequality, symmetric noise with an SD of s passes a distance d
// on a given side with a chance of at most (s/d)²/2. That k rounds all do, on
// either side, has a chance of at most (s/d)^2k · 2^(1−k). Over the looks from
// k = 3 on, the last factor sums to a half.
func testGross(rounds []round, noise float64) (r result, ok bool) {
	least, most := pairRange(rounds)
	distance := max(least, -most)
	needed := grossRounds
	if distance >= math.Log(3) {
		needed--
	}
	if !isGross(distance, noise) || len(rounds) < needed {
		return r, false
	}
	sd := max(noise, stats.SD(roundValues(rounds)))
	power := 2 * float64(len(rounds))
	r.P = min(1, math.Pow(sd/distance, power)/2/grossWeight)
	// The same test rejects each change that lies this far outside all the pairs.
	radius := max(grossAt*noise, sd*math.Pow(2*grossWeight*intervalAlpha, -1/power))
	r.Low, r.High, r.bounded = least-radius, most+radius, true
	return r, true
}

func isGross(distance, noise float64) bool { return noise > 0 && distance >= grossAt*noise }

// looksGross reports whether all pairs so far, however few, show a gross change.
func (m *Metric) looksGross(noise float64) bool {
	if m.Rounds == 0 || !m.timesTheLoop() || !m.inLogs() {
		return false
	}
	least, most := pairRange(m.rounds(true))
	return isGross(max(least, -most), noise)
}

func pairRange(rounds []round) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, r := range rounds {
		least = min(least, slices.Min(r.pairs))
		most = max(most, slices.Max(r.pairs))
	}
	return least, most
}
