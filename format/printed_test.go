package format_test

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

const (
	jmhStart      = "# Benchmark mode: Average time, time/op\n# Benchmark: p.C.m\n"
	jmhTitles     = "Benchmark  Mode  Cnt  Score   Error  Units\n"
	googleTitles  = "Benchmark   Time   CPU   Iterations\n"
	divanTitles   = "b  fastest │ slowest │ median │ mean │ samples │ iters\n"
	dotNetTitles  = "| Method | Mean | Error | StdDev |\n|---|---:|---:|---:|\n"
	pytestTitles  = "Name (time in us)   Mean   StdDev   Rounds\n----\n"
	hyperfineOnce = "Benchmark 1: a\n  Time (mean ± σ):   2.0 ms ±  0.0 ms\n  Range (min … max):  2.0 ms … 2.0 ms    100 runs\n"
	// The ratio of the margin to the deviation is that of 15 iterations in the first row, and of 3 in the second.
	dotNetRows = `
BenchmarkDotNet v0.14.0, Linux
  [Host]   : .NET 8.0.1
  ShortRun : .NET 8.0.1

Job=ShortRun  IterationCount=3  LaunchCount=1
WarmupCount=3

| Method      | Size | text    | Mean           | Error       | StdDev     | Ratio | Gen0   | Allocated |
|------------ |----- |-------- |---------------:|------------:|-----------:|------:|-------:|----------:|
| **Parse**   | **8** | **a&lt;b** | **1,200.5 ns** | **41.40 ns** | **38.73 ns** | **1.00** | **0.0153** | **1.25 KB** |
|             |      |         |                |             |            |       |        |           |
| 'Fast path' | 8    | ?       |       100.0 ns |   316.00 ns |   17.32 ns |  0.08 |      - |         - |
| Throws      | 8    | ?       |             NA |          NA |         NA |     ? |     NA |        NA |
`
	dotNetJob = ` job="ShortRun(IterationCount=3, LaunchCount=1, WarmupCount=3)"`
	dotNetCSV = "Method;Job;Affinity;Runtime;Server;IterationCount;LaunchCount;UnrollFactor;WarmupCount;Size;text;Mean [ns];Error [ns];StdDev [ns]\n" +
		"Parse;ShortRun;11;.NET 8.0;False;3;1;16;3;8;a<b;1.200,5;41,40;38,73\n"
)

