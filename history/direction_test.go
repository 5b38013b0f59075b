package history_test

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/report"
)

func TestGuessedDirections(t *testing.T) {
	higher := map[string]compare.MetricRule{"m": {Direction: report.Higher}}
	for name, c := range map[string]struct {
		direction            report.Direction
		guess                report.Guess
		secondary            bool
		rules                map[string]compare.MetricRule
		verdict, note        string
		passed, inconclusive bool
	}{
		"assumed":          {direction: report.Higher, guess: report.Likely, verdict: "worse", note: "higher was assumed"},
		"assumed, and set": {direction: report.Lower, guess: report.Likely, rules: higher, verdict: "worse"},
		"in doubt": {
			direction: report.None, guess: report.Doubtful, verdict: "moved", note: `metric."m".direction`, inconclusive: true,
		},
		"in doubt, and set":       {direction: report.None, guess: report.Doubtful, rules: higher, verdict: "worse"},
		"in doubt, and secondary": {direction: report.None, guess: report.Doubtful, secondary: true, verdict: "moved", passed: true},
		"known to have none":      {direction: report.None, verdict: "moved", passed: true},
	} {
		s := measured("A", "", 1, step(30, 100, 80))
		s.Metric, s.Direction, s.Guess, s.Secondary = "m", c.direction, c.guess, c.secondary
		found := find(t, line(s), history.Options{FailOn: []string{"worse"}, Metrics: c.rules})
		verdict, notes := found.Series[0].Changes[0].Verdict, strings.Join(found.Notes.Texts(), "\n")
		if verdict != c.verdict || found.Gate.Passed != c.passed || found.Gate.Inconclusive != c.inconclusive {
			t.Errorf("%s: %s, %+v", name, verdict, found.Gate)
		}
		if !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}

func TestAFloorHoldsForRatios(t *testing.T) {
	// Each ratio steps by 10%. The default floor of B/op is 8.
	for _, c := range []struct {
		unit   string
		level  float64
		floor  *float64
		passed bool
	}{
		{"B/op", 40, nil, true}, {"B/op", 400, nil, false}, {"B/op", 40, new(0.0), false},
		{"allocs/op", 2, nil, true}, {"ns/op", 3, new(0.5), true}, {"ns/op", 30, new(0.5), false},
	} {
		s := measured("A ratio", c.unit, 1, step(30, 1, 1.1))
		s.Ratio, s.Pins = true, []history.Pin{{Commit: "base", Level: c.level}}
		rules := map[string]compare.MetricRule{c.unit: {Floor: c.floor}}
		found := find(t, line(s), history.Options{FailOn: []string{"worse"}, Metrics: rules})
		if found.Gate.Passed != c.passed {
			t.Errorf("%v %s: %+v", c.level, c.unit, found.Gate)
		}
	}
}
