package measure

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/stats"
)

const (
	// hiddenSetup is the timed setup, in iterations, that sizing cannot tell from the loop.
	hiddenSetup = 0.6
	// retestRounds are what a case needs to be decided again.
	retestRounds = 12
)

// ruleOutSetup looks at a case that seems to have changed. Work that a call
// does once weighs more in a short sample than in go test's second. If a change
// in such work could explain the samples, the case starts afresh with longer ones.
func (r *run) ruleOutSetup(b *bench) {
	p, longer := b.longerPlan()
	switch {
	case !longer:
	case retestRounds*b.cost(p) < r.left():
		b.replan(p)
		b.active, b.suspect = true, true
	case !b.active:
		b.notes = append(b.notes, fmt.Sprintf("there was time only for samples with b.N near %d, in which timed setup weighs more than in go test", b.plan.n))
	}
}

func (b *bench) longerPlan() (p plan, longer bool) {
	if p = b.plan; p.exact || len(b.pairs) == 0 {
		return p, false
	}
	base, head := &b.sides[Base].profile, &b.sides[Head].profile
	perOp := min(base.perOp, head.perOp)
	setup := max(hiddenSetup*perOp, math.Abs(float64(head.fixed-base.fixed)))
	// gain is the change of one iteration's time.
	if change := math.Abs(b.change()); change >= 0.005 {
		if gain := math.Expm1(change) * perOp; gain*float64(p.n) < 2*setup {
			p.n = int(math.Ceil(4 * setup / gain))
		}
	}
	// With one iteration, bytes allocated once cannot be told from the loop's.
	if b.plan.n == 1 && !slices.ContainsFunc(b.pairs, pair.allocatesAlike) {
		p.n, p.amortise = max(p.n, 3), true
	}
	// The last step has to reach go test's length.
	if plain := b.plainIterations(); 2*p.n > plain && p.n >= 2*b.plan.n {
		p.n = plain
	}
	p.least, p.length = p.n, max(p.length, time.Duration(float64(p.n)*perOp))
	return p, p.n >= 2*b.plan.n
}

func (p pair) allocatesAlike() bool {
	alike := func(base, head float64) bool { return math.Abs(head-base) <= base/200 }
	base, head := p.sides[Base], p.sides[Head]
	return alike(base.Bytes, head.Bytes) && alike(base.Allocs, head.Allocs)
}

// change is the median log ratio of the sides' times.
func (b *bench) change() float64 {
	ratios := make([]float64, len(b.pairs))
	for i, p := range b.pairs {
		ratios[i] = math.Log(p.clock(Head) / p.clock(Base))
	}
	return stats.Median(ratios)
}
