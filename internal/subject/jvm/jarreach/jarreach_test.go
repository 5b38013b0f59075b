package jarreach

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
)

func TestLevelsAndProbabilities(t *testing.T) {
	got := byName(static(t, tricky(t), Options{Each: true})["Language.levels"])
	want := map[string]reach.Hit{
		"Square.<init>": {Probability: 1, Depth: 1}, "Circle.<init>": {Probability: 1, Depth: 1}, "Language.middle": {Probability: 1, Depth: 1},
		"Square.area": {Probability: 0.5, Depth: 2}, "Circle.area": {Probability: 0.5, Depth: 2}, "Language.leaf": {Probability: 1, Depth: 2},
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPrecision(t *testing.T) {
	for _, c := range []struct {
		opts                  Options
		benchmark, has, lacks string
	}{
		{Options{Algorithm: "cha"}, "Language.flows", "Square.area Circle.area Cube.area Unmade.area", "Language.middle"},
		{Options{}, "Language.flows", "Square.area Circle.area Cube.area", "Unmade.area"},
		{Options{Each: true}, "Language.flows", "Square.area Circle.area", "Cube.area"},
		{Options{Algorithm: "vta"}, "Language.flows", "Square.area", "Circle.area Cube.area"},
		{Options{Algorithm: "vta", Each: true}, "Language.casts", "Cube.area", "Circle.area"},
		{Options{Algorithm: "vta", Each: true}, "Language.slots", "Circle.area", "Square.area"},
		{Options{Each: true}, "Callbacks.stored", "Key.hashCode Key.compareTo", "Key.unused Key.weight Key.<init> Stock.fill Callbacks.stored"},
		{Options{Each: true}, "Reflective.forName", "", "Target.<clinit> Target.serve"},
		{Options{Each: true, Reflection: true}, "Reflective.forName", "Target.<clinit> Target.serve", "Target.unused"},
	} {
		got := byName(static(t, tricky(t), c.opts)[c.benchmark])
		for i, name := range strings.Fields(c.has + " " + c.lacks) {
			if _, listed := got[name]; listed != (i < len(strings.Fields(c.has))) {
				t.Errorf("%s with %+v: %s is listed: %t", c.benchmark, c.opts, name, listed)
			}
		}
	}
}

func TestAlgorithmsNestAndRepeat(t *testing.T) {
	for _, path := range []string{tricky(t), shop(t)} {
		for _, opts := range []Options{{}, {Each: true, Reflection: true}} {
			var tighter map[string]hits
			last := 0
			for _, opts.Algorithm = range algorithms {
				all, size := static(t, path, opts), 0
				for name, found := range all {
					size += len(found)
					for unit := range tighter[name] {
						if _, ok := found[unit]; !ok {
							t.Errorf("%+v: %s lacks %v, which a tighter graph has", opts, name, unit)
						}
					}
				}
				if t.Logf("%+v: %d", opts, size); size <= last {
					t.Errorf("%+v lists %d methods, and the tighter graph %d", opts, size, last)
				}
				if tighter, last = all, size; opts.Each && !reflect.DeepEqual(all, static(t, path, opts)) {
					t.Errorf("%+v: a second run differs", opts)
				}
			}
		}
	}
}

func TestWalksThroughWhatIsNotIncluded(t *testing.T) {
	calls := 0
	all := static(t, shop(t), Options{
		Each: true, Include: func(class string) bool { return class == "shop.Discount$Tenth" }, Progress: func(done, total int) {
			if calls++; done != calls || total != 5 {
				t.Errorf("call %d says %d of %d", calls, done, total)
			}
		},
	})
	if got := byName(all["CartBench.total"]); len(got) != 1 || got["Tenth.off"].Depth < 3 || len(all["TaxBench.rate"]) != 0 || calls != 5 {
		t.Errorf("got %v after %d calls", all, calls)
	}
}

func TestErrors(t *testing.T) {
	benchmarks, err := jmh.Find(tricky(t))
	check(t, err)
	if _, err := Static(t.Context(), open(t, tricky(t)), benchmarks, Options{Algorithm: "0cfa"}); err == nil || !strings.Contains(err.Error(), `"0cfa"`) {
		t.Errorf("an unknown algorithm gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Static(ctx, open(t, tricky(t)), benchmarks, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
	files := jmhtest.Unpack(t, tricky(t))
	files["tricky/Language$Square.class"] = "cut"
	if _, err := Static(t.Context(), open(t, jmhtest.Pack(t, files)), benchmarks, Options{}); !errors.Is(err, classfile.ErrDamaged) {
		t.Errorf("a damaged class gave %v", err)
	}
	found, err := Static(t.Context(), open(t, shop(t)), benchmarks[:1], Options{})
	if err != nil || !strings.Contains(found[0].Error, "the JAR lacks") {
		t.Errorf("another JAR's benchmark gave %v, %v", found, err)
	}
}

// Blurring is the fallback for odd code. If javac's needed it, the stack's model would be wrong.
func TestFollowsAllCodeOfACompiler(t *testing.T) {
	for _, path := range []string{tricky(t), shop(t)} {
		p := newProgram(open(t, path), true, true)
		for _, name := range p.jar.Names() {
			for _, m := range p.class(name).declared {
				b := p.newBuilder(m)
				if b.file = m.members[0].file; m.members[0].Code != nil && !b.follow(m.members[0].Code) && b.file.Major > 49 {
					t.Errorf("%s%s is blurred", m, m.descriptor)
				}
			}
		}
	}
}

// A method that the graph holds but no walk meets would be a change that goes unseen.
func TestTraceListsTheWholeGraph(t *testing.T) {
	for _, path := range []string{tricky(t), shop(t)} {
		benchmarks, err := jmh.Find(path)
		check(t, err)
		tracer := NewTracer(open(t, path))
		for _, b := range benchmarks {
			d, err := tracer.Trace(t.Context(), b)
			check(t, err)
			g := tracer.p.newGraph()
			g.enter(b)
			check(t, g.solve(t.Context()))
			for _, m := range g.methods {
				if m.members != nil && !slices.ContainsFunc(d.Methods, func(u Use) bool { return u.Ref == m.ref() }) {
					t.Errorf("%s lacks %s", b.Name, m)
				}
			}
		}
	}
}
