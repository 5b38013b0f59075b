package main

// This file has a harness compare two versions with its own tool, after one default run of each.

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// An ownComparison is a command for each side. The second prints the comparison, which verdicts reads.
type ownComparison struct {
	commands [2]string
	verdicts func(output string) []outcome
}

var (
	// Debian's libbenchmark-tools has compare.py.
	comparePy = ownComparison{[2]string{
		"build/suite --benchmark_out=results",
		"/usr/bin/python3 /usr/share/benchmark/compare.py --no-color benchmarks results build/suite",
	}, comparePyVerdicts}
	criterionBaseline = ownComparison{[2]string{
		"cargo bench --bench suite -- --noplot --save-baseline base",
		"cargo bench --bench suite -- --noplot --baseline base",
	}, criterionVerdicts}
	pytestCompare = ownComparison{[2]string{
		"python3 -m pytest --benchmark-json=results",
		"python3 -m pytest --benchmark-compare=./results --benchmark-compare-fail=min:2% 2>&1 || true",
	}, pytestVerdicts}
	vitestCompare = ownComparison{[2]string{
		"npx vitest bench --run --outputJson=results",
		"NO_COLOR=1 npx vitest bench --run --compare=results",
	}, vitestVerdicts}
)

func (h harness) compareByItself(ctx context.Context, p part, dir string, sides [2]map[string]string) (run, error) {
	r := run{part: p}
	var output []byte
	for side, files := range sides {
		if err := fixture.Write(dir, files); err != nil {
			return r, err
		}
		if _, err := fixture.Command(ctx, dir, "sh", "-c", h.install); err != nil {
			return r, err
		}
		stop, err := p.disturb(ctx)
		if err != nil {
			return r, err
		}
		began := time.Now()
		output, err = fixture.Command(ctx, dir, "sh", "-c", h.own.commands[side])
		r.Seconds += time.Since(began).Seconds()
		stop()
		if err != nil {
			return r, err
		}
	}
	r.Cases = h.own.verdicts(string(output))
	return r, nil
}

// byThreshold is for a tool that shows a change, and leaves its meaning to the reader.
func byThreshold(name string, change float64) outcome {
	o := outcome{Name: name, Change: &change, Verdict: compare.Unsure}
	if change > threshold {
		o.Verdict = compare.Worse
	} else if change < -threshold {
		o.Verdict = compare.Better
	}
	return o
}

// comparePyRow matches a benchmark's name, and the change of its CPU time, which is steadier than that of its real time.
var comparePyRow = regexp.MustCompile(`(?m)^(\d+_\w+) +[+-][\d.]+ +([+-][\d.]+) `)

func comparePyVerdicts(output string) (outcomes []outcome) {
	for _, match := range comparePyRow.FindAllStringSubmatch(output, -1) {
		change, _ := strconv.ParseFloat(match[2], 64)
		outcomes = append(outcomes, byThreshold(match[1], change))
	}
	return outcomes
}

// criterionEntry matches a benchmark's lines, down to Criterion's word on the change.
var criterionEntry = regexp.MustCompile(`(?m)^(\d+_\w+)\s+time:.*\n.*change:.*\n(.*)`)

func criterionVerdicts(output string) (outcomes []outcome) {
	for _, match := range criterionEntry.FindAllStringSubmatch(output, -1) {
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

var pytestRow = regexp.MustCompile(`(?m)^(test_work\S+) \(NOW\)`)

// pytestVerdicts has no better, since the tool only names what has regressed.
func pytestVerdicts(output string) (outcomes []outcome) {
	_, regressed, _ := strings.Cut(output, "Performance has regressed")
	for _, match := range pytestRow.FindAllStringSubmatch(output, -1) {
		o := outcome{Name: match[1], Verdict: compare.Unsure}
		if strings.Contains(regressed, o.Name) {
			o.Verdict = compare.Worse
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}

// vitestRow matches a benchmark's name, and its speed as a multiple of the baseline's.
var vitestRow = regexp.MustCompile(`· (\d+_\w+) .*\[([\d.]+)x\]`)

func vitestVerdicts(output string) (outcomes []outcome) {
	for _, match := range vitestRow.FindAllStringSubmatch(output, -1) {
		// It may print its table twice.
		if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Name == match[1] }) {
			continue
		}
		speed, _ := strconv.ParseFloat(match[2], 64)
		outcomes = append(outcomes, byThreshold(match[1], 1/speed-1))
	}
	return outcomes
}
