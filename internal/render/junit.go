package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
)

type junitCounts struct {
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes the analysis as JUnit XML. It has a failure exactly when the gate failed.
//
// Each benchmark is a test case. Its classname is its package or group, or else "benchmarks", and its name includes
// the parameters. Its text has the verdict, each metric's change and the notes. Its time is how long tare measured it,
// which is 0 for results from a file. The suite's own output has the conclusion.
//
// A case fails if its benchmark fails the gate. The failure's type is the verdict, or "inconclusive". A case is skipped
// if it has no result in head, or makes the headline UNSURE. Any other passes, even one that is unsure within the
// tolerance, or worse without failing the gate. If the gate fails for a reason that is no benchmark's, as in a run that
// was stopped, a further case "gate" of the class "tare" fails.
func JUnit(w io.Writer, a *compare.Analysis) error {
	d := newDigest(a)
	suite := junitSuite{Name: "tare", Output: junitText(d.conclusionLines())}
	reasons := map[string]bool{}
	for _, reason := range a.Gate.Reasons {
		reasons[reason] = true
	}
	total := 0.0
	for i, name := range junitNames(a.Cases) {
		// The gate names each case that fails it, so nothing is judged again here.
		c := presented(&a.Cases[i])
		byVerdict := compare.GateReason(string(c.Verdict), c.ID)
		byEstimate := compare.GateReason(compare.ByEstimate, c.ID)
		out := newJUnitCase(c, a.Policy.Deciding(c), name, reasons[byVerdict] || reasons[byEstimate])
		if out.Failure != nil && (reasons[byEstimate] || a.Gate.Inconclusive) {
			out.Failure.Type, out.Failure.Message = "inconclusive", "inconclusive, "+out.Failure.Message
			if c.Undirected == "" {
				out.Failure.Text += "\n" + d.remedy().String()
			}
		}
		// What is left open must not look like a pass.
		if out.Failure == nil && out.Skipped == nil && d.isLeftOpen(entry{Case: c}) {
			out.Skipped = &junitOutcome{Message: xmlLine(cmp.Or(c.Reason, "a further metric may be worse"))}
		}
		suite.add(out)
		delete(reasons, byVerdict)
		delete(reasons, byEstimate)
		total += c.Method.Seconds
	}
	// What is left is no case's fault, such as a run that was stopped.
	rest := slices.DeleteFunc(slices.Clone(a.Gate.Reasons), func(reason string) bool { return !reasons[reason] })
	if len(rest) > 0 || !a.Gate.Passed && suite.Failures == 0 {
		message := xmlLine(cmp.Or(strings.Join(rest, "; "), "the gate failed"))
		suite.add(junitCase{Class: "tare", Name: "gate", Time: junitTime(0), Failure: &junitOutcome{message, "gate", message + "\n" + suite.Output}})
	}
	if a.Run != nil {
		total = a.Run.Seconds
	}
	suite.Time = junitTime(total)
	data, err := xml.MarshalIndent(junitReport{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	if s.Tests++; c.Failure != nil {
		s.Failures++
	} else if c.Skipped != nil {
		s.Skipped++
	}
}

func junitClass(c compare.Case) string { return cmp.Or(xmlLine(c.Group), "benchmarks") }

// junitNames are distinct within a class, or GitLab would show only one of them.
func junitNames(cases []compare.Case) []string {
	classes := map[string][]compare.Case{}
	for _, c := range cases {
		classes[junitClass(c)] = append(classes[junitClass(c)], c)
	}
	waiting := map[string][]string{}
	for class, members := range classes {
		waiting[class] = lastingNames(members, nameInGroup)
	}
	names := make([]string, len(cases))
	for i, c := range cases {
		class := junitClass(c)
		names[i], waiting[class] = waiting[class][0], waiting[class][1:]
	}
	return names
}

// newJUnitCase takes the index of the metric that gave the verdict.
func newJUnitCase(c *compare.Case, lead int, name string, fails bool) junitCase {
	message, lines := verdictLabel(c), []string{verdictLabel(c)}
	if c.Reason != "" {
		first, _, _ := strings.Cut(c.Reason, "\n")
		message += ": " + first
	} else if len(c.Metrics) > 0 && hasEvidence(c.Metrics[lead]) {
		message += ": " + junitFigures(c.Metrics[lead])
	}
	for _, m := range c.Metrics {
		if m.ViewOf == "" && (m.Base != nil || m.Head != nil) {
			lines = append(lines, junitFigures(m))
		}
	}
	if found := findings(c); found != "" {
		lines = append(lines, found)
	}
	message, text := xmlLine(message), junitText(append(lines, allNotes(c)...))
	out := junitCase{Class: junitClass(*c), Name: name, Time: junitTime(c.Method.Seconds)}
	switch {
	case fails:
		// GitLab shows a failure's text, and not its message.
		out.Failure = &junitOutcome{message, string(c.Verdict), text}
	case slices.Contains([]compare.Verdict{compare.Failed, compare.Skipped, compare.Unmeasured, compare.Unaffected, compare.Removed}, c.Verdict):
		// Head has no result, and that must not look like a pass.
		out.Skipped, out.Output = &junitOutcome{Message: message}, text
	default:
		out.Output = text
	}
	return out
}

func junitFigures(m compare.Metric) string {
	r := figures(m)
	switch {
	case m.Base == nil:
		return m.Name + " " + r.head + " in head"
	case m.Head == nil:
		return m.Name + " " + r.base + " in base"
	}
	return strings.TrimSuffix(fmt.Sprintf("%s %s → %s, %s", m.Name, r.base, r.head, changeInWords(m)), ", ")
}

func junitText(lines []string) string { return nonCharacters.Replace(Plain(strings.Join(lines, "\n"))) }

func junitTime(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }
