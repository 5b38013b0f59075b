package format_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func results(names ...string) (text string) {
	for _, name := range names {
		text += "Benchmark" + name + " \t 100\t 5 ns/op\n"
	}
	return text
}

func TestOnlyASuffixInForceIsStripped(t *testing.T) {
	for names, want := range map[string]string{
		"S/size-8 S/size-16":                  "S/size-8, S/size-16",
		"S/size-8 S/size-16 Top":              "S/size-8 cpu=1, S/size-16 cpu=1, Top cpu=1",
		"S/size-8-8 S/size-16-8":              "S/size-8 cpu=8, S/size-16 cpu=8",
		"Top Top-4 S/size-4 S/size-4-4 S/n-8": "Top cpu=1, Top cpu=4, S/size-4 cpu=1, S/size-4 cpu=4, S/n-8 cpu=1",
		"S/n-1 S/n-10 Top":                    "S/n-1 cpu=1, S/n-10 cpu=1, Top cpu=1",
		"S/a S/a-4 S/b S/b-4":                 "S/a cpu=1, S/a cpu=4, S/b cpu=1, S/b cpu=4",
		"S/a S/a-4 S/b S/b-4 S/c":             "S/a cpu=1, S/a cpu=4, S/b cpu=1, S/b cpu=4, S/c cpu=1",
		"Top-2 Top-4 S/a-2 S/a-4":             "Top cpu=2, Top cpu=4, S/a cpu=2, S/a cpu=4",
	} {
		got := outline(mustParse(t, results(strings.Fields(names)...)))
		if got = strings.ReplaceAll(strings.ReplaceAll(got, ": [5] ns/op", ""), "\n", ", "); got != want {
			t.Errorf("%s: %s", names, got)
		}
	}
}

func TestGoText(t *testing.T) {
	const header = "goos: linux\ngoarch: amd64\npkg: m/a\ncpu: Fast\n"
	checkReadings(t, map[string]reading{
		"package bench: a log before a figure that is no time": {
			"Suite BenchmarkS\n" + header + "BenchmarkS/a-2 \thello       1\t 3 score\nMeta BenchmarkS/a primary=score higher=score\n",
			"m/a S/a cpu=2: [3] score↑", "",
		},
		"a log line within a result": {
			header + "BenchmarkA-2 \tlevel: info\npkg: none\ncpu: 45%\n     100\t  12.5 ns/op\t 3 B/op\nBenchmarkA-2 \tno line end     100\t  13 ns/op\t 3 B/op\n",
			"m/a A cpu=2: [12.5 13] ns/op [3 3] B/op", "",
		},
		"output before the name": {header + "readyBenchmarkA-2 \t 100\t 7 ns/op\n", "m/a A cpu=2: [7] ns/op", ""},
		"a lost result":          {header + results("A-2") + "BenchmarkB-2 \tlog\nPASS\n", "m/a A cpu=2: [5] ns/op\nm/a B cpu=2: unmeasured", ":6: a result of BenchmarkB-2 is lost"},
		"a thousands separator":  {header + results("A-2") + "BenchmarkB-2 \t 100\t 1,234 ns/op\n", "m/a A cpu=2: [5] ns/op\nm/a B cpu=2: unmeasured", ":6: a result"},
		"units in any order":     {"BenchmarkA 1 2 hits/op 3 ns/op 4 MB/s 5 rows/s\n", "A cpu=1: [3] ns/op [2] hits/op~ [4] MB/s↑ [5] rows/s↑", ""},
		"unit metadata":          {"Unit hits/op better=higher\nBenchmarkA 1 2 ms/op 3 hits/op\n", "A cpu=1: [2000000] ns/op [3] hits/op↑", ""},
		"NaN":                    {"BenchmarkA 1 2 ns/op NaN x/op\nBenchmarkA 1 3 ns/op 4 x/op\n", "A cpu=1: [2 3] ns/op [4] x/op~", "NaN x/op"},
		"a failure before the header": {
			"--- FAIL: BenchmarkP/x\n    a_test.go:9: no\n--- FAIL: BenchmarkP\n" + header + results("A-2") + "FAIL\nFAIL\tm/a\t0.1s\n",
			"m/a A cpu=2: [5] ns/op\nm/a P/x cpu=2: failed", "",
		},
		"a late failure":                {header + results("A-2") + "BenchmarkA-2 \t--- FAIL: BenchmarkA-2\nFAIL\nFAIL\tm/a\t0.1s\n", "m/a A cpu=2: failed", ""},
		"a panic":                       {header + "BenchmarkA-2 \tpanic: boom\n\ngoroutine 1:\nFAIL\tm/a\t0.1s\n", "m/a A cpu=2: failed", ""},
		"an exit after another failure": {header + "--- FAIL: BenchmarkC\n" + results("A-2") + "exit status 3\nFAIL\tm/a\t0.1s\n", "m/a A cpu=2: [5] ns/op\nm/a C cpu=2: failed\nm/a (package): failed", ""},
		"a panic before the name":       {header + results("A-2") + "panic: boom\n\ngoroutine 7 [running]:\n", "m/a A cpu=2: [5] ns/op\nm/a (package): failed", ""},
		"two configurations":            {"db: a\n" + results("A") + "db: b\n" + results("A"), "A cpu=1: [5 5] ns/op", `both "db: a" and "db: b"`},
		"JSON in a log": {
			results("A") + `headers: [{"name":"Accept","value":"text/html"}]` + "\n" + `{"results":[{"title":"Dune","name":"x"}]}` + "\n" + `{"a":{"b":{"value":1}}}`,
			"A cpu=1: [5] ns/op", "taken for log text",
		},
		"a skip": {header + results("A-2") + "BenchmarkB\n--- SKIP: BenchmarkB\n", "m/a A cpu=2: [5] ns/op\nm/a B cpu=2: skipped", ""},
		"a package that does not build": {
			header + results("A-2") + "ok  \tm/a\t1s\nFAIL\tm/b [build failed]\nFAIL\n", "m/a A cpu=2: [5] ns/op\nm/b (package): failed", "",
		},
	})
}

func TestARepeatedHeaderIsANewProcess(t *testing.T) {
	run := "goos: linux\npkg: m\n" + results("A", "A")
	if s := mustParse(t, run+run).Cases[0].Metrics[0].Samples; !slices.Equal(s.Process, []uint32{1, 1, 2, 2}) {
		t.Errorf("processes %v", s.Process)
	}
}

func TestGoEventsInterleaveAndSplit(t *testing.T) {
	var text strings.Builder
	for _, e := range [][2]string{{"a", "BenchmarkGet-2 \t"}, {"b", "BenchmarkGet-2 \t 10\t 9"}, {"a", " 10\t 1 ns/op\n"}, {"b", "00 ns/op\n"}} {
		_ = json.NewEncoder(&text).Encode(map[string]string{"Action": "output", "Package": e[0], "Output": e[1]})
	}
	checkReadings(t, map[string]reading{"two packages": {text.String(), "a Get cpu=2: [1] ns/op\nb Get cpu=2: [900] ns/op", ""}})
}
