package page_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

// linkedTable has links above it, and far enough that they scroll.
const linkedTable = `function main(n) {
	const links = { row: { open: "150" }, odd: { kind: "odd" } };
	return [
		...Object.entries(links).map(([id, keys]) => el("a", { id, href: linkTo(keys) }, id)),
		button({ id: "go" }, () => goTo({ open: ["7"] }), "go"),
		el("pre", {}, "\n".repeat(60)),
		new Table({
			noun: "things", rows: Array.from({ length: n }, (_, i) => i), id: String, text: (i) => "Thing" + i,
			facet: { name: "kind", of: (i) => [i % 2 ? "odd" : "even"], label: (kind) => kind },
			detail: (i) => "about " + i,
			columns: [{ name: "name", title: "name", opens: true, cell: (i) => "Thing" + i }],
		}).element,
	];
}`

func withLinkedTable(t *testing.T, test func(*testing.T, *browsertest.Tab)) {
	browsertest.AtBothWidths(t, written(t, linkedTable, 250), test)
}

func reload(tab *browsertest.Tab) { tab.Load(browsertest.Eval[string](tab, "location.hash")) }

func TestAddressKeepsThePage(t *testing.T) {
	withLinkedTable(t, func(t *testing.T, tab *browsertest.Tab) {
		tab.Load("#open=150")
		tab.Click(".pager button:last-child")
		reload(tab)
		tab.Want("[role=status]", "201–250 of 250")
		if !tab.InSight(".opener") {
			t.Error("a link to the third page does not show it")
		}
		t.Log("the first page, while a row of the second is open")
		tab.Click(".pager button")
		tab.Click(".pager button")
		reload(tab)
		tab.Want("[role=status]", "1–100 of 250")

		tab.Load("#page=99")
		tab.Want("[role=status]", "201–250 of 250")
		tab.Click("#go")
		tab.Want(".detail", "about 7")
		tab.Load("#page=-1")
		tab.Want("[role=status]", "1–100 of 250")
	})
}

func TestSecondClickScrollsAgain(t *testing.T) {
	withLinkedTable(t, func(t *testing.T, tab *browsertest.Tab) {
		for link, target := range map[string]string{"#row": "Thing150", "#odd": "Thing1"} {
			for click := range 2 {
				tab.Click(link)
				tab.Want(":focus", target)
				if !tab.InSight(":focus") {
					t.Errorf("click %d on %s does not show %s", click+1, link, target)
				}
			}
		}
	})
}

func TestChipsCountWhatIsFound(t *testing.T) {
	withLinkedTable(t, func(_ *testing.T, tab *browsertest.Tab) {
		tab.Click(".chip[value=odd]")
		tab.Want(".chip", "even 125", "odd 125")
		tab.Click("input")
		tab.Press("thing24")
		tab.Want(".chip", "even 6", "odd 5")
		tab.Press("8")
		tab.Want(".chip.none", "odd 0")
	})
}

func TestFocusIsNeverUnderTheHeader(t *testing.T) {
	withLinkedTable(t, func(t *testing.T, tab *browsertest.Tab) {
		check := func(after string) {
			t.Helper()
			if !tab.InSight(":focus") {
				t.Fatalf("%q is hidden after %s", tab.Texts(":focus"), after)
			}
		}
		tab.Load("#open=150")
		check("a link")
		for range 4 {
			tab.ShiftTab()
			check("Shift-Tab")
		}
		browsertest.Eval[bool](tab, "scrollBy(0, document.activeElement.getBoundingClientRect().bottom), true")
		tab.Press(kb.Tab)
		check("Tab")
		tab.Click(".pager button:last-child")
		check("paging")
	})
}

func TestLinkIsCopied(t *testing.T) {
	const noAPI = `Object.defineProperty(navigator, "clipboard", { value: undefined });`
	withLinkedTable(t, func(t *testing.T, tab *browsertest.Tab) {
		// Each has a fragment of its own, so that none finds what another has copied.
		for fragment, browser := range map[string]string{
			"#kind=odd&page=2": "",
			"#q=1&page=2":      noAPI,
			"#q=2&open=2":      `navigator.clipboard.writeText = () => Promise.reject(new Error("refused"));`,
		} {
			tab.Load(fragment)
			browsertest.Eval[bool](tab, browser+"true")
			tab.Click(".permalink a")
			tab.Wait(".copy-notice span")
			tab.Want(":focus", "Link")
			address := browsertest.Eval[string](tab, "location.href")
			if pasted := tab.Pasted(); pasted != address || !strings.HasSuffix(address, fragment) {
				t.Errorf("at %s, Link copied %q and left the address %q", fragment, pasted, address)
			}
		}

		t.Log("a browser that copies nothing")
		browsertest.Eval[bool](tab, noAPI+"document.execCommand = () => false; true")
		tab.Click(".permalink a")
		tab.Want(".copy-notice textarea:focus", browsertest.Eval[string](tab, "location.href"))
	})
}
