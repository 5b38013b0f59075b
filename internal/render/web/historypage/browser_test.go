package historypage

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tare-bench/tare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

func show(t *testing.T, h *history.History) *browsertest.Tab {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	return browsertest.OpenSite(t, browsertest.FileAddress(write(t, t.TempDir(), h)))
}

func holds(t *testing.T, tab *browsertest.Tab, conditions ...string) {
	t.Helper()
	for _, condition := range conditions {
		if !browsertest.Eval[bool](tab, "{ const all = (s) => [...document.querySelectorAll(s)]; Boolean("+condition+") }") {
			t.Errorf("not so: %s", condition)
		}
	}
}

const fits = "document.documentElement.scrollWidth <= innerWidth"

func TestStepsLeadToTrends(t *testing.T) {
	h := shop()
	tab := show(t, h)
	id := func(at int) string { return h.Commits[at].ID }
	tab.Want("h1", "shop 2 of 4 benchmarks are worse than they were: 1 acknowledged, 1 steady, in 120 commits.")
	tab.Want(".recent .word", "worse", "worse", "acknowledged")
	tab.Want(".drifts .name", "Index")
	tab.Want(".recent code", "tare bisect "+id(89)[:10]+" "+id(90)[:10]+" --bench '^BenchmarkDecode$'")
	holds(t, tab, `all("h3 a")[0].href == "https://example.org/shop/compare/`+id(89)+"..."+id(90)+`"`)

	tab.Click(".recent .name")
	tab.Wait(".trace")
	tab.Want(".key", "amd64", "arm64")
	tab.Click(".zoom[value=Infinity]")
	holds(t, tab, `all(".off").length == 1`, `all(".mark.worse").length == 2`)
	tab.Hover(".plot", 46, 100)
	browsertest.Eval[bool](tab, `document.querySelector(".plot").focus(), true`)
	tab.Press(kb.ArrowRight)
	tab.Want(".pointed", id(1)[:7]+" 2026-01-02 Change number 1")
	tab.Drag(".plot", 600, 900, 100)
	holds(t, tab, `/from=.*to=/.test(location.hash)`, `!all(".off").length`)
	tab.Press("0")
	tab.Click(".key")
	holds(t, tab, `/^#open=[^&]*&hide=amd64$/.test(location.hash)`, `all(".trace").length == 1`)

	tab.Resize(360, 700)
	tab.Load("#q=search&open=" + url.PathEscape(h.Series[4].Benchmark.ID()) + "&to=" + id(70))
	tab.Wait(".trace")
	tab.Want(".mark text", "pin "+id(59)[:7])
	tab.Want(".pointed a", id(70)[:7])
	holds(t, tab, fits, `all(".row").length == 1`, `all(".plot text").some((e) => e.textContent == "+10%")`)
}

// table has 600 commits, and columns that change at the 300th and the 450th.
func table(t *testing.T) *history.History {
	text := "commit,decode (ms),mended (ms),lost (ms),encode (rows/s),energy (J),gained (ms)\n"
	levels := []string{"100,100,200,500,3,9", "200,200,100,400,3,8", "180,100,130,450,3,8"}
	for i, c := range madeUp(600).Commits {
		text += c.ID + "," + levels[max(0, i/150-1)] + "\n"
	}
	path := filepath.Join(t.TempDir(), "timings.csv")
	must(t, os.WriteFile(path, []byte(text), 0o666))
	h, _, err := tare.LoadTable(path, "")
	must(t, err)
	return h
}

func TestWhatIsSlowerThanItWas(t *testing.T) {
	tab := show(t, table(t))
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 700)
		tab.Load("")
		tab.Want(".bad h1", "timings.csv 3 of 6 benchmarks are worse than they were: 1 better, 1 recovered, 1 steady, in 600 commits.")
		tab.Want(".losses .levels", "100 ms → 180 ms", "100 ms → 130 ms", "500 rows/s → 450 rows/s")
		tab.Want(".row .word", "worse", "worse", "worse", "better", "recovered", "steady")
		tab.Want(".row .change .bad", "+80.0%", "+30.0%", "-10.0%")
		tab.Want(".row .now", "180 ms", "130 ms", "450 rows/s", "8.00 ms", "100 ms", "3 J")
		tab.Want(".group:first-child .word", "worse", "eased", "eased", "better")
		holds(t, tab, fits, `document.title.startsWith("timings.csv · 3 of 6")`)
		tab.Click(".chip[value=worse]")
		tab.Want(".opener", "decode", "lost", "encode")
		tab.Click(".row:nth-child(3) .opener")
		tab.Wait(".trace")
		holds(t, tab, fits, `all(".plot text").some((e) => e.textContent.endsWith("rows/s"))`)
	}
}

