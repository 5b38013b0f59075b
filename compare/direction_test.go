package compare_test

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func guessed(direction report.Direction, guess report.Guess, level float64) *report.Report {
	m := run(level, level+0.1, level-0.1, level, level+0.1)
	m.Name, m.Unit, m.Direction, m.Guess = "score", "", direction, guess
	return suite(m)
}

func TestADoubtfulDirectionGivesNoBetterOrWorse(t *testing.T) {
	base := guessed(report.None, report.Doubtful, 100)
	for _, level := range []float64{50, 200} {
		a := apart(t, compare.Policy{}, base, guessed(report.None, report.Doubtful, level))
		c := a.Cases[0]
		if c.Verdict != compare.Unsure || a.Gate.Passed || !a.Gate.Inconclusive || a.Summary.GeomeanChange != nil {
			t.Errorf("to %v: %s, %+v", level, c.Verdict, a.Gate)
		}
		if !strings.Contains(c.Reason, `metric."score".direction = "higher"`) {
			t.Error(c.Reason)
		}
	}
	if a := apart(t, compare.Policy{}, base, base); a.Cases[0].Verdict != compare.Same || !a.Gate.Passed {
		t.Errorf("unmoved: %s, %+v", a.Cases[0].Verdict, a.Gate)
	}
	for direction, want := range map[report.Direction]compare.Verdict{
		report.Higher: compare.Better, report.Lower: compare.Worse, report.None: compare.Unsure,
	} {
		set := compare.Policy{Metrics: map[string]compare.MetricRule{"score": {Direction: direction}}}
		a := apart(t, set, base, guessed(report.None, report.Doubtful, 200))
		if a.Cases[0].Verdict != want || a.Gate.Inconclusive {
			t.Errorf("set to %s: %s, %+v", direction, a.Cases[0].Verdict, a.Gate)
		}
	}
}

func TestAnAssumedDirectionIsSaidUntilItIsSet(t *testing.T) {
	base, head := guessed(report.Higher, report.Likely, 100), guessed(report.Higher, report.Likely, 50)
	set := compare.Policy{Metrics: map[string]compare.MetricRule{"score": {Direction: report.Higher}}}
	for said, policy := range map[bool]compare.Policy{true: {}, false: set} {
		a := apart(t, policy, base, head)
		notes := strings.Join(a.Notes.Texts(), "\n")
		if a.Cases[0].Verdict != compare.Worse || strings.Contains(notes, "higher was assumed") != said {
			t.Errorf("%s, with the notes %s", a.Cases[0].Verdict, notes)
		}
	}
}

func TestADeclaredDirectionBeatsTheOtherSidesGuess(t *testing.T) {
	a := apart(t, compare.Policy{}, guessed(report.Higher, "", 100), guessed(report.Lower, report.Likely, 50))
	if a.Cases[0].Verdict != compare.Worse {
		t.Error(a.Cases[0].Verdict)
	}
}
