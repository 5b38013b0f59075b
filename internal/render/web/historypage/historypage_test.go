package historypage

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/testutil/browsertest"
	"github.com/tare-bench/tare/report"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func madeUp(commits int) *history.History {
	h, random := &history.History{Project: "shop", Repository: "https://me:secret@example.org/shop.git"}, rand.New(rand.NewPCG(1, 1))
	for i := range commits {
		id := fmt.Sprintf("%016x%016x%08x", random.Uint64(), random.Uint64(), random.Uint32())
		h.Commits = append(h.Commits, history.Commit{ID: id, Subject: fmt.Sprint("Change number ", i), Time: time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC)})
	}
	return h
}

// add gives the history a series with 1% of noise about a level.
func add(h *history.History, name, runner string, level func(i int) float64) *history.Series {
	s := history.Series{Name: name + " " + runner, Direction: report.Lower}
	s.Key = history.Key{Benchmark: report.Identity{Name: name}, Metric: "time", Unit: "ns/op", Runner: runner}
	random := rand.New(rand.NewPCG(2, uint64(len(h.Series))))
	for i := range h.Commits {
		s.At, s.Values = append(s.At, int32(i)), append(s.Values, level(i)*(1+0.01*random.NormFloat64()))
	}
	h.Series = append(h.Series, s)
	return &h.Series[len(h.Series)-1]
}

func stepAt(at int, before, after float64) func(int) float64 {
	return func(i int) float64 {
		if i < at {
			return before
		}
		return after
	}
}

func shop() *history.History {
	h := madeUp(120)
	add(h, "Decode", "amd64", stepAt(90, 4200, 5000)).Values[30] = 90000
	add(h, "Decode", "arm64", stepAt(90, 3300, 3900))
	add(h, "Encode", "amd64", stepAt(50, 800, 1000))
	add(h, "Index", "amd64", func(i int) float64 { return 2e6 * (1 + float64(i)/600) })
	ratio := add(h, "Search", "amd64", stepAt(60, 1.1, 1))
	ratio.Ratio, ratio.Pins = true, []history.Pin{{Commit: h.Commits[0].ID}, {Index: 60, Commit: h.Commits[59].ID}}
	for _, value := range ratio.Values {
		ratio.Low, ratio.High = append(ratio.Low, value-0.02), append(ratio.High, value+0.02)
	}
	h.Acknowledged = []history.Acknowledgement{{Commit: h.Commits[50].ID, Reason: "checks its input"}}
	return h
}

func find(t testing.TB, h *history.History) *history.Changes {
	changes, err := history.Find(h, history.Options{})
	must(t, err)
	return changes
}

func write(t testing.TB, dir string, h *history.History) string {
	_, err := Write(dir, h, find(t, h))
	must(t, err)
	return dir
}

func contents(t testing.TB, dir string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}

func TestAFolderKeepsTheUsersFilesAndLosesStaleChunks(t *testing.T) {
	dir, want := t.TempDir(), contents(t, write(t, t.TempDir(), shop()))
	old := madeUp(9)
	add(old, "Old", "", stepAt(0, 1, 1))
	write(t, dir, old)
	for _, name := range []string{"CNAME", ".nojekyll", chunkFolder + "/mine.js"} {
		want[name] = "mine"
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
	}
	if got := contents(t, write(t, dir, shop())); !maps.Equal(got, want) {
		t.Errorf("the folder has %d files that differ from a fresh one's %d", len(got), len(want))
	}
	fallback, _, _ := strings.Cut(want[Index], "</pre>")
	if !strings.Contains(fallback, "2 of 4 benchmarks are worse") || !strings.Contains(fallback, "tare bisect") || strings.Contains(want[Index], "secret") {
		t.Errorf("the page has a password, or too little without scripts:\n%s", fallback)
	}
	must(t, os.WriteFile(filepath.Join(dir, Index), []byte("<p>mine"), 0o666))
	if _, err := Write(dir, old, find(t, old)); err == nil || contents(t, dir)[Index] != "<p>mine" {
		t.Errorf("the user's page was not kept: %v", err)
	}
}

func TestAStandingLeadsToItsLargestStep(t *testing.T) {
	h := madeUp(120)
	add(h, "Decode", "", func(i int) float64 { return []float64{100, 110, 200, 220}[i/30] })
	if got := gather(h, find(t, h))[0].lead().standing(); got.To != 30 || got.Largest != 60 {
		t.Errorf("got %+v", got)
	}
}

func BenchmarkDashboard(b *testing.B) {
	h := madeUp(1000)
	for i := range 6000 {
		level := 100 * math.Pow(1.005, float64(i/3))
		s := add(h, fmt.Sprint("Decode/case=", i/3), "", stepAt(100+i%800, level, level*(1+0.1*float64(max(0, i%10-8)))))
		s.Metric = []string{"time", "memory", "allocations"}[i%3]
		s.Name, s.Unit = s.Name+s.Metric, []string{"ns/op", "B/op", "allocs/op"}[i%3]
	}
	changes, dir := find(b, h), b.TempDir()
	for b.Loop() {
		must(b, os.RemoveAll(dir))
		_, err := Write(dir, h, changes)
		must(b, err)
	}
	files, size := contents(b, dir), 0
	for _, text := range files {
		size += len(text)
	}
	b.ReportMetric(float64(size)/1e6, "site-MB")
	b.ReportMetric(float64(len(files[Index]))/1e6, "index-MB")
	tab := browsertest.OpenSite(b, browsertest.FileAddress(dir))
	b.ReportMetric(browsertest.Eval[float64](tab, "performance.now()"), "open-ms")
	start := time.Now()
	tab.Click(".opener")
	tab.Wait(".trace")
	b.ReportMetric(float64(time.Since(start).Milliseconds()), "trend-ms")
}
