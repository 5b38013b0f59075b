package testrun

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

const fixtures = "../../../builds/testdata/derive/"

func fixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(fixtures + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func readText(t *testing.T, text string, env ...string) ([]Case, []string) {
	t.Helper()
	cases, warnings, err := Read(strings.NewReader(text), env, "-")
	if err != nil {
		t.Fatal(err)
	}
	return cases, warnings
}

// outline has a line for each case: its status, and how each attempt ended.
func outline(cases []Case) string {
	var lines []string
	for _, c := range cases {
		line := fmt.Sprintf("%s %s: %s", strings.TrimPrefix(c.Item, "example.org/m/"), c.Name, c.Status)
		for _, a := range c.Attempts {
			if len(c.Attempts) > 1 || a.Kind != "" {
				line += " " + cmp.Or(a.Kind, a.Status)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, cases []Case, want string) {
	t.Helper()
	if got, want := strings.TrimSpace(outline(cases)), strings.TrimSpace(strings.ReplaceAll(want, "\t", "")); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func firstAttempt(t *testing.T, cases []Case, name string) *Attempt {
	t.Helper()
	i := slices.IndexFunc(cases, func(c Case) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("no %s among:\n%s", name, outline(cases))
	}
	return cases[i].Attempts[0]
}

// events writes lines of "ACTION [TEST [OUTPUT]]" as the stream of a package p. The test "-" is none.
func events(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		words := append(strings.SplitN(line, " ", 3), "", "")
		fmt.Fprintf(&text, `{"Action":%q,"Package":"p","Test":%q,"Output":%q,"Elapsed":0.25}`+"\n", words[0], strings.TrimPrefix(words[1], "-"), words[2])
	}
	return text.String()
}

func TestRealProducers(t *testing.T) {
	for name, want := range map[string]string{
		"tests.jsonl": `
			broken (package): fail build
			empty (package): skip
			exits (package): pass
			exits TestExit: fail incomplete
			good (package): pass
			good TestParallel: pass
			good TestParallel/a_b: pass
			good TestParallel/a_b#01: pass
			good TestPass: pass
			good TestSkip: skip
			goroutine (package): pass
			goroutine TestGoroutine: fail panic
			mixed (package): pass
			mixed TestFlaky: fail failure
			mixed TestTable: fail failure
			mixed TestTable/bad: fail failure
			mixed TestTable/good: pass
			panics (package): pass
			panics TestPanic: fail panic
			panics TestPanic/inner: fail panic
			teardown (package): fail package
			teardown TestFine: pass
			timeout (package): pass
			timeout TestHang: fail timeout
			timeout TestQuick: pass`,
		"bench.jsonl": `
			bench (package): pass
			bench BenchmarkPlain cpu=1: pass
			bench BenchmarkPlain cpu=2: pass
			bench BenchmarkSizes/size-8 cpu=1: pass
			bench BenchmarkSizes/size-8 cpu=2: pass
			bench BenchmarkSizes/skipped cpu=1: skip
			bench BenchmarkSizes/skipped cpu=2: skip
			benchbad (package): pass
			benchbad BenchmarkFails cpu=1: fail failure
			benchbad BenchmarkFails cpu=2: fail failure
			benchbad BenchmarkParent: fail failure
			benchbad BenchmarkParent/fails cpu=1: fail failure
			benchbad BenchmarkParent/fails cpu=2: fail failure
			benchbad BenchmarkParent/fine cpu=1: pass
			benchbad BenchmarkParent/fine cpu=2: pass
			benchpanic (package): pass
			benchpanic BenchmarkFine cpu=1: pass
			benchpanic BenchmarkFine cpu=2: pass
			benchpanic BenchmarkPanics cpu=1: fail panic
			benchpanic BenchmarkPanics cpu=2: fail panic`,
		"bench.txt": `
			bench (package): pass
			bench BenchmarkPlain cpu=1: pass
			bench BenchmarkPlain cpu=2: pass
			bench BenchmarkSizes/size-8 cpu=1: pass
			bench BenchmarkSizes/size-8 cpu=2: pass
			benchbad (package): pass
			benchbad BenchmarkFails cpu=1: fail failure
			benchbad BenchmarkFails cpu=2: fail failure
			benchbad BenchmarkParent/fails cpu=1: fail failure
			benchbad BenchmarkParent/fails cpu=2: fail failure
			benchbad BenchmarkParent/fine cpu=1: pass
			benchbad BenchmarkParent/fine cpu=2: pass
			benchpanic (package): fail panic
			benchpanic BenchmarkFine cpu=1: pass
			benchpanic BenchmarkFine cpu=2: pass
			benchpanic BenchmarkPanics cpu=1: fail panic
			benchpanic BenchmarkPanics cpu=2: fail panic`,
		"gotestsum.xml": `
			broken TestMain: fail failure
			exits TestExit: fail failure
			good TestParallel: pass
			good TestParallel/a_b: pass
			good TestParallel/a_b#01: pass
			good TestPass: pass
			good TestSkip: skip
			goroutine TestGoroutine: fail failure
			mixed TestFlaky: fail failure
			mixed TestTable: fail failure
			mixed TestTable/bad: fail failure
			mixed TestTable/good: pass
			panics TestPanic: fail failure
			panics TestPanic/inner: fail failure
			teardown TestFine: pass
			teardown TestMain: fail failure
			timeout TestHang: fail failure
			timeout TestMain: fail failure
			timeout TestQuick: pass`,
		"pytest.xml": `
			pytest test_import: fail error
			test_shop test_price[1]: pass
			test_shop test_price[2]: fail failure
			test_shop.TestCart test_known: skip
			test_shop.TestCart test_print: skip
			test_shop.TestCart test_twice: fail failure error`,
		"surefire-reports": `
			shop.CartTest fails: fail failure failure
			shop.CartTest flaky: pass failure pass
			shop.CartTest ignored: skip
			shop.CartTest passes: pass
			shop.CartTest throwsUp: fail error error`,
	} {
		t.Run(name, func(t *testing.T) {
			cases, warnings, err := Read(nil, nil, fixtures+name)
			if err != nil || len(warnings) > 0 {
				t.Fatal(err, warnings)
			}
			expect(t, cases, want)
		})
	}
}

func TestMessagesSayWhy(t *testing.T) {
	cases, _ := readText(t, fixture(t, "tests.jsonl"))
	for name, want := range map[string]string{
		packageCase: "undefined: missing", "TestSkip": "needs a printer", "TestTable/bad": "got 1, want <2>",
		"TestPanic/inner": "panic: boom", "TestGoroutine": "panic: elsewhere", "TestHang": "timed out after 2s",
	} {
		if got := firstAttempt(t, cases, name).Message; !strings.Contains(got, want) || strings.Contains(got, "=== RUN") {
			t.Errorf("%s says %q", name, got)
		}
	}
}

func TestMessagesAreBoundedAndHoldNoSecret(t *testing.T) {
	long := "head hunter2hunter2 " + strings.Repeat("é", 100_000) + " tail"
	goCases, _ := readText(t, events("run T", "output T "+long, "fail T", "fail"), "API_TOKEN=hunter2hunter2")
	xmlCases, _ := readText(t, `<testsuite><testcase name="T"><failure>`+long+`</failure></testcase></testsuite>`, "API_TOKEN=hunter2hunter2")
	for _, got := range []string{firstAttempt(t, goCases, "T").Message, firstAttempt(t, xmlCases, "T").Asserts[0]} {
		if len(got) > 4096 || !utf8.ValidString(got) || !strings.HasPrefix(got, "head") || !strings.HasSuffix(got, "tail") || strings.Contains(got, "hunter2") {
			t.Errorf("%d bytes: %.60q", len(got), got)
		}
	}
}

func TestOddRuns(t *testing.T) {
	passing := events("start", "run T", "pass T", "pass")
	for name, c := range map[string]struct{ text, want, warning string }{
		"repeats":             {events("run T", "fail T", "run T", "pass T", "run U", "skip U", "run U", "pass U", "fail"), "p (package): pass\np T: fail failure pass\np U: pass skip pass", ""},
		"cut off":             {events("run T", "pass T", "run U"), "p (package): fail incomplete\np T: pass\np U: fail incomplete", "breaks off"},
		"cut off, run again":  {events("start", "run T") + passing, "p (package): fail incomplete pass\np T: fail incomplete pass", "breaks off"},
		"damaged event":       {passing + `{"Action":"fa` + "\n", "(stream) (package): fail incomplete\np (package): pass\np T: pass", ":5: an event is cut off"},
		"unknown action":      {events("dance T") + passing, "p (package): pass\np T: pass", ":1: passed over"},
		"old build failure":   {"# q\nq.go:1: bad\nFAIL\tq [build failed]\n" + passing, "p (package): pass\np T: pass\nq (package): fail build", "passed over"},
		"panic as mere words": {events("run T", "output T panic: no\n", "fail T", "output - FAIL\n", "fail"), "p (package): pass\np T: fail failure", ""},
		"panic after a name":  {events("run BenchmarkB", "output BenchmarkB BenchmarkB-2 \t", "output BenchmarkB panic: x\n", "fail"), "p (package): fail panic\np BenchmarkB: fail panic", ""},
		"nested suites":       {`<testsuites><testsuite name="a"><testcase name="x"/><testsuite name="b"><testcase name="y"/></testsuite></testsuite><testcase name="z"/></testsuites>`, "(root) z: pass\na x: pass\na/b y: pass", ""},
		"text after XML":      {`<testsuite name="a"><testcase name="x"/></testsuite>` + "\nBenchmarkB 1 2 ns/op\n", "a x: pass", ":2: passed over a line outside"},
		"suite's own error":   {`<testsuite name="a"><error message="no database"/></testsuite>`, "a (suite): fail error", ""},
		"interrupted pytest":  {`<testsuite name="a"><testcase time="0"/></testsuite>`, "a (unnamed): fail incomplete", ""},
		"status attribute":    {`<testsuite name="a"><testcase name="x" status="notrun"/><testcase name="y" status="fail"/></testsuite>`, "a x: skip\na y: fail failure", ""},
		"declared, controls":  {`<?xml version="1.1" encoding="ISO-8859-1"?><testsuite name="a"><testcase name="grün&#1;"/></testsuite>`, "a grün\ufffd: pass", ""},
	} {
		t.Run(name, func(t *testing.T) {
			cases, warnings := readText(t, c.text)
			expect(t, cases, c.want)
			if got := strings.Join(warnings, "\n"); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("warnings: %q", got)
			}
		})
	}
}

func TestOnlyNamesMustBeText(t *testing.T) {
	const inXML = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<testsuite name='p'>\n" +
		"<testcase name='%s'>\n<system-out>%s</system-out></testcase></testsuite>"
	const inEvents = "\n\n" + `{"Action":"run","Package":"p","Test":"%s"}` + "\n%s\n"
	for _, layout := range []string{inXML, inEvents} {
		cases, _ := readText(t, fmt.Sprintf(layout, "grün", "\xfc"))
		firstAttempt(t, cases, "grün")
		// Go gives such a name to the subtest for an invalid string.
		cases, _ = readText(t, fmt.Sprintf(layout, "\ufffd", ""))
		firstAttempt(t, cases, "\ufffd")

		r := &reader{run: run{seen: map[[3]string]struct{}{}}}
		r.meter = &meter{run: &r.run, tally: limit.NewTally()}
		_, err := r.newScan("f").read(strings.NewReader(fmt.Sprintf(layout, "gr\xfcn", "")))
		if want := "f:3: \"gr\ufffdn\" is not valid text; save the file as UTF-8"; fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTimes(t *testing.T) {
	for text, want := range map[string]float64{"0.25": 0.25, " 2 ": 2, "1,234.5": 1234.5, "1e-3": 0.001, "0": 0} {
		if got := new(run).elapsed(text); !reflect.DeepEqual(got, []Figure{{Name: "elapsed", Unit: "s", Value: want}}) {
			t.Errorf("%q gives %v", text, got)
		}
	}
	for text, warnings := range map[string]int{"": 0, "-0.000000": 0, "0,5": 1, "0,500": 1, "NaN": 1, "Inf": 1, "1e999": 1, "0x1p2": 1} {
		var r run
		if got := append(r.elapsed(text), r.elapsed(text)...); got != nil || len(r.warnings) != warnings {
			t.Errorf("%q gives %v, %q", text, got, r.warnings)
		}
	}
	for text, want := range map[string]int{"output - ok  \tp\t0.3s\n": 1, "output - ok  \tp\t(cached)\n": 0} {
		cases, _ := readText(t, events("run T", "pass T", text, "pass"))
		if got := firstAttempt(t, cases, "T").Figures; len(got) != want {
			t.Errorf("%q leaves %v", text, got)
		}
	}
}

func TestBenchmarkFigures(t *testing.T) {
	lines := []string{"BenchmarkA-4 \t10\t 1 ns/op\n", "BenchmarkA-4 \t10\t 9 ns/op\n", "BenchmarkA-4 \t10\t 2 ns/op\n"}
	for text, want := range map[string]string{
		events("run BenchmarkA", "output BenchmarkA "+lines[0][:14], "output BenchmarkA "+lines[0][14:], "output - "+lines[1], "output - "+lines[2], "output - PASS\n", "pass"): "[{time ns/op 1 []} {time ns/op 9 []} {time ns/op 2 []} {time ns/op 0 [1 9 2]}]",
		strings.Join(lines, ""): "[{time ns/op 2 []} {time ns/op 0 [1 9 2]}]",
	} {
		cases, _ := readText(t, text)
		if got := fmt.Sprint(firstAttempt(t, cases, "BenchmarkA").Figures); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestExpandKeepsAHistogramsShape(t *testing.T) {
	if got := expand([]weighted{{7, 2}, {3, 1}}); !slices.Equal(got, []float64{7, 7, 3}) {
		t.Errorf("got %v", got)
	}
	if got := expand([]weighted{{7, 1e9}, {3, 3e9}}); len(got) != 1000 || slices.Index(got, 7) != 750 {
		t.Errorf("%d values, the first 7 at %d", len(got), slices.Index(got, 7))
	}
}

func TestSavedFormsGiveTheSameCases(t *testing.T) {
	eachLine := func(text, before, after string) string {
		return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
	}
	for _, name := range []string{"tests.jsonl", "bench.jsonl", "pytest.xml", "gotestsum.xml", "surefire-reports/TEST-shop.CartTest.xml"} {
		text := fixture(t, name)
		want, _ := readText(t, text)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		if _, writeErr := w.Write([]byte(text)); errors.Join(err, writeErr, w.Close()) != nil {
			t.Fatal(err, writeErr)
		}
		for form, saved := range map[string]string{
			"BOM": "\ufeff" + text, "UTF-16": wide, "gzip": packed.String(), "CRLF": eachLine(text, "", "\r"),
			"colour": eachLine(text, "\x1b[32m", "\x1b[0m"), "timestamps": eachLine(text, "2026-01-02T03:04:05.6789012Z ", ""),
			"log": "$ make test\n" + text + "\nJob done\n", "quoted times": regexp.MustCompile(`("Elapsed":)([\d.]+)`).ReplaceAllString(text, `$1"$2"`),
		} {
			if got, _ := readText(t, saved); !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s:\n%s", name, form, outline(got))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "it is empty",
		"hello\n":                "nor is there any go test -json or JUnit XML",
		"ok  \tp\t0.1s\n":        "run go test -json",
		events("start", "pass"):  "no test or benchmark was run",
		"<testsuite>\n<testcase": ":2: the XML breaks off",
		"<testsuite>\n\n</b>":    ":3: element <testsuite> closed by </b>",

		strings.Repeat("<testsuite>", 300): "200",
	} {
		if _, _, err := Read(strings.NewReader(text), nil, "-"); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, report.ErrIO) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	save("deep/er/a.xml", `<testsuite name="a"><testcase name="x"/></testsuite>`)
	save("bench.txt", "BenchmarkA 10 5 ns/op\n")
	save("notes.txt", "hello\n")
	cases, warnings, err := Read(nil, nil, dir, filepath.Join(dir, "deep/er/a.xml"))
	if err != nil || len(warnings) != 2 || !strings.Contains(warnings[0], "notes.txt") || !strings.Contains(warnings[1], "named twice") {
		t.Fatal(err, warnings)
	}
	expect(t, cases, "(root) BenchmarkA: pass\na x: pass")

	save("b.xml", "")
	if _, _, err := Read(nil, nil, dir); err == nil || !strings.Contains(err.Error(), "b.xml: it is empty") {
		t.Errorf("an empty report: %v", err)
	}
}
