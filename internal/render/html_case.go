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
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Verdict  compare.Verdict `json:"verdict"`
	Accepted bool            `json:"accepted,omitempty"`
	Method   string          `json:"method,omitempty"`
	Notes    []string        `json:"notes,omitempty"`
	// Messages are what a side said when it failed or skipped.
	Messages []htmlFact   `json:"messages,omitempty"`
	Metrics  []htmlMetric `json:"metrics,omitempty"`
}

type htmlMetric struct {
	Name    string          `json:"name"`
	Unit    string          `json:"unit"`
	Verdict compare.Verdict `json:"verdict,omitempty"`
	// Listed gives a further metric a line in the main table.
	Listed   bool   `json:"listed,omitempty"`
	Base     string `json:"base,omitempty"`
	Head     string `json:"head,omitempty"`
	Change   string `json:"change,omitempty"`
	Interval string `json:"interval,omitempty"`
	// Estimate, Low, High and Band are fractions of base, to draw and to sort by.
	Estimate *float32  `json:"estimate,omitempty"`
	Low      *float32  `json:"low,omitempty"`
	High     *float32  `json:"high,omitempty"`
	Band     *float32  `json:"band,omitempty"`
	Plot     *htmlPlot `json:"plot,omitempty"`
}

func newHTMLCase(d *digest, e entry, points int) *htmlCase {
	c := e.Case
	h := &htmlCase{ID: c.ID, Name: oneLine(tagged(e.name(), c)), Verdict: c.Verdict, Accepted: c.Accepted}
	for i, m := range c.Metrics {
		metric := newHTMLMetric(m, points)
		metric.Listed = i > 0 && d.listed(e, i)
		h.Metrics = append(h.Metrics, metric)
	}
	if len(c.Metrics) > 0 {
		h.Method = basis(c, c.Metrics[0])
	}

	notes := allNotes(c)
	if doubt := c.Method.Doubt; !slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, doubt) }) {
		notes = append(notes, doubt)
	}
	if found := findings(c); found != "" {
		notes = append(notes, "few or unsteady samples: "+found)
	}
	for i, side := range []*compare.Outcome{c.Base, c.Head} {
		if side == nil || side.Message == "" || side.Status != report.Failed && side.Status != report.Skipped {
			continue
		}
		h.Messages = append(h.Messages, htmlFact{[]string{"base ", "head "}[i] + string(side.Status), Plain(side.Message)})
		// The message has a block of its own, so a note need not repeat it.
		for k, note := range notes {
			if lead, ok := strings.CutSuffix(note, side.Message); ok && (lead == "" || strings.HasSuffix(lead, ": ")) {
				notes[k] = strings.TrimSuffix(lead, ": ")
			}
		}
	}
	h.Notes = plainAll(slices.DeleteFunc(notes, func(note string) bool { return note == "" }))
	return h
}

func newHTMLMetric(m compare.Metric, points int) htmlMetric {
	r := figures(m)
	h := htmlMetric{
		Name: oneLine(m.Name), Unit: oneLine(m.Unit), Verdict: m.Verdict,
		Base: r.base, Head: r.head, Change: r.change, Interval: r.interval,
		Estimate: drawable(m.Change), Low: drawable(m.Low), High: drawable(m.High), Plot: newHTMLPlot(m, points),
	}
	if m.Change != nil && m.Base != nil && m.Direction != report.None {
		// A floor widens the range of changes that do not matter.
		h.Band = drawable(new(max(m.Threshold, m.Floor/cmp.Or(math.Abs(m.Base.Median), math.Inf(1)))))
	}
	return h
}

// drawable shortens a fraction, and keeps it finite.
func drawable(fraction *float64) *float32 {
	if fraction == nil {
		return nil
	}
	return new(float32(rounded(max(-1e30, min(*fraction, 1e30)), 4)))
}
