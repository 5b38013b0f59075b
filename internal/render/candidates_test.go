package render_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// candidateOf has so many benchmarks, which are as in base but for the factors of their time and their memory.
func candidateOf(t *testing.T, name string, benchmarks int, changed map[int][2]float64) compare.Candidate {
	t.Helper()
	sides := [2]*report.Report{report.New(report.Context{Pairing: "test"}), report.New(report.Context{Pairing: "test"})}
	for i := range benchmarks {
		for side, r := range sides {
			c := report.Case{Status: report.Measured, Method: report.Method{Name: report.SameCPU}}
			c.Name = fmt.Sprint("Decode/", i)
			for k, unit := range []string{units.Time, units.Bytes} {
				level := 1000.0
				if factors, ok := changed[i]; ok && side == 1 {
					level *= factors[k]
				}
				m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: report.Lower}
				for round := range 24 {
					noise := float64((round%3 - 1) * side * (1 - k) * 5)
					m.Samples.Add(report.Sample{Value: level + noise, Round: uint32(round + 1)})
				}
				c.Metrics = append(c.Metrics, m)
			}
			r.Cases = append(r.Cases, c)
		}
	}
	comparison, err := compare.Compare(sides[0], sides[1], compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{}.Apply(comparison)
	if err != nil {
		t.Fatal(err)
	}
	return compare.NewCandidate(name, a)
}

func TestManyBenchmarksOfCandidatesFitAScreen(t *testing.T) {
	flood := map[int][2]float64{}
	for i := range 100 {
		flood[i] = [2]float64{1.5, 1}
	}
	set := compare.NewCandidateSet("main", []compare.Candidate{
		candidateOf(t, "slow", 300, flood),
		candidateOf(t, "fast", 300, map[int][2]float64{299: {0.8, 1}}),
		candidateOf(t, "hungry", 300, map[int][2]float64{200: {0.9, 12}}),
	})
	for _, screen := range []render.Screen{{Lines: 40, Columns: 160}, {Lines: 30, Columns: 100}} {
		text := string(render.CandidatesText(set, screen))
		lines := strings.Split(strings.TrimSpace(text), "\n")
		const headline = "FAILED: slow and hungry failed the gate; fast passed, and is better than base."
		if len(lines) > screen.Lines || lines[0] != headline || lines[len(lines)-1] != headline {
			t.Errorf("on %+v:\n%s", screen, text)
		}
		// One candidate's flood of changes must not hide the others'.
		words := strings.Join(strings.Fields(text), " ")
		for _, want := range []string{"Decode/299 time", "better -20.0%", "memory 1000 B", "worse ×12", "--full"} {
			if !strings.Contains(words, want) {
				t.Errorf("%q is missing on %+v:\n%s", want, screen, text)
			}
		}
	}
	text := render.CandidatesText(set, render.Screen{Full: true})
	for _, whole := range [][]byte{text, render.CandidatesMarkdown(set, true)} {
		if !bytes.Contains(whole, []byte("Decode/250")) || bytes.Contains(whole, []byte("Not shown")) {
			t.Errorf("a row is missing:\n%s", whole)
		}
	}
}

func TestManyCandidatesGoOnInAFurtherTable(t *testing.T) {
	var candidates []compare.Candidate
	for i := range 9 {
		changed := map[int][2]float64{0: {0.9 - 0.05*float64(i), 1}}
		candidates = append(candidates, candidateOf(t, fmt.Sprint("try-", i), 1, changed))
	}
	text := string(render.CandidatesText(compare.NewCandidateSet("main", candidates), render.Screen{Columns: 100}))
	for line := range strings.Lines(text) {
		if strings.Contains(line, "…") && len([]rune(line)) > 101 {
			t.Errorf("too wide: %s", line)
		}
	}
	if !strings.HasPrefix(text, "PASSED: try-8 is best.") || strings.Count(text, "better -") != 9 {
		t.Error(text)
	}
}

func TestCandidatesNamesStayText(t *testing.T) {
	const name = "<b>@x|\x1b[31m"
	set := compare.NewCandidateSet(name, []compare.Candidate{
		candidateOf(t, name, 1, map[int][2]float64{0: {0.5, 1}}),
		{Name: "other", Status: compare.CandidateError, Error: name},
	})
	var page bytes.Buffer
	if err := render.CandidatesHTML(&page, set); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(page.Bytes(), []byte("<b>")) || !bytes.Contains(page.Bytes(), []byte("&lt;b&gt;@x")) {
		t.Error(page.String())
	}
	if text := render.CandidatesText(set, render.Screen{}); bytes.ContainsAny(text, "\x1b\x00") {
		t.Errorf("%q", text)
	}
	markdown := string(render.CandidatesMarkdown(set, false))
	if strings.Count(markdown, "<b>") != strings.Count(markdown, "`<b>") || !strings.Contains(markdown, "| `<b>@x\\|") {
		t.Error(markdown)
	}
}

func TestLongNamesOfCandidatesAreShortened(t *testing.T) {
	for want, names := range map[string][2]string{
		"a.txt b.txt":             {"results/of/last/week/a.txt", "results/of/last/week/b.txt"},
		"a b":                     {"results/of/a/benchmarks.json", "results/of/b/benchmarks.json"},
		"gzip -1 gzip -3":         {"gzip -1 <big >/dev/null", "gzip -3 <big >/dev/null"},
		"candidate 1 candidate 2": {"feature/a-very-long-name-for-one", "feature/a-very-long-name-for-two"},
	} {
		set := compare.NewCandidateSet("main", []compare.Candidate{
			candidateOf(t, names[0], 1, nil), candidateOf(t, names[1], 1, nil),
		})
		words := strings.Join(strings.Fields(string(render.CandidatesText(set, render.Screen{}))), " ")
		if !strings.Contains(words, "metric base "+want+" Decode") || !strings.Contains(words, names[1]) {
			t.Errorf("want %q in: %s", want, words)
		}
	}
}

func TestEveryCandidateIsInSightOnThePage(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a browser")
	}
	set := compare.NewCandidateSet("main", []compare.Candidate{
		candidateOf(t, "slow", 1, map[int][2]float64{0: {1.5, 1}}),
		candidateOf(t, "fast", 1, map[int][2]float64{0: {0.8, 1}}),
		candidateOf(t, "faster", 1, map[int][2]float64{0: {0.6, 1}}),
	})
	var page bytes.Buffer
	if err := render.CandidatesHTML(&page, set); err != nil {
		t.Fatal(err)
	}
	browsertest.AtBothWidths(t, page.Bytes(), func(t *testing.T, tab *browsertest.Tab) {
		tab.Want("td span", "worse +50.0%", "better -20.0%", "better -40.0%")
		const fit = `[...document.querySelectorAll("td")].every((cell) => cell.getBoundingClientRect().right <= innerWidth)`
		if !browsertest.Eval[bool](tab, fit) {
			t.Error("a cell lies outside the window")
		}
	})
}
