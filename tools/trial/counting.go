package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func anyOutcome(outcome) bool { return true }

func planted(percent int) func(outcome) bool {
	return func(o outcome) bool { return o.Planted == percent }
}

// is picks by the verdict on the time.
func is(verdicts ...compare.Verdict) func(outcome) bool {
	return func(o outcome) bool { return slices.Contains(verdicts, o.Verdict) }
}

func (o outcome) anyWorse() bool    { return o.Overall == compare.Worse }
func (o outcome) decided() bool     { return is(compare.Worse, compare.Better, compare.Same)(o) }
func (o outcome) hasInterval() bool { return o.Low != nil && o.High != nil }
func (o outcome) measured() bool    { return o.Method != "" }
func (o outcome) byWallClock() bool { return o.Method != string(report.SameCPU) }

// finding is the verdict on the time with its size, and the case's verdict if another metric overrules it.
func (o outcome) finding() string {
	text := string(o.Verdict)
	if o.Change != nil {
		text += " " + percent(o.Change)
	}
	if o.Overall != o.Verdict {
		text += fmt.Sprintf(" (%s in all)", o.Overall)
	}
	return text
}

// conclusion is tare's word for the whole run.
func (r run) conclusion() string {
	switch {
	case r.Error != "":
		return "error"
	case r.Gate.Inconclusive:
		return "inconclusive"
	case r.Gate.Passed:
		return "passed"
	}
	return "failed"
}

// conclusive says that the run passed, or failed for a finding and not for want of measurements.
func (r run) conclusive() bool {
	isFinding := func(o outcome) bool {
		return o.anyWorse() || o.Overall == compare.Failed || o.Overall == compare.Skipped
	}
	return r.conclusion() == "passed" || r.conclusion() == "failed" && slices.ContainsFunc(r.Cases, isFinding)
}

// share counts the outcomes for which holds is true, among those picked.
func (l runLog) share(picked, holds func(outcome) bool) string {
	hits := l.outcomes(func(o outcome) bool { return picked(o) && holds(o) })
	return fraction(len(hits), len(l.outcomes(picked)))
}

func (l runLog) shareOfRuns(holds func(run) bool) string {
	return fraction(len(l.where(holds)), len(l))
}

// wallClockShare counts the trial's CPU-bound workloads that tare did not measure on one CPU.
func (l runLog) wallClockShare() string {
	return l.share(func(o outcome) bool { return o.measured() && o.Group != "trial/wall" }, outcome.byWallClock)
}

func (l runLog) times() []float64 { return each(l, func(r run) float64 { return r.Seconds }) }

func (l runLog) meanSeconds() float64 { return stat.Mean(l.times(), nil) }
