package jarreach

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

var algorithms = []plan.Source{"vta", "rta", "cha"}

type hits = map[plan.Unit]reach.Hit

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shop(t testing.TB) string { return jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH)) }

// tricky borrows JMH's annotations from the shop.
func tricky(t testing.TB) string {
	return jmhtest.Compile(t, jmhtest.Files(t, os.DirFS("testdata/tricky")), "-proc:none", "--release", "17", "-cp", shop(t))
}

func open(t testing.TB, path string) *classfile.Jar {
	t.Helper()
	jar, err := classfile.Open(path)
	check(t, err)
	t.Cleanup(jar.Close)
	return jar
}

// static returns the coverage of all of a JAR's benchmarks, by Class.name.
func static(t testing.TB, path string, opts Options) map[string]hits {
	t.Helper()
	benchmarks, err := jmh.Find(path)
	check(t, err)
	jar, err := classfile.Open(path)
	check(t, err)
	defer jar.Close()
	found, err := Static(t.Context(), jar, benchmarks, opts)
	check(t, err)
	all := map[string]hits{}
	for i, f := range found {
		if all[nameOf(benchmarks[i])] = f.Hits; f.Error != "" {
			t.Errorf("%s: %s", f.Name, f.Error)
		}
	}
	return all
}

func nameOf(b jmh.Benchmark) string {
	return b.Group[strings.LastIndex(b.Group, ".")+1:] + "." + b.Name
}

// byName keys hits by Class.method, without the package and the outer class.
func byName(all hits) map[string]reach.Hit {
	named := map[string]reach.Hit{}
	for unit, hit := range all {
		named[unit.Group[strings.LastIndexAny(unit.Group, ".$")+1:]+"."+unit.Name] = hit
	}
	return named
}

// Static is Cover with a map for each benchmark.
func Static(ctx context.Context, jar *classfile.Jar, benchmarks []jmh.Benchmark, opts Options) ([]reach.Found, error) {
	c, err := Cover(ctx, jar, benchmarks, opts)
	if err != nil {
		return nil, err
	}
	return reach.Unpack(c, func(plan.Unit) bool { return true }), nil
}
