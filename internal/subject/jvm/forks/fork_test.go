package forks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/report"
)

var shop []jmh.Benchmark

func shopJar(t *testing.T) string {
	if testing.Short() {
		t.Skip("it builds a JAR")
	}
	return jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH))
}

func shopBenchmark(t *testing.T, name string) jmh.Benchmark {
	if shop == nil {
		var err error
		if shop, err = jmh.Find(shopJar(t)); err != nil {
			t.Fatal(err)
		}
	}
	return shop[slices.IndexFunc(shop, func(b jmh.Benchmark) bool { return b.Name == name })]
}

func TestRealForks(t *testing.T) {
	place := Side{Java: "java", ClassPath: shopJar(t)}
	flags, _ := ParseFlags(strings.Fields("-prof gc -i 99"))
	j := &JVM{Sides: [2]Side{place, place}, Timeout: time.Hour, Flags: flags, TempDir: t.TempDir()}
	// It fails without the arguments of its @Fork.
	b := shopBenchmark(t, "total")
	c, s := Cases([2]*jmh.Benchmark{&b, &b})[1], shape{measurement: jmh.Iterations{Count: 3, Time: 10 * time.Millisecond}, watchJIT: true}
	r := j.fork(t.Context(), c, head, s)
	watched := slices.ContainsFunc(r.Metrics, func(m report.Metric) bool { return m.Name == jitMetric })
	if r.err != nil || r.Params["size"] != "100" || r.Metrics[0].Samples.Len() != 3 || !watched {
		t.Fatalf("%+v", r)
	}
	cores := proc.Cores()
	if len(cores) == 0 {
		return
	}
	s = shape{
		warmup:      jmh.Iterations{Count: 1, Time: 10 * time.Millisecond},
		measurement: jmh.Iterations{Count: 6, Time: 100 * time.Millisecond},
	}
	call := engine.Call{Sides: []int{head, base}, CPU: cores[0]}
	both := j.together(t.Context(), c, call, s)
	// On a stalled machine a fork can be over before it is held.
	for try := 0; errors.Is(errors.Join(both[base].err, both[head].err), errApart) && try < 3; try++ {
		s.measurement.Time *= 3
		both = j.together(t.Context(), c, call, s)
	}
	for _, r := range both {
		if r.err != nil || len(r.Metrics) != 2 || r.Metrics[1].Name != "gc.alloc.rate.norm" || r.ran <= 0 || r.queued <= 0 {
			t.Fatalf("%+v", r)
		}
	}
}

func TestCases(t *testing.T) {
	before, after := shopBenchmark(t, "rate"), shopBenchmark(t, "rate")
	before.Parameters = []jmh.Parameter{{Name: "mode", Values: []string{"a", "b", "b"}}}
	after.Parameters = []jmh.Parameter{{Name: "mode", Values: []string{"b"}}}
	after.Settings.Modes = []string{"thrpt", "ss"}
	var got []string
	for _, c := range Cases([2]*jmh.Benchmark{&before, &after}) {
		got = append(got, fmt.Sprint(c.Params, c.Sides[base] != nil, c.Sides[head] != nil))
		if c.Mode == "ss" && c.Sides[head].Settings.Warmup.Count != 0 {
			t.Error("a single shot has the warm-up of another mode")
		}
	}
	if want := []string{"map[@Param mode:b mode:thrpt] true true", "map[@Param mode:b mode:ss] false true", "map[@Param mode:a mode:thrpt] true false"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestFlagsThatTareSetsComeOnce(t *testing.T) {
	flags, err := ParseFlags(strings.Fields("-f1 -wi=2 --r 1s -jvmArgsAppend -Xmx1g -p a=1 -prof gc -fo true"))
	if got := fmt.Sprint(flags.Without(resolved...)); err != nil || got != "[-jvmArgsAppend -Xmx1g -prof gc]" {
		t.Errorf("%s, %v", got, err)
	}
	for _, words := range []string{"-rf csv", "-o=log", "-l", "Pattern"} {
		if _, err := ParseFlags(strings.Fields(words)); err == nil {
			t.Errorf("%s was taken", words)
		}
	}
}

func TestSkim(t *testing.T) {
	for output, want := range map[string]string{
		"# VM version: JDK 17\nIteration   1: <failure>\n\nBoom: why\n\tat a.B.c\n\tat a.B_c_jmhTest.run\n\tat more\n": "Boom: why\n\tat a.B.c",
		"# Fork: 1 of 1\nInvalid heap\n<forked VM failed with exit code 1>\n<stdout last='20 lines'>\n":                "Invalid heap\n<forked VM failed with exit code 1>",
		"key " + strings.Repeat("x", 9000) + "\nlast\n":                                                                "key …\nlast",
		"": "the JVM ended without a word",
	} {
		if _, got := skim(strings.NewReader(output)); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestCopyTakesTheClassPathAlong(t *testing.T) {
	dir := t.TempDir()
	for name, manifest := range map[string]string{"main.jar": "my%20lib.jar missing.jar", "my lib.jar": "main.jar deep.jar", "deep.jar": ""} {
		jar := jmhtest.Pack(t, map[string]string{"META-INF/MANIFEST.MF": "Class-Path: " + manifest + "\n", "jmh.properties": map[string]string{"deep.jar": "jmh.version=1.25.2\n"}[name]})
		if err := os.Rename(jar, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	var c Copy
	err := c.Make(filepath.Join(dir, "main.jar"), t.TempDir())
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil || len(c.Libraries) != 2 || c.JMH != "1.25.2" {
		t.Fatalf("%+v, %v", c, err)
	}
	for _, path := range filepath.SplitList(c.ClassPath) {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
	damaged := filepath.Join(t.TempDir(), "damaged.jar")
	if err := os.WriteFile(damaged, []byte("PK"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := new(Copy).Make(damaged, t.TempDir()); !errors.Is(err, classfile.ErrDamaged) || !strings.Contains(err.Error(), damaged) {
		t.Errorf("%v", err)
	}
}
