package attribution

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
)

// compiled is both sides of a package. A line that starts with - is base's, and with + head's.
// A comment with @ names its line.
const compiled = `package p
+
+// Every line moves.
var sink any
var never bool

//go:noinline
func cold() {}

type T[E any] struct{ n int }

func (t *T[E]) small() int { // @smallStart
+	if never { cold(); cold() } // @guard
	return t.n // @small
}

func Caller(t *T[int]) int {
	return t.small() // @call
}

func Leak(n int) int {
	x := n // @x
+	if never { sink = &x }
+	if n < 0 { panic("harmless") } // @panic
	return x
}

func at(s []int, i int) int {
	return s[i] // @at
}

func Sum(s []int, n int) (sum int) {
-	for i := 0; i < len(s); i++ { // @for
+	for i := 0; i < n; i++ { // @for
		sum += at(s, i) // @sum
	}
	return sum
}

func Far(s []int, n int) int {
	n *= n // @far
-	if len(s) < 4 { return 0 }
	n++
	n *= 3
	n ^= 5
	return s[3] + n // @unsampled
}

func Renames(s []int, i int) int {
-	a := s[i] // @renamed
-	return a
+	b := s[
+		i] // @renamed
+	return b
}

func Extracts(s []int, i int) (n int) {
-	n += s[i+1] // @extracted
+	return helper(s, i) // @extracts
-	return n
}
+
+//go:noinline
+func helper(s []int, i int) (n int) {
+	n += s[i+1] // @extracted
+	return n
+}

func Closure(n int) int {
	f := func() int { // @closureStart
+		defer cold()
		return n // @closure
	}
	return f() // @f
}
`

// A compiledLab has real logs, for profiles that are made up.
type compiledLab struct {
	dirs  []string
	lines [2]map[string]int
	logs  [2]*compilerlog.Log
}

