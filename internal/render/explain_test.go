package render

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/internal/units"
)

const oddFunction = "p.<img src=x>|`\x1b[2J"

var oddSource = "x := t[i] // ``` <img src=x> \x1b[2J" + strings.Repeat("long", 40)

func madeUpExplanation() *explain.Explanation {
	change := func(base, head float64) explain.Change {
		return explain.Change{Base: base, Head: head, Delta: head - base, Margin: 2, Real: base != head}
	}
	slow := &explain.Node{Name: oddFunction, Diff: "changed", Change: change(20, 50), Children: []*explain.Node{{Name: "runtime.memmove", Change: change(10, 40)}}}
	flame := &explain.Node{Name: "all", Change: change(100, 120), Children: []*explain.Node{slow, {Name: "p.Less", Change: change(40, 30)}, {Name: "p.Same", Change: change(40, 40)}}}
	cpu := explain.Metric{Unit: units.Time, Total: flame.Change, Flame: flame, Functions: []explain.Function{
		{Name: oddFunction, Diff: "changed", Cause: "own", Own: slow.Change, Share: new(1.5),
			Folded: []explain.Folded{{Name: "p.small", Inlined: "base"}},
			Via:    []explain.Part{{Name: "runtime.memmove", Change: change(10, 40)}}},
		{Name: "p.Same", Own: change(40, 40)},
	}}
	cpu.Edits = []explain.Edit{{Function: oddFunction, File: "p.go", Cost: change(10, 30), Lines: []explain.Line{
		{Side: "base", Number: 7, Source: "old()", Cost: 10, Margin: 1},
		{Side: "head", Number: 8, Source: oddSource, Cost: 30, Margin: 1}, {Side: "head", Number: 9, Source: "rare()"},
	}}}
	site := explain.Site{Line: explain.Line{Side: "head", Number: 12, Source: oddSource}, File: "p.go", Count: 2}
	compiler := []explain.Finding{
		{Kind: explain.BoundsCheckAdded, Function: oddFunction, Sites: []explain.Site{site}, Time: change(20, 50), Measured: true},
		{Kind: explain.InliningLost, Function: "p.small", Reason: "cost 95 exceeds budget 80", Sites: []explain.Site{site}, Time: change(20, 20)},
	}
	none := explain.Metric{Unit: units.Bytes, Flame: &explain.Node{Name: "all"}}
	return &explain.Explanation{Cases: []explain.Case{{Name: "X", Method: "same_cpu", Compiler: compiler, Metrics: []explain.Metric{cpu, none}}}}
}

func TestExplanationsNameOnlyCauses(t *testing.T) {
	e := madeUpExplanation()
	for _, text := range []string{string(ExplanationText(e, false)), string(ExplanationMarkdown(e))} {
		if strings.Contains(text, "150%") || !strings.Contains(text, "runtime.memmove") || strings.Contains(text, "p.Same") || strings.Contains(text, "\x1b") {
			t.Error(text)
		}
	}
}

func TestExplanationsOpenWithTheAnswer(t *testing.T) {
	e := madeUpExplanation()
	c := &e.Cases[0]
	c.Metrics[0].Functions[0].Name = "p.Slow"
	c.Compiler[0].Function = "p.Slow"
	want := func(opening string) {
		t.Helper()
		if text := string(ExplanationText(e, false)); !strings.HasPrefix(text, opening) {
			t.Error(text)
		}
	}
	want("+20.0% CPU time: p.Slow, with p.small folded in, changed the most, by +30.0 ns, and other functions went the other way.\n" +
		"p.Slow has 2 new bounds checks (p.go:12): +30.0 ns ± 2.00 ns in the function.\n")
	c.Metrics[0].Functions[0].Share = new(0.8)
	want("+20.0% CPU time: p.Slow, with p.small folded in, accounts for 80% of it.\n")
	c.Compiler[1].Time, c.Compiler[1].Measured = c.Compiler[0].Time, true
	c.Compiler = c.Compiler[1:]
	want("+20.0% CPU time: p.small is no longer inlined.\nThe compiler's reason: cost 95 exceeds budget 80. ")
}

func TestTimeThatMovedBetweenLinesIsSaidToHave(t *testing.T) {
	e := madeUpExplanation()
	e.Cases[0].Compiler = nil
	const blame, moved = "The changed lines at p.go:8 cost +20.0 ns", "but its other lines -15.0 ns"
	if text := string(ExplanationText(e, false)); !strings.Contains(text, blame) || strings.Contains(text, moved) {
		t.Error(text)
	}
	e.Cases[0].Metrics[0].Edits[0].Rest = explain.Change{Base: 20, Head: 5, Delta: -15, Margin: 2, Real: true}
	if text := string(ExplanationText(e, false)); strings.Contains(text, blame) || !strings.Contains(text, moved) {
		t.Error(text)
	}
}