func TestALinkZoomsInOnItsStep(t *testing.T) {
	h := table(t)
	tab := show(t, h)
	// legible says that the names of the step's commits lie apart, within the chart.
	const legible = `((a, b, plot) => plot.left <= a.left && a.right < b.left && b.right <= plot.right)(
		...[...all(".culprit"), all(".plot")[0]].map((e) => e.getBoundingClientRect()))`
	onStep := func(at int) {
		t.Helper()
		tab.Wait(".trace")
		tab.Want(".zoomed", "Showing 24 of 600")
		tab.Want(".culprit", h.Commits[at-1].ID[:7], h.Commits[at].ID[:7])
		tab.Want(".pointed", h.Commits[at].ID[:7])
		holds(t, tab, fits, legible, `all(".whole .window").length == 1`, `all(".plot")[0].getBoundingClientRect().top < innerHeight`)
	}
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 700)
		tab.Load("")
		tab.Click(".losses .name")
		onStep(300)
		holds(t, tab, `all(".plot text").some((e) => e.textContent == "200 ms")`)
		tab.Click(".zoom-step")
		onStep(450)
		tab.Click(".trends .permalink a")
		onStep(450)
		_, fragment, _ := strings.Cut(tab.Pasted(), "#")
		tab.Load("#" + fragment)
		onStep(450)

		t.Log("back to the whole, and in again")
		tab.Click(".zoom[value=Infinity]")
		holds(t, tab, `!all(".whole").length`, `!/step=|from=|to=/.test(location.hash)`, `all(".mark").length == 2`)
		tab.Click(".zoom")
		tab.Want(".culprit", h.Commits[299].ID[:7], h.Commits[300].ID[:7])
		tab.Click(".to-step")
		onStep(300)
		tab.ClickAt(".whole", 2, 10)
		holds(t, tab, `!all(".mark").length`)
		tab.Click(".losses .name")
		onStep(300)
	}
}

func TestALinkShowsTheChartThatHasItsStep(t *testing.T) {
	h := madeUp(60)
	add(h, "Decode", "", stepAt(20, 1, 2))
	memory := add(h, "Decode", "", stepAt(40, 1000, 1500))
	memory.Name, memory.Metric, memory.Unit = "Decode memory", "memory", "B/op"
	tab := show(t, h)
	tab.Resize(360, 500)
	tab.Click(".recent .name")
	tab.Wait(".trace")
	tab.Want("figcaption", "memory lower is better", "time lower is better")

	t.Log("going back by the keyboard never ends under the table's header")
	tab.Click("figure:last-child .zoom-step")
	for range 9 {
		tab.ShiftTab()
		holds(t, tab, `document.activeElement.getBoundingClientRect().top >= all("th")[0].getBoundingClientRect().bottom`)
	}
}

func TestSearchTakesANameAsGoPrintsIt(t *testing.T) {
	h := madeUp(40)
	for name, after := range map[string]float64{"Decode/big": 2, "Decode/small": 1, "Encode": 2} {
		s := add(h, name, "", stepAt(20, 1, after))
		s.Benchmark.Group = "example.org/encoders/" + map[bool]string{true: "out", false: "in"}[name == "Encode"]
		s.Benchmark.Params = map[string]string{"cpu": "2"}
	}
	tab := show(t, h)
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 700)
		tab.Load("#q=BenchmarkDecode/big-2")
		tab.Want(".opener", "Decode/big in")
		tab.Want(".controls .chip", "!worse 1", "=steady 0")
		tab.Load("#q=encode")
		tab.Want(".opener", "Encode out")
	}
}

func TestNamesStayTextOnAServer(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	const name = `</script><img src=x onerror=alert(1)>"'&#`
	h := madeUp(40)
	h.Repository, h.Commits[20] = "javascript:alert(1)", history.Commit{ID: name, Subject: name}
	s := add(h, name, name, stepAt(20, 1, 2))
	h.Project = name
	s.Metric, s.Unit = name, name
	server := httptest.NewServer(http.StripPrefix("/bench", http.FileServer(http.Dir(write(t, t.TempDir(), h)))))
	t.Cleanup(server.Close)
	tab := browsertest.OpenSite(t, server.URL+"/bench")
	tab.Click(".recent .name")
	tab.Wait(".trace")
	tab.Want(".opener", name)
	tab.Want(".pointed", name+" "+name)
	holds(t, tab, `!all("img, a:not([href^='#'])").length`)
}

func TestRealHistories(t *testing.T) {
	for _, name := range []string{"hyper", "promql-engine"} {
		t.Run(name, func(t *testing.T) {
			file := testutil.Corpus(t, "history/datajs/"+name+".data.js")
			place := tare.HistoryOptions{Dir: t.TempDir()}
			_, err := tare.AddHistory(t.Context(), tare.AddHistoryOptions{Dir: place.Dir, Files: []string{file}})
			must(t, err)
			h, err := tare.LoadHistory(t.Context(), place)
			must(t, err)
			tab := show(t, h)
			tab.Click(".opener")
			tab.Wait(".trace")
			if text := tab.Texts("main")[0]; strings.Contains(text, "NaN") || strings.Contains(text, "undefined") {
				t.Error(text)
			}
			holds(t, tab, fits, `all(".pointed a")[0].href.includes("/`+name+`/commit/")`, `all(".spark").length > 1`)
		})
	}
}
