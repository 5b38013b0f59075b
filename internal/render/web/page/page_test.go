package page_test

import (
	"bytes"
	"math"
	"testing"
	"testing/fstest"

	"github.com/tare-bench/tare/internal/render/web/page"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

func open(t testing.TB, script string, data any) *browsertest.Tab {
	t.Helper()
	return browsertest.Open(t, written(t, script, data))
}

func written(t testing.TB, script string, data any) []byte {
	t.Helper()
	var out bytes.Buffer
	p := page.Page{Title: "</title>", Fallback: "<img src=x>", Assets: fstest.MapFS{"main.js": {Data: []byte(script)}}, Data: data}
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestShell(t *testing.T) {
	const text = "</script><!-- \u2028"
	tab := open(t, "import {\r\n  el,\r\n} from \"./dom.js\";\r\nexport function main(text) { return [el(\"p\", {}, text)]; }\r\n", text)
	tab.Want("title", "</title>")
	tab.Want("main > *", text)
}

func TestDataThatIsNotJSON(t *testing.T) {
	var out bytes.Buffer
	if err := (page.Page{Assets: fstest.MapFS{}, Data: math.NaN()}).Write(&out); err == nil || out.Len() > 0 {
		t.Errorf("wrote %d bytes, with the error %v", out.Len(), err)
	}
}

func TestTicks(t *testing.T) {
	tab := open(t, `function main(ranges) { return ranges.map((r) => el("p", {}, ticks(...r).map((t) => t.label).join(" "))); }`,
		[][]float64{{0, 10, 5}, {0.1, 0.3, 2}, {-1.2, 1.2, 3}, {1, 2, 8, 1}, {5, 5, 4}, {1e-9, 3e-9, 2}})
	tab.Want("p", "0 2 4 6 8 10", "0.1 0.2 0.3", "-1 0 1", "1 2", "5", "1e-9 2e-9 3e-9")
}

// In this table every tenth row lacks a size.
const table = `function main(n) {
	const size = (i) => (i % 10 ? (i * 7919) % n : undefined);
	return [new Table({
		noun: "things", rows: Array.from({ length: n }, (_, i) => i), id: String, text: (i) => "Thing" + i,
		facet: { name: "kind", of: (i) => [i % 2 ? "odd" : "even"], label: (kind) => kind },
		detail: (i) => "about " + i,
		columns: [
			{ name: "name", title: "name", opens: true, cell: (i) => "Thing" + i, sortBy: (i) => "Thing" + i },
			{ name: "size", title: "size", descending: true, cell: (i) => String(size(i)), sortBy: size },
		],
	}).element];
}`

func TestLongTable(t *testing.T) {
	tab := open(t, table, 100_000)
	tab.Want("[role=status]", "1–100 of 100,000")
	tab.Click(".pager button:last-child")
	tab.Want(".row:first-child .name", "Thing100")

	for _, first := range []string{"99999", "1", "undefined"} {
		tab.Click("th.size button")
		tab.Want(".row:first-child .size", first)
	}
	tab.Click("th.name button")
	tab.Want("[aria-sort=ascending]", "name")
	tab.Want(".row:nth-child(3) .name", "Thing2")

	tab.Click("th.name button")
	tab.Click(".chip[value=odd]")
	tab.Click("input")
	tab.Press("thing9999")
	tab.Click(".row .size")
	for range 2 {
		tab.Want(".row .name", "Thing99999", "Thing99997", "Thing99995", "Thing99993", "Thing99991", "Thing9999")
		tab.Want(".detail", "about 99999")
		tab.Want("[aria-pressed=true]", "odd 6")
		tab.Want("[role=status]", "1–6 of 6; 99,994 filtered out")
		// The address alone brings all of it back.
		tab.Load(browsertest.Eval[string](tab, "location.hash"))
	}
	tab.Click(".opener")
	tab.Want(".detail")

	tab.Load("#open=54321&sort=gone&kind=gone")
	tab.Want("[role=status]", "54,301–54,400 of 100,000")
	tab.Want(":focus", "Thing54321")
	if top := browsertest.Eval[float64](tab, "document.activeElement.getBoundingClientRect().top"); top < 0 || top > 450 {
		t.Errorf("the linked row is at %v in a window of 900", top)
	}
	tab.Load("#q=nothing")
	tab.Want("[role=status]", "No things; 100,000 filtered out")
}

// BenchmarkTable times what a reader does with 100,000 rows, until it is drawn.
func BenchmarkTable(b *testing.B) {
	for _, action := range []string{"open", "sort", "filter"} {
		b.Run(action, func(b *testing.B) {
			tab := open(b, table, 100_000)
			for b.Loop() {
				switch action {
				case "open":
					tab.Load("")
				case "sort":
					tab.Click("th.name button")
				case "filter":
					tab.Click(".chip")
				}
			}
		})
	}
}
