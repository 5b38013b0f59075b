package bench_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/report"
)

var workDir string

func TestMain(m *testing.M) {
	defer func() { _ = os.RemoveAll(workDir) }()
	m.Run()
}

var subjectPath = sync.OnceValues(func() (path string, err error) {
	if workDir, err = os.MkdirTemp("", "tare-bench"); err != nil {
		return "", err
	}
	path = filepath.Join(workDir, "subject.exe")
	build := exec.Command("go", "test", "-c", "-o", path, "./testdata/subject")
	build.Env = append(os.Environ(), testutil.GoEnv()...)
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// subject runs the suites in testdata, and returns what they print.
func subject(t *testing.T, args ...string) string {
	t.Helper()
	path, err := subjectPath()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=2")
	out, _ := cmd.CombinedOutput()
	return string(out)
}

// measure returns a suite's cases as tare reads them, by their names within it.
func measure(t *testing.T, suite string, args ...string) (map[string]report.Case, string) {
	t.Helper()
	out := subject(t, append([]string{"-test.run=^$", "-test.bench=" + suite}, args...)...)
	for reader := benchfmt.NewReader(strings.NewReader(out), ""); reader.Scan(); {
		if err, bad := reader.Result().(*benchfmt.SyntaxError); bad && !strings.Contains(out, "FAIL") {
			t.Errorf("benchstat would say: %v", err)
		}
	}
	path := filepath.Join(t.TempDir(), "out.txt")
	if err := os.WriteFile(path, []byte(out), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := format.Read(format.ReadOptions{}, path)
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	cases := map[string]report.Case{}
	for _, c := range r.Cases {
		cases[strings.TrimPrefix(c.Name, suite+"/")] = c
	}
	return cases, out
}

func value(c report.Case, unit string) float64 {
	for _, m := range c.Metrics {
		if m.Unit == unit {
			return m.Samples.Value[0]
		}
	}
	return math.NaN()
}

func expectValues(t *testing.T, c report.Case, want map[string]float64) {
	t.Helper()
	for unit, x := range want {
		if got := value(c, unit); got != x {
			t.Errorf("%s %s: %v %s, want %v", c.Name, c.Message, got, unit, x)
		}
	}
}

func expectText(t *testing.T, out string, want ...string) {
	t.Helper()
	for _, text := range want {
		if !strings.Contains(out, text) {
			t.Errorf("no %q in:\n%s", text, out)
		}
	}
}

func TestATestRunsEachBodyOnce(t *testing.T) {
	const want = "time ran 1\ncontext ran 1\nbatches ran 1\ncalls ran 1\nretained ran 1\ncustom ran 1\ndiagnose ran 1\nPASS\n"
	if out := subject(t, "-test.run=Kinds"); out != want {
		t.Error(out)
	}
}

func TestEachKindPrintsItsFigures(t *testing.T) {
	for _, flag := range []string{"-test.count=2", "-test.benchtime=500x", "-test.cpu=1,2", "-test.v", "-test.benchtime=100h"} {
		cases, out := measure(t, "Kinds", flag)
		got := map[string]string{}
		for name, c := range cases {
			for _, m := range c.Metrics {
				got[name] += fmt.Sprintf(" %s:%s:%.1s", m.Unit, m.Direction, m.Role)
			}
		}
		const allocations = " B/op:lower: allocs/op:lower:"
		const timed = " ns/op:lower:" + allocations
		if want := map[string]string{
			"time": timed, "context": timed, "batches": timed,
			"calls":    " ns/op:lower: rows/s:higher:s" + allocations,
			"retained": " retained-B:lower: freed-B:none:d leak-B/op:lower:s",
			"custom":   " score:higher: cost:lower:s",
			"diagnose": " ns/op:lower: depth:none:d" + allocations,
		}; !maps.Equal(got, want) {
			t.Errorf("%s: %q", flag, got)
		}
		expectValues(t, cases["time"], map[string]float64{"allocs/op": 1})
		expectValues(t, cases["batches"], map[string]float64{"allocs/op": 0})
		expectValues(t, cases["calls"], map[string]float64{"ns/op": 2000, "rows/s": 5e6, "allocs/op": 1})
		expectValues(t, cases["custom"], map[string]float64{"score": 7, "cost": 3})
		expectValues(t, cases["diagnose"], map[string]float64{"ns/op": 1000, "depth": 5})
		expectText(t, out, "\nUnit score better=higher\n", "\nUnit rows/s better=higher\n", "diagnose failed: no profiler\n", "\nPASS\n")
		if samples := cases["time"].Metrics[0].Samples; flag == "-test.count=2" && samples.Len() != 2 || flag == "-test.benchtime=500x" && samples.Iterations[0] != 500 {
			t.Errorf("%s: %+v", flag, samples)
		}
	}
}

func TestMisuseFailsLoudlyAndAlone(t *testing.T) {
	want := map[string]string{
		"nothing": "measured nothing", "twice": "Batches follows Batches", "start": "Start belongs in a loop", "record": "belongs in a loop",
		"unit": "not one word", "reserved": "library's own", "aimless": "needs a direction", "turned": "direction lower before",
		"second": "cannot be the primary", "rate": "above zero", "early": "must come after", "error": "refused", "panic": "out of range",
		"outer": "outer suite", "break": "left early", "untimed": "timed nothing", "running": "Start without Stop", "order": "While is out of turn",
		"reading": "lacks Before or While", "idle": "returned while its window was open", "worker": "panic: in a worker",
		"unrun": "did not call Run", "option": "MinBatches(0)", "setup": "panic: in a suite",
	}
	cases, out := measure(t, "Misuse")
	tested := subject(t, "-test.run=Misuse", "-test.v")
	for name, message := range want {
		if c := cases[name]; c.Status != report.Failed || !strings.Contains(c.Message, message) {
			t.Errorf("%s: %s: %s", name, c.Status, c.Message)
		}
		expectText(t, tested, "--- FAIL: TestMisuse/"+name+" ", message)
	}
	expectValues(t, cases["sound"], map[string]float64{"ns/op": 1000})
	expectText(t, out, "two members named sound")
	expectText(t, tested, "--- PASS: TestMisuse/sound", "two members named sound")
	if expectText(t, cases["break"].Message, "subject_test.go:"); len(cases) != len(want)+1 {
		t.Errorf("%d cases", len(cases))
	}
}

func TestTagsAreInheritedAndFilter(t *testing.T) {
	const (
		plain  = "plain/v=1 [Tags] [all]"
		aside  = "deep_down/v=1/size=8/aside/domain=gpu [Tags deep_down/v=1/size=8] [perspective all slow]"
		gating = "deep_down/v=1/size=8/gating/path=a_b [Tags deep_down/v=1/size=8] [all slow]"
		probe  = "probe/v=1 [Tags] [diagnostic all]"
	)
	for filter, want := range map[string][]string{
		"": {aside, gating, plain, probe}, "measurement": {gating, plain}, "slow,diagnostic": {aside, gating, probe},
		"!slow": {plain, probe}, "slow,!perspective": {gating},
	} {
		t.Setenv("TARE_TAG", filter)
		for _, flag := range []string{"-test.v=false", "-test.v"} {
			cases, _ := measure(t, "Tags", flag)
			var got []string
			for name, c := range cases {
				got = append(got, fmt.Sprint(name, " ", c.Suites, c.Tags))
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Errorf("%q %s: %q", filter, flag, got)
			}
		}
		if out := subject(t, "-test.run=Tags", "-test.v"); strings.Count(out, "--- SKIP") != 4-len(want) {
			t.Errorf("%q: %s", filter, out)
		}
	}
}

func TestAProcessOfItsOwn(t *testing.T) {
	cases, _ := measure(t, "Isolated", "-word", "four", "-test.cpu=3")
	for _, name := range []string{"first", "first/again=true"} {
		expectValues(t, cases[name], map[string]float64{"visitors": 1, "letters": 4, "procs": 3})
	}
	expectText(t, cases["exit"].Message, "exit status 3", "last words")
	expectText(t, cases["quiet"].Message, "without a result")
	if len(cases) != 4 {
		t.Errorf("cases: %v", slices.Sorted(maps.Keys(cases)))
	}
	expectText(t, subject(t, "-test.run=Isolated", "-test.v"),
		"--- PASS: TestIsolated/first ", "--- FAIL: TestIsolated/exit", "--- FAIL: TestIsolated/quiet", "--- SKIP: TestIsolated/skip", "no GPU", "--- PASS: TestIsolated/first/again=true")
}

func TestRetainedMemory(t *testing.T) {
	cases, _ := measure(t, "Memory")
	for _, size := range []float64{16, 1000, 4096, 1 << 16, 1_000_000, 1 << 24} {
		c := cases[fmt.Sprintf("bytes/size=%.0f", size)]
		for _, unit := range []string{"retained-B", "freed-B"} {
			if got := value(c, unit); !(math.Abs(got-size) <= max(64, size/100)) {
				t.Errorf("%s: %v %s %s", c.Name, got, unit, c.Message)
			}
		}
	}
	expectValues(t, cases["leak"], map[string]float64{"leak-B/op": 128, "retained-B": 128, "freed-B": 0})
	expectValues(t, cases["input"], map[string]float64{"retained-B": 4096})
	expectText(t, cases["forbidden"].Message, "leaks 128 bytes")
}

func TestLimits(t *testing.T) {
	cases, _ := measure(t, "Limits")
	expectValues(t, cases["steady"], map[string]float64{"batches": 5, "turn": 3, "size": 60_000, "ns/op": 1000})
	expectValues(t, cases["many"], map[string]float64{"batches": 9, "size": 1_000_000})
	expectValues(t, cases["late"], map[string]float64{"batches": 4, "ns/op": 1500})
	expectText(t, cases["deaf"].Message, "ignore the batch's size")
	counted, _ := measure(t, "Limits", "-test.benchtime=10x")
	for _, c := range []report.Case{cases["lost"], counted["lost"]} {
		expectText(t, c.Message, "loss was never a finite number")
	}
	if out := subject(t, "-test.run=^$", "-test.bench=Limits/parallel", "-test.cpu=1,2", "-test.count=2"); strings.Count(out, " 1000 ns/op") != 2 {
		t.Errorf("a skipped benchmark has a result:\n%s", out)
	}
}

func TestConcurrentRoles(t *testing.T) {
	cases, out := measure(t, "Concurrent", "-test.benchtime=1x")
	c := cases["pipe"]
	// Each item is one operation of each role, but for those that the window's end cuts short.
	slack := 16 / float64(c.Metrics[0].Samples.Iterations[0])
	for what, ratio := range map[string]float64{
		"roles":    value(c, "senders-ops/s") / value(c, "receivers-ops/s"),
		"combined": (value(c, "senders-ops/s") + value(c, "receivers-ops/s")) / value(c, "ops/s"),
		"time":     value(c, "ns/op") * value(c, "ops/s") / 1e9,
		"count":    value(c, "receivers-items/op") / 2,
		"counts":   value(c, "items/op"),
	} {
		if !(math.Abs(ratio-1) < 0.002+slack) {
			t.Errorf("%s: %v\n%s", what, ratio, out)
		}
	}
}

func TestCountersAreRealOrExplained(t *testing.T) {
	cases, out := measure(t, "Counters", "-test.benchtime=200x")
	_, note, _ := strings.Cut(out, "absent counters: ")
	for _, name := range strings.Fields("cycles instructions branches branch-misses cache-references cache-misses L1i-misses frontend-stalls backend-stalls task-clock-ns page-faults context-switches migrations") {
		if absent := math.IsNaN(value(cases["faults"], name+"/op")); absent != strings.Contains(note, name) {
			t.Errorf("%s:\n%s", name, out)
		}
	}
	// A loop that maps and unmaps 100 pages cannot do with fewer.
	if n := value(cases["faults"], "instructions/op"); n < 1000 || n > 0 && !(value(cases["faults"], "counter-coverage-%") > 0) {
		t.Error(out)
	} else if math.IsNaN(n) {
		t.Log("this machine has no hardware counters")
	}
	faults := value(cases["faults"], "page-faults/op")
	// Every Linux has the software counters, but many allow them only to root, and few in a container.
	if math.IsNaN(faults) && (runtime.GOOS != "linux" || strings.Contains(note, "not allowed here")) {
		t.Skip("no software counters: " + note)
	}
	if !(faults >= 100 && faults < 101) || !(value(cases["faults"], "task-clock-ns/op") > 0) {
		t.Error(out)
	}
}

func TestItNeedsOnlyTheStandardLibrary(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}").Output()
	if got := strings.TrimSpace(string(out)); err != nil || got != "github.com/tare-bench/tare/bench" {
		t.Errorf("%v: %s", err, got)
	}
}
