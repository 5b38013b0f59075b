package gobench

import (
	"debug/elf"
	"debug/gosym"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/report"
)

const benchmarks = `package p

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
)

var sink []byte

func BenchmarkNames(b *testing.B) {
	for _, name := range []string{"size-8", "größe=1,k=(x+y)", "a b", "x/y", "dup", "dup"} {
		b.Run(name, func(b *testing.B) {
			fmt.Println("level: info")
			turns := 0
			for b.Loop() {
				sink = make([]byte, 64)
				turns++
			}
			b.ReportMetric(float64(turns), "turns")
			b.ReportMetric(float64(runtime.GOMAXPROCS(0)), "procs")
		})
	}
}

func BenchmarkParallel(b *testing.B) {
	var turns atomic.Int64
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			turns.Add(1)
		}
	})
	b.ReportMetric(float64(turns.Load()), "turns")
}

func BenchmarkSkip(b *testing.B)  { b.Skip("no GPU") }
func BenchmarkFatal(b *testing.B) { b.Fatal("bad input") }
func BenchmarkPanic(b *testing.B) { panic("oh no") }
`

var cacheDir string

func TestMain(m *testing.M) {
	var err error
	if cacheDir, err = os.MkdirTemp("", "tare-test"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cacheDir) }()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// build builds source, and returns the warnings too. tamper may misdescribe the toolchain.
func build(t *testing.T, source string, tamper func(*gotool.Go)) (*program, []string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module p\n\ngo 1.24\n", "p_test.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := slices.Concat(os.Environ(), testutil.GoEnv(), []string{"GOWORK=off"})
	g := must(gotool.Go{Path: "go", Dir: dir, Env: env}.Resolve(t.Context(), cacheDir))
	if tamper != nil {
		tamper(&g)
	}
	var warnings []string
	b := &Builder{CacheDir: cacheDir, WorkDir: t.TempDir(), Counters: os.DirFS("../../../.."), Bench: ".", Timeout: 10 * time.Minute, Warn: func(w report.Note) { warnings = append(warnings, w.Text) }}
	tops := []string{"BenchmarkNames", "BenchmarkParallel", "BenchmarkSkip", "BenchmarkFatal", "BenchmarkPanic"}
	return must(b.Build(t.Context(), g, dir, tops, nil)).(*program), warnings
}

// walk calls every benchmark with N = 1000, in a new layout.
func walk(t *testing.T, p *program, procs int) (lines []string) {
	binary := must(p.Layout(t.Context(), 2))
	process := must(binary.Start(t.Context(), Launch{Benchmarks: p.Benchmarks(), Procs: procs}))
	defer process.Close()
	for name, err := process.Next(); !errors.Is(err, io.EOF); name, err = process.Next() {
		if err != nil {
			t.Fatal(err)
		}
		r, err := process.Call(Call{N: 1000})
		if f, ok := errors.AsType[*engine.Failure](err); ok {
			for _, cause := range []string{"no GPU", "bad input", "panic: oh no"} {
				if strings.Contains(f.Message, cause) {
					lines = append(lines, fmt.Sprintf("%s skip=%v %s", name, f.Kind == engine.Skip, cause))
				}
			}
			if f.Gone {
				break
			}
		} else if err != nil {
			t.Fatal(err)
		} else if !r.Parent {
			lines = append(lines, fmt.Sprintf("%s %v allocs=%d", name, r.Custom, int(r.Allocs)/r.N))
		}
	}
	return lines
}

