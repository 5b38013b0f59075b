package render

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// htmlProject is a paired run of 124 cases in two packages, of which these four are not the same:
// Grow takes four times the memory, Decode/big is slower, Nudge's memory moves by less than its floor,
// and Once has a single round.
func htmlProject(t *testing.T) *compare.Analysis {
	var sides [2][]report.Case
	type levels map[string][2]float64
	add := func(pkg, name string, rounds uint32, of levels) {
		for side := range sides {
			c := report.Case{
				Identity: report.Identity{Group: "example.org/shop/" + pkg, Name: name, Params: map[string]string{"cpu": "2"}},
				Source:   "Benchmark" + name, Status: report.Measured, Reach: name + " → scan → next changed",
				Method: report.Method{Name: report.SameCPU},
			}
			for _, unit := range []string{units.Time, units.Throughput, units.Bytes} {
				if _, stated := of[unit]; !stated {
					continue
				}
				m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: units.Direction(unit)}
				if unit == units.Throughput {
					m.ViewOf = "time"
				}
				for round := range rounds {
					value := of[unit][side]
					if side == 1 && unit != units.Bytes {
						value *= 1 + 0.002*(float64(round%3)-1)
					}
					m.Samples.Add(report.Sample{Value: value, Round: round + 1})
				}
				c.Metrics = append(c.Metrics, m)
			}
			sides[side] = append(sides[side], c)
		}
	}
	steady := [2]float64{1000, 1000}
	for i := range 120 {
		add("store", fmt.Sprint("Get/", i), 24, levels{units.Time: steady, units.Bytes: steady})
	}
	add("codec", "Decode/big", 24, levels{
		units.Time: {1000, 1250}, units.Throughput: {500, 400}, units.Bytes: {4096, 2048},
	})
	add("codec", "Grow", 24, levels{units.Time: steady, units.Bytes: {1024, 4096}})
	add("codec", "Nudge", 24, levels{units.Time: steady, units.Bytes: {4, 5}})
	add("codec", "Once", 1, levels{units.Time: {1000, 1050}})
	return htmlAnalysis(t, report.Context{Label: "x", Pairing: "x"}, sides[0], sides[1])
}

func TestHTMLRowsHaveTheDecidingMetric(t *testing.T) {
	browsertest.AtBothWidths(t, htmlOf(t, htmlProject(t)), func(t *testing.T, tab *browsertest.Tab) {
		const cells = ":is(.row, .subrow) :is(.word, .metric, .change)"
		tab.Load("#q=Grow")
		tab.Want("tbody "+cells, "worse", "memory", "×4.0", "same", "time", "0.0%")
		tab.Want(".row .message", "why selected: … → next changed")
		tab.Click(".opener")
		tab.Want(".notes li", "why selected: Grow → scan → next changed")

		tab.Load("#q=Decode")
		tab.Want(".row .throughput", "500 → 400 MB/s")
		shown := browsertest.Eval[string](tab, `document.querySelector(".row").innerText`)
		if strings.Count(shown, "MB/s") != 1 {
			t.Errorf("the row does not show the throughput once: %q", shown)
		}
		tab.Load("#q=Nudge")
		tab.Want(".subrow .remark", "under the floor of 8 B")
		tab.Load("#q=Once")
		tab.Want(".row .change", "")
		tab.Want(".row .change-bar")

		tab.Load("#sort=-change")
		tab.Want(".row:first-child .change", "×4.0")
		tab.Want(".overview .pointed", "123 benchmarks. Click one to open it.")
		width := browsertest.Eval[float64](tab, `document.querySelector(".overview svg").clientWidth`)
		for range 2 {
			tab.Hover(".overview svg", width-1, 20)
			tab.Want(".overview .pointed", "worse: memory ×4.0 in codec.Grow")
			tab.ClickAt(".overview svg", width-1, 20)
			if !tab.InSight("[aria-expanded=true]") {
				t.Error("a click on the overview does not show the row")
			}
		}
	})
}

func TestHTMLLeadsFromTheConclusion(t *testing.T) {
	a := htmlProject(t)
	browsertest.AtBothWidths(t, htmlOf(t, a), func(t *testing.T, tab *browsertest.Tab) {
		tab.Want(".news li > :last-child", "codec.Grow memory ×4.0", "codec.Decode/big time +25.0%")
		if !tab.InSight(".news a") {
			t.Error("what fails the gate is not on the first screen")
		}
		tab.Click(".to-copy button")
		tab.Wait(".copy-notice span")
		if pasted, want := tab.Pasted(), newDigest(a).steps[0].command; pasted != want {
			t.Errorf("copied %q, want %q", pasted, want)
		}
		for range 2 {
			tab.Click(".news a")
			if !tab.InSight("[aria-expanded=true]:focus") {
				t.Error("the link does not show its row")
			}
		}

		tab.Want(".packages tbody th", "codec", "store")
		tab.Click(".packages a[aria-label='2 worse in codec']")
		tab.Want(".row .change", "×4.0", "+25.0%")
		tab.Want(".chip[value=same]", "=same 1")
		if !tab.InSight(".scope") {
			t.Error("the table does not show that it has one package")
		}
		tab.Click(".scope")
		tab.Want(".chip[value=same]", "=same 121")
	})
}

