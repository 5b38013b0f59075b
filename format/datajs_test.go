package format_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/report"
)

func dataJS(tool, benches string) string {
	return `window.BENCHMARK_DATA = {"lastUpdate": 1, "repoUrl": "https://example.org/r", "entries": {"suite": [
{"commit": {"id": "abc", "message": "Subject\n\nBody", "timestamp": "2024-01-02T03:04:05+01:00"}, "date": 1700000000000, "tool": "` + tool + `", "benches": [` + benches + `]}]}}`
}

func runsOf(text string) ([]*report.Report, error) {
	return format.ReadRuns(format.ReadOptions{Stdin: strings.NewReader(text)}, "-")
}

func TestDataJS(t *testing.T) {
	for text, want := range map[string]string{
		// The packed line, its three items, and a repeat in the early spelling.
		dataJS("go", `{"name": "BenchmarkA/x (m/p)", "value": 5, "unit": "ns/op\t 8 B/op\t 1 allocs/op", "extra": "9 times\n4 procs"},
			{"name": "BenchmarkA/x (m/p) - ns/op", "value": 5, "unit": "ns/op", "extra": "9 times\n4 procs"},
			{"name": "BenchmarkA/x (m/p) - B/op", "value": 8, "unit": "B/op", "extra": "9 times\n4 procs"},
			{"name": "BenchmarkA/x (m/p) - allocs/op", "value": 1, "unit": "allocs/op", "extra": "9 times\n4 procs"},
			{"name": "BenchmarkA/x (m/p)", "value": 7, "unit": "ns/op\t 8 B/op\t 1 allocs/op", "extra": "9 times\n4 procs"}`): "m/p A/x cpu=4: time lower [5 7] memory lower [8 8] allocations lower [1 1]",
		dataJS("go", `{"name": "BenchmarkA - B/op", "value": 8, "unit": "B/op"}`):                           `"" A cpu=1: memory lower 8`,
		dataJS("cargo", `{"name": "a", "value": 2, "range": "± 1", "unit": "us/iter"}`):                     `"" a: time lower 2000`,
		dataJS("jmh", `{"name": "a.B.c ( {\"n\":\"1\"} )", "value": 2, "unit": "ops/ms"}`):                  "a.B c mode=thrpt n=1: throughput higher 2000",
		dataJS("customBiggerIsBetter", `{"name": "score", "value": 2, "unit": "points"}`) + ";\n":           `"" score: points higher 2`,
		dataJS("pytest", `{"name": "t", "value": 2, "unit": "iter/sec"}`)[len("window.BENCHMARK_DATA = "):]: `"" t: throughput higher 2`,
	} {
		runs, err := runsOf(text)
		if err != nil || len(runs) != 1 || len(runs[0].Cases) != 1 {
			t.Fatalf("%s: %v, %v", text, runs, err)
		}
		got := runs[0].Cases[0].ID() + ":"
		for _, m := range runs[0].Cases[0].Metrics {
			var values any = m.Samples.Value
			if m.Summary != nil {
				values = *m.Summary.Mean
			}
			got += fmt.Sprint(" ", m.Name, " ", m.Direction, " ", values)
		}
		if c := runs[0].Context; got != want || c.Suite != "suite" || c.Time.Unix() != 1700000000 || c.Provenance["commit"] != "abc" || c.Provenance["commit_subject"] != "Subject" {
			t.Errorf("got %s, want %s; %+v", got, want, c)
		}
	}
}

func TestRepeatedNamesInDataJS(t *testing.T) {
	item := func(name string, value int) string {
		return fmt.Sprintf(`{"name": %q, "value": %d, "unit": "ns/op"}`, name, value)
	}
	items := strings.Join([]string{item("A", 1), item("A", 2), item("B", 3), item("A", 4)}, ",")
	for tool, want := range map[string]string{
		"benchmarkdotnet": "A: 1 ns/op\nA#2: 2 ns/op\nB: 3 ns/op\nA#3: 4 ns/op",
		"googlecpp":       "A: [1 2] ns/op\nB: 3 ns/op\nA#2: 4 ns/op",
		"go":              "A cpu=1: [1 2] ns/op\nB cpu=1: 3 ns/op\nA#2 cpu=1: 4 ns/op",
	} {
		runs, err := runsOf(dataJS(tool, items))
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(runs[0]); got != want || !strings.Contains(runs[0].Notes[0].Text, `"A" is repeated`) {
			t.Errorf("%s:\n%s\n%s", tool, got, runs[0].Notes)
		}
	}
}

func TestWhatTellsRepeatsInDataJSApart(t *testing.T) {
	for _, c := range []struct{ tool, first, second, want, note string }{
		{"jmh", "forks: 1\nthreads: 8", "forks: 1\nthreads: 1", "A mode=avgt threads=8: 9 ns/op\nA mode=avgt threads=1: 5 ns/op", ""},
		{"customSmallerIsBetter", "disk", "memory", "A extra=disk: 9 ns/op\nA extra=memory: 5 ns/op", ""},
		{"customSmallerIsBetter", "7 runs", "8 runs", "A: 9 ns/op\nA#2: 5 ns/op", "matched by their order"},
		{"go", "", "", "A cpu=1: [9 5] ns/op", "with the values 9 and 5"},
	} {
		const item = `{"name": "A", "value": %d, "unit": "ns/op", "extra": %q}`
		runs, err := runsOf(dataJS(c.tool, fmt.Sprintf(item+","+item, 9, c.first, 5, c.second)))
		if err != nil {
			t.Fatal(err)
		}
		told := strings.Join(runs[0].Notes.Texts(), "\n")
		if got := outline(runs[0]); got != c.want || !strings.Contains(told, c.note) || c.note == "" && told != "" {
			t.Errorf("%s:\n%s\n%s", c.tool, got, told)
		}
	}
}

func TestBadDataJS(t *testing.T) {
	good := dataJS("cargo", `{"name": "a", "value": 2, "unit": "ns"}`)
	for text, want := range map[string]error{
		good[:len(good)-9]:                           report.ErrSyntax,
		strings.Replace(good, `"id"`, `"x"`, 1):      report.ErrStructure,
		strings.Replace(good, `: 2,`, `: "two",`, 1): report.ErrStructure,
		dataJS("cargo", ""):                          format.ErrUnknown,
	} {
		if _, err := runsOf(text); !errors.Is(err, want) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if _, err := format.Read(format.ReadOptions{Stdin: strings.NewReader(good)}, "-"); err == nil || !strings.Contains(err.Error(), "tare history add") {
		t.Error(err)
	}
}

func TestRealDataJS(t *testing.T) {
	for name, want := range map[string][2]int{"hyper": {180, 1350}, "promql-engine": {105, 210}} {
		runs, err := format.ReadRuns(format.ReadOptions{}, testutil.Corpus(t, "history/datajs/"+name+".data.js"))
		cases := 0
		for _, r := range runs {
			cases += len(r.Cases)
		}
		if got := [2]int{len(runs), cases}; err != nil || got != want {
			t.Errorf("%s has %v runs and cases: %v", name, got, err)
		}
	}
}
