package render

// This file has the sentences around the table of several candidates.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// labelsOf returns the quoted labels of the candidates for which something holds.
func (s *setDigest) labelsOf(holds func(shownCandidate) bool) (labels []string) {
	for _, c := range s.candidates {
		if holds(c) {
			labels = append(labels, quoted(c.label))
		}
	}
	return labels
}

func (s *setDigest) withStatus(status compare.CandidateStatus) []string {
	return s.labelsOf(func(c shownCandidate) bool { return c.Status == status })
}

// together joins names as in "a, b and c".
func together(names []string) string {
	if len(names) < 2 || len(names) > mostNamed {
		return firstFew(names, ", ")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

func (s *setDigest) anyDigest(holds func(*digest) bool) bool {
	return slices.ContainsFunc(s.candidates, func(c shownCandidate) bool { return c.digest != nil && holds(c.digest) })
}

func (s *setDigest) outcome() outcome {
	switch {
	case len(s.withStatus(compare.CandidateStopped)) > 0:
		return stopped
	case len(s.withStatus(compare.CandidateFailed)) > 0:
		return failed
	case len(s.withStatus(compare.CandidateError)) > 0:
		return noVerdict
	case !s.set.Gate.Passed:
		return inconclusive
	case s.anyDigest(func(d *digest) bool { return d.outcome() != passed }):
		return unsure
	}
	return passed
}

// tone is as for a digest.
func (s *setDigest) tone() string {
	switch {
	case !s.set.Gate.Passed && s.outcome() != inconclusive:
		return "bad"
	case s.anyDigest(func(d *digest) bool { return d.tone != "good" }):
		return "wary"
	}
	return "good"
}

// headline says which candidates do not pass, and which of the others is best.
func (s *setDigest) headline() prose {
	var clauses []string
	add := func(status compare.CandidateStatus, what string) {
		if names := s.withStatus(status); len(names) > 0 {
			clauses = append(clauses, together(names)+" "+what)
		}
	}
	add(compare.CandidateFailed, "failed the gate")
	add(compare.CandidateError, "could not be compared")
	add(compare.CandidateInconclusive, "got no verdict")
	add(compare.CandidateStopped, "did not finish")
	if s.outcome() == unsure {
		clauses = append(clauses, "the gate passed, but a slowdown is not ruled out")
	}
	if len(s.withStatus(compare.CandidatePassed)) > 0 {
		clauses = append(clauses, s.rankingClause())
	}
	return prosef("%s: %s.", s.outcome(), strings.Join(clauses, "; "))
}

func (s *setDigest) leaders() string {
	return together(s.labelsOf(func(c shownCandidate) bool { return slices.Contains(s.set.Ranking.Leaders, c.Name) }))
}

func (s *setDigest) rankingClause() string {
	passing := s.labelsOf(func(c shownCandidate) bool { return c.Status.Passes() })
	among, which := "", "no candidate"
	if len(passing) < len(s.candidates) {
		among, which = "of the rest, ", "none of the rest"
	}
	switch s.set.Ranking.Outcome {
	case compare.OneBest:
		if len(passing) == 1 {
			return s.leaders() + " passed, and is better than base"
		}
		return among + s.leaders() + " is best"
	case compare.Tied:
		return among + s.leaders() + " lead, and are too close to rank"
	case compare.TradeOff:
		return among + s.leaders() + " lead, each in other benchmarks or metrics"
	}
	return which + " is shown to be better than base"
}

// verdict is a candidate's own headline.
func (c shownCandidate) verdict() prose {
	switch {
	case c.Status == compare.CandidateError:
		first, _, _ := strings.Cut(c.Error, "\n")
		return prosef("%s: %s", noVerdict, quoted(clipped(first, longestInDetails)))
	case c.digest != nil:
		return c.digest.headline
	case c.Status == compare.CandidateIdentical:
		return "It has the same files as base, and was not measured."
	}
	return "The run was stopped before this one had a result."
}

// counts has the candidate's verdicts. It is empty without any.
func (c shownCandidate) counts() string {
	if c.digest == nil {
		return ""
	}
	return tallyOf(c.digest.entries).String()
}

// closing says what the ranking rests on, and what would take it further.
func (s *setDigest) closing() (lines []prose) {
	switch s.set.Ranking.Outcome {
	case compare.OneBest:
		if len(s.labelsOf(func(c shownCandidate) bool { return c.Status.Passes() })) > 1 {
			lines = append(lines, prosef("%s is clearly ahead of every other candidate that passed in at least "+
				"one row, and clearly behind in none.", s.leaders()))
		}
	case compare.Tied:
		lines = append(lines, prosef("The difference between %s is within the noise. %s", s.leaders(), s.howToRank()))
	}
	// The candidates get equal parts of a budget, so each must get what the neediest lacks.
	var needed float64
	for _, c := range s.candidates {
		if c.Status == compare.CandidateInconclusive && c.digest != nil && c.Analysis.Run != nil {
			budget := max(1, c.Analysis.Run.BudgetSeconds)
			needed = max(needed, c.digest.budgetToConclude(budget))
		}
	}
	if needed > 0 {
		whole := typedBudget(needed * float64(len(s.candidates)))
		lines = append(lines, prosef("To conclude, measure again with --budget %s.", whole))
	}
	return lines
}

func (s *setDigest) howToRank() string {
	i := slices.IndexFunc(s.candidates, func(c shownCandidate) bool { return c.digest != nil })
	if i < 0 || s.candidates[i].Analysis.Design != compare.Paired {
		return "To rank them, measure the versions together, by tare ab with --precision 0.5%."
	}
	if asked := s.candidates[i].Analysis.Policy.Precision; asked > 0 {
		return "To rank them, ask for a finer --precision than " + settingPercent(asked) + ", or give more --budget."
	}
	return "To rank them, measure again with --precision 0.5%."
}

// notes has each once, after the labels of its candidates unless all have it. Why
// benchmarks broke comes first. Other notes on single benchmarks come only if all are asked for.
func (s *setDigest) notes(all bool) (lines []prose) {
	var urgent, general []string
	owners := map[string][]string{}
	for _, c := range s.candidates {
		add := func(list *[]string, texts ...string) {
			for _, text := range texts {
				if len(owners[text]) == 0 {
					*list = append(*list, text)
				}
				if !slices.Contains(owners[text], quoted(c.label)) {
					owners[text] = append(owners[text], quoted(c.label))
				}
			}
		}
		if c.digest == nil {
			continue
		}
		add(&urgent, c.Analysis.Gate.Loosened...)
		add(&general, c.Analysis.Notes.Texts()...)
		for _, e := range c.digest.entries {
			switch {
			case e.broke():
				add(&urgent, cmp.Or(e.Reason, string(e.Verdict)))
			case all && e.standing != unaffected:
				for _, note := range slices.Concat(caseNotes(e.Case), methodNotes(e.Case)) {
					add(&general, e.name()+": "+note)
				}
			}
		}
	}
	analysed := len(s.labelsOf(func(c shownCandidate) bool { return c.digest != nil }))
	for _, text := range slices.Concat(urgent, general) {
		whose := ""
		if len(owners[text]) < analysed {
			whose = together(owners[text]) + ": "
		}
		if !all {
			text = clipped(text, longestInDetails)
		}
		lines = append(lines, prose(whose+quoted(text)))
	}
	return lines
}

// fewNotes returns at most so many, and counts the rest.
func (s *setDigest) fewNotes(most int) []prose {
	notes := s.notes(false)
	if len(notes) <= most+1 {
		return notes
	}
	return append(notes[:most], prosef("and %s", count(len(notes)-most, "more note")))
}

// notShown is empty if a table of so many benchmarks has them all.
func (s *setDigest) notShown(shown int) string {
	if shown == len(s.benchmarks) {
		return ""
	}
	return "Not shown: " + count(len(s.benchmarks)-shown, "more benchmark") + ". For every row: --full"
}
