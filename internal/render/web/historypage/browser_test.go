package historypage

import (
	"net/http"
	"net/http/httptest"
	"net/url"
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
	tab.Want("h1", "1 benchmark got worse: 1 drifted, 1 acknowledged, 1 steady, in 120 commits.")
	tab.Want(".recent .word", "worse", "worse", "acknowledged")
	tab.Want(".drifts .name", "Index")
	tab.Want(".recent code", "tare bisect "+id(89)[:10]+" "+id(90)[:10]+" --bench '^BenchmarkDecode$'")
	holds(t, tab, `all("h3 a")[0].href == "https://example.org/shop/compare/`+id(89)+"..."+id(90)+`"`)

	tab.Click(".recent .name")
	tab.Wait(".trace")
	tab.Want(".key", "amd64", "arm64")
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

func TestNamesStayTextOnAServer(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	const name = `</script><img src=x onerror=alert(1)>"'&#`
	h := madeUp(40)
	h.Repository, h.Commits[39] = "javascript:alert(1)", history.Commit{ID: name, Subject: name}
	s := add(h, name, name, stepAt(20, 1, 2))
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
