// Package format reads the results of benchmark harnesses into a report, and writes a report for other tools.
// It stands where other harnesses' files come in, before package compare. docs/reference/formats.md lists the
// files that it reads, and [WriteOptions] those that it writes.
//
// # What each harness gives
//
// A metric that is "shown" has no direction, and so no verdict until tare.toml gives it one.
//
//   - Go: a case is named by its package, its name and the parameter cpu. Each line is a sample, and a repeated
//     header starts a new process. Unit lines are obeyed. A suffix such as "-8" is taken for GOMAXPROCS only if a
//     top-level benchmark has it, or all names do, or each name comes both with and without it. A package that fails
//     with no benchmark to blame is the case "(package)", and a result whose figures are lost is unmeasured.
//   - JMH, and bencher's CSV: the class, the method, the mode and the parameters name a case. Forks, iterations and
//     histograms give the spread, or else the score's error does. Of the profilers' results only gc.alloc.rate.norm
//     is judged. A benchmark has failed if its log says so, or if some of its forks or combinations of parameters are
//     absent.
//   - Google Benchmark: repetitions are the samples. Rates and allocations are judged, and counters shown. CPU time
//     is judged too, unless the benchmark asks for real or manual time.
//   - Criterion and libtest: throughput is judged beside the time. A benchmark that begins and has no result has
//     failed, and ignored ones are passed over. A result in new/ is left out as stale if it is six hours older than
//     the rest of its folder, or has the very samples of base. Several Criterion folders are several runs.
//   - Divan: throughput and allocations are judged, and its profiler's other figures shown.
//   - iai-callgrind and gungraun, with summaries of versions 1 to 7: the counts are exact. Instructions, and DHAT's
//     total bytes and blocks, are judged. Cache counts and cycles are shown, and perf's figures are left out.
//   - pytest-benchmark: rounds are the samples, and extra_info is shown. A test that the log lists as FAILED has
//     failed.
//   - pyperf: each run is a process, and warm-ups are no samples. With --track-memory or --tracemalloc, the metric is
//     memory in place of time.
//   - airspeed velocity, with files of version 1 or 2: the start of a name, such as time_ or peakmem_, gives the
//     metric. A track_ benchmark takes its unit from benchmarks.json, in the file's folder or the one above. Without
//     --record-samples, the 99% interval gives the spread. A result of null has failed, and one of NaN was skipped. A
//     folder with several commits is a history: [ReadRuns] takes it, and it is refused as one side.
//   - hyperfine: each run is a process. Version 2's memory and instructions are judged, and CPU time only if it is
//     the file's primary_metric. One exit status in all runs becomes the parameter exit_status. A command has failed
//     if its statuses are mixed, are a signal, 101, or 126 or more, or are neither 0 nor those of base.
//   - nanobench: epochs are the samples, complexityN is a parameter, and counters are shown.
//   - HPX: the series are the samples, and the executor is a parameter.
//   - BenchmarkDotNet: the job is a parameter, and each launch a process. Allocated bytes are judged.
//   - Catch2: the mean and the deviation are read. A failure with no benchmark to blame is the case "(test case)".
//   - Vitest, tinybench, benchmark.js and mitata: only a summary is kept, and p99 is shown. In Vitest 5 a benchmark
//     that threw fails its test, a file that did not load is the case "(file)", and the results of bench.from are
//     left out. A writeResult file goes by its file's name. A benchmark.js benchmark that threw a string cannot be
//     told from a log, and is absent.
//   - k6: each metric, with its tags, is a case. A trend is judged by its median and p(95), http_req_failed and
//     checks by the percentage that failed, and http_reqs and iterations by their rate. A script's own metric is
//     judged if its threshold or its name gives a direction. The phases of a request, vus and the data counts are
//     shown, unless a phase has a threshold. A crossed threshold is only a note, and a time or a rate without samples
//     was skipped. A tagged or custom trend counts as one sample unless summaryTrendStats has "count". With
//     --summary-export, a custom trend has no unit. A summary does not name its script, so each script needs a folder
//     of its own.
//   - wrk: the URL, the threads and the connections name a case. The rate is judged, and latency and errors are shown.
//     A test has failed if more than 1% of its requests did.
//   - micromeasure: each setting that is not the default is a parameter. Throughput is judged, and the rest shown.
//   - Fluid: the margin of error gives the spread. Benchmarks tagged @Perspective or @Diagnostic do not gate.
//   - Bencher Metric Format and github-action-benchmark's custom JSON: bounds and ranges are taken as 95% intervals.
//     Any program's JSON could look like these, so they count only in a file without other results.
//
// A sample that is NaN or infinite is left out with a note.
//
// # Console output
//
// The rounding of a printed number counts as error. Several runs in one log are several trials, and a build tool's
// prefix on JMH's or Google Benchmark's lines does no harm. Where the output leaves out a part of a case's identity,
// the case still pairs with the other side's case of its name, if neither could be meant for another.
//
//   - JMH's final table lacks the package, and the benchmarks that threw. A score such as "≈ 10⁻⁸" is unmeasured.
//   - hyperfine's console and Markdown lack parameters and exit statuses, so "Ignoring non-zero exit code" is a
//     failure. Its CSV and Markdown lack failures and the number of runs, so their intervals are wide.
//   - BenchmarkDotNet's table lacks the type, which is taken from the log or from the file's name.
//   - pytest-benchmark's table lacks the module, so a name that is in two modules is unmeasured.
//
// Output that is known but not read, such as Catch2's console, gets an error that says how to save a readable file.
//
// # Benchmarks of one name
//
// What tells them apart becomes a parameter: a [report.Trait], or else a setting of the harness, such as JMH's
// jvmArgs or Catch2's tags. Settings are matched only if both sides have them. A repeat that nothing tells apart gets
// "#2", "#3" and a note. It is compared only if both sides have as many. In tare's and micromeasure's own reports
// it is an error.
//
// # Folders
//
// A case that is in several files gets the samples of all, and a summary then counts as one sample. A harness's log,
// CSV or Markdown beside its JSON is no second run: it adds only failures, and benchmarks that the JSON lacks.
//
// Logs and profiles can look like a plain table, so a table in a folder is read:
//
//   - always, if it has a column "value" or "benchmark", or is a .csv or .tsv file with "bench" or "result" in its
//     name
//   - unless the folder has a harness's results, if it is any other .csv or .tsv file, or has a header
//   - otherwise only if the folder has nothing else
//
// # Text
//
// An XML declaration's encoding is ignored. A byte that is no valid text does no harm in a log or a message.
// In a name or a unit it is an error that gives the line.
package format
