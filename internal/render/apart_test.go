package render

import (
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

func TestEachFormOfAHarnessGetsItsCommand(t *testing.T) {
	for format, want := range map[string]string{
		"go":                   "tare ab BASE",
		"criterion-dir":        "tare ab BASE --harness criterion",
		"criterion-text":       "tare ab BASE --harness criterion",
		"google-benchmark-csv": "tare ab BASE --harness google-benchmark",
		"hyperfine-markdown":   "tare ab BASE --cmd COMMAND",
		"divan":                "tare ab BASE --cmd COMMAND --parse",
	} {
		a := &compare.Analysis{Head: report.Context{Inputs: []report.Input{{Format: format}}}}
		if got := abCommand(a); got != want {
			t.Errorf("%s: %s", format, got)
		}
	}
}
