// Package render writes an analysis for people and programs. It judges nothing.
package render

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A table is what the text and Markdown forms both show. Its strings are not yet escaped.
type table struct {
	rows      []row
	footnotes []string
	// group is the package, or what the packages' paths have in common.
	group string
	// suites are those of the latest row.
	suites []string
}

type row struct {
	// verdict is set on a case's first row; the rows below it show other metrics.
	verdict                            compare.Verdict
	tone                               compare.Verdict
	accepted                           bool
	name, base, head, change, interval string
	method                             string
	notes                              []int
	findings                           string
	// inconclusive is set on the first row of a case that leaves the run without an answer.
	inconclusive bool
	tags         []string
	// heading marks a suite's row, and depth is how many a row lies within.
	heading bool
	depth   int
}

var headings = []string{"verdict", "benchmark", "base", "head", "change", "95% interval", "method", "notes"}

func (r row) label() string {
	if r.accepted {
		return "worse (accepted)"
	}
	return string(r.verdict)
}

// tagged is the name with its tags.
func (r row) tagged() string {
	tags := report.WithoutTraits(r.tags)
	if len(tags) == 0 {
		return r.name
	}
	return r.name + " #" + strings.Join(tags, " #")
}

func (r row) references() string {
	var text strings.Builder
	for _, n := range r.notes {
		fmt.Fprintf(&text, "[%d]", n)
	}
	return text.String()
}

// newTable gives each case its whole name, or with nested puts it under the headings of its suites.
func newTable(a *compare.Analysis, nested bool) *table {
	t := &table{}
	cases := tabled(a.Cases)
	t.rows = make([]row, 0, len(cases))
	name, numbers := t.namer(cases), map[string]int{}
	if nested {
		cases = gather(cases)
	}
	for _, c := range cases {
		prefix, params := name(c)
		first := row{verdict: c.Verdict, tone: c.Verdict, accepted: c.Accepted, name: prefix + c.Name + params, findings: findings(c), tags: c.Tags}
		first.inconclusive = c.Inconclusive()
		if suites, rest := suitesOf(c); nested && len(suites) > 0 {
			t.open(slices.Concat([]string{prefix + suites[0]}, suites[1:]))
			first.name, first.depth = rest+params, len(suites)
		} else {
			t.open(nil)
		}
		if len(c.Metrics) > 0 {
			m := c.Metrics[0]
			first.fill(m)
			first.name += metricSuffix(m)
			first.tone, first.method = cmp.Or(m.Verdict, c.Verdict), basis(c, m)
		}
		for _, note := range footnotes(c) {
			if numbers[note] == 0 {
				t.footnotes = append(t.footnotes, note)
				numbers[note] = len(t.footnotes)
			}
			first.notes = append(first.notes, numbers[note])
		}
		if len(first.notes) > 0 && first.findings != "" {
			first.findings = " " + first.findings
		}
		t.rows = append(t.rows, first)
		for i, m := range c.Metrics {
			if i > 0 && listed(c, m) {
				more := row{tone: m.Verdict, name: m.Name, depth: first.depth + 1}
				if m.ViewOf != "" {
					more.name = m.Unit
				}
				more.fill(m)
				t.rows = append(t.rows, more)
			}
		}
	}
	return t
}

// tabled returns the cases that have a row, in its order.
func tabled(cases []compare.Case) []compare.Case {
	return slices.DeleteFunc(byUrgency(cases), func(c compare.Case) bool { return c.Verdict == compare.Unaffected })
}

// byUrgency returns the cases as they are presented, those that need attention first.
func byUrgency(cases []compare.Case) []compare.Case {
	rank := func(c compare.Case) int {
		if c.Unproved != "" {
			return slices.Index(order, compare.Unmeasured)
		}
		return slices.Index(order, c.Verdict)
	}
	sorted := make([]compare.Case, len(cases))
	for i, c := range cases {
		sorted[i] = presented(c)
	}
	slices.SortStableFunc(sorted, func(x, y compare.Case) int {
		return cmp.Or(rank(x)-rank(y), cmp.Compare(weight(y), weight(x)))
	})
	return sorted
}

// presented takes its figures from an unmeasured case. They would be read as a result.
func presented(c compare.Case) compare.Case {
	if c.Verdict == compare.Unmeasured {
		c.Metrics, c.Findings = nil, nil
	}
	return c
}

// metricSuffix names a primary metric that is not the usual one.
func metricSuffix(m compare.Metric) string {
	if m.Unit == units.Time || m.Unit == units.Rate || m.Name == "value" {
		return ""
	}
	return " (" + m.Name + ")"
}

