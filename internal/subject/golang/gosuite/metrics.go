package gosuite

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// metricRanks put a benchmark's own metrics between these.
var metricRanks = map[string]int{units.Time: -2, units.Throughput: -1, units.Bytes: 1, units.Allocs: 2}

// observe turns a call's result into the figures that go test would print.
func (m *match) observe(side int, r gobench.Result, process uint32) engine.Observation {
	timed := max(r.Wall-r.Lost, r.Wall/100)
	o := engine.Observation{
		Iterations: r.N, Timed: timed, Total: max(timed, r.Total-r.Lost), Use: r.Use, Footprint: r.LiveHeap, Process: process,
	}
	n, declared := float64(r.N), m.sides[side].declared
	perOp, ownTime := r.Custom[units.Time]
	if !ownTime {
		perOp = float64(timed) / n
	}
	// go test leaves out a time of 0.
	hidesTime := perOp == 0 && (ownTime || r.Truncated)

	values := map[string]engine.Value{
		units.Time: {Metric: newMetric(units.Time), Value: perOp, Paced: declared.Domain == "" && !mostlyWaits(r)},
		// The runtime allocates a little of its own; rounding lets none be none.
		units.Bytes:  count(units.Bytes, r.Bytes/n, 1, r.Truncated),
		units.Allocs: count(units.Allocs, r.Allocs/n, 0.1, r.Truncated),
	}
	if r.Processed > 0 {
		values[units.Throughput] = m.rate(units.Throughput, r.Processed*1e3*n/float64(timed), hidesTime)
	}
	for unit, value := range r.Custom {
		values[unit] = engine.Value{Metric: newMetric(unit), Value: value}
	}
	if declared.Rate != "" {
		values[declared.Rate] = m.rate(declared.Rate, declared.Amount*1e9/perOp, hidesTime)
	}
	if hidesTime {
		delete(values, units.Time)
	}
	for _, unit := range slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(metricRanks[a]-metricRanks[b], cmp.Compare(a, b))
	}) {
		o.Values = append(o.Values, values[unit])
	}
	return o
}

func mostlyWaits(r gobench.Result) bool { return r.CPU > 0 && r.CPU < r.Wall/4 }

func newMetric(unit string) report.Metric {
	meaning := units.Interpret("", unit).Secondary()
	return report.Metric{Name: units.Name(unit), Unit: unit, Direction: meaning.Direction, Guess: meaning.Guess}
}

func count(unit string, value, grain float64, truncated bool) engine.Value {
	v := engine.Value{Metric: newMetric(unit), Value: value, Grain: grain}
	v.Metric.Truncated = truncated
	return v
}

// rate is time seen another way, and no test of its own unless the time is hidden.
func (m *match) rate(unit string, value float64, hidesTime bool) engine.Value {
	v := engine.Value{Metric: newMetric(unit), Value: value}
	// Whatever is counted, the benchmark has said that it is its work.
	v.Metric.Direction, v.Metric.Guess = report.Higher, ""
	if !hidesTime {
		v.Metric.ViewOf = units.Name(units.Time)
	}
	if m.resized() {
		v.Metric.Direction, v.Metric.Guess = report.None, ""
	}
	return v
}

// resized reports whether the sides say that an iteration handles different amounts of data.
func (m *match) resized() bool {
	if !m.paired() {
		return false
	}
	amount := func(f *finding) float64 { return cmp.Or(f.first.Processed, f.declared.Amount) }
	before, after := amount(m.sides[base]), amount(m.sides[head])
	return before > 0 && after > 0 && math.Abs(after-before) > before/100
}

// finish adds a benchmark's declaration and its notes to one side's result.
func (s *Suite) finish(m *match, side int, result *report.Case) {
	f := m.sides[side]
	result.Notes = slices.Clone(m.notes)
	if m.resized() {
		result.Notes.Addf(report.Confounded,
			"the sides pass different sizes to SetBytes or Throughput, so they may not do the same work")
	}
	if m.once.Load() {
		result.Notes.Addf(report.HowMeasured,
			"it failed when called twice in one process, so each sample had a process of its own")
	}
	// A benchmark that reports its own time does not depend on the host's clock.
	if _, ownTime := f.first.Custom[units.Time]; !ownTime && len(result.Metrics) > 0 && result.Metrics[0].Unit == units.Time {
		result.Notes = append(result.Notes, misuseOfN(&result.Metrics[0].Samples)...)
	}
	if m.declaration().Uncounted && s.wantsCounters(m) {
		result.Notes.Addf(report.LeftOut, "it has no counters, since they could not be confined to its operations")
	}
	interpretPrimary(result)
	f.declared.Apply(result)
	f.declared.DropGuesses(result)
	// It takes base's own tags to see that head's take a benchmark out of the gate.
	if side == base && m.replaced.ok() {
		result.Tags = m.replaced.declared.Tags
	}
}

// interpretPrimary gives a direction to a benchmark's own metric that stands in the place of its time.
func interpretPrimary(result *report.Case) {
	if len(result.Metrics) == 0 {
		return
	}
	if m := &result.Metrics[0]; m.Direction == report.None && m.Role == "" && !units.Timed(m.Unit) {
		meaning := units.Interpret("", m.Unit)
		m.Direction, m.Guess = meaning.Direction, meaning.Guess
	}
}

// misuseOfN looks for signs that a benchmark does not measure what it seems to.
func misuseOfN(times *report.Samples) (notes report.Notes) {
	if times.Len() == 0 {
		return nil
	}
	longest := engine.LongestSample(times)
	if longest.Iterations >= maxIterations && longest.Value < 0.45 {
		notes.Addf(report.Suspect, "an operation takes about one CPU cycle or less: the loop may ignore b.N, "+
			"or its work may be optimised away")
	}
	if engine.GrowsWithIterations(times) {
		notes.Addf(report.Suspect, "time per operation grows with b.N: is b.N used as the size of the input?")
	}
	return notes
}
