package buildpage

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
)

var sampleHistories = map[string]string{
	"Broken": "ppfff", "Flaky": "pfpfp", "Retried": "prppp", "Skipped": "pppss", "Fixed": "ffppp", "Removed": "pp---", "Stable": "ppppp",
}

// choose picks an option of a selector, whose own list is out of a test's reach.
func choose(tab *browsertest.Tab, name string, option int) {
	browsertest.Eval[bool](tab, fmt.Sprintf(`new Promise((done) => {
		addEventListener("hashchange", () => setTimeout(done, 0, true), {once: true});
		const select = document.querySelector("select[name=%s]");
		select.selectedIndex = %d;
		select.dispatchEvent(new Event("change"));
	})`, name, option))
}

func TestIndexPage(t *testing.T) {
	tab := browsertest.Open(t, pageOf(t, Index, indexOf(t, cubesOf(sampleHistories), chain(5)...)))
	tab.Want(".bad h1", "1 broken test: 2 flaky, 1 skipped, 1 fixed, 1 removed, 1 stable, in 5 builds.")
	tab.Want(".row .word", "broken", "flaky", "flaky", "skipped", "fixed", "removed", "stable")
	tab.Want(".attention li",
		"Broken m/codec · since b3", "Flaky m/codec · failed in 2 of 5 builds", "Retried m/codec · passed after a failed attempt", "Skipped m/codec · since b4")
	wantTests(t, tab, ".row", "Broken", "Flaky", "Retried", "Skipped", "Fixed", "Removed", "Stable")
	tab.Click(".chip[value=flaky]")
	wantTests(t, tab, ".row", "Flaky", "Retried")

	t.Log("from a test to its history, and on to the pair that broke it")
	tab.Click(".attention a")
	tab.Want(".detail dd", "b1 … b2 passed in 2 builds", "b3 … b5 failed in 3 builds", "b2 → b3")
	tab.Click(".detail figure:last-child a")
	tab.Want("option:checked", "b2", "b3")
	tab.Want("code", "compare-b2+b3.json")
	tab.Want(".row .word", "new failure", "fixed", "fixed", "removed", "passing", "passing", "passing")

	t.Log("from a build to its failures")
	tab.Click(".tabs [href='#view=builds']")
	tab.Want(".row .fail", "1", "2", "1", "2", "1")
	tab.Want(".row .skip", "0", "0", "0", "1", "1")
	tab.Click(".row:nth-child(4) a")
	tab.Click(".chip[value=fail]")
	wantTests(t, tab, ".row", "Broken", "Flaky")
	wantNarrow(t, tab, "#open=m/codec+Flaky", "#view=compare", "#view=lineage", "#view=builds", "#view=relations", "#view=pairs")
}

func wantInSight(t *testing.T, tab *browsertest.Tab, selector string) {
	t.Helper()
	if !tab.InSight(selector) {
		t.Errorf("%s is not in sight", selector)
	}
}

func TestALinkToAPairLandsOnItsNewFailure(t *testing.T) {
	histories := map[string]string{"Yak": "pppf", "Zebra": "pppf"}
	for i := range 150 {
		histories[fmt.Sprintf("Always%03d", i)] = "ffff"
		histories[fmt.Sprintf("Skipped%03d", i)] = "psss"
	}
	tab := browsertest.Open(t, pageOf(t, Index, indexOf(t, cubesOf(histories), chain(4)...)))
	for _, width := range []int64{1200, 360} {
		tab.Resize(width, 600)
		landed := func(test string) {
			t.Helper()
			wantTests(t, tab, opened, test)
			wantInSight(t, tab, ".opener[aria-expanded=true]")
			tab.Want(".sides dd", "b3 ✓pass", "b4 ✕fail")
		}
		tab.Load("#view=compare&baseline=b3&candidate=b4")
		landed("Yak")
		tab.Load("#view=pairs")
		tab.Click(".row:last-child .changes a")
		landed("Yak")

		t.Log("a test's own link lands on that test, each time")
		tab.Load("#open=m/codec+Zebra")
		for range 2 {
			tab.Click(".detail figure:last-child a")
			landed("Zebra")
		}

		t.Log("without a new failure, it lands on the pair")
		tab.Load("#view=compare&baseline=b2&candidate=b3")
		wantInSight(t, tab, ".choices label")
		choose(tab, "baseline", 2)
		wantInSight(t, tab, ".choices label")
	}
}

