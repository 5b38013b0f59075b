package main

// This file has a harness compare two versions in its own way, after one default run of each.

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/report"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

func (h harness) compareByItself(ctx context.Context, p part, dir string, sides [2]map[string]string) (run, error) {
	r := run{part: p}
	results := filepath.Join(dir, "results")
	var means [2]map[string]float64
	for side, files := range sides {
		if err := fixture.Write(dir, files); err != nil {
			return r, err
		}
		if _, err := fixture.Command(ctx, dir, "sh", "-c", h.install); err != nil {
			return r, err
		}
		took, err := h.defaultRun(ctx, p, dir)
		if err != nil {
			return r, err
		}
		r.Seconds += took.Seconds()
		if means[side], err = readMeans(results); err != nil {
			return r, err
		}
	}
	if h.name == "criterion" {
		text, err := os.ReadFile(results)
		r.Cases = criterionVerdicts(string(text))
		return r, err
	}
	// The others' comparisons show the ratio of two means, and leave its meaning to a threshold.
	for name, head := range means[1] {
		o := outcome{Name: name, Change: new(head/means[0][name] - 1), Verdict: compare.Unsure}
		if *o.Change > threshold {
			o.Verdict = compare.Worse
		} else if *o.Change < -threshold {
			o.Verdict = compare.Better
		}
		r.Cases = append(r.Cases, o)
	}
	return r, nil
}

func (h harness) defaultRun(ctx context.Context, p part, dir string) (time.Duration, error) {
	stop, err := p.disturb(ctx)
	if err != nil {
		return 0, err
	}
	defer stop()
	began := time.Now()
	_, err = fixture.Command(ctx, dir, "sh", "-c", h.own)
	return time.Since(began), err
}

func readMeans(file string) (map[string]float64, error) {
	results, err := format.Read(format.ReadOptions{}, file)
	if err != nil {
		return nil, err
	}
	means := map[string]float64{}
	for _, c := range results.Cases {
		means[c.Name] = meanOf(c.Metrics[0])
	}
	return means, nil
}

func meanOf(m report.Metric) float64 {
	if m.Samples.Len() > 0 {
		return stat.Mean(m.Samples.Value, nil)
	}
	return *m.Summary.Mean
}

// criterionEntry matches a benchmark's lines in Criterion's output, down to its word on the change since the last run.
var criterionEntry = regexp.MustCompile(`(?m)^(\d+_\w+)\s+time:.*\n.*change:.*\n(.*)`)

func criterionVerdicts(text string) (outcomes []outcome) {
	for _, match := range criterionEntry.FindAllStringSubmatch(text, -1) {
		o := outcome{Name: match[1], Verdict: compare.Unsure}
		if strings.Contains(match[2], "regressed") {
			o.Verdict = compare.Worse
		} else if strings.Contains(match[2], "improved") {
			o.Verdict = compare.Better
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}
