package format_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

func series(results string) string {
	return `{"document_type": "micromeasure-series", "schema_version": 1, "timestamp": "2026-01-02T03:04:05Z", "suite": "s",
		"validity": {"status": "valid"}, "context": {"runner_id": "r"}, "results": [` + results + `]}`
}

const seriesResult = `{"group": "g", "name": "a", "measurement": "latency", "unit": "ms", "direction": "lower", "samples": [1, 2], "validity": {"status": "valid"}}`

var readings = map[string]reading{
	"JMH without raw data": {
		`[{"benchmark": "p.C.m", "mode": "thrpt", "forks": 1, "measurementIterations": 5, "params": {"mode": "x"},
		"primaryMetric": {"score": 2, "scoreError": 0.861, "scoreUnit": "ops/ms", "rawData": []},
		"secondaryMetrics": {"·gc.alloc.rate": {"scoreUnit": "MB/sec", "rawData": [[7], ["NaN"]]}, "·gc.alloc.rate.norm": {"scoreUnit": "B/op", "rawData": [[24]]}}}]`,
		`p.C m "@Param mode"=x mode=thrpt: 2000±100 ops/s↑ [7] MB/sec~ [24] B/op`, "1 of 1 samples are not finite",
	},
	"a password in a parameter": {
		`[{"benchmark": "p.C.m", "mode": "avgt", "params": {"db": "postgres://me:hush@localhost/x"}, "primaryMetric": {"scoreUnit": "ns/op", "rawData": [[7]]}}]`,
		`p.C m db=postgres://me:…@localhost/x mode=avgt: [7] ns/op`, "",
	},
	"Google with rows of every kind": {
		`{"context": {"date": "x"}, "benchmarks": [
		{"name": "a_mean", "run_type": "iteration", "real_time": 1, "time_unit": "us", "hits": NaN},
		{"name": "a_mean", "run_type": "iteration", "real_time": 2000, "time_unit": "ns", "hits": 4},
		{"name": "a_BigO", "run_name": "a", "run_type": "aggregate", "aggregate_name": "BigO"},
		{"name": "b", "skipped": true, "real_time": 0}, {"name": "c", "error_occurred": true, "real_time": 0}]}`,
		"a_mean: [1000 2000] ns/op [4] ~\nb: skipped\nc: failed", "hits of a_mean",
	},
	"Criterion with a throughput": {
		"a/long name\n    time:   [999.0 ns 1.0000 µs 1.0010 ┬╡s]\n    thrpt:  [1.0 GiB/s 2.0 GiB/s 3.0 GiB/s]\n change:\n    time:   [+1.0% +2.0% +3.0%] (p = 0.00 < 0.05)\n" +
			"Benchmarking b: Warming up for 3.0000 s\nthread 'main' panicked at src/b.rs:1:1:\n",
		"\"a/long name\": 1000±0.51 ns/op 2 GiB/s↑\nb: failed", "",
	},
	"libtest with another unit": {"test a b ... Gnuplot not found\nbench:  1,200 cycles/iter (+/- 0)\ntest c ... ignored\n", `"a b": 1200±0.289 cycles/op`, ""},
	"hyperfine with a repeat and a failure": {
		`{"results": [{"command": "a", "times": [1]}, {"command": "a", "times": [2]}, {"command": "a#2", "times": [3]}, {"command": "b", "times": [1], "exit_codes": [0, 1]}]}`,
		"a: [1000000000] ns/op\na#2: [2000000000] ns/op\na#2#2: [3000000000] ns/op\nb: failed", `"a" is repeated`,
	},
	"nanobench with a batch": {
		`{"results": [{"title": "t", "name": "a", "batch": 10, "complexityN": 8, "measurements": [{"elapsed": 1e-6, "pagefaults": 0, "instructions": 50}]}]}`,
		"t a complexityN=8: [100] ns/op [5] instructions/op~", "",
	},
	"HPX after a program's output": {"threads: 4{\n\"outputs\" : [{\"name\": \"a\", \"executor\": \"par\", \"series\": [1e-6], \"average\": 9}]}", "a executor=par: [1000] ns/op", ""},
	"Catch2 version 2": {
		`<?xml version="1.0"?><Catch name="x"><Group><TestCase name="t"><Section name="s"><BenchmarkResults name="a&lt;b" samples="100">
		<mean value="50"/><standardDeviation value="10"/></BenchmarkResults></Section><BenchmarkResults name="c"><failed message="no"/></BenchmarkResults></TestCase></Group></Catch>`,
		"\"t / s\" a<b: 50±1 ns/op\nt c: failed", "",
	},
	"BMF with latency last":    {`{"a": {"size": {"value": 3}, "latency": {"value": 100, "lower_value": 98.04, "upper_value": 101.96}}}`, "a: 100±1 ns/op 3 size~", ""},
	"the action with ranges":   {`[{"name": "a", "unit": "ms", "value": "2", "range": "± 19.6 us"}, {"name": "b", "unit": "MB/s", "value": 100, "range": "1.96%"}]`, "a: 2000000±1e+04 ns/op\nb: 100±1 MB/s↑", ""},
	"a micromeasure series":    {series(seriesResult), "g a measurement=latency: [1000000 2000000] ns/op", ""},
	"an invalid series result": {series(strings.Replace(seriesResult, `"valid"`, `"invalid", "reason": "hot"`, 1)), "g a measurement=latency: failed", ""},
	"old micromeasure": {
		`{"hostname": "h", "timestamp": "1738000000", "results": [{"name": "a", "group": "g", "kind": "standard", "mops_per_sec": 1, "ns_per_op": 10, "cv_percent": 20, "samples": 4, "cycles_per_op": 0}]}`,
		"g a: 10±1 ns/op", "",
	},
	"old Fluid": {
		`{"suiteName": "s", "benchmarks": [{"benchmarkName": "@Benchmark a", "customData": {"Period (ns/op)": 100, "Batch Count": 5, "Relative Margin of Error": 2.776}}]}`,
		"s a: 100±1 ns/op 5 ~ 2.776 ~", "",
	},
	"CSV without a header":      {"a,1.5\nb,2\na,2.5\n", "a: [1.5 2.5]\nb: [2]", ""},
	"a table with Go's names":   {"name\trun\tvalue\tunit\nBenchmarkA\t1\t5\tns\nother\t1\t6\tns\n", "BenchmarkA: [5] ns/op\nother: [6] ns/op", ""},
	"the same without a header": {"BenchmarkA\t5\tfps\nBenchmarkB\t6\tfps\nBenchmarkC\t7\tfps\n", "BenchmarkA: [5] fps↑\nBenchmarkB: [6] fps↑\nBenchmarkC: [7] fps↑", ""},
	"libtest that dies":         {"test a ... bench: 5 ns/iter\ntest b ... error: bench failed, to rerun\ntest c ... ", "a: 5 ns/op\nb: failed\nc: failed", ""},
	"Criterion copied from a terminal": {
		"Benchmarking a: Collecting 50 samples ia   time:   [1.00 ns 2.00 ns 3.00 ns]\nBenchmarking b/c: Collecting 50 samples in esb/c\n   time:   [1.00 ns 2.00 ns 3.00 ns]\nBenchmarking d: Warming up for 3.0000 s\n",
		"a: 2±0.51 ns/op\nb/c: 2±0.51 ns/op\nd: failed", "",
	},
	"Catch2 with an exception": {`<Catch2TestRun><TestCase name="t"><Exception/><OverallResult success="false"/></TestCase></Catch2TestRun>`, `t "(test case)": failed`, ""},
	"CSV with a stray byte":    {"Build \xff\nname,value\ngröße,1 µs\ngrüße,2 µs\n", "größe: [1000] ns/op\ngrüße: [2000] ns/op", ""},
	"CSV from a spreadsheet": {
		"Results of May;;\n\nName;Time (ms);Comment\na;12,5;\n'=b;1.234,5;ok\n;;\n",
		"a: [12500000] ns/op\n=b: [1234500000] ns/op", `"Comment" was not read`,
	},
	"CSV with units and parameters": {"name\tparam: size\tvalue\nsort\t10\t990 us\nsort\t10\t1.01 ms\nsort\t20\t1,234.5 ms\n", "sort size=10: [990000 1010000] ns/op\nsort size=20: [1234500000] ns/op", ""},
	"bencher's CSV": {
		"project;commit;benchmark;params;instance;trial;fork;iteration;mode;unit;value_count;value\np;1;a.B.c;x=1,2,y=3;m;0;1;1;sample;us/op;4;2,100000e+02\n",
		"a.B c mode=sample x=1,2 y=3: [210000] ns/op", "",
	},
}

