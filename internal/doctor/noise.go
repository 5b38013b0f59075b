package doctor

// This file turns the spread of a case's rounds into the change that it can prove, and says whose noise that is.

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

const (
	// leastRounds give a spread at all, and noisyRounds one by which a case may be called noisy.
	leastRounds, noisyRounds = 5, 16
	// clipAt is the distance, in robust SDs, up to which a round counts. The verdicts' test clips far rounds too.
	clipAt = 3
	// primaryWeight is the part of a case's error rate that goes to the main test of its primary metric.
	primaryWeight = 0.4
	// power is the normal quantile by which a change is proved four times in five, and not every other time.
	power = 0.84
	// doubt is the chance that a spread is beyond either bound that bounds returns.
	doubt = 0.01
	// leastPeers are enough other cases to show what the machine allows.
	leastPeers = 3
	// A case is blamed for its noise only if that is this many times the others', or the machine's.
	standsOut = 2.5
	// lockStepGain is by how much lock step on one CPU is taken to lessen the machine's noise.
	// Where the wall clock spreads by a quarter, steady benchmarks in lock step spread by 0.5% to 4%.
	lockStepGain = 6
)

// spreadOf is the SD of log ratios whose true centre is 0, as it is when both sides are the same code.
func spreadOf(changes []float64, clip bool) float64 {
	limit := math.Inf(1)
	if clip {
		limit = clipAt * stats.RobustSD(changes, 0)
	}
	squares := 0.0
	for _, change := range changes {
		squares += min(change*change, limit*limit)
	}
	return math.Sqrt(squares / float64(len(changes)))
}

func (c *examined) spread() (spread float64, known bool) {
	if !c.works() || len(c.Changes) < leastRounds || len(c.Gating()) == 0 {
		return 0, false
	}
	return spreadOf(c.Changes, !c.Gating()[0].Unclipped), true
}

// bounds are the least and the most that the true spread can be, if so many rounds have shown this one.
func bounds(spread float64, rounds int) (least, most float64) {
	chi := distuv.ChiSquared{K: float64(rounds)}
	return spread * math.Sqrt(chi.K/chi.Quantile(1-doubt)), spread * math.Sqrt(chi.K/chi.Quantile(doubt))
}

// resolution is the least slowdown that a default run of all benchmarks would prove of a case with this spread.
func (e *examination) resolution(c *examined, spread float64) float64 {
	rate := primaryWeight * engine.ErrorShare(e.benchmarks, c.siblings)
	rounds := c.RoundsIfSuspect(c.link)
	// The test asks for enough rounds that their signs alone would show a small change.
	rounds = max(rounds, int(math.Ceil(2-math.Log2(rate))))
	return math.Expm1(spread * (stats.Radius(rounds, rate) + power/math.Sqrt(float64(rounds))))
}

// tolerance is the largest slowdown that a pass may leave open of a case that has a gating metric.
func (e *examination) tolerance(c *examined) float64 {
	return max(cmp.Or(e.policy.Tolerance, compare.DefaultTolerance), c.threshold())
}

// threshold is the least change that matters of a case that has a gating metric.
func (c *examined) threshold() float64 { return c.Gating()[0].Threshold }

// looksNoisy asks for more rounds of a case that may turn out too noisy. Since the survey is
// not over, it goes by the worst: a costly link, and many cases that share the error rate.
func (e *examination) looksNoisy(r engine.Reading) bool {
	const manySiblings = 10
	c := &examined{Reading: r, siblings: manySiblings, link: engine.MostBudget}
	spread, known := c.spread()
	return known && report.Gates(c.Tags) && e.resolution(c, spread) > e.tolerance(c)
}

// noise is "" for a case that can be held to its tolerance, or that does not gate.
func (e *examination) noise(c *examined) doctor.Noise {
	spread, known := c.spread()
	if !known || !report.Gates(c.Tags) || e.resolution(c, spread) <= e.tolerance(c) {
		return ""
	}
	least, _ := bounds(spread, len(c.Changes))
	if len(c.Changes) < noisyRounds || e.resolution(c, least) <= e.tolerance(c) {
		return doctor.UnprovedNoise
	}
	peers := e.spreadsBy(c.Method.Name, c)
	lead := standsOut
	if len(peers) < leastPeers {
		lead *= 2 // one or two may have been lucky
	}
	if len(peers) > 0 && spread > lead*stats.Median(peers) {
		return doctor.OwnNoise
	}
	// All of a project's benchmarks may be noisy by themselves, or it may have just one.
	machine, known := e.machineNoise()
	if c.Method.Name == report.SameCPU {
		machine /= lockStepGain
	}
	switch {
	case !known:
		return doctor.UnprovedNoise
	case spread > standsOut*machine:
		return doctor.OwnNoise
	}
	return doctor.MachineNoise
}

// machineNoise is the spread of a fixed piece of work on the wall clock.
func (e *examination) machineNoise() (spread float64, known bool) {
	if len(e.MachineChanges) < leastRounds {
		return 0, false
	}
	return spreadOf(e.MachineChanges, true), true
}

// spreadsBy has those that are known of the cases with a method, or with any if that is "".
func (e *examination) spreadsBy(method report.MethodName, except *examined) (spreads []float64) {
	for _, c := range e.cases {
		spread, known := c.spread()
		if known && c != except && (method == "" || method == c.Method.Name) {
			spreads = append(spreads, spread)
		}
	}
	return spreads
}

// usualSpreads has the median spread of each method, and under "" that of all.
type usualSpreads map[report.MethodName]float64

func (e *examination) usualSpreads() usualSpreads {
	usual := usualSpreads{}
	for _, method := range append([]report.MethodName{""}, pairings...) {
		if spreads := e.spreadsBy(method, nil); len(spreads) > 0 {
			usual[method] = stats.Median(spreads)
		}
	}
	return usual
}

// of returns a case's own spread, or else that of the cases most like it.
func (usual usualSpreads) of(c *examined) (spread float64, known bool) {
	if spread, known = c.spread(); !known {
		spread, known = usual[c.Method.Name]
	}
	if !known {
		spread, known = usual[""]
	}
	return spread, known
}
