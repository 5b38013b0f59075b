//go:build unix

package action_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/report"
)

// night is an analysis in which head takes ratio times as long as the pin, on a machine of some speed.
func night(pin, head string, day int, ratio float64) string {
	side := func(commit string) report.Context {
		return report.Context{
			Label: commit, Runner: fmt.Sprint("throwaway-", day), CPU: fmt.Sprint("model ", day%3), Pairing: fmt.Sprint(day),
			Time: time.Date(2025, 1, 1+day, 0, 0, 0, 0, time.UTC), Provenance: map[string]string{"commit": commit},
		}
	}
	random := rand.New(rand.NewPCG(uint64(day), 0))
	speed := 100 * (1 + random.Float64())
	var sides [2]*report.Report
	for i, commit := range []string{pin, head} {
		m := report.Metric{Name: "time", Unit: "ns/op", Direction: report.Lower}
		for round := range uint32(12) {
			m.Samples.Add(report.Sample{Value: speed * []float64{1, ratio}[i] * (1 + 0.005*random.NormFloat64()), Round: round + 1})
		}
		sides[i] = report.New(side(commit), report.Case{Identity: report.Identity{Group: "m", Name: "Work"}, Status: report.Measured, Metrics: []report.Metric{m}})
	}
	comparison, _ := compare.Compare(sides[0], sides[1], compare.Options{})
	analysis, _ := compare.Policy{}.Apply(comparison)
	text, _ := json.Marshal(analysis)
	return string(text)
}

func TestNightsThatRaceLoseNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("builds tare")
	}
	j := newJob(t)
	j.env = append(j.env, "GITHUB_EVENT_NAME=schedule", "GITHUB_REF=refs/heads/main", "GITHUB_REF_NAME=main", "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
	var commits []string
	for day := range 31 {
		commits = append(commits, j.commit("day", fmt.Sprint(day)))
	}
	j.checkOut(commits[30], false)
	program := j.buildTare()
	if r := j.run("base.sh", "INPUT_COMMAND=history"); r.status != 2 || !strings.Contains(r.log, "needs the input base") {
		t.Errorf("%+v", r)
	}
	// The code gets 10% slower on day 12. On day 23 the pin moves past that, and the ratio drops.
	record := func(j *job, day int, set ...string) result {
		pin, ratio := commits[0], map[bool]float64{false: 1, true: 1.1}[day >= 12]
		if day >= 23 {
			pin, ratio = commits[22], 1
		}
		analysis := j.write(filepath.Join(j.temp, "tare.json"), night(pin, commits[day], day, ratio))
		return j.run("history.sh", append([]string{"PROGRAM=" + program, "ANALYSIS=" + analysis, "INPUT_BRANCH=tare-history"}, set...)...)
	}
	var group sync.WaitGroup
	for _, day := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 12} {
		own := *j
		own.temp = t.TempDir()
		own.env = append(own.env[:len(own.env):len(own.env)], "RUNNER_TEMP="+own.temp)
		own.checkOut(commits[day], true)
		group.Go(func() {
			if r := record(&own, day); r.status != 0 {
				t.Errorf("day %d: %+v", day, r)
			}
		})
	}
	group.Wait()
	if count := j.git(j.origin, "rev-list", "--count", "tare-history"); count != "12" {
		t.Errorf("%s commits", count)
	}
	for day := 13; day < 30; day++ {
		record(j, day)
	}
	summary := filepath.Join(j.temp, "summary")
	r := record(j, 30, "GITHUB_STEP_SUMMARY="+summary, "INPUT_ARGS=--fail-on worse --out "+filepath.Join(j.temp, "changes.json"))
	if files := j.git(j.origin, "ls-tree", "-r", "tare-history"); r.status != 1 || strings.Count(files, ".json") != 30 {
		t.Fatalf("%+v\n%s", r, files)
	}
	var changes history.Changes
	data, _ := os.ReadFile(filepath.Join(j.temp, "changes.json"))
	if err := json.Unmarshal(data, &changes); err != nil {
		t.Fatal(err)
	}
	ratios := slices.DeleteFunc(changes.Series, func(s history.Findings) bool { return !s.Ratio })
	if len(ratios) != 1 || len(ratios[0].Changes) != 1 || ratios[0].Changes[0].To != commits[12] || len(ratios[0].Pins) != 2 || ratios[0].Runner != "runner-Linux-X64" {
		t.Errorf("%+v", ratios)
	}
	if text, _ := os.ReadFile(summary); !strings.Contains(string(text), commits[12][:7]) {
		t.Errorf("the summary is %q", text)
	}
	if _, err := os.Stat(filepath.Join(r.outputs["dashboard"], "index.html")); err != nil || j.git(j.checkout, "status", "--porcelain") != "" {
		t.Errorf("the dashboard: %v, or the checkout was changed", err)
	}
}
