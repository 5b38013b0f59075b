package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/stats"
)

// tables sums the log up in Markdown.
func (l runLog) tables() string {
	var out strings.Builder
	folders, benchmarks := l.casesTables()
	for _, t := range []table{
		l.verdictsTable(), l.costsTable(), l.liesTable(), l.manyTable(), l.commandsTable(), l.jarsTable(),
		l.harnessesTable(), folders, benchmarks, l.commitsTable(), l.repositoriesTable(), l.findingsTable(),
	} {
		out.WriteString(t.markdown())
	}
	if levels := l.levels(); len(levels) > 0 {
		fmt.Fprintf(&out, "\ntare's absolute times over go test's, idle: median %.2f, from %.2f to %.2f.\n",
			stats.Median(levels), slices.Min(levels), slices.Max(levels))
	}
	return out.String()
}

// plantedParts lists the parts with runs in which each workload's true change is what was planted.
func (l runLog) plantedParts() (parts []part) {
	for _, s := range schedule {
		if e, ok := experiments[s.Experiment]; ok && !e.changed && len(l.of(s.part)) > 0 {
			parts = append(parts, s.part)
		}
	}
	return parts
}

// verdictsTable says how often each part was right.
func (l runLog) verdictsTable() table {
	t := newTable("Experiment", "Tool", "Load", "Runs", "+5% found", "+3% found", "Unchanged: `same`",
		"Unchanged: `worse`", "Unchanged: `better`", "Planted: `same` or `better`", "Truth in interval")
	holdsTruth := func(o outcome) bool {
		truth := float64(o.Planted) / 100
		return *o.Low <= truth && truth <= *o.High
	}
	for _, p := range l.plantedParts() {
		runs := l.of(p)
		t.add(p.Experiment, p.Tool, p.Load, fmt.Sprint(len(runs)),
			runs.share(planted(5), is(compare.Worse)), runs.share(planted(3), is(compare.Worse)),
			runs.share(planted(0), is(compare.Same)), runs.share(planted(0), outcome.anyWorse),
			runs.share(planted(0), is(compare.Better)),
			runs.share(func(o outcome) bool { return o.Planted > 0 }, is(compare.Same, compare.Better)),
			runs.share(outcome.hasInterval, holdsTruth))
	}
	return t
}

// costsTable says how each part's runs ended as a whole, and what they took.
func (l runLog) costsTable() table {
	t := newTable("Experiment", "Tool", "Load", "Runs with a false `worse`", "Conclusive", "CPU-bound: wall clock",
		"Mean time", "Of the recipe's")
	falseAlarm := func(r run) bool {
		return slices.ContainsFunc(r.Cases, func(o outcome) bool { return o.Planted == 0 && o.anyWorse() })
	}
	for _, p := range l.plantedParts() {
		runs, load, conclusive, ofRecipe := l.of(p), p.Load, none, none
		if p.Load == stolen {
			shares := each(runs, func(r run) float64 { return r.Stolen })
			load += fmt.Sprintf(" (%.0f%%)", 100*stat.Mean(shares, nil))
		}
		if p.byTare() {
			conclusive = runs.shareOfRuns(run.conclusive)
			if recipe := l.recipeSeconds(p); recipe > 0 {
				ofRecipe = fmt.Sprintf("1/%.1f", recipe/runs.meanSeconds())
			}
		}
		t.add(p.Experiment, p.Tool, load, runs.shareOfRuns(falseAlarm), conclusive, runs.wallClockShare(),
			seconds(runs.meanSeconds()), ofRecipe)
	}
	return t
}

// recipeSeconds is the time of benchstat's recipe under a part's load, or else on the idle machine,
// or else 0. A load changes it little, since go test runs each benchmark for a set time.
func (l runLog) recipeSeconds(p part) float64 {
	for _, load := range []string{p.Load, idle} {
		if runs := l.of(part{p.Experiment, toolBackToBack, load}); len(runs) > 0 {
			return runs.meanSeconds()
		}
	}
	return 0
}

// liesTable has the changes that one CPU would misjudge.
func (l runLog) liesTable() table {
	t := newTable("Change", "Plain runs", "tare, idle", "tare, bursty", "Why not on one CPU")
	plain := l.of(part{"lies", toolAlternating, idle})
	if len(plain) == 0 {
		return t
	}
	for _, reference := range plain[0].Cases {
		quiet := l.of(part{"lies", toolTare, idle}).find(reference.Name)
		busy := l.of(part{"lies", toolTare, bursty}).find(reference.Name)
		t.add(reference.Name, reference.ratio(), quiet.ratio(), busy.ratio(), quiet.Reason)
	}
	return t
}

func (l runLog) find(name string) outcome {
	if named := l.outcomes(func(o outcome) bool { return o.Name == name }); len(named) > 0 {
		return named[0]
	}
	return outcome{}
}

func (o outcome) ratio() string {
	switch {
	case o.Change == nil:
		return none
	case o.Low == nil || o.High == nil:
		return fmt.Sprintf("%.2f, %s", 1+*o.Change, o.Verdict)
	}
	return fmt.Sprintf("%.2f (%.2f–%.2f), %s", 1+*o.Change, 1+*o.Low, 1+*o.High, o.Verdict)
}

// levels divides tare's time for each CPU-bound workload, as a geometric mean over its runs, by go test's.
func (l runLog) levels() (levels []float64) {
	ours := l.of(part{"cpu", toolTare, idle})
	for _, plain := range l.of(part{"cpu", toolAlternating, idle}) {
		for _, o := range plain.Cases {
			sum := 0.0
			for i := range ours {
				sum += math.Log(ours[i:].find(o.Name).Base / o.Base)
			}
			if len(ours) > 0 {
				levels = append(levels, math.Exp(sum/float64(len(ours))))
			}
		}
	}
	return levels
}
