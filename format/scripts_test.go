package format_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

// briefs has a line for each case: its identity, and its status or the level, error and count of its primary metric.
func briefs(r *report.Report) (lines []string) {
	marks := map[report.Direction]string{report.Higher: "↑", report.None: "~"}
	for _, c := range r.Cases {
		line := strings.TrimPrefix(c.Group+" / "+c.Name, " / ")
		for _, key := range slices.Sorted(maps.Keys(c.Params)) {
			line += " " + key + "=" + c.Params[key]
		}
		if c.Status != report.Measured {
			lines = append(lines, line+": "+string(c.Status))
			continue
		}
		m := c.Metrics[0]
		level, count, spread := m.Describe().Median, m.Samples.Len(), ""
		if s := m.Summary; s != nil {
			count = s.Count
			if s.Mean != nil {
				level = *s.Mean
			}
			if s.Error != nil {
				spread = fmt.Sprintf("±%.2g", *s.Error)
			}
		}
		mark := marks[m.Direction]
		if m.Guess == report.Doubtful {
			mark = "?"
		}
		line = strings.TrimSpace(fmt.Sprintf("%s: %.5g%s %s%s", line, level, spread, m.Unit, mark))
		if count > 0 {
			line += fmt.Sprintf(" n=%d", count)
		}
		lines = append(lines, line)
	}
	return lines
}

