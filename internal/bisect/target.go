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
	// Identity has no group if the name alone is enough, so that its package may move.
	report.Identity
	metric, unit string
	// blanker finds the case while it is being measured, when its name still has its secrets.
	blanker *secret.Blanker
	// The search's scale is the log ratio, or the difference where a value may be 0, times sign.
	logs                bool
	sign, level, margin float64
}

func (t target) is(c compare.Case) bool {
	id := report.Identity{Name: c.Name, Params: c.Params}
	if t.Group != "" {
		id.Group = c.Group
	}
	return t.blanker.Becomes(id, t.Identity)
}

func (t target) in(c compare.Case) (m compare.Metric) {
	if i := slices.IndexFunc(c.Metrics, func(m compare.Metric) bool { return m.Name == t.metric }); i >= 0 {
		m = c.Metrics[i]
	}
	return m
}

// lacking says why a side of the target's case has no value.
func (t target) lacking(c compare.Case, side int) string {
	outcome, series := c.Base, t.in(c).Base
	if side == engine.Head {
		outcome, series = c.Head, t.in(c).Head
	}
	if reason := absence(outcome); reason != "" || series != nil || c.Verdict == compare.Unmeasured || absence(c.Base)+absence(c.Head) != "" {
		return reason
	}
	return "the benchmark has no metric " + t.metric
}

// estimate is false for another case, and for one without rounds.
func (t target) estimate(c compare.Case) (e search.Estimate, ok bool) {
	m := t.in(c)
	if !t.is(c) || m.Delta == nil || m.P == nil {
		return e, false
	}
	scaled := func(delta float64) float64 {
		if !t.logs {
			return t.sign * delta
		}
		// A value that has come to 0 since the check has no logarithm.
		return t.sign * math.Log1p(max(-0.999, delta/cmp.Or(math.Abs(m.Base.Median), t.level)))
	}
	e = search.Estimate{Size: scaled(*m.Delta), Low: math.Inf(-1), High: math.Inf(1), P: *m.P, Doubtful: c.Method.Doubt != "" && m.Verdict == compare.Unsure}
	if m.DeltaLow != nil && m.DeltaHigh != nil {
		low, high := scaled(*m.DeltaLow), scaled(*m.DeltaHigh)
		e.Low, e.High = min(low, high), max(low, high)
	}
	base, head := byRound(m.Base.Samples), byRound(m.Head.Samples)
	for _, round := range slices.Sorted(maps.Keys(head)) {
		var differences []float64
		for i := range min(len(base[round]), len(head[round])) {
			d := head[round][i] - base[round][i]
			if t.logs && base[round][i] > 0 {
				d *= cmp.Or(math.Abs(m.Base.Median), t.level) / base[round][i]
			}
			differences = append(differences, scaled(d))
		}
		if round > 0 && len(differences) > 0 {
			e.Rounds = append(e.Rounds, stats.Midmean(differences))
		}
	}
	return e, true
}

func byRound(s *report.Samples) map[uint32][]float64 {
	rounds := map[uint32][]float64{}
	for i := range s.Len() {
		rounds[s.At(i).Round] = append(rounds[s.At(i).Round], s.Value[i])
	}
	return rounds
}

// figure takes an estimate back from the search's scale. Deltas are at good's level.
func (t target) figure(e search.Estimate) (f bisect.Figure) {
	both := func(x float64) (change, delta *float64) {
		if x *= t.sign; t.logs {
			return new(math.Expm1(x)), new(math.Expm1(x) * t.level)
		} else if t.level == 0 {
			return nil, &x
		}
		return new(x / t.level), &x
	}
	if f.Change, f.Delta = both(e.Size); math.IsInf(e.High-e.Low, 0) {
		return f
	}
	if t.sign < 0 {
		e.Low, e.High = e.High, e.Low
	}
	f.Low, f.DeltaLow = both(e.Low)
	f.High, f.DeltaHigh = both(e.High)
	return f
}

func (t target) words(f bisect.Figure) string {
	if f.Change != nil {
		return fmt.Sprintf("%+.1f%%", 100**f.Change)
	}
	return fmt.Sprintf("%+.3g %s", *f.Delta, t.unit)
}
