package render

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/internal/units"
)

const oddFunction = "p.<img src=x>|`\x1b[2J"

func madeUpExplanation() *explain.Explanation {
	change := func(base, head float64) explain.Change {
		return explain.Change{Base: base, Head: head, Delta: head - base, Margin: 2, Real: base != head}
	}
	slow := &explain.Node{Name: oddFunction, Diff: "changed", Change: change(20, 50), Children: []*explain.Node{{Name: "runtime.memmove", Change: change(10, 40)}}}
	flame := &explain.Node{Name: "all", Change: change(100, 120), Children: []*explain.Node{slow, {Name: "p.Less", Change: change(40, 30)}, {Name: "p.Same", Change: change(40, 40)}}}
	cpu := explain.Metric{Unit: units.Time, Total: flame.Change, Flame: flame, Functions: []explain.Function{
		{Name: oddFunction, Diff: "changed", Cause: "own", Own: slow.Change, Share: new(1.5), Via: []explain.Part{{Name: "runtime.memmove", Change: change(10, 40)}}},
		{Name: "p.Same", Own: change(40, 40)},
	}}
	none := explain.Metric{Unit: units.Bytes, Flame: &explain.Node{Name: "all"}}
	return &explain.Explanation{Cases: []explain.Case{{Name: "X", Method: "same_cpu", Metrics: []explain.Metric{cpu, none}}}}
}

func TestExplanationsNameOnlyCauses(t *testing.T) {
	e := madeUpExplanation()
	for _, text := range []string{string(ExplanationText(e, false)), string(ExplanationMarkdown(e))} {
		if !strings.Contains(text, "accounts for 150% of it") || !strings.Contains(text, "runtime.memmove") || strings.Contains(text, "p.Same") || strings.Contains(text, "\x1b") {
			t.Error(text)
		}
	}
}

func TestFlameGraph(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	var page bytes.Buffer
	if err := ExplanationHTML(&page, madeUpExplanation()); err != nil {
		t.Fatal(err)
	}
	tab, odd := browsertest.Open(t, page.Bytes()), oneLine(oddFunction)
	tab.Want(".frame", "▲ all", "▲ ✎ "+odd, "▲ runtime.memmove", "▼ p.Less", "p.Same")
	tab.Hover(".frame.good", 5, 5)
	tab.Want(".pointed", "p.Less: 40.0 ns → 30.0 ns, -10.0 ns ± 2.00 ns")
	tab.Click(".frame.touched")
	tab.Want(".frame", "▲ all", "▲ ✎ "+odd, "▲ runtime.memmove")
	if !browsertest.Eval[bool](tab, `document.querySelector(".frame.touched").offsetWidth === document.querySelector(".flame").offsetWidth`) {
		t.Error("the frame does not fill the graph")
	}
	tab.Click(".reset")
	tab.Click(".graphs input")
	tab.Press("MEM")
	tab.Want(".found", "▲ runtime.memmove")
	tab.Want(".function", odd, "p.Same")
	tab.Click(".metric:last-child")
	tab.Want(".graphs > :not([hidden]) h2", "Bytes allocated: 0 B on both sides.")
}

func TestOnlyGoBenchmarksOfABGetAHint(t *testing.T) {
	side := &compare.Outcome{Source: "BenchmarkA/b.c"}
	a := &compare.Analysis{Design: compare.Paired, Run: &compare.Run{}, Cases: []compare.Case{
		{Group: "m", Verdict: compare.Worse, Base: side, Head: side}, {Verdict: compare.Same, Base: side, Head: side},
	}}
	for arguments, want := range map[string]string{"": "", "abc; true": "", "abc": `tare explain abc --pkg m --bench '^BenchmarkA$/^b\.c$'`} {
		a.Head.Provenance = map[string]string{"arguments": arguments}
		if got := strings.Join(explainCommands(a), "\n"); got != want {
			t.Errorf("%q gives %q", arguments, got)
		}
	}
}