func newCompiledLab(t *testing.T) *compiledLab {
	l := &compiledLab{dirs: []string{t.TempDir(), t.TempDir()}}
	for side, dir := range l.dirs {
		l.lines[side] = map[string]int{}
		var lines []string
		for line := range strings.Lines(compiled) {
			if line[0] == "+-"[side] {
				continue
			}
			lines = append(lines, strings.TrimLeft(line, "+-"))
			if _, name, ok := strings.Cut(line, "@"); ok {
				l.lines[side][strings.TrimSpace(name)] = len(lines)
			}
		}
		files := map[string]string{"go.mod": "module m\n\ngo 1.24\n", "p.go": strings.Join(lines, ""), "p_test.go": "package p\n"}
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var err error
		if l.logs[side], err = compilerlog.Compile(t.Context(), gotool.Go{Path: "go", Env: os.Environ()}, dir, []string{dir}); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

// stack takes the names of lines. A + before one says that it is inlined.
func (l *compiledLab) stack(side int, path string) (stack []profiling.Frame) {
	for word := range strings.FieldsSeq(path) {
		name, inlined := strings.CutPrefix(word, "+")
		f := profiling.Frame{Name: name, Inlined: inlined, Line: l.lines[side][name], Start: l.lines[side][name+"Start"]}
		if f.Line > 0 {
			f.File = filepath.ToSlash(l.dirs[side]) + "/p.go"
		}
		if name == "closure" {
			f.Name = "m.Closure.func1"
		}
		stack = append(stack, f)
	}
	return stack
}

// costs has base's and head's cost of each stack.
type costs map[string][2]float64

func (l *compiledLab) describe(logs [2]*compilerlog.Log, cpu, objects costs) (c explain.Case) {
	source := rand.NewPCG(1, 0)
	r := profiling.Recording{CPU: make([][2]profiling.Profile, 20), Heap: make([][2]profiling.Profile, 5)}
	for side := range 2 {
		for i := range r.CPU {
			p := profiling.Profile{Ops: 1}
			for _, path := range slices.Sorted(maps.Keys(cpu)) {
				if cost := cpu[path][side]; cost > 0 {
					hits := distuv.Poisson{Lambda: cost, Src: source}.Rand()
					p.Samples = append(p.Samples, profiling.Sample{Stack: l.stack(side, path), Hits: int(hits), Nanoseconds: hits})
				}
			}
			r.CPU[i][side] = p
		}
		for i := range r.Heap {
			p := profiling.Profile{Ops: 1}
			for path, n := range objects {
				p.Samples = append(p.Samples, profiling.Sample{Stack: l.stack(side, path), Objects: n[side], Bytes: 8 * n[side]})
			}
			r.Heap[i][side] = p
		}
	}
	NewAnalysis(&r, NewSources(l.dirs, []string{"p.go"})).Describe(&c, logs)
	return c
}

func wantFindings(t *testing.T, c explain.Case, want ...string) {
	t.Helper()
	var got []string
	for _, f := range c.Compiler {
		_, site, _ := strings.Cut(f.Sites[0].Source, "@")
		got = append(got, fmt.Sprint(f.Kind, " ", f.Function, " at ", site, " ", f.Measured))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the findings are %q", got)
	}
}

func wantNamed(t *testing.T, c explain.Case, want ...string) {
	t.Helper()
	if got := named(c.Metrics[0]); !slices.Equal(got, want) {
		t.Fatalf("named %q", got)
	}
}

func TestTheCompilersDecisions(t *testing.T) {
	l := newCompiledLab(t)
	lost := costs{"call": {500, 200}, "call +small": {50, 0}, "call small": {0, 500}}

	t.Run("a lost inlining is folded into its caller", func(t *testing.T) {
		c := l.describe(l.logs, lost, nil)
		wantFindings(t, c, "inlining_lost p.(*T).small at call true")
		wantNamed(t, c, "p.Caller own")
		caller, want := c.Metrics[0].Functions[0], explain.Folded{Name: "p.(*T).small", Diff: "changed", Inlined: "base"}
		if !slices.Equal(caller.Folded, []explain.Folded{want}) || !strings.Contains(c.Compiler[0].Reason, "exceeds budget 80") {
			t.Errorf("%+v, %+v", caller, c.Compiler[0])
		}
	})
	t.Run("the profiles show it without the logs", func(t *testing.T) {
		c := l.describe([2]*compilerlog.Log{}, lost, nil)
		wantFindings(t, c, "inlining_lost p.(*T).small at call true")
		wantNamed(t, c, "p.Caller own")
	})
	t.Run("new lines that have the time stay in their function", func(t *testing.T) {
		c := l.describe(l.logs, costs{"call": {500, 500}, "call small": {0, 10}, "call guard": {0, 300}}, nil)
		wantNamed(t, c, "p.(*T).small own")
		e := c.Metrics[0].Edits[0]
		if line := e.Lines[0]; len(e.Lines) != 1 || line.Number != l.lines[head]["guard"] || line.Cost < 250 || !e.Cost.Real {
			t.Errorf("%+v", e)
		}
	})
	t.Run("a closure", func(t *testing.T) {
		c := l.describe(l.logs, costs{"f": {100, 100}, "f closure": {0, 100}}, nil)
		wantFindings(t, c, "inlining_lost a closure in p.Closure at f true")
	})
	t.Run("an escape counts if it allocates", func(t *testing.T) {
		c := l.describe(l.logs, costs{"x": {100, 100}, "panic": {0, 0.1}}, costs{"x": {0, 3}})
		wantFindings(t, c, "escape_added p.Leak at x true")
		if f := c.Compiler[0]; f.Allocations.Delta != 3 || f.Sites[0].Detail != "x escapes through sink = &x (assign)" {
			t.Errorf("%+v", f)
		}
		for _, e := range c.Metrics[0].Edits {
			if e.Lines[1].Cost != 0 {
				t.Errorf("a sample or two gave a figure: %+v", e)
			}
		}
	})
	t.Run("a check in an untouched inlined body is its caller's", func(t *testing.T) {
		c := l.describe(l.logs, costs{"for": {400, 100}, "sum +at": {100, 500}}, nil)
		wantFindings(t, c, "bounds_check_added p.Sum at sum true")
		wantNamed(t, c, "p.Sum own")
		if e := c.Metrics[0].Edits[0]; e.Cost.Delta > -250 || e.Rest.Delta < 350 {
			t.Errorf("%+v", e)
		}
		if f := c.Metrics[0].Functions[0]; len(f.Folded) != 1 || f.Folded[0].Inlined != "both" || *f.Share > 1 {
			t.Errorf("%+v", f)
		}
	})
	t.Run("a check without samples is not given its function's time", func(t *testing.T) {
		c := l.describe(l.logs, costs{"far": {100, 200}}, nil)
		wantFindings(t, c, "bounds_check_added p.Far at unsampled false")
		if !c.Compiler[0].Unsampled {
			t.Errorf("%+v", c.Compiler[0])
		}
	})
	t.Run("what moved, was renamed or did not run is no finding", func(t *testing.T) {
		cpu := costs{"renamed": {100, 100}, "extracted": {100, 0}, "extracts extracted": {0, 100}, "panic": {0, 1}}
		wantFindings(t, l.describe(l.logs, cpu, nil))
	})
}

func TestNoShareIsGivenOfTimeThatMoved(t *testing.T) {
	m := newLab(t).analyse(1, map[string][2]float64{"Outer": {100, 500}, "Outer Inner": {400, 100}}, nil).Metrics[0]
	if !m.Total.Real || m.Functions[0].Cause != explain.Own || m.Functions[0].Share != nil || m.Functions[1].Share != nil {
		t.Errorf("%+v", m.Functions)
	}
}

func TestAlign(t *testing.T) {
	got := align([]string{"a", "b", "", "c", "d"}, []string{"", "a", "x", "y", "c", "z", "d"})
	if !slices.Equal(got[base], []int{1, -1, noCode, 4, 6}) || !slices.Equal(got[head], []int{noCode, 1, -1, -1, 4, -2, 6}) {
		t.Error(got)
	}
}