// listed reports whether a further metric gets a line of its own.
func listed(c compare.Case, m compare.Metric) bool {
	changed := m.Verdict == compare.Worse || m.Verdict == compare.Better || m.Moved
	// An unsure case says enough by its own row.
	changed = changed || m.Basis != compare.Rounds && c.Verdict != compare.Unsure && looksWorse(m, compare.DefaultTolerance)
	return changed && m.ViewOf == "" || m.Role != "" || c.Unproved != "" && m.Name == c.Unproved
}

var methodNames = map[report.MethodName]string{
	report.SameCPU: "same CPU", report.AllCPUs: "all CPUs", report.Alternating: "alternating", report.InTurn: "in turn",
}

// basis says what a row's interval rests on.
func basis(c compare.Case, m compare.Metric) string {
	switch m.Basis {
	case compare.Rounds:
		name := methodNames[c.Method.Name]
		if c.Method.FullLength {
			name += ", full length"
		}
		return fmt.Sprintf("%s ×%d", name, m.Rounds)
	case compare.Processes:
		return fmt.Sprintf("%d+%d processes", m.Base.Units, m.Head.Units)
	case compare.Samples:
		return fmt.Sprintf("%d+%d samples", m.Base.Units, m.Head.Units)
	case compare.Summaries:
		return "summaries"
	case compare.History:
		return "history"
	}
	return ""
}

func findings(c compare.Case) string {
	var kinds []string
	values := map[string][]string{}
	for _, f := range c.Findings {
		value := fmt.Sprintf("%.0f%%", 100*f.Value)
		if f.Kind == "few_samples" {
			value = fmt.Sprint(f.Value)
		}
		if values[f.Kind] = append(values[f.Kind], value+" in "+f.Side); len(values[f.Kind]) == 1 {
			kinds = append(kinds, f.Kind)
		} else if values[f.Kind][0] == value+" in base" {
			values[f.Kind] = []string{value}
		}
	}
	for i, kind := range kinds {
		kinds[i] = findingNames[kind] + " " + strings.Join(values[kind], ", ")
	}
	return strings.Join(kinds, "; ")
}

var findingNames = map[string]string{"high_cv": "CV", "outliers": "outliers", "few_samples": "n ="}

// weight sorts the largest changes to the top, and leaves the other cases in their order.
func weight(c compare.Case) (w float64) {
	// Of the unsure, the likeliest regressions come first.
	if c.Verdict == compare.Unsure && len(c.Metrics) > 0 && c.Metrics[0].Low != nil && c.Metrics[0].Direction == report.Lower {
		return max(0, *c.Metrics[0].Low)
	}
	for _, m := range c.Metrics {
		if m.Verdict != c.Verdict || m.ViewOf != "" || c.Verdict != compare.Worse && c.Verdict != compare.Better {
			continue
		}
		if w = max(w, 1e-9); m.Change != nil {
			w = max(w, math.Abs(*m.Change))
		}
	}
	if c.Accepted {
		return -1 / (1 + w)
	}
	return w
}

func footnotes(c compare.Case) []string {
	var notes []string
	switch {
	case c.Accepted:
		notes = append(notes, "accepted: "+c.Reason)
	case c.BrokenOnBothSides():
		notes = append(notes, strings.TrimSuffix("broken in base too: "+c.Reason, ": "))
	case c.Verdict == compare.Unsure && c.Undirected == "" && len(c.Metrics) > 0 && c.Metrics[0].DeltaLow != nil:
		// The row has the figures, and without them many rows share one note.
		notes = append(notes, c.DoubtCause()+"; the change could be anywhere in its interval")
	case c.Reason != "":
		notes = append(notes, c.Reason)
	}
	if c.Unproved != "" {
		notes = append(notes, "inconclusive: the estimate of "+c.Unproved+" is worse than the tolerance, but not proved")
	}
	notes = append(notes, methodNotes(c)...)
	if !report.Gates(c.Tags) && (c.Verdict == compare.Worse || c.Verdict == compare.Failed) {
		notes = append(notes, "only measurements can fail the gate")
	}
	if c.Verdict == compare.Worse && c.Reach != "" && !report.IsOwnCodeChanged(c.Reach) {
		notes = append(notes, c.Reach)
	}
	if m := c.Metrics; len(m) > 0 && m[0].Delta != nil && m[0].Head.N > 0 && len(m[0].Head.Samples.Weight) > 0 {
		notes = append(notes, "the change is of the calls' mean; base and head are their medians")
	}
	return append(notes, c.Notes.Texts()...)
}