func TestHTMLLinkRestoresTheView(t *testing.T) {
	a := htmlProject(t)
	browsertest.AtBothWidths(t, htmlOf(t, a), func(t *testing.T, tab *browsertest.Tab) {
		const plotted = ".figures > :first-child figcaption"
		tab.Load("#q=Decode")
		for _, click := range []struct{ on, plots string }{
			{".subrow .change", "Density of memory (KiB)"},
			{".row .change", "Density of time (µs)"},
			{".metrics tbody tr:last-child .bounds", "Density of memory (KiB)"},
		} {
			tab.Click(click.on)
			tab.Want(plotted, click.plots)
		}
		tab.Click(".subrow .change")
		tab.Want(plotted)

		tab.Load("#q=Get&verdict=same&sort=name")
		tab.Click(".pager button:last-child")
		tab.Click(".row:nth-child(9) .opener")
		tab.Click(".row .opener")
		tab.Click(".detail ~ .detail input:not(:checked)")
		tab.Click(".detail ~ .detail .permalink a")
		tab.Wait(".copy-notice span")
		link, err := url.Parse(tab.Pasted())
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			tab.Want(plotted, "Density of time (µs)", "Density of memory (KiB)")
			tab.Want("[role=status]", "101–120 of 120; 4 filtered out")
			tab.Want("[aria-pressed=true], [aria-sort]", "=same 120", "benchmark")
			tab.Load("#" + link.EscapedFragment())
		}
		tab.Want(":focus", "store.Get/108")

		t.Log("the focus, on its way back through an open row")
		for _, move := range []func(){tab.ShiftTab, func() { tab.Press(kb.Tab) }} {
			for range 11 {
				if move(); !tab.InSight(":focus") {
					t.Fatalf("%q has the focus, and is hidden", tab.Texts(":focus"))
				}
			}
		}
	})
}

func TestHTMLSearch(t *testing.T) {
	harnesses := map[string]struct {
		group, name, source string
		params              map[string]string
		found, ignored      []string
	}{
		"Go": {
			"example.org/shop/codec", "Decode/big", "BenchmarkDecode/big", map[string]string{"cpu": "2"},
			[]string{"BenchmarkDecode/big-2", "BenchmarkDecode", "big-2", "example.org/shop/codec Decode/big cpu=2"},
			[]string{"shop", "example.org", "mark", "2", "BenchmarkDecode/big-4"},
		},
		"Go, with --vs": {
			"shop", "Decode/{old,new}", "BenchmarkDecode/new", map[string]string{"cpu": "2"},
			[]string{"BenchmarkDecode/new-2"}, []string{"mark"},
		},
		"JMH": {
			"org.shop.Codec", "decode", "org.shop.Codec.decode", map[string]string{"mode": "avgt"},
			[]string{"org.shop.Codec.decode", "Codec.decode", "o.s.Codec.decode"}, []string{"shop"},
		},
		"pytest": {
			"tests/test_shop.py", "test_decode[a b]", "test_decode[a b]", nil,
			[]string{"test_decode[a b]", "tests/test_shop.py::test_decode[a b]"}, []string{"shop"},
		},
		"Google Benchmark": {
			"build/shop", "BM_Decode/8/threads:2", "BM_Decode/8/threads:2", nil,
			[]string{"BM_Decode/8/threads:2", "BM_Decode/8/threads:2_median"}, []string{"shop", "median"},
		},
		"Criterion": {
			"shop", "decode/big input/8", "decode/big input/8", nil,
			[]string{"decode/big input/8"}, []string{"shop"},
		},
	}
	for name, h := range harnesses {
		t.Run(name, func(t *testing.T) {
			cases := []report.Case{htmlTimes(h.name, 1, 2, 3), htmlTimes("other", 1, 2, 3)}
			cases[0].Source = h.source
			for i := range cases {
				cases[i].Group, cases[i].Params = h.group, h.params
			}
			tab := browsertest.Open(t, htmlOf(t, htmlAnalysis(t, report.Context{}, nil, cases)))
			tab.Resize(360, 740)
			for want, queries := range [][]string{h.ignored, h.found} {
				for _, query := range queries {
					browsertest.Eval[bool](tab, fmt.Sprintf(`{
						const field = document.querySelector("[type=search]");
						field.value = %q;
						field.dispatchEvent(new Event("input"));
					}`, query))
					if rows := len(tab.Texts(".row")); rows != want {
						t.Errorf("%q finds %d rows, want %d", query, rows, want)
					}
					tab.Want(".chip", fmt.Sprint("+added ", want))
				}
			}
		})
	}
}
