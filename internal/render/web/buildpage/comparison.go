package buildpage

import (
	"cmp"

	"github.com/tare-bench/tare/builds"
)

const (
	newFailure = "new failure"
	nowSkipped = "now skipped"
)

// changeNames go by a test's status in the baseline, and then in the candidate.
type changeNames map[builds.Status]map[builds.Status]string

// changes has no name for a test that neither build ran. The scripts use it too.
var changes = changeNames{
	builds.Pass:    {builds.Fail: newFailure, builds.Pass: "passing", builds.Skip: nowSkipped, builds.Missing: "removed"},
	builds.Fail:    {builds.Fail: "still failing", builds.Pass: "fixed", builds.Skip: "muted", builds.Missing: "removed"},
	builds.Skip:    {builds.Fail: newFailure, builds.Pass: "unskipped"},
	builds.Missing: {builds.Fail: newFailure, builds.Pass: "added"},
}

func comparisonSummary(c *builds.Comparison) summary {
	skips := map[builds.Test]builds.StatusChange{}
	for _, row := range c.Tables.Skips {
		skips[row.Test] = row
	}
	notes := map[builds.Status]string{builds.Missing: "added as failing", builds.Skip: "was skipped"}
	tests := tally{}
	times := timings(c)
	var slowed []builds.Test
	isSlower := map[builds.Test]bool{}
	for _, t := range slowerTests(times) {
		tests.add(slower, t.Test, t.note())
		slowed = append(slowed, t.Test)
		isSlower[t.Test] = true
	}
	for _, row := range c.Tables.Statuses {
		// The table of statuses calls a skipped side missing.
		row = cmp.Or(skips[row.Test], row)
		if !isSlower[row.Test] {
			tests.add(changes[row.Baseline][row.Candidate], row.Test, notes[row.Baseline])
		}
	}
	findings := tests.counts(
		slower, nowSkipped, "still failing", "muted", "fixed", "added", "unskipped", "removed", "passing")
	failures := tests[newFailure].Count
	if len(findings) == 0 {
		findings = []string{"no other test ran"}
	}
	needsLook := len(tests.groups(slower, nowSkipped, "still failing", "muted")) > 0
	nonePassed := len(tests.groups("passing", "fixed", "added", "unskipped")) == 0
	s := summary{
		Headline: headline(count(failures, newFailure), findings),
		Tone:     tone(failures > 0, needsLook || nonePassed),
		Subjects: [][2]string{subject("baseline", c.Builds[0]), subject("candidate", c.Builds[1])},
		Groups:   tests.groups(newFailure, slower, nowSkipped, "muted"),
		Slower:   slowed,
	}
	if general := generalSlowdown(times); general != "" && len(slowed) > 0 {
		s.Details = append(s.Details, general)
	}
	if len(tests) == 0 {
		s.Headline = "Nothing to compare: neither build ran a test."
	}
	drifted := 0
	for _, d := range c.Tables.Drifts {
		if d.Drift == "up" || d.Drift == "down" {
			drifted++
		}
	}
	if drifted > 0 {
		s.Details = append(s.Details, count(drifted, "vector")+" drifted.")
	}
	if n := len(c.Tables.Units); n > 0 {
		s.Details = append(s.Details, count(n, "metric")+" could not be compared, because the units differ.")
	}
	return s
}
