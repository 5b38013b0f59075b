package format

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tare-bench/tare/internal/input/limit"
)

// repeated writes n items, with "#" as the item's number, between a head and a tail.
func repeated(head, item, separator, tail string) func(n int) string {
	return func(n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
		}
		return head + strings.Join(items, separator) + tail
	}
}

func refusedFor(err error, kind limit.Kind) bool {
	refusal, ok := errors.AsType[*limit.Error](err)
	return ok && refusal.Kind == kind
}

func readPiped(text string, kind limit.Kind, most int) error {
	opts := ReadOptions{Stdin: iotest.HalfReader(strings.NewReader(text)), tally: limit.NewTally().With(kind, most)}
	_, err := ReadRuns(opts, "-")
	return err
}

func TestInputIsReadUpToALimitAndRefusedPastIt(t *testing.T) {
	const (
		most    = 30
		jmh     = `{"benchmark":"a.b#","mode":"avgt","primaryMetric":{"scoreUnit":"ns/op","rawData":[[1]]}}`
		jmhHead = `[{"benchmark":"a.b","mode":"avgt","primaryMetric":{"scoreUnit":"ns/op",`
		tare    = `{"kind":"tare.report","schema_version":1,"cases":[`
		metric  = `{"name":"m#","direction":"lower","samples":{"value":[1]}}`
		dataJS  = `window.BENCHMARK_DATA = {"entries":{"s":[{"commit":{"id":"a"},"benches":[`
	)
	for name, test := range map[string]struct {
		kind limit.Kind
		text func(n int) string
	}{
		"Go cases":          {limit.Cases, repeated("", "BenchmarkA# 1 1 ns/op\n", "", "")},
		"Go failures":       {limit.Cases, repeated("", "--- FAIL: BenchmarkA#\n", "", "")},
		"Go samples":        {limit.Samples, repeated("", "BenchmarkA 1 1 ns/op\n", "", "")},
		"Go events":         {limit.Samples, repeated("", `{"Action":"output","Output":"BenchmarkA 1 1 ns/op\n"}`, "\n", "")},
		"Go units":          {limit.CaseWidth, repeated("BenchmarkA 1", " 1 u#x", "", "\n")},
		"Go metrics":        {limit.Metrics, repeated("", "BenchmarkA# 1 1 ns/op\n", "", "")},
		"libtest cases":     {limit.Cases, repeated("", "test a# ... bench: 1 ns/iter (+/- 1)\n", "", "")},
		"JMH cases":         {limit.Cases, repeated("[", jmh, ",", "]")},
		"JMH documents":     {limit.Cases, repeated("", "["+jmh+"]", "\n", "")},
		"JMH samples":       {limit.Samples, repeated(jmhHead+`"rawData":[`, "[1]", ",", "]}}]")},
		"JMH histogram":     {limit.Samples, repeated(jmhHead+`"rawDataHistogram":[[[`, "[1,9]", ",", "]]]}}]")},
		"hyperfine samples": {limit.Samples, repeated(`{"results":[{"command":"a","times":[`, "1", ",", "]}]}")},
		"parameters":        {limit.CaseWidth, repeated(`{"results":[{"command":"a","times":[1],"parameters":{`, `"p#":1`, ",", "}}]}")},
		"Google cases":      {limit.Cases, repeated(`{"benchmarks":[`, `{"name":"a#","real_time":1}`, ",", "]}")},
		"Fluid metrics":     {limit.CaseWidth, repeated(`[{"benchmarkName":"a","data":[`, `{"name":"m#","value":1}`, ",", "]}]")},
		"BMF keys":          {limit.Keys, repeated("{", `"a#":{"latency":{"value":1}}`, ",", "}")},
		"tare cases":        {limit.Cases, repeated(tare, `{"name":"a#","status":"skipped"}`, ",", "]}")},
		"tare metrics":      {limit.CaseWidth, repeated(tare+`{"name":"a","status":"measured","metrics":[`, metric, ",", "]}]}")},
		"data.js cases":     {limit.Cases, repeated(dataJS, `{"name":"a#","value":1,"unit":"ms"}`, ",", "]}]}}")},
		"a string":          {limit.String, repeated(`{"results":[{"times":[1],"command":"`, "x", "", `"}]}`)},
		"Catch2 cases":      {limit.Cases, repeated("<Catch2TestRun>", `<BenchmarkResults name="a#"><mean value="1"/></BenchmarkResults>`, "", "</Catch2TestRun>")},
		"CSV cases":         {limit.Cases, repeated("name,value\n", "a#,1\n", "", "")},
		"CSV samples":       {limit.Samples, repeated("name,value\n", "a,1\n", "", "")},
		"bencher's samples": {limit.Samples, repeated(bencherHeader+"\n", "p;c;a.b;;i;1;1;1;avgt;ns/op;1;1\n", "", "")},
	} {
		if err := readPiped(test.text(most), test.kind, most); err != nil {
			t.Errorf("%s, at the limit: %v", name, err)
		}
		if err := readPiped(test.text(most+1), test.kind, most); !refusedFor(err, test.kind) {
			t.Errorf("%s, past the limit: %v", name, err)
		}
	}
}

func TestWhatIsNoCaseAndNoSampleCountsAsMemory(t *testing.T) {
	const result, memory = "BenchmarkA 1 1 ns/op\n", 100_000
	long := strings.Repeat("x", 1000)
	for name, text := range map[string]func(int) string{
		"empty objects":        repeated(result+`{"x":[`, "{}", ",", "]}"),
		"numbers, then a word": repeated(result+`{"x":[`, "1", ",", `,null]}`),
		"documents":            repeated(result, `{"machine_info":{}}`, "\n", ""),
		"packages":             repeated(result, "pkg: p#\n", "", ""),
		"one failure, often":   repeated(result, "--- FAIL: BenchmarkA\n", "", ""),
		"units":                repeated(result, "Unit u# better=lower\n", "", ""),
		"one group for all":    repeated(`<Catch2TestRun><TestCase name="`+long+`">`, `<BenchmarkResults name="#"/>`, "", "</TestCase></Catch2TestRun>"),
	} {
		if err := readPiped(text(10), limit.Memory, memory); err != nil {
			t.Errorf("%s, a few: %v", name, err)
		}
		if err := readPiped(text(1000), limit.Memory, memory); !refusedFor(err, limit.Memory) {
			t.Errorf("%s, many: %v", name, err)
		}
	}
}

func TestTheFilesOfAFolderCountTogether(t *testing.T) {
	dir := t.TempDir()
	for i := range 5 {
		text := fmt.Sprintf("BenchmarkAll 1 %d ns/op\nBenchmarkOwn%[1]d 1 1 ns/op\n", i)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// A case that is in every file is one case.
	for kind, needed := range map[limit.Kind]int{limit.Files: 5, limit.Cases: 6, limit.Samples: 10} {
		if _, err := Read(ReadOptions{tally: limit.NewTally().With(kind, needed)}, dir); err != nil {
			t.Error(err)
		}
		if _, err := Read(ReadOptions{tally: limit.NewTally().With(kind, needed-1)}, dir); !refusedFor(err, kind) {
			t.Errorf("with room for %d: %v", needed-1, err)
		}
	}
}
