package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

// many returns unchanged top-level benchmarks.
func many(count int) (workloads []workload) {
	for i := range count {
		workloads = append(workloads, workload{name: fmt.Sprint("Case", i)})
	}
	return workloads
}

func TestSlowBenchmarkStarvesNoOther(t *testing.T) {
	for slowName, slow := range map[string]workload{
		"slow operation": {name: "Slow", each: 8 * time.Second},
		"slow to list":   {name: "Slow", listing: time.Hour},
	} {
		for quickName, quick := range map[string]workload{
			"computing":     {name: "Quick"},
			"waiting":       {name: "Quick", waits: fromVisit(0, 0.5)},
			"waiting later": {name: "Quick", waits: fromVisit(3, 0.5)},
		} {
			for order, workloads := range map[string][]workload{"before": {slow, quick}, "after": {quick, slow}} {
				for _, cpus := range [][]int{{0}, {0, 1}} {
					t.Run(fmt.Sprint(slowName, " ", order, " ", quickName, " on ", len(cpus)), func(t *testing.T) {
						m := newMachine(t, 1, quiet, workloads...)
						m.options.CPUs, m.options.Budget = cpus, time.Minute
						m.run().expect("Quick", compare.Same)
					})
				}
			}
		}
	}
}

func TestLargeChangeAmongManyIsShownEarly(t *testing.T) {
	m := newMachine(t, 1, usual, append(many(300), workload{name: "Planted", factor: inHead(1.3)})...)
	m.stopAfter = buildTime + time.Minute
	m.run().expect("Planted", compare.Worse)
	if m.count(announced, "Planted") != 1 {
		t.Error("it was not announced in the first minute")
	}
}

func TestNearestSuiteIsBuiltFirst(t *testing.T) {
	m := newMachine(t, 1, quiet)
	m.options.CPUs = []int{0}
	m.add("near", workload{name: "Near", factor: inHead(3)})
	m.add("middle", workload{name: "Middle"})
	m.add("far", workload{name: "Far"})
	m.run()
	if at := m.first(builtToMeasure, "near").at; at != 0 {
		t.Errorf("the nearest suite was built only after %v", at)
	}
	if m.first(announced, "Near").at > m.first(builtToMeasure, "middle").at {
		t.Error("a gross change in the nearest suite had to wait for another's build")
	}
	if m.first(visited, "Middle").at > m.first(builtToMeasure, "far").at {
		t.Error("the farthest suite was built before a nearer one had been looked at")
	}
}

func TestSuiteIsBuiltOnlyForWhatItNeeds(t *testing.T) {
	m := newMachine(t, 1, quiet)
	m.add("blind", many(3)...)
	m.add("touched", workload{name: "Touched", screened: true, contact: engine.DirectContact})
	m.add("untouched", workload{name: "Untouched", screened: true})
	m.add("empty")
	m.run()
	for group, want := range map[string][2]int{"blind": {0, 1}, "touched": {1, 1}, "untouched": {1, 0}, "empty": {}} {
		if got := [2]int{m.count(builtToScreen, group), m.count(builtToMeasure, group)}; got != want {
			t.Errorf("%s was built %v times to screen and to measure, want %v", group, got, want)
		}
	}
}

// Once time is proved worse, no more long samples are taken. A count that only those could decide then stays open for good.
func TestOpenSecondMetricStarvesNoOther(t *testing.T) {
	for seed := range uint64(4) {
		for _, factor := range []float64{1.12, 1.3, 3} {
			slower := workload{name: "Slower", factor: inHead(factor), allocs: [2]float64{1, 2}, allocsOnce: 4e6}
			m := newMachine(t, seed, quiet, append(many(3), slower)...)
			m.options.Budget = time.Minute
			m.run().expect("Slower", compare.Worse)
			if visits := m.count(visited, "Slower"); visits > 50 {
				t.Errorf("seed %d, factor %v: the case had %d visits", seed, factor, visits)
			}
		}
	}
}