func TestReadings(t *testing.T) { checkReadings(t, readings) }

var refusals = map[string]struct {
	kind error
	text string
}{
	"":                  {format.ErrUnknown, "it is empty"},
	"name,value\n":      {format.ErrUnknown, ":1: the table has a header, but no rows"},
	"name,owner\na,b\n": {format.ErrUnknown, `call that one "value"`},
	"project;commit;benchmark;params;instance;trial;fork;iteration;mode;unit;value_count;value\np;1;a;x;m;0;1;1;avgt;s/op;1;2\n": {report.ErrSyntax, `:2: the parameters "x"`},
	"hello\nworld\n":                               {format.ErrUnknown, "in a format that tare knows"},
	"a\x00b\x00":                                   {format.ErrUnknown, "not text"},
	"\x1f\x8b\x08\x00":                             {report.ErrIO, "gzip"},
	`{"files": [{"groups": []}]}`:                  {format.ErrUnknown, "in the vitest format, but holds no results"},
	"{\"outputs\": [\n{\"name\": \"a\"b\"}]}":      {report.ErrSyntax, ":2: expected a comma"},
	`{"a": ` + strings.Repeat("[", 300):            {report.ErrSyntax, "more than 200 deep"},
	"<Catch>" + strings.Repeat("<a>", 300):         {report.ErrSyntax, "more than 200 deep"},
	`[{"name": "a", "value": "1,5"}]`:              {report.ErrStructure, `"1,5" is not a number`},
	`[{"name": "a", "value": 1}, {"name": "b"}]`:   {report.ErrStructure, "item 2"},
	`{"kind": "tare.report", "schema_version": 2}`: {report.ErrVersion, "version is 2"},
	`{"hostname": "h", "timestamp": "1", "results": [], "schema_version": 2}`:               {report.ErrVersion, "version 2"},
	series(seriesResult + "," + seriesResult):                                               {report.ErrStructure, "occurs twice"},
	series(strings.Replace(seriesResult, `"g"`, `" "`, 1)):                                  {report.ErrStructure, `"group" is missing or blank`},
	`{"kind": "tare.report", "schema_version": 1, "cases": [{"name": "a"}, {"name": "a"}]}`: {report.ErrStructure, "occurs twice"},
	"test a ... bench: 1,23 ns/iter (+/- 1)\n":                                              {report.ErrSyntax, `:1: "1,23" is not a number`},
	"name,value\na,12\nb,\"1,234\"\n":                                                       {report.ErrSyntax, `:3: "1,234" may have a decimal mark or a thousands separator`},
	"name;value\na;1.5\nb;2,5\n":                                                            {report.ErrSyntax, "line 2 has a decimal point and line 3 a decimal comma"},
	"name,value\na,12,5\n":                                                                  {report.ErrSyntax, ":2: the row has 3 cells"},
	"name,value\na,fast\n":                                                                  {report.ErrSyntax, `:2: "fast" is not a number`},
	"name,width,value\na,1,5\na,2,9\n":                                                      {report.ErrStructure, `call it "param: width"`},
	"name,value,unit\na,1,ms\na,2,\n":                                                       {report.ErrStructure, `:3: a is in "" here`},
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		if _, err := parse(text); !errors.Is(err, want.kind) || !strings.Contains(fmt.Sprint(err), want.text) || !strings.HasPrefix(err.Error(), "standard input") {
			t.Errorf("%.60q: %v", text, err)
		}
	}
	if _, err := format.Read(format.ReadOptions{}, "absent.json"); !errors.Is(err, report.ErrIO) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestAFolderPoolsItsRuns(t *testing.T) {
	first := `[{"name": "a", "unit": "ms", "value": 1}]`
	dir := folder(t, map[string]string{
		"1.json": first, "copy.json": first, "more/2.csv": "name,value\na,2000 us\nb,3\n", "notes.md": "# Notes\n",
	})
	r, err := format.Read(format.ReadOptions{}, dir)
	if err != nil {
		t.Fatal(err)
	}
	if got := outline(r); got != "a: [1000000 2000000] ns/op\nb: [3]" || !slices.Equal(r.Cases[0].Metrics[0].Samples.Trial, []uint32{1, 2}) {
		t.Errorf("%s, in trials %v", got, r.Cases[0].Metrics[0].Samples.Trial)
	}
	if notes := strings.Join(r.Notes.Texts(), "\n"); !strings.Contains(notes, "copy.json is a copy") || !strings.Contains(notes, "notes.md") {
		t.Errorf("notes: %s", notes)
	}
	if inputs := r.Context.Inputs; len(inputs) != 2 || inputs[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(first))) || inputs[1].Format != "csv" {
		t.Errorf("inputs: %+v", inputs)
	}
}

