package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// mostNamed is how many cases a line of the conclusion names. The table has them all.
const mostNamed = 5

// firstFew joins as many items as a line can take, and counts the rest.
func firstFew(items []string, separator string) string {
	if more := len(items) - mostNamed; more > 0 {
		items = append(slices.Clone(items[:mostNamed]), fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, separator)
}

// boundClause is what a pass has shown, for the end of its headline. It is empty without a bound.
func boundClause(a *compare.Analysis) string {
	if outcome(a) == "UNSURE" && !a.Gate.Inconclusive {
		return openClause(a)
	}
	if !a.Gate.Passed || a.Gate.Inconclusive || a.Gate.Bound == nil {
		return ""
	}
	which := "affected benchmark"
	if a.Design != compare.Paired {
		which = "compared benchmark"
	}
	if slices.ContainsFunc(a.Cases, func(c compare.Case) bool { return c.Accepted || whyUnchecked(c) != "" }) {
		which = "other " + which
	}
	if slices.ContainsFunc(a.Cases, func(c compare.Case) bool { return !report.Gates(c.Tags) }) {
		which += " in the gate"
	}
	return fmt.Sprintf("; no %s is more than %s worse", which, upperPercent(*a.Gate.Bound))
}

// upperPercent rounds up, so that a bound stays true.
func upperPercent(fraction float64) string {
	if fraction >= 1 {
		return fmt.Sprintf("%.0f%%", math.Ceil(100*fraction-1e-6))
	}
	return fmt.Sprintf("%g%%", max(0, math.Ceil(1000*fraction-1e-6))/10)
}

func settingPercent(fraction float64) string { return fmt.Sprintf("%g%%", float32(100*fraction)) }

// inconclusiveLines say what a run has left open, and what would mend that.
func inconclusiveLines(a *compare.Analysis) []string {
	if !a.Gate.Inconclusive || a.Design != compare.Paired || interrupted(a) {
		return nil
	}
	unmeasured, unproved := 0, 0
	for _, c := range a.Cases {
		switch {
		case !report.Gates(c.Tags):
		case c.Verdict == compare.Unmeasured:
			unmeasured++
		case c.Unproved != "":
			unproved++
		}
	}
	var open []string
	if unmeasured > 0 {
		open = append(open, count(unmeasured, "benchmark")+" got no interval")
	}
	if unproved > 0 {
		open = append(open, fmt.Sprintf("%s came out worse than the tolerance of %s without proof",
			count(unproved, "benchmark"), settingPercent(a.Policy.Tolerance)))
	}
	if len(open) == 0 {
		return nil
	}
	lead := "A slowdown cannot be ruled out, since "
	if a.Gate.Passed {
		lead = "The run is inconclusive, which --fail-on lets pass, since "
	}
	return []string{lead + strings.Join(open, ", and ") + ".", remedy(a)}
}

// remedy names a budget that should conclude the run, and the shards that would do so in the present one.
func remedy(a *compare.Analysis) string {
	r := a.Run
	if r == nil {
		return "To conclude, measure again with a larger --budget."
	}
	budget := max(1, cmp.Or(r.BudgetSeconds, r.Seconds))
	// The projection is rough, and a second inconclusive run costs more than time to spare.
	needed := max(2*budget, budget+1.5*a.Summary.SecondsToConclude)
	advice := "run tare ab again with --budget " + Duration(roundUp(seconds(needed)))
	shards := max(1, r.Merged) * int(math.Ceil(min(needed/budget, 1e6)))
	// Shards are dealt whole top-level benchmarks, and one shard cannot know the needs of the rest.
	if r.Shard == nil && shards <= r.Benchmarks {
		advice += fmt.Sprintf(", or in %d shards (--shard I/%[1]d) with --budget %s each",
			shards, Duration(roundUp(seconds(budget))))
	}
	if r.Seconds < budget/2 {
		return "The notes say why. If time was short, " + advice + "."
	}
	return "To conclude, " + advice + "."
}

// roundUp gives a time that is easy to type.
func roundUp(d time.Duration) time.Duration {
	step := time.Second
	if d > 2*time.Minute {
		step = time.Minute
	} else if d > 20*time.Second {
		step = 10 * time.Second
	}
	return (d + step - 1).Truncate(step)
}

// noisyLine names the cases that pass with a bound of their own beyond the tolerance, the widest first.
func noisyLine(a *compare.Analysis) string {
	// An analysis without a tolerance was saved before there were bounds.
	if a.Design != compare.Paired || a.Policy.Tolerance == 0 {
		return ""
	}
	var noisy []compare.Case
	for _, c := range a.Cases {
		if c.Verdict != compare.Unsure || c.Inconclusive() || !report.Gates(c.Tags) {
			continue
		}
		if bound := c.Bound(); bound != nil && *bound > max(a.Policy.Tolerance, c.Metrics[0].Threshold) {
			noisy = append(noisy, c)
		}
	}
	if len(noisy) == 0 {
		return ""
	}
	slices.SortStableFunc(noisy, func(x, y compare.Case) int { return cmp.Compare(*y.Bound(), *x.Bound()) })
	name := new(table).namer(tabled(a.Cases))
	var named []string
	for _, c := range noisy {
		prefix, params := name(c)
		named = append(named, fmt.Sprintf("%s (up to %s worse)", prefix+c.Name+params, upperPercent(*c.Bound())))
	}
	tolerance := settingPercent(a.Policy.Tolerance)
	return fmt.Sprintf("Too noisy to bound within %s: %s.", tolerance, firstFew(named, ", "))
}
