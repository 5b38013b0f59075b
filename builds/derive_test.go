package builds_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/report"
)

var producedFiles = []string{"tests.jsonl", "bench.jsonl", "bench.txt", "gotestsum.xml", "pytest.xml", "surefire-reports/TEST-shop.CartTest.xml"}

func producedText(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/derive/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func deriveText(text string) (*builds.Cube, error) {
	cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: "b", Stdin: strings.NewReader(text)}, "-")
	return cube, err
}

// derivedBytes returns a cube's file, which ReadCube must accept.
func derivedBytes(t *testing.T, cube *builds.Cube) []byte {
	t.Helper()
	var text bytes.Buffer
	path := filepath.Join(t.TempDir(), "b.cube.json")
	if err := errors.Join(builds.Write(&text, cube), os.WriteFile(path, text.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := builds.ReadCube(path); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestDeriveHashesAndCounts(t *testing.T) {
	cube, err := deriveText(`<testsuite name="s"><testcase name="b&lt;"><failure/><failure/></testcase><testcase name="a"/>
		<testcase classname="c" name="a"><skipped/></testcase></testsuite>`)
	if err != nil {
		t.Fatal(err)
	}
	for got, text := range map[string]string{cube.Build.InventorySHA256: `[["c","a"],["s","a"],["s","b<"]]`, cube.Build.SuiteSHA256: `["c","s"]`} {
		if got != fmt.Sprintf("%x", sha256.Sum256([]byte(text))) {
			t.Errorf("%s is not the hash of %s", got, text)
		}
	}
	if want := (builds.CubeMeasures{CasePass: 1, CaseFail: 1, CaseSkip: 1, ActionFail: 1, AssertFail: 2}); cube.Measures != want {
		t.Errorf("measures: %+v", cube.Measures)
	}
	if want := []builds.Assert{{Case: "c3", Status: builds.Fail}, {Case: "c3", Index: 1, Status: builds.Fail}}; !slices.Equal(cube.Facts.Asserts, want) {
		t.Errorf("asserts: %+v", cube.Facts.Asserts)
	}
}

func TestDeriveRepeatsItsBytes(t *testing.T) {
	var first []byte
	for range 5 {
		cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: "b", Meta: map[string]string{"a": "1", "b": "2"}}, "testdata/derive")
		if err != nil {
			t.Fatal(err)
		}
		if got := derivedBytes(t, cube); first == nil {
			first = got
		} else if !bytes.Equal(got, first) {
			t.Fatal("two runs differ")
		}
	}
}

// The expected medians were computed without tare's readers.
func TestDeriveKeepsEveryHarnessesMedians(t *testing.T) {
	const dir = "../format/testdata/real/"
	var files []struct {
		File     string
		Expected struct {
			Failed int
			Values []struct {
				Name, Unit string
				Median     float64
			}
		}
	}
	data, err := os.ReadFile(dir + "expected.json")
	if err := errors.Join(err, json.Unmarshal(data, &files)); err != nil || len(files) == 0 {
		t.Fatal(err)
	}
	for _, file := range files {
		cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: "b"}, dir+file.File)
		if err != nil {
			t.Fatal(err)
		}
		if derivedBytes(t, cube); (cube.Measures.CaseFail > 0) != (file.Expected.Failed > 0) {
			t.Errorf("%s: %+v", file.File, cube.Measures)
		}
		for _, want := range file.Expected.Values {
			if !slices.ContainsFunc(cube.Facts.Telemetry, func(row builds.Telemetry) bool {
				return row.Unit == want.Unit && row.Value != nil && math.Abs(*row.Value-want.Median) <= 1e-6*want.Median
			}) {
				t.Errorf("%s has no scalar for %+v", file.File, want)
			}
		}
	}
}

func TestDeriveGivesEachForkAVector(t *testing.T) {
	cube, _, err := builds.Derive(builds.DeriveOptions{BuildID: "b"}, "../format/testdata/real/jmh/modes-gc.json")
	if err != nil {
		t.Fatal(err)
	}
	var sizes []int
	for _, row := range cube.Facts.Telemetry {
		if first := cube.Facts.Telemetry[0]; row.Case == first.Case && row.Name == first.Name {
			sizes = append(sizes, len(row.Values))
		}
	}
	if !slices.Equal(sizes, []int{0, 3, 3}) {
		t.Errorf("two forks of three iterations gave rows of %v values", sizes)
	}
}

