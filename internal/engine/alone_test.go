package engine_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// runAlone returns head's cases by name.
func (m *machine) runAlone(processes int, workloads ...workload) map[string]report.Case {
	m.t.Helper()
	for i := range workloads {
		workloads[i].added = true
	}
	m.add("first", workloads...)
	outcome, err := m.simulate(func(ctx context.Context) (engine.Outcome, error) {
		return engine.RunAlone(ctx, m.suites, processes, m.options)
	})
	if err != nil || len(outcome.Cases[engine.Base]) > 0 {
		m.t.Fatalf("got the error %v, and %d cases of base", err, len(outcome.Cases[engine.Base]))
	}
	cases := map[string]report.Case{}
	for _, c := range outcome.Cases[engine.Head] {
		cases[c.Name] = c
	}
	return cases
}

func distinct(values []uint32) int { return len(slices.Compact(slices.Sorted(slices.Values(values)))) }

func TestRunAlone(t *testing.T) {
	const processes = 6
	m := newMachine(t, 1, quiet)
	cases := m.runAlone(processes,
		workload{name: "Quick"},
		workload{name: "Slow", each: 2 * time.Second},
		workload{name: "Broken", fails: failsIn(engine.Head, engine.Failure{Message: "panic"})},
	)
	for name, each := range map[string]time.Duration{"Quick": time.Microsecond, "Slow": 2 * time.Second} {
		c := cases[name]
		if c.Status != report.Measured || c.Method.Name != report.Alone {
			t.Fatalf("%s is %q, by the method %q", name, c.Status, c.Method.Name)
		}
		samples := c.Metrics[0].Samples
		if distinct(samples.Process) != processes || distinct(samples.Layout) != processes {
			t.Errorf("%s had the processes %v and the layouts %v", name, samples.Process, samples.Layout)
		}
		if slices.ContainsFunc(samples.Value, func(v float64) bool { return math.Abs(v/float64(each)-1) > 0.1 }) {
			t.Errorf("%s takes %v, and has the samples %v", name, each, samples.Value)
		}
		if c.Metrics[0].Pace == 0 {
			t.Errorf("%s lacks the machine's pace", name)
		}
	}
	if c := cases["Broken"]; c.Status != report.Failed || m.count(failed, "Broken") != 1 {
		t.Errorf("a broken case is %q after %d tries", c.Status, m.count(failed, "Broken"))
	}
}

func TestRunAloneSpreadsOneTimeAllocationsAsAPlainRunWould(t *testing.T) {
	// A plain run has 1,000 iterations, so what it allocates once adds 1 to each.
	w := workload{name: "Buffers", each: time.Millisecond, allocs: [2]float64{engine.Head: 2}, allocsOnce: 1000}
	allocs := newMachine(t, 1, quiet).runAlone(3, w)["Buffers"].Metrics[1].Samples.Value
	if slices.Min(allocs) < 2.9 || slices.Max(allocs) > 3.1 {
		t.Errorf("the allocations are %v, want 3", allocs)
	}
}

func TestRunAloneSharesAShortBudget(t *testing.T) {
	m := newMachine(t, 1, quiet)
	m.options.Budget = 10 * time.Second
	cases := m.runAlone(1000, many(20)...)
	if spent := m.took - buildTime; spent > m.options.Budget+time.Second || len(cases) != 20 {
		t.Errorf("it measured %d cases for %v", len(cases), spent)
	}
	for name, c := range cases {
		if c.Status != report.Measured || distinct(c.Metrics[0].Samples.Process) < 2 {
			t.Errorf("%s is %q after %d processes", name, c.Status, m.count(visited, name))
		}
	}
}
