package render_test

import (
	"strings"
	"testing"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/report"
)

func TestBisectCommandFitsTheHarness(t *testing.T) {
	id := report.Identity{Group: "test_shop.py", Name: "test_a[1]", Params: map[string]string{report.HarnessParam: "pytest"}}
	got := render.BisectCommand(history.Key{Benchmark: id}, strings.Repeat("a", 40), strings.Repeat("b", 40), false)
	if want := ` --harness pytest --bench '^test_shop\.py test_a\[1\]$'`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s", got)
	}
}
