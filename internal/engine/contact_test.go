package engine_test

import (
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
)

func TestContactDecidesWhatIsMeasured(t *testing.T) {
	// With a slow listing, the late case meets the change while the others are being listed.
	for _, listing := range []time.Duration{0, 5 * time.Second} {
		m := newMachine(t, 1, quiet,
			workload{name: "B/direct", screened: true, contact: engine.DirectContact, listing: listing},
			workload{name: "B/late", screened: true, lateContact: engine.DirectContact, factor: inHeadIf(2, call.long)},
			workload{name: "B/never", screened: true},
			workload{name: "OnlyLate", screened: true, lateContact: engine.DirectContact, factor: inHead(1.1)},
		)
		r := m.run()
		r.expect("B/never", compare.Unaffected)
		shares := r.expect("B/direct", compare.Same).Method.ErrorShare +
			r.expect("B/late", compare.Worse).Method.ErrorShare +
			r.expect("OnlyLate", compare.Worse).Method.ErrorShare
		if shares > compare.FalseAlarmRate {
			t.Errorf("the cases' error rates add up to %v", shares)
		}
		if clears, visits := m.count(cleared, "B/never"), m.count(visited, "B/never"); clears != 1 || visits != 0 {
			t.Errorf("a case without contact had %d plain runs and %d rounds, want 1 and 0", clears, visits)
		}
		if m.count(cleared, "B/direct") > 0 {
			t.Error("a case that was known to meet the change had a run to clear it")
		}
	}
}

func TestCaseIsNotUnaffectedBeforeItIsCleared(t *testing.T) {
	m := newMachine(t, 1, quiet, workload{name: "Never", screened: true})
	m.stopAfter = buildTime + plainLength/2
	m.run().expect("Never", compare.Unmeasured)
}

func TestContactInSetupIsMeasuredUntilBounded(t *testing.T) {
	// At this threshold no number of rounds would decide a case, so only its contact can end it early.
	const threshold = 0.0001
	m := newMachine(t, 1, quiet,
		workload{name: "Setup", screened: true, contact: engine.IndirectContact},
		workload{name: "Loop", screened: true, contact: engine.DirectContact},
		workload{name: "SlowedBySetup", screened: true, contact: engine.IndirectContact, factor: inHead(1.15)},
	)
	m.options.Policy.Threshold = threshold
	r := m.run()
	r.expect("SlowedBySetup", compare.Worse)
	if bound := r.named("Setup").Bound(); bound == nil || *bound > compare.DefaultTolerance {
		t.Errorf("its bound is %v", bound)
	}
	if light, full := m.count(visited, "Setup"), m.count(visited, "Loop"); light >= full {
		t.Errorf("contact in the setup got %d rounds, and contact in the loop %d", light, full)
	}
}
