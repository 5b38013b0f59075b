package doctor

// This file joins the cases' ailments into as few sections of tare.toml as will mend them.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/doctor"
	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

var worstFirst = []doctor.ProblemKind{doctor.Broken, doctor.Slow, doctor.Noisy, doctor.Growing, doctor.Crowded}

func (e *examination) problems() []doctor.Problem {
	problems := []doctor.Problem{}
	mended := map[*examined]bool{}
	for _, c := range e.cases {
		if c.ailment == nil || mended[c] {
			continue
		}
		section := e.sectionFor(c)
		p := doctor.Problem{Kind: c.ailment.kind, Detail: c.ailment.detail}
		for _, other := range e.matching(section) {
			if !ailsAlike(c, other) {
				p.AlsoMatches = append(p.AlsoMatches, other.ID)
				continue
			}
			mended[other] = true
			p.Cases = append(p.Cases, other.ID)
			section.Threshold = max(section.Threshold, other.ailment.mending.Threshold)
		}
		for _, b := range e.matchingUnseen(section) {
			p.AlsoMatches = append(p.AlsoMatches, report.Identity{Group: b.suite.Group, Name: b.Name}.ID())
		}
		// The advice is appended unread, and must not take a sound benchmark out of the gate.
		section.CommentedOut = len(p.AlsoMatches) > 0
		section.Comments = comments(p)
		p.Settings = section.String()
		problems = append(problems, p)
	}
	slices.SortStableFunc(problems, func(a, b doctor.Problem) int {
		return cmp.Compare(slices.Index(worstFirst, a.Kind), slices.Index(worstFirst, b.Kind))
	})
	return problems
}

func comments(p doctor.Problem) []string {
	what := string(p.Kind)
	if len(p.Cases) > 1 {
		what += fmt.Sprintf(" (%d cases)", len(p.Cases))
	}
	lines := []string{what + ": " + p.Detail}
	if others := len(p.AlsoMatches); others > 0 {
		lines = append(lines, fmt.Sprintf("This section is turned off, since it would also match %d without "+
			"that problem, such as %s. Rename the benchmark, or turn the section on.", others, p.AlsoMatches[0]))
	}
	return lines
}

// ailsAlike reports whether one section can mend both cases. Of two thresholds, the larger does.
func ailsAlike(c, other *examined) bool {
	if other.ailment == nil || other.ailment.kind != c.ailment.kind {
		return false
	}
	a, b := c.ailment.mending, other.ailment.mending
	return a.Exclude == b.Exclude && a.Iterations == b.Iterations && a.Metric == b.Metric
}

// sectionFor mends a case, and with it its whole package or family if all of that ails alike.
func (e *examination) sectionFor(c *examined) settings.Section {
	own := c.ailment.mending
	own.Package, own.Name = e.pattern(c.Group), e.pattern(c.Name)
	if e.narrowed {
		return own // a wider one might match what was left out
	}
	differs := func(other *examined) bool { return !ailsAlike(c, other) }
	for _, name := range ancestors(c) {
		wider := own
		wider.Name = e.pattern(name)
		matches := e.matching(wider)
		if len(matches) <= len(e.matching(own)) || slices.ContainsFunc(matches, differs) {
			continue
		}
		if len(e.matchingUnseen(wider)) == 0 && needLikeThresholds(matches) {
			return wider
		}
	}
	return own
}

// needLikeThresholds reports whether the largest threshold of some ailing cases is about right for all of them.
func needLikeThresholds(cases []*examined) bool {
	var thresholds []int
	for _, c := range cases {
		thresholds = append(thresholds, c.ailment.mending.Threshold)
	}
	return slices.Max(thresholds)-slices.Min(thresholds) <= thresholdStep
}

// ancestors are the names above a case's, the widest first. The empty one stands for its package.
func ancestors(c *examined) (names []string) {
	if c.Group == "" {
		return nil // a command's slashes are those of paths
	}
	names = []string{""}
	for at, r := range c.Name {
		if r == '/' && at > 0 {
			names = append(names, c.Name[:at])
		}
	}
	return names
}

// pattern has a wildcard for what cannot be written into the file: a secret, or bytes that are no text.
func (e *examination) pattern(name string) string {
	if blanked := e.blank(name); blanked != name {
		start, _ := secret.BeforeBlank(blanked)
		name = start + "*"
	}
	return strings.ToValidUTF8(name, "*")
}

func matches(s settings.Section, group, name string) bool {
	return glob.Group(s.Package, group) && glob.Name(s.Name, name)
}

func (e *examination) matching(s settings.Section) []*examined {
	return slices.DeleteFunc(slices.Clone(e.cases), func(c *examined) bool { return !matches(s, c.Group, c.Name) })
}

func (e *examination) matchingUnseen(s settings.Section) []unseen {
	return slices.DeleteFunc(slices.Clone(e.unseen), func(b unseen) bool { return !matches(s, b.suite.Group, b.Name) })
}
