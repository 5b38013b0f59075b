package engine_test

import (
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// runs cuts a simulation down where time is short, or the race detector makes it slow.
func runs(full int) int {
	info, ok := debug.ReadBuildInfo()
	racing := ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if racing || testing.Short() {
		return full / 10
	}
	return full
}

// unchanged has cases whose sides take equally long in a plain run, and that take every way to a restart.
func unchanged(seed uint64) []workload {
	// A restart comes before, around or after the first look that could give a verdict.
	midway := 2 + int(seed%12)
	return []workload{
		{name: "Plain/a"},
		{name: "Plain/b", allocs: [2]float64{3, 3}},
		{name: "Slow", each: 300 * time.Millisecond},
		{name: "Threads", helped: fromVisit(midway, 0.5)},
		{name: "Waits", waits: fromVisit(midway, 0.5)},
		{name: "Port", fails: func(c call) *engine.Failure {
			if c.accompanied && c.visit >= midway {
				return &engine.Failure{Message: "address already in use"}
			}
			return nil
		}},
		{name: "SlowStart", factor: inHeadIf(1.3, func(c call) bool { return !c.long() })},
	}
}

func TestFalseAlarms(t *testing.T) {
	total := runs(300)
	alarms, moved, lengthened := 0, 0, 0
	for seed := range uint64(total) {
		m := newMachine(t, seed, []noise{usual, rough}[seed/12%2], unchanged(seed)...)
		r := m.run()
		if r.Summary.Counts[compare.Worse] > 0 {
			alarms++
			t.Logf("seed %d: %v", seed, r.Gate.Reasons)
		}
		for _, c := range r.Cases {
			if c.Method.Name != report.SameCPU {
				moved++
			}
			if c.Method.FullLength {
				lengthened++
			}
		}
	}
	t.Logf("%d of %d runs had a worse; of the restarts, %d changed a case's method and %d went to full length",
		alarms, total, moved, lengthened)
	if alarms > max(1, total/100) {
		t.Error("more than 1 run in 100 had a false alarm")
	}
	if moved < total || lengthened < total/2 {
		t.Error("too few cases were restarted to show that restarts keep the rate")
	}
}

func TestFivePercentIsFound(t *testing.T) {
	total, found := runs(100), 0
	for seed := range uint64(total) {
		m := newMachine(t, seed, usual, workload{name: "A"}, workload{name: "B"},
			workload{name: "Slower", factor: inHead(1.05)})
		if m.run().named("Slower").Verdict == compare.Worse {
			found++
		}
	}
	t.Logf("found in %d of %d runs", found, total)
	if total-found > max(1, total/20) {
		t.Error("+5% was missed more than 1 time in 20")
	}
}

func TestUnchangedCodeIsMostlySame(t *testing.T) {
	total, same := runs(100), 0
	for seed := range uint64(total) {
		if newMachine(t, seed, usual, workload{name: "A"}).run().named("A").Verdict == compare.Same {
			same++
		}
	}
	t.Logf("same in %d of %d runs", same, total)
	if same < total*8/10 {
		t.Error("unchanged code was same less than 8 times in 10")
	}
}
