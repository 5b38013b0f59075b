package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/stats"
)

// commitsTable has a row for each run.
func (l runLog) commitsTable() table {
	t := newTable("Commit", "Outcome", "Bound", "`worse`", "`better`", "`same`", "`unsure`", "`unmeasured`",
		"`unaffected`", "Other", "Wall clock", "Time")
	verdicts := []compare.Verdict{
		compare.Worse, compare.Better, compare.Same, compare.Unsure, compare.Unmeasured, compare.Unaffected,
	}
	for _, r := range l.of(commitsByTare) {
		one, other := runLog{r}, len(r.Cases)
		row := []string{r.Subject, r.conclusion(), percent(r.Gate.Bound)}
		for _, verdict := range verdicts {
			count := len(one.outcomes(func(o outcome) bool { return o.Overall == verdict }))
			row, other = append(row, fmt.Sprint(count)), other-count
		}
		t.add(append(row, fmt.Sprint(other), one.share(outcome.measured, outcome.byWallClock), seconds(r.Seconds))...)
	}
	return t
}

// repositoriesTable sums the runs up for each repository, and for all.
func (l runLog) repositoriesTable() table {
	t := newTable("Repository", "Conclusive", "Median time", "Longest", "Planted found")
	runs := l.of(commitsByTare)
	names := distinct(runs, func(r run) string { return r.Repository })
	for _, name := range names {
		t.add(runs.where(func(r run) bool { return r.Repository == name }).repositoryRow(name)...)
	}
	if len(names) > 1 {
		t.add(runs.repositoryRow("all")...)
	}
	return t
}

func (l runLog) repositoryRow(name string) []string {
	own, slowed := l.where(func(r run) bool { return !r.Planted }), l.where(func(r run) bool { return r.Planted })
	median, longest := none, none
	if times := own.times(); len(times) > 0 {
		median, longest = seconds(stats.Median(times)), seconds(slices.Max(times))
	}
	found := func(r run) bool { return slices.ContainsFunc(r.Cases, is(compare.Worse)) }
	return []string{name, own.shareOfRuns(run.conclusive), median, longest, slowed.shareOfRuns(found)}
}

// findingsTable lists what tare called worse or better, each worse with what plain runs say of it.
func (l runLog) findingsTable() table {
	t := newTable("Commit", "Benchmark", "tare", "Plain runs")
	for _, r := range l.of(commitsByTare) {
		for _, o := range r.Cases {
			if o.Overall != compare.Worse && o.Overall != compare.Better {
				continue
			}
			var moved []string
			for _, m := range o.Moved {
				moved = append(moved, fmt.Sprintf("%s %s %s", m.Verdict, percent(m.Change), m.Unit))
			}
			plain := none
			if check, ok := l.confirmation(r.Subject, o); ok {
				plain = describeConfirmation(check)
			}
			t.add(r.Subject, o.Group+" "+o.Name, strings.Join(moved, ", "), plain)
		}
	}
	return t
}

func describeConfirmation(r run) string {
	if r.Error != "" {
		return "could not be run"
	}
	o := r.Cases[0]
	m := o.worseMetric()
	return fmt.Sprintf("%s: %s %s in %d pairs",
		judgePairs(o.Pairs, m), percent(medianChange(o.Pairs)), m.Unit, len(o.Pairs))
}
