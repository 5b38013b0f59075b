package history_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/report"
)

func id(i int) string { return fmt.Sprintf("c0%02dabcdef12", i) }

// line has 60 commits.
func line(series ...history.Series) *history.History {
	h := &history.History{Series: series}
	for i := range 60 {
		h.Commits = append(h.Commits, history.Commit{ID: id(i)})
	}
	return h
}

func measured(name, unit string, every int, value func(commit int) float64) history.Series {
	s := history.Series{Name: name, Key: history.Key{Benchmark: report.Identity{Name: name}, Unit: unit}, Direction: report.Lower}
	for i := 0; i < 60; i += every {
		s.At, s.Values = append(s.At, int32(i)), append(s.Values, value(i))
	}
	return s
}

func step(at int, before, after float64) func(int) float64 {
	return func(i int) float64 { return map[bool]float64{true: before, false: after}[i < at] }
}

func ramp(i int) float64 { return 100 + float64(i) }

func find(t *testing.T, h *history.History, opts history.Options) *history.Changes {
	t.Helper()
	c, err := history.Find(h, opts)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestVersion1(t *testing.T) {
	ratio := measured("Ratio", "ns/op", 1, step(30, 1.2, 1))
	ratio.Ratio, ratio.Pins = true, []history.Pin{{Index: 0, Commit: id(0)}, {Index: 30, Commit: id(29)}}
	h := line(measured("Dense", "ns/op", 1, step(22, 100, 110)), measured("Sparse", "allocs/op", 5, step(22, 0, 1)),
		measured("Late", "ns/op", 1, step(55, 100, 50)), measured("Slow", "ns/op", 1, ramp), ratio)
	h.Acknowledged = []history.Acknowledgement{{Commit: id(22), Benchmark: "Dense", Reason: "checks bounds"}}
	c := find(t, h, history.Options{FailOn: []string{"provisional"}})
	if g := c.Groups; len(g) != 2 || g[0].To.ID != id(55) || g[1].From.ID != id(21) || g[1].To.ID != id(22) || len(g[1].Steps) != 2 {
		t.Errorf("the groups are %+v", g)
	}
	if s := c.Series; len(s[4].Changes) > 0 || len(s[3].Drifts) != 1 || !s[2].Changes[0].Provisional || s[1].Changes[0].Change != nil || len(c.Gate.Reasons) != 1 {
		t.Errorf("got %+v", c)
	}
	now, _ := json.Marshal(c)
	saved, err := os.ReadFile("testdata/changes-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	schema := jsonschema.NewCompiler().MustCompile("../docs/schema/changes.schema.json")
	for _, text := range [][]byte{now, saved} {
		var doc any
		var opened history.Changes
		strict := json.NewDecoder(bytes.NewReader(text))
		strict.DisallowUnknownFields()
		if err := json.Unmarshal(text, &doc); err != nil {
			t.Fatal(err)
		} else if err := schema.Validate(doc); err != nil {
			t.Error(err)
		} else if err := strict.Decode(&opened); err != nil || !reflect.DeepEqual(opened.Groups, c.Groups) {
			t.Errorf("it opens as %+v, %v", opened, err)
		}
	}
}

func TestGate(t *testing.T) {
	sure, young, worse := step(30, 100, 110), step(55, 100, 110), []string{"worse"}
	for i, c := range []struct {
		value  func(int) float64
		opts   history.Options
		ack    string
		passed bool
	}{
		{sure, history.Options{}, "", true},
		{sure, history.Options{FailOn: worse}, "", false},
		{sure, history.Options{FailOn: worse}, id(30)[:7], true},
		{sure, history.Options{FailOn: worse}, id(31) + "ffff", true},
		{sure, history.Options{FailOn: worse}, id(32), false},
		{sure, history.Options{FailOn: worse, Since: id(29)}, "", false},
		{sure, history.Options{FailOn: worse, Since: id(30)}, "", true},
		{sure, history.Options{FailOn: worse, Last: 30}, "", false},
		{sure, history.Options{FailOn: worse, Last: 29}, "", true},
		{sure, history.Options{FailOn: worse, Threshold: 0.2}, "", true},
		{sure, history.Options{FailOn: worse, Thresholds: []compare.CaseThreshold{{Selector: compare.Selector{Name: "A"}, Threshold: 0.2}}}, "", true},
		{sure, history.Options{FailOn: worse, Metrics: map[string]compare.MetricRule{"ns/op": {Direction: report.Higher}}}, "", true},
		{sure, history.Options{FailOn: worse, Metrics: map[string]compare.MetricRule{"ns/op": {Floor: new(11.0)}}}, "", true},
		{step(30, 100, 101), history.Options{FailOn: worse}, "", true},
		{step(30, 100, 101), history.Options{FailOn: worse, Threshold: 0.005}, "", false},
		{young, history.Options{FailOn: worse}, "", true},
		{young, history.Options{FailOn: []string{"provisional"}}, "", false},
		{ramp, history.Options{FailOn: worse}, "", true},
		{ramp, history.Options{FailOn: []string{"drift"}}, id(30), false},
		{ramp, history.Options{FailOn: []string{"drift"}}, id(58), true},
	} {
		h := line(measured("A", "ns/op", 1, c.value))
		if c.ack != "" {
			h.Acknowledged = []history.Acknowledgement{{Commit: c.ack, Reason: "known"}}
		}
		if gate := find(t, h, c.opts).Gate; gate.Passed != c.passed {
			t.Errorf("case %d: %+v", i, gate)
		}
	}
}

func TestFindRefuses(t *testing.T) {
	good := measured("A", "", 1, ramp)
	backward := measured("A", "", 1, ramp)
	slices.Reverse(backward.At)
	for i, h := range []*history.History{nil, line(), line(backward), line(measured("A", "", 1, step(3, 1, math.NaN())))} {
		if _, err := history.Find(h, history.Options{}); err == nil {
			t.Errorf("history %d was taken", i)
		}
	}
	for _, opts := range []history.Options{
		{Since: "beef", FailOn: []string{"worse"}}, {Last: 30}, {FailOn: []string{"none", "worse"}},
		{Last: -1}, {Last: 11, FailOn: []string{"worse"}}, {Threshold: -1}, {FailOn: []string{"failed"}},
	} {
		if _, err := history.Find(line(good), opts); err == nil {
			t.Errorf("%+v was taken", opts)
		}
	}
}

func TestRatiosDecide(t *testing.T) {
	flat, everyPoint := step(0, 1, 1), []history.Pin{}
	for i := range 60 {
		everyPoint = append(everyPoint, history.Pin{Index: i, Commit: id(i)})
	}
	for name, c := range map[string]struct {
		ratio       func(int) float64
		pins        []history.Pin
		environment string
		verdict     string
	}{
		"a slower machine":      {flat, everyPoint[:1], "gc=on", "moved"},
		"slower code":           {step(30, 1, 1.1), everyPoint[:1], "gc=on", "worse"},
		"a pin that moves then": {flat, []history.Pin{everyPoint[0], everyPoint[29]}, "gc=on", "worse"},
		"a new pin each time":   {flat, everyPoint, "gc=on", "worse"},
		"another environment":   {flat, everyPoint[:1], "gc=off", "worse"},
	} {
		values, ratio := measured("A", "ns/op", 2, step(30, 100, 110)), measured("A", "ns/op", 1, c.ratio)
		values.Environment = `cpu_model="Xeon, 2 GHz",gc=on`
		ratio.Name, ratio.Ratio, ratio.Pins, ratio.Environment = "A ratio", true, c.pins, c.environment
		found := find(t, line(values, ratio), history.Options{FailOn: []string{"worse"}})
		if got := found.Series[0].Changes[0].Verdict; got != c.verdict || found.Gate.Passed != (c.verdict == "moved") {
			t.Errorf("%s: %s, %+v", name, got, found.Gate)
		}
	}
}

func TestAnAcknowledgementLeavesTheNextCommitsStep(t *testing.T) {
	h := line(measured("A", "ns/op", 1, step(30, 100, 110)), measured("B", "ns/op", 1, step(31, 100, 200)))
	h.Acknowledged = []history.Acknowledgement{{Commit: id(30), Reason: "known"}}
	if got := find(t, h, history.Options{FailOn: []string{"worse"}}).Gate.Reasons; !slices.Equal(got, []string{"B got worse at " + id(31)}) {
		t.Errorf("the gate's reasons are %q", got)
	}
}