func TestALargeExplanationFitsAScreen(t *testing.T) {
	e := madeUpExplanation()
	c, cpu := &e.Cases[0], &e.Cases[0].Metrics[0]
	c.Compiler = slices.Repeat(c.Compiler, 50)
	cpu.Functions = slices.Repeat(cpu.Functions[:1], 50)
	cpu.Edits = slices.Repeat(cpu.Edits, 50)
	if text := string(ExplanationText(e, false)); strings.Count(text, "\n") > 50 || !strings.Contains(text, "97 more findings") {
		t.Error(text)
	}
}

func TestChangedLinesAndFindingsOnThePage(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	var page bytes.Buffer
	if err := ExplanationHTML(&page, madeUpExplanation()); err != nil {
		t.Fatal(err)
	}
	tab := browsertest.Open(t, page.Bytes())
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 800)
		tab.Want(".compiler h3", oneLine(oddFunction)+" has 2 new bounds checks", "p.small is no longer inlined")
		tab.Want(".compiler .reason", "reason: cost 95 exceeds budget 80")
		tab.Want(".edits .place", "- 7", "+ 8", "+ 9")
		tab.Want(".edits .cost:not(:empty)", "10.0 ns ± 1.00 ns", "30.0 ns ± 1.00 ns")
		tab.Want(".edits pre", "old()", oneLine(oddSource), "rare()")
		tab.Want(".folded", "↳ with the time of p.small (inlined only in base)")
		const overflowing = `[...document.querySelectorAll("main *")]
			.filter((e) => e.getBoundingClientRect().right > innerWidth).map((e) => e.localName + "." + e.className)`
		if wide := browsertest.Eval[[]string](tab, overflowing); len(wide) > 0 {
			t.Errorf("wider than %d: %q", width, wide)
		}
	}
	tab.Click(".metric:last-child")
	tab.Want(".edits:not([hidden])")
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
	link := browsertest.Eval[string](tab, "location.hash")
	tab.Click(".metric:first-child")
	tab.Load(link)
	tab.Want(".graphs > :not([hidden]) h2", "Bytes allocated: 0 B on both sides.")
}

func TestOnlyGoBenchmarksOfABGetAHint(t *testing.T) {
	side := &compare.Outcome{Source: "BenchmarkA/b.c"}
	a := &compare.Analysis{Design: compare.Paired, Run: &compare.Run{}, Cases: []compare.Case{
		{Group: "m", Verdict: compare.Worse, Base: side, Head: side}, {Verdict: compare.Same, Base: side, Head: side},
	}}
	for arguments, want := range map[string]string{"": "", "abc; true": "", "abc": `tare explain abc --pkg m --bench '^BenchmarkA$/^b\.c$'`} {
		a.Head.Provenance = map[string]string{"arguments": arguments}
		if got := strings.Join(newDigest(a).explainCommands(), "\n"); got != want {
			t.Errorf("%q gives %q", arguments, got)
		}
	}
}

func TestExplanationCountsAListedFunctionOnce(t *testing.T) {
	e := madeUpExplanation()
	c := &e.Cases[0]
	c.Compiler = nil
	// Its own change is within the noise, and is all of the difference.
	c.Metrics[0].Functions = []explain.Function{{
		Name: "p.Sum", Diff: "changed", Cause: explain.Callees,
		Own:        explain.Change{Base: 60, Head: 80, Delta: 20, Margin: 21},
		Cumulative: explain.Change{Base: 70, Head: 90, Delta: 20, Margin: 5, Real: true},
	}}
	text := string(ExplanationText(e, false))
	if !strings.Contains(text, "p.Sum and what it calls changed by +20") || strings.Contains(text, "all others") {
		t.Error(text)
	}
}

func TestInliningThatSlowedItsCallersIsNamed(t *testing.T) {
	slower := explain.Change{Base: 100, Head: 300, Delta: 200, Margin: 5, Real: true}
	c := explain.Case{
		Metrics: []explain.Metric{{Unit: "ns/op", Total: slower}},
		Compiler: []explain.Finding{{
			Kind: explain.InliningGained, Function: "p.small", Time: slower, Sites: []explain.Site{{File: "p.go"}},
		}},
	}
	if detail := answerTo(c, oneLine).detail; !strings.Contains(detail, "p.small is now inlined") {
		t.Errorf("the second sentence is %q", detail)
	}
}
