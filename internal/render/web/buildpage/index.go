package buildpage

import (
	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/units"
)

func indexSummary(x *builds.Index) summary {
	tests := tally{}
	for _, t := range x.Tests {
		failures := "failed in " + units.Grouped(t.Failures) + " of " + count(t.Runs, "build")
		switch {
		case t.Flaky && (t.State == "fixed" || t.State == "stable"):
			// It only happened to pass last.
		case t.Since != "":
			tests.add(t.State, t.Test, "since "+t.Since)
		default:
			tests.add(t.State, t.Test, failures)
		}
		if t.Flaky && t.Failures == 0 {
			tests.add("flaky", t.Test, "passed after a failed attempt")
		} else if t.Flaky {
			tests.add("flaky", t.Test, failures)
		}
	}
	lead, others := count(tests["broken"].Count, "broken test"), []string{"failing", "flaky", "skipped", "fixed", "removed", "stable"}
	if tests["broken"].Count == 0 && tests["failing"].Count > 0 {
		lead, others = count(tests["failing"].Count, "failing test"), others[1:]
	}
	s := summary{
		Headline: headline(lead, append(tests.counts(others...), "in "+count(len(x.Builds), "build"))),
		Tone:     tone(len(tests.groups("broken", "failing")) > 0, len(x.Tests) == 0 || len(tests.groups("flaky", "skipped")) > 0),
		Groups:   tests.groups("broken", "failing", "flaky", "skipped"),
	}
	if len(x.Tests) == 0 {
		s.Headline = headline(count(len(x.Builds), "build"), []string{"the index holds no history of tests"})
	}
	if len(x.Pairs) == 0 {
		s.Details = []string{
			`No "previous" relation says which build came first, so no build can be named as the one that broke a test.`,
			"Give relations with tare compare --cube-dir DIR --meta FILE.",
		}
	}
	return s
}
