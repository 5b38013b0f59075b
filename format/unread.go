package format

import (
	"bytes"
	"io"
	"slices"
)

// An unreadOutput is something that a harness writes and tare does not read.
type unreadOutput struct {
	what, remedy string
	// marks are all in such a text, near each other.
	marks []string
}

const (
	asPlainCSV  = `write its figures as CSV with the columns "name", "value" and "unit"`
	k6Summary   = "run k6 with --summary-export=FILE"
	dotNetJSON  = "run it with --exporters fulljson"
	catch2XML   = "run it with --reporter xml"
	hyperfineTo = "run it with --export-json FILE"
	jmhJSON     = "run it with -rf json"
)

var unreadOutputs = []unreadOutput{
	{"Catch2's console output", catch2XML, []string{"benchmark name", "low mean", "high mean"}},
	{"Catch2's JSON", catch2XML, []string{`"catch2-version"`}},
	{
		"nanobench's Markdown table", "write it with render(ankerl::nanobench::templates::json(), ...)",
		[]string{"err% |", "total |"},
	},
	{
		"Vitest's console output", "run vitest bench with --outputJson FILE, or from Vitest 5 with --reporter=json",
		[]string{" hz ", " p995 ", " rme "},
	},
	{"k6's console output", k6Summary, []string{"iteration_duration..", "p(9"}},
	{"k6's console output", k6Summary, []string{"http_req_duration..", "avg="}},
	{"k6's stream of data points", k6Summary, []string{`"type":"Point"`, `"metric":"`}},
	{"k6's CSV of data points", k6Summary, []string{"metric_name,timestamp,metric_value"}},
	{"pyperf's console output", "run it with -o FILE.json", []string{"Mean +- std dev: "}},
	{
		"airspeed velocity's console output", "name its files in .asv/results",
		[]string{" total benchmarks (", " environments * "},
	},
	{
		"a comparison by airspeed velocity", "name its files in .asv/results",
		[]string{"| Ratio", "Benchmark (Parameter)"},
	},
	{"a comparison by benchstat", "name the output of go test -bench itself", []string{"sec/op", "│"}},
	{"a comparison by benchstat", "name the output of go test -bench itself", []string{"old time/op", "new time/op"}},
	{
		"Criterion's estimates", "name the folder target/criterion",
		[]string{`"point_estimate"`, `"confidence_interval"`},
	},
	{"libtest's JSON", "run cargo bench without --format json", []string{`"type": "bench"`, `"deviation"`}},
	{
		"a profile by Callgrind", "run iai-callgrind or gungraun with --save-summary=json",
		[]string{"# callgrind format"},
	},
	{"a profile by Cachegrind", "run gungraun with --save-summary=json", []string{"\ncmd: ", "\nevents: Ir"}},
	{"BenchmarkDotNet's CSV of measurements", dotNetJSON, []string{"Measurement_IterationMode"}},
	{
		"BenchmarkDotNet's output, without a table in GitHub's Markdown", dotNetJSON,
		[]string{"BenchmarkDotNet", "[Host]"},
	},
	{"BenchmarkDotNet's output, without a summary table", dotNetJSON, []string{"// ***** BenchmarkRunner: "}},
	{"JMH's LaTeX table", jmhJSON, []string{`\begin{tabular}`, `\texttt{Score}`}},
	{"hyperfine's table in AsciiDoc or Org", hyperfineTo, []string{"Command", "Mean [", "Relative"}},
	{
		"hyperfine's table in AsciiDoc or Org, or of another metric than time", hyperfineTo,
		[]string{"Command", "Mean ", "Change", "Factor"},
	},
	{"hyperfine's CSV without the time", hyperfineTo, []string{"command,", "_unit,", "_stddev,"}},
	{
		"the output of the crate iai", "its successor gungraun prints results that tare reads",
		[]string{"  Instructions: ", "  L2 Accesses: "},
	},
	{
		"pytest's output, without a table of benchmarks", "run it with --benchmark-json FILE",
		[]string{"(defaults: timer="},
	},
	{
		"kotlinx-benchmark's console output", `set reportFormat = "json"`,
		[]string{"… ", "Warm-up 1: ", "Iteration 1: "},
	},
	{
		"the console output of Swift's package-benchmark", "run it with --format jmh",
		[]string{"Time (wall clock)", "p99"},
	},
	{"Deno's console output", asPlainCSV, []string{"time/iter (avg)", "iter/s"}},
	{
		"the output of Python's timeit", "run python -m pyperf timeit -o FILE.json",
		[]string{", best of ", " per loop"},
	},
	{"the output of Ruby's benchmark-ips", asPlainCSV, []string{"Calculating ---", " i/s"}},
	{"Benchee's console output", asPlainCSV, []string{" ips ", " deviation ", "99th %"}},
	{"PHPBench's console output", asPlainCSV, []string{"PHPBench (", "Subjects: "}},
	{
		"the output of perf stat", "time the command with tare ab, or with hyperfine",
		[]string{"Performance counter stats for"},
	},
	{"ApacheBench's output", asPlainCSV, []string{"Concurrency Level:", "Requests per second:"}},
	{"the output of hey or oha", asPlainCSV, []string{"Slowest:", "Fastest:", "Requests/sec:"}},
	{"Vegeta's report", asPlainCSV, []string{"[total, rate, throughput]"}},
	{"autocannon's output", asPlainCSV, []string{"Req/Bytes counts sampled"}},
	{"Locust's statistics", asPlainCSV, []string{"# reqs", "# fails"}},
}

// nameUnreadHarness improves the error of a file without results. It reads
// the text again, so that files with results pay nothing for the search.
func (f *file) nameUnreadHarness() {
	text, err := f.input.Text(io.Discard)
	const piece, overlap = 256 << 10, 16 << 10
	window := make([]byte, min(piece, 2*overlap+f.input.Size))
	for kept := 0; err == nil; kept = copy(window, window[len(window)-overlap:]) {
		var n int
		n, err = io.ReadFull(text, window[kept:])
		lacking := func(mark string) bool { return !bytes.Contains(window[:kept+n], []byte(mark)) }
		for _, output := range unreadOutputs {
			if !slices.ContainsFunc(output.marks, lacking) {
				f.err = nil
				f.fail(ErrUnknown, 0, "it is %s, which tare does not read; %s", output.what, output.remedy)
				return
			}
		}
	}
}
