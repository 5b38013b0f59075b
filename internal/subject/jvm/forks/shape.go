package forks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

const (
	singleShot = "ss"
	// iteration is the length of the iterations that tare chooses, and iterations is how many a fork measures.
	iteration  = 200 * time.Millisecond
	iterations = 5
	// startUp is a guess at what a fork takes beside its iterations.
	startUp = time.Second
)

// A shape is how a case's forks run. Both sides have the same.
type shape struct {
	warmup, measurement jmh.Iterations
	// threads is 0 to leave them to the annotations.
	threads int
	// watchJIT adds the compiler's time in each iteration as a metric.
	watchJIT bool
}

func span(it jmh.Iterations) time.Duration { return time.Duration(it.Count) * it.Time }

// length is the least that a fork takes.
func (s shape) length(mode string) time.Duration {
	if mode == singleShot {
		return 0
	}
	return span(s.warmup) + span(s.measurement)
}

func (s shape) describe(mode string) string {
	if mode == singleShot {
		return fmt.Sprintf("%d × one shot after %d of warm-up", s.measurement.Count, s.warmup.Count)
	}
	return fmt.Sprintf("%d × %v after %v of warm-up", s.measurement.Count, s.measurement.Time, span(s.warmup))
}

// findShape goes by the two sides' settings. Where they differ in how much work is timed at once, head's hold.
func (b *benchmark) findShape() {
	lead, other := cmp.Or(b.Sides[head], b.Sides[base]), cmp.Or(b.Sides[base], b.Sides[head])
	b.shape = shape{warmup: lead.Settings.Warmup, measurement: lead.Settings.Measurement}
	for _, side := range []*jmh.Benchmark{lead, other} {
		w := side.Settings.Warmup
		longer := span(w) > span(b.shape.warmup)
		if b.Mode == singleShot {
			longer = w.Count*w.Batch > b.shape.warmup.Count*b.shape.warmup.Batch
		}
		declared := b.Mode == singleShot || declaresWarmup(side.Settings)
		if declared && (!b.declared || longer) {
			b.shape.warmup = w
			b.declared = true
		}
	}
	if b.flags.Has("t") || other.Settings.Threads != lead.Settings.Threads {
		b.shape.threads = lead.Settings.Threads
	}
	// A fixture that runs for each iteration makes its length a part of the workload.
	setsUpIteration := func(f jmh.Fixture) bool { return f.Level == "Iteration" && !f.TearDown }
	_, declared := lead.Settings.Declared()
	b.ownMeasurement = b.Mode == singleShot || declared && slices.ContainsFunc(lead.Fixtures, setsUpIteration)
	if !b.declared {
		b.shape.warmup.Count, b.shape.warmup.Time = leastWarmup, iteration
		b.pilots = [2]int{firstPilot, firstPilot}
	}
	b.fitMeasurement()
	b.notes = differences(other.Settings, lead.Settings)
}

func declaresWarmup(s jmh.Settings) bool {
	declared, _ := s.Declared()
	return declared
}

// fitMeasurement makes it long enough to be worth the warm-up: a quarter of that.
func (b *benchmark) fitMeasurement() {
	m := &b.shape.measurement
	if !b.ownMeasurement && !b.flags.Has("i") {
		m.Count = iterations
	}
	if !b.ownMeasurement && !b.flags.Has("r") {
		m.Time = max(iteration, span(b.shape.warmup)/4/iterations).Round(time.Millisecond)
	}
}

// barrier says what in its declaration keeps a case from sharing a CPU.
func (b *benchmark) barrier() string {
	for _, side := range b.Sides {
		switch {
		case side == nil:
		case b.Mode != "thrpt" && b.Mode != "avgt":
			return "it times single calls"
		case side.Grouped || side.Settings.Threads != 1:
			return "it has several threads"
		case slices.ContainsFunc(side.Fixtures, func(f jmh.Fixture) bool { return f.Level != "Trial" }):
			return "it has fixtures between iterations or calls"
		}
	}
	// The benchmark's thread starts with the first iteration.
	if b.shape.warmup.Count == 0 {
		return "it has no warm-up"
	}
	if b.shape.measurement.Count < 2 || b.shape.measurement.Time < iteration/4 {
		return "its measurement is too short to share a CPU"
	}
	for _, flag := range b.flags {
		if flag.Name == "gc" || flag.Name == "prof" && flag.Value != "gc" {
			return "--jmh has -" + flag.Name
		}
	}
	return ""
}

// differences says what of the annotations could be taken for a change of the code.
func differences(before, after jmh.Settings) (notes report.Notes) {
	if before.Threads != after.Threads {
		notes.Addf(report.HowMeasured, "@Threads changed; both sides ran with head's")
	}
	if before.Measurement.Batch != after.Measurement.Batch {
		notes.Addf(report.HowMeasured, "the batch size changed from %d to %d; both sides ran with head's",
			before.Measurement.Batch, after.Measurement.Batch)
	}
	if before.Warmup != after.Warmup && (declaresWarmup(before) || declaresWarmup(after)) {
		notes.Addf(report.HowMeasured, "@Warmup changed; both sides had the same, the longest that either declares")
	}
	const caveat = "; each side ran with its own, so a difference need not come from the code under test"
	if before.OperationsPerInvocation != after.OperationsPerInvocation {
		notes.Addf(report.Confounded, "@OperationsPerInvocation changed from %d to %d%s",
			before.OperationsPerInvocation, after.OperationsPerInvocation, caveat)
	}
	launch := func(s jmh.Settings) string {
		return strings.Join(slices.Concat([]string{s.JVM}, s.JVMArgsPrepend, s.JVMArgs, s.JVMArgsAppend), "\x00")
	}
	if launch(before) != launch(after) {
		notes.Addf(report.Confounded, "@Fork's JVM or its arguments changed%s", caveat)
	}
	return notes
}
