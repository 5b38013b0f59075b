package measure

import (
	"fmt"
	"math"
	"time"

	"github.com/tare-bench/tare/internal/stats"
)

// A plainCheck is an unpinned run of each side alone, next to a pinned pair.
type plainCheck struct {
	alone  [2]Result
	queued [2]time.Duration
	pinned pair
}

const (
	// A pinned case always gets a few plain runs, and more while they look odd.
	leastChecks, mostChecks = 3, 16
	// crowdedLimit is how much slower or faster a side may run in the pair than alone.
	// With a busy collector, sound benchmarks reach 1.5.
	crowdedLimit, collectingLimit = 1.25, 1.7
	// disagreeLimit is how far the plain runs' ratio may be from the paired one.
	disagreeLimit = 1.15
)

// wantsCheck reports whether the case's pinned samples have yet to be vouched for.
func (b *bench) wantsCheck() bool {
	if b.plan.method != SameCPU && !b.plan.pinned {
		return false
	}
	least := leastChecks
	if b.cost(b.plan) > 2*costlyCall {
		least = 1
	}
	_, pending := b.review()
	return len(b.plain) < least || pending
}

// review compares the same-CPU samples with the plain runs. It returns why
// they are not to be trusted, or whether it is too early to say.
func (b *bench) review() (objection string, pending bool) {
	if b.plan.method != SameCPU || b.Method != "" || len(b.plain) == 0 {
		return "", false
	}
	paired := b.change()
	if len(b.pairs) >= leastChecks && b.collectorSkews(paired) {
		return "the sides load the collector differently, and a plain run hides its work on other cores", false
	}

	// A single plain run is off by 20% on a noisy machine, so one odd figure
	// asks for more runs, and only a significant excess is an objection.
	weigh := func(limit float64, what string, value func(plainCheck) float64) {
		values := make([]float64, len(b.plain))
		for i, c := range b.plain {
			values[i] = value(c)
		}
		median := stats.Median(values)
		switch shift := stats.NewShift(values); {
		case objection != "" || !(math.Abs(median) > limit):
		case shift.P(math.Copysign(limit/2, median)) < 0.01 || len(values) >= 4 && math.Abs(median) > 5*limit && shift.P(0) < 0.2:
			objection = what
		case len(values) < mostChecks:
			pending = true
		}
	}
	for side, name := range sideNames {
		// In the pair, the collector's work is on the benchmark's own clock.
		limit := crowdedLimit
		if b.sides[side].profile.allocates() {
			limit = collectingLimit
		}
		weigh(math.Log(limit), fmt.Sprintf("%s runs at another speed beside the other side than alone (a large working set?)", name),
			func(c plainCheck) float64 { return math.Log(c.pinned.clock(side) / c.alone[side].busy()) })
		weigh(2*blockedLimit, name+" waits now and then (sleep, I/O or a lock)", func(c plainCheck) float64 {
			r := c.alone[side]
			return float64(max(0, r.Wall-r.CPU-c.queued[side])) / float64(max(1, r.Wall))
		})
	}
	weigh(math.Log(disagreeLimit), "plain runs contradicted same-CPU pairing", func(c plainCheck) float64 {
		return math.Log(c.alone[Head].busy()/c.alone[Base].busy()) - paired
	})
	return objection, pending && objection == ""
}

// doubt says why same-CPU samples cannot be taken at their word, if time ran
// out while the plain runs looked odd. A large change that those confirm stands.
func (b *bench) doubt() string {
	if _, pending := b.review(); !pending {
		return ""
	}
	ratios := make([]float64, len(b.plain))
	for i, c := range b.plain {
		ratios[i] = math.Log(c.alone[Head].busy() / c.alone[Base].busy())
	}
	if paired := b.change(); math.Abs(paired) > 0.05 && stats.Median(ratios)/paired > 0.5 {
		return ""
	}
	return "out of time before plain runs had confirmed same-CPU pairing"
}

// collectorSkews reports whether the collector's share of the CPU time differs
// enough between the sides to bend a change of the given log ratio.
func (b *bench) collectorSkews(change float64) bool {
	base, head := &b.sides[Base].profile, &b.sides[Head].profile
	times := make([]float64, len(b.pairs))
	for i, pair := range b.pairs {
		times[i] = pair.clock(Base)
	}
	// The live heaps are alike, or the case would not be here.
	cost := min(base.probe.collection(), head.probe.collection())
	share := func(p profile) float64 {
		p.probe.Collection = cost
		return p.collecting() / stats.Median(times)
	}
	return math.Abs(share(*head)/math.Exp(change)-share(*base)) > max(0.015, math.Abs(change)/3)
}

// scale is the factor that brings pinned times to the level of plain runs, or 0.
func (b *bench) scale() float64 {
	var factors []float64
	for _, c := range b.plain {
		for side, alone := range c.alone {
			if f := float64(alone.Wall) / float64(alone.N) / c.pinned.clock(side); f > 0 && !math.IsInf(f, 0) {
				factors = append(factors, f)
			}
		}
	}
	if len(factors) == 0 {
		return 0
	}
	return stats.Median(factors)
}
