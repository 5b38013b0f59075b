package engine_test

import (
	"context"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/stats"
)

// survey returns the findings of a minute, and the cases by name.
func (m *machine) survey(looksNoisy func(engine.Reading) bool) (f engine.Findings, cases map[string]engine.Reading) {
	m.t.Helper()
	opts := engine.SurveyOptions{Options: m.options, Timeout: 6 * time.Second, LooksNoisy: looksNoisy}
	opts.Budget = time.Minute
	_, err := m.simulate(func(ctx context.Context) (_ engine.Outcome, err error) {
		f, err = engine.Survey(ctx, m.suites, opts)
		return engine.Outcome{}, err
	})
	if err != nil {
		m.t.Fatal(err)
	}
	cases = map[string]engine.Reading{}
	for _, s := range f.Suites {
		for _, b := range s.Benchmarks {
			for _, c := range b.Cases {
				cases[c.Name] = c
			}
		}
	}
	return f, cases
}

func neverNoisy(engine.Reading) bool { return false }

func TestSurveyCallsAllAndSamplesEverySuite(t *testing.T) {
	m := newMachine(t, 1, usual)
	const suites, benchmarks = 6, 60
	for s := range suites {
		var workloads []workload
		for b := range benchmarks {
			workloads = append(workloads, workload{name: fmt.Sprintf("S%dB%d", s, b), each: 50 * time.Millisecond})
		}
		m.add(fmt.Sprint("suite", s), workloads...)
	}
	f, cases := m.survey(neverNoisy)
	if len(cases) != suites*benchmarks || len(f.Costs) != len(cases) {
		t.Errorf("%d cases were called, and %d have a cost", len(cases), len(f.Costs))
	}
	if f.Measuring < 55*time.Second || f.Measuring > 62*time.Second {
		t.Errorf("it measured for %v", f.Measuring)
	}
	sampled, begun := map[string]int{}, 0
	for _, c := range cases {
		if len(c.Changes) >= 8 {
			sampled[c.Group]++
		} else if len(c.Changes) > 0 {
			begun++
		}
	}
	for _, s := range f.Suites {
		if n := sampled[s.Group]; n < 6 || n > 20 {
			t.Errorf("%s has %d cases in the sample: %v", s.Group, n, sampled)
		}
	}
	if begun > 6 {
		t.Errorf("%d cases were left with too few rounds", begun)
	}
}

func TestSurveyIsNotHeldUpBySlowBenchmarks(t *testing.T) {
	workloads := []workload{{name: "Endless", listing: time.Hour}, {name: "Costly", each: 4 * time.Second}}
	for i := range 20 {
		workloads = append(workloads, workload{name: fmt.Sprint("Quick", i)})
	}
	f, cases := newMachine(t, 2, usual, workloads...).survey(neverNoisy)
	if endless := f.Suites[0].Benchmarks[0]; endless.Listed || endless.Listing == 0 {
		t.Errorf("the endless one is %+v", endless)
	}
	if _, saved := f.Costs[engine.Key{Group: "first", Name: "Endless"}]; saved {
		t.Error("a cost is kept for a benchmark whose cases are not known")
	}
	if costly := cases["Costly"]; costly.Round < 7*time.Second || len(costly.Changes) > 1 {
		t.Errorf("the costly one had %d rounds of %v", len(costly.Changes), costly.Round)
	}
	for _, w := range workloads[2:] {
		if rounds := len(cases[w.name].Changes); rounds < 8 {
			t.Errorf("%s had %d rounds", w.name, rounds)
		}
	}
	if f.Measuring > 67*time.Second {
		t.Errorf("it measured for %v", f.Measuring)
	}
}

func TestSurveyOfFewCasesEndsEarlyWithTheirSpread(t *testing.T) {
	f, cases := newMachine(t, 3, noise{layout: 0.02}, workload{name: "Only"}).survey(neverNoisy)
	only := cases["Only"]
	// Each side has a layout of its own.
	if sd := stats.SD(only.Changes) / math.Sqrt2; len(only.Changes) < 20 || sd < 0.012 || sd > 0.03 {
		t.Errorf("%d rounds show an SD of %.3f for a side", len(only.Changes), sd)
	}
	if f.Measuring > 10*time.Second || f.Measuring < 2*plainLength {
		t.Errorf("it measured for %v, which should hold one long pair", f.Measuring)
	}
}

func TestSurveyGivesMoreRoundsToWhatLooksNoisy(t *testing.T) {
	var workloads []workload
	for i := range 60 {
		workloads = append(workloads, workload{name: fmt.Sprint("B", i), each: 200 * time.Millisecond})
	}
	looksNoisy := func(r engine.Reading) bool { return r.Name[len(r.Name)-1] == '7' }
	_, cases := newMachine(t, 4, usual, workloads...).survey(looksNoisy)
	most := map[bool]int{}
	for _, c := range cases {
		most[looksNoisy(c)] = max(most[looksNoisy(c)], len(c.Changes))
	}
	if most[true] < 20 || most[false] > 9 {
		t.Errorf("the noisy ones had up to %d rounds, and the others up to %d", most[true], most[false])
	}
}
