package history_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/report"
)

// stairs holds each level for 20 commits.
func stairs(levels ...float64) *history.History {
	h := &history.History{Series: []history.Series{{Name: "A", Direction: report.Lower}}}
	s := &h.Series[0]
	for i := range 20 * len(levels) {
		h.Commits = append(h.Commits, history.Commit{ID: id(i)})
		s.At = append(s.At, int32(i))
		s.Values = append(s.Values, levels[i/20])
	}
	return h
}

// A twist changes a history of stairs.
type twist func(*history.History)

func directed(d report.Direction) twist {
	return func(h *history.History) { h.Series[0].Direction = d }
}

func acknowledged(commit int) twist {
	return func(h *history.History) { h.Acknowledged = []history.Acknowledgement{{Commit: id(commit)}} }
}

func upTo(s *history.Series, points int) {
	s.At = s.At[:points]
	s.Values = s.Values[:points]
}

func cutAt(commit int) twist {
	return func(h *history.History) {
		h.Commits = h.Commits[:commit]
		upTo(&h.Series[0], commit)
	}
}

func pinnedAt(points ...int) twist {
	return func(h *history.History) {
		h.Series[0].Ratio = true
		for _, point := range points {
			h.Series[0].Pins = append(h.Series[0].Pins, history.Pin{Index: point, Commit: id(point - 1)})
		}
	}
}

func newMachineAt(commit int) twist {
	return func(h *history.History) {
		old := h.Series[0]
		old.Name, old.Runner = "A old", "old"
		upTo(&old, commit)
		h.Series[0].At = h.Series[0].At[commit:]
		h.Series[0].Values = h.Series[0].Values[commit:]
		h.Series = append(h.Series, old)
	}
}

// besideRatios adds the paired ratios of the same runs.
func besideRatios(levels ...float64) twist {
	return func(h *history.History) {
		ratios := stairs(levels...)
		pinnedAt(0)(ratios)
		ratios.Series[0].Name = "A ratio"
		h.Series = append(h.Series, ratios.Series[0])
	}
}

