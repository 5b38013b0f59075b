package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/testutil"
	"github.com/tare-bench/tare/report"
)

// A testFolder is a folder in which to add and load.
type testFolder struct {
	testing.TB
	dir string
}

func newFolder(t testing.TB) testFolder {
	for _, name := range []string{"GITHUB_REF", "CI_COMMIT_BRANCH", "CI_MERGE_REQUEST_IID"} {
		t.Setenv(name, "")
	}
	testutil.IsolateGit(t)
	return testFolder{t, t.TempDir()}
}

func (l testFolder) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l testFolder) equal(got, want any) {
	l.Helper()
	if !reflect.DeepEqual(got, want) {
		l.Errorf("got %+v, want %+v", got, want)
	}
}

func (l testFolder) git(args ...string) string {
	out, err := exec.Command("git", append([]string{"-C", l.dir, "-c", "user.name=t", "-c", "user.email=t@example.org"}, args...)...).CombinedOutput()
	l.Helper()
	if err != nil {
		l.Fatalf("git %q: %s", args, out)
	}
	return strings.TrimSpace(string(out))
}

func (l testFolder) commit(subject string, second int) string {
	l.Setenv("GIT_COMMITTER_DATE", fmt.Sprintf("%d +0000", 1_700_000_000+second))
	l.git("commit", "--allow-empty", "-qam", subject)
	return l.git("rev-parse", "HEAD")
}

// file writes text, or any other value as JSON.
func (l testFolder) file(content any) string {
	data, err := json.MarshalIndent(content, "", " ")
	if text, ok := content.(string); ok {
		data = []byte(text)
	}
	path := filepath.Join(l.TempDir(), "results")
	l.must(errors.Join(err, os.WriteFile(path, data, 0o666)))
	return path
}

func (l testFolder) add(content any, opts AddOptions) *Stored {
	l.Helper()
	if n, ok := content.(int); ok {
		content = fmt.Sprintf("BenchmarkA 1 %d ns/op\n", n)
	}
	opts.Dir, opts.Files = l.dir, []string{l.file(content)}
	result, err := Add(l.Context(), opts, decode)
	l.must(err)
	return result
}

func (l testFolder) load(opts LoadOptions) *history.History {
	l.Helper()
	opts.Dir = l.dir
	h, err := Load(l.Context(), opts)
	l.must(err)
	return h
}

func (l testFolder) values(opts LoadOptions, want ...float64) {
	l.Helper()
	l.equal(l.load(opts).Series[0].Values, want)
}

// decode reads what file has written.
func decode(data []byte) (*compare.Analysis, error) {
	var a compare.Analysis
	if err := json.Unmarshal(data, &struct{ Kind *string }{&a.Kind}); err != nil || a.Kind != compare.AnalysisKind {
		return nil, err
	}
	return &a, json.Unmarshal(data, &a)
}

func seriesNames(h *history.History) (names []string) {
	for _, s := range h.Series {
		names = append(names, s.Name)
	}
	return names
}

func TestFollowsAncestry(t *testing.T) {
	l, place := newFolder(t), filepath.Join(t.TempDir(), "h.db")
	l.git("init", "-qb", "main")
	l.git("remote", "add", "origin", "https://user:hunter2@example.org/a/b.git")
	// The clocks disagree, and some commits are never measured.
	var ids []string
	for i, second := range []int{500, 400, 300, 300, 300, 100, 900} {
		ids = append(ids, l.commit(fmt.Sprint("step ", i), second))
	}
	for _, i := range []int{5, 0, 4, 2} {
		l.add(i+1, AddOptions{Commit: ids[i][:8], Store: place})
	}
	shallow := newFolder(t)
	shallow.git("clone", "-q", "--depth=1", "file://"+filepath.ToSlash(l.dir), ".")
	shallow.add(7, AddOptions{Store: place})
	for _, reader := range []testFolder{l, shallow, newFolder(t)} {
		reader.values(LoadOptions{Store: place}, 1, 3, 5, 6, 7)
		h := reader.load(LoadOptions{Store: place})
		l.equal([]string{h.Commits[1].ID, h.Commits[1].Subject, h.Repository}, []string{ids[2], "step 2", "https://example.org/a/b"})
	}

	l.add(8, AddOptions{Commit: strings.Repeat("f", 40), Store: place})
	ack := AcknowledgeOptions{Dir: l.dir, Store: place, Commit: ids[3], Reason: "found by bisecting"}
	_, err := Acknowledge(t.Context(), ack)
	l.must(err)
	l.equal(l.load(LoadOptions{Store: place}).Acknowledged[0].Commit, ids[4])
	ack.Withdraw = true
	_, err = Acknowledge(t.Context(), ack)
	l.must(err)
	l.equal(len(l.load(LoadOptions{Store: place}).Acknowledged), 0)
}

