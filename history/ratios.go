package history

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/history/steps"
)

var cpuEntry = regexp.MustCompile(`(^|,)cpu_model=("(\\.|[^"\\])*"|[^,]*)`)

// origin is what a series of ratios shares with the values of the same runs, on whichever CPU.
func (k Key) origin() [7]string {
	environment := strings.TrimPrefix(cpuEntry.ReplaceAllString(k.Environment, ""), ",")
	return [...]string{k.Benchmark.ID(), k.Metric, k.Unit, k.Suite, k.Runner, environment, k.Method}
}

// limits returns those that hold at a point. A floor is in the metric's unit, so for ratios
// it is a share of their base.
func (s *Series) limits(l steps.Limits, point int) steps.Limits {
	if !s.Ratio {
		return l
	}
	floor := l.Floor
	l.Floor = 0
	after, _ := slices.BinarySearchFunc(s.Pins, point+1, func(p Pin, index int) int { return p.Index - index })
	if after > 0 && s.Pins[after-1].Level > 0 {
		l.Floor = floor / s.Pins[after-1].Level
	}
	return l
}

// deferToRatios calls a shift "moved" if paired ratios could have shown it and do not: the pin moved as much, so it was the machine.
func deferToRatios(h *History, found []Findings) {
	ratios := map[[7]string]int{}
	for i, s := range h.Series {
		if s.Ratio {
			ratios[s.origin()] = i
		}
	}
	for i, s := range h.Series {
		k, paired := ratios[s.origin()]
		if s.Ratio || !paired {
			continue
		}
		ratio := &h.Series[k]
		check := func(shift *Shift, from, to int32, margin int) {
			if ratio.spans(from, to, margin) && !found[k].shows(ratio.At, from, to, *shift) {
				// A shift that is too small to matter may well be too small for the ratios to show.
				shift.Machine = shift.Verdict != "moved" || shift.Undirected
				shift.Verdict = "moved"
				shift.Undirected = false
			}
		}
		for n, step := range found[i].Changes {
			check(&found[i].Changes[n].Shift, s.At[step.Index-1], s.At[step.Index], steps.Fewest/2)
		}
		for n, d := range found[i].Drifts {
			check(&found[i].Drifts[n].Shift, s.At[d.Start], s.At[d.End], 1)
		}
	}
}

// spans reports whether one pin has margin points up to the commit from, and as many from the commit to on.
func (s *Series) spans(from, to int32, margin int) bool {
	start := 0
	for _, next := range append(slices.Clip(s.Pins), Pin{Index: len(s.At)}) {
		at := s.At[start:next.Index]
		if len(at) >= steps.Fewest && at[margin-1] <= from && at[len(at)-margin] >= to {
			return true
		}
		start = next.Index
	}
	return false
}

// shows reports whether a finding of the same kind as another touches the commits between from and to.
func (f *Findings) shows(at []int32, from, to int32, other Shift) bool {
	touches := func(s Shift, first, last int) bool {
		return s.Verdict == other.Verdict && s.Undirected == other.Undirected && at[first] <= to && at[last] >= from
	}
	return slices.ContainsFunc(f.Changes, func(s Step) bool { return touches(s.Shift, s.Index-1, s.Index) }) ||
		slices.ContainsFunc(f.Drifts, func(d Drift) bool { return touches(d.Shift, d.Start, d.End) })
}
