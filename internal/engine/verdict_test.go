package engine_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

func TestGrossChangeTakesFewRounds(t *testing.T) {
	for factor, want := range map[float64]compare.Verdict{1.5: compare.Worse, 30: compare.Worse, 0.2: compare.Better} {
		for seed := range uint64(5) {
			m := newMachine(t, seed, quiet, workload{name: "A"}, workload{name: "Gross", factor: inHead(factor)})
			// A second lane would take further short rounds while the long sample is under way.
			m.options.CPUs = []int{0}
			c := m.run().expect("Gross", want)
			if rounds := c.Metrics[0].Rounds; rounds < 3 || rounds > 4 {
				t.Errorf("seed %d: a factor of %v took %d rounds, want 3 or 4", seed, factor, rounds)
			}
			expectSize(t, c, factor-1)
		}
	}
}

// expectSize allows a quarter of the true change.
func expectSize(t *testing.T, c compare.Case, want float64) {
	t.Helper()
	if got := *c.Metrics[0].Change; math.Abs(got-want) > math.Abs(want)/4 {
		t.Errorf("%s changed by %+.3f, want about %+.3f", c.Name, got, want)
	}
}

func TestExactAllocationChangeTakesTwoRounds(t *testing.T) {
	m := newMachine(t, 1, quiet, workload{name: "Allocates", allocs: [2]float64{0, 1}})
	m.options.CPUs = []int{0}
	m.run().expect("Allocates", compare.Worse)
	if len(m.found) != 1 {
		t.Fatalf("%d findings were announced, want 1", len(m.found))
	}
	if allocs := m.found[0].Metrics[1]; allocs.Verdict != compare.Worse || allocs.Rounds > 2 {
		t.Errorf("allocations were %s after %d rounds", allocs.Verdict, allocs.Rounds)
	}
}

func TestVerdictIsThatOfAPlainRun(t *testing.T) {
	short := func(c call) bool { return !c.long() }
	for seed := range uint64(5) {
		m := newMachine(t, seed, quiet,
			workload{name: "CacheOverflows", factor: inHeadIf(2.5, call.long)},
			workload{name: "PeriodicCost", factor: inHeadIf(1.06, call.long)},
			workload{name: "SlowStart", factor: inHeadIf(1.5, short)},
			workload{name: "SlightlySlowStart", factor: inHeadIf(1.06, short)},
			workload{name: "CacheAdded", factor: func(c call) float64 {
				return inHeadIf(1.3, short)(c) * inHeadIf(0.2, call.long)(c)
			}},
		)
		// The default budget may leave a costly case unsure once it is bounded.
		m.options.Budget = 5 * time.Minute
		r := m.run()
		expectSize(t, r.expect("CacheOverflows", compare.Worse), 1.5)
		expectSize(t, r.expect("PeriodicCost", compare.Worse), 0.06)
		expectSize(t, r.expect("CacheAdded", compare.Better), -0.8)
		r.expect("SlowStart", compare.Same)
		r.expect("SlightlySlowStart", compare.Same)
		for _, c := range m.found {
			if final := r.named(c.Name).Verdict; c.Verdict != final {
				t.Errorf("seed %d: %s was announced as %s, and is %s", seed, c.Name, c.Verdict, final)
			}
		}
	}
}

func TestSlowProcessDoesNotVouchForASlowStart(t *testing.T) {
	// The second process takes the first long sample, and is slow by as much as every start is.
	slowProcess := inHeadIf(1.3, func(c call) bool { return c.visit == 2 })
	slowStart := inHeadIf(1.3, func(c call) bool { return !c.long() })
	m := newMachine(t, 1, quiet, workload{name: "SlowStart", factor: func(c call) float64 {
		return slowProcess(c) * slowStart(c)
	}})
	m.options.CPUs = []int{0}
	if c := m.run().named("SlowStart"); c.Verdict == compare.Worse {
		t.Errorf("it is worse by %+.3f, though a plain run takes as long as before", *c.Metrics[0].Change)
	}
}

func TestSlowProcessIsNeverSameOnceSeen(t *testing.T) {
	for name, w := range map[string]workload{
		"quick":          {},
		"slow operation": {each: 400 * time.Millisecond},
		"alternating":    {methods: []report.MethodName{report.Alternating}},
		"in turn":        {methods: []report.MethodName{report.InTurn}},
	} {
		t.Run(name, func(t *testing.T) {
			seen := 0
			for seed := range uint64(16) {
				w.name = "Eighth"
				w.factor = inHeadIf(2.5, func(c call) bool { return seeded(seed, c.visit).IntN(8) == 0 })
				c := newMachine(t, seed, quiet, w).run().named("Eighth")
				times := c.Metrics[0]
				if slices.Max(times.Head.Samples.Value) < 2*times.Base.Median {
					continue
				}
				seen++
				if c.Verdict == compare.Same {
					t.Errorf("seed %d: same after %d rounds, with a slow process among them", seed, times.Rounds)
				}
			}
			if seen == 0 {
				t.Error("no run met a slow process")
			}
		})
	}
}

func TestMethodFollowsTheWork(t *testing.T) {
	// Lock step on one CPU would hide these changes.
	slower := inHeadIf(1.1, func(c call) bool { return c.method != report.SameCPU })
	r := newMachine(t, 1, quiet,
		workload{name: "Computes", factor: inHead(1.1)},
		workload{name: "Threads", factor: slower, helped: fromVisit(4, 0.5)},
		workload{name: "Waits", factor: slower, waits: fromVisit(4, 0.5)},
	).run()
	methods := map[string]report.MethodName{"Computes": report.SameCPU, "Threads": report.AllCPUs, "Waits": report.Alternating}
	for name, want := range methods {
		c := r.expect(name, compare.Worse)
		expectSize(t, c, 0.1)
		if c.Method.Name != want {
			t.Errorf("%s was measured by %s, want %s", name, c.Method.Name, want)
		}
	}
}

func TestFindingsAreAnnouncedOnce(t *testing.T) {
	m := newMachine(t, 1, quiet,
		workload{name: "Same"},
		workload{name: "Worse", factor: inHead(1.05), allocs: [2]float64{1, 2}},
		workload{name: "Better", factor: inHead(0.5)},
		workload{name: "Broken", fails: failsIn(engine.Head, engine.Failure{Message: "panic"})},
		workload{name: "Added", added: true},
	)
	m.run().expect("Added", compare.Added)
	for name, want := range map[string]int{"Same": 0, "Worse": 1, "Better": 1, "Broken": 1, "Added": 0} {
		if got := m.count(announced, name); got != want {
			t.Errorf("%s was announced %d times, want %d", name, got, want)
		}
	}
}