func TestKeepsPullRequestsOutOfMain(t *testing.T) {
	l := newFolder(t)
	l.git("init", "-qb", "main")
	first := l.commit("first", 0)
	l.commit("second", 1)
	l.add(2, AddOptions{})
	l.git("checkout", "-qb", "topic")
	l.commit("topic", 2)
	l.add(3, AddOptions{})
	l.git("checkout", "-q", first)
	l.add(1, AddOptions{})
	l.commit("on no branch", 3)
	l.add(4, AddOptions{})
	t.Setenv("GITHUB_REF", "refs/pull/12/merge")
	t.Setenv("GITHUB_SHA", l.commit("merge", 4))
	l.add(5, AddOptions{})
	l.git("checkout", "-qb", "fork/main")
	l.commit("head of the pull request", 5)
	l.add(6, AddOptions{})
	l.values(LoadOptions{}, 1, 2)
	for branch, want := range map[string][]float64{"topic": {3}, "detached": {4}, "pull/12": {5, 6}} {
		l.values(LoadOptions{Branch: branch}, want...)
	}
	if _, err := Load(t.Context(), LoadOptions{Dir: l.dir, Branch: "mian"}); err == nil || !strings.Contains(err.Error(), "main, pull/12") {
		t.Error(err)
	}
	l.equal(l.git("status", "--porcelain"), "")
}

func TestPrefersCleanRuns(t *testing.T) {
	l := newFolder(t)
	l.git("init", "-qb", "main")
	l.must(os.WriteFile(filepath.Join(l.dir, "code"), nil, 0o666))
	l.git("add", ".")
	l.commit("first", 0)
	l.must(os.WriteFile(filepath.Join(l.dir, "code"), []byte("edit"), 0o666))
	l.equal(len(l.add(900, AddOptions{}).Notes), 1)
	var notes []string
	l.values(LoadOptions{Note: func(note report.Note) { notes = append(notes, note.Text) }}, 900)
	l.equal(len(notes), 1)
	for _, value := range []int{10, 50, 12} {
		l.add(value, AddOptions{Commit: "HEAD"})
	}
	l.add(800, AddOptions{})
	// An analysis of edits that have since been undone.
	l.git("checkout", ".")
	head := l.git("rev-parse", "HEAD")
	a := l.pairedAnalysis(head, head, "", "", 2)
	a.Head.Provenance["source"] = "working tree"
	l.equal(strings.Contains(fmt.Sprint(l.add(a, AddOptions{Store: "other.db"}).Notes), "uncommitted"), true)
	s := l.load(LoadOptions{}).Series[0]
	l.equal([][]float64{s.Low, s.Values, s.High}, [][]float64{{10}, {12}, {50}})
}

func TestWithoutGit(t *testing.T) {
	l, whole := newFolder(t), strings.Repeat("ab", 20)
	if _, err := Load(t.Context(), LoadOptions{Dir: l.dir}); !errors.Is(err, ErrMissing) {
		t.Error(err)
	}
	_, err := Add(t.Context(), AddOptions{Dir: l.dir, Commit: "x", Files: []string{l.file("BenchmarkA 1 1 ns/op\n"), l.file("nothing")}}, decode)
	if left, _ := os.ReadDir(l.dir); err == nil || len(left) > 0 {
		t.Errorf("%v, and left %v", err, left)
	}
	for i, commit := range []string{"v9", whole[:7], "v10", whole} {
		l.add(i+1, AddOptions{Commit: commit})
	}
	l.equal(l.add(1, AddOptions{Commit: "v9"}).Known, 1)
	l.values(LoadOptions{}, 1, 3, 3)
}

