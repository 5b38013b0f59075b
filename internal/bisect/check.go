package bisect

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/bisect"
	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/bisect/search"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A candidate is a metric that both ends have.
type candidate struct {
	Case compare.Case
	compare.Metric
	primary bool
}

// check measures bad against good, picks the target, and returns its change.
func (b *bisector) check() (total search.Estimate, err error) {
	r, began := b.result, time.Now()
	o := b.between(r.Good, r.Bad, fmt.Sprintf("checking %.7s against %.7s", r.Bad, r.Good))
	o.Budget = (o.Budget + 1) / 2
	found := false
	o.Steer = func(c compare.Case, undecided bool) bool {
		own := b.candidates(c)
		if b.metric != "" && len(own) > 0 {
			undecided = own[0].Verdict == compare.Unsure || own[0].Rounds < 8
		}
		found = found || !undecided && slices.ContainsFunc(own, func(k candidate) bool { return k.Verdict == compare.Worse })
		// Once there is something to search for, a case that is hard to decide only costs time.
		return undecided && len(own) > 0 && (!found || own[0].Rounds < 16)
	}
	a, err := job.AB(b.ctx, o, b.subject)
	if errors.Is(err, job.ErrIdentical) || err == nil && a.Summary.Counts[compare.Unaffected] == len(a.Cases) {
		r.Verdict = compare.Unaffected
		return total, nil
	} else if a == nil || err != nil && !errors.Is(err, job.ErrNothingMeasured) {
		return total, err
	}
	r.Notes = append(r.Notes, a.Notes...)
	all := b.candidates(a.Cases...)
	if len(all) == 0 && a.Summary.Counts[compare.Unmeasured] > 0 && time.Since(began) >= o.Budget {
		return total, errSpent
	} else if len(all) == 0 {
		return total, b.whyNothing(a)
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return slices.Compare(y.rank(), x.rank()) })
	k := all[0]
	b.aimAt(k, a.Cases)
	total, _ = b.target.estimate(k.Case)
	r.Verdict, r.Total = k.Verdict, new(b.target.figure(total))
	r.Benchmark = &bisect.Benchmark{ID: k.Case.ID, Metric: k.Name, Unit: k.Unit}
	b.log(bisect.Measurement{Purpose: search.Check, Base: r.Good, Head: r.Bad, Figure: *r.Total, Rounds: k.Rounds}, began)
	var others []string
	for _, other := range all[1:] {
		if other.Verdict == compare.Worse {
			others = append(others, fmt.Sprintf("%s (%s)", strings.TrimPrefix(other.Case.ID, k.Case.Group+" "), other.Name))
		}
	}
	if len(others) > 5 {
		others = append(others[:4], fmt.Sprintf("%d more", len(others)-4))
	}
	if len(others) > 0 {
		b.note("also worse, and not searched: " + strings.Join(others, ", ") + "; choose with --bench and --metric")
	}
	if r.Verdict == compare.Worse {
		b.tell("following the %s of %s, which is %s", k.Name, strings.TrimPrefix(k.Case.ID, `"" `), b.target.words(*r.Total))
	} else if n := a.Summary.Counts[compare.Unmeasured]; n > 0 {
		r.Verdict = compare.Unsure
		b.note(fmt.Sprintf("the budget ran out before %d of the cases were measured", n))
	}
	return total, nil
}

func (b *bisector) candidates(cases ...compare.Case) (all []candidate) {
	for _, c := range cases {
		primary := true
		for _, m := range c.Metrics {
			if m.Verdict == "" || m.Delta == nil {
				continue
			}
			if b.metric == "" && m.ViewOf == "" || b.metric != "" && (b.metric == m.Name || b.metric == m.Unit) {
				all = append(all, candidate{c, m, primary || b.metric != ""})
			}
			primary = false
		}
	}
	return all
}

// rank puts what got worse first: a primary metric before another, and then the largest change.
// If nothing did, the primary metric that is nearest to it speaks for all.
func (k candidate) rank() []float64 {
	verdict := float64(slices.Index([]compare.Verdict{compare.Same, compare.Better, compare.Unsure, compare.Worse}, k.Verdict))
	primary, size := 0.0, math.Inf(1)
	if k.primary {
		primary = 1
	} else if k.Verdict != compare.Worse {
		verdict = -1
	}
	if k.Improvement != nil {
		size = -*k.Improvement
	} else if k.Unit == units.Bytes {
		size = math.MaxFloat64 // a first allocation says more than its bytes
	}
	return []float64{verdict, primary, size}
}

// whyNothing explains a check in which the two ends have nothing to compare.
func (b *bisector) whyNothing(a *compare.Analysis) error {
	var have []string
	for _, c := range a.Cases {
		for _, m := range c.Metrics {
			if m.Verdict != "" && !slices.Contains(have, m.Name) {
				have = append(have, m.Name)
			}
		}
	}
	if len(have) > 0 && b.metric != "" {
		return fmt.Errorf("%w: no benchmark has the metric %q; there are %s", job.ErrNothingMeasured, b.metric, strings.Join(have, ", "))
	}
	c := a.Cases[max(0, slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Verdict != compare.Unaffected }))]
	if reason := absence(c.Head); reason != "" {
		return fmt.Errorf("%w: %s has no result at the bad commit %.7s: %s", job.ErrNothingMeasured, c.ID, b.result.Bad, reason)
	} else if reason := absence(c.Base); reason != "" {
		return fmt.Errorf("%w: %s has no result at the good commit %.7s: %s", job.ErrNothingMeasured, c.ID, b.result.Good, strings.Join(append([]string{reason}, c.Notes...), "; "))
	}
	return fmt.Errorf("%w: %s: %s", job.ErrNothingMeasured, c.ID, c.Reason)
}

// aimAt sets the target, and narrows the options so that little else is built or run.
func (b *bisector) aimAt(k candidate, cases []compare.Case) {
	m, o := k.Metric, &b.opts
	t := target{Identity: report.Identity{Name: k.Case.Name, Params: k.Case.Params}, metric: m.Name, unit: m.Unit, sign: 1, level: math.Abs(m.Base.Median)}
	t.blanker = o.NewBlanker()
	if m.Direction == report.Higher {
		t.sign = -1
	}
	t.margin = max(m.Threshold*t.level, m.Floor)
	if t.logs = slices.Min(slices.Concat(m.Base.Samples.Value, m.Head.Samples.Value)) > 0; t.logs {
		t.margin = math.Log1p(t.margin / t.level)
	}
	namesake := func(c compare.Case) bool {
		return c.Group != k.Case.Group && engine.KeyOf("", c.Name) == engine.KeyOf("", t.Name)
	}
	if slices.ContainsFunc(cases, namesake) {
		t.Group = k.Case.Group
	}
	b.target = t
	b.subject, o.Bench = b.subject.Only(k.Case, t.Group == "")
}
