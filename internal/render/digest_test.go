package render

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A reading is one metric of a made-up benchmark. Head's samples vary by the fraction noise.
type reading struct {
	unit              string
	base, head, noise float64
	// rounds defaults to 12.
	rounds int
}

// A madeSuite collects the two sides of a paired run.
type madeSuite [2][]report.Case

func (s *madeSuite) add(pkg, name string, readings ...reading) {
	for side := range s {
		c := report.Case{
			Identity: report.Identity{Group: "example.org/m/" + pkg, Name: name}, Source: "Benchmark" + name,
			Status: report.Measured, Method: report.Method{Name: report.SameCPU, Seconds: 1},
			Reach: name + " → parse → scan changed",
		}
		for _, r := range readings {
			m := report.Metric{Name: units.Name(r.unit), Unit: r.unit, Direction: units.Direction(r.unit)}
			if r.unit == units.Throughput {
				m.ViewOf = units.Name(units.Time)
			}
			if r.rounds == 0 {
				r.rounds = 12
			}
			for round := 1; round <= r.rounds; round++ {
				value := []float64{r.base, r.head * (1 + r.noise*float64(round%3-1))}[side]
				m.Samples.Add(report.Sample{Value: value, Round: uint32(round)})
			}
			c.Metrics = append(c.Metrics, m)
		}
		s[side] = append(s[side], c)
	}
}

// addWithout adds a benchmark that has no result in head.
func (s *madeSuite) addWithout(pkg, name string, status report.Status, message string) {
	s.add(pkg, name, timed(100, 100))
	head := &s[1][len(s[1])-1]
	head.Status, head.Message, head.Metrics = status, message, nil
}

func timed(base, head float64) reading {
	return reading{unit: units.Time, base: base, head: head, noise: 0.005}
}

func (s *madeSuite) judged(t rapid.TB, p compare.Policy) *compare.Analysis {
	context := report.Context{Label: "x", Pairing: "x", Provenance: report.Provenance{"arguments": "abc1234"}}
	c, err := compare.Compare(report.New(context, s[0]...), report.New(context, s[1]...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := p.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	a.Run = &compare.Run{Seconds: 60, BudgetSeconds: 60, Benchmarks: len(a.Cases)}
	return a
}

func wantMatches(t *testing.T, text []byte, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern).Match(text) {
			t.Errorf("%s is not in:\n%s", pattern, text)
		}
	}
}

func TestARowHasTheVerdictOfItsOwnMetric(t *testing.T) {
	var s madeSuite
	s.add("a", "Slower", timed(100, 150))
	s.add("a", "Fatter", timed(100, 80), reading{unit: units.Bytes, base: 100, head: 400})
	wantMatches(t, Text(s.judged(t, compare.Policy{}), Screen{}),
		`\AFAILED: 2 benchmarks got worse, most of all Fatter \(memory ×4\.0\)\.$`,
		`^worse +Fatter +memory +100 B +400 B +×4\.0 .*\nbetter +↳ +time .* -20\.0% .*\nworse +Slower +time `)
}

func TestTheMetricThatFailsTheGateLeads(t *testing.T) {
	var s madeSuite
	s.add("a", "Both", timed(100, 300), reading{unit: units.Bytes, base: 100, head: 150})
	policy := compare.Policy{Accept: []compare.Acceptance{{Selector: compare.Selector{Metric: "time"}, Reason: "checks"}}}
	wantMatches(t, Text(s.judged(t, policy), Screen{}), `^worse +Both +memory .*\nworse \(accepted\) +↳ +time `)
}

func TestNoFigureLacksItsEvidence(t *testing.T) {
	var s madeSuite
	s.add("a", "Steady", timed(100, 100), reading{unit: units.Bytes, base: 1000, head: 1050, rounds: 1})
	s.add("a", "Faster", timed(100, 50))
	if text := Text(s.judged(t, compare.Policy{}), Screen{}); !strings.Contains(string(text), "geometric mean") {
		t.Errorf("decided cases have no mean:\n%s", text)
	}
	s.add("a", "Noisy", reading{unit: units.Time, base: 100, head: 101, noise: 0.1})
	s.add("a", "Fatter", timed(100, 100), reading{unit: units.Bytes, base: 1000, head: 1777, rounds: 1})
	for format, text := range everyFormat(t, s.judged(t, compare.Policy{})) {
		for _, figure := range []string{"geometric mean", "+5.0%", "+77.7%"} {
			if strings.Contains(text, figure) {
				t.Errorf("%s has %s", format, figure)
			}
		}
	}
}

func TestFiguresThatExplainThemselves(t *testing.T) {
	var s madeSuite
	s.add("a", "Huge", timed(100, 1200))
	s.add("a", "Tiny", timed(6800, 100))
	s.add("a", "Copy", timed(1000, 1250), reading{unit: units.Throughput, base: 500, head: 400})
	s.add("a", "Padded", timed(100, 100), reading{unit: units.Bytes, base: 16, head: 20})
	s.add("a", "Loose", timed(100, 105))
	policy := compare.Policy{Thresholds: []compare.CaseThreshold{{Selector: compare.Selector{Name: "Loose"}, Threshold: 0.2}}}
	a := s.judged(t, policy)
	wantMatches(t, Text(a, Screen{}),
		`Huge .* ×12 +×11\.9 … ×12\.1 `, `Tiny .* ÷68 `, `Copy .* 500 → 400 MB/s`,
		`^same +↳ +memory +16 B +20 B .* under the floor of 8 B$`, `^same +Loose .* threshold 20%$`)
	wantMatches(t, Markdown(a, false), `\*\*×12\*\*`, `\| 500 → 400 MB/s \|`, `under the floor of 8 B`)
}