func TestStanding(t *testing.T) {
	type levels = []float64
	for name, c := range map[string]struct {
		levels levels
		twist  twist
		// want has the state, the two levels, and unless it drifted, the commit that left the first.
		want string
	}{
		"steady":                        {levels{100, 100}, nil, "steady"},
		"partly mended":                 {levels{100, 200, 180}, nil, "worse 100 180 20"},
		"wholly mended":                 {levels{100, 200, 100}, nil, "recovered 100 100 20"},
		"mended within the threshold":   {levels{100, 200, 101}, nil, "recovered 100 101 20"},
		"more than mended":              {levels{100, 200, 50}, nil, "better 100 50 20"},
		"mended and lost again":         {levels{100, 200, 100, 150}, nil, "worse 100 150 60"},
		"a gain partly lost":            {levels{200, 100, 130}, nil, "worse 100 130 40"},
		"small steps":                   {levels{100, 101.5, 103, 104.5}, nil, "worse 100 105"},
		"one small step":                {levels{100, 101}, nil, "steady"},
		"from nothing":                  {levels{0, 5, 3}, nil, "worse 0 3 20"},
		"below zero":                    {levels{-10, -5, -8}, nil, "worse -10 -8 20"},
		"a rate partly mended":          {levels{500, 400, 450}, directed(report.Higher), "worse 500 450 20"},
		"a rate that rose":              {levels{400, 500}, directed(report.Higher), "better 400 500 20"},
		"no direction":                  {levels{100, 200, 180}, directed(report.None), "moved 100 180 20"},
		"no direction, and back":        {levels{100, 200, 100}, directed(report.None), "steady"},
		"acknowledged, partly mended":   {levels{100, 200, 180}, acknowledged(20), "acknowledged 100 180 20"},
		"acknowledged, then worse":      {levels{100, 200, 220}, acknowledged(20), "worse 200 220 40"},
		"worse, then acknowledged":      {levels{100, 120, 240}, acknowledged(40), "worse 100 120 20"},
		"acknowledged, and undone":      {levels{100, 110, 220, 110}, acknowledged(40), "worse 100 110 20"},
		"young":                         {levels{100, 200}, cutAt(26), "provisional 100 200 20"},
		"young, on top of an old":       {levels{100, 150, 200}, cutAt(46), "worse 100 200 20"},
		"short":                         {levels{100}, cutAt(5), "short"},
		"a new pin mends nothing":       {levels{1, 1.5, 1}, pinnedAt(0, 40), "worse 1 1.5 20"},
		"mended under a new pin":        {levels{1, 2, 1, 0.5}, pinnedAt(0, 40), "recovered 1 1 20"},
		"always worse than the pin":     {levels{1.2, 1.2}, pinnedAt(0), "worse 1 1.2 0"},
		"a new machine mends nothing":   {levels{100, 150, 70}, newMachineAt(40), "worse 100 150 20"},
		"mended on a new machine":       {levels{100, 200, 70, 35}, newMachineAt(40), "recovered 100 100 20"},
		"a slower machine is no loss":   {levels{100, 300}, newMachineAt(20), "steady"},
		"a shift that the pin had too":  {levels{100, 200}, besideRatios(1, 1), "steady"},
		"a faster machine hides a loss": {levels{100, 150, 75}, besideRatios(1, 1.5, 1.5), "worse 100 150 20"},
	} {
		h := stairs(c.levels...)
		if c.twist != nil {
			c.twist(h)
		}
		standing := find(t, h, history.Options{}).Series[0].Standing
		got := string(standing.State)
		if net := standing.Net; net != nil {
			got += fmt.Sprintf(" %.3g %.3g %d", net.Before, net.After, net.End)
		}
		if !strings.HasPrefix(got+" ", c.want+" ") {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestASeriesThatEndedIsNotWorseNow(t *testing.T) {
	h := stairs(100, 200, 200)
	upTo(&h.Series[0], 40)
	if got := find(t, h, history.Options{}).Series[0].Standing; got.State != history.Ended || got.Net.After != 200 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyAStepThatWasUndoneIsMended(t *testing.T) {
	steps := find(t, stairs(100, 150, 300, 150), history.Options{}).Series[0].Changes
	if len(steps) != 3 || steps[0].Mended || !steps[1].Mended || steps[2].Mended {
		t.Errorf("got %+v", steps)
	}
}

func TestAStepOnTopOfADriftAddsToIt(t *testing.T) {
	h := line(measured("A", "ns/op", 1, func(i int) float64 { return ramp(i) + step(30, 0, 100)(i) }))
	got := find(t, h, history.Options{}).Series[0].Standing
	if got.State != history.Worse || !got.Net.Drifted || math.Abs(got.Net.Before-100) > 3 || math.Abs(got.Net.After-259) > 3 {
		t.Errorf("got %s, %+v", got.State, got.Net)
	}
}

func TestNoiseIsNotWhatRemainsOfARegression(t *testing.T) {
	const runs = 200
	random := rand.New(rand.NewPCG(1, 2))
	worse := func(noise float64, levels ...float64) (n int) {
		for range runs {
			h := stairs(levels...)
			for i := range h.Series[0].Values {
				h.Series[0].Values[i] *= 1 + noise*random.NormFloat64()
			}
			if find(t, h, history.Options{}).Series[0].Standing.State == history.Worse {
				n++
			}
		}
		return n
	}
	for _, noise := range []float64{0.01, 0.05, 0.1} {
		wrong, right := worse(noise, 100, 200, 100), worse(noise, 100, 200, 140)
		t.Logf("with %.0f%% of noise, worse in %d of %d that were mended, and %d that were not", 100*noise, wrong, runs, right)
		if wrong > runs/40 || right < runs*95/100 {
			t.Error("too many are wrong")
		}
	}
}
