package format_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFolderPassesOverDoubtfulTables(t *testing.T) {
	const (
		harness = "BenchmarkA 1 5 ns/op\n"
		log     = "Step 1, 20 s\nStep 2, 30 s\ndone, all good, really, yes\n"
		profile = "function,calls,time\nf,3,0.2\ng,4,0.3\n"
	)
	for name, c := range map[string]struct {
		files        map[string]string
		want, passed string
	}{
		"a log":          {map[string]string{"a.txt": harness, "build.log": log}, "A", "build.log"},
		"a dump":         {map[string]string{"a.txt": harness, "memory": "Total:\t16 kB\n"}, "A", "memory"},
		"a profile":      {map[string]string{"a.txt": harness, "cpu.csv": profile}, "A", "cpu.csv"},
		"a named table":  {map[string]string{"a.txt": harness, "results.csv": "b,1\n"}, "A b", ""},
		"a titled table": {map[string]string{"a.txt": harness, "b.txt": "name,value\nb,1\n"}, "A b", ""},
		"only tables": {
			map[string]string{"a.csv": "name,value\na,1\n", "b.csv": "b,1\n", "c.log": log}, "a b", "c.log",
		},
		"only text": {map[string]string{"a.txt": "a,1\n", "b.txt": "b,1\n"}, "a b", ""},
	} {
		r, err := format.Read(format.ReadOptions{}, folderWith(t, c.files))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		var names []string
		for _, found := range r.Cases {
			names = append(names, found.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if notes := fmt.Sprint(r.Notes); c.passed != "" && !strings.Contains(notes, c.passed+"; to have one read") {
			t.Errorf("%s: the notes are %s", name, notes)
		}
	}
}

func TestFolderOfASVCommits(t *testing.T) {
	result := func(commit string, day, seconds int) string {
		return fmt.Sprintf(`{"commit_hash": %q, "date": %d, "params": {"machine": "m"}, "version": 2,
			"result_columns": ["result"], "results": {"b.time_a": [[%d]]}}`, commit, day*86_400_000, seconds)
	}
	folder := folderWith(t, map[string]string{"aa.json": result("aa", 20001, 2), "bb.json": result("bb", 20000, 1)})
	_, err := format.Read(format.ReadOptions{}, folder)
	if !errors.Is(err, report.ErrStructure) || !strings.Contains(err.Error(), "2 commits") {
		t.Errorf("as one side, the folder gives %v", err)
	}
	runs, err := format.ReadRuns(format.ReadOptions{}, folder)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, run := range runs {
		got = append(got, fmt.Sprint(run.Context.Provenance.Commit(), " ", run.Cases[0].Metrics[0].Describe().Median))
	}
	if got, want := strings.Join(got, ", "), "bb 1e+09, aa 2e+09"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTableWithInitialsEchoesItsJSON(t *testing.T) {
	r, err := format.Read(format.ReadOptions{}, folderWith(t, map[string]string{
		"run.json": `[{"benchmark": "org.shop.Cart.add", "mode": "avgt",
			"primaryMetric": {"score": 5, "scoreUnit": "ns/op", "rawData": [[4, 6]]}}]`,
		"run.txt": "Benchmark     Mode  Cnt  Score   Error  Units\no.s.Cart.add  avgt    2  5.000          ns/op\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outline(r), "org.shop.Cart add mode=avgt: [4 6] ns/op"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
