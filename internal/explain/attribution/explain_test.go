package attribution

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

// Each function has a line of its own, and head's are one further down.
var texts = [2]string{`package p
func Outer() { Inner(); old() }
func Inner() { work(1) }
func (t *T[K]) Each() { go func() { work(2) }() }
func old() { for i := range 10 { work(i * i) } }
func Gone() { panic("no") }
`, `package p

func Outer() { Inner(); fresh() }
func Inner() { work(1) /* as it was */ }
func (t *T[K]) Each() { go func() { work(3) }() }
func fresh() { for i := range 10 { work(i * i) } }
var New = func() { select {} }
`}

var lines = map[string]int{"Outer": 2, "Inner": 3, "Each": 4, "old": 5, "last": 6}

type lab struct {
	*Sources
	dirs []string
}

func newLab(t *testing.T) lab {
	dirs := []string{t.TempDir(), t.TempDir()}
	for side, dir := range dirs {
		if err := os.WriteFile(filepath.Join(dir, "p.go"), []byte(texts[side]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return lab{NewSources(dirs, []string{"p.go", "absent.go"}), dirs}
}

// stack gives the user's frames names that say nothing, as a closure's may after inlining.
func (l lab) stack(side int, path string) (stack []profiling.Frame) {
	for name := range strings.FieldsSeq(path) {
		f := profiling.Frame{Name: name, File: "/go/src/x.go"}
		if line, ok := lines[name]; ok {
			f = profiling.Frame{Name: "m/p.Caller.func1", File: filepath.ToSlash(l.dirs[side]) + "/p.go", Line: line + side}
		}
		stack = append(stack, f)
	}
	return stack
}

// analyse samples the costs on a machine whose speed swings from round to round.
func (l lab) analyse(seed uint64, cpu, bytes map[string][2]float64) explain.Case {
	source := rand.NewPCG(seed, 0)
	r := profiling.Recording{CPU: make([][2]profiling.Profile, 15), Heap: make([][2]profiling.Profile, 5)}
	paths := make([]string, 0, len(cpu))
	for path := range cpu {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	for i := range r.CPU {
		slowness := 1 + rand.New(source).Float64()/2
		for side := range 2 {
			p := &r.CPU[i][side]
			p.Ops = 100
			for _, path := range paths {
				if cost := cpu[path][side]; cost > 0 {
					hits := distuv.Poisson{Lambda: cost * slowness, Src: source}.Rand()
					p.Samples = append(p.Samples, profiling.Sample{Stack: l.stack(side, path), Hits: int(hits), Nanoseconds: 100 * hits})
				}
			}
			heap := profiling.Profile{Ops: 2}
			for path, cost := range bytes {
				heap.Samples = append(heap.Samples, profiling.Sample{Stack: l.stack(side, path), Bytes: 2 * cost[side], Objects: 2})
			}
			r.Heap[i%len(r.Heap)][side] = heap
		}
	}
	var c explain.Case
	NewAnalysis(&r, l.Sources).Describe(&c, [2]*compilerlog.Log{})
	return c
}

func named(m explain.Metric) (names []string) {
	for _, f := range m.Functions {
		if f.Cause != "" {
			names = append(names, f.Name+" "+string(f.Cause))
		}
	}
	return names
}

func TestFramesFindTheirDeclarations(t *testing.T) {
	l := newLab(t)
	for name, want := range map[string]function{
		"Outer": {"p.Outer", "p.go", "changed", "", 3}, "Inner": {"p.Inner", "p.go", "", "", 4},
		"Each": {"p.(*T).Each", "p.go", "changed", "", 5}, "old": {"p.fresh", "p.go", "renamed", "p.old", 6},
		"slices.Sort[go.shape.[]a/b.T].func2.1": {name: "slices.Sort"},
	} {
		if before, after := l.frame(l.stack(base, name)[0]).function, l.frame(l.stack(head, name)[0]).function; before != after || *after != want {
			t.Errorf("%s is %+v, then %+v", name, before, after)
		}
	}
	if gone, added := l.frame(l.stack(base, "last")[0]).function, l.frame(l.stack(head, "last")[0]).function; gone.diff != "removed" || added.diff != "added" {
		t.Errorf("%+v, %+v", gone, added)
	}
	if f := l.inCheckout(l.stack(base, "old")[0], "home"); f.File != filepath.Join("home", "p.go") || f.Line != 6 {
		t.Errorf("base's frame leads to %+v", f)
	}
}

func TestLinesFollowAnInsertion(t *testing.T) {
	before, after := []string{"f", "}", "a", "}", "b"}, []string{"f", "x", "}", "a", "}", "c"}
	for line, want := range []int{0, 2, 3, 4, 5} {
		if got := follow(before, after, line); got != want {
			t.Errorf("line %d went to %d", line, got)
		}
	}
}

func TestACalleesCostGoesToItsCaller(t *testing.T) {
	m := newLab(t).analyse(1, map[string][2]float64{
		"Outer": {300, 300}, "Outer old": {400, 400}, "Outer Inner": {200, 200},
		"Outer Inner Outer Inner runtime.mapassign runtime.memhash": {100, 300},
	}, nil).Metrics[0]
	if got := named(m); !slices.Equal(got, []string{"p.Inner own", "p.Outer callees"}) {
		t.Fatal(got)
	}
	f := m.Functions[0]
	if len(f.Via) != 1 || f.Via[0].Name != "runtime.mapassign" || math.Abs(*f.Share-1) > 0.2 || math.Abs(f.Cumulative.Delta-f.Own.Delta) > 1e-6 {
		t.Errorf("%+v", f)
	}
}

func TestNoiseIsNotNamed(t *testing.T) {
	l, alarms := newLab(t), 0
	cpu := map[string][2]float64{"Outer": {500, 500}, "Outer old": {30, 30}, "Each": {1, 1}}
	for i := range 30 {
		cpu["lib.F"+string(rune('A'+i))] = [2]float64{float64(1 + i*i), float64(1 + i*i)}
	}
	for seed := range uint64(200) {
		alarms += min(1, len(named(l.analyse(seed, cpu, nil).Metrics[0])))
	}
	if alarms > 2 {
		t.Errorf("%d of 200 runs named a function", alarms)
	}
}

func TestTheCollectorIsChargedByBytes(t *testing.T) {
	cpu := map[string][2]float64{"Outer": {500, 500}, "runtime.gcBgMarkWorker runtime.gcDrain": {200, 600}}
	c := newLab(t).analyse(1, cpu, map[string][2]float64{"Inner": {64, 64}, "old": {64, 320}})
	if f := c.Metrics[0].Functions[0]; f.Name != "p.fresh" || f.Via[0].Name != collector || *f.Share < 0.85 {
		t.Errorf("%+v", f)
	}
	if f := c.Metrics[1].Functions[0]; f.Own != (explain.Change{Base: 64, Head: 320, Delta: 256, Real: true}) || len(named(c.Metrics[1])) != 1 {
		t.Errorf("%+v", f)
	}
	// The same bytes at a higher price are no allocator's fault.
	c = newLab(t).analyse(1, cpu, map[string][2]float64{"Inner": {64, 64}})
	if got := named(c.Metrics[0]); !slices.Equal(got, []string{collector + " own"}) {
		t.Error(got)
	}
}

func TestWhatGotFasterIsNotTheFirstCauseOfASlowdown(t *testing.T) {
	m := newLab(t).analyse(1, map[string][2]float64{"Outer": {100, 400}, "Outer Inner": {500, 100}, "Each": {100, 450}}, nil).Metrics[0]
	if got := named(m); len(got) != 3 || got[2] != "p.Inner own" {
		t.Error(got)
	}
}
