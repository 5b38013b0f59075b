package render

import (
	"embed"
	"fmt"
	"io"
	"slices"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/render/web/page"
	"github.com/tare-bench/tare/internal/units"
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
		Details  []string          `json:"details"`
		Compiler sourceCard        `json:"compiler,omitzero"`
	}
	sourceCard struct {
		Heading  string          `json:"heading"`
		Listings []sourceListing `json:"listings"`
	}
	sourceListing struct {
		Title   string       `json:"title"`
		Figures string       `json:"figures"`
		Tone    string       `json:"tone"`
		Reason  string       `json:"reason,omitempty"`
		Lines   []sourceLine `json:"lines"`
	}
	sourceLine struct {
		Sign   string `json:"sign,omitempty"`
		Place  string `json:"place"`
		Cost   string `json:"cost"`
		Source string `json:"source"`
		Detail string `json:"detail,omitempty"`
	}
	explainedMetric struct {
		Name  string         `json:"name"`
		Total string         `json:"total"`
		Real  bool           `json:"real"`
		Flame flameFrame     `json:"flame"`
		Rows  []explainedRow `json:"rows"`
		Edits sourceCard     `json:"edits,omitzero"`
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
		Folded     string          `json:"folded,omitempty"`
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

func newExplainedMetric(m explain.Metric) explainedMetric {
	metric := explainedMetric{
		Name: costNames[m.Unit], Total: totalLine(m), Real: m.Total.Real,
		Flame: newFlameFrame(m.Flame, m.Unit), Rows: []explainedRow{}, Edits: editsCard(m),
	}
	for _, f := range m.Functions {
		row := explainedRow{
			Name: oneLine(f.Name), Place: placeOf(f), Diff: f.Diff, Cause: f.Cause, Share: shareOf(f),
			Folded: foldedList(f.Folded, len(f.Folded), oneLine),
			Own:    newExplainedChange(f.Own, m.Unit), Cumulative: newExplainedChange(f.Cumulative, m.Unit),
		}
		for _, p := range f.Via {
			row.Via = append(row.Via, explainedRow{Name: oneLine(p.Name), Own: newExplainedChange(p.Change, m.Unit)})
		}
		metric.Rows = append(metric.Rows, row)
	}
	return metric
}

func toneOfCost(measured, more bool) string {
	switch {
	case !measured:
		return "plain"
	case more:
		return "bad"
	}
	return "good"
}

func compilerCard(c explain.Case) (card sourceCard) {
	if c.CompilerCompared {
		card = sourceCard{compilerAlike, []sourceListing{}}
	}
	for _, f := range c.Compiler {
		l := sourceListing{
			Title: decisionPhrase(f, oneLine), Figures: findingFigures(f),
			Tone: toneOfCost(f.Measured, f.Kind.Slows()), Reason: oneLine(findingReason(f)),
		}
		for _, site := range f.Sites {
			l.Lines = append(l.Lines, sourceLine{
				Place: oneLine(linePlace(site.File, site.Line)), Cost: lineCost(site.Line, units.Time),
				Source: sourceText(site.Source), Detail: oneLine(site.Detail),
			})
		}
		card = sourceCard{compilerHeading, append(card.Listings, l)}
	}
	return card
}

func editsCard(m explain.Metric) (card sourceCard) {
	if ranCheapEdits(m) {
		return sourceCard{editsTooCheap, []sourceListing{}}
	}
	for _, e := range m.Edits {
		l := sourceListing{
			Title: oneLine(e.Function + ", " + editPlace(e)), Figures: editFigures(e, m.Unit),
			Tone: toneOfCost(e.Cost.Real && !movedBetweenLines(e), e.Cost.Delta > 0),
		}
		for _, line := range e.Lines {
			l.Lines = append(l.Lines, sourceLine{
				Sign: diffSign(line), Place: fmt.Sprint(line.Number), Cost: lineCost(line, m.Unit),
				Source: sourceText(line.Source),
			})
		}
		card = sourceCard{editsHeading(m), append(card.Listings, l)}
	}
	return card
}

// ExplanationHTML writes an explanation as one page that needs no network.
func ExplanationHTML(w io.Writer, e *explain.Explanation) error {
	var cases []explainedCase
	for _, c := range e.Cases {
		a := answerTo(c, oneLine)
		out := explainedCase{
			Headline: a.headline, Tone: a.tone, Details: []string{},
			Facts: caseFacts(e, c), Commands: pprofCommands(c), Compiler: compilerCard(c),
		}
		if a.detail != "" {
			out.Details = []string{a.detail}
		}
		for _, m := range c.Metrics {
			out.Metrics = append(out.Metrics, newExplainedMetric(m))
		}
		cases = append(cases, out)
	}
	fallback := slices.Concat(ExplanationText(e, false), []byte("\nThe flame graph needs JavaScript. If it does not appear, save this file and open it from disk."))
	return page.Page{Title: cases[0].Headline, Fallback: string(fallback), Assets: explanationAssets, Data: cases}.Write(w)
}