var printedReadings = map[string]reading{
	"JMH's rounding hides the spread": {
		jmhStart + "Iteration   1: 0.003 ms/op\nIteration   2: 0.003 ms/op\n" + jmhTitles, "p.C m mode=avgt: 3000±289 ns/op", "",
	},
	"JMH with a fork that only warms up": {
		jmhStart + "# Warmup Fork: 1 of 1\nIteration   1: 9.000 ns/op\n# Fork: 1 of 1\nIteration   1: 2.000 ns/op\n" + jmhTitles,
		"p.C m mode=avgt: [2] ns/op", "",
	},
	"JMH with a VM that dies": {
		jmhStart + "Iteration   1: 2.000 ns/op\nIteration   2: <forked VM failed with exit code 134>\n" + jmhTitles, "p.C m mode=avgt: failed", "",
	},
	"JMH that breaks off": {jmhStart + "Iteration   1: ", "p.C m mode=avgt: failed", "later benchmarks may be missing"},
	"JMH's table with a name like Go's": {
		"Benchmark (n) Mode Cnt Score Error Units\nBenchmarkA.m 10 avgt 5 2,000 ± 0,861 us/op\nBenchmarkA.m:·gc.alloc.rate.norm 10 avgt 5 ≈ 10⁻⁴ B/op\n",
		"BenchmarkA m mode=avgt n=10: 2000±100 ns/op 0.0001±0.0001 B/op", "",
	},
	"JMH's table of one iteration": {jmhTitles + "C.m  ss  12.500  ms/op\n", "C m mode=ss: 12500000 ns/op", ""},
	"Google with a name like Go's": {googleTitles + "BenchmarkSort/8   100 ns   90 ns   7000\n", "BenchmarkSort/8: [100] ns/op [90] ns/op", ""},
	"Google with names like aggregates": {
		googleTitles + "BM_mean  1.00 ns  1.00 ns  70\nBM_stddev  2.00 ns  2.00 ns  35\n",
		"BM_mean: [1] ns/op [1] ns/op\nBM_stddev: [2] ns/op [2] ns/op", "",
	},
	"Google with two benchmarks of one name": {
		googleTitles + "a  1.00 ns  1.00 ns  70\na  1.2345e+10 ns  2.00 ns  1\n",
		"a: [1] ns/op [1] ns/op\na#2: [1.2345e+10] ns/op [2] ns/op", `"a" is repeated`,
	},
	"Google with real time": {googleTitles + "a/real_time  5.00 ms  0.010 ms  70\n", "a/real_time: [5000000] ns/op [10000] ns/op~", ""},
	"Google's CSV from a spreadsheet": {
		"name;iterations;real_time;cpu_time;time_unit;hits\na;10;1,5;1,25;us;3\n", "a: [1500] ns/op [1250] ns/op [3] ~", "",
	},
	"Go text after Google's": {
		googleTitles + "a  1.00 ns  1.00 ns  70\nBenchmarkA \t 10\t 5 ns/op\n", "a: [1] ns/op [1] ns/op\nA cpu=1: [5] ns/op", "",
	},
	"hyperfine's rounding":      {hyperfineOnce, "a: 2000000±2.89e+04 ns/op", ""},
	"hyperfine that breaks off": {hyperfineOnce + "Benchmark 2: b\n", "a: 2000000±2.89e+04 ns/op\nb: failed", ""},
	"hyperfine with a failure": {
		"Benchmark 1: b\nError: Command terminated with non-zero exit code: 3. Use the '-i' option\n", "b: failed", "",
	},
	"hyperfine 2 with a failure": {
		"Error: Command 'b' terminated with non-zero exit code 1 in the first benchmark run. Use the '-i' option\n", "b: failed", "",
	},
	"hyperfine 2 with counts": {
		"Benchmark 1: a (4 runs)\n  Instructions  1.5 B  ±  0.2 B   1.3 B … 1.7 B\n  Wall Time  1.000 s ± 0.200 s  0.800 s … 1.200 s\n",
		"a: 1000000000±1e+08 ns/op 1500000000±1e+08", "",
	},
	// A range of 4 deviations takes 9 runs or more, and t is then 2.306.
	"hyperfine's CSV": {
		"command,mean,stddev,median,user,system,min,max\na,10,1.5,10,1,0,7,13\n", "a: 1e+10±5.88e+08 ns/op 1000000000 ns/op~ 0 ns/op~", "",
	},
	"hyperfine's CSV with a command of two lines, in a log": {
		"command,mean,stddev,median,user,system,min,max\n\"a\nb\",1,0,1,,,1,1\nDone, in 3 s\n", `"a\nb": 1000000000 ns/op`, "",
	},
	"BenchmarkDotNet's Markdown": {
		dotNetRows, `"Parse(text: \"a<b\", Size: 8)"` + dotNetJob + ": 1200.5±10 ns/op 1280±2.96 B/op 0.0153 Count~\n" +
			`"Fast path(Size: 8)"` + dotNetJob + ": 100±10 ns/op 0 B/op 0 Count~\n" + `"Throws(Size: 8)"` + dotNetJob + ": failed", "",
	},
	"BenchmarkDotNet's CSV": {dotNetCSV, `"Parse(text: \"a<b\", Size: 8)"` + dotNetJob + ": 1200.5±10 ns/op", ""},
	"BenchmarkDotNet's log": {
		"// * Export *\n  Artifacts\\results\\Shop.Cart-report.csv\n\n// * Detailed results *\nCart.Add: Job-ABCDEF(Server=True)\n" +
			"Runtime = .NET 8.0; GC = Concurrent Server\n\n// * Summary *\n" + dotNetTitles + "| Add | 5.000 μs | 0.4140 μs | 0.3873 μs |\n",
		"Shop.Cart Add job=Job(Server=True): 5000±100 ns/op", "",
	},
	"BenchmarkDotNet's joined table": {
		"| Namespace | Type | Method | Runtime | Mean | Error |\n| S | A | M | .NET 8.0 | 1.0 ms | NA |\n| S | B | M | .NET 9.0 | 2.0 ms | NA |\n",
		`S.A M job="Job(Runtime=.NET 8.0)": 1000000 ns/op` + "\n" + `S.B M job="Job(Runtime=.NET 9.0)": 2000000 ns/op`, "",
	},
	"Divan with allocations": {
		divanTitles + "├─ a  1 m │ 1 m │ 1 m │ 1 m │ 1 │ 1\n╰─ c  8.04 ns │ 90 ns │ 10 ns │ 12 ns │ 9 │ 90\n" +
			"      1 GiB/s │ 1 GiB/s │ 2 KiB/s │ 1 GiB/s │ │\n      alloc: │ │ │ │ │\n        2 │ 2 │ 2 │ 2 │ │\n        1 KB │ 3 KB │ 1 KB │ 1 KB │ │\n",
		"b a: 6e+10 ns/op 0 allocs/op 0 B/op\nb c: 10±1 ns/op 2048 B/s↑ 2 allocs/op 1000±2e+03 B/op", "",
	},
	"Divan with a coarse timer": {
		"Timer precision: 41 ns\n" + divanTitles + "╰─ a  41 ns │ 82 ns │ 41 ns │ 45 ns │ 100 │ 100\n", "b a: 41±11.8 ns/op", "",
	},
	"Divan in two packages": {
		"Running benches/b.rs (target/release/deps/b-0000000000000001)\n" + divanTitles + "╰─ a  1 ns │ 1 ns │ 1 ns │ 1 ns │ 1 │ 1\n" +
			"Running benches/b.rs (target/release/deps/b-0000000000000002)\n" + divanTitles + "╰─ a  9 ns │ 9 ns │ 9 ns │ 9 ns │ 1 │ 1\n",
		"b a: 1 ns/op\nb a#2: 9 ns/op", `"a" is repeated`,
	},
	"gungraun with threads and a comparison": {
		"f::g::a x:(1)\n  ## pid: 1 thread: 1\n  Instructions: 4|N/A (*********)\n  ## Total\n  Instructions: 9|7 (+28%)\n" +
			"  Comparison with b x:(1)\n  Instructions: 50|9 (+455%)\n", "f::g a::x: [9] instructions/op", "",
	},
	"iai-callgrind's summaries 2 and 3": {
		`{"benchmark_exe": "", "benchmark_file": "", "version": "2", "module_path": "f::g::a",
		"callgrind_summary": {"summaries": [{"events": {"Ir": {"new": 5, "old": 6}}}]}}
		{"benchmark_exe": "", "benchmark_file": "", "version": "3", "module_path": "f::g::b",
		"callgrind_summary": {"callgrind_run": {"total": {"summary": {"Ir": {"metrics": {"Left": 7}}, "Dr": {"metrics": {"Right": 1}}}}}}}`,
		"f::g a: [5] instructions/op\nf::g b: [7] instructions/op", "",
	},
	"pytest with a saved run": {
		pytestTitles + "t.py::test_a (0001_abc)  9.0000 (3.0)  1.0000 (1.0)  4\nt.py::test_a (NOW)  3.0000 (1.0)  1.0000 (1.0)  4\n",
		"t.py test_a: 3000±500 ns/op", "from a saved run",
	},
	"pytest with one name in two modules": {pytestTitles + "test_a  1.0000  1.0000  4\ntest_a  3.0000  1.0000  4\n", "test_a: unmeasured", ""},
	"Criterion's raw.csv": {
		"group,function,value,throughput_num,throughput_type,sample_measured_value,unit,iteration_count\n" +
			"g,,8,100,bytes,100.0,ns,2\ng,,8,100,bytes,200.0,ns,4\n", "g/8: [50 50] ns/op 2000000000 B/s↑", "",
	},
}

