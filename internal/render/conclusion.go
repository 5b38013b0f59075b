package render

// This file has the headline: the answer, why, and the bound.

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// An outcome is the answer in a word.
type outcome string

const (
	passed       outcome = "PASSED"
	failed       outcome = "FAILED"
	inconclusive outcome = "INCONCLUSIVE"
	stopped      outcome = "STOPPED"
	// noVerdict is a gate that failed by no benchmark's fault.
	noVerdict outcome = "NO VERDICT"
	// unsure and notCompared pass the gate. They are for sides that were measured apart.
	unsure      outcome = "UNSURE"
	notCompared outcome = "NOT COMPARED"
)

// longestInHeadline is the most bytes that the conclusion shows of a name.
const longestInHeadline = 80

func (d *digest) outcome() outcome {
	switch {
	case d.Run != nil && d.Run.Interrupted:
		return stopped
	case d.Gate.Passed && d.Design != compare.Paired:
		return d.shownApart()
	case d.Gate.Passed:
		return passed
	case d.generalFailure, !slices.ContainsFunc(d.entries, func(e entry) bool { return e.blocks }):
		return noVerdict
	case d.Gate.Inconclusive:
		return inconclusive
	}
	return failed
}

func (d *digest) chooseTone() string {
	switch {
	case !d.Gate.Passed && !d.Gate.Inconclusive:
		return "bad"
	case d.outcome() != passed, d.Gate.Inconclusive, len(d.Gate.Loosened) > 0:
		return "wary"
	case len(d.withStanding(excused)) > 0, len(d.withStanding(suspect)) > 0, len(d.tooNoisy()) > 0:
		return "wary"
	}
	return "good"
}

// writeHeadline gives the answer in a sentence.
func (d *digest) writeHeadline() prose {
	word := d.outcome()
	var clauses []string
	switch word {
	case failed:
		clauses = d.failClauses()
	case inconclusive:
		clauses = d.openClauses()
	case stopped:
		clauses = slices.Concat([]string{"the run was stopped early"}, d.failures(), d.excuses())
	case noVerdict:
		clauses = slices.Concat([]string{d.whyNoVerdict()}, d.failures(), d.excuses())
	default:
		clauses = d.passClauses(word)
	}
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	sentence := prosef("%s: %s.", word, strings.Join(clauses, "; "))
	if len(d.Gate.Loosened) > 0 {
		sentence += " The change itself loosens the gate."
	}
	return sentence
}

// failClauses say what a run that fails the gate has found.
func (d *digest) failClauses() []string {
	failures := d.failures()
	// Sides that were measured apart fail the gate by a lack of evidence too.
	if strings.Join(failures, "") == "" {
		return d.openClauses()
	}
	return slices.Concat(failures, d.excuses(), []string{d.restClause()})
}

// openClauses are for a gate that only a lack of evidence has failed.
func (d *digest) openClauses() []string {
	return append([]string{d.whyOpen() + ", so a slowdown cannot be ruled out"}, d.excuses()...)
}

// failures say what fails the gate, other than a lack of evidence.
func (d *digest) failures() []string {
	breaks := d.where(func(e entry) bool { return e.standing == broken && !e.SkipsOnlyInHead() })
	skips := d.where(func(e entry) bool { return e.standing == broken && e.SkipsOnlyInHead() })
	clauses := []string{
		d.changeClause(d.withStanding(regressed), "got worse"),
		eventClause(breaks, "broke"),
		eventClause(skips, "ran in base but skipped in head"),
	}
	if others := d.withStanding(refused); len(others) > 0 {
		clauses = append(clauses, "--fail-on does not let these pass: "+tallyOf(others).String())
	}
	return clauses
}

func (e entry) quotedName() string { return quoted(clipped(e.name(), longestInHeadline)) }

// eventClause names a single case, and counts more.
func eventClause(entries []entry, event string) string {
	switch len(entries) {
	case 0:
		return ""
	case 1:
		return entries[0].quotedName() + " " + event
	}
	return count(len(entries), "benchmark") + " " + event
}

