package jacoco

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/testutil/jmhtest"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func place(t testing.TB, from, to string) {
	t.Helper()
	data, err := os.ReadFile(from)
	check(t, errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, data, 0o666)))
}

// distribution lays out the real JaCoCo as its download does.
func distribution(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs JVMs")
	}
	dir := t.TempDir()
	place(t, jmhtest.Artifact(t, "org.jacoco:org.jacoco.agent:"+jmhtest.JaCoCo+":jar:runtime"), filepath.Join(dir, "lib", agentFile))
	place(t, jmhtest.Artifact(t, "org.jacoco:org.jacoco.cli:"+jmhtest.JaCoCo+":jar:nodeps"), filepath.Join(dir, "lib", cliFile))
	return dir
}

// open returns a JAR and the named benchmarks, or all.
func open(t testing.TB, path string, names ...string) (*classfile.Jar, []jmh.Benchmark) {
	t.Helper()
	jar, err := classfile.Open(path)
	check(t, err)
	t.Cleanup(jar.Close)
	all, err := jmh.Find(path)
	check(t, err)
	return jar, slices.DeleteFunc(all, func(b jmh.Benchmark) bool { return len(names) > 0 && !slices.Contains(names, b.Name) })
}

func java(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.CommandContext(t.Context(), "java", append([]string{"-XX:TieredStopAtLevel=1"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// reference runs JMH and JaCoCo by hand, reports on the whole JAR, and reads the XML as text.
func reference(t *testing.T, tools, jar string, b jmh.Benchmark) (methods, lines map[string]bool) {
	dir := t.TempDir()
	data, report := filepath.Join(dir, "data.exec"), filepath.Join(dir, "report.xml")
	java(t, "-Djava.io.tmpdir="+dir, "-jar", jar, "-bm", "ss", "-f", "1", "-wi", "0", "-i", "1", "-foe", "true", "-p", "size=10", "-jvmArgsPrepend",
		"-javaagent:"+filepath.Join(tools, "lib", agentFile)+"=destfile="+data+",includes=shop.*:com.google.*,excludes=*jmh_generated*", b.Group+"."+b.Name)
	entries := jmhtest.Unpack(t, jar)
	maps.DeleteFunc(entries, func(name, _ string) bool {
		return !strings.HasPrefix(name, "shop/") && !strings.HasPrefix(name, "com/")
	})
	java(t, "-jar", filepath.Join(tools, "lib", cliFile), "report", data, "--classfiles", jmhtest.Pack(t, entries), "--xml", report)
	text, err := os.ReadFile(report)
	check(t, err)
	methods, lines = map[string]bool{}, map[string]bool{}
	within, method, quoted := map[string]string{}, "", regexp.MustCompile(`"[^"]*"`)
	for tag := range strings.SplitSeq(string(text), "><") {
		kind, _, _ := strings.Cut(tag, " ")
		var v []string
		for _, value := range quoted.FindAllString(tag, -1) {
			v = append(v, strings.NewReplacer(`"`, "", "&lt;", "<", "&gt;", ">", "/", ".").Replace(value))
		}
		switch {
		case kind == "package" || kind == "class" || kind == "sourcefile":
			within[kind] = v[0]
		case kind == "method":
			method = fmt.Sprint(within["class"], " ", v[0], " ", strings.Join(classfile.ParamNames(v[1]), ","))
		case kind == "/method":
			method = ""
		case kind == "counter" && method != "" && v[0] == "METHOD" && v[2] == "1":
			methods[method] = true
		case kind == "line" && (v[2] != "0" || v[4] != "0"):
			lines[fmt.Sprint(within["package"], " ", within["sourcefile"], " ", v[0], " ", v[1:])] = true
		}
	}
	return methods, lines
}

func TestEqualsJaCoCosReport(t *testing.T) {
	t.Parallel()
	tools := distribution(t)
	path := jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.NewJMH))
	jar, benchmarks := open(t, path, "total", "roundTrip", "shared")
	var calls []string
	all, err := Cover(t.Context(), jar, benchmarks, Options{Functions: true, Lines: true, JaCoCo: tools, Progress: func(done, total int, current string) {
		calls = append(calls, fmt.Sprint(done, "/", total, " ", current))
	}})
	check(t, err)
	if len(calls) != 4 || calls[3] != "3/3 " || !strings.Contains(strings.Join(calls, "\n"), "/3 shop.bench.JsonBench.roundTrip size=10") {
		t.Errorf("progress: %q", calls)
	}
	for i, found := range all {
		methods, lines := map[string]bool{}, map[string]bool{}
		for u, hit := range found.Hits {
			if u.Line == 0 {
				methods[fmt.Sprint(u.Group, " ", u.Name, " ", u.Signature)] = true
			} else if _, ok := found.Hits[plan.Unit{Group: u.Group, Name: u.Name, Signature: u.Signature}]; !ok {
				t.Errorf("%v is in no covered method", u)
			} else {
				lines[fmt.Sprint(u.Group[:strings.LastIndex(u.Group, ".")], " ", u.File, " ", u.Line, " ", *hit.Counts)] = true
			}
		}
		wantMethods, wantLines := reference(t, tools, path, benchmarks[i])
		t.Logf("%s: %d methods, %d lines", found.Name, len(wantMethods), len(wantLines))
		if found.Error != "" || len(wantMethods) == 0 || len(wantLines) == 0 {
			t.Errorf("%s: %q", found.Name, found.Error)
		}
		for _, pair := range [][2]map[string]bool{{methods, wantMethods}, {wantMethods, methods}, {lines, wantLines}, {wantLines, lines}} {
			for unit := range pair[0] {
				if !pair[1][unit] {
					t.Errorf("%s: only one side has %s (ours: %v)", found.Name, unit, methods[unit] || lines[unit])
				}
			}
		}
		if found.Name == "roundTrip" && (!methods["com.google.gson.Gson toJson java.lang.Object"] || len(found.Subs) != 2 || found.Subs[1].Hits != nil) {
			t.Errorf("roundTrip lacks Gson, or has the wrong combinations: %v", found.Subs)
		}
	}
}

func odd(t *testing.T, names ...string) (*classfile.Jar, []jmh.Benchmark) {
	path := filepath.Join(t.TempDir(), "a b, c.jar")
	place(t, jmhtest.Build(t, jmhtest.Project{Files: jmhtest.Files(t, os.DirFS("testdata"))}), path)
	return open(t, path, names...)
}

func ran(found reach.Found) (names []string) {
	for unit := range found.Hits {
		if unit.Name == "first" || unit.Name == "second" {
			names = append(names, unit.Name)
		}
	}
	slices.Sort(names)
	return names
}

func TestSettingsAndFailures(t *testing.T) {
	t.Parallel()
	opts := Options{Functions: true, Subs: true, Include: []string{"odd."}, JaCoCo: distribution(t), WorkDir: filepath.Join(t.TempDir(), "d e, f")}
	check(t, os.Mkdir(opts.WorkDir, 0o777))
	jar, benchmarks := odd(t, "halts", "open", "settings")
	all, err := Cover(t.Context(), jar, benchmarks, opts)
	check(t, err)
	for i, want := range []string{"exit code 3", "--jmh '-p needed=VALUE'", "with other=x y,text=c d=é it failed: java.lang.IllegalStateException: got c d="} {
		if t.Log(all[i].Error); !strings.Contains(all[i].Error, want) {
			t.Errorf("%s: %q lacks %q", all[i].Name, all[i].Error, want)
		}
	}
	subs := all[2].Subs
	if got := fmt.Sprint(ran(all[2]), ran(subs[0]), ran(subs[1]), subs[0].Params, subs[0].Error); got != "[first second] [first] [second] map[other:x y text:a, b]" {
		t.Error(got)
	}
	if left, _ := os.ReadDir(opts.WorkDir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	opts.Include = []string{"absent"}
	if _, err := Cover(t.Context(), jar, benchmarks, opts); err == nil || !strings.Contains(err.Error(), "matches no class") {
		t.Error(err)
	}
}

func TestTimeoutAndCancellation(t *testing.T) {
	t.Parallel()
	beat := filepath.Join(t.TempDir(), "beat")
	opts := Options{Functions: true, JaCoCo: distribution(t), Env: append(os.Environ(), "ODD_BEAT="+beat)}
	jar, benchmarks := odd(t, "hangs")
	beats := func() int {
		data, _ := os.ReadFile(beat)
		return len(data)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for beats() == 0 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	if _, err := Cover(ctx, jar, benchmarks, opts); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	opts.Timeout = 200 * time.Millisecond
	all, err := Cover(t.Context(), jar, benchmarks, opts)
	if check(t, err); all[0].Error != "it took over 200ms (--timeout)" {
		t.Error(all[0].Error)
	}
	before := beats()
	if time.Sleep(200 * time.Millisecond); beats() != before {
		t.Error("the fork lives on")
	}
}

func TestAncientJMH(t *testing.T) {
	t.Parallel()
	opts := Options{Functions: true, JaCoCo: distribution(t)}
	jar, benchmarks := open(t, jmhtest.Build(t, jmhtest.Shop(t, 1, jmhtest.AncientJMH)), "cheapest")
	all, err := Cover(t.Context(), jar, benchmarks, opts)
	check(t, err)
	if _, ok := all[0].Hits[plan.Unit{Group: "shop.Cart", Name: "cheapest"}]; !ok || all[0].Error != "" {
		t.Error(all[0])
	}
	for unit := range all[0].Hits {
		if !strings.HasPrefix(unit.Group, "shop.") || strings.Contains(unit.Group, "generated") {
			t.Errorf("%v is JMH's", unit)
		}
	}
}

func TestReportWithoutACompiler(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(distribution(t), "lib")
	check(t, os.WriteFile(filepath.Join(dir, reporterFile), []byte(reporterSource), 0o666))
	for _, modules := range []string{"java.se", "java.se,jdk.compiler,jdk.zipfs"} {
		started := 0
		r := startReporter(t.Context(), dir, func(args ...string) *exec.Cmd {
			started++
			return exec.Command("java", append([]string{"-XX:TieredStopAtLevel=1", "--limit-modules", modules}, args...)...)
		})
		defer r.stop()
		check(t, r.run(t.Context(), "version"))
		if shared := started == 1; shared != strings.Contains(modules, "compiler") {
			t.Errorf("%d JVMs with %s", started, modules)
		}
		if err := r.run(t.Context(), "execinfo", "absent.exec"); err == nil || !strings.Contains(err.Error(), "absent.exec") {
			t.Error(err)
		}
	}
}

func BenchmarkCover(b *testing.B) {
	opts := Options{Functions: true, Lines: true, Subs: true, JaCoCo: distribution(b)}
	jar, benchmarks := open(b, jmhtest.Build(b, jmhtest.Shop(b, 1, jmhtest.NewJMH)))
	runs := 0
	opts.Progress = func(_, total int, _ string) { runs = total }
	for b.Loop() {
		_, err := Cover(b.Context(), jar, benchmarks, opts)
		check(b, err)
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*runs), "s/run")
}
