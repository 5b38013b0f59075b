// Package cmake_test runs the CMake files with the real cmake and ctest.
package cmake_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

const token = "made-up-token"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A project is a copy of a CMake project, with a server that stands in for CDash.
type project struct {
	*testing.T
	source, build, tare string
	server              *httptest.Server

	mu       sync.Mutex
	received map[string][]byte
}

func newProject(t *testing.T, tare, source string) *project {
	root := filepath.Join(t.TempDir(), "a größe")
	for _, dir := range []string{"cmake", "examples/cmake"} {
		check(t, os.CopyFS(filepath.Join(root, dir), os.DirFS(filepath.Join("..", dir))))
	}
	p := &project{T: t, tare: tare, source: filepath.Join(root, source), build: filepath.Join(root, "build"), received: map[string][]byte{}}
	p.server = httptest.NewServer(http.HandlerFunc(p.receive))
	t.Cleanup(p.server.Close)
	return p
}

func (p *project) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Header.Get("Authorization") != "Bearer "+token || r.URL.Query().Get("project") != "demo" {
		http.Error(w, "refused", http.StatusForbidden)
		return
	}
	name := r.URL.Query().Get("FileName")
	p.mu.Lock()
	defer p.mu.Unlock()
	p.received[name[strings.LastIndex(name, "_")+1:]] = body
	_, _ = fmt.Fprint(w, "<cdash><status>OK</status><message></message><buildId>1</buildId></cdash>")
}

func (p *project) address() string { return p.server.URL + "/submit.php?project=demo" }

func (p *project) file(name string) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.received[name]
}

func (p *project) run(succeeds bool, program string, args ...string) string {
	p.Helper()
	cmd := exec.CommandContext(p.Context(), program, args...)
	cmd.Dir = p.source
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TARE_") || strings.HasPrefix(v, "CDASH_") })
	cmd.Env = append(cmd.Env, "no_proxy=*", "PROJECT_DASHBOARD="+p.address())
	cmd.Env = append(cmd.Env, testutil.GitEnv()...)
	if program == "ctest" {
		cmd.Env = append(cmd.Env, "CDASH_TOKEN="+token)
	}
	out, err := cmd.CombinedOutput()
	if (err == nil) != succeeds || bytes.Contains(out, []byte(token)) {
		p.Fatalf("%s %q: error %v, want success %v and no token in:\n%s", program, args, err, succeeds, out)
	}
	// CMake wraps its messages.
	return strings.Join(strings.Fields(string(out)), " ")
}

func (p *project) dashboard(succeeds bool, args ...string) string {
	p.Helper()
	p.mu.Lock()
	clear(p.received)
	p.mu.Unlock()
	return p.run(succeeds, "ctest", append([]string{
		"-VV", "-S", filepath.Join(p.build, "../cmake/TareDashboard.cmake"), "-DCTEST_SOURCE_DIRECTORY=.", "-DCTEST_BINARY_DIRECTORY=" + p.build,
		"-DTARE_CONFIGURE_OPTIONS=-DTARE_EXECUTABLE=" + p.tare, "-DCTEST_SUBMIT_RETRY_COUNT=0",
	}, args...)...)
}

func (p *project) refresh(succeeds bool) {
	p.Helper()
	p.run(succeeds, "cmake", "--build", p.build, "--target", "tare_baselines")
}

// A result is a test as the server received it.
type result struct {
	status, output string
	labels         []string
	numbers        map[string]float64
	texts          map[string]string
	images         int
}

func (p *project) submit(passes bool) result {
	p.Helper()
	log := p.dashboard(passes, "-DCTEST_SUBMIT_URL="+p.address())
	var site struct {
		Test struct {
			Status string   `xml:",attr"`
			Labels []string `xml:"Labels>Label"`
			Output struct {
				Compression string `xml:"compression,attr"`
				Text        string `xml:",chardata"`
			} `xml:"Results>Measurement>Value"`
			Measurements []struct {
				Type  string `xml:"type,attr"`
				Name  string `xml:"name,attr"`
				Value string
			} `xml:"Results>NamedMeasurement"`
		} `xml:"Testing>Test"`
	}
	if err := xml.Unmarshal(p.file("Test.xml"), &site); err != nil || p.file("Configure.xml") == nil || p.file("Build.xml") == nil {
		p.Fatalf("the server lacks a step (%v):\n%s", err, log)
	}
	decode := func(text string) io.Reader {
		return base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(strings.Fields(text), "")))
	}
	r := result{status: site.Test.Status, output: site.Test.Output.Text, labels: site.Test.Labels, numbers: map[string]float64{}, texts: map[string]string{}}
	if site.Test.Output.Compression != "" {
		packed, err := zlib.NewReader(decode(r.output))
		check(p.T, err)
		output, err := io.ReadAll(packed)
		check(p.T, err)
		r.output = string(output)
	}
	r.output = strings.Join(strings.Fields(r.output), " ")
	for _, m := range site.Test.Measurements {
		var err error
		switch m.Type {
		case "numeric/double":
			r.numbers[m.Name], err = strconv.ParseFloat(m.Value, 64)
		case "image/png":
			_, err = png.Decode(decode(m.Value))
			r.images++
		default:
			r.texts[m.Name] = m.Value
		}
		check(p.T, err)
	}
	if want := map[bool]string{true: "passed", false: "failed"}[passes]; r.status != want {
		p.Fatalf("the test has not %s: %+v", want, r)
	}
	return r
}

