package compare_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

var together = report.Context{Pairing: "test"}

// metric has twelve rounds, which cycle through values.
func metric(unit string, values ...float64) report.Metric {
	m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
	for round := range 12 {
		m.Samples.Add(report.Sample{Value: values[round%len(values)], Round: uint32(round + 1)})
	}
	return m
}

func measured(metrics ...report.Metric) report.Case {
	return report.Case{
		Identity: report.Identity{Group: "example.org/m/codec", Name: "Decode/big"}, Status: report.Measured,
		Method: report.Method{Name: "same_cpu"}, Metrics: metrics,
	}
}

func timed(values ...float64) report.Case { return measured(metric(units.Time, values...)) }

func comparison(t testing.TB, base, head []report.Case) *compare.Comparison {
	t.Helper()
	c, err := compare.Compare(report.New(together, base...), report.New(together, head...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func analyse(t testing.TB, p compare.Policy, base, head []report.Case) *compare.Analysis {
	t.Helper()
	a, err := p.Apply(comparison(t, base, head))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func judge(t testing.TB, p compare.Policy, base, head report.Case) (compare.Case, compare.Gate) {
	t.Helper()
	a := analyse(t, p, []report.Case{base}, []report.Case{head})
	if _, err := json.Marshal(a); err != nil {
		t.Fatal(err) // as for a NaN
	}
	return a.Cases[0], a.Gate
}

func TestVerdicts(t *testing.T) {
	with := func(unit string, values ...float64) report.Case {
		return measured(metric(units.Time, 100), metric(unit, values...))
	}
	for name, c := range map[string]struct {
		base, head report.Case
		want       compare.Verdict
	}{
		"slower":                        {timed(100, 200), timed(105, 211), compare.Worse},
		"faster":                        {timed(100, 200), timed(95, 189), compare.Better},
		"exactly the threshold":         {timed(100), timed(102), compare.Worse},
		"real but small":                {timed(100), timed(101), compare.Same},
		"noisy":                         {timed(100), timed(90, 115, 104), compare.Unsure},
		"a first allocation":            {with(units.Allocs, 0), with(units.Allocs, 1), compare.Worse},
		"never an allocation":           {with(units.Allocs, 0), with(units.Allocs, 0), compare.Same},
		"allocations below the floor":   {with(units.Allocs, 0.9), with(units.Allocs, 1), compare.Same},
		"bytes below the floor":         {with(units.Bytes, 0, 1), with(units.Bytes, 3), compare.Same},
		"fewer bytes, the same time":    {with(units.Bytes, 64), with(units.Bytes, 0), compare.Same},
		"a lower rate":                  {with("rows/s", 1000), with("rows/s", 700), compare.Worse},
		"an unknown unit does not gate": {with("hits/op", 1), with("hits/op", 9), compare.Same},
		"negative values":               {with("skew-ns", -10), with("skew-ns", -5), compare.Worse},
	} {
		if got, gate := judge(t, compare.Policy{}, c.base, c.head); got.Verdict != c.want || gate.Passed != (c.want != compare.Worse) {
			t.Errorf("%s: %s with gate %v, want %s", name, got.Verdict, gate, c.want)
		}
	}
}

func TestChangeIsNotFlippedByDirection(t *testing.T) {
	c, _ := judge(t, compare.Policy{}, measured(metric("rows/s", 1000)), measured(metric("rows/s", 700)))
	if m := c.Metrics[0]; math.Abs(*m.Change+0.3) > 1e-9 || math.Abs(*m.Improvement+0.3) > 1e-9 {
		t.Errorf("change %v, improvement %v, want -0.3 for both", *m.Change, *m.Improvement)
	}
}

func TestUnitsAreConvertedOrNotCompared(t *testing.T) {
	in := func(unit string, value float64) report.Case { return measured(metric(unit, value)) }
	if c, _ := judge(t, compare.Policy{}, in("us/op", 990), in("ms/op", 1.01)); math.Abs(*c.Metrics[0].Change-0.0202) > 1e-4 {
		t.Errorf("990 us to 1.01 ms is %v", *c.Metrics[0].Change)
	}
	c, _ := judge(t, compare.Policy{}, in("ops/s", 1000), in("ms/op", 1))
	if c.Verdict != compare.Unsure || len(c.Metrics) != 2 || c.Metrics[0].Change != nil || c.Metrics[0].Base != nil {
		t.Errorf("a rate was compared with a time: %+v", c)
	}
}

func TestRiseFromZero(t *testing.T) {
	c, _ := judge(t, compare.Policy{}, measured(metric(units.Allocs, 0)), measured(metric(units.Allocs, 1)))
	if m := c.Metrics[0]; m.Change != nil || m.Low != nil || *m.Delta != 1 {
		t.Errorf("want no change and a delta of 1, got %+v", m)
	}
	printed := func(bytes, allocs float64) report.Case {
		count := metric(units.Allocs, allocs)
		count.Truncated = true
		return measured(metric(units.Time, 100), metric(units.Bytes, bytes), count)
	}
	if c, _ := judge(t, compare.Policy{}, printed(57, 0), printed(64, 1)); c.Verdict != compare.Same {
		t.Errorf("0.9 to 1 allocations, printed as 0 and 1, is %s", c.Verdict)
	}
	if c, _ := judge(t, compare.Policy{}, printed(0, 0), printed(4, 1)); c.Verdict != compare.Worse {
		t.Errorf("a first small allocation is %s", c.Verdict)
	}
}

func TestTwoViewsAreOneTest(t *testing.T) {
	side := func(ns float64) report.Case {
		rate := metric(units.Throughput, 1000/ns)
		rate.ViewOf = "time"
		return measured(metric(units.Time, ns), rate)
	}
	c, gate := judge(t, compare.Policy{}, side(100), side(200))
	if len(gate.Reasons) != 1 || c.Metrics[0].ErrorShare != compare.FalseAlarmRate || c.Metrics[1].Verdict != compare.Worse {
		t.Errorf("gate %v, metrics %+v", gate, c.Metrics)
	}
}

func TestPairsOfOneRoundCountOnce(t *testing.T) {
	base, head := timed(100), timed(150)
	for _, c := range []report.Case{base, head} {
		for i := range c.Metrics[0].Samples.Round {
			c.Metrics[0].Samples.Round[i] = uint32(1 + i/6)
		}
	}
	if c, _ := judge(t, compare.Policy{}, base, head); c.Verdict != compare.Unmeasured || c.Metrics[0].Rounds != 2 {
		t.Errorf("two layouts gave %s: %s", c.Verdict, c.Reason)
	}
}

func TestCasesWithoutAResult(t *testing.T) {
	side := func(status report.Status) []report.Case {
		if c := timed(1); status != "" {
			c.Status = status
			return []report.Case{c}
		}
		return nil
	}
	for _, c := range []struct {
		base, head report.Status
		want       compare.Verdict
		passes     bool
	}{
		{"", report.Measured, compare.Added, true},
		{report.Measured, "", compare.Removed, true},
		{report.Failed, report.Measured, compare.Added, true},
		{report.Skipped, report.Measured, compare.Added, true},
		{report.Measured, report.Failed, compare.Failed, false},
		{"", report.Failed, compare.Failed, false},
		{report.Failed, report.Failed, compare.Failed, true},
		{report.Measured, report.Skipped, compare.Skipped, false},
		{report.Skipped, report.Skipped, compare.Skipped, true},
		{report.Unmeasured, report.Measured, compare.Unmeasured, false},
	} {
		if a := analyse(t, compare.Policy{}, side(c.base), side(c.head)); a.Cases[0].Verdict != c.want || a.Gate.Passed != c.passes {
			t.Errorf("%q to %q: %s, gate %v", c.base, c.head, a.Cases[0].Verdict, a.Gate)
		}
	}
}

func TestPolicy(t *testing.T) {
	type rules = map[string]compare.MetricRule
	pick := func(group, name, metric string) compare.Selector {
		return compare.Selector{Group: group, Name: name, Metric: metric}
	}
	limit := func(s compare.Selector) compare.Policy {
		return compare.Policy{Thresholds: []compare.CaseThreshold{{Selector: s, Threshold: 0.2}}}
	}
	accept := func(s compare.Selector, upTo float64) compare.Policy {
		return compare.Policy{Accept: []compare.Acceptance{{Selector: s, UpTo: upTo, Reason: "checks more"}}}
	}
	for name, c := range map[string]struct {
		policy compare.Policy
		want   compare.Verdict
		passes bool
	}{
		"wide threshold":         {compare.Policy{Threshold: 0.2}, compare.Same, true},
		"never fail":             {compare.Policy{FailOn: []compare.Verdict{}}, compare.Worse, true},
		"parent's threshold":     {limit(pick("./codec", "Decode", "")), compare.Same, true},
		"another's threshold":    {limit(pick("", "Dec", "")), compare.Worse, false},
		"floor":                  {compare.Policy{Metrics: rules{"ns/op": {Floor: new(11.0)}}}, compare.Same, true},
		"direction":              {compare.Policy{Metrics: rules{"time": {Direction: report.Higher}}}, compare.Better, true},
		"accepted":               {accept(pick("", "Decode/*", ""), 0.15), compare.Worse, true},
		"more than was accepted": {accept(pick("", "Decode", ""), 0.05), compare.Worse, false},
		"another metric's":       {accept(pick("", "Decode", "B/op"), 0), compare.Worse, false},
	} {
		if got, gate := judge(t, c.policy, timed(100), timed(110)); got.Verdict != c.want || gate.Passed != c.passes {
			t.Errorf("%s: %s, gate %v", name, got.Verdict, gate)
		}
	}
}

func TestASecondMetricGetsTheRoundsToProveWorse(t *testing.T) {
	side := func(allocs float64) []report.Case {
		c := measured(metric(units.Time, 100), metric(units.Allocs, allocs, 2*allocs))
		c.Method.ErrorShare = 1e-9 // out of reach of twelve rounds
		return []report.Case{c}
	}
	undecided := func(head float64) bool {
		_, standing := compare.Policy{}.Assess(comparison(t, side(0), side(head)).Cases[0])
		return standing.Undecided
	}
	if undecided(0) || !undecided(1) {
		t.Errorf("undecided without a new allocation: %v; with one: %v", undecided(0), undecided(1))
	}
}

func TestApplyLeavesTheComparisonAlone(t *testing.T) {
	c := comparison(t, []report.Case{timed(100)}, []report.Case{timed(110)})
	before, _ := json.Marshal(c)
	_, err := compare.Policy{}.Apply(c)
	if after, _ := json.Marshal(c); err != nil || !slices.Equal(before, after) || strings.Contains(string(after), "verdict") {
		t.Errorf("%v: %s", err, after)
	}
}

func TestMirroredLayoutsCancel(t *testing.T) {
	base, head := timed(100), timed(88, 113.5, 114, 88)
	if c, _ := judge(t, compare.Policy{}, base, head); c.Verdict != compare.Unsure {
		t.Errorf("without layouts: %s", c.Verdict)
	}
	for i := range uint32(12) {
		head.Metrics[0].Samples.Layout = append(head.Metrics[0].Samples.Layout, 10+i)
	}
	if c, _ := judge(t, compare.Policy{}, base, head); c.Verdict != compare.Same {
		t.Errorf("with layouts: %s, %s", c.Verdict, c.Reason)
	}
}

func TestDoubtedTimeIsUnsureButMemoryStillCounts(t *testing.T) {
	for bytes, want := range map[float64]compare.Verdict{64: compare.Unsure, 128: compare.Worse} {
		head := measured(metric(units.Time, 100), metric(units.Bytes, bytes))
		head.Method.Doubt = "not confirmed"
		c, _ := judge(t, compare.Policy{}, measured(metric(units.Time, 100), metric(units.Bytes, 64)), head)
		if c.Verdict != want || want == compare.Unsure && c.Reason != head.Method.Doubt {
			t.Errorf("with %v B/op: %s, because %s", bytes, c.Verdict, c.Reason)
		}
	}
}

func TestVerdictThatRestsOnALesserMetricSaysSo(t *testing.T) {
	hidden := measured(metric("widgets", 3), metric(units.Bytes, 64))
	if c, _ := judge(t, compare.Policy{}, hidden, hidden); c.Verdict != compare.Same || !strings.Contains(c.Reason, "judged by") {
		t.Errorf("%s, because %s", c.Verdict, c.Reason)
	}
}
