package render

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A made is a case whose head cycles through values, against a base of 100 ns.
type made struct {
	name   string
	rounds int
	values []float64
}

var (
	steadyCase   = made{"Steady", 12, []float64{101.01}}
	noisyCase    = made{"Noisy", 12, []float64{70, 140, 104}}
	doubtfulCase = made{"Doubtful", 12, []float64{80, 170, 120}}
	briefCase    = made{"Brief", 2, []float64{777}}
	slowerCase   = made{"Slower", 12, []float64{150}}
)

func analysisOf(t *testing.T, p compare.Policy, cases ...made) *compare.Analysis {
	t.Helper()
	var sides [2][]report.Case
	for _, c := range cases {
		for side, values := range [][]float64{{100}, c.values} {
			m := report.Metric{Name: "time", Unit: units.Time, Direction: report.Lower}
			for round := range c.rounds {
				m.Samples.Add(report.Sample{Value: values[round%len(values)], Round: uint32(round + 1)})
			}
			sides[side] = append(sides[side], report.Case{
				Identity: report.Identity{Group: "m", Name: c.name}, Status: report.Measured,
				Metrics: []report.Metric{m},
				Method:  report.Method{Name: "all_cpus", Reason: "it uses other threads", FullLength: true, Seconds: 10},
			})
		}
	}
	context := report.Context{Label: "x", Pairing: "x"}
	c, err := compare.Compare(report.New(context, sides[0]...), report.New(context, sides[1]...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := p.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	a.Run = &compare.Run{Seconds: 60, BudgetSeconds: 60, Benchmarks: 40}
	return a
}

// everyFormat has the analysis in each format that has words.
func everyFormat(t *testing.T, a *compare.Analysis) map[string]string {
	var html, ctest bytes.Buffer
	if err := HTML(&html, a); err != nil {
		t.Fatal(err)
	}
	if err := CTest(&ctest, a, nil); err != nil {
		t.Fatal(err)
	}
	junit, _ := junitOf(t, a)
	return map[string]string{
		"text": string(Text(a, Screen{})), "markdown": string(Markdown(a, false)), "comment": Comment(a, 65536),
		"html": html.String(), "junit": string(junit), "ctest": ctest.String(),
	}
}

func TestEveryFormatSaysWhatWasShown(t *testing.T) {
	accepting := compare.Policy{Accept: []compare.Acceptance{{Reason: "checks more"}}}
	for _, c := range []struct {
		policy compare.Policy
		cases  []made
		want   []string
	}{
		{cases: []made{steadyCase}, want: []string{"PASSED: no affected benchmark is more than 1.1% worse."}},
		{cases: []made{steadyCase, noisyCase}, want: []string{
			"PASSED", "Too noisy to bound within 10%", " (up to ",
		}},
		{accepting, []made{steadyCase, slowerCase}, []string{"no other affected benchmark is more than 1.1% worse"}},
		{cases: []made{steadyCase, briefCase}, want: []string{
			"did not get enough rounds", "1 unmeasured, 1 same.", "tare ab --budget 2m", "or in 2 shards (--shard I/2)",
		}},
		{cases: []made{doubtfulCase}, want: []string{"INCONCLUSIVE", "over 10% worse without proof"}},
		{cases: []made{briefCase, slowerCase}, want: []string{"FAILED"}},
		{compare.Policy{FailOn: []compare.Verdict{}}, []made{briefCase}, []string{"PASSED", "is inconclusive"}},
	} {
		for format, text := range everyFormat(t, analysisOf(t, c.policy, c.cases...)) {
			for _, want := range c.want {
				if !strings.Contains(text, want) {
					t.Errorf("%s of %v lacks %q", format, c.cases, want)
				}
			}
			if strings.Contains(text, "777") {
				t.Errorf("%s has figures of an unmeasured case", format)
			}
		}
	}
}

func TestUnprovedCaseIsInPlainSight(t *testing.T) {
	a := analysisOf(t, compare.Policy{}, steadyCase, doubtfulCase)
	open, _, _ := strings.Cut(Comment(a, 65536), "<details>")
	for _, want := range []string{"`Doubtful`", "12 long rounds, all CPUs", "sharing a CPU: it uses other threads"} {
		if !strings.Contains(open, want) {
			t.Errorf("%q is not in:\n%s", want, open)
		}
	}
	_, suite := junitOf(t, a)
	if f := suite.Cases[1].Failure; suite.Failures != 1 || f == nil || f.Type != "inconclusive" {
		t.Errorf("%+v", suite)
	}
}

func TestAnalysisFromBeforeBoundsClaimsNone(t *testing.T) {
	a := analysisOf(t, compare.Policy{}, noisyCase)
	a.Gate.Bound, a.Policy.Tolerance = nil, 0
	if text := string(Text(a, Screen{})); strings.Contains(text, "more than") || strings.Contains(text, "Too noisy") {
		t.Error(text)
	}
}

func TestMemoryIsShownAsNoLessThanNone(t *testing.T) {
	none := &compare.Series{}
	r := figures(compare.Metric{
		Unit: units.Bytes, Direction: report.Lower, Basis: compare.Rounds, Base: none, Head: none,
		Delta: new(-0.375), DeltaLow: new(-2.0), DeltaHigh: new(1.0),
	})
	if r.head != "0 B" || r.change != "0 B" || r.interval != "0 B … +1 B" {
		t.Errorf("%+v", r)
	}
}
