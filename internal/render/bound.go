package render

// This file says how much of a slowdown a run has left open.

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tare-bench/tare/compare"
)

// boundClause is what a pass has shown. It is empty without a bound.
func (d *digest) boundClause() string {
	if d.Gate.Bound == nil {
		return ""
	}
	// The gate's bound is of the primary metrics, and would seem to deny that another has got worse.
	letPass := func(e entry) bool { return e.Verdict == compare.Worse && e.gates() && !e.Accepted }
	if slices.ContainsFunc(d.entries, letPass) {
		return d.restClause()
	}
	which := "affected benchmark"
	if d.Design != compare.Paired {
		which = "compared benchmark"
	}
	if slices.ContainsFunc(d.entries, func(e entry) bool { return e.Accepted || whyUnchecked(e.Case) != "" }) {
		which = "other " + which
	}
	if slices.ContainsFunc(d.entries, func(e entry) bool { return !e.gates() }) {
		which += " in the gate"
	}
	return noneWorse(which, *d.Gate.Bound)
}

func noneWorse(which string, bound float64) string {
	if bound <= 0 {
		return fmt.Sprintf("no %s got worse", which)
	}
	return fmt.Sprintf("no %s is more than %s worse", which, upperPercent(bound))
}

// restClause is the bound of the cases that do not fail the gate. It is empty if there are none.
func (d *digest) restClause() string {
	var bound float64
	var bounded, open, doubted int
	for _, e := range d.entries {
		compared := slices.Contains([]compare.Verdict{compare.Unsure, compare.Better, compare.Same}, e.Verdict)
		switch {
		case !e.gates(), e.standing == refused:
		case e.standing == unmeasured, e.standing == unproved, compared && e.Bound() == nil:
			open++
		case compared && d.Design != compare.Paired && d.furtherLooksWorse(e):
			doubted++
		case compared:
			bound = max(bound, *e.Bound())
			bounded++
		}
	}
	where := ""
	if slices.ContainsFunc(d.entries, func(e entry) bool { return !e.gates() }) {
		where = " in the gate"
	}
	switch {
	case open > 0 && d.Design != compare.Paired:
		return fmt.Sprintf("for %d more, no size of slowdown is ruled out", open)
	case open > 0:
		return fmt.Sprintf("%d more got too few rounds to tell", open)
	case doubted > 0:
		return fmt.Sprintf("in %d more, a further metric may be worse", doubted)
	case bounded > 0 && len(d.withStanding(regressed)) > 1:
		// The headline names only the worst, and the bound must not seem to cover all but that one.
		return fmt.Sprintf("besides those %d, %s", d.Summary.Counts[compare.Worse], noneWorse("benchmark"+where, bound))
	case bounded > 0:
		return noneWorse("other"+where, bound)
	}
	return ""
}

// upperPercent rounds up, so that a bound stays true.
func upperPercent(fraction float64) string {
	if fraction >= 1 {
		return fmt.Sprintf("%.0f%%", math.Ceil(100*fraction-1e-6))
	}
	return fmt.Sprintf("%g%%", max(0, math.Ceil(1000*fraction-1e-6))/10)
}

// upperFactor is factor, rounded up.
func upperFactor(fraction float64) string {
	if ratio := 1 + fraction; ratio < 9.9 {
		return factor(math.Ceil(10*ratio)/10 - 1)
	}
	return factor(math.Ceil(fraction))
}

func settingPercent(fraction float64) string { return fmt.Sprintf("%g%%", float32(100*fraction)) }

// tooNoisy returns the cases that pass with a bound of their own beyond the tolerance, the widest first.
func (d *digest) tooNoisy() []entry {
	// An analysis without a tolerance was saved before there were bounds.
	if d.Design != compare.Paired || d.Policy.Tolerance == 0 {
		return nil
	}
	noisy := d.where(func(e entry) bool {
		if e.Verdict != compare.Unsure || e.Inconclusive() || !e.gates() {
			return false
		}
		bound := e.Bound()
		return bound != nil && *bound > max(d.Policy.Tolerance, e.Metrics[0].Threshold)
	})
	slices.SortStableFunc(noisy, func(x, y entry) int { return cmp.Compare(*y.Bound(), *x.Bound()) })
	return noisy
}
