package job

import (
	"testing"

	"github.com/tare-bench/tare/compare"
)

func TestCaseWithoutFiguresIsNoResult(t *testing.T) {
	bare := compare.Case{Verdict: compare.Removed}
	measured := compare.Case{Verdict: compare.Removed, Metrics: make([]compare.Metric, 1)}
	if gaveResult(bare) || !gaveResult(measured) {
		t.Error("only a removed case that has figures was measured")
	}
}
