package engine_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

func TestExplicitBudgetIsALimit(t *testing.T) {
	const budget = time.Minute
	for name, workloads := range map[string][]workload{
		"many cases":     many(200),
		"slow operation": {{name: "Slow", each: 25 * time.Second}},
		"slow round":     {{name: "Slow", each: 18 * time.Second}},
		"slow to list":   {{name: "Slow", listing: time.Hour}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, 1, quiet, workloads...)
			m.options.Budget = budget
			r := m.run()
			// What is under way at the end may take a moment more.
			if spent := m.took - buildTime; spent > budget+budget/6 || r.outcome.Budget != budget {
				t.Errorf("it measured for %v, and gives its budget as %v", spent, r.outcome.Budget)
			}
			if r.Gate.Passed || !r.Gate.Inconclusive || r.Summary.Counts[compare.Unmeasured] == 0 {
				t.Errorf("the gate is %+v, with %v", r.Gate, r.Summary.Counts)
			}
			if len(r.Cases) != len(workloads) {
				t.Errorf("the result has %d of %d cases", len(r.Cases), len(workloads))
			}
		})
	}
}

func TestBudgetDoesNotPayForBuilds(t *testing.T) {
	for _, cpus := range [][]int{{0}, {0, 1}} {
		m := newMachine(t, 1, quiet)
		names := strings.Fields("A B C D")
		for _, name := range names {
			m.add(name, workload{name: name})
		}
		m.options.CPUs, m.options.Budget = cpus, buildTime
		r := m.run()
		for _, name := range names {
			r.expect(name, compare.Same)
		}
	}
}

func TestBudgetDoesNotPayForALaneThatWaitsForABuild(t *testing.T) {
	m := newMachine(t, 1, quiet, workload{name: "A", screened: true, contact: engine.DirectContact})
	m.options.Budget = buildTime / 2
	m.run().expect("A", compare.Same)
}

func TestDefaultBudgetFollowsThePlan(t *testing.T) {
	var budgets []time.Duration
	for _, workloads := range [][]workload{many(2), many(150), {{name: "Slow", each: 20 * time.Second}}} {
		m := newMachine(t, 1, quiet, workloads...)
		r := m.run()
		if !r.Gate.Passed {
			t.Errorf("with %d cases, the gate is %+v", len(workloads), r.Gate)
		}
		if m.events[0].kind != planned || slices.ContainsFunc(m.plans, func(p engine.Plan) bool { return !p.Fits() }) {
			t.Errorf("want a plan before all else, and only plans that fit; got %+v", m.plans)
		}
		budgets = append(budgets, r.outcome.Budget)
	}
	if budgets[1] <= budgets[0] || budgets[2] <= budgets[0] {
		t.Errorf("the budgets for a few cases, many and a slow one are %v", budgets)
	}
}

func TestPlanThatDoesNotFitIsAnnounced(t *testing.T) {
	const mostByDefault = 20 * time.Minute
	t.Run("by remembered costs", func(t *testing.T) {
		m := newMachine(t, 1, quiet)
		m.add("first", many(4)...).cost = time.Hour
		m.run()
		if m.events[0].kind != planned || m.plans[0].Fits() || m.plans[0].Budget != mostByDefault {
			t.Errorf("the plans are %+v", m.plans)
		}
	})
	t.Run("once the first calls show it", func(t *testing.T) {
		m := newMachine(t, 1, quiet, workload{name: "Slow", each: 6 * time.Minute})
		r := m.run()
		tooLarge := slices.DeleteFunc(slices.Clone(m.plans), engine.Plan.Fits)
		if len(tooLarge) != 1 || r.outcome.Budget != mostByDefault || !r.Gate.Inconclusive {
			t.Errorf("the plans are %+v, the budget %v and the gate %+v", m.plans, r.outcome.Budget, r.Gate)
		}
	})
}

func TestChangeAtTheThresholdDoesNotTakeTheWholeBudget(t *testing.T) {
	m := newMachine(t, 1, usual, workload{name: "Edge", factor: inHead(1 + compare.DefaultThreshold*0.99)})
	r := m.run()
	if spent := m.took - buildTime; spent > r.outcome.Budget*3/4 || r.Gate.Inconclusive {
		t.Errorf("it took %v of %v, and the gate is %+v", spent, r.outcome.Budget, r.Gate)
	}
}

func TestCostsTellSlowBenchmarksFromQuickOnes(t *testing.T) {
	r := newMachine(t, 1, quiet, workload{name: "Quick"}, workload{name: "Slow", each: 2 * time.Second}).run()
	cost := func(name string) time.Duration { return r.outcome.Costs[engine.Key{Group: "first", Name: name}] }
	if cost("Quick") <= 0 || cost("Slow") < 4*cost("Quick") {
		t.Errorf("the costs are %v", r.outcome.Costs)
	}
}
