package history

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/report"
)

// Options are the settings of Find. The zero value has the defaults, and no gate.
type Options struct {
	// Threshold, Metrics and Thresholds say which changes matter, as in a compare.Policy.
	// Where none sets a threshold, it is 2%, and smaller steps that stand clear of the noise are listed as "moved".
	Threshold  float64
	Metrics    map[string]compare.MetricRule
	Thresholds []compare.CaseThreshold
	// FailOn has what fails the gate unless it is acknowledged: "worse" steps that are sure,
	// those and the "provisional" ones, or a "drift" for the worse. "none" stands alone.
	FailOn []string
	// Since leaves only the findings after that commit to the gate, and Last only those in as many of the
	// latest commits. Both need FailOn.
	Since string
	Last  int
}

// Find finds the steps and drifts of every series, and how it stands after them. A history without values is an error.
func Find(h *History, opts Options) (*Changes, error) {
	if h == nil || !slices.ContainsFunc(h.Series, func(s Series) bool { return len(s.Values) > 0 }) {
		return nil, errors.New("the history has no values")
	}
	rules, err := opts.rules(h.Series)
	if err != nil {
		return nil, err
	}
	acks, err := placeAcknowledgements(h)
	if err != nil {
		return nil, err
	}
	gate, err := newGate(h, opts)
	if err != nil {
		return nil, err
	}
	c := &Changes{Kind: "tare.changes", SchemaVersion: 1, Series: make([]Findings, len(h.Series))}
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i := range h.Series {
		work.Go(func() error {
			s := &h.Series[i]
			if err := s.check(len(h.Commits)); err != nil {
				return fmt.Errorf("%w: the series %q %w", report.ErrStructure, s.Name, err)
			}
			c.Series[i] = s.find(h.Commits, rules[i])
			return nil
		})
	}
	if err := work.Wait(); err != nil {
		return nil, err
	}
	deferToRatios(h, c.Series)
	acks.settle(h, c.Series)
	for i := range h.Series {
		acks.mark(&h.Series[i], &c.Series[i], rules[i].Limits)
	}
	stand(h, c.Series, rules, acks)
	c.Groups, c.Gate = groups(h, c.Series), gate.judge(h, c.Series)
	c.Notes = guessNotes(c.Series)
	if h.Table {
		for i := range c.Series {
			c.Series[i].countRows(h.Series[i].At)
		}
	}
	return c, nil
}

// A rule says how one series is judged.
type rule struct {
	steps.Limits
	direction report.Direction
	guess     report.Guess
}

// rules has a policy settle each series' limits, so that they are the same as in a comparison.
func (o Options) rules(series []Series) ([]rule, error) {
	c := &compare.Comparison{Cases: make([]compare.Case, len(series))}
	for i, s := range series {
		c.Cases[i] = compare.Case{
			Group: s.Benchmark.Group, Name: s.Benchmark.Name, Head: &compare.Outcome{Status: report.Measured},
			Metrics: []compare.Metric{{Name: s.Metric, Unit: s.Unit, Direction: cmp.Or(s.Direction, report.Lower)}},
		}
	}
	const unset = math.SmallestNonzeroFloat64
	a, err := compare.Policy{Threshold: cmp.Or(o.Threshold, unset), Metrics: o.Metrics, Thresholds: o.Thresholds}.Apply(c)
	if err != nil {
		return nil, err
	}
	rules := make([]rule, len(series))
	for i := range rules {
		m := a.Cases[i].Metrics[0]
		rules[i] = rule{steps.Limits{Threshold: m.Threshold, Floor: m.Floor}, m.Direction, series[i].guess(o.Metrics)}
		if m.Threshold == unset {
			rules[i].Threshold, rules[i].Minor = compare.DefaultThreshold, true
		}
	}
	return rules, nil
}

func (s *Series) check(commits int) error {
	if len(s.At) != len(s.Values) {
		return fmt.Errorf("has %d values at %d commits", len(s.Values), len(s.At))
	}
	for i, at := range s.At {
		if at < 0 || int(at) >= commits || i > 0 && at <= s.At[i-1] {
			return errors.New("does not follow the history's commits")
		} else if v := s.Values[i]; math.IsNaN(v) || math.IsInf(v, 0) {
			return fmt.Errorf("has the value %v", v)
		}
	}
	for i, pin := range s.Pins {
		if pin.Index < 0 || pin.Index > len(s.Values) || i > 0 && pin.Index < s.Pins[i-1].Index {
			return errors.New("has pins that do not follow its points")
		}
	}
	return nil
}

// find searches between each two pins, since values with different bases cannot be compared.
func (s *Series) find(commits []Commit, r rule) Findings {
	f := Findings{Name: s.Name, Key: s.Key, Direction: r.direction, Guess: r.guess, Changes: []Step{}, Pins: s.Pins}
	shift := func(from, to int, before, after float64) Shift {
		shift := Shift{Before: before, After: after, Verdict: "better", From: commits[s.At[from]].ID, To: commits[s.At[to]].ID}
		shift.Change = relative(before, after)
		if reached := s.limits(r.Limits, to).Reached(before, after); r.direction == report.None || !reached {
			shift.Verdict = "moved"
			shift.Undirected = reached && r.guess == report.Doubtful && !s.Secondary
		} else if (after > before) == (r.direction == report.Lower) {
			shift.Verdict = "worse"
		}
		return shift
	}
	start := 0
	for _, next := range append(slices.Clip(s.Pins), Pin{Index: len(s.Values)}) {
		found, drifts := steps.Find(s.Values[start:next.Index], s.limits(r.Limits, start))
		for _, step := range found {
			i := start + step.Index
			// Once the pin has moved, no more points will come to wait for.
			provisional := step.Provisional && next.Index == len(s.Values)
			f.Changes = append(f.Changes, Step{Index: i, Shift: shift(i-1, i, step.Before, step.After), Provisional: provisional})
		}
		for _, d := range drifts {
			from, to := start+d.Start, start+d.End
			f.Drifts = append(f.Drifts, Drift{Start: from, End: to, Shift: shift(from, to, d.Before, d.After)})
		}
		start = next.Index
	}
	return f
}

// countRows turns the indexes of points into those of a table's rows.
func (f *Findings) countRows(at []int32) {
	for i := range f.Changes {
		f.Changes[i].Index = int(at[f.Changes[i].Index])
	}
	for i, d := range f.Drifts {
		f.Drifts[i].Start, f.Drifts[i].End = int(at[d.Start]), int(at[d.End])
	}
}

// groups explains all steps with as few commits as it can. Each group's range is what its steps' ranges share.
func groups(h *History, found []Findings) []Group {
	type span struct {
		Member
		from, to int32
	}
	var spans []span
	for i, f := range found {
		for k, step := range f.Changes {
			spans = append(spans, span{Member{i, k}, h.Series[i].At[step.Index-1], h.Series[i].At[step.Index]})
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.from, a.from) })
	groups := []Group{}
	var from, to int32
	for _, s := range spans {
		if len(groups) == 0 || s.to <= from {
			groups, from, to = append(groups, Group{From: h.Commits[s.from]}), s.from, s.to
		}
		g := &groups[len(groups)-1]
		to = min(to, s.to)
		g.To, g.Steps = h.Commits[to], append(g.Steps, s.Member)
	}
	return groups
}
