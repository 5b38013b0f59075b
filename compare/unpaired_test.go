package compare_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchmath"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// forks makes a metric with a process for each list of values.
func forks(unit string, processes ...[]float64) report.Metric {
	m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
	for i, values := range processes {
		for _, value := range values {
			m.Samples.Add(report.Sample{Value: value, Process: uint32(i + 1)})
		}
	}
	return m
}

func run(values ...float64) report.Metric { return forks(units.Time, values) }

func summary(mean float64, standardError *float64, count int) report.Metric {
	return report.Metric{Name: "time", Unit: units.Time, Direction: report.Lower, Summary: &report.Summary{Mean: &mean, Error: standardError, Count: count}}
}

func suite(metrics ...report.Metric) *report.Report {
	r := report.New(report.Context{})
	for i, m := range metrics {
		r.Cases = append(r.Cases, report.Case{Identity: report.Identity{Name: fmt.Sprint(i)}, Status: report.Measured, Metrics: []report.Metric{m}})
	}
	return r
}

func apart(t testing.TB, p compare.Policy, base, head *report.Report) *compare.Analysis {
	t.Helper()
	c, err := compare.Compare(base, head, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := p.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestStatisticsFollowTheData(t *testing.T) {
	type values = []float64
	steady := func(level float64) values { return slices.Repeat(values{level, level + 0.1, level - 0.1}, 10) }
	allocs := func(n ...float64) report.Metric { return forks(units.Allocs, n) }
	for name, c := range map[string]struct {
		base, head report.Metric
		verdict    compare.Verdict
		basis      compare.Basis
	}{
		"one process":                    {run(steady(100)...), run(steady(105)...), compare.Worse, compare.Samples},
		"forks that agree":               {forks(units.Time, steady(100), steady(100.2)), forks(units.Time, steady(110), steady(110.2)), compare.Worse, compare.Processes},
		"steady forks that differ":       {forks(units.Time, steady(100), steady(106)), forks(units.Time, steady(108), steady(114)), compare.Unsure, compare.Processes},
		"noisy forks that agree by luck": {forks(units.Time, values{80, 100, 120}, values{120, 100, 80}), forks(units.Time, values{85, 105, 125}, values{125, 105, 85}), compare.Unsure, compare.Processes},
		"a stall":                        {run(100, 100.2, 99.9, 100.1, 100, 99.8, 100, 900), run(100, 100.1, 99.9, 100, 100.2, 100, 99.9, 100), compare.Same, compare.Samples},
		"one sample":                     {run(100), run(200), compare.Unsure, ""},
		"one sample against many":        {run(steady(100)...), run(200), compare.Unsure, ""},
		"a bare number":                  {summary(100, nil, 0), summary(100, nil, 0), compare.Unsure, ""},
		"tight summaries":                {summary(100, new(0.2), 50), summary(110, new(0.2), 50), compare.Worse, compare.Summaries},
		"loose summaries":                {summary(100, new(3.0), 50), summary(105, new(3.0), 50), compare.Unsure, compare.Summaries},
		"a summary against samples":      {summary(100, new(0.05), 50), run(steady(100)...), compare.Same, compare.Summaries},
		"a first allocation":             {allocs(0), allocs(1), compare.Worse, compare.Exact},
		"no allocation":                  {allocs(0, 0), allocs(0, 0), compare.Same, compare.Exact},
		"allocations that flicker":       {allocs(3, 4, 3), allocs(4, 4, 3), compare.Unsure, compare.Samples},
		"no time at all":                 {run(0, 0, 0), run(0, 0, 0), compare.Same, compare.Samples},
		"a rate that falls":              {forks("ops/s", steady(1000)), forks("ops/s", steady(700)), compare.Worse, compare.Samples},
	} {
		a := apart(t, compare.Policy{}, suite(c.base), suite(c.head))
		if got := a.Cases[0]; got.Verdict != c.verdict || got.Metrics[0].Basis != c.basis || (a.Design == compare.Independent) != (c.basis == compare.Processes) {
			t.Errorf("%s: %s by %q in a %s design: %s", name, got.Verdict, got.Metrics[0].Basis, a.Design, got.Reason)
		}
	}
}

func TestBareThresholdJudgesOnlyWhatHasNoSpread(t *testing.T) {
	a := apart(t, compare.Policy{BareThreshold: true}, suite(run(100), run(100), run(80, 120)), suite(run(103), run(101), run(90, 130)))
	for i, want := range []compare.Verdict{compare.Worse, compare.Same, compare.Unsure} {
		if c := a.Cases[i]; c.Verdict != want || i < 2 && (c.Metrics[0].Low != nil || !strings.Contains(c.Reason, "threshold alone")) {
			t.Errorf("case %d is %s: %s", i, c.Verdict, c.Reason)
		}
	}
}

func TestOnlyTheOutermostUnitsCount(t *testing.T) {
	side := func(levels ...float64) *report.Report {
		m := run()
		// The machines' rows are mixed, and each has five forks that agree.
		for fork := range uint32(5) {
			for machine, level := range levels {
				m.Samples.Add(report.Sample{Value: level, Weight: 1000, Instance: uint32(machine), Process: fork + 1})
				m.Samples.Add(report.Sample{Value: 50 * level, Weight: 10, Instance: uint32(machine), Process: fork + 1})
			}
		}
		return suite(m)
	}
	c := apart(t, compare.Policy{}, side(100, 120), side(110, 132)).Cases[0]
	if m := c.Metrics[0]; c.Verdict != compare.Unsure || m.Base.Units != 2 || m.Base.N != 10100 || math.Abs(*m.Change-0.1) > 1e-9 {
		t.Errorf("%s, %+v", c.Verdict, m)
	}
}

func TestSummaryAndFindings(t *testing.T) {
	rate := func(x float64) report.Metric { return forks("ops/s", slices.Repeat([]float64{x}, 5)) }
	a := apart(t, compare.Policy{}, suite(run(100, 100, 100, 100, 100), rate(100), run(50, 100, 200)), suite(run(200, 200, 200, 200, 260), rate(25), run(50, 100, 200)))
	// Twice the time, four times the time, and the same.
	if got := *a.Summary.GeomeanChange; math.Abs(got-1) > 1e-9 || a.Summary.Unstable != 2 {
		t.Errorf("%v, with %d unstable", got, a.Summary.Unstable)
	}
	var kinds []string
	for _, f := range slices.Concat(a.Cases[0].Findings, a.Cases[2].Findings[:2]) {
		kinds = append(kinds, f.Side+" "+f.Kind)
	}
	if want := []string{"head high_cv", "head outliers", "base high_cv", "base few_samples"}; !slices.Equal(kinds, want) {
		t.Errorf("findings %q", kinds)
	}
}

func TestCompatibility(t *testing.T) {
	type context = report.Context
	gpu := map[string]string{"gpu": "a"}
	for name, c := range map[string]struct {
		base, head context
		// refusal is a part of the error, and note of the notes.
		refusal, note string
	}{
		"other provenance":    {context{Runner: "a", Provenance: gpu}, context{Runner: "a"}, "", ""},
		"no runner":           {context{}, context{Runner: "a", Environment: gpu}, "", "base records no runner"},
		"other runners":       {context{Runner: "a"}, context{Runner: "b"}, `runner is "a" in base and "b"`, ""},
		"unknown runners":     {context{Runner: "Unknown"}, context{Runner: "Unknown"}, "unknown on both", ""},
		"other environments":  {context{Runner: "a", Environment: gpu}, context{Runner: "a"}, `"gpu" is "a" in base and ""`, ""},
		"other CPUs":          {context{CPU: "x"}, context{CPU: "y"}, "CPU", ""},
		"other methods":       {context{Method: "alone"}, context{Method: "paired"}, "method", ""},
		"one method unstated": {context{Method: "alone"}, context{}, "", "may come from the method"},
	} {
		base, head := suite(run(1)), suite(run(1))
		base.Context, head.Context = c.base, c.head
		got, err := compare.Compare(base, head, compare.Options{})
		if c.refusal == "" {
			if err != nil || !strings.Contains(strings.Join(got.Notes.Texts(), ""), c.note) || got.Environment.ExactMatch != (c.note == "") {
				t.Errorf("%s: %+v, %v", name, got, err)
			}
			continue
		}
		if !errors.Is(err, report.ErrIncompatible) || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: %v", name, err)
		}
		if got, err = compare.Compare(base, head, compare.Options{Override: "moved"}); err != nil || got.Environment.Override != "moved" || got.Environment.ExactMatch {
			t.Errorf("%s, overridden: %v", name, err)
		}
	}
	other := suite(run(1))
	for name, err := range map[string]error{
		"suites":  compare.Options{Override: "x"}.Check(context{Suite: "a"}, context{Suite: "b"}),
		"invalid": compare.Options{Override: "x"}.Check(context{Invalid: "hot"}, context{}),
		"strict":  second(compare.Compare(suite(run(1), run(2)), other, compare.Options{Strict: true})),
	} {
		if !errors.Is(err, report.ErrIncompatible) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if second(compare.Compare(other, other, compare.Options{Override: " "})) == nil {
		t.Error("an override without a reason")
	}
}

func second[T any](_ T, err error) error { return err }

func TestIntervalsApartHoldTheTruth(t *testing.T) {
	normal := func(r *rand.Rand) float64 { return r.NormFloat64() }
	heavy := func(r *rand.Rand) float64 { return r.NormFloat64() / math.Sqrt(r.ExpFloat64()) }
	skewed := func(r *rand.Rand) float64 { return r.ExpFloat64() }
	for _, c := range []struct {
		name           string
		noise          func(*rand.Rand) float64
		base, head     int
		samples        int
		between, decay float64
	}{
		{"2 forks", normal, 2, 2, 5, 0.03, 0}, {"3 forks", normal, 3, 3, 5, 0.03, 0}, {"3 forks alike", normal, 3, 3, 5, 0, 0},
		{"2 forks against 10", normal, 2, 10, 5, 0.03, 0}, {"3 skewed forks", skewed, 3, 3, 5, 0.03, 0},
		{"5 heavy forks", heavy, 5, 5, 5, 0.03, 0}, {"10 heavy forks", heavy, 10, 10, 2, 0.03, 0},
		{"10 samples", skewed, 1, 1, 10, 0, 0}, {"500 samples that follow each other", normal, 1, 1, 500, 0, 0.6},
	} {
		r := rand.New(rand.NewPCG(3, 0))
		side := func(processes int, factor float64) report.Metric {
			all := make([][]float64, processes)
			for i := range all {
				level, noise := c.between*c.noise(r), 0.0
				for range c.samples {
					noise = c.decay*noise + 0.02*c.noise(r)
					all[i] = append(all[i], 100*factor*math.Exp(level+noise))
				}
			}
			return forks(units.Time, all...)
		}
		const runs, cases = 100, 10
		held, alarms := 0, 0
		for range runs {
			var base, head, slower []report.Metric
			for range cases {
				base, head, slower = append(base, side(c.base, 1)), append(head, side(c.head, 1)), append(slower, side(c.head, 1.05))
			}
			alarms += min(1, apart(t, compare.Policy{}, suite(base...), suite(head...)).Summary.Counts[compare.Worse])
			for _, k := range apart(t, compare.Policy{}, suite(base...), suite(slower...)).Cases {
				if m := k.Metrics[0]; *m.Low <= 0.05 && 0.05 <= *m.High {
					held++
				}
			}
		}
		// The limits leave 2.5 standard errors of the simulation.
		if t.Logf("%s: %d of %d intervals hold, %d of %d runs have a worse", c.name, held, runs*cases, alarms, runs); held < 932 || alarms > 6 {
			t.Errorf("%s is too sure", c.name)
		}
	}
}

func TestRealRerunsApartAgainstBenchstat(t *testing.T) {
	rows := reruns(t)
	none, all, everyTenth := func(int) bool { return false }, func(int) bool { return true }, func(row int) bool { return row%10 == 0 }
	inTurns, byHalves := func(run int) int { return run % 2 }, func(run int) int { return run / 50 }
	for _, c := range []struct {
		name    string
		planted func(row int) bool
		side    func(run int) int
	}{
		{"none, in turns", none, inTurns}, {"all, in turns", all, inTurns}, {"every tenth, in turns", everyTenth, inTurns},
		{"none, by halves", none, byHalves}, {"all, by halves", all, byHalves}, {"every tenth, by halves", everyTenth, byHalves},
	} {
		var base, head []report.Metric
		var pValues []float64
		planted := 0
		for i, row := range rows {
			if c.planted(i) {
				planted++
			}
			var sides [2][]float64
			for k, value := range row {
				if c.side(k) == 1 && c.planted(i) {
					value *= 1.05
				}
				sides[c.side(k)] = append(sides[c.side(k)], value)
			}
			base, head = append(base, run(sides[0]...)), append(head, run(sides[1]...))
			pValues = append(pValues, benchmath.AssumeNothing.Compare(
				benchmath.NewSample(sides[0], &benchmath.DefaultThresholds), benchmath.NewSample(sides[1], &benchmath.DefaultThresholds)).P)
		}
		holm := 0
		for slices.Sort(pValues); holm < len(rows) && pValues[holm] <= 0.05/float64(len(rows)-holm); {
			holm++
		}
		a, found := apart(t, compare.Policy{}, suite(base...), suite(head...)), 0
		for i, k := range a.Cases {
			if k.Verdict == compare.Worse && !c.planted(i) {
				t.Errorf("planted in %s: row %d is worse", c.name, i+1)
			} else if k.Verdict == compare.Worse {
				found++
			}
		}
		t.Logf("planted in %s: tare finds %d of %d, benchstat with Holm %d; %d are same",
			c.name, found, planted, holm, a.Summary.Counts[compare.Same])
		if 10*found < 9*planted {
			t.Error("that is less than 9 in 10")
		}
	}
}

func TestTheMachinesDriftIsAllowedFor(t *testing.T) {
	side := func(level, pace float64) *report.Report {
		m := forks(units.Time, []float64{level}, []float64{level * 1.001}, []float64{level * 0.999})
		m.Pace = pace
		return suite(m)
	}
	for _, c := range []struct {
		head, pace float64
		want       compare.Verdict
	}{{120, 100, compare.Worse}, {120, 130, compare.Unsure}, {100, 130, compare.Unsure}, {200, 130, compare.Worse}, {120, 70, compare.Worse}, {120, 0, compare.Worse}} {
		if got := apart(t, compare.Policy{}, side(100, 100), side(c.head, c.pace)).Cases[0]; got.Verdict != c.want || math.Abs(*got.Metrics[0].Change+1-c.head/100) > 1e-9 {
			t.Errorf("%+v: %s", c, got.Verdict)
		}
	}
}

func TestSlowCallsInAHistogramCount(t *testing.T) {
	side := func(slowest float64) *report.Report {
		m := run()
		for fork := range uint32(3) {
			m.Samples.Add(report.Sample{Value: 10, Weight: 80, Process: fork + 1})
			m.Samples.Add(report.Sample{Value: slowest, Weight: 20, Process: fork + 1})
		}
		return suite(m)
	}
	if c := apart(t, compare.Policy{}, side(10), side(60)).Cases[0]; c.Verdict != compare.Worse || math.Abs(*c.Metrics[0].Change-1) > 1e-9 {
		t.Errorf("%s, by %v", c.Verdict, *c.Metrics[0].Change)
	}
}

func TestAMeanIsNotSetAgainstAMedian(t *testing.T) {
	skewed := summary(150, new(0.1), 1000)
	skewed.Summary.Median = new(100.0)
	if c := apart(t, compare.Policy{}, suite(run(100, 100.1, 99.9, 100, 100, 100, 400, 100)), suite(skewed)).Cases[0]; c.Verdict == compare.Worse || *c.Metrics[0].Change > 0.01 {
		t.Errorf("%s, by %v", c.Verdict, *c.Metrics[0].Change)
	}
}

func TestAGoNameThatTwoFilesSplitDifferentlyStillMatches(t *testing.T) {
	side := func(name, cpu string) *report.Report {
		r := suite(run(1))
		r.Cases[0].Source, r.Cases[0].Name, r.Cases[0].Params = "BenchmarkX/sha-256", name, map[string]string{"cpu": cpu}
		return r
	}
	split, other := apart(t, compare.Policy{}, side("X/sha", "256"), side("X/sha-256", "1")), apart(t, compare.Policy{}, side("X/sha-256", "2"), side("X/sha-256", "4"))
	if len(split.Cases) != 1 || len(other.Cases) != 2 {
		t.Errorf("%d and %d cases", len(split.Cases), len(other.Cases))
	}
}
