package profiling

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gosuite"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/report"
)

// sampleOf makes a sample from a stack that has the innermost call first.
func sampleOf(stack string, values ...int64) *profile.Sample {
	s := &profile.Sample{Value: values}
	for name := range strings.FieldsSeq(stack) {
		s.Location = append(s.Location, &profile.Location{Line: []profile.Line{{Function: &profile.Function{Name: name}}}})
	}
	return s
}

func TestHitsShareTheCPUTime(t *testing.T) {
	untimed := sampleOf("p.setUp p.Benchmark testing.(*B).runN", 20)
	helper := sampleOf("p.helper", 10)
	untimed.Label = map[string][]string{"tare": {"untimed"}}
	helper.Label = untimed.Label
	raw := &profile.Profile{Sample: []*profile.Sample{
		sampleOf("p.work p.Benchmark testing.(*B).runN testing.tareRun", 40), untimed, helper,
		sampleOf("testing.tareStop p.Benchmark testing.(*B).runN", 20), sampleOf("runtime/pprof.profileWriter", 10),
	}}
	// Of 1,000 ns, the kernel has 200 and each of 100 hits has 8. Half of the hits count, and so half of the 200.
	got := map[string]float64{}
	for _, s := range cpuSamples(raw, 1000, 0.2) {
		got[s.Stack[len(s.Stack)-1].Name] = math.Round(s.Nanoseconds)
	}
	if len(got) != 3 || got["p.work"] != 320 || got["p.helper"] != 80 || got[Kernel] != 100 {
		t.Error(got)
	}
	if missed := unsampled(raw, 125*fastPeriod); math.Abs(missed-0.2) > 1e-9 {
		t.Errorf("100 hits in 125 periods miss %v", missed)
	}
}

func TestTheFastClockMustProveItself(t *testing.T) {
	offer := func(c *Case, missed float64) bool {
		n := &session{fast: c.usesFastClock(), missed: [2]float64{0, missed}}
		n.taken.results[engine.Head].Profiled = leastSpan
		_, kept := c.keep(n)
		return kept
	}
	var inKernel, stalled Case
	for range clockTries {
		if offer(&inKernel, 0.5) {
			t.Error("a sample that lacks half of its time was kept")
		}
	}
	if inKernel.usesFastClock() || !offer(&inKernel, 0) {
		t.Error("the runtime's timers did not take over")
	}
	if offer(&stalled, 0.5) || !offer(&stalled, 0.1) || !offer(&stalled, 0.5) || !stalled.usesFastClock() {
		t.Error("a stall has cost the fast clock")
	}
}

const benchmarks = `package p

import "testing"

var sink []byte
var used bool

//go:noinline
func work() { sink = make([]byte, 64) }

func BenchmarkOnce(b *testing.B) {
	if used {
		b.Fatal("the setup works only once")
	}
	used, sink = true, make([]byte, 4096)
	for b.Loop() {
		work()
	}
}

func BenchmarkBroken(b *testing.B) { b.Fatal("bad input") }
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// builtSuite has the benchmarks on both sides.
func builtSuite(t *testing.T) *gosuite.Suite {
	dir, cache, work := t.TempDir(), t.TempDir(), t.TempDir()
	for name, text := range map[string]string{"go.mod": "module p\n\ngo 1.24\n", "p_test.go": benchmarks} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	g := must(gotool.Go{Path: "go", Dir: dir, Env: append(os.Environ(), "GOWORK=off")}.Resolve(t.Context(), cache))
	builder := &gobench.Builder{
		CacheDir: cache, WorkDir: work, Counters: os.DirFS("../../../.."), Bench: ".",
		Timeout: 10 * time.Minute, Profiling: true, Warn: func(note report.Note) { t.Log(note) },
	}
	names := []string{"BenchmarkOnce", "BenchmarkBroken"}
	// With an overlay of the caller's, however empty, no linker is built for layouts.
	program := must(builder.Build(t.Context(), g, dir, names, gotool.Overlay{}))
	build := func(context.Context) ([2]gobench.Program, error) { return [2]gobench.Program{program, program}, nil }
	return &gosuite.Suite{
		Package: &gosuite.Package{Benchmarks: [2][]string{names, names}, Build: build}, Shared: &gosuite.Shared{Dir: work},
		Describe: func(_ int, source string) gosuite.Description { return gosuite.Description{Name: source, Loops: true} },
	}
}

func TestOnlyTheSamplesThatCountAreRecorded(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and profiles")
	}
	ctx := t.Context()
	suite, problems, err := NewSuite(ctx, builtSuite(t))
	if err != nil || len(suite.Cases) != 1 || len(problems) != 1 || !strings.Contains(problems[0], "bad input") {
		t.Fatal(problems, err)
	}
	c := suite.Cases[0]
	visit := engine.Visit{Lane: aloneLane, Cases: []*engine.Case{c.Case}, Sides: []int{engine.Base, engine.Head}}
	visit.Linked = func(time.Duration) {}
	session := must(suite.Open(ctx, visit))
	defer session.Close()
	must(session.Next(ctx, visit.Cases))

	// The sample of 64 operations is in no round, as after a restart.
	numbers := [2]*report.Samples{{}, {}}
	for _, sample := range []struct{ n, round int }{{32, 1}, {64, 0}, {128, 1}, {256, 2}} {
		request := engine.Request{Method: report.Alternating, Iterations: [2]int{sample.n, sample.n}}
		for side, o := range must(session.Sample(ctx, request)) {
			if sample.round > 0 {
				numbers[side].Add(report.Sample{Value: o.Values[len(o.Values)-1].Value, Round: uint32(sample.round)})
			}
		}
	}
	r := must(c.Record(ctx, numbers, report.Alternating))
	if len(r.CPU) != 2 || r.CPU[0][engine.Base].Ops != 160 || r.CPU[1][engine.Head].Ops != 256 {
		t.Errorf("the CPU profiles are %+v", r.CPU)
	}
	for _, round := range r.Heap {
		for _, p := range round {
			inWork := func(f Frame) bool { return f.Name == "p.work" }
			if len(p.Samples) != 1 || p.Samples[0].Bytes != 64*p.Ops || !slices.ContainsFunc(p.Samples[0].Stack, inWork) {
				t.Errorf("the allocations are %+v", p)
			}
		}
	}
}
