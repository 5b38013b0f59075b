package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// A series is the rounds that one test looks at. Rounds of two methods are never mixed.
type series struct {
	method report.MethodName
	reason string
	// fullLength says that every sample is a long one.
	fullLength bool
	share      float64
	// tested says that it could have given a verdict, and so has used its share.
	tested bool
	rounds []round
	// checks are the plain rounds of a program that shares a CPU. odd says that they show a sign against that.
	checks []round
	odd    bool
	// layouts has those that a round has been given, by their distance from the suite's first.
	layouts map[int]bool
	use     [2]Use
	// longOnly has the units of the metrics that short samples get wrong.
	longOnly map[string]bool
}

// A round is the pairs of one layout. It counts as one observation.
type round struct {
	layout uint32
	pairs  []pair
}

// A pair is one sample of each side, taken together.
type pair struct {
	sides [2]Observation
	long  bool
}

// logRatio compares the sides' times for an iteration.
func (p pair) logRatio() float64 {
	cost := func(o Observation) float64 {
		return cmp.Or(o.cost, float64(max(1, o.Timed))/float64(max(1, o.Iterations)))
	}
	return math.Log(cost(p.sides[Head]) / cost(p.sides[Base]))
}

func (p pair) use() [2]Use { return [2]Use{p.sides[Base].Use, p.sides[Head].Use} }

func pairsOf(rounds []round) (pairs []pair) {
	for _, rd := range rounds {
		pairs = append(pairs, rd.pairs...)
	}
	return pairs
}

// each returns a value for each pair of some rounds.
func each(rounds []round, value func(pair) float64) (values []float64) {
	for _, p := range pairsOf(rounds) {
		values = append(values, value(p))
	}
	return values
}

// spread returns the centre of the rounds' log ratios, and their SD. Both are 0 while there are too few to say.
func (s *series) spread() (centre, sd float64) {
	if len(s.rounds) < 2 {
		return 0, 0
	}
	ratios := make([]float64, len(s.rounds))
	for i, rd := range s.rounds {
		ratios[i] = rd.pairs[len(rd.pairs)-1].logRatio()
	}
	centre = stats.Median(ratios)
	return centre, stats.RobustSD(ratios, centre)
}

// looksLarge reports whether all of a program's pairs so far show a change well beyond its noise, the same way.
func (s *series) looksLarge() bool {
	ratios := each(s.rounds, pair.logRatio)
	return len(ratios) > 0 && max(slices.Min(ratios), -slices.Max(ratios)) > 2*programNoise
}

// pairsBeyondModes is how many of a program's pairs must agree before chance is ruled out. Its processes may
// fall into a fast and a slow mode, any way apart. Up to a quarter of the pairs then have only head in the slow one.
func (s *series) pairsBeyondModes() int {
	return int(math.Ceil(math.Log(s.share) / math.Log(0.25)))
}
