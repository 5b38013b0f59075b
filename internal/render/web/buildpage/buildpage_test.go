package buildpage

import (
	"bytes"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

const opened = ".row:has([aria-expanded=true])"

// wantTests checks the names in the table.
func wantTests(t *testing.T, tab *browsertest.Tab, rows string, names ...string) {
	t.Helper()
	for i := range names {
		names[i] += " m/codec"
	}
	tab.Want(rows+" .test", names...)
}

// wantNarrow checks that each view fits a phone.
func wantNarrow(t *testing.T, tab *browsertest.Tab, fragments ...string) {
	t.Helper()
	tab.Resize(360, 740)
	for _, fragment := range fragments {
		tab.Load(fragment)
		if width := browsertest.Eval[int](tab, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%.80s is %d pixels wide on a phone of 360", fragment, width)
		}
	}
}

func fallback(page []byte) string {
	_, text, _ := strings.Cut(string(page), "<main><pre>")
	text, _, _ = strings.Cut(text, "</pre>")
	return html.UnescapeString(text)
}

func TestPagesAreRepeatable(t *testing.T) {
	pages := func() []byte {
		cubes := cubesOf(sampleHistories)
		return bytes.Join([][]byte{
			pageOf(t, Cube, cubes[1]), pageOf(t, Comparison, samplePair(t)), pageOf(t, Index, indexOf(t, cubes, chain(5)...)),
		}, nil)
	}
	first := pages()
	for range 5 {
		if !bytes.Equal(first, pages()) {
			t.Fatal("the same documents gave other pages")
		}
	}
}

func TestFallbackIsBounded(t *testing.T) {
	histories := map[string]string{}
	for i := range 1100 {
		histories[fmt.Sprintf("Test%04d", i)] = "pf"
	}
	cubes := cubesOf(histories)
	text := fallback(pageOf(t, Comparison, comparisonOf(t, cubes[0], cubes[1])))
	for _, want := range []string{"1,100 new failures", "baseline: b1", "candidate: b2", "m/codec Test0049\n  and 1,050 more\n"} {
		if !strings.Contains(text, want) {
			t.Errorf("the fallback lacks %q:\n%s", want, text)
		}
	}
}

func TestEmptyDocuments(t *testing.T) {
	a, b := cubeOf("b1"), cubeOf("b2")
	for headline, page := range map[string][]byte{
		"No test ran: 0 skipped.":                       pageOf(t, Cube, a),
		"Nothing to compare: neither build ran a test.": pageOf(t, Comparison, comparisonOf(t, a, b)),
	} {
		t.Run(headline, func(t *testing.T) {
			tab := browsertest.Open(t, page)
			tab.Want(".wary h1", headline)
			for _, fragment := range []string{"", "#view=slowest", "#view=metrics"} {
				tab.Load(fragment)
				tab.Want("[role=status]", "No tests")
			}
		})
	}
}

func TestNamesStayText(t *testing.T) {
	name := `</script></pre><img src=x> "a&open=b#c%zz+d` + strings.Repeat("W", 300)
	failure := result{"__proto__", 'f', name + "\x1b[2J\u202e", nil}
	a := cubeOf(name, ran(name, 'p', scalar(name, name, 1)), ran("__proto__", 'p'))
	b := cubeOf("__proto__", ran(name, 'f', scalar(name, name, 2)), failure)
	b.Build.Meta = map[string]string{name: name, "__proto__": "x"}
	relation := edge(name, "previous", "__proto__")
	for kind, page := range map[string][]byte{
		"cube":       pageOf(t, Cube, b),
		"comparison": pageOf(t, Comparison, comparisonOf(t, a, b, relation)),
		"index":      pageOf(t, Index, indexOf(t, []*builds.Cube{a, b}, relation)),
	} {
		t.Run(kind, func(t *testing.T) {
			if text := fallback(page); !strings.Contains(text, "m/codec "+name) {
				t.Errorf("the fallback lacks the name: %s", text)
			}
			tab := browsertest.Open(t, page)
			tab.Click(".attention a .item")
			wantTests(t, tab, opened, name)
			tab.Want("img, main script")
			open := "&open=" + url.QueryEscape("m/codec "+name)
			views := []string{"#view=tests" + open}
			switch kind {
			case "comparison":
				tab.Load("#open=m/codec+__proto__")
				tab.Want(".detail pre", name+`\u001b[2J\u202e`)
				views = append(views, "#view=metrics"+open)
			case "index":
				views = append(views, "#view=compare"+open, "#view=lineage"+open, "#view=builds", "#view=pairs")
			}
			wantNarrow(t, tab, views...)
		})
	}
}

func TestCubePage(t *testing.T) {
	tab := browsertest.Open(t, pageOf(t, Cube, cubeOf("b1",
		ran("A", 'p', elapsed(1), elapsed(2), elapsed(9)), ran("B", 's'), ran("C", 'r', elapsed(3)), ran("D", 'f', elapsed(0), latency(10)),
	)))
	tab.Want(".bad h1", "1 failure: 2 passed, 1 skipped, 1 flaky.")
	wantTests(t, tab, ".row", "D", "C", "B", "A")
	tab.Click(".chip[value=pass]")
	wantTests(t, tab, ".row", "C", "A")

	t.Log("the facts, by keyboard alone")
	tab.Load("")
	for range 30 {
		if tab.Press(kb.Tab); len(tab.Texts(".opener:focus")) > 0 {
			break
		}
	}
	tab.Press(kb.Enter)
	tab.Want(".detail figcaption", "Attempts", "Assertions", "Telemetry")
	tab.Want(".detail figure:first-child li", "✕fail 1. run: failure")
	tab.Want(".detail pre", "got 1, want 2")
	if text := tab.Texts(".detail")[0]; !strings.Contains(text, "latency (ms) median 10.5 of 30 values: 10, 10.7,") {
		t.Errorf("the facts lack the vector: %s", text)
	}

	tab.Click(".tabs a:last-child")
	tab.Want(".row .elapsed", "3 s", "2 s", "0 s")
	wantNarrow(t, tab, "#open=m/codec+D", "#view=slowest")
}
