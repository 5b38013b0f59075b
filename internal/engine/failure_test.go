package engine_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// failsIn fails every call of one side after the one that lists it.
func failsIn(side int, f engine.Failure) func(call) *engine.Failure {
	return func(c call) *engine.Failure {
		if c.side != side {
			return nil
		}
		return new(f)
	}
}

func TestTimeOutIsWaitedForOnce(t *testing.T) {
	hangs := failsIn(engine.Head, engine.Failure{Kind: engine.Timeout, Message: "timed out", Lost: 5 * time.Minute})
	for _, cpus := range [][]int{{0}, {0, 1}} {
		m := newMachine(t, 1, quiet,
			workload{name: "Hangs", fails: hangs},
			workload{name: "Computes"},
			workload{name: "Waits", waits: fromVisit(0, 0.5)},
		)
		m.options.CPUs = cpus
		r := m.run()
		r.expect("Hangs", compare.Failed)
		if waits := m.count(failed, "Hangs"); waits != 1 {
			t.Errorf("on %d lanes, the time-out was waited for %d times", len(cpus), waits)
		}
		// The wait is longer than the budget, which must not pay for it.
		r.expect("Computes", compare.Same)
		r.expect("Waits", compare.Same)
	}
}

func TestFailureInCompanyIsRetriedAlone(t *testing.T) {
	needsPort := func(c call) *engine.Failure {
		if c.accompanied && c.side == engine.Head {
			return &engine.Failure{Message: "address already in use"}
		}
		return nil
	}
	r := newMachine(t, 1, quiet,
		workload{name: "Port", fails: needsPort},
		workload{name: "Broken", fails: failsIn(engine.Head, engine.Failure{Message: "panic"})},
		workload{name: "Mended", fails: failsIn(engine.Base, engine.Failure{Message: "panic"})},
	).run()
	method := r.expect("Port", compare.Same).Method
	if method.Name != report.InTurn || !strings.Contains(method.Reason, "address already in use") {
		t.Errorf("it was measured by %s, because %q", method.Name, method.Reason)
	}
	if reason := r.expect("Broken", compare.Failed).Reason; reason != "panic" {
		t.Errorf("the reason is %q", reason)
	}
	r.expect("Mended", compare.Added)
}

func TestCrowdedListingIsRetriedAlone(t *testing.T) {
	m := newMachine(t, 1, quiet, workload{name: "A"}, workload{name: "Port", crowded: true}, workload{name: "B"})
	m.run().expect("Port", compare.Same)
	if !m.first(listed, "Port").alone {
		t.Error("it was listed beside other work")
	}
}

func TestFaultOfTheSurroundingsEndsTheRun(t *testing.T) {
	m := newMachine(t, 1, quiet, workload{name: "A"})
	full := errors.New("no space left on device")
	m.add("second", workload{name: "B"}).buildError = full
	outcome, err := m.try()
	if !errors.Is(err, full) {
		t.Errorf("the error is %v", err)
	}
	if cases := outcome.Cases[engine.Head]; len(cases) != 2 || len(cases[0].Metrics) == 0 {
		t.Errorf("what was measured before is lost: %+v", cases)
	}
}

func TestCancellingReturnsWhatIsKnown(t *testing.T) {
	m := newMachine(t, 1, quiet,
		workload{name: "Gross", factor: inHead(3)},
		workload{name: "Endless", listing: time.Hour},
	)
	m.stopAfter = buildTime + 9*time.Second
	r := m.run()
	r.expect("Gross", compare.Worse)
	if reason := r.expect("Endless", compare.Unmeasured).Reason; !strings.Contains(reason, "stopped") {
		t.Errorf("the reason is %q", reason)
	}
	if m.took != m.stopAfter {
		t.Errorf("the run went on for %v after it was cancelled", m.took-m.stopAfter)
	}
}

func TestCancellingNeverLeavesAVerdictOnShortSamples(t *testing.T) {
	for after := time.Duration(0); after < 12*time.Second; after += 300 * time.Millisecond {
		m := newMachine(t, 1, quiet,
			workload{name: "SlowStart", factor: inHeadIf(2, func(c call) bool { return !c.long() })},
			workload{name: "SlowEnd", factor: inHeadIf(2, call.long)},
		)
		m.stopAfter = buildTime + after
		r := m.run()
		if r.named("SlowStart").Verdict == compare.Worse || r.named("SlowEnd").Verdict == compare.Same || r.Gate.Passed {
			t.Errorf("stopped after %v, the gate's reasons are %q", after, r.Gate.Reasons)
		}
	}
}