// changeClause is an eventClause with the figure of the first case, which has the largest change.
func (d *digest) changeClause(entries []entry, event string) string {
	clause := eventClause(entries, event)
	if len(entries) == 0 {
		return ""
	}
	if len(entries) > 1 {
		clause += ", most of all " + entries[0].quotedName()
	}
	if r := d.rows(entries[0])[0]; r.change != "" {
		clause += fmt.Sprintf(" (%s %s)", quoted(clipped(r.metric, longestInHeadline)), r.change)
	}
	return clause
}

// whyOpen says what keeps a run from an answer.
func (d *digest) whyOpen() string {
	lacking := d.where(func(e entry) bool { return e.standing == unmeasured && e.gates() })
	doubtful := d.where(func(e entry) bool { return e.standing == unproved && e.Unproved != "" })
	undirected := d.where(func(e entry) bool { return e.standing == unproved && e.Unproved == "" })
	beyond := "came out over " + settingPercent(d.tolerance()) + " worse without proof"
	clauses := []string{
		d.changeClause(doubtful, beyond),
		eventClause(lacking, "did not get enough rounds"),
		eventClause(undirected, "moved in a direction that may be better or worse"),
	}
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	if len(clauses) == 0 {
		return "the run is inconclusive"
	}
	return strings.Join(clauses, ", and ")
}

func (d *digest) whyNoVerdict() string {
	switch {
	case d.Run != nil && len(d.Run.Faults) > 0:
		return "a fault outside the code kept benchmarks from being compared"
	case d.Summary.Decided == 0 && d.Gate.Inconclusive:
		return "nothing was compared, since " + d.whyOpen()
	case d.Summary.Decided == 0:
		return "nothing was compared"
	}
	return quoted(strings.Join(d.GeneralReasons(), "; "))
}

// passClauses say what a run that passes the gate has found, and what it has shown.
func (d *digest) passClauses(word outcome) []string {
	shown := d.boundClause()
	switch {
	case len(d.entries) == 0:
		return []string{"no benchmarks"}
	case d.Gate.Inconclusive:
		shown = "the run is inconclusive, which --fail-on lets pass: " + d.whyOpen()
	case word == unsure:
		shown = "the gate passed, but " + d.openClause()
	case !d.comparedAny():
		shown = d.whyNothingCompared()
	}
	better := d.where(func(e entry) bool { return e.Verdict == compare.Better })
	// The clause gives the figure of the verdict's metric, and the table's order goes by any.
	slices.SortStableFunc(better, func(x, y entry) int { return cmp.Compare(y.leadSize(), x.leadSize()) })
	clauses := append(d.excuses(), d.changeClause(better, "got better"), shown)
	if strings.Join(clauses, "") == "" {
		return []string{"nothing fails the gate"}
	}
	return clauses
}

// excuses say what got worse or broke without failing the gate.
func (d *digest) excuses() (clauses []string) {
	byExcuse := map[string][]entry{}
	for _, e := range d.withStanding(excused) {
		byExcuse[e.excuse()] = append(byExcuse[e.excuse()], e)
	}
	for _, excuse := range slices.Sorted(maps.Keys(byExcuse)) {
		clauses = append(clauses, eventClause(byExcuse[excuse], excuse))
	}
	return clauses
}

// excuse says what happened to an excused case, and why it passes.
func (e entry) excuse() string {
	event := "broke"
	if e.Verdict == compare.Worse {
		event = "got worse"
	} else if e.SkipsOnlyInHead() {
		event = "ran in base but skipped in head"
	}
	switch {
	case e.Accepted:
		return event + " as accepted"
	case !e.gates():
		return event + " outside the gate"
	}
	return event + ", which --fail-on lets pass"
}

func (d *digest) whyNothingCompared() string {
	switch {
	case len(d.withStanding(unaffected)) < len(d.entries) && d.Base.Label == "":
		return "there is no baseline"
	case len(d.withStanding(unaffected)) < len(d.entries):
		return "nothing was compared, since no benchmark ran on both sides"
	case d.seenUnaffected() > 0:
		return "no benchmark runs the changed code"
	case len(d.Gate.Loosened) > 0:
		return "the change cannot reach any benchmark that it leaves in the gate"
	}
	return "the change cannot reach any benchmark"
}