func TestRefusesPooledCommits(t *testing.T) {
	l := newFolder(t)
	// These lines use up the warnings that a file gets.
	malformed := strings.Repeat("BenchmarkA 1 many ns/op\n", 30)
	pooled := l.file("commit: aaaaaaa\nBenchmarkA 1 1 ns/op\n" + malformed + "commit: bbbbbbb\nBenchmarkA 1 2 ns/op\n")
	converted, err := format.Read(format.ReadOptions{}, pooled)
	l.must(err)
	// In a folder, it is not the first file.
	folder := filepath.Dir(pooled)
	l.must(os.WriteFile(filepath.Join(folder, "a.txt"), []byte("commit: aaaaaaa\nBenchmarkB 1 1 ns/op\n"), 0o666))
	for _, path := range []string{pooled, folder, l.file(converted)} {
		if _, err := Add(t.Context(), AddOptions{Dir: l.dir, Files: []string{path}}, decode); !errors.Is(err, report.ErrIncompatible) {
			t.Errorf("%s: %v", path, err)
		}
	}
	// This line is a benchmark's own output.
	l.add("commit: aaaaaaa\nBenchmarkA 1 1 ns/op\nBenchmarkA \topening\ncommit: ok\n 1\t 3 ns/op\n", AddOptions{})
	converted.Context.PooledCommits, converted.Notes = nil, report.Notes{{Text: "no two files differ in their commit"}}
	l.equal(l.add(converted, AddOptions{}).Runs, 1)
}

func TestSeriesStayApart(t *testing.T) {
	l := newFolder(t)
	l.add("pkg: m/a\nBenchmarkGet 1 1 ns/op 5 MB/s\nBenchmarkPut 1 1 ns/op 2 B/op\npkg: m/b\nBenchmarkGet 1 1 ns/op\n", AddOptions{Commit: "1"})
	l.add("cpu: Fast\nBenchmarkA 1 1 ns/op\n", AddOptions{Commit: "1", Runner: "x"})
	l.add("cpu: Slow\nBenchmarkA 1 1 ns/op\n", AddOptions{Commit: "1", Runner: "x"})
	for _, gc := range []string{"on", "off"} {
		l.add("cpu: Slow\nBenchmarkA 1 1 ns/op\n", AddOptions{Commit: "1", Runner: "y", Environment: map[string]string{"gc": gc}})
	}
	want := []string{"A runner=x cpu_model=Fast", "A runner=x cpu_model=Slow", "A runner=y gc=off", "A runner=y gc=on", "Put memory", "Put time", "a.Get", "b.Get"}
	l.equal(seriesNames(l.load(LoadOptions{})), want)
	l.equal(seriesNames(l.load(LoadOptions{Runner: "y"})), want[2:4])
	l.equal(seriesNames(l.load(LoadOptions{Bench: "^Get$|Put t"})), want[5:])
}

// pairedAnalysis has a case A whose head takes ratio times as long as its base, and two without a result.
func (l testFolder) pairedAnalysis(base, head, cpu, method string, ratio float64) *compare.Analysis {
	side := func(commit string, factor float64) *report.Report {
		m := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower}
		for round := range 12 {
			m.Samples.Add(report.Sample{Value: factor * (100 + math.Sin(float64(round)*factor)), Round: uint32(round + 1)})
		}
		return report.New(report.Context{Runner: "host-" + head, CPU: cpu, Method: "paired", Pairing: "p", Provenance: map[string]string{"commit": commit}},
			report.Case{Identity: report.Identity{Name: "A"}, Status: report.Measured, Method: report.Method{Name: report.MethodName(method), Seconds: ratio}, Metrics: []report.Metric{m}},
			report.Case{Identity: report.Identity{Name: "Unaffected"}, Status: report.Unaffected},
			report.Case{Identity: report.Identity{Name: "Sized"}, Status: report.Unmeasured, Metrics: []report.Metric{m}})
	}
	c, err := compare.Compare(side(base, 1), side(head, ratio), compare.Options{})
	l.must(err)
	a, err := compare.Policy{}.Apply(c)
	l.must(err)
	return a
}

