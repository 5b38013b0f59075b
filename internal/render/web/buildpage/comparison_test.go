package buildpage

import (
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

func samplePair(t testing.TB) *builds.Comparison {
	var before, after []result
	for _, outcomes := range []string{"pf", "-f", "sf", "ps", "fs", "ff", "fp", "-p", "sp", "p-", "ss"} {
		before, after = append(before, ran(outcomes, outcomes[0])), append(after, ran(outcomes, outcomes[1]))
	}
	for name, values := range map[string][2]float64{"zero": {0, 5}, "negative": {-10, -5}, "equal": {0, 0}, "large": {1e6, 9e5}} {
		before = append(before, ran(name, 'p', scalar("balance", "", values[0])))
		after = append(after, ran(name, 'p', scalar("balance", "", values[1])))
	}
	before = append(before, ran("vector", 'p', elapsed(2), latency(10), scalar("size", "B", 1)))
	after = append(after, ran("vector", 'p', elapsed(3), latency(20), scalar("size", "bits", 8)))
	candidate := cubeOf("b2", after...)
	candidate.Build.Meta["branch"] = "fix"
	return comparisonOf(t, cubeOf("b1", before...), candidate, chain(2)...)
}

func TestComparisonPage(t *testing.T) {
	tab := browsertest.Open(t, pageOf(t, Comparison, samplePair(t)))
	tab.Want(".bad h1", "3 new failures: 1 now skipped, 1 still failing, 1 muted, 1 fixed, 1 added, 1 unskipped, 1 removed, 5 passing.")
	tab.Want(".attention li", "-f m/codec · added as failing", "pf m/codec", "sf m/codec · was skipped", "ps m/codec", "fs m/codec")
	tab.Want(".chip", "!new failure 3", "»now skipped 1", "»muted 1", "✕still failing 1", "✓fixed 1", "+added 1", "+unskipped 1", "−removed 1", "=passing 5")
	tab.Want(".context .differs td", "b1", "b2", "main", "fix")
	tab.Want(".context dd", "b1 → b2")

	t.Log("a skipped side is not shown as missing")
	tab.Click(".chip[value='new failure']")
	tab.Want(".row .baseline", "missing", "pass", "skip")
	tab.Load(browsertest.Eval[string](tab, "location.hash"))
	wantTests(t, tab, ".row", "-f", "pf", "sf")

	t.Log("from the conclusion to both sides' facts")
	tab.Click(".attention li:nth-child(2) a")
	wantTests(t, tab, opened, "pf")
	tab.Want(".side h3", "baseline b1 ✓pass", "candidate b2 ✕fail")
	tab.Want(".side:last-child pre", "got 1, want 2")

	t.Log("the other tables, and the facts behind their first rows")
	for view, want := range map[string][]string{
		"attempts":         {"pf m/codec", "run", "0", "1", "+1"},
		"assertions":       {"pf m/codec", "0", "1", "+1"},
		"kinds+of+failure": {"pf m/codec", "run", "failure", "0", "1", "+1"},
		"unit+mismatches":  {"vector m/codec", "size", "B", "bits"},
		"drift":            {"↑up", "vector m/codec", "latency (ms)", "10.5", "20.5"},
	} {
		tab.Click(".tabs [href='#view=" + view + "']")
		if got := tab.Texts(".row:first-child td"); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("%s starts with %q, want %q", view, got, want)
		}
		tab.Click(".opener")
		tab.Want(".side h3 .word", "pass", map[bool]string{true: "fail", false: "pass"}[want[0] == "pf m/codec"])
	}
	tab.Load("#view=drift")
	if interval := tab.Texts(".row .interval")[0]; !strings.Contains(interval, "% … +") || len(tab.Texts(".row .range")) != 1 {
		t.Errorf("the drift's interval is %q, or is not drawn", interval)
	}
	wantNarrow(t, tab, "#open=m/codec+pf", "#view=metrics", "#view=drift", "#view=kinds+of+failure", "#view=unit+mismatches")
}

