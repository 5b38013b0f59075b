package render

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func htmlOf(t testing.TB, a *compare.Analysis) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := HTML(&out, a); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func htmlAnalysis(t testing.TB, context report.Context, base, head []report.Case) *compare.Analysis {
	t.Helper()
	c, err := compare.Compare(report.New(context, base...), report.New(context, head...), compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(c)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func htmlTimes(name string, values ...float64) report.Case {
	return report.Case{Identity: report.Identity{Name: name}, Status: report.Measured, Metrics: []report.Metric{
		{Name: "time", Unit: units.Time, Direction: report.Lower, Samples: report.Samples{Value: values}},
	}}
}

// htmlLink opens cases by name.
func htmlLink(a *compare.Analysis, names ...string) string {
	fragment := url.Values{}
	for _, c := range a.Cases {
		if slices.Contains(names, c.Name) {
			fragment.Add("open", c.ID)
		}
	}
	return "#" + fragment.Encode()
}

func TestHTMLIsRepeatable(t *testing.T) {
	a := sample(t)
	a.Head.Provenance = map[string]string{"a": "1", "b": "2", "c": "3", "d": "4"}
	first := htmlOf(t, a)
	for range 5 {
		if !bytes.Equal(first, htmlOf(t, a)) {
			t.Fatal("one analysis gave two pages")
		}
	}
	if !bytes.Contains(first, []byte("<pre>"+newDigest(a).headline.plain())) {
		t.Error("the conclusion cannot be read without scripts")
	}
}

func TestHTMLShowsTheAnalysis(t *testing.T) {
	a := sample(t)
	// The figures say otherwise, and the page must not judge them again.
	same := &a.Cases[slices.IndexFunc(a.Cases, func(c compare.Case) bool { return c.Name == "Same" })]
	same.Verdict, same.Metrics[0].Verdict = compare.Unsure, compare.Unsure
	tab := browsertest.Open(t, htmlOf(t, a))
	tab.Want("main > :first-child h1", newDigest(a).headline.plain())
	tab.Want("header dd", "main (3f2a1c9)", "working tree", "example.org/m", "the toolchain changed")
	tab.Want(".row .word",
		"worse", "worse", "failed", "worse (accepted)", "better", "unsure", "added", "removed", "unsure")
	tab.Want(".subrow .metric", "allocations", "time", "hits/op")
	tab.Want(".subrow .word", "worse", "same", "moved")
	tab.Want(".context tbody td", "main (3f2a1c9)", "working tree")

	t.Log("the search, and a row's figures as the text has them")
	tab.Click("input[type=search]")
	tab.Press("CODEC 1k")
	tab.Want(".row > :not(.verdict, .bar)", "codec.Decode/size=1k", "time", "812 ns", "855 ns", "+5.2%", "+4.2% … +6.2%")
	if !browsertest.Eval[bool](tab, `{
		const [band, range] = [".band", ".range"].map((part) => document.querySelector(".row " + part).getBoundingClientRect());
		band.width > 0 && range.width > 0 && range.left > band.right;
	}`) {
		t.Error("the interval of a slowdown of 5% does not lie right of the threshold")
	}

	t.Log("the plots, by keyboard alone")
	tab.Load("#q=Fill")
	tab.Click("input[type=search]")
	for range 20 {
		if tab.Press(kb.Tab); len(tab.Texts(".opener:focus")) > 0 {
			break
		}
	}
	tab.Press(kb.Enter)
	tab.Want(".stage figcaption", "Density of memory (KiB)", "Samples in run order")
	tab.Press(kb.Tab + kb.ArrowUp)
	tab.Want(".stage figcaption", "Density of time (µs)", "Samples in run order")
	tab.Want(".legend p", "base median 12.0 µs, 12 samples", "head median 12.0 µs, 12 samples, CV 0.8%")
	if n := len(tab.Texts(".figures .sample")); n != 2*2*12 {
		t.Errorf("two plots of two sides of 12 samples have %d points", n)
	}

	t.Log("links")
	tab.Load(htmlLink(a, "Broken"))
	tab.Want(".case figure:has(pre) > *", "head failed", "panic: ```\\x1b[2J\n\tstore_test.go:9")
	tab.Want(".case .notes li")
	tab.Load(htmlLink(a, "Accepted"))
	tab.Want(".case .notes li", "accepted: checks more")
	tab.Load("#verdict=worse&sort=-change")
	tab.Want(".row .change", "+4 KiB", "×3.0", "+5.2%")

	t.Log("a phone, and the dark")
	tab.Load(htmlLink(a, "Fill", "Broken", "Flush"))
	tab.Resize(360, 740)
	if width := browsertest.Eval[int](tab, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d pixels wide on a phone of 360", width)
	}
	const ground = "getComputedStyle(document.body).backgroundColor"
	light := browsertest.Eval[string](tab, ground)
	if tab.Dark(true); browsertest.Eval[string](tab, ground) == light {
		t.Error("the dark page is as light as the light one")
	}
}

func TestHTMLDrawsOddSamples(t *testing.T) {
	summary := htmlTimes("summary")
	summary.Metrics[0].Summary = &report.Summary{Mean: new(5e6), SD: new(1e5), Count: 10}
	long := make([]float64, 50_000)
	for i := range long {
		long[i] = 100 + math.Sin(float64(i))
	}
	long[31_337] = 110
	histogram := htmlTimes("histogram", 10, 11, 12, 13)
	histogram.Metrics[0].Samples.Weight = []uint32{1, 50, 20, 2}
	base := []report.Case{
		htmlTimes("equal", 7, 7, 7, 7, 7), htmlTimes("one", 2500), htmlTimes("outlier", 100, 101, 99, 102, 98, 1e9),
		htmlTimes("zero", 0, 0, 0), htmlTimes("negative", -3, -2, -1, 1), htmlTimes("close", 1e9+1, 1e9+2, 1e9+4),
		htmlTimes("tiny", 1e-30, 2e-30), htmlTimes("huge", 1e40, 3e40), htmlTimes("long", long...), summary, histogram,
	}
	a := htmlAnalysis(t, report.Context{Label: "x"}, append(base, htmlTimes("removed", 1, 2, 3)), append(slices.Clone(base), htmlTimes("added", 1, 2, 3)))
	tab := browsertest.Open(t, htmlOf(t, a))
	for name, want := range map[string]struct {
		curves, medians, points, far int
		legend                       string
	}{
		"equal":     {0, 2, 10, 0, "median 7.00 ns, 5 samples"},
		"one":       {0, 2, 2, 0, "2.50 µs, 1 sample"},
		"outlier":   {2, 2, 12, 2, "1 above the axis"},
		"zero":      {0, 2, 6, 0, "median 0 ns"},
		"negative":  {2, 2, 8, 0, "median -1.50 ns"},
		"close":     {2, 2, 6, 0, "median 1.00 s"},
		"tiny":      {2, 2, 4, 0, "2 samples"},
		"huge":      {2, 2, 4, 0, "2 samples"},
		"long":      {2, 2, 2000, 0, "1,000 of 50,000 points"},
		"summary":   {0, 2, 0, 0, "5.00 ms, no samples kept"},
		"histogram": {2, 2, 8, 0, "73 samples"},
		"added":     {1, 1, 3, 0, "head median 2.00 ns"},
		"removed":   {1, 1, 3, 0, "base median 2.00 ns"},
	} {
		tab.Load(htmlLink(a, name))
		for part, n := range map[string]int{".curve": want.curves, ".median": want.medians, ".sample": want.points, ".far": want.far} {
			if got := len(tab.Texts(".figures > :first-child " + part)); got != n {
				t.Errorf("%s: the density has %d of %s, want %d", name, got, part, n)
			}
		}
		if legend := strings.Join(tab.Texts(".legend"), ""); !strings.Contains(legend, want.legend) {
			t.Errorf("%s: the legend %q lacks %q", name, legend, want.legend)
		}
		labels := tab.Texts(".figures > :first-child svg > g > text")
		if len(labels) < 2 || len(slices.Compact(slices.Clone(labels))) < len(labels) {
			t.Errorf("%s: the axis reads %q", name, labels)
		}
		if name == "long" && !slices.Contains(tab.Texts(".sample title"), "head #31338: 110 ns") {
			t.Error("thinning lost the spike")
		}
	}
}

func TestHTMLOfOneSide(t *testing.T) {
	tab := browsertest.Open(t, htmlOf(t, htmlAnalysis(t, report.Context{}, nil, []report.Case{htmlTimes("alone", 1, 2, 3)})))
	tab.Want(".rows > thead th", "verdict", "benchmark", "metric", "head")
	// A lone case starts open.
	tab.Want(".legend p", "head median 2.00 ns, 3 samples, CV 40.8%")
}

func TestHTMLKeepsNamesAsText(t *testing.T) {
	names := []string{`</script><script>throw 1</script>`, `<!--<script>`, `"><img src=x>`, `__proto__`, `a&open=b#c%zz+d`, strings.Repeat("W", 500)}
	var cases []report.Case
	for _, name := range names {
		c := htmlTimes(name, 1, 2, 3)
		c.Notes, c.Metrics[0].Unit = report.Notes{{Text: name}}, name
		cases = append(cases, c)
	}
	a := htmlAnalysis(t, report.Context{Label: names[0], Provenance: map[string]string{names[1]: names[2]}}, cases, cases)
	a.Notes = report.Notes{{Text: "</pre></title>" + names[0]}, {Text: "a\u202eb"}}
	tab := browsertest.Open(t, htmlOf(t, a))
	tab.Resize(360, 740)
	tab.Want("header dd", names[0], names[0], a.Notes[0].Text, `a\u202eb`)
	for _, name := range names {
		tab.Load(htmlLink(a, name))
		tab.Click(".case a")
		tab.Want(".notes li:nth-child(2)", name)
		if shown := tab.Texts("[aria-expanded=true]"); len(shown) != 1 || !strings.HasPrefix(shown[0], name) {
			t.Errorf("the link to %q opens %q", name, shown)
		}
		if width := browsertest.Eval[int](tab, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%q makes the page %d pixels wide", name, width)
		}
	}
	tab.Want("img, main script")
}

// htmlSuite is a paired run with three metrics and 20 rounds a case.
func htmlSuite(t testing.TB, n int) *compare.Analysis {
	random := rand.New(rand.NewPCG(1, 2))
	var sides [2][]report.Case
	for i := range n {
		level, change := math.Exp(3+12*random.Float64()), 0.01*math.Pow(random.NormFloat64(), 3)/2
		for side := range sides {
			c := report.Case{
				Identity: report.Identity{Group: fmt.Sprint("example.org/m/p", i%40), Name: fmt.Sprint("Decode/size=", i)},
				Status:   report.Measured, Method: report.Method{Name: "same_cpu"},
			}
			for k, unit := range []string{units.Time, units.Bytes, units.Allocs} {
				m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: report.Lower}
				for round := range uint32(20) {
					values := []float64{level * math.Exp(float64(side)*change+0.008*random.NormFloat64()), 4096, 12}
					m.Samples.Add(report.Sample{Value: values[k], Round: round + 1})
				}
				c.Metrics = append(c.Metrics, m)
			}
			sides[side] = append(sides[side], c)
		}
	}
	return htmlAnalysis(t, report.Context{Label: "x", Pairing: "x"}, sides[0], sides[1])
}

func TestHTMLOverviewLeadsToACase(t *testing.T) {
	a := htmlSuite(t, 301)
	tab := browsertest.Open(t, htmlOf(t, a))
	if n := browsertest.Eval[int](tab, `[...document.querySelectorAll(".points")].map((p) => p.getAttribute("d")).join("").split("M").length - 1`); n != 301 {
		t.Errorf("the overview has %d points for 301 cases", n)
	}
	tab.Click(".overview svg")
	// The middle of the picture has the changes nearest to 0.
	tab.Want(".row:has([aria-expanded=true]) .word", "same")
}

func TestHTMLPackagesKeepTheFocusInSight(t *testing.T) {
	browsertest.AtBothWidths(t, htmlOf(t, htmlSuite(t, 12)), func(t *testing.T, tab *browsertest.Tab) {
		tab.Click("input[type=search]")
		for range 20 {
			if tab.ShiftTab(); !tab.InSight(".packages :focus") {
				t.Fatalf("%q is hidden", tab.Texts(":focus"))
			}
		}
	})
}

func BenchmarkHTMLWrite(b *testing.B) {
	a := htmlSuite(b, 5000)
	for b.Loop() {
		if err := HTML(io.Discard, a); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkHTMLOpen times 5,000 cases from navigation until they are drawn.
func BenchmarkHTMLOpen(b *testing.B) {
	page := htmlOf(b, htmlSuite(b, 5000))
	tab := browsertest.Open(b, page)
	for b.Loop() {
		tab.Load("")
	}
	tab.Want("[role=status]", "1–100 of 5,000")
	b.ReportMetric(float64(len(page))/1e6, "MB")
}
