package render

import (
	"fmt"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

var fourfoldMemory = reading{unit: units.Bytes, base: 100, head: 400}

func TestNoFigureSeemsToDenyARegressionInMemory(t *testing.T) {
	var s madeSuite
	s.add("a", "Fatter", timed(100, 100), fourfoldMemory)
	s.add("a", "Same", timed(100, 100))
	wantMatches(t, Text(s.judged(t, compare.Policy{FailOn: []compare.Verdict{compare.Failed}}), Screen{}),
		`\APASSED: Fatter got worse, which --fail-on lets pass; no other is more than 0\.\d% worse\.$`,
		`geometric mean change is 0\.0% in time,`)
}

func TestAnInconclusiveRunNamesWhatGotWorse(t *testing.T) {
	var s madeSuite
	s.add("a", "Slower", timed(100, 150))
	s.addWithout("a", "Waiting", report.Unmeasured, "no time")
	wantMatches(t, Text(s.judged(t, compare.Policy{FailOn: []compare.Verdict{compare.Unmeasured}}), Screen{}),
		`\AINCONCLUSIVE: Waiting did not get enough rounds, .*; Slower got worse, which --fail-on lets pass\.$`)
}

func TestAnAcceptedSlowdownIsNotTakenForTheOpenOne(t *testing.T) {
	var s madeSuite
	s.add("a", "Both", reading{unit: units.Time, base: 100, head: 125, noise: 0.4, rounds: 9}, fourfoldMemory)
	accept := compare.Acceptance{Selector: compare.Selector{Metric: "memory"}, Reason: "a cache"}
	wantMatches(t, Text(s.judged(t, compare.Policy{Accept: []compare.Acceptance{accept}}), Screen{}),
		`\AINCONCLUSIVE: Both came out over 10% worse without proof \(time \+`)
}

func TestAFaultOutranksABrokenBenchmark(t *testing.T) {
	var s madeSuite
	s.add("a", "Same", timed(100, 100))
	s.addWithout("a", "Writer", report.Failed, "no space left on device")
	a := s.judged(t, compare.Policy{})
	a.Gate.Reasons = append(a.Gate.Reasons, "a fault")
	a.Run.Faults = []string{"the disk is full"}
	wantMatches(t, Text(a, Screen{}), `\ANO VERDICT: a fault outside the code .*; Writer broke\.$`)
}

func TestTheBestImprovementIsNamedWithItsFigure(t *testing.T) {
	var s madeSuite
	s.add("a", "Leaner", timed(100, 95), reading{unit: units.Bytes, base: 10000, head: 100})
	s.add("a", "Faster", timed(100, 50))
	wantMatches(t, Text(s.judged(t, compare.Policy{}), Screen{}), `most of all Faster \(time -50\.0%\)`)
}

func TestAGuessTakesNoRowFromARegression(t *testing.T) {
	var s madeSuite
	for i := range mostHighlights {
		s.add("a", fmt.Sprint("Slower", i), timed(100, 150))
	}
	// Some of these are noisy enough to be unsure, and yet look worse.
	for i := range 10 {
		noisy := reading{unit: units.Time, base: 100, head: 104, noise: 0.02 + 0.005*float64(i)}
		s.add("a", fmt.Sprint("Perhaps", i), noisy)
	}
	d := newDigest(s.judged(t, compare.Policy{}))
	shown, _ := d.highlights(mostHighlights)
	if len(d.withStanding(suspect)) == 0 || tallyOf(shown)[compare.Worse] != mostHighlights {
		t.Errorf("%d are suspect, and these are shown: %s", len(d.withStanding(suspect)), tallyOf(shown))
	}
}

// judgedApart gives a suite's verdicts as if the sides were measured at different times.
func (s *madeSuite) judgedApart(t *testing.T) *compare.Analysis {
	t.Helper()
	var unpaired report.Context
	c, err := compare.Compare(report.New(unpaired, s[0]...), report.New(unpaired, s[1]...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestSidesMeasuredApartSayWhatWasNotMeasured(t *testing.T) {
	var s madeSuite
	s.addWithout("a", "Waiting", report.Unmeasured, "no time")
	wantMatches(t, Text(s.judgedApart(t), Screen{}), `\AFAILED: Waiting did not get enough rounds`)
}

func TestNoBoundCoversAFurtherMetricThatLooksWorse(t *testing.T) {
	var s madeSuite
	shaky := reading{unit: units.Time, base: 100, head: 101, noise: 0.02}
	s.add("a", "Shaky", shaky, reading{unit: units.Bytes, base: 1000, head: 1300, noise: 0.9})
	wantMatches(t, Text(s.judgedApart(t), Screen{}),
		`\AUNSURE: .* a further metric may be worse\.$`, `^unsure +Shaky +time`)
	s.add("a", "Fatter", timed(100, 100), fourfoldMemory)
	wantMatches(t, Text(s.judgedApart(t), Screen{}), `\AFAILED: .*; in 1 more, a further metric may be worse\.$`)
}
