package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// order puts what needs attention first.
var order = []compare.Verdict{
	compare.Worse, compare.Failed, compare.Unmeasured, compare.Unsure, compare.Better,
	compare.Same, compare.Added, compare.Removed, compare.Skipped, compare.Unaffected,
}

// headline is the answer in a sentence.
func headline(a *compare.Analysis) string {
	n := a.Summary.Counts
	var findings []string
	add := func(count int, what string) {
		if count > 0 {
			findings = append(findings, fmt.Sprintf("%d %s", count, what))
		}
	}
	accepted, brokenBefore, newlySkipped, aside := 0, 0, 0, map[compare.Verdict]int{}
	for _, c := range a.Cases {
		if c.Accepted {
			accepted++
		} else if c.BrokenOnBothSides() {
			brokenBefore++
		} else if c.SkipsOnlyInHead() {
			newlySkipped++
		} else if !report.Gates(c.Tags) {
			aside[c.Verdict]++
		}
	}
	add(n[compare.Worse]-accepted-aside[compare.Worse], "got worse")
	add(accepted, "got worse as accepted")
	add(n[compare.Failed]-brokenBefore-aside[compare.Failed], "broke")
	add(aside[compare.Worse], "got worse outside the gate")
	add(aside[compare.Failed], "broke outside the gate")
	add(brokenBefore, "broken on both sides")
	add(newlySkipped, "ran in base but skipped in head")
	for _, verdict := range order[2:] {
		if verdict == compare.Skipped {
			add(n[verdict]-newlySkipped, string(verdict))
			continue
		}
		add(n[verdict], string(verdict))
	}
	if len(a.Cases) == 0 {
		return outcome(a) + ": no benchmarks."
	}
	counts := strings.Join(findings, ", ")
	answer := fmt.Sprintf("%s: of %s, %s%s.", outcome(a), count(len(a.Cases), "benchmark"), counts, boundClause(a))
	if len(a.Gate.Loosened) > 0 {
		answer += " The change itself loosens the gate."
	}
	return answer
}

// outcome is the answer in a word.
func outcome(a *compare.Analysis) string {
	switch {
	case interrupted(a):
		return "STOPPED"
	case a.Gate.Passed && a.Design != compare.Paired:
		return shownApart(a)
	case a.Gate.Passed:
		return "PASSED"
	case a.Gate.Inconclusive:
		return "INCONCLUSIVE"
	}
	return "FAILED"
}

func interrupted(a *compare.Analysis) bool { return a.Run != nil && a.Run.Interrupted }

// tone is the headline's colour: "good", "wary" or "bad".
func tone(a *compare.Analysis) string {
	switch {
	case !a.Gate.Passed && !a.Gate.Inconclusive:
		return "bad"
	case a.Gate.Inconclusive || a.Summary.Undecided > 0 || len(a.Gate.Loosened) > 0:
		return "wary"
	}
	return "good"
}

// unaffectedLine says why benchmarks were not measured. It is empty if all were.
func unaffectedLine(a *compare.Analysis) string {
	all, seen := a.Summary.Counts[compare.Unaffected], 0
	for _, c := range a.Cases {
		if c.Verdict == compare.Unaffected && report.IsNotExecuted(c.Reason) {
			seen++
		}
	}
	switch {
	case all == 0:
		return ""
	case seen == 0 && all == len(a.Cases) && len(a.Gate.Loosened) > 0:
		return "Nothing was measured, since the change cannot reach any benchmark that it leaves in the gate."
	case seen == 0 && all == len(a.Cases):
		return "Nothing was measured, since the change cannot reach any benchmark."
	case seen == 0:
		return fmt.Sprintf("The change cannot reach %s, which --all would measure too.", count(all, "benchmark"))
	case seen == all:
		return fmt.Sprintf("No changed code ran in %s, which --all would measure too.", count(seen, "benchmark"))
	}
	return fmt.Sprintf("The change cannot reach %s, and %d more ran none of the changed code; --all would measure them.",
		count(all-seen, "benchmark"), seen)
}

// label names a side, and cites the file that it came from.
func label(c report.Context) string {
	switch {
	case len(c.Inputs) == 0:
		return c.Label
	case len(c.Inputs) > 1:
		return fmt.Sprintf("%s (%d files)", c.Label, len(c.Inputs))
	case c.Inputs[0].Path == c.Label:
		return fmt.Sprintf("%s (%s, SHA-256 %.12s)", c.Label, c.Inputs[0].Format, c.Inputs[0].SHA256)
	}
	return fmt.Sprintf("%s (%s, SHA-256 %.12s)", c.Label, c.Inputs[0].Path, c.Inputs[0].SHA256)
}

// details are the lines under the headline.
func details(a *compare.Analysis) []string {
	var lines []string
	if a.Run != nil && a.Run.Shard != nil {
		lines = append(lines, fmt.Sprintf("This is shard %d of %d. The answer for all comes from tare merge.", a.Run.Shard.Index, a.Run.Shard.Count))
	}
	lines = append(lines, faultLines(a)...)
	if len(a.Gate.Loosened) > 0 {
		lines = append(lines, "Loosened: "+firstFew(a.Gate.Loosened, "; ")+".")
	}
	if len(a.Cases) == 0 {
		return lines
	}
	lines = append(lines, undirectedLines(a)...)
	lines = append(lines, inconclusiveLines(a)...)
	lines = append(lines, decideLines(a)...)
	s := a.Summary
	if total := s.Decided + s.Undecided; total > 0 {
		threshold := settingPercent(a.Policy.Threshold)
		line := fmt.Sprintf("Decided %d of %d at a threshold of %s", s.Decided, total, threshold)
		if a.Run != nil {
			line += " in " + Duration(seconds(a.Run.Seconds))
		}
		line += "."
		// An inconclusive run has named its budget already.
		if s.Undecided > 0 && s.SecondsNeeded > 0 && !a.Gate.Inconclusive {
			line += fmt.Sprintf(" The rest would take about %s more (--budget).", Duration(seconds(s.SecondsNeeded)))
		}
		lines = append(lines, line)
	} else if s.Counts[compare.Unaffected] < len(a.Cases) {
		why := "no benchmark ran on both sides"
		if a.Base.Label == "" {
			why = "there is no baseline"
		}
		lines = append(lines, "Nothing was compared, since "+why+".")
	}
	for _, line := range []string{noisyLine(a), uncheckedLine(a), unaffectedLine(a)} {
		if line != "" {
			lines = append(lines, line)
		}
	}
	if change := s.GeomeanChange; change != nil && len(a.Cases) > 1 {
		lines = append(lines, fmt.Sprintf("The geometric mean change is %s, where more is worse.", percent(*change)))
	}
	if s.Unstable > 0 {
		lines = append(lines, fmt.Sprintf("The samples of %s are few or unsteady, as noted in the table.", count(s.Unstable, "benchmark")))
	}
	var moved []string
	for _, c := range a.Cases {
		for _, m := range c.Metrics {
			// A command's CPU time is expected to move with its time.
			expected := m.Unit == units.CPUTime && (c.Verdict == compare.Worse || c.Verdict == compare.Better)
			if m.Moved && !expected && m.Name != c.Undirected && len(moved) < 20 && !slices.Contains(moved, m.Name) {
				moved = append(moved, m.Name)
			}
		}
	}
	if len(moved) > 0 {
		lines = append(lines, "Moved, but without a direction to judge by: "+strings.Join(moved, ", ")+".")
	}
	return lines
}