func TestOfAnalyses(t *testing.T) {
	l, class := newFolder(t), AddOptions{Runner: "class"}
	first := l.pairedAnalysis("p1", "c1", "Fast", "same_cpu", 1.1)
	l.add(first, class)
	l.add(l.pairedAnalysis("p1", "c2", "Slow", "alternating", 1.2), class)
	l.add(l.pairedAnalysis("p1", "c3", "Fast", "alternating", 1.5), class)
	l.add(l.pairedAnalysis("p2", "c3", "Fast", "in_turn", 1.3), class)
	l.add(l.pairedAnalysis("c4", "c4", "Fast", "same_cpu", 2), class)
	stopped := l.pairedAnalysis("p2", "c5", "Fast", "same_cpu", 9)
	stopped.Run, stopped.Cases[0].Verdict = &compare.Run{Interrupted: true}, compare.Unsure
	if _, err := Add(t.Context(), AddOptions{Dir: l.dir, Files: []string{l.file(stopped)}}, decode); err == nil {
		t.Error("an undecided case of a stopped run gave a point")
	}
	stopped.Run.Interrupted, stopped.Cases[0].Verdict = false, compare.Unmeasured
	if _, err := Add(t.Context(), AddOptions{Dir: l.dir, Files: []string{l.file(stopped)}}, decode); err == nil {
		t.Error("the samples of an unmeasured case gave a point")
	}
	h := l.load(LoadOptions{})
	l.equal(seriesNames(h), []string{"A cpu_model=Fast", "A cpu_model=Slow", "A ratio"})
	ratios, m := h.Series[2], first.Cases[0].Metrics[0]
	l.equal([][]int32{h.Series[0].At, ratios.At}, [][]int32{{0, 2, 3}, {0, 1, 2}})
	l.equal([]float64{h.Series[0].Values[0], ratios.Low[0], ratios.Values[0], ratios.High[0]}, []float64{m.Head.Median, 1 + *m.Low, 1 + *m.Change, 1 + *m.High})
	pins := slices.Clone(ratios.Pins)
	for i := range pins {
		pins[i].Level = math.Round(pins[i].Level)
	}
	l.equal(pins, []history.Pin{{Index: 0, Commit: "p1", Level: 100}, {Index: 2, Commit: "p2", Level: 100}})
	l.equal(math.Round(10*ratios.Values[2]), 13.0)

	_, err := Copy(t.Context(), l.dir, "", "copy/")
	l.must(err)
	h.Project = "copy"
	l.equal(l.load(LoadOptions{Store: "copy"}), h)
	durations, err := Durations(t.Context(), LoadOptions{Dir: l.dir, Store: "copy"})
	l.must(err)
	l.equal(durations, []Duration{{report.Identity{Name: "A"}, 2}})
}

func TestOfRealDataJS(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testutil.Corpus(t, "history/datajs"), "*.data.js"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no histories")
	}
	for _, path := range paths {
		l := newFolder(t)
		first, err := Add(t.Context(), AddOptions{Dir: l.dir, Files: []string{path}}, decode)
		l.must(err)
		again, err := Add(t.Context(), AddOptions{Dir: l.dir, Files: []string{path}}, decode)
		l.must(err)
		h := l.load(LoadOptions{})
		l.equal([]int{again.Runs, again.Known, len(h.Commits)}, []int{0, first.Runs, first.Commits})
		if h.Repository != "https://github.com/"+h.Project || !slices.IsSortedFunc(h.Commits, func(a, b history.Commit) int { return a.Time.Compare(b.Time) }) {
			t.Errorf("%s: %q, %v", path, h.Repository, h.Commits)
		}
	}
}

func TestKnowsAFileAfterHeadMoved(t *testing.T) {
	l := newFolder(t)
	l.git("init", "-qb", "main")
	l.commit("first", 0)
	size, timed := l.file("BenchmarkSize 1 7 B/op\n"), "BenchmarkA 1 10 ns/op 8 B/op\nBenchmarkA 1 11 ns/op 8 B/op\nBenchmarkA 1 13 ns/op 8 B/op\n"
	add := func(commit string, files ...string) []int {
		s, err := Add(t.Context(), AddOptions{Dir: l.dir, Commit: commit, Files: files}, decode)
		l.must(err)
		return []int{s.Runs, s.Known}
	}
	l.equal(add("", size, l.file(timed)), []int{2, 0})
	l.commit("second", 1)
	l.equal(add("", size, l.file(timed)), []int{0, 2})
	// A size that is measured anew counts, although it is the same.
	l.must(os.Chtimes(size, time.Time{}, time.Now().Add(time.Hour)))
	l.equal(add("", size), []int{1, 0})
	l.values(LoadOptions{Bench: "A time"}, 11)
	l.values(LoadOptions{Bench: "Size"}, 7, 7)
	l.equal(add("HEAD", l.file(timed)), []int{1, 0})
}
