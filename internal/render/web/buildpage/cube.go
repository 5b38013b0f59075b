package buildpage

import (
	"github.com/tare-bench/tare/builds"
	"github.com/tare-bench/tare/internal/units"
)

func cubeSummary(c *builds.Cube) summary {
	failKinds := map[string]string{}
	for _, a := range c.Facts.Actions {
		if a.Status == builds.Fail {
			failKinds[a.Case] = a.FailKind
		}
	}
	tests := tally{}
	for _, k := range c.Facts.Cases {
		if kind, failed := failKinds[k.ID]; k.Status == builds.Fail {
			tests.add("fail", k.Test, kind)
		} else if failed && k.Status == builds.Pass {
			tests.add("flaky", k.Test, "passed after a failed attempt")
		}
	}
	m := c.Measures
	findings := []string{units.Grouped(m.CasePass) + " passed", units.Grouped(m.CaseSkip) + " skipped"}
	findings = append(findings, tests.counts("flaky")...)
	s := summary{
		Headline: headline(count(m.CaseFail, "failure"), findings),
		Tone:     tone(m.CaseFail > 0, m.CasePass == 0 || tests["flaky"].Count > 0),
		Subjects: [][2]string{subject("build", c.Build)},
		Groups:   tests.groups("fail", "flaky"),
	}
	if m.CasePass+m.CaseFail == 0 {
		s.Headline = headline("no test ran", findings[1:])
	}
	return s
}
