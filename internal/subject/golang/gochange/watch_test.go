package gochange_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/golang/gochange"
	"github.com/tare-bench/tare/internal/testutil"
)

// Each edit lists the marks that the selected benchmarks meet, as "benchmark:site". A caller's mark is in brackets.
var marked = map[string]string{
	"m.go | return n + 1 | return n + 2":                       "Call:(scan) Call:next Paper:(scan)",
	"m.go | limit = 3 | limit = 4":                             "Constant:(BenchmarkConstant) Constant:limited",
	"m.go | []int{1, 2} | []int{1, 3}":                         "Variable:(BenchmarkVariable) Variable:second",
	"m.go | a, b int32 | a, b int64":                           "Layout:(BenchmarkLayout) Layout:draw",
	"m.go | i * i | i * i * i":                                 "Computed:(BenchmarkComputed) Computed:square start-up:squares",
	"m.go | return 21 | return 22":                             "Literal:BenchmarkLiteral Literal:hook",
	"m.go | return 31 | return 32":                             "Stored:BenchmarkStored Stored:init start-up:init",
	"page.txt | one | two":                                     "Embed:(BenchmarkEmbed) Embed:page",
	"m.go | return x // same | return *&x":                     "Generic:(BenchmarkGeneric) Generic:same",
	"m.go | return 41 | return 42":                             "NoSplit:(BenchmarkNoSplit) NoSplit:aroundTight",
	"bom.go | return 51 | return 52":                           "Odd:(BenchmarkOdd) Odd:odd",
	"m.go | return 61 | return 62":                             "Escape:(lend)",
	"m.go | Area() int { return 4 } | Area() int { return 5 }": "Interface:Square.Area",
	"vendor/dep/d.go | return 1 | return 2":                    "Dependency:(useDep) Dependency:dep.Get",
	// None of these methods ever runs, but an assertion or a promotion depends on it.
	"m.go | func (Plain) Fast() {} | ":                                      "Assert:(BenchmarkAssert) Assert:plain",
	"m.go | func (Plain) Fast() {} | func (*Plain) Fast() {}":               "Assert:(BenchmarkAssert) Assert:plain",
	"m.go | type Bare struct{} | type Bare struct{}\nfunc (Bare) Fast() {}": "Gain:(BenchmarkGain) Gain:bare",
	"m.go | type unit = int | type unit = int64":                            "Assert:(BenchmarkAssert) Assert:plain",
	"m.go | func (Outer) Size() int { return 2 } | ":                        "Promote:(BenchmarkPromote) Promote:size",
	"m.go | func min(a, b int) int { return a } | ":                         "Shadow:(BenchmarkShadow) Shadow:least",
}

func TestMarksFire(t *testing.T) {
	m := newModule(t, "marks.txtar")
	for edit, want := range marked {
		effects, root := m.analyse(t, "", edit)
		if got := metMarks(t, root, effects); got != want {
			t.Errorf("%q meets %q, want %q", edit, got, want)
		}
	}
}

func TestMarksForADependencyOutsideTheCopy(t *testing.T) {
	m := newModule(t, "marks.txtar")
	m.files["go.mod"] += "replace dep => ../dep\n"
	m.files["../dep/go.mod"] = "module dep\n"
	m.files["../dep/d.go"] = m.files["vendor/dep/d.go"]
	delete(m.files, "vendor/dep/d.go")
	delete(m.files, "vendor/modules.txt")
	effects, root := m.analyse(t, "", "../dep/d.go | return 1 | return 2")
	if got, want := metMarks(t, root, effects), "Dependency:(BenchmarkDependency) Dependency:useDep"; got != want {
		t.Errorf("it meets %q, want %q", got, want)
	}
	effects, _ = m.analyse(t, "", "../dep/d.go | count++ | count--")
	if e := effects["BenchmarkCall"]; !e.StartUp {
		t.Errorf("its init has the effect %+v", e)
	}
}

func TestMarksForAssembly(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the assembly is for amd64")
	}
	m := newModule(t, "marks.txtar")
	const assembly = "m.go | func fast() int { return 0 } | func fast() int" +
		" && m_amd64.s |  | TEXT ·fast(SB),4,$0-8\nMOVQ $1, ret+0(FP)\nRET\n"
	effects, root := m.analyse(t, assembly, "m_amd64.s | $1 | $2")
	if got, want := metMarks(t, root, effects), "Assembly:(BenchmarkAssembly) Assembly:useFast"; got != want {
		t.Errorf("assembly meets %q, want %q", got, want)
	}
}

// A worker or closure that the setup has made must show each time that it runs.
func TestMarksRepeat(t *testing.T) {
	m := newModule(t, "marks.txtar")
	effects, root := m.analyse(t, "", "m.go | total := 0 | total := 1")
	const entry, closure, loop, jumps = 1, 1, 3, 2
	if got := strings.Count(runMarked(t, root, effects["BenchmarkWorker"].Watch, "Worker"), "mark changed"); got != entry+closure+loop+jumps {
		t.Errorf("%d marks fired", got)
	}
}

