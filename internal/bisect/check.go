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
	"github.com/tare-bench/tare/internal/job"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

const (
	// namedRounds is the least that a metric gets which the user has named, however soon its case is decided.
	namedRounds = 8
	// rivalRounds is the most that a case gets once another is known to be worse. More would only cost time.
	rivalRounds = 16
	// mostOthers keeps the note on what else got worse to a line or two.
	mostOthers = 5
)

// A candidate is a metric that both ends have, and that the search could follow.
type candidate struct {
	Case compare.Case
	compare.Metric
	primary bool
}

func (k candidate) isWorse() bool { return k.Verdict == compare.Worse }

// checkEnds measures bad against good, picks the target, and returns its change.
func (b *bisector) checkEnds() (total search.Estimate, err error) {
	r := b.result
	began := time.Now()
	s := b.between(r.Good, r.Bad, fmt.Sprintf("checking %.7s against %.7s", r.Bad, r.Good))
	s.Budget = (s.Budget + 1) / 2
	s.Steer = b.steerCheck()
	a, err := job.AB(b.ctx, s, b.subject)
	if errors.Is(err, job.ErrIdentical) || err == nil && a.Summary.Counts[compare.Unaffected] == len(a.Cases) {
		r.Verdict = compare.Unaffected
		return total, nil
	}
	if a == nil || err != nil && !errors.Is(err, job.ErrNothingMeasured) {
		return total, err
	}
	r.Notes = append(r.Notes, a.Notes...)
	unmeasured := a.Summary.Counts[compare.Unmeasured]
	all := b.candidates(a.Cases...)
	if len(all) == 0 && unmeasured > 0 && time.Since(began) >= s.Budget {
		return total, errSpent
	}
	if len(all) == 0 {
		return total, fmt.Errorf("%w: %s", job.ErrNothingMeasured, b.whyNoCandidate(a.Cases))
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return slices.Compare(y.rank(), x.rank()) })
	k := all[0]
	b.target = newTarget(k, a.Cases, b.settings.NewBlanker())
	b.subject, b.settings.Bench = b.subject.Only(k.Case, b.target.group == "")

	total, _ = b.target.estimate(k.Case)
	r.Verdict = k.Verdict
	r.Total = new(b.target.figure(total))
	r.Benchmark = &bisect.Benchmark{ID: k.Case.ID, Metric: k.Name, Unit: k.Unit}
	b.log(began, bisect.Check, r.Good, r.Bad, *r.Total, k.Rounds)
	b.noteOthers(all[1:], k.Case.Group)
	if k.isWorse() {
		name := strings.TrimPrefix(k.Case.ID, `"" `) // a case without a group
		b.tell("following the %s of %s, which is %s", k.Name, name, b.target.words(*r.Total))
	} else if unmeasured > 0 {
		r.Verdict = compare.Unsure
		b.result.Notes.Addf(report.LeftOut, "the budget ran out before %d of the cases were measured", unmeasured)
	}
	return total, nil
}

// steerCheck is the stopping rule for the ends.
func (b *bisector) steerCheck() func(c compare.Case, undecided bool) bool {
	foundWorse := false
	return func(c compare.Case, undecided bool) bool {
		own := b.candidates(c)
		if len(own) == 0 {
			return false
		}
		if b.metric != "" {
			undecided = own[0].Verdict == compare.Unsure || own[0].Rounds < namedRounds
		}
		if !undecided && slices.ContainsFunc(own, candidate.isWorse) {
			foundWorse = true
		}
		return undecided && (!foundWorse || own[0].Rounds < rivalRounds)
	}
}

func (b *bisector) candidates(cases ...compare.Case) (all []candidate) {
	for _, c := range cases {
		first := true
		for _, m := range c.Metrics {
			if m.Verdict == "" || m.Delta == nil {
				continue
			}
			named := b.metric != "" && (b.metric == m.Name || b.metric == m.Unit)
			if named || b.metric == "" && m.ViewOf == "" {
				all = append(all, candidate{Case: c, Metric: m, primary: first || named})
			}
			first = false
		}
	}
	return all
}

// rank puts what got worse first: a primary metric before another, and then the largest change.
// If nothing did, the primary metric that is nearest to it speaks for all.
func (k candidate) rank() []float64 {
	verdict := slices.Index([]compare.Verdict{compare.Same, compare.Better, compare.Unsure, compare.Worse}, k.Verdict)
	primary := 0.0
	if k.primary {
		primary = 1
	} else if !k.isWorse() {
		verdict = -1
	}
	size := math.Inf(1) // of a change from 0
	if k.Improvement != nil {
		size = -*k.Improvement
	} else if k.Unit == units.Bytes {
		size = math.MaxFloat64 // a first allocation says more than its bytes
	}
	return []float64{float64(verdict), primary, size}
}

// noteOthers names what got worse beside the target, which is in group.
func (b *bisector) noteOthers(others []candidate, group string) {
	var names []string
	for _, k := range others {
		if k.isWorse() {
			names = append(names, fmt.Sprintf("%s (%s)", strings.TrimPrefix(k.Case.ID, group+" "), k.Name))
		}
	}
	if len(names) > mostOthers {
		names = append(names[:mostOthers-1], fmt.Sprintf("%d more", len(names)-mostOthers+1))
	}
	if len(names) > 0 {
		b.result.Notes.Addf(report.LeftOut, "also worse, and not searched: %s; choose with --bench and --metric",
			strings.Join(names, ", "))
	}
}

// whyNoCandidate explains a check in which the two ends have nothing to compare.
func (b *bisector) whyNoCandidate(cases []compare.Case) string {
	var metrics []string
	for _, c := range cases {
		for _, m := range c.Metrics {
			if m.Verdict != "" && !slices.Contains(metrics, m.Name) {
				metrics = append(metrics, m.Name)
			}
		}
	}
	affected := slices.IndexFunc(cases, func(c compare.Case) bool { return c.Verdict != compare.Unaffected })
	c := cases[max(0, affected)]
	switch {
	case len(metrics) > 0 && b.metric != "":
		return fmt.Sprintf("no benchmark has the metric %q; there are %s", b.metric, strings.Join(metrics, ", "))
	case whyNoResult(c.Head) != "":
		return fmt.Sprintf("%s has no result at the bad commit %.7s: %s", c.ID, b.result.Bad, whyNoResult(c.Head))
	case whyNoResult(c.Base) != "":
		reasons := strings.Join(append([]string{whyNoResult(c.Base)}, c.Notes.Texts()...), "; ")
		return fmt.Sprintf("%s has no result at the good commit %.7s: %s", c.ID, b.result.Good, reasons)
	}
	return c.ID + ": " + c.Reason
}
