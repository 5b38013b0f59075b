package format_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

// Each target starts from the texts of some parsers, and so keeps to those.

func FuzzJSON(f *testing.F) {
	fuzz(f, func(text string) bool { return strings.IndexAny(text, "{[") == 0 })
}
func FuzzXML(f *testing.F) { fuzz(f, func(text string) bool { return strings.HasPrefix(text, "<") }) }

func FuzzCSV(f *testing.F) {
	fuzz(f, func(text string) bool { return !strings.ContainsAny(text, "{[<") && strings.ContainsAny(text, ",;") })
}

func FuzzRustText(f *testing.F) {
	fuzz(f, func(text string) bool { return strings.Contains(text, "bench:") || strings.Contains(text, "time:   [") })
}

func FuzzGoText(f *testing.F) {
	f.Add("goos: linux\npkg: m\nUnit x better=higher\nBenchmarkA/n-8-2 \tlog\n 100\t 5 ns/op 3 x\n--- FAIL: BenchmarkB\n    no\nFAIL\tm\t1s\n")
	f.Add(`{"Action":"output","Package":"m","Output":"BenchmarkA-2 \t"}` + "\n" + `{"Action":"output","Package":"m","Output":"1\t2 ns/op\npanic: x\n"}`)
	fuzz(f, func(string) bool { return false })
}

func fuzz(f *testing.F, wanted func(string) bool) {
	var seeds []string
	for _, c := range readings {
		seeds = append(seeds, c.text)
	}
	for text := range refusals {
		seeds = append(seeds, text)
	}
	seeds = append(seeds, written(f, mustParse(f, series(seriesResult)), format.WriteOptions{}))
	for _, e := range entries(f, fixtures) {
		if data, err := os.ReadFile(e.File); err == nil && len(data) < 8000 {
			seeds = append(seeds, string(data))
		}
	}
	for _, seed := range slices.Sorted(slices.Values(seeds)) {
		if wanted(seed) {
			f.Add(seed)
		}
	}
	f.Fuzz(checkAnyText)
}

// checkAnyText wants an error of a known kind, or a report that all else can use.
func checkAnyText(t *testing.T, text string) {
	r, err := parse(text)
	if err != nil {
		kinds := []error{format.ErrUnknown, report.ErrIO, report.ErrSyntax, report.ErrStructure, report.ErrVersion}
		if !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Fatal(err)
		}
		return
	}
	if back := mustParse(t, written(t, r, format.WriteOptions{})); outline(back) != outline(r) {
		t.Fatalf("%s\nbecame\n%s", outline(r), outline(back))
	}
	for _, name := range []string{"gobench", "csv", "hpx", "bmf"} {
		if _, err := format.Write(io.Discard, r, format.WriteOptions{Format: name}); err != nil {
			t.Fatal(name, err)
		}
	}
	r.Context.Invalid = ""
	c, err := compare.Compare(r, r, compare.Options{Override: "one file"})
	if err != nil {
		t.Fatal(err)
	}
	a, err := compare.Policy{BareThreshold: true}.Apply(c)
	if _, jsonErr := json.Marshal(a); err != nil || jsonErr != nil || a.Summary.Counts[compare.Worse]+a.Summary.Counts[compare.Better] > 0 {
		t.Fatal("a report differs from itself, or", err, jsonErr)
	}
}