func TestWhatRunningCannotClear(t *testing.T) {
	const blind, startUp, watched, data = "blind", "start-up", "watched", "data"
	const cgo = "c.go |  | package m\nimport \"C\"\n"
	const reads = "m_test.go | scan(1) | os.ReadFile(\"in.txt\") && in.txt |  | 1"
	const spawns = "m_test.go | scan(1) | exec.Command(\"cat\", \"in.txt\") && m_test.go | \"os\" | \"os\"; \"os/exec\" && in.txt |  | 1"
	m := newModule(t, "marks.txtar")
	for _, c := range []struct{ before, edit, want string }{
		{"", "m.go | return n + 1 | return n + 2", watched},
		{"", "m_test.go | scan(1) | scan(2)", blind},
		{"", "m.go | return n + 1 | return nothing", blind},
		{"", "m_test.go | package m | //go:debug panicnil=1\npackage m", blind},
		{"default.pgo |  | one", "m.go | return n + 1 | return n + 2", blind},
		{"l.go |  | package m\nimport _ \"unsafe\"\n//go:linkname now runtime.nanotime\nfunc now() int64", "m.go | n + 1 | n + 2", blind},
		{cgo, "m.go | return n + 1 | return n + 2", blind},
		{"", "m.go | import ( | import (\n_ \"image/png\"", startUp},
		{"", "m.go | note(1) | note(2)", startUp},
		{"", "m.go | note(1) | 1", startUp},
		{"", "m.go | var noted = note(1) | ", startUp},
		{"", "vendor/dep/d.go | func init() { count++ } | ", startUp},
		{reads, "in.txt | 1 | 2", data},
		{spawns, "in.txt | 1 | 2", watched},
	} {
		t.Run(c.want, func(t *testing.T) {
			if c.before == cgo {
				testutil.NeedCgo(t)
			}
			effects, root := m.analyse(t, c.before, c.edit)
			e, got := effects["BenchmarkCall"], watched
			switch {
			case e.Reason == "":
				got = "unaffected"
			case e.Watch == nil:
				got = blind
			case e.StartUp:
				got = startUp
			case !e.Late && e.Watch.Files.Touches(filepath.Join(root, "in.txt"), true):
				got = data
			}
			if got != c.want {
				t.Errorf("%q after %q is %s, want %s: %s", c.edit, c.before, got, c.want, e.Reason)
			}
		})
	}
}

// metMarks runs all benchmarks, and fails if one that was not selected meets changed code.
func metMarks(t *testing.T, root string, effects map[string]gochange.Effect) string {
	var watch *gochange.Watch
	for name, e := range effects {
		if e.Reason != "" && e.Watch == nil {
			t.Fatalf("%s has no watch: %s", name, e.Reason)
		} else if e.Reason != "" {
			watch = e.Watch
		}
	}
	if watch == nil {
		return ""
	}
	var met []string
	running := "start-up"
	for line := range strings.Lines(runMarked(t, root, watch, ".")) {
		fields := strings.Fields(line)
		if len(fields) == 1 && strings.HasPrefix(line, "Benchmark") {
			running = strings.TrimPrefix(fields[0], "Benchmark")
		}
		if len(fields) != 3 || fields[0] != "mark" {
			continue
		}
		number, _ := strconv.Atoi(fields[2])
		site := strings.TrimPrefix(watch.Sites[number], "m.")
		if fields[1] == "caller" {
			site = "(" + site + ")"
		}
		if running != "start-up" && effects["Benchmark"+running].Reason == "" {
			t.Errorf("%s meets %s, but is not selected", running, site)
		}
		met = append(met, running+":"+site)
	}
	slices.Sort(met)
	return strings.Join(slices.Compact(met), " ")
}

const markFunctions = `package testing

import "fmt"

func TareChanged(site int) { fmt.Println("mark changed", site) }
func TareCaller(site int)  { fmt.Println("mark caller", site) }
`

func runMarked(t *testing.T, root string, watch *gochange.Watch, pattern string) string {
	goCommand := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Env = root, environment()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
		return string(out)
	}
	dir, replace := t.TempDir(), map[string]string{}
	add := func(path, text string) {
		replace[path] = filepath.Join(dir, fmt.Sprint(len(replace), ".go"))
		writeFile(t, replace[path], text)
	}
	add(filepath.Join(strings.TrimSpace(goCommand("env", "GOROOT")), "src", "testing", "marks.go"), markFunctions)
	for path, text := range watch.Sources {
		original, err := os.ReadFile(path)
		if err != nil || strings.Count(text, "\n") != strings.Count(string(original), "\n") {
			t.Errorf("%s does not keep its lines: %v", path, err)
		}
		add(path, text)
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": replace})
	writeFile(t, filepath.Join(dir, "overlay.json"), string(overlay))
	return goCommand("test", "-overlay="+filepath.Join(dir, "overlay.json"), "-vet=off", "-v", "-bench="+pattern, "-benchtime=1x")
}