func (p *project) says(text, want string) {
	p.Helper()
	if !strings.Contains(text, want) {
		p.Errorf("want %q in: %s", want, text)
	}
}

func TestDashboard(t *testing.T) {
	testutil.Need(t, "cmake")
	testutil.Need(t, "ctest")
	testutil.Need(t, "ninja", "make")
	tare := filepath.Join(t.TempDir(), "tare.exe")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", tare, "../cmd/tare")
	build.Env = append(os.Environ(), testutil.GoEnv()...)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Run("made-up timings", func(t *testing.T) { madeUp(newProject(t, tare, "cmake/testdata/madeup")) })
	t.Run("example", func(t *testing.T) { example(newProject(t, tare, "examples/cmake")) })
}

func madeUp(p *project) {
	const name = `min<T> & "größe" executor=par`
	levels := func(lines string) { check(p.T, os.WriteFile(filepath.Join(p.source, "levels"), []byte(lines), 0o666)) }

	p.run(true, "git", "init", "-q")
	p.run(true, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-q", "--allow-empty", "-m", "first")
	p.says(p.submit(false).output, "Build the target madeup_baseline")
	p.says(string(p.file("Update.xml")), p.run(true, "git", "rev-parse", "HEAD"))
	// The first process is a warm-up, and must not count.
	levels("900\n100")
	p.refresh(true)
	r := p.submit(true)
	if r.images != 2 || r.numbers[name+": time (ns/op)"] != 100.5 || r.texts[name+": verdict"] != "same" || !slices.Equal(r.labels, []string{"perftest"}) {
		p.Errorf("unchanged: %+v", r)
	}
	p.says(r.output, "5+5 processes")

	levels("150")
	r = p.submit(false)
	if change := r.numbers[name+": time change (%)"]; r.images != 2 || change < 49 || change > 50 || r.numbers[name+": time in base (ns/op)"] != 100.5 {
		p.Errorf("slower: %+v", r)
	}
	p.says(r.texts["Completion Status"], "got worse (time ")

	// A busy spell lasts for one attempt.
	levels(strings.Repeat("150\n", 6) + "101")
	r = p.submit(true)
	if r.images != 2 || r.numbers[name+": time (ns/op)"] != 101.5 {
		p.Errorf("after a busy spell: %+v", r)
	}
	p.says(r.output, "Attempt 1 of 2")

	levels("150")
	p.refresh(true)
	for level, want := range map[string]string{"crash": "out of luck", "silent": "gave no results"} {
		levels("150\n150\n" + level)
		p.says(p.submit(false).output, want)
		p.refresh(false)
	}
	// The refreshes that failed have left the baseline as it was.
	levels("150")
	p.says(p.dashboard(true), "Nothing was submitted")
	if p.file("Test.xml") != nil {
		p.Error("results went to the address in CTestConfig.cmake")
	}
	p.says(p.dashboard(false, "-DCTEST_SUBMIT_URL="+p.server.URL+"/submit.php?project=other"), "These steps failed: Submit")

	check(p.T, os.WriteFile(filepath.Join(p.source, "CMakeLists.txt"), []byte("project("), 0o666))
	p.says(p.dashboard(false, "-DCTEST_SUBMIT_URL="+p.address()), "These steps failed: Configure")
	if p.file("Configure.xml") == nil || p.file("Test.xml") != nil {
		p.Error("a failed configure step must be submitted, and alone")
	}
}

func example(p *project) {
	testutil.Need(p.T, "c++")
	// Real timings must decide nothing here.
	p.run(true, "cmake", "-S", ".", "-B", p.build, "-DCMAKE_BUILD_TYPE=Release", "-DTARE_EXECUTABLE="+p.tare,
		"-DTARE_PERFTEST_RUNS=2", "-DTARE_PERFTEST_THRESHOLD=100000000%")
	p.refresh(true)
	if r := p.submit(true); r.images != 2 || r.numbers["sort: time (ns/op)"] <= 0 || r.numbers["stable_sort: time in base (ns/op)"] <= 0 {
		p.Errorf("%+v", r)
	}

	check(p.T, os.WriteFile(filepath.Join(p.source, "sort_bench.cpp"), []byte("#error broken\n"), 0o666))
	p.says(p.dashboard(false, "-DCTEST_SUBMIT_URL="+p.address()), "These steps failed: Build")
	if p.file("Build.xml") == nil || p.file("Test.xml") != nil {
		p.Error("a failed build must be submitted, and the old program not measured")
	}
}
