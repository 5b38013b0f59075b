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
}

type row struct {
	// verdict is set on a case's first row; the rows below it show other metrics.
	verdict                            compare.Verdict
	tone                               compare.Verdict
	accepted                           bool
	name, base, head, change, interval string
	method                             string
	notes                              []int
}

var headings = []string{"verdict", "benchmark", "base", "head", "change", "95% interval", "method", "notes"}

func (r row) label() string {
	if r.accepted {
		return "worse (accepted)"
	}
	return string(r.verdict)
}

func (r row) references() string {
	var text strings.Builder
	for _, n := range r.notes {
		fmt.Fprintf(&text, "[%d]", n)
	}
	return text.String()
}

func newTable(a *compare.Analysis) *table {
	t := &table{}
	cases := slices.Clone(a.Cases)
	slices.SortStableFunc(cases, func(x, y compare.Case) int {
		return cmp.Or(slices.Index(order, x.Verdict)-slices.Index(order, y.Verdict), cmp.Compare(weight(y), weight(x)))
	})
	name := t.namer(cases)
	for _, c := range cases {
		first := row{verdict: c.Verdict, tone: c.Verdict, accepted: c.Accepted, name: name(c)}
		if len(c.Metrics) > 0 {
			m := c.Metrics[0]
			if first.fill(m); m.Unit != units.Time {
				first.name += " (" + m.Name + ")"
			}
			if first.tone = cmp.Or(m.Verdict, c.Verdict); m.Rounds > 0 {
				first.method = fmt.Sprintf("%s ×%d", methodNames[c.Method.Name], m.Rounds)
			}
		}
		for _, note := range footnotes(c, first.method != "") {
			if !slices.Contains(t.footnotes, note) {
				t.footnotes = append(t.footnotes, note)
			}
			first.notes = append(first.notes, 1+slices.Index(t.footnotes, note))
		}
		t.rows = append(t.rows, first)
		for i, m := range c.Metrics {
			if i > 0 && m.ViewOf == "" && (m.Verdict == compare.Worse || m.Verdict == compare.Better || m.Moved) {
				more := row{tone: m.Verdict, name: m.Name}
				more.fill(m)
				t.rows = append(t.rows, more)
			}
		}
	}
	return t
}

var methodNames = map[string]string{"same_cpu": "same CPU", "alternating": "alternating", "in_turn": "in turn"}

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

func footnotes(c compare.Case, sampled bool) []string {
	var notes []string
	switch {
	case c.Accepted:
		notes = append(notes, "accepted: "+c.Reason)
	case c.BrokenOnBothSides():
		notes = append(notes, "broken in base too: "+c.Reason)
	case c.Verdict == compare.Unsure && len(c.Metrics) > 0 && c.Metrics[0].DeltaLow != nil:
		// The row has the figures, and without them many rows share one note.
		cause, _, _ := strings.Cut(c.Reason, "; ")
		notes = append(notes, cause+"; the change could be anywhere in its interval")
	case c.Reason != "":
		notes = append(notes, c.Reason)
	}
	if sampled && c.Method.Name != "same_cpu" {
		notes = append(notes, "measured by the wall clock: "+c.Method.Reason)
	}
	return append(notes, c.Notes...)
}

func (r *row) fill(m compare.Metric) {
	if m.Base != nil {
		r.base = quantity(m.Base.Median, m.Unit)
	}
	if m.Head != nil {
		r.head = quantity(m.Head.Median, m.Unit)
	}
	if m.Delta == nil {
		return
	}
	// The two medians are each as noisy as the machine, and could seem to
	// contradict the paired estimate. So head is shown as base plus the change.
	if m.Direction != report.None {
		r.head = quantity(m.Base.Median+*m.Delta, m.Unit)
	}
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

var majorVersion = regexp.MustCompile(`/v\d+$`)

// namer shows as much of the package and the parameters as tells the cases apart.
func (t *table) namer(cases []compare.Case) func(compare.Case) string {
	if len(cases) == 0 {
		return nil
	}
	shared := strings.Split(cases[0].Group, "/")
	several := false
	varies := map[string]bool{}
	for _, c := range cases {
		parts := strings.Split(c.Group, "/")
		several = several || c.Group != cases[0].Group
		for len(shared) > len(parts) || !slices.Equal(shared, parts[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
		for key, value := range c.Params {
			varies[key] = varies[key] || key != "cpu" || value != cases[0].Params[key]
		}
	}
	t.group = strings.Join(shared, "/")
	return func(c compare.Case) string {
		name := c.Name
		if several {
			rest := strings.TrimPrefix(strings.TrimPrefix(c.Group, t.group), "/")
			name = cmp.Or(rest, path.Base(majorVersion.ReplaceAllString(c.Group, ""))) + "." + name
		}
		for _, key := range slices.Sorted(maps.Keys(c.Params)) {
			if varies[key] {
				name += " " + key + "=" + c.Params[key]
			}
		}
		return name
	}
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
