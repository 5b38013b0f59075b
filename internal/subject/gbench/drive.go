package gbench

// This file lists an executable's benchmarks and runs one, by the harness's own flags.

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A driver runs one executable.
type driver struct {
	executable string
	// counts says that it takes a number of iterations, as versions from 1.8 do.
	counts bool
}

// oneIteration is a time that the first iteration of anything exceeds.
const oneIteration = "--benchmark_min_time=0.000000001"

// waitingFactor is about how much longer than it is asked to the harness runs a benchmark
// that waits. It goes by CPU time, until the wall clock shows five times the length.
const waitingFactor = 7

// drive completes a program that has its Executable.
func drive(p *harness.Program) *harness.Program {
	d := &driver{executable: p.Executable}
	p.List = d.list
	p.DryRun = []string{p.Executable, oneIteration}
	p.Start = (&harness.OneShot{Command: d.command, Read: read}).Start
	return p
}

// These match the parts of a name in which the harness shows a benchmark's settings.
var (
	fixedIterations = regexp.MustCompile(`/iterations:(\d+)(/|$)`)
	severalThreads  = regexp.MustCompile(`/threads:([2-9]|\d\d+)$`)
	byWallClock     = regexp.MustCompile(`/(real|manual)_time(/|$)`)
	manualTime      = regexp.MustCompile(`/manual_time(/|$)`)
)

func (d *driver) list(ctx context.Context, run harness.Rehearse) (benchmarks []harness.Benchmark, err error) {
	all, err := run(ctx, []string{d.executable, "--benchmark_list_tests=true", "--benchmark_filter=."})
	if err != nil {
		return nil, err
	}
	// What it prints when nothing matches is its own, and no name.
	chatter, err := run(ctx, []string{d.executable, "--benchmark_list_tests=true", "--benchmark_filter=^$"})
	// An older version may pass over a number of iterations in silence. Some programs fail after their help.
	help, _ := run(ctx, []string{d.executable, "--benchmark_list_tests=true", "--help"})
	d.counts = bytes.Contains(help, []byte("<integer>x"))
	seen := map[string]bool{"": true}
	for line := range strings.Lines(string(chatter)) {
		seen[strings.TrimRight(line, "\r\n")] = true
	}
	for line := range strings.Lines(string(all)) {
		if name := strings.TrimRight(line, "\r\n"); !seen[name] {
			seen[name] = true
			benchmarks = append(benchmarks, describe(name))
		}
	}
	return benchmarks, err
}

func describe(name string) harness.Benchmark {
	b := harness.Benchmark{Name: name}
	if match := fixedIterations.FindStringSubmatch(name); match != nil {
		b.Iterations, _ = strconv.Atoi(match[1])
	}
	if severalThreads.MatchString(name) {
		b.Unpairable = "it works on several threads"
	}
	return b
}

// command asks for a number of iterations where it can, which has the two sides start and end together.
// For a long sample it asks for a length. The harness then grows its iterations as in a plain run,
// which leaves one-time work out, and a length in the benchmark's own code holds.
func (d *driver) command(executable, name string, call harness.Call, result string) []string {
	if call.Waits && !byWallClock.MatchString(name) {
		call.Length /= waitingFactor
	}
	length := oneIteration
	switch {
	case d.counts && (call.Exact || !call.Long):
		length = fmt.Sprintf("--benchmark_min_time=%dx", call.Iterations)
	case call.Iterations > 1:
		length = fmt.Sprintf("--benchmark_min_time=%.9f", max(time.Nanosecond, call.Length).Seconds())
	}
	return []string{
		executable, "--benchmark_filter=" + exactPattern(name), length, "--benchmark_repetitions=1",
		"--benchmark_out=" + result, "--benchmark_out_format=json",
	}
}

// exactPattern is for POSIX's extended expressions, in which a closing bracket may have no backslash.
func exactPattern(name string) string {
	unescaped := strings.NewReplacer(`\\`, `\\`, `\]`, `]`, `\}`, `}`)
	return "^" + unescaped.Replace(regexp.QuoteMeta(name)) + "$"
}

// read adds up a benchmark's repetitions.
func read(name string, call harness.Call, result string) (r harness.Reading, err error) {
	results, err := format.Read(format.ReadOptions{KeepSecrets: true}, result)
	if err != nil || len(results.Cases) == 0 {
		return r, &engine.Failure{Name: name, Kind: engine.NoRun, Message: "its process ended without a result for it"}
	}
	c := results.Cases[0]
	switch c.Status {
	case report.Failed:
		return r, &engine.Failure{Name: name, Message: c.Message}
	case report.Skipped:
		return r, &engine.Failure{Name: name, Kind: engine.Skip, Message: c.Message}
	}
	for i := range c.Metrics[0].Samples.Len() {
		r.Iterations += int(c.Metrics[0].Samples.At(i).Iterations)
	}
	// A benchmark that reports only aggregates does not say how many it took.
	r.Iterations = cmp.Or(r.Iterations, call.Iterations)
	r.Wall = total(c.Metrics[0], r.Iterations)
	if i := slices.IndexFunc(c.Metrics, func(m report.Metric) bool { return m.Name == "cpu_time" }); i >= 0 {
		r.CPU = total(c.Metrics[i], r.Iterations)
	}
	r.OwnClock = manualTime.MatchString(name)
	return r, nil
}

// total is the time of all iterations. Each repetition has equally many.
func total(m report.Metric, iterations int) time.Duration {
	var mean float64
	for _, value := range m.Samples.Value {
		mean += value / float64(m.Samples.Len())
	}
	if m.Samples.Len() == 0 && m.Summary != nil && m.Summary.Mean != nil {
		mean = *m.Summary.Mean
	}
	_, nanoseconds := units.Canonical(m.Unit)
	return time.Duration(mean * nanoseconds * float64(iterations))
}