func TestTheNewsIsNotBuriedByUnmeasuredRows(t *testing.T) {
	var s madeSuite
	for i := range 356 {
		s.addWithout(fmt.Sprint("p", i%20), fmt.Sprint("Waiting", i), report.Unmeasured, "the budget ran out")
	}
	s.add("p3", "Target", timed(100, 60))
	a := s.judged(t, compare.Policy{})
	a.Run.Arguments = []string{"main", "--budget", "1m", "--pkg", "./...", "--", "-size", "3"}
	open, _, _ := strings.Cut(Comment(a, 65536), "<details>")
	for _, text := range [][]byte{Text(a, Screen{}), []byte(open)} {
		wantMatches(t, text, "INCONCLUSIVE: 356 benchmarks did not get enough rounds",
			`tare ab main --pkg \./\.\.\. --budget \dm -- -size 3$`,
			`(?s)p3\.Target.*p0\.Waiting0.*why selected: .*scan changed.*package.*others`)
		if n := strings.Count(string(text), "Waiting"); n > 4 {
			t.Errorf("%d unmeasured rows are in:\n%s", n, text)
		}
	}
}

func TestAnySuiteFitsTheScreenAndFullHasItAll(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	rapid.Check(t, func(t *rapid.T) {
		var s madeSuite
		most := rapid.SampledFrom([]int{2, 40}).Draw(t, "most")
		prefix := strings.Repeat("Long/", rapid.IntRange(0, 8).Draw(t, "levels"))
		each := func(kind string, add func(pkg, name string)) int {
			n := rapid.IntRange(0, most).Draw(t, kind)
			for i := range n {
				add(fmt.Sprint("p", i%12), fmt.Sprint(prefix, kind, i, "x"))
			}
			return n
		}
		worse := each("Worse", func(pkg, name string) {
			s.add(pkg, name, timed(100, 150), reading{unit: units.Bytes, base: 10, head: 90})
		})
		broken := each("Broken", func(pkg, name string) {
			s.addWithout(pkg, name, report.Failed, strings.Repeat("panic in "+name+"\n", 50))
		})
		each("Better", func(pkg, name string) { s.add(pkg, name, timed(100, 50)) })
		each("Waiting", func(pkg, name string) { s.addWithout(pkg, name, report.Unmeasured, "no time") })
		each("Far", func(pkg, name string) { s.addWithout(pkg, name, report.Unaffected, "out of reach") })
		s.add("p0", "Same", timed(100, 100))
		a := s.judged(t, compare.Policy{})
		each("Note", func(_, name string) { a.Notes.Addf(report.HowMeasured, "%s", name) })

		screen := rapid.SampledFrom([]Screen{{Lines: 40, Columns: 132}, {Lines: 50, Columns: 80}}).Draw(t, "screen")
		text := string(Text(a, screen))
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if !screen.holds(text) || lines[0] != lines[len(lines)-1] {
			t.Fatalf("this does not fit, or does not end with the headline:\n%s", text)
		}
		for verdict, n := range map[string]int{"worse ": worse, "failed ": broken} {
			if slices.ContainsFunc(lines, func(l string) bool { return strings.HasPrefix(l, verdict) }) != (n > 0) {
				t.Fatalf("%d are %s:\n%s", n, verdict, text)
			}
		}
		whole, markdown := string(Text(a, Screen{Full: true})), string(Markdown(a, false))
		for _, c := range a.Cases {
			if !strings.Contains(whole, c.Name) || c.Verdict != compare.Unaffected && !strings.Contains(markdown, c.Name) {
				t.Fatalf("%s is missing", c.Name)
			}
		}
	})
}

func TestAGateThatNoBenchmarkFailedHasNoVerdict(t *testing.T) {
	var s madeSuite
	s.add("a", "Same", timed(100, 100))
	a := s.judged(t, compare.Policy{})
	a.Gate.Passed, a.Gate.Reasons, a.Run.Faults = false, []string{"a fault"}, []string{"the disk is full"}
	again, err := a.WithFailOn([]compare.Verdict{})
	if err != nil {
		t.Fatal(err)
	}
	wantMatches(t, Text(again, Screen{}), `\ANO VERDICT: a fault outside the code`, "the disk is full")
}

func TestMemoryThatOnlyFollowsTheIterationsDoesNotLead(t *testing.T) {
	var s madeSuite
	s.add("a", "Once", timed(100, 111), reading{unit: units.Bytes, base: 37000, head: 42000})
	for side, iterations := range []uint32{42, 37} {
		s[side][0].Metrics[1].Samples.Iterations = slices.Repeat([]uint32{iterations}, 12)
	}
	wantMatches(t, Text(s.judged(t, compare.Policy{}), Screen{}),
		`^worse +Once +time .*\nworse +↳ +memory .* same bytes in all$`)
}