// methodNotes say why a paired case was not measured or estimated in the usual way.
func methodNotes(c compare.Case) (notes []string) {
	if len(c.Metrics) == 0 || c.Metrics[0].Rounds == 0 {
		return nil
	}
	// A suite's own metric does not come from tare's clock.
	timed := len(c.Suites) == 0 || c.Metrics[0].Unit == units.Time
	switch {
	case !timed || c.Method.Reason == "" || c.Method.Name == report.SameCPU:
	case c.Method.Name == report.AllCPUs:
		notes = append(notes, "measured by the wall clock, in short turns on all CPUs: "+c.Method.Reason)
	default:
		notes = append(notes, "measured by the wall clock: "+c.Method.Reason)
	}
	if c.Metrics[0].Unclipped {
		notes = append(notes, "some processes ran far slower than the others; the change is of the mean, with those")
	}
	return notes
}

func (r *row) fill(m compare.Metric) {
	r.base, r.head = shown(m.Base, m.Unit), shown(m.Head, m.Unit)
	if m.Delta == nil {
		return
	}
	// The two medians are each as noisy as the machine, and could seem to
	// contradict the paired estimate. So head is shown as base plus the change.
	// Memory does not depend on the machine's speed, and is shown as it was counted.
	if m.Basis == compare.Rounds && m.Direction != report.None && !m.IsMemory() {
		r.head = quantity(m.Base.Median+*m.Delta, m.Unit)
	}
	m = m.AtLeastNone()
	r.change = signedQuantity(*m.Delta, m.Unit)
	if m.Change != nil {
		r.change = percent(*m.Change)
	}
	switch {
	case m.DeltaLow == nil || m.DeltaHigh == nil:
	case *m.DeltaHigh-*m.DeltaLow <= 1e-9*math.Abs(*m.Delta):
		r.interval = "exact"
	case m.Low != nil && m.High != nil:
		r.interval = percent(*m.Low) + " … " + percent(*m.High)
	default:
		r.interval = signedQuantity(*m.DeltaLow, m.Unit) + " … " + signedQuantity(*m.DeltaHigh, m.Unit)
	}
}

// shown is a side's median, or a summary's mean, since that is what its change is of.
func shown(s *compare.Series, unit string) string {
	switch {
	case s == nil:
		return ""
	case s.N == 0 && s.Summary != nil && s.Summary.Mean != nil:
		return quantity(*s.Summary.Mean, unit)
	}
	return quantity(s.Median, unit)
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// namer shows as much of the package and the parameters as tells the cases apart.
// The two go before and after a name.
func (t *table) namer(cases []compare.Case) func(compare.Case) (prefix, params string) {
	if len(cases) == 0 {
		return nil
	}
	// Go packages are paths, and Java's and .NET's classes have dots.
	step := "."
	if slices.ContainsFunc(cases, func(c compare.Case) bool { return separator(c) != "." || strings.Contains(c.Group, "/") }) {
		step = "/"
	}
	shared := strings.Split(cases[0].Group, step)
	several := false
	varies := map[string]bool{}
	for _, c := range cases {
		parts := strings.Split(c.Group, step)
		several = several || c.Group != cases[0].Group
		for len(shared) > len(parts) || !slices.Equal(shared, parts[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
		for key, value := range c.Params {
			varies[key] = varies[key] || !slices.Contains(alwaysThere, key) || value != cases[0].Params[key]
		}
	}
	t.group = strings.TrimSpace(strings.Join(shared, step))
	return func(c compare.Case) (prefix, params string) {
		if several {
			rest := strings.TrimLeft(strings.TrimPrefix(c.Group, t.group), step+" ")
			if rest = cmp.Or(rest, path.Base(majorVersion.ReplaceAllString(c.Group, ""))); c.Group != "" {
				prefix = rest + separator(c)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(c.Params)) {
			// The group tells the harnesses apart.
			if varies[key] && key != report.HarnessParam {
				params += " " + key + "=" + c.Params[key]
			}
		}
		return prefix, params
	}
}

// alwaysThere are the parameters that a harness gives every case.
var alwaysThere = []string{"cpu", "mode", "job", "measurement"}

func separator(c compare.Case) string {
	if strings.ContainsAny(c.Group, " :") || c.Params[report.HarnessParam] != "" {
		return " › "
	}
	return "."
}

// Plain makes text safe for a terminal: what would steer it is spelt out.
// Line breaks and tabs are kept.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		control := r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0
		if reorders := r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069; control || reorders {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(Plain(text)), " ") }
