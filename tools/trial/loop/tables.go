package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/stats"
)

// target is the most seconds that a verdict is to take, compiling aside.
const target = 6

// tables gives the log's figures as Markdown. Times, rounds and sizes are medians.
func tables(runs []run) string {
	var text strings.Builder
	sizings := runsOf(runs, "", sizing)
	text.WriteString("| Benchmark | Plant, with --precision 0.5% | Rounds | Seconds |\n|---|---|---|---|\n")
	for _, r := range sizings {
		fmt.Fprintf(&text, "| %s | %+.1f%% (%+.1f%% to %+.1f%%) | %d | %.0f |\n",
			r.Subject, 100*r.Change, 100*r.Low, 100*r.High, r.Rounds, r.Seconds.Wall)
	}
	for _, k := range []kind{next, first} {
		fmt.Fprintf(&text, "\n| The %s run | Right | Right within %d s | Without compiling | Slowest | In all | "+
			"Copies | Selection | Builds | Measuring | Rounds | Size of change |\n|%s\n", k, target, strings.Repeat("---|", 12))
		for _, r := range sizings {
			text.WriteString(row(r.Subject, runsOf(runs, r.Subject, k)))
		}
		text.WriteString(row("all", runsOf(runs, "", k)))
	}
	return text.String()
}

func row(title string, runs []run) string {
	if len(runs) == 0 {
		return ""
	}
	each := func(value func(run) float64) (values []float64) {
		for _, r := range runs {
			values = append(values, value(r))
		}
		return values
	}
	right, quick := 0, 0
	for _, r := range runs {
		if r.Verdict != r.Want {
			continue
		}
		right++
		if r.Seconds.besideCompiling() <= target {
			quick++
		}
	}
	own := each(func(r run) float64 { return r.Seconds.besideCompiling() })
	line := fmt.Sprintf("| %s | %d of %d | %d | %.1f | %.1f |",
		title, right, len(runs), quick, stats.Median(own), slices.Max(own))
	for _, part := range []func(run) float64{
		func(r run) float64 { return r.Seconds.Wall },
		func(r run) float64 { return r.Seconds.Copying },
		func(r run) float64 { return r.Seconds.Selecting },
		func(r run) float64 { return r.Seconds.Building },
		func(r run) float64 { return r.Seconds.Measuring },
	} {
		line += fmt.Sprintf(" %.1f |", stats.Median(each(part)))
	}
	rounds := stats.Median(each(func(r run) float64 { return float64(r.Rounds) }))
	size := stats.Median(each(func(r run) float64 { return math.Abs(r.Change) }))
	return line + fmt.Sprintf(" %.0f | %.1f%% |\n", rounds, 100*size)
}
