package jmh_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
)

const (
	tricky   = "testdata/tricky"
	listPath = "META-INF/BenchmarkList"
)

func buildTricky(t *testing.T, release string) string {
	t.Helper()
	return jmhtest.Build(t, jmhtest.Project{Files: jmhtest.Files(t, os.DirFS(tricky)), JMH: release})
}

func must(t *testing.T) func([]jmh.Benchmark, error) []jmh.Benchmark {
	return func(found []jmh.Benchmark, err error) []jmh.Benchmark {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return found
	}
}

func same(t *testing.T, what string, got, want []jmh.Benchmark) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d benchmarks, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("%s:\n got %+v\nwant %+v", what, got[i], want[i])
		}
	}
}

// entries returns a JAR's files without the libraries, which would take long to pack.
func entries(t *testing.T, jar string, without ...string) map[string]string {
	files := jmhtest.Unpack(t, jar)
	maps.DeleteFunc(files, func(name, _ string) bool {
		library := strings.HasPrefix(name, "org/") || strings.HasPrefix(name, "com/")
		return library && !strings.HasSuffix(name, "runner/Defaults.class") || slices.Contains(without, name)
	})
	return files
}

func write(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func java(t *testing.T, jar string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("this runs a JVM")
	}
	// Early releases of JMH look inside System.out.
	flags := strings.Fields("--add-opens=java.base/java.io=ALL-UNNAMED -XX:TieredStopAtLevel=1 -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Djmh.ignoreLock=true -jar")
	cmd := exec.CommandContext(t.Context(), "java", slices.Concat(flags, []string{jar}, args)...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.ReplaceAll(string(output), "\r\n", "\n")
}

func TestListClassFilesSourceAndJMHAgree(t *testing.T) {
	for release, build := range map[string]func(*testing.T, string) (jar, source string){
		jmhtest.NewJMH: trickyBoth, jmhtest.OldJMH: trickyBoth, jmhtest.AncientJMH: shopBoth,
	} {
		t.Run(release, func(t *testing.T) {
			jar, source := build(t, release)
			listed := must(t)(jmh.Find(jar))
			same(t, "source", must(t)(jmh.FindInSource(release, source)), listed)
			for _, without := range [][]string{{listPath}, {"jmh.properties"}, {listPath, "jmh.properties"}} {
				same(t, fmt.Sprint("without ", without), must(t)(jmh.Find(jmhtest.Pack(t, entries(t, jar, without...)))), listed)
			}
			var got, want []string
			for _, b := range listed {
				want = append(want, b.Group+"."+b.Name)
				for _, p := range b.Parameters {
					want = append(want, fmt.Sprintf("%s.%s  param %q = {%s}", b.Group, b.Name, p.Name, strings.Join(p.Values, ", ")))
				}
			}
			// JMH repeats a benchmark for each of its modes, and lists its parameters in any order.
			var name string
			for _, line := range strings.Split(strings.TrimSpace(java(t, jar, "-lp")), "\n")[1:] {
				if !strings.HasPrefix(line, " ") {
					name, line = line, ""
				}
				got = append(got, name+line)
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
				t.Errorf("JMH lists\n%s\nand not\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

func trickyBoth(t *testing.T, release string) (jar, source string) {
	return buildTricky(t, release), tricky
}

func shopBoth(t *testing.T, release string) (jar, source string) {
	shop := jmhtest.Shop(t, 1, release)
	return jmhtest.Build(t, shop), write(t, shop.Files)
}

func named(t *testing.T, all []jmh.Benchmark, name string) jmh.Benchmark {
	t.Helper()
	i := slices.IndexFunc(all, func(b jmh.Benchmark) bool { return b.Name == name })
	if i < 0 {
		t.Fatalf("%s is missing", name)
	}
	return all[i]
}

func TestWhatTheListDoesNotHold(t *testing.T) {
	all := must(t)(jmh.FindInSource("", tricky))
	var order []string
	for _, b := range all {
		order = append(order, b.Name)
	}
	once, group := named(t, all, "once"), named(t, all, "group")
	for _, c := range []struct {
		got  any
		want string
	}{
		{order, "[all all$too entries hidden inherited group replaced once]"},
		{once.States, "[odd.Caps.lower odd.Caps.lower$Soil odd.base.Base$Seed]"},
		{once.Fixtures, "[{{odd.Caps.lower$Soil dig [odd.base.Base$Seed] void} false Iteration} {{odd.base.Base$Seed sow [] void} false Invocation} " +
			"{{odd.Caps.lower$Soil rake [] void} true Trial} {{odd.Caps.lower prepare [] void} false Trial}]"},
		{[]any{once.Settings.Warmup, once.Settings.Measurement, once.Settings.Threads}, "[{7 200ms 3} {1 0s 1} -1]"},
		{[]any{group.Group, group.Class, group.Grouped, len(group.Methods), group.Settings.Modes}, "[odd.Caps.lower.inner odd.Caps.lower$inner true 2 [avgt ss]]"},
		{named(t, all, "inherited").Methods, "[{odd.base.Base inherited [] java.lang.Comparable}]"},
		{named(t, all, "replaced").Methods, "[{odd.Caps.lower replaced [] java.lang.String}]"},
		{named(t, all, "entries").Methods[0].Returns, "java.util.Map$Entry[][]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestJMHRunsWhatArgsSelect(t *testing.T) {
	jar := buildTricky(t, jmhtest.NewJMH)
	all := must(t)(jmh.Find(jar))
	for _, c := range []struct {
		name        string
		combination map[string]string
		runs        int
	}{
		{"all$too", nil, 1},
		{"all", map[string]string{"given": "-1", "block": `-a = "b"`}, 1},
		{"group", map[string]string{"unit": "DAYS"}, 1},
		{"once", map[string]string{"shape": "DEEP", "size": "8", "text": ""}, 1},
		{"once", map[string]string{"shape": "DEEP", "size": "8", "text": "a,b"}, 4},
	} {
		b := named(t, all, c.name)
		output := java(t, jar, append(b.Args(c.combination), strings.Fields("-f 0 -bm ss -wi 0 -i 1 -t 1 -foe true")...)...)
		if strings.Count(output, "# Benchmark: ") != c.runs || strings.Count(output, "# Benchmark: "+b.Group+"."+b.Name+"\n") != c.runs {
			t.Errorf("%q did not run %d times:\n%s", b.Args(c.combination), c.runs, output)
		}
		for name, value := range c.combination {
			if !strings.Contains(output, name+" = "+value+",") && !strings.Contains(output, name+" = "+value+")") {
				t.Errorf("%s was not %q:\n%s", name, value, output)
			}
		}
	}
}

func TestBadJarsAreRefused(t *testing.T) {
	good := entries(t, jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH)))
	for want, spoil := range map[string]func(map[string]string){
		"neither a META-INF/BenchmarkList":          func(f map[string]string) { clear(f); f[listPath] = "# nothing\n" },
		"damaged: line 1: it is cut off":            func(f map[string]string) { f[listPath] = f[listPath][:40] },
		`"Fastestput" is not one of the modes`:      func(f map[string]string) { f[listPath] = strings.ReplaceAll(f[listPath], "Throughput", "Fastestput") },
		`jmh.properties: "new" is not a JMH`:        func(f map[string]string) { f["jmh.properties"] = "jmh.version=new" },
		"names shop.bench.CartBench.total, but":     func(f map[string]string) { delete(f, "shop/bench/Pricing.class") },
		"Basket.class: damaged class file":          func(f map[string]string) { f["shop/bench/Basket.class"] = "junk" },
		"extends shop.bench.Pricing, which is miss": func(f map[string]string) { delete(f, listPath); delete(f, "shop/bench/Pricing.class") },
		"shop.bench.Basket, whose class is missing": func(f map[string]string) { delete(f, listPath); delete(f, "shop/bench/Basket.class") },
	} {
		files := maps.Clone(good)
		spoil(files)
		jar := jmhtest.Pack(t, files)
		_, err := jmh.Find(jar)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), jar) != 1 || errors.Is(err, classfile.ErrDamaged) != strings.Contains(err.Error(), "damaged") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