func checkBriefs(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	if got := briefs(r); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func readPaths(t *testing.T, paths ...string) *report.Report {
	t.Helper()
	r, err := format.Read(format.ReadOptions{}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func fixtureText(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join(fixtures, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestScriptHarnesses(t *testing.T) {
	for name, want := range scriptFixtures {
		t.Run(name, func(t *testing.T) {
			checkBriefs(t, readPaths(t, filepath.Join(fixtures, name)), want...)
			if name == "asv" {
				return // a folder
			}
			for way, save := range waysToSave {
				dir := folder(t, map[string]string{name: save(fixtureText(t, name))})
				t.Run(way, func(t *testing.T) { checkBriefs(t, readPaths(t, filepath.Join(dir, name)), want...) })
			}
		})
	}
}

// PowerShell decodes a program's UTF-8 by the console's code page before it saves it.
func TestScriptConsolesWithGarbledSigns(t *testing.T) {
	garble := strings.NewReplacer("±", "┬▒", "µ", "┬╡", "│", "Γöé", "─", "ΓöÇ", "┼", "Γö╝", "├", "Γö£", "┤", "Γöñ",
		"…", "ΓÇª", "•", "ΓÇó")
	for name, want := range scriptFixtures {
		if strings.HasSuffix(name, ".txt") {
			t.Run(name, func(t *testing.T) { checkBriefs(t, mustParse(t, garble.Replace(fixtureText(t, name))), want...) })
		}
	}
}

const (
	joinLine    = "join x 1,000 ops/sec ±1.96% (2001 runs sampled)\n"
	joinBrief   = "join: 1000±10 ops/s↑ n=2001"
	mitataHead  = "benchmark                   avg (min … max) p75 / p99    (min … top 1%)\n" + mitataRule
	mitataRule  = "------------------------------------------- -------------------------------\n"
	tinyHead    = "│   │ Task Name │ ops/sec │ Average Time (ns) │ Margin │ Samples │\n├───┼───┤\n"
	asvColumns  = `"commit_hash": "abc", "params": {"machine": "m"}, "result_columns": ["result", "params"]`
	vitestGroup = `"groups": [{"fullName": "src/x.bench.ts", "benchmarks": [{"name": "a", "mean": 1}]}]`
	vitestTest  = `"assertionResults": [{"title": "t", "status": "passed", "benchmarks": [{"name": "t", "tasks": [` +
		`{"name": "t", "latency": {"mean": 1}}]}]}]`
)

var scriptTexts = map[string]struct {
	text string
	want []string
}{
	"benchmark.js aligned":   {"  join    x  1,000 ops/sec +/-1.96% (2001 runs sampled)   4x\n", []string{joinBrief}},
	"benchmark.js rounded":   {"slow x 0.02 ops/sec ±0.01% (5 runs sampled)\n", []string{"slow: 0.02±0.0029 ops/s↑ n=5"}},
	"benchmark.js once":      {"slow x 0.50 ops/sec ±0.00% (1 run sampled)\n", []string{"slow: 0.5 ops/s↑ n=1"}},
	"benchmark.js aborted":   {"a x 0.00 ops/sec ±0.00% (0 runs sampled)\n", []string{"a: failed"}},
	"benchmark.js threw":     {"a: \n" + joinLine + "b: TypeError: no\n", []string{"a: failed", joinBrief, "b: failed"}},
	"benchmark.js in a log":  {"Setup: \nready\n" + joinLine + "Memory: 12 MB\nlater: Error: no\n", []string{joinBrief}},
	"benchmark.js, no title": {joinLine + "Fastest is join\n" + joinLine, []string{joinBrief, "join#2" + joinBrief[4:]}},
	"benchmark.js, padded":   {"a: Error: no\nb:    \n" + joinLine, []string{"a: failed", "b: failed", joinBrief}},
	"mitata from a web page": {mitataHead + "a\u00a0\u00a01’500\u00a0ns/iter\n", []string{"a: 1500 ns/op"}},
	"tinybench from a web page": {
		strings.ReplaceAll(tinyHead+"│ 0 │ 'a' │ '1' │ 5.0 │ '±0.00%' │ 10 │\n", " ", "\u00a0"), []string{"a: 5±0.029 ns/op n=10"},
	},
	"tinybench on Bun": {
		tinyHead + "│ 0 │ a │ b │ 10 │ 100.5 │ ±1.96% │ 2001 │\n│ 1 │ c │ NaN │ NaN │ NaN │ NaN │\n└───┴───┘\n│ log │\n",
		[]string{"a │ b: 100.5±1 ns/op n=2001", "c: failed"},
	},
	"tinybench's two tables": {
		"small\n" + tinyHead + "│ 0 │ 'a' │ '1' │ 5.0 │ '±0.00%' │ 10 │\nlarge\n" + tinyHead + "│ 0 │ 'a' │ '1' │ 9.0 │ '±0.00%' │ 10 │\n",
		[]string{"small / a: 5±0.029 ns/op n=10", "large / a: 9±0.029 ns/op n=10"},
	},
	"tinybench threw first": {
		`[{"name": "a", "error": {}}, {"name": "b", "state": "not-started", "runtime": "node", "runtimeVersion": "24"}]`,
		[]string{"a: failed", "b: skipped"},
	},
	"mitata among logs": {
		mitataHead + "a name that fills its column error: no\nb       1.50 s/iter\nnpm error: exit\n" +
			"test c ... bench: 7 ns/iter\n",
		[]string{"a name that fills its column: failed", "b: 1.5e+09 ns/op", "c: 7 ns/op"},
	},
	"mitata's arguments": {
		`{"benchmarks": [{"alias": "a", "runs": [{"name": "a", "args": {"n": 1}, "stats": {"avg": 5}},` +
			`{"name": "a", "args": {"n": 2}, "stats": {"avg": 6}}]}]}`,
		[]string{"a n=1: 5 ns/op", "a n=2: 6 ns/op"},
	},
	"pyperf only calibrated": {
		`{"benchmarks": [{"runs": [{"warmups": [[1, 2]]}]}], "metadata": {"name": "a"}, "version": "1.0"}`,
		[]string{"a: failed"},
	},
	"asv 1": {
		`{"commit_hash": "abc", "params": {}, "version": 1, "results": {"m.time_a": 2, "m.time_b": null, "m.own": {` +
			`"params": [["1", "2"]], "result": [1, NaN], "stats": [{"ci_99": [0.9, 1.1], "repeat": 9}, null]}}}`,
		[]string{"m / time_a: 2e+09 ns/op", "m / time_b: failed", "m / own(1): 1e+09±3.9e+07 ns/op n=9", "m / own(2): skipped"},
	},
	"asv failed throughout": {
		`{` + asvColumns + `, "results": {"time_a": [null, [["1", "2"]]]}}`, []string{"time_a(1): failed", "time_a(2): failed"},
	},
	"k6's thresholds give a direction": {
		`{"root_group": {}, "metrics": {"odd": {"passes": 1, "fails": 1, "thresholds": {"rate>0.9": true}}}}`,
		[]string{"odd: 50±35 %↑"},
	},
	"Vitest's workspace": {
		`{"files": [{"filepath": "/home/a/src/x.bench.ts", ` + vitestGroup + `},` +
			`{"filepath": "/home/a/web/src/x.bench.ts", ` + vitestGroup + `}]}`,
		[]string{"src/x.bench.ts / a file=src/x.bench.ts: 1e+06 ns/op n=1", "src/x.bench.ts / a file=web/src/x.bench.ts: 1e+06 ns/op n=1"},
	},
	"Vitest 5 on Windows, beside a test": {
		`{"testResults": [{"name": "C:\\b\\x.bench.ts", ` + vitestTest + `},` +
			`{"name": "C:\\b\\x.test.ts", "assertionResults": [{"title": "u", "status": "failed", "benchmarks": []}]}]}`,
		[]string{"x.bench.ts / t: 1e+06 ns/op n=1"},
	},
}

func TestScriptTexts(t *testing.T) {
	for name, c := range scriptTexts {
		t.Run(name, func(t *testing.T) { checkBriefs(t, mustParse(t, c.text), c.want...) })
	}
}

var scriptRefusals = map[string]error{
	`{"root_group": {}, "metrics": {"a": {"med": "1.5"}}}`:                           report.ErrStructure,
	"Results: \nthe cache did 1,000 ops/sec ±2%\n":                                   format.ErrUnknown,
	"loop 12.5 ms/iter\nworker     error: no\n":                                      format.ErrUnknown,
	"│ (index) │ Task name │ Owner │\n│ 0 │ 'a' │ 'b' │\n":                           format.ErrUnknown,
	`[{"error": {"code": 7}}]`:                                                       format.ErrUnknown,
	`{"testResults": [{"name": "a.test.js", "assertionResults": [{"title": "t"}]}]}`: format.ErrUnknown,
	tinyHead + "│ 0 │ 'a' │ '1' │ 5":                                                 report.ErrSyntax,
	tinyHead + "│ 0 │ 'a' │ '1' │ 1,500 │ '±1%' │ 10 │\n":                            report.ErrSyntax,
	`{"benchmarks": [{"runs": [{"values": [1]}]}], "version": "2.0"}`:                report.ErrVersion,
	`{` + asvColumns + `, "results": {}, "version": 3}`:                              report.ErrVersion,
	`{` + asvColumns + `, "results": {"time_a": [[1], [["1", "2"]]]}}`:               report.ErrStructure,
}

func TestScriptRefusals(t *testing.T) {
	for text, want := range scriptRefusals {
		if _, err := parse(text); !errors.Is(err, want) {
			t.Errorf("%s: %v; want %v", text, err, want)
		}
	}
}

func TestPyperfRunsAreProcesses(t *testing.T) {
	r := readPaths(t, filepath.Join(fixtures, "pyperf/suite.json"))
	if got := r.Cases[0].Metrics[0].Samples.Process; !slices.Equal(got, []uint32{1, 1, 2, 2, 3, 3}) {
		t.Error(got)
	}
}

func TestASVEnvironmentsStayApart(t *testing.T) {
	file := func(environment, seconds string) string {
		return `{` + asvColumns + `, "env_name": "` + environment + `", "results": {"time_a": [[` + seconds + `], []]}}`
	}
	dir := folder(t, map[string]string{"m/abc-py3.11.json": file("py3.11", "2"), "m/abc-py3.13.json": file("py3.13", "1")})
	checkBriefs(t, readPaths(t, dir), "time_a executable=py3.11: 2e+09 ns/op", "time_a executable=py3.13: 1e+09 ns/op")
}

func TestK6Verdicts(t *testing.T) {
	summary := func(median, p95 float64, failures int) *report.Report {
		return mustParse(t, fmt.Sprintf(`{"root_group": {}, "metrics": {"http_reqs": {"count": 10000, "rate": 100},
			"http_req_duration": {"med": %v, "p(95)": %v}, "http_req_failed": {"passes": %[3]d, "fails": %[4]d},
			"checks": {"passes": %[4]d, "fails": %[3]d}}}`, median, p95, failures, 10000-failures))
	}
	for name, c := range map[string]struct {
		head  *report.Report
		worse []string
	}{
		"unchanged":     {summary(10.1, 11.1, 0), nil},
		"one failure":   {summary(10, 11, 1), nil},
		"many failures": {summary(10, 11, 300), []string{"checks", "http_req_failed"}},
		"slower":        {summary(50, 55, 0), []string{"http_req_duration"}},
	} {
		comparison, err := compare.Compare(summary(10, 11, 0), c.head, compare.Options{})
		if err != nil {
			t.Fatal(err)
		}
		analysis, err := compare.Policy{}.Apply(comparison)
		if err != nil {
			t.Fatal(err)
		}
		var worse []string
		for _, judged := range analysis.Cases {
			if judged.Verdict == compare.Worse {
				worse = append(worse, judged.Name)
			}
		}
		if slices.Sort(worse); !slices.Equal(worse, c.worse) {
			t.Errorf("%s: %v are worse; want %v", name, worse, c.worse)
		}
	}
}

func FuzzScriptJSON(f *testing.F)    { fuzzScripts(f, true) }
func FuzzScriptConsole(f *testing.F) { fuzzScripts(f, false) }

func fuzzScripts(f *testing.F, wantJSON bool) {
	seeds := slices.Collect(maps.Keys(scriptRefusals))
	for _, c := range scriptTexts {
		seeds = append(seeds, c.text)
	}
	for name := range scriptFixtures {
		if name != "asv" {
			seeds = append(seeds, fixtureText(f, name))
		}
	}
	for _, seed := range slices.Sorted(slices.Values(seeds)) {
		if len(seed) < 8000 && (strings.IndexAny(seed, "{[") == 0) == wantJSON {
			f.Add(seed)
		}
	}
	f.Fuzz(checkAnyText)
}
