package render

import (
	"cmp"
	"embed"
	"io"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render/web/page"
)

//go:embed html
var htmlAssets embed.FS

// htmlReport is what the page's script gets, as html/data.js declares it.
// Words and figures are written here, so that they agree with the other formats.
type htmlReport struct {
	Headline  string      `json:"headline"`
	Tone      string      `json:"tone"`
	Details   []string    `json:"details,omitempty"`
	Notes     []string    `json:"notes,omitempty"`
	Subjects  []htmlFact  `json:"subjects,omitempty"`
	Threshold float64     `json:"threshold"`
	Paired    bool        `json:"paired"`
	Sides     []htmlFact  `json:"sides,omitempty"`
	Run       []htmlFact  `json:"run,omitempty"`
	Cases     []*htmlCase `json:"cases"`
}

// HTML writes the analysis as one page that needs no network.
func HTML(w io.Writer, a *compare.Analysis) error {
	d := newDigest(a)
	r := htmlReport{
		Headline: d.headline.plain(), Tone: d.tone, Notes: plainAll(a.Notes.Texts()),
		Threshold: cmp.Or(a.Policy.Threshold, compare.DefaultThreshold), Paired: a.Design == compare.Paired,
		Sides: sideFacts(a), Run: runFacts(a), Cases: make([]*htmlCase, len(a.Cases)),
	}
	for _, line := range d.details {
		r.Details = append(r.Details, line.plain())
	}
	for _, step := range d.steps {
		r.Details = append(r.Details, step.String())
	}
	for i, e := range d.entries {
		r.Cases[i] = newHTMLCase(d, e, pointLimit(len(d.entries)))
	}
	r.Subjects = keepFacts(htmlFact{"base", label(a.Base)}, htmlFact{"head", label(a.Head)}, htmlFact{"in", d.group})
	fallback := append(d.conclusionLines(), "",
		"The table and the plots need JavaScript. If they do not appear, save this file and open it from disk.")
	return page.Page{Title: r.Headline, Fallback: strings.Join(fallback, "\n"), Assets: htmlAssets, Data: r}.Write(w)
}

func plainAll(texts []string) (plain []string) {
	for _, text := range texts {
		plain = append(plain, Plain(text))
	}
	return plain
}
