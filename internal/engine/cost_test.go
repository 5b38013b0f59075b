package engine_test

import (
	"math"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// What a call allocates once makes allocations rest on the long samples alone, which give them no interval.
func TestSecondMetricWithoutIntervalHoldsNoCaseOpen(t *testing.T) {
	flickering := workload{name: "A", each: time.Millisecond, allocs: [2]float64{100, 100.5}, allocsOnce: 1000}
	m := newMachine(t, 1, quiet, flickering)
	if rounds := m.run().expect("A", compare.Same).Metrics[0].Rounds; rounds > 20 {
		t.Errorf("it took %d rounds", rounds)
	}
}

func TestNoisyLongSamplesRarelyForceFullLength(t *testing.T) {
	const runs = 40
	restarted := 0
	for seed := range uint64(runs) {
		drift := func(c call) float64 {
			return math.Exp(0.07 * seeded(seed, c.side, c.visit, c.iterations).NormFloat64())
		}
		m := newMachine(t, seed, quiet, workload{name: "Waits", waits: fromVisit(0, 0.5), factor: drift})
		if m.run().named("Waits").Method.FullLength {
			restarted++
		}
	}
	if restarted > runs/10 {
		t.Errorf("%d of %d runs went to full length", restarted, runs)
	}
}

func TestWaitOnceACallKeepsLockStep(t *testing.T) {
	const shutdown = float64(10 * time.Millisecond)
	m := newMachine(t, 1, quiet, workload{
		name:   "Server",
		factor: func(c call) float64 { return 1 + shutdown/float64(c.length) },
		waits:  func(c call) float64 { return shutdown / (shutdown + float64(c.length)) },
	})
	if method := m.run().expect("Server", compare.Same).Method; method.Name != report.SameCPU {
		t.Errorf("it was measured by %s, since %s", method.Name, method.Reason)
	}
}

func TestVerySlowHeadIsCalledOnceARound(t *testing.T) {
	const each, factor = 170 * time.Millisecond, 100
	calls := 0
	m := newMachine(t, 1, quiet, workload{name: "A", each: each, factor: func(c call) float64 {
		if c.side == engine.Base {
			return 1
		}
		calls++
		return factor
	}})
	m.options.CPUs, m.options.Budget = []int{0}, 5*time.Minute
	// One call has listed it.
	if rounds := m.run().expect("A", compare.Worse).Metrics[0].Rounds; calls > rounds+1 {
		t.Errorf("head was called %d times for %d rounds", calls, rounds)
	}
}

func TestSolitarySuiteIsSearchedAlone(t *testing.T) {
	m := newMachine(t, 1, quiet)
	inTurn := []report.MethodName{report.InTurn}
	m.add("first", workload{name: "A", methods: inTurn}, workload{name: "B", screened: true}).solitary = true
	m.run().expect("B", compare.Unaffected)
	if !m.first(listed, "A").alone || !m.first(cleared, "B").alone {
		t.Error("a benchmark was called while another lane was at work")
	}
}
