package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestManyHas300DistinctCases(t *testing.T) {
	_, names := manyFiles()
	slices.Sort(names)
	if count := len(slices.Compact(names)); count != 300 {
		t.Errorf("there are %d cases", count)
	}
}

func TestFindingsAreSeenAsTheyCome(t *testing.T) {
	var p progress
	for _, piece := range []string{
		"tare: found: better Sort/size=2 -9.0%\ntare: found: wor", "se Sort/size=17 +31.0%\n",
		"tare: found: worse cpu1.Regexp/size=3 +5.0%\n",
	} {
		_, err := p.Write([]byte(piece))
		must(t, err)
	}
	for name, want := range map[string]bool{
		"Sort/size=17": true, "Regexp/size=3": true, "Sort/size=1": false, "Sort/size=2": false,
	} {
		if got := p.shownWorse(name) != nil; got != want {
			t.Errorf("%s was shown as worse: %t", name, got)
		}
	}
}

func TestJudgePairs(t *testing.T) {
	slower := []pair{{100, 109}, {100, 111}, {120, 132}, {100, 108}, {100, 112}}
	for name, c := range map[string]struct {
		pairs     []pair
		direction report.Direction
		want      string
	}{
		"slower":           {slower, report.Lower, confirmed},
		"too few":          {slower[:4], report.Lower, unclear},
		"a rate that rose": {slower, report.Higher, contradicted},
		"noise":            {[]pair{{100, 130}, {100, 80}, {100, 120}, {100, 95}, {100, 112}}, report.Lower, unclear},
		"first allocation": {slices.Repeat([]pair{{0, 1}}, 5), report.Lower, confirmed},
		"no allocation":    {slices.Repeat([]pair{{0, 0}}, 5), report.Lower, contradicted},
	} {
		if got := judgePairs(c.pairs, movement{Direction: c.direction}); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAFailureWithoutAFindingIsNotConclusive(t *testing.T) {
	with := func(g gate, verdict compare.Verdict) run { return run{Gate: g, Cases: []outcome{{Overall: verdict}}} }
	runs := runLog{
		with(gate{Passed: true}, compare.Same), with(gate{}, compare.Worse),
		with(gate{}, compare.Unmeasured), with(gate{Inconclusive: true}, compare.Unsure), {Error: "no toolchain"},
	}
	if got := runs.shareOfRuns(run.conclusive); got != "2/5" {
		t.Errorf("%s are conclusive", got)
	}
}

func TestCommitsAndPackagesOfARepository(t *testing.T) {
	dir := t.TempDir()
	var commits []string
	for _, files := range []map[string]string{
		{"go.mod": "module example.org/m\n", "a.go": "", "tools/sdk/go.mod": "module example.org/m/sdk/v2\n"},
		{"a.go": "package m"}, {"a_test.go": ""}, {"p/a_amd64.s": ""}, {"README": ""}, {"p/testdata/b.go": ""},
	} {
		commit, err := fixture.Commit(t.Context(), dir, files)
		must(t, err)
		commits = append(commits, commit)
	}
	got, err := listCommits(t.Context(), dir, nil, 10)
	if want := []string{commits[3], commits[1]}; err != nil || !slices.Equal(got, want) {
		t.Errorf("the commits that change code are %v, want %v: %v", got, want, err)
	}
	got, err = listCommits(t.Context(), dir, []string{"HEAD~3", "HEAD"}, 0)
	if want := []string{commits[2], commits[5]}; err != nil || !slices.Equal(got, want) {
		t.Errorf("the named commits are %v, want %v: %v", got, want, err)
	}
	for importPath, want := range map[string]string{
		"example.org/m": ".", "example.org/m/p": "p", "example.org/m/sdk/v2/log": "tools/sdk/log", "example.org/mx": "",
	} {
		if got, err := packageFolder(t.Context(), dir, importPath); got != want {
			t.Errorf("%s is in %q, want %q: %v", importPath, got, want, err)
		}
	}
}

func TestSlowdownGoesIntoTheNamedFunction(t *testing.T) {
	dir := t.TempDir()
	const source = "package p\n\nfunc Len() int { return 0 }\n\nfunc (l *List[T]) Len() int { return 1 }\n"
	must(t, fixture.Write(dir, map[string]string{"p.go": source}))
	slowdown, err := fixture.NewSlowdown(dir, "List.Len")
	must(t, err)
	must(t, slowdown.Write(500, 1))
	must(t, slowdown.Write(70, 2))
	got, err := os.ReadFile(filepath.Join(dir, "p.go"))
	must(t, err)
	if want := strings.Replace(source, "return 1", "trialSlowdown(70, 2); return 1", 1); string(got) != want {
		t.Errorf("got\n%s", got)
	}
	if _, err := fixture.NewSlowdown(dir, "Missing"); err == nil {
		t.Error("a missing function was found")
	}
}