func TestSuitesAndMachinesStayApart(t *testing.T) {
	one := series(seriesResult)
	r, err := format.Read(format.ReadOptions{}, folder(t, map[string]string{
		"1.json": one, "2.json": strings.Replace(one, `"r"`, `"q"`, 1), "3.json": strings.Replace(one, `"s"`, `"t"`, 1),
	}))
	if err != nil || len(r.Cases) != 2 || r.Context.Runner != "q + r" || !slices.Equal(r.Cases[0].Metrics[0].Samples.Instance, []uint32{0, 0, 1, 1}) {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestThreadCountsAreNotPooled(t *testing.T) {
	const result = `[{"benchmark": "C.m", "mode": "avgt", "threads": %d, "primaryMetric": {"scoreUnit": "ns/op", "rawData": [[%[1]d]]}}]`
	r, err := format.Read(format.ReadOptions{}, folder(t, map[string]string{"1.json": fmt.Sprintf(result, 1), "8.json": fmt.Sprintf(result, 8)}))
	if err != nil || outline(r) != "C m mode=avgt threads=1: [1] ns/op\nC m mode=avgt threads=8: [8] ns/op" {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestCriterionBaselines(t *testing.T) {
	const about = `{"full_id": "a::b", "throughput": {"Bytes": 100}}`
	dir := folder(t, map[string]string{
		"a__b/new/benchmark.json": about, "a__b/new/sample.json": `{"iters": [2], "times": [100]}`,
		"a__b/main/benchmark.json": about, "a__b/main/sample.json": `[[2], [200]]`, "report/index.html": "<html>",
	})
	for path, want := range map[string]string{
		dir: "a::b: [50] ns/op 2000000000 B/s↑", dir + "@main": "a::b: [100] ns/op 1000000000 B/s↑", filepath.Join(dir, "a__b", "main"): "a::b: [100] ns/op 1000000000 B/s↑",
	} {
		if r, err := format.Read(format.ReadOptions{}, path); err != nil || outline(r) != want || len(r.Notes) > 0 {
			t.Errorf("%s: %v", path, err)
		}
	}
	if _, err := format.Read(format.ReadOptions{}, dir+"@mian"); !strings.Contains(fmt.Sprint(err), `["main" "new"]`) {
		t.Errorf("got %v", err)
	}
}
