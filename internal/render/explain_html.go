package render

import (
	"embed"
	"io"
	"slices"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/render/web/page"
)

//go:embed explanation
var explanationAssets embed.FS

// These are what the page's script gets, as explanation/data.js declares them.
type (
	explainedCase struct {
		Headline string            `json:"headline"`
		Tone     string            `json:"tone"`
		Facts    []htmlFact        `json:"facts"`
		Commands []string          `json:"commands,omitempty"`
		Metrics  []explainedMetric `json:"metrics"`
	}
	explainedMetric struct {
		Name  string         `json:"name"`
		Total string         `json:"total"`
		Real  bool           `json:"real"`
		Flame flameFrame     `json:"flame"`
		Rows  []explainedRow `json:"rows"`
	}
	explainedRow struct {
		Name       string          `json:"name"`
		Place      string          `json:"place,omitempty"`
		Diff       string          `json:"diff,omitempty"`
		Cause      explain.Cause   `json:"cause,omitempty"`
		Share      string          `json:"share,omitempty"`
		Own        explainedChange `json:"own"`
		Cumulative explainedChange `json:"cumulative,omitzero"`
		Via        []explainedRow  `json:"via,omitempty"`
	}
	explainedChange struct {
		Base  float64 `json:"base"`
		Head  float64 `json:"head"`
		Real  bool    `json:"real,omitempty"`
		Sides string  `json:"sides"`
		Delta string  `json:"delta"`
	}
	flameFrame struct {
		explainedChange
		Name     string       `json:"name"`
		Diff     string       `json:"diff,omitempty"`
		Children []flameFrame `json:"children,omitempty"`
	}
)

func newExplainedChange(c explain.Change, unit string) explainedChange {
	return explainedChange{c.Base, c.Head, c.Real, quantity(c.Base, unit) + " → " + quantity(c.Head, unit), withMargin(c, unit)}
}

func newFlameFrame(n *explain.Node, unit string) flameFrame {
	f := flameFrame{explainedChange: newExplainedChange(n.Change, unit), Name: oneLine(n.Name), Diff: n.Diff}
	for _, child := range n.Children {
		f.Children = append(f.Children, newFlameFrame(child, unit))
	}
	return f
}

// ExplanationHTML writes an explanation as one page that needs no network.
func ExplanationHTML(w io.Writer, e *explain.Explanation) error {
	var cases []explainedCase
	for _, c := range e.Cases {
		out := explainedCase{Facts: caseFacts(e, c), Commands: pprofCommands(c)}
		out.Headline, out.Tone = finding(c, oneLine)
		for _, m := range c.Metrics {
			metric := explainedMetric{costNames[m.Unit], totalLine(m), m.Total.Real, newFlameFrame(m.Flame, m.Unit), []explainedRow{}}
			for _, f := range m.Functions {
				row := explainedRow{oneLine(f.Name), placeOf(f), f.Diff, f.Cause, shareOf(f), newExplainedChange(f.Own, m.Unit), newExplainedChange(f.Cumulative, m.Unit), nil}
				for _, p := range f.Via {
					row.Via = append(row.Via, explainedRow{Name: oneLine(p.Name), Own: newExplainedChange(p.Change, m.Unit)})
				}
				metric.Rows = append(metric.Rows, row)
			}
			out.Metrics = append(out.Metrics, metric)
		}
		cases = append(cases, out)
	}
	fallback := slices.Concat(ExplanationText(e, false), []byte("\nThe flame graph needs JavaScript. If it does not appear, save this file and open it from disk."))
	return page.Page{Title: cases[0].Headline, Fallback: string(fallback), Assets: explanationAssets, Data: cases}.Write(w)
}
