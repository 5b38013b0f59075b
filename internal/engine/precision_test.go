package engine_test

import (
	"math"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

func preciseMachine(t *testing.T, seed uint64, precision float64, workloads ...workload) *machine {
	m := newMachine(t, seed, usual, workloads...)
	m.options.Policy.Precision = precision
	return m
}

func TestPrecisionKeepsCoverageAndFalseAlarms(t *testing.T) {
	const precision = 0.005
	truths := map[string]float64{"Unchanged": 0, "Slower": 0.05}
	total := runs(60)
	misses, alarms := 0, 0
	for seed := range uint64(total) {
		slower := workload{name: "Slower", factor: inHead(1.05)}
		r := preciseMachine(t, seed, precision, workload{name: "Unchanged"}, slower).run()
		for name, truth := range truths {
			c := r.named(name)
			if reached, ok := c.Precision(); !ok || reached > precision {
				t.Fatalf("seed %d: %s ended at ±%v", seed, name, reached)
			}
			if truth < *c.Metrics[0].Low || truth > *c.Metrics[0].High {
				misses++
			}
		}
		// The estimate has to reach the threshold too, so the p-value is the stricter check.
		if m := r.named("Unchanged").Metrics[0]; *m.P <= m.ErrorShare {
			alarms++
		}
	}
	t.Logf("%d of %d intervals missed the truth, and %d of %d runs took no change for one",
		misses, 2*total, alarms, total)
	if misses > 2*total/20 || alarms > max(1, total/100) {
		t.Error("stopping at a precision broke an error rate")
	}
}

func TestPrecisionRanksCloseAttempts(t *testing.T) {
	total, ranked := runs(10), 0
	for seed := range uint64(total) {
		first := preciseMachine(t, seed, 0.005, workload{name: "A", factor: inHead(0.95)}).run().named("A")
		second := preciseMachine(t, seed+1000, 0.005, workload{name: "A", factor: inHead(0.935)}).run().named("A")
		if *second.Metrics[0].High < *first.Metrics[0].Low {
			ranked++
		}
	}
	if ranked < total*9/10 {
		t.Errorf("attempts 1.5%% apart had separate intervals in only %d of %d runs", ranked, total)
	}
}

func TestBudgetFollowsThePrecision(t *testing.T) {
	slow := workload{name: "A", each: 3 * time.Second, factor: inHead(1.3)}
	plain := preciseMachine(t, 1, 0, slow).run()
	precise := preciseMachine(t, 1, 0.008, slow).run()
	if reached, _ := precise.named("A").Precision(); reached > 0.008 || precise.outcome.PrecisionBudget != 0 {
		t.Errorf("it ended at ±%v, and asks for %v", reached, precise.outcome.PrecisionBudget)
	}
	if precise.outcome.Budget <= plain.outcome.Budget {
		t.Errorf("the budget is %v, and %v without a precision", precise.outcome.Budget, plain.outcome.Budget)
	}
}

func TestEasyPrecisionAnnouncesNoLongPlan(t *testing.T) {
	m := preciseMachine(t, 1, 0.01, workload{name: "A", factor: inHead(1.5)})
	var longest time.Duration
	m.options.Observer.Planned = func(p engine.Plan) { longest = max(longest, p.Expected) }
	m.run()
	if longest > time.Minute {
		t.Errorf("a plan of %v was announced", longest)
	}
}

func TestShortBudgetNamesOneThatWouldDo(t *testing.T) {
	run := func(budget time.Duration) (r result, warnings int) {
		m := preciseMachine(t, 1, 0.002, workload{name: "A", factor: inHead(1.1)})
		m.options.Budget = budget
		m.options.Observer.Imprecise = func(time.Duration) { warnings++ }
		return m.run(), warnings
	}
	short, warnings := run(4 * time.Second)
	if reached, _ := short.expect("A", compare.Worse).Precision(); reached <= 0.002 || warnings != 1 {
		t.Fatalf("4 s reached ±%v, with %d warnings", reached, warnings)
	}
	enough, _ := run(short.outcome.PrecisionBudget)
	if reached, _ := enough.named("A").Precision(); reached > 0.002 {
		t.Errorf("the named budget of %v reached only ±%v", short.outcome.PrecisionBudget, reached)
	}
}

func TestEstimatesComeWithTheirIntervals(t *testing.T) {
	m := preciseMachine(t, 1, 0.005, workload{name: "A", factor: inHead(1.05)})
	var estimates []engine.Estimate
	m.options.Observer.Progress = func(p engine.Progress) {
		if p.Estimate != nil {
			estimates = append(estimates, *p.Estimate)
		}
	}
	m.run()
	if len(estimates) < 2 {
		t.Fatalf("got %d estimates", len(estimates))
	}
	first, last := estimates[0], estimates[len(estimates)-1]
	if first.Rounds < 4 || first.Low >= first.Change || first.Change >= first.High {
		t.Errorf("the first estimate lacks its evidence: %+v", first)
	}
	if last.Case != "A" || math.Abs(last.Change-0.05) > 0.01 || last.High-last.Low >= first.High-first.Low {
		t.Errorf("the estimates went from %+v to %+v", first, last)
	}
}