func TestDeriveRefusals(t *testing.T) {
	const good = "testdata/derive/pytest.xml"
	for _, c := range []struct {
		opts  builds.DeriveOptions
		paths []string
		code  string
		class error
	}{
		{builds.DeriveOptions{BuildID: " "}, []string{good}, "missing_build_id", report.ErrStructure},
		{builds.DeriveOptions{BuildID: "\xff"}, []string{good}, "invalid_build_meta", report.ErrStructure},
		{builds.DeriveOptions{BuildID: "b", ReportMode: "silver"}, []string{good}, "invalid_build_meta", report.ErrStructure},
		{builds.DeriveOptions{BuildID: "b", Meta: map[string]string{"": "x"}}, []string{good}, "invalid_build_meta", report.ErrStructure},
		{builds.DeriveOptions{BuildID: "b"}, nil, "invalid_usage", report.ErrStructure},
		{builds.DeriveOptions{BuildID: "b"}, []string{good, "absent.xml"}, "io_error", report.ErrIO},
		{builds.DeriveOptions{BuildID: "b", Stdin: strings.NewReader("<testsuite>")}, []string{good, "-"}, "invalid_report_shape", report.ErrSyntax},
	} {
		cube, _, err := builds.Derive(c.opts, c.paths...)
		if refusal, ok := errors.AsType[*builds.Error](err); cube != nil || !ok || refusal.Code != c.code || !errors.Is(err, c.class) {
			t.Errorf("%+v, %v: %#v", c.opts, c.paths, err)
		}
	}
}

// endsEveryPackage reports whether text is whole events, and each package in them has ended well.
func endsEveryPackage(text string) bool {
	ended := map[string]bool{}
	for line := range strings.Lines(text) {
		var event struct{ Action, Package, Test string }
		if json.Unmarshal([]byte(line), &event) != nil {
			return false
		}
		ended[event.Package] = event.Test == "" && (event.Action == "pass" || event.Action == "skip")
	}
	for _, well := range ended {
		if !well {
			return false
		}
	}
	return true
}

// cutStreams has the real streams, and each package's part alone, so that no earlier failure hides a false pass.
func cutStreams(t *testing.T) (streams []string) {
	for _, name := range []string{"tests.jsonl", "bench.jsonl"} {
		text := producedText(t, name)
		streams = append(streams, text)
		places := map[string]int{}
		for line := range strings.Lines(text) {
			_, rest, _ := strings.Cut(line, "example.org/m/")
			pkg := rest[:strings.IndexAny(rest, `". `)]
			if places[pkg] == 0 {
				places[pkg], streams = len(streams), append(streams, "")
			}
			streams[places[pkg]] += line
		}
	}
	return streams
}

// cutPoints has the places around each of the marks, and a seeded choice of others.
func cutPoints(random *rand.Rand, text string, marks string) (points []int) {
	for i := range len(text) {
		if strings.IndexByte(marks, text[i]) >= 0 {
			points = append(points, i, i+1, min(i+2, len(text)))
		} else if random.IntN(100) == 0 {
			points = append(points, i)
		}
	}
	if testing.Short() {
		return slices.DeleteFunc(points, func(n int) bool { return n < len(text) && random.IntN(20) > 0 })
	}
	return points
}

func TestNoCutOffStreamPasses(t *testing.T) {
	random, passed := rand.New(rand.NewPCG(7, 1)), 0
	for _, text := range cutStreams(t) {
		for _, n := range cutPoints(random, text, "\n") {
			if cube, err := deriveText(text[:n]); err == nil && cube.Measures.CaseFail == 0 {
				if passed++; !endsEveryPackage(text[:n]) {
					t.Fatalf("this passes:\n%s", text[:n])
				}
			}
		}
	}
	if passed == 0 {
		t.Error("not even a whole package passes")
	}
}

func TestNoCutOffXMLIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 2))
	for _, name := range producedFiles {
		if text := strings.TrimSpace(producedText(t, name)); filepath.Ext(name) == ".xml" {
			for _, n := range cutPoints(random, text, ">") {
				if _, err := deriveText(text[:n]); (err == nil) != (n == len(text)) {
					t.Fatalf("%d of the %d bytes of %s: %v", n, len(text), name, err)
				}
			}
		}
	}
}

func TestNoCutOffBenchmarkTextPasses(t *testing.T) {
	text := producedText(t, "bench.txt")
	// Between these the first package has said PASS, and nothing of the next has come.
	from, to := strings.Index(text, "PASS\n")+len("PASS"), strings.Index(text, "--- FAIL")
	for _, n := range cutPoints(rand.New(rand.NewPCG(7, 3)), text, "-\n") {
		if cube, err := deriveText(text[:n]); err == nil && cube.Measures.CaseFail == 0 && (n < from || n > to) {
			t.Fatalf("this passes:\n%s", text[:n])
		}
	}
}

func FuzzDerive(f *testing.F) {
	for _, name := range producedFiles {
		f.Add(producedText(f, name))
	}
	for _, name := range []string{"node.xml", "playwright.xml", "vitest.xml", "ctest.xml", "dots.jsonl"} {
		f.Add(producedText(f, "../../../internal/input/testrun/testdata/"+name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		cube, err := deriveText(text)
		if _, refused := errors.AsType[*builds.Error](err); refused {
			return
		}
		again, againErr := deriveText(text)
		if err := errors.Join(err, againErr); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(derivedBytes(t, cube), derivedBytes(t, again)) {
			t.Error("two runs differ")
		}
	})
}
