// Command apart measures how often `tare compare` blames unchanged code.
//
//	apart FOLDER...
//
// Each file or folder within a FOLDER is one run of the same code. Every run is compared
// with every other, in both orders, with default settings. See docs/evidence/apart.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
)

// A tally counts what the comparisons of one folder said.
type tally struct {
	runs, pairs, failed int
	cases, same         int
	// intervals counts those of the primary metrics, and holding the ones that hold the truth, which is no change.
	intervals, holding int
}

func main() {
	if err := trial(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "apart:", err)
		os.Exit(1)
	}
}

func trial(folders []string) error {
	if len(folders) == 0 {
		return errors.New("name the folders of runs")
	}
	fmt.Println("| Runs of | Runs | Benchmarks | Pairs that fail the gate | Intervals that hold 0 | `same` |")
	fmt.Println("|---|---|---|---|---|---|")
	for _, folder := range folders {
		t, err := compareAll(folder)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %d | %d of %d | %.1f%% | %.0f%% |\n", folder, t.runs, t.cases/t.pairs, t.failed, t.pairs,
			percent(t.holding, t.intervals), percent(t.same, t.cases))
	}
	return nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(1, whole)) }

func readRuns(folder string) ([]*report.Report, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	if len(entries) < 2 {
		return nil, fmt.Errorf("%s has fewer than two runs", folder)
	}
	runs := make([]*report.Report, len(entries))
	for i, entry := range entries {
		runs[i], err = format.Read(format.ReadOptions{}, filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
	}
	return runs, nil
}

func compareAll(folder string) (tally, error) {
	runs, err := readRuns(folder)
	if err != nil {
		return tally{}, err
	}
	t := tally{runs: len(runs)}
	for _, base := range runs {
		for _, head := range runs {
			if base == head {
				continue
			}
			comparison, err := compare.Compare(base, head, compare.Options{})
			if err != nil {
				return t, err
			}
			analysis, err := compare.Policy{}.Apply(comparison)
			if err != nil {
				return t, err
			}
			t.add(analysis)
		}
	}
	return t, nil
}

func (t *tally) add(a *compare.Analysis) {
	t.pairs++
	if !a.Gate.Passed {
		t.failed++
	}
	t.cases += len(a.Cases)
	t.same += a.Summary.Counts[compare.Same]
	for _, c := range a.Cases {
		if len(c.Metrics) == 0 || c.Metrics[0].Low == nil || c.Metrics[0].High == nil {
			continue
		}
		t.intervals++
		if *c.Metrics[0].Low <= 0 && 0 <= *c.Metrics[0].High {
			t.holding++
		}
	}
}