func TestPrintedReadings(t *testing.T) { checkReadings(t, printedReadings) }

var printedRefusals = map[string]struct {
	kind error
	text string
}{
	jmhTitles + "C.m  avgt  5  12.5":                              {report.ErrSyntax, ":2: the row of JMH's table"},
	jmhTitles + "C.m  x  avgt  5  12.5  ns/op\n":                  {report.ErrSyntax, "do not line up"},
	dotNetTitles + "| a | 1.0 ns |\n":                             {report.ErrSyntax, ":3: the row has 2 cells"},
	dotNetTitles + "| a | 1,234 ns | 1,111 ns | 1,000 ns |\n":     {report.ErrSyntax, "decimal mark or a thousands separator"},
	"Method,Mean,Error,StdDev\na,1.0,0.1,0.1\n":                   {report.ErrStructure, "no unit of time"},
	"name,iterations,real_time,cpu_time,time_unit\na,1,x,1,ns\n":  {report.ErrSyntax, `:2: "x" is not a number`},
	"command,mean,stddev,median,user,system,min,max\na,0.2,0.1\n": {report.ErrSyntax, `:2: "a" lacks`},
	divanTitles + "   ╰─ a  1 ns │ 1 ns │ 1 ns │ 1 ns │ 1 │ 1\n":  {report.ErrStructure, "no parent"},
	`{"benchmark_exe": "", "benchmark_file": "", "version": "8"}`: {report.ErrVersion, "version 8"},

	"name,value\na,x\nsort: Mean +- std dev: 2 ms +- 1 ms\n":                                           {format.ErrUnknown, "pyperf"},
	"# callgrind format\ndesc: I1 cache: 32768 B, 64 B, 8-way\ndesc: D1 cache: 32768 B, 64 B, 8-way\n": {format.ErrUnknown, "--save-summary=json"},
	"benchmark name   samples   iterations\n   mean   low mean   high mean\n":                          {format.ErrUnknown, "Catch2's console output"},
	"| ns/op | op/s | err% | total | benchmark\n| 1.0 | 9.0 | 0.1% | 0.01 | `a`\n":                     {format.ErrUnknown, "templates::json()"},
	"  name   hz   min   max   mean   p75   p99   p995   p999   rme  samples\n":                        {format.ErrUnknown, "--outputJson"},
	"http_req_duration.......: avg=1ms min=1ms med=1ms p(90)=2ms\n":                                    {format.ErrUnknown, "--summary-export"},
	`{"metric":"vus","type":"Point","data":{"time":"x","value":1}}`:                                    {format.ErrUnknown, "--summary-export"},
	"· Running 2 total benchmarks (1 commits * 1 environments * 2 benchmarks)\n":                       {format.ErrUnknown, ".asv/results"},
	strings.Repeat("a long log\n", 50_000) + "sort: Mean +- std dev: 2 ms +- 1 ms\n":                   {format.ErrUnknown, "pyperf"},
}

