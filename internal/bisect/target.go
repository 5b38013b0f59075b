package bisect

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/bisect/search"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// A target is the metric of the case that a search follows.
type target struct {
	// group is empty if the name alone is enough, so that the case's package may move.
	group, name string
	params      map[string]string
	// aliases has the case's full names so far, if they differ between commits. They then
	// hold a value from the code, and each pair of commits passes the identity on.
	aliases []string
	// blanker finds the case while it is being measured, when its name still has its secrets.
	blanker *secret.Blanker

	metric, unit string
	// The search's scale is the log ratio, or the difference where a value may be 0, times sign.
	logarithmic bool
	sign        float64
	// atGood is the metric's size at the good commit. margin is the least change that matters, on the search's scale.
	atGood, margin float64
}

// newTarget takes the chosen candidate, and all cases that were measured beside it.
func newTarget(k candidate, cases []compare.Case, blanker *secret.Blanker) target {
	t := target{
		name: k.Case.Name, params: k.Case.Params, blanker: blanker,
		metric: k.Name, unit: k.Unit, sign: 1, atGood: math.Abs(k.Base.Median),
		logarithmic: slices.Min(slices.Concat(k.Base.Samples.Value, k.Head.Samples.Value)) > 0,
	}
	if k.Direction == report.Higher {
		t.sign = -1
	}
	t.margin = max(k.Threshold*t.atGood, k.Floor)
	if t.logarithmic {
		t.margin = math.Log1p(t.margin / t.atGood)
	}
	namesake := func(c compare.Case) bool {
		return c.Group != k.Case.Group && engine.KeyOf("", c.Name) == engine.KeyOf("", t.name)
	}
	if slices.ContainsFunc(cases, namesake) {
		t.group = k.Case.Group
	}
	t.learnNames(k.Case)
	return t
}

// learnNames takes a measurement of the target.
func (t *target) learnNames(c compare.Case) {
	if c.Base.Source != c.Head.Source {
		t.aliases = append(t.aliases, c.Base.Source, c.Head.Source)
	}
}

func (t target) is(c compare.Case) bool {
	if t.group == "" {
		c.Group = ""
	}
	named := func(name, wanted string) bool {
		return t.blanker.Becomes(report.Identity{Group: c.Group, Name: name, Params: c.Params},
			report.Identity{Group: t.group, Name: wanted, Params: t.params})
	}
	isAlias := func(alias string) bool {
		return c.Base != nil && named(c.Base.Source, alias) || c.Head != nil && named(c.Head.Source, alias)
	}
	return named(c.Name, t.name) || slices.ContainsFunc(t.aliases, isAlias)
}

func (t target) metricIn(c compare.Case) (m compare.Metric) {
	if i := slices.IndexFunc(c.Metrics, func(m compare.Metric) bool { return m.Name == t.metric }); i >= 0 {
		m = c.Metrics[i]
	}
	return m
}

// scaled puts the difference from a value on the search's scale.
func (t target) scaled(delta, from float64) float64 {
	if !t.logarithmic {
		return t.sign * delta
	}
	// A value that has come to 0 since the check has no logarithm.
	const nearlyAll = -0.999
	return t.sign * math.Log1p(max(nearlyAll, delta/from))
}

// estimate is false for another case, and for one without rounds.
func (t target) estimate(c compare.Case) (e search.Estimate, ok bool) {
	m := t.metricIn(c)
	if !t.is(c) || m.Delta == nil || m.P == nil {
		return e, false
	}
	median := cmp.Or(math.Abs(m.Base.Median), t.atGood)
	e = search.Estimate{
		Size: t.scaled(*m.Delta, median), Low: math.Inf(-1), High: math.Inf(1), P: *m.P,
		Doubtful: c.Method.Doubt != "" && m.Verdict == compare.Unsure,
	}
	if m.DeltaLow != nil && m.DeltaHigh != nil {
		low, high := t.scaled(*m.DeltaLow, median), t.scaled(*m.DeltaHigh, median)
		e.Low, e.High = min(low, high), max(low, high)
	}
	base, head := byRound(m.Base.Samples), byRound(m.Head.Samples)
	for _, round := range slices.Sorted(maps.Keys(head)) {
		var differences []float64
		for i := range min(len(base[round]), len(head[round])) {
			from := base[round][i]
			if from <= 0 {
				from = median
			}
			differences = append(differences, t.scaled(head[round][i]-base[round][i], from))
		}
		// Round 0 has the samples that are not paired.
		if round > 0 && len(differences) > 0 {
			e.Rounds = append(e.Rounds, stats.Midmean(differences))
		}
	}
	return e, true
}

func byRound(s *report.Samples) map[uint32][]float64 {
	rounds := map[uint32][]float64{}
	for i := range s.Len() {
		sample := s.At(i)
		rounds[sample.Round] = append(rounds[sample.Round], sample.Value)
	}
	return rounds
}

// unscaled takes a change back from the search's scale: as a fraction, if it has one, and in the metric's unit.
func (t target) unscaled(x float64) (change, delta *float64) {
	x *= t.sign
	switch {
	case t.logarithmic:
		return new(math.Expm1(x)), new(math.Expm1(x) * t.atGood)
	case t.atGood == 0:
		return nil, &x
	}
	return new(x / t.atGood), &x
}

func (t target) figure(e search.Estimate) (f bisect.Figure) {
	f.Change, f.Delta = t.unscaled(e.Size)
	if math.IsInf(e.High-e.Low, 0) {
		return f
	}
	if t.sign < 0 {
		e.Low, e.High = e.High, e.Low
	}
	f.Low, f.DeltaLow = t.unscaled(e.Low)
	f.High, f.DeltaHigh = t.unscaled(e.High)
	return f
}

func (t target) words(f bisect.Figure) string {
	if f.Change != nil {
		return fmt.Sprintf("%+.1f%%", 100**f.Change)
	}
	return fmt.Sprintf("%+.3g %s", *f.Delta, t.unit)
}
