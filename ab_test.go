package tare

import (
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func TestLooksWorse(t *testing.T) {
	for _, c := range []struct {
		change, p float64
		want      bool
	}{{0.03, 0.1, true}, {0.03, 0.9, false}, {0.5, 1, true}, {-0.5, 0.01, false}, {0.01, 0.01, false}} {
		m := compare.Metric{Verdict: compare.Unsure, Direction: report.Lower, Threshold: 0.02, Change: &c.change, Delta: new(100 * c.change), P: &c.p}
		if got := looksWorse(m); got != c.want {
			t.Errorf("%+v: %v", c, got)
		}
	}
}

func TestCaseWithoutFiguresIsNoResult(t *testing.T) {
	if gaveResult(compare.Case{Verdict: compare.Removed}) || !gaveResult(compare.Case{Verdict: compare.Removed, Metrics: make([]compare.Metric, 1)}) {
		t.Error("only a removed case that has figures was measured")
	}
}
