package forks

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/jmh"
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

// prepare finds the shape from the two sides' settings. Where they differ in how much work is timed at once, head's hold.
func (s *series) prepare() {
	sides := slices.DeleteFunc([]*jmh.Benchmark{s.Sides[head], s.Sides[base]}, func(b *jmh.Benchmark) bool { return b == nil })
	lead := sides[0].Settings
	s.shape = shape{warmup: lead.Warmup, measurement: lead.Measurement}
	for _, b := range sides {
		w := b.Settings.Warmup
		declared := s.Mode == singleShot || declaresWarmup(b.Settings)
		longer := span(w) > span(s.shape.warmup)
		if s.Mode == singleShot {
			longer = w.Count*w.Batch > s.shape.warmup.Count*s.shape.warmup.Batch
		}
		if declared && (!s.declared || longer) {
			s.shape.warmup, s.declared = w, true
		}
	}
	if s.opts.Flags.Has("t") || sides[len(sides)-1].Settings.Threads != lead.Threads {
		s.shape.threads = lead.Threads
	}
	_, declared := lead.Declared()
	// A fixture that runs for each iteration makes its length a part of the workload.
	s.ownMeasurement = s.Mode == singleShot || declared &&
		slices.ContainsFunc(sides[0].Fixtures, func(f jmh.Fixture) bool { return f.Level == "Iteration" && !f.TearDown })
	if s.declared {
		s.warmUpFor(s.shape.warmup)
	} else {
		s.warmUpFor(jmh.Iterations{Count: leastWarmup, Time: iteration, Batch: lead.Warmup.Batch})
		s.pilots = [2]int{firstPilot, firstPilot}
	}
	if s.apart = s.Method != "" || len(s.opts.Cores) == 0; !s.apart {
		s.reason = s.barrier()
		s.apart = s.reason != ""
	}
	if s.Paired() {
		s.notes = differences(s.Sides[base].Settings, s.Sides[head].Settings)
	}
}

func declaresWarmup(s jmh.Settings) bool {
	declared, _ := s.Declared()
	return declared
}

// warmUpFor sets the warm-up, and a measurement that is long enough to be worth it.
func (s *series) warmUpFor(warmup jmh.Iterations) {
	if s.shape.warmup = warmup; s.ownMeasurement {
		return
	}
	m := &s.shape.measurement
	if !s.opts.Flags.Has("i") {
		m.Count = iterations
	}
	if !s.opts.Flags.Has("r") {
		m.Time = max(iteration, span(warmup)/4/iterations).Round(time.Millisecond)
	}
}

// differences says what of the annotations could be taken for a change of the code.
func differences(before, after jmh.Settings) (notes []string) {
	if before.Threads != after.Threads {
		notes = append(notes, "@Threads changed; both sides ran with head's")
	}
	if before.Measurement.Batch != after.Measurement.Batch {
		notes = append(notes, fmt.Sprintf("the batch size changed from %d to %d; both sides ran with head's", before.Measurement.Batch, after.Measurement.Batch))
	}
	if before.Warmup != after.Warmup && (declaresWarmup(before) || declaresWarmup(after)) {
		notes = append(notes, "@Warmup changed; both sides had the same, the longest that either declares")
	}
	const caveat = "; each side ran with its own, so a difference need not come from the code under test"
	if before.OperationsPerInvocation != after.OperationsPerInvocation {
		notes = append(notes, fmt.Sprintf("@OperationsPerInvocation changed from %d to %d%s", before.OperationsPerInvocation, after.OperationsPerInvocation, caveat))
	}
	launch := func(s jmh.Settings) string {
		return strings.Join(slices.Concat([]string{s.JVM}, s.JVMArgsPrepend, s.JVMArgs, s.JVMArgsAppend), "\x00")
	}
	if launch(before) != launch(after) {
		notes = append(notes, "@Fork's JVM or its arguments changed"+caveat)
	}
	return notes
}