// Any name, in any order, at each number of CPUs: with the hook and on each way of losing it.
func TestBenchmarksRunAsTheyAre(t *testing.T) {
	copyOfTesting := func(g *gotool.Go) {
		source := must(os.ReadFile(filepath.Join(g.Root, "src", "testing", "benchmark.go")))
		g.Root = t.TempDir()
		dir := filepath.Join(g.Root, "src", "testing")
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "benchmark.go"), source, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, tamper := range map[string]func(*gotool.Go){
		"hooked":             nil,
		"unknown Go version": func(g *gotool.Go) { g.Root = t.TempDir() },
		"overlay ignored":    copyOfTesting,
	} {
		p, warnings := build(t, benchmarks, tamper)
		if hooked := tamper == nil; p.abilities.Hooked != hooked || (len(warnings) == 0) != hooked || p.linker.tool == "" {
			t.Errorf("%s: hooked %v, linker %v, warnings %q", name, p.abilities.Hooked, p.linker, warnings)
		}
		for _, procs := range []int{1, 8} {
			var want []string
			for _, sub := range []string{"size-8", "größe=1,k=(x+y)", "a_b", "x/y", "dup", "dup#01"} {
				want = append(want, fmt.Sprintf("BenchmarkNames/%s map[procs:%d turns:1000] allocs=1", sub, procs))
			}
			want = append(want, "BenchmarkParallel map[turns:1000] allocs=0", "BenchmarkSkip skip=true no GPU",
				"BenchmarkFatal skip=false bad input", "BenchmarkPanic skip=false panic: oh no")
			if got := walk(t, p, procs); !slices.Equal(got, want) {
				t.Errorf("%s, %d procs:\n%s\nwant:\n%s", name, procs, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	}
}

func TestLayoutsVaryAndTwinsAgree(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test reads ELF files")
	}
	base, _ := build(t, benchmarks, nil)
	head, _ := build(t, benchmarks+`func BenchmarkExtra(b *testing.B) { fmt.Println(b.N, b.Name()) }`, nil)
	addresses := func(p *program, seed uint32) map[string]uint64 {
		file := must(elf.Open(must(p.Layout(t.Context(), seed)).(binary).path))
		defer func() { _ = file.Close() }()
		table := must(gosym.NewTable(nil, gosym.NewLineTable(must(file.Section(".gopclntab").Data()), file.Section(".text").Addr)))
		entries := map[string]uint64{}
		for _, f := range table.Funcs {
			entries[f.Name] = f.Entry
		}
		return entries
	}
	agreement := func(a, b map[string]uint64, period uint64) (share float64) {
		for name, address := range a {
			if address%period == b[name]%period {
				share += 1 / float64(len(a))
			}
		}
		return share
	}
	first := addresses(base, 2)
	if twin := agreement(first, addresses(head, 2), 4096); twin < 0.9 {
		t.Errorf("with one seed, only %.2f of the functions have the same place in their page on both sides", twin)
	}
	if mirror := agreement(first, addresses(base, 3), 64); mirror > 0.1 {
		t.Errorf("with seeds 2 and 3, %.2f of the functions have the same place in their cache line", mirror)
	}
	if other := agreement(first, addresses(base, 4), 4096); other > 0.1 {
		t.Errorf("with seeds 2 and 4, %.2f of the functions have the same place in their page", other)
	}
}

func TestTurnsSeeWaitingAndHelpers(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the clocks")
	}
	// Each does nothing else, so the shares do not depend on the machine's speed.
	p, _ := build(t, `package p
import ("testing"; "time")
var sum int
func spin() { for i := range 50_000_000 { sum += i } }
func BenchmarkOwn(b *testing.B)    { spin() }
func BenchmarkSleep(b *testing.B)  { time.Sleep(200 * time.Millisecond) }
func BenchmarkHelper(b *testing.B) { done := make(chan bool); go func() { spin(); close(done) }(); <-done }
`, nil)
	process := must(must(p.Layout(t.Context(), 0)).Start(t.Context(), Launch{Procs: 2}))
	defer process.Close()
	for _, holds := range []func(engine.Use) bool{
		func(u engine.Use) bool { return u.Helped+u.Waiting < u.Seen/3 },
		func(u engine.Use) bool { return u.Waiting > u.Seen/2 },
		func(u engine.Use) bool { return u.Helped > u.Seen*2/3 },
	} {
		name := must(process.Next())
		if r := must(process.Call(Call{N: 1, Mark: 1, Turn: time.Millisecond})); !holds(r.Use) {
			t.Errorf("%s: %+v", name, r.Use)
		}
	}
}

func TestTopLevelMatcher(t *testing.T) {
	for pattern, want := range map[string]bool{
		"Dec": true, "Enc/Dec": false, "Enc/x|Dec/y": true, "/big": true, "(Enc|Dec)ode$/x": true, "[/]|Enc": false,
	} {
		if got := must(TopLevelMatcher(pattern))("BenchmarkDecode"); got != want {
			t.Errorf("%s: %v", pattern, got)
		}
	}
}