func TestPrintedRefusals(t *testing.T) {
	for text, want := range printedRefusals {
		if _, err := parse(text); !errors.Is(err, want.kind) || !strings.Contains(fmt.Sprint(err), want.text) {
			t.Errorf("%.60q: %v", text, err)
		}
	}
}

func TestOtherProgramsGiveNoResults(t *testing.T) {
	for _, text := range []string{
		"Benchmark 1: warm the cache\nBenchmark 2: load\nError: no route\n",
		"| Method | Mean | Std |\n|---|---|---|\n| ours | 0.93 | 0.01 |\n",
		"Iteration   1: 12.5 ms/op\n# Threads: 4\n# Benchmark: x\n",
		"app v0.1.0\n├─ serde  v1\n╰─ rand  v2\n",
		"std::io::Error\napp::run failed\nerror: Error: x\n",
		"Running 10s test @ http://localhost\n10 connections\n",
		"FAILED t.py::test_a - assert 0\n",
	} {
		if r, err := parse(text); !errors.Is(err, format.ErrUnknown) {
			t.Errorf("%q: %v, %v", text, r, err)
		}
	}
}

func TestAFolderOfBenchmarkDotNet(t *testing.T) {
	row := func(mean string) string { return dotNetTitles + "| Add | " + mean + " | NA | NA |\n" }
	dir := folder(t, map[string]string{
		"Shop.Cart-report-github.md":  row("1.0 ns"),
		"Shop.Cart-report-default.md": "\n" + row("1.0 ns"),
		"Shop.Cart-report.csv":        "Method,Job,Mean,Error,StdDev\nAdd,DefaultJob,1.0 ns,NA,NA\n",
		"Shop.Till-report-github.md":  row("9.0 ns"),
	})
	if got := outline(mustRead(t, dir)); got != "Shop.Cart Add: 1 ns/op\nShop.Till Add: 9 ns/op" {
		t.Errorf("got %s", got)
	}
	if got := outline(mustRead(t, filepath.Join(dir, "Shop.Cart-report.csv"))); got != "Shop.Cart Add: 1 ns/op" {
		t.Errorf("got %s", got)
	}
}

func FuzzJMHConsole(f *testing.F)       { fuzzPrinted(f, "JMH", "jmh/german") }
func FuzzGoogleConsole(f *testing.F)    { fuzzPrinted(f, "Google", "google-benchmark/") }
func FuzzHyperfineConsole(f *testing.F) { fuzzPrinted(f, "hyperfine", "hyperfine/") }
func FuzzBenchmarkDotNet(f *testing.F)  { fuzzPrinted(f, "BenchmarkDotNet") }
func FuzzDivan(f *testing.F)            { fuzzPrinted(f, "Divan", "divan/") }
func FuzzCallgrind(f *testing.F)        { fuzzPrinted(f, "gungraun", "iai-callgrind") }
func FuzzOtherConsoles(f *testing.F)    { fuzzPrinted(f, "pytest", "wrk/", "Criterion") }

// fuzzPrinted starts from the readings and fixtures whose names begin in one of these ways.
func fuzzPrinted(f *testing.F, prefixes ...string) {
	seeds := map[string]string{}
	for name, c := range printedReadings {
		seeds[name] = c.text
	}
	for name := range printedFixtures {
		seeds[name] = fixtureText(f, name)
	}
	for _, name := range slices.Sorted(maps.Keys(seeds)) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			f.Add(seeds[name])
		}
	}
	f.Fuzz(checkAnyText)
}