func TestTheConclusionNamesTestsThatTookMuchLonger(t *testing.T) {
	var before, after []result
	for name, seconds := range map[string][2]float64{
		"Tripled": {0.1, 0.3}, "Doubled": {20, 41}, "FromNothing": {0, 2},
		"Tiny": {0.001, 0.003}, "(package)": {0.03, 0.2}, "Hiccup": {0.1, 0.25}, "Longer": {10, 15}, "Faster": {9, 3},
	} {
		before = append(before, ran(name, 'p', elapsed(seconds[0])))
		after = append(after, ran(name, 'p', elapsed(seconds[1])))
	}
	before = append(before, ran("Fixed", 'f', elapsed(0.1)), ran("Own", 'p', scalar("load", "ms", 400), scalar("size", "B", 1e9)))
	after = append(after, ran("Fixed", 'p', elapsed(5)), ran("Own", 'p', scalar("load", "ms", 1200), scalar("size", "B", 9e9)))
	page := pageOf(t, Comparison, comparisonOf(t, cubeOf("b1", before...), cubeOf("b2", after...)))
	if text := fallback(page); !strings.Contains(text, "Tripled (100 ms → 300 ms, ×3.0)") {
		t.Errorf("without scripts the page says:\n%s", text)
	}
	tab := browsertest.Open(t, page)
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 600)
		tab.Load("")
		tab.Want(".wary h1", "No new failures: 4 slower, 1 fixed, 5 passing.")
		tab.Want(".attention .note",
			" · 20.0 s → 41.0 s, ×2.0", " · 0 ns → 2.00 s", " · load 400 ms → 1.20 s, ×3.0", " · 100 ms → 300 ms, ×3.0")
		tab.Want(".conclusion > p", "The typical test took 2.5 times as long, so the machine may have been slower.")
		tab.Click(".attention li:last-child a")
		wantTests(t, tab, opened, "Tripled")
		wantInSight(t, tab, ".opener[aria-expanded=true]")
		tab.Click(".detail .permalink a")
		if link := tab.Pasted(); !strings.HasSuffix(link, "#open=m%2Fcodec+Tripled") {
			t.Errorf("the link is %s", link)
		}
		tab.Click(".attention li:last-child a")
		wantInSight(t, tab, ".opener[aria-expanded=true]")
		tab.Click(".chip[value=slower]")
		wantTests(t, tab, ".row", "Doubled", "FromNothing", "Own", "Tripled")
	}
	wantNarrow(t, tab, "")
}

func TestSearchTakesABenchmarkAsGoPrintsIt(t *testing.T) {
	page := pageOf(t, Cube, cubeOf("b1", ran("BenchmarkDecode/big cpu=2", 'p'), ran("BenchmarkDecode/big cpu=4", 'f')))
	browsertest.AtBothWidths(t, page, func(t *testing.T, tab *browsertest.Tab) {
		tab.Load("#q=BenchmarkDecode/big-2")
		wantTests(t, tab, ".row", "BenchmarkDecode/big cpu=2")
		tab.Want(".chip", "✕fail 0", "✓pass 1")
	})
}

func TestScatter(t *testing.T) {
	tab := browsertest.Open(t, pageOf(t, Comparison, samplePair(t)))
	tab.Load("#view=metrics")
	tab.Want("option", "balance · 4", "elapsed (s) · 1")
	tab.Want(".row .change", "from 0", "+50.0%", "-10.0%", "0.0%")

	t.Log("each point is painted, and leads to its test")
	points := func() [][2]float64 {
		// The first painted pixel of each blob, from the top.
		return browsertest.Eval[[][2]float64](tab, `{
			const canvas = document.querySelector("canvas");
			const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
			const found = [];
			for (let i = 0; i < data.length / 4; i++) {
				const [x, y] = [i % canvas.width, Math.floor(i / canvas.width)];
				if (data[4 * i + 3] && !found.some((p) => Math.hypot(p[0] - x, p[1] - y) < 12)) found.push([x, y]);
			}
			found;
		}`)
	}
	found := points()
	captions := []string{"0 → 5, from 0: m/codec zero", "-10 → -5, +50.0%: m/codec negative", "0 → 0, 0.0%: m/codec equal", "1,000,000 → 900,000, -10.0%: m/codec large"}
	if len(found) != len(captions) {
		t.Fatalf("the points are at %v, want %d", found, len(captions))
	}
	for i, at := range found {
		tab.Hover("canvas", at[0], at[1])
		tab.Want(".pointed", captions[i])
	}
	tab.ClickAt("canvas", found[1][0], found[1][1])
	wantTests(t, tab, opened, "negative")
	tab.Want(".detail dd", "-10 → -5, +50.0%")

	tab.Click(".chip[value=lower]")
	if lower := points(); !slices.Equal(lower, found[3:]) {
		t.Errorf("the filter leaves the points %v, want %v", lower, found[3:])
	}

	tab.Load("#view=metrics")
	choose(tab, "metric", 1)
	tab.Want(".stack h2", "Change in elapsed (s)")
	tab.Load(browsertest.Eval[string](tab, "location.hash"))
	wantTests(t, tab, ".row", "vector")
}
