package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

type htmlCase struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Spellings []spelling      `json:"spellings,omitempty"`
	Package   string          `json:"package,omitempty"`
	Verdict   compare.Verdict `json:"verdict"`
	// Gist is the line below the name of a case that is news.
	Gist  string   `json:"gist,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Selected says why the case was measured.
	Selected string `json:"selected,omitempty"`
	// Messages are what a side said when it failed or skipped.
	Messages []htmlFact   `json:"messages,omitempty"`
	Metrics  []htmlMetric `json:"metrics,omitempty"`
	// Rows has the indices of the metrics that the table shows. The first gave the verdict.
	Rows []int `json:"rows,omitempty"`
}

// An htmlMetric is a row, and what it takes to draw it.
type htmlMetric struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Key names the metric in a link, if Name does not tell it from the others.
	Key     string          `json:"key,omitempty"`
	Verdict compare.Verdict `json:"verdict,omitempty"`
	// Label is set if the row says more than its verdict.
	Label      string `json:"label,omitempty"`
	Base       string `json:"base,omitempty"`
	Head       string `json:"head,omitempty"`
	Change     string `json:"change,omitempty"`
	Interval   string `json:"interval,omitempty"`
	Throughput string `json:"throughput,omitempty"`
	Remark     string `json:"remark,omitempty"`
	Method     string `json:"method,omitempty"`
	// Estimate, Low, High and Band are fractions of base, to draw and to sort by.
	Estimate *float32  `json:"estimate,omitempty"`
	Low      *float32  `json:"low,omitempty"`
	High     *float32  `json:"high,omitempty"`
	Band     *float32  `json:"band,omitempty"`
	Plot     *htmlPlot `json:"plot,omitempty"`
}

func newHTMLCase(d *digest, e entry, points int) *htmlCase {
	h := &htmlCase{
		ID: e.ID, Name: oneLine(tagged(e.name(), e.Case)), Spellings: d.spellings(e), Verdict: e.Verdict,
		Gist: gist(e), Selected: Plain(selectionNote(e.Case, false)),
	}
	h.Notes, h.Messages = notesAndMessages(e.Case)
	if len(e.Metrics) == 0 {
		return h
	}
	rows := make([]row, len(e.Metrics))
	for i, m := range e.Metrics {
		rows[i] = d.row(e, i)
		metric := newHTMLMetric(m, rows[i], points)
		if slices.ContainsFunc(h.Metrics, func(other htmlMetric) bool { return other.Name == metric.Name }) {
			metric.Key = oneLine(m.Name + " " + m.Unit)
		}
		h.Metrics = append(h.Metrics, metric)
	}
	h.Rows = []int{e.lead}
	for _, further := range d.rows(e)[1:] {
		h.Rows = append(h.Rows, slices.Index(rows, further))
	}
	return h
}

// gist has the first line of each footnote that the terminal gives a case.
func gist(e entry) string {
	if !e.standing.isNews() && e.standing != unchecked {
		return ""
	}
	notes := e.notes(brief)
	for i, note := range notes {
		first, _, _ := strings.Cut(strings.TrimSpace(note), "\n")
		notes[i] = oneLine(clipped(first, longestInDetails))
	}
	return strings.Join(notes, " · ")
}

func notesAndMessages(c *compare.Case) (notes []string, messages []htmlFact) {
	notes = slices.Concat(caseNotes(c), methodNotes(c))
	if !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, c.Method.Doubt) }) {
		notes = append(notes, c.Method.Doubt)
	}
	if found := findings(c); found != "" {
		notes = append(notes, "few or unsteady samples: "+found)
	}
	for i, side := range []*compare.Outcome{c.Base, c.Head} {
		if side == nil || side.Message == "" || side.Status != report.Failed && side.Status != report.Skipped {
			continue
		}
		messages = append(messages, htmlFact{[]string{"base ", "head "}[i] + string(side.Status), Plain(side.Message)})
		// The message has a block of its own, so a note need not repeat it.
		for k, note := range notes {
			if lead, ok := strings.CutSuffix(note, side.Message); ok && (lead == "" || strings.HasSuffix(lead, ": ")) {
				notes[k] = strings.TrimSuffix(lead, ": ")
			}
		}
	}
	return plainAll(slices.DeleteFunc(notes, func(note string) bool { return note == "" })), messages
}

func newHTMLMetric(m compare.Metric, r row, points int) htmlMetric {
	h := htmlMetric{
		Name: oneLine(r.metric), Unit: oneLine(m.Unit), Verdict: r.verdict,
		Base: r.base, Head: r.head, Change: r.change, Interval: r.interval,
		Throughput: r.throughput, Remark: r.remark, Method: r.method, Plot: newHTMLPlot(m, points),
	}
	if r.label() != string(r.verdict) {
		h.Label = r.label()
	}
	if hasEvidence(m) {
		h.place(m.AtLeastNone())
	}
	return h
}

// place puts a metric on the axis of changes.
func (h *htmlMetric) place(m compare.Metric) {
	if m.Change == nil {
		// A change from zero has no ratio, and lies past the end of any axis.
		h.Estimate = drawable(new(float64(cmp.Compare(*m.Delta, 0)) * math.MaxFloat32))
		return
	}
	h.Estimate, h.Low, h.High = drawable(m.Change), drawable(m.Low), drawable(m.High)
	if m.Base != nil && m.Direction != report.None {
		// A floor widens the range of changes that do not matter.
		h.Band = drawable(new(max(m.Threshold, m.Floor/cmp.Or(math.Abs(m.Base.Median), math.Inf(1)))))
	}
}

// drawable shortens a fraction, and keeps it finite.
func drawable(fraction *float64) *float32 {
	if fraction == nil {
		return nil
	}
	return new(float32(rounded(max(-1e30, min(*fraction, 1e30)), 4)))
}