func TestOnlyExplicitRelationsShow(t *testing.T) {
	tab := browsertest.Open(t, pageOf(t, Index, indexOf(t, cubesOf(map[string]string{"A": "ppfppp"}),
		edge("b1", "previous", "b2"), edge("b1", "previous", "b3"),
		edge("b1", "shard", "b4"), edge("b1", "subbuild", "b5"), edge("b1", "child", "b6"), edge("b6", "parent", "b1"),
	)))
	tab.Load("#view=compare")
	tab.Want("[name=baseline] option", "b1")
	tab.Want("[name=candidate] option", "b2", "b3")
	choose(tab, "candidate", 1)
	tab.Want(".row .word", "new failure")
	tab.Load("#view=compare&baseline=b2&candidate=b3")
	tab.Want(".stack .stack", "The index has no such pair.")

	const in, out = ".lineage figure:first-child ", ".lineage figure:last-child "
	tab.Load("#view=lineage&build=b1")
	tab.Want(in+":is(dt, li)", "parent", "b6")
	tab.Want(out+":is(dt, li)", "child", "b6", "previous to", "b2 · changes", "b3 · changes", "shard", "b4", "subbuild", "b5")
	tab.Click(out + "dd:last-child a")
	tab.Want("option:checked", "b5")
	tab.Want(in+":is(dt, li)", "subbuild", "b1")
	tab.Want(out+"p", "None")
}

func TestIndexWithoutRelations(t *testing.T) {
	page := pageOf(t, Index, indexOf(t, cubesOf(map[string]string{"A": "pf", "B": "pp"})))
	if text := fallback(page); !strings.Contains(text, "--meta") || strings.Contains(text, "since") {
		t.Errorf("the conclusion must say how to add relations, and blame no build:\n%s", text)
	}
	tab := browsertest.Open(t, page)
	tab.Want(".tabs a", "tests 2", "lineage", "builds 2")
	tab.Load("#view=lineage")

	t.Log("the example on the page is a file that tare takes")
	dir := t.TempDir()
	save(t, dir+"/1.cube.json", cubeOf("b1"))
	save(t, dir+"/2.cube.json", cubeOf("b2"))
	save(t, dir+"/meta.json", json.RawMessage(tab.Texts(".lineage pre")[0]))
	if x, err := builds.NewIndex(dir, builds.IndexOptions{Meta: dir + "/meta.json"}); err != nil || len(x.Pairs) != 1 {
		t.Errorf("the example gives %v, %v", x, err)
	}
}

func TestHeatMap(t *testing.T) {
	// By name b10 comes before b2, so the order of builds is not that of the histories.
	histories := map[string]string{"Once": strings.Repeat("p", 199) + "f" + strings.Repeat("p", 200)}
	for i := range 30 {
		histories[fmt.Sprintf("Stable%02d", i)] = strings.Repeat("p", 400)
	}
	tab := browsertest.Open(t, pageOf(t, Index, indexOf(t, cubesOf(histories), chain(400)...)))
	// failure finds the first tall mark of the first row, and gives its x and its red.
	failure := func() [2]float64 {
		return browsertest.Eval[[2]float64](tab, `{
			const canvas = document.querySelector("canvas");
			const {data} = canvas.getContext("2d").getImageData(260, 25, canvas.width - 260, 1);
			const at = data.findIndex((value, i) => i % 4 === 3 && value) - 3;
			[260 + at / 4 + 1, data[at] ?? -1];
		}`)
	}
	t.Log("one failure shows, though builds share columns")
	light := failure()
	tab.Hover("canvas", light[0], 30)
	tab.Want(".pointed", "failed in b200: m/codec Once")
	tab.Dark(true)
	tab.Hover("canvas", light[0], 48)
	tab.Want(".pointed", "passed in b199: m/codec Stable00")
	if dark := failure(); dark[0] != light[0] || dark[1] == light[1] {
		t.Errorf("the failure is %v in the light and %v in the dark", light, dark)
	}
	tab.ClickAt("canvas", light[0], 30)
	wantTests(t, tab, opened, "Once")

	t.Log("wide columns scroll both ways")
	tab.Click("[name=zoom]")
	browsertest.Eval[bool](tab, `document.querySelector(".heat").scrollTo(16 * 100, 18 * 10), true`)
	tab.Hover("canvas", 268, 30)
	tab.Want(".pointed", "passed in b101: m/codec Stable09")
	tab.ClickAt("canvas", 268, 10)
	tab.Want("option:checked", "b101")

	t.Log("pairs are in the order of builds")
	tab.Load("#view=pairs")
	tab.Want(".row:nth-child(-n+3) .candidate", "b2", "b3", "b4")

	t.Log("the rows follow the table")
	tab.Load("#q=stable2&sort=-test")
	tab.Hover("canvas", 10, 30)
	tab.Want(".pointed", "m/codec Stable29")
}
