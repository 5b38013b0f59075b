package format_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

func jmhResult(members string, value int) string {
	return fmt.Sprintf(`{"benchmark": "C.m", "mode": "avgt", %s, "primaryMetric": {"scoreUnit": "ns/op", "rawData": [[%d]]}}`,
		members, value)
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func running(target string) string {
	return "     Running benches/" + target + ".rs (target/release/deps/" + target + "-0123456789abcdef)\n"
}

func mustRead(t *testing.T, paths ...string) *report.Report {
	t.Helper()
	r, err := format.Read(format.ReadOptions{}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNamesakesAreToldApart(t *testing.T) {
	checkReadings(t, map[string]reading{
		"libtest's targets": {
			running("json") + "test a ... bench: 1 ns/iter\ntest b ... bench: 2 ns/iter\n" +
				"     Running `C:\\p\\target\\release\\deps\\yaml-0123456789abcdef.exe --bench`\ntest a ... bench: 9 ns/iter\n",
			"a target=json: 1 ns/op\nb: 2 ns/op\na target=yaml: 9 ns/op", "",
		},
		"a panic in Criterion's second target": {
			running("json") + "a  time:   [1.00 ns 2.00 ns 3.00 ns]\n" +
				running("yaml") + "Benchmarking a: Warming up for 3.0000 s\nthread 'main' panicked at a.rs:1:1:\n",
			"a target=json: 2±0.51 ns/op\na target=yaml: failed", "",
		},
		"JMH's threads": {
			list(jmhResult(`"threads": 4`, 4), jmhResult(`"threads": 1`, 1)),
			"C m mode=avgt threads=4: [4] ns/op\nC m mode=avgt threads=1: [1] ns/op", "",
		},
		"JMH's threads beside a parameter of that name": {
			list(jmhResult(`"threads": 4, "params": {"threads": "9"}`, 4), jmhResult(`"threads": 1, "params": {"threads": "9"}`, 1)),
			"C m @threads=4 mode=avgt threads=9: [4] ns/op\nC m @threads=1 mode=avgt threads=9: [1] ns/op", "",
		},
		"JMH's arguments": {
			list(jmhResult(`"jvmArgs": ["-Xint"]`, 4), jmhResult(`"jvmArgs": []`, 1)),
			"C m jvmArgs=-Xint mode=avgt: [4] ns/op\nC m mode=avgt: [1] ns/op", "",
		},
		"the action's units": {
			`[{"name": "a", "unit": "MB", "value": 1}, {"name": "a", "unit": "ns", "value": 2}]`,
			"a unit=MB: 1 MB\na unit=ns/op: 2 ns/op", "",
		},
	})
}

func TestFilesOfOneSideAreToldApart(t *testing.T) {
	dir := folder(t, map[string]string{
		"1.json": list(jmhResult(`"threads": 1, "jdkVersion": "17.0.1"`, 1), jmhResult(`"threads": 4`, 4)),
		"2.json": list(jmhResult(`"threads": 1, "jdkVersion": "17.0.2"`, 2)),
		"3.json": list(jmhResult(`"threads": 1, "jdkVersion": "21.0.2"`, 3)),
	})
	want := "C m mode=avgt threads=1 toolchain=17.0: [1 2] ns/op\nC m mode=avgt threads=4: [4] ns/op\n" +
		"C m mode=avgt threads=1 toolchain=21.0: [3] ns/op"
	if got := outline(mustRead(t, dir)); got != want {
		t.Error(got)
	}
}

func TestStatuses(t *testing.T) {
	command := func(codes string) string {
		return `{"results": [{"command": "a", "times": [1e-9, 2e-9], "exit_codes": [` + codes + `]}]}`
	}
	checkReadings(t, map[string]reading{
		"an expected exit status": {command("1, 1"), "a exit_status=1: [1 2] ns/op", ""},
		"two exit statuses":       {command("1, 2"), "a: failed", ""},
		"a missing command":       {command("127, 127"), "a: failed", ""},
		"a signal":                {command("null, null"), "a: failed", ""},
		"a missing fork":          {list(jmhResult(`"forks": 2`, 1)), "C m mode=avgt: failed", ""},
	})
}

func TestDirections(t *testing.T) {
	google := func(name string) string {
		return `{"context": {"date": "x"}, "benchmarks": [{"name": "` + name + `", "real_time": 5, "cpu_time": 2}]}`
	}
	checkReadings(t, map[string]reading{
		"Go's own metrics": {
			"BenchmarkA 1 5 ns/op 1 ops_per_sec 2 errors/s 3 hits/op 4 GCs/s\n",
			"A cpu=1: [5] ns/op [1] ops_per_sec↑ [2] errors/s [3] hits/op~ [4] GCs/s~", "",
		},
		"a rate in libtest": {"test a ... bench: 1,500 MS/s (+/- 0)\n", "a: 1500±0.289 MS/s↑", ""},
		"the action's names": {
			`[{"name": "error rate", "unit": "req/s", "value": 1}, {"name": "parse errors", "unit": "req/s", "value": 1},
			{"name": "cache hit rate", "unit": "%", "value": 1}, {"name": "Elo score", "unit": "", "value": 1},
			{"name": "hit test", "unit": "", "value": 1}]`,
			"\"error rate\": 1 req/s\n\"parse errors\": 1 req/s↑\n\"cache hit rate\": 1 %↑\n\"Elo score\": 1 ~\n\"hit test\": 1", "",
		},
		"Google's default clock": {google("a/8"), "a/8: [5] ns/op [2] ns/op", ""},
		"real time":              {google("a/real_time/threads:4"), "a/real_time/threads:4: [5] ns/op [2] ns/op~", ""},
		"manual time":            {google("a/manual_time"), "a/manual_time: [5] ns/op [2] ns/op~", ""},
		"real time in CSV": {
			"name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message\n" +
				"\"a/real_time\",10,5.00001,2.00001,ns,,,,,\n",
			"a/real_time: [5.00001] ns/op [2.00001] ns/op~", "",
		},
		"hyperfine's CPU time": {
			`{"schema_version": 2, "primary_metric": "time_wall_clock", "results": [{"command": "a",
			"measurements": [{"time_wall_clock": {"value": 1e-9}, "time_cpu": {"value": 2e-9}}]}]}`,
			"a: [1] ns/op [2] ns/op~", "",
		},
	})
}

func TestAGuessSurvivesConverting(t *testing.T) {
	r := mustParse(t, `[{"name": "accuracy", "value": 1}, {"name": "score", "value": 1}, {"name": "a", "value": 1},
		{"name": "b", "unit": "errors/s", "value": 1}, {"name": "c", "unit": "rows/s", "value": 1}]`)
	want := map[string]string{"accuracy": "higher likely", "score": "none doubtful", "a": "lower likely", "b": "lower likely", "c": "higher "}
	for _, name := range []string{"tare", "gobench", "csv"} {
		for _, c := range mustParse(t, written(t, r, format.WriteOptions{Format: name})).Cases {
			if got := fmt.Sprintf("%s %s", c.Metrics[0].Direction, c.Metrics[0].Guess); got != want[c.Name] {
				t.Errorf("%s in %s: %s", c.Name, name, got)
			}
		}
	}
}

func TestUnjudgedCPUTimeSurvivesConverting(t *testing.T) {
	r := mustParse(t, `{"context": {"date": "x"}, "benchmarks": [{"name": "A", "real_time": 5, "cpu_time": 2},
		{"name": "B/real_time", "real_time": 5, "cpu_time": 2}, {"name": "C", "real_time": 5, "cpu_time": 2}]}`)
	for i, c := range mustParse(t, written(t, r, format.WriteOptions{Format: "gobench"})).Cases {
		if got := c.Metrics[1].Direction; got != r.Cases[i].Metrics[1].Direction {
			t.Errorf("%s: %s", c.Name, got)
		}
	}
}

// criterionFolder has a benchmark g/NAME for each path that ends in NAME, with one sample.
func criterionFolder(t *testing.T, times map[string]int) string {
	files := map[string]string{}
	for path, ns := range times {
		files[path+"/new/benchmark.json"] = fmt.Sprintf(`{"group_id": "g", "function_id": %q}`, filepath.Base(path))
		files[path+"/new/sample.json"] = fmt.Sprintf(`{"iters": [1], "times": [%d]}`, ns)
	}
	return folder(t, files)
}

func TestCriterionFoldersAreTrials(t *testing.T) {
	dir := criterionFolder(t, map[string]int{"1/g/a": 5, "2/g/a": 6, "copy/g/a": 6})
	for _, paths := range [][]string{{dir}, {dir + "/1", dir + "/2", dir + "/copy"}} {
		r := mustRead(t, paths...)
		if outline(r) != "g/a: [5 6] ns/op" || !slices.Equal(r.Cases[0].Metrics[0].Samples.Trial, []uint32{1, 2}) {
			t.Errorf("%s: %s", paths, outline(r))
		}
	}
}

func TestOldCriterionResultsAreLeftOut(t *testing.T) {
	dir := criterionFolder(t, map[string]int{"1/g/a": 5, "1/g/gone": 6, "2/g/a": 7})
	old := time.Now().Add(-48 * time.Hour)
	for _, path := range []string{"1/g/gone", "2/g/a"} {
		if err := os.Chtimes(filepath.Join(dir, path, "new", "sample.json"), old, old); err != nil {
			t.Fatal(err)
		}
	}
	r := mustRead(t, dir)
	if outline(r) != "g/a: [5 7] ns/op" || !strings.Contains(fmt.Sprint(r.Notes), `"g/gone"`) {
		t.Error(outline(r), r.Notes)
	}
}

func TestALogIsNoSecondRun(t *testing.T) {
	dir := criterionFolder(t, map[string]int{"g/a": 5, "g/b": 6})
	log := folder(t, map[string]string{"log.txt": "g/a  time:   [4.00 ns 5.00 ns 6.00 ns]\n" +
		"Benchmarking g/b: Warming up for 3.0000 s\nthread 'main' panicked at a.rs:1:1:\n"})
	if got := outline(mustRead(t, log, dir)); got != "g/a: [5] ns/op\ng/b: failed" {
		t.Error(got)
	}
}
