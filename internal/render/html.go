package render

import (
	"cmp"
	"embed"
	"io"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/render/web/page"
)

//go:embed html
var htmlAssets embed.FS

// htmlReport is what the page's script gets, as html/data.js declares it.
// Words and figures are written here, so that they agree with the other formats.
type htmlReport struct {
	Headline string          `json:"headline"`
	Tone     string          `json:"tone"`
	Details  []string        `json:"details,omitempty"`
	Steps    []htmlStep      `json:"steps,omitempty"`
	News     []htmlHeadliner `json:"news,omitempty"`
	// Rest counts the cases that News leaves to the table.
	Rest      string        `json:"rest,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	Subjects  []htmlFact    `json:"subjects,omitempty"`
	Threshold float64       `json:"threshold"`
	Paired    bool          `json:"paired"`
	Sides     []htmlFact    `json:"sides,omitempty"`
	Run       []htmlFact    `json:"run,omitempty"`
	Packages  *htmlPackages `json:"packages,omitempty"`
	Cases     []*htmlCase   `json:"cases"`
}

type htmlStep struct {
	Lead    string `json:"lead"`
	Command string `json:"command"`
}

// An htmlHeadliner is a case that the conclusion lists, by its place in Cases, and which of its Rows is the news.
type htmlHeadliner struct {
	At  int `json:"at"`
	Row int `json:"row"`
}

// HTML writes the analysis as one page that needs no network. The same analysis gives the same bytes.
//
// A dot on a line is a change with its 95% interval, and a hollow dot has none. The grey band is the metric's
// threshold, or its floor where that is wider. The axis is logarithmic beyond the run's threshold, and an arrowhead
// stands for what lies past its end.
//
// The search takes any words of a name, or the whole name as its harness prints it. The address keeps the view, as in
// report.html#q=decode&verdict=worse&sort=-change, by these keys:
//
//	q        a search, or a case's whole ID
//	package  a name from the counts by package
//	verdict  a verdict to show; may be repeated
//	sort     verdict, name, metric, base, head or change, after "-" for descending
//	open     a case's ID; may be repeated, and the page goes to the last
//	metric   the metric to plot, one for each "open"; an empty one is the default
//	page     the table's page, from 1; by default that of the last "open"
//
// The table shows 100 rows at a time, so only its own search covers all, and not the browser's. A plot draws up to
// 1,000 samples a side, and fewer past 200 cases, down to 100 at 2,000. Curves and figures use all samples. Without
// scripts only the conclusion shows. The page is tested in Chromium alone.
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
		r.Steps = append(r.Steps, htmlStep{step.lead, step.command})
	}
	r.News, r.Rest = htmlNews(d)
	packages, packageOf := newHTMLPackages(d)
	r.Packages = packages
	for i, e := range d.entries {
		r.Cases[i] = newHTMLCase(d, e, pointLimit(len(d.entries)))
		r.Cases[i].Package = packageOf[e.Group]
	}
	r.Subjects = keepFacts(htmlFact{"base", label(a.Base)}, htmlFact{"head", label(a.Head)}, htmlFact{"in", d.group})
	fallback := append(d.conclusionLines(), "",
		"The table and the plots need JavaScript. If they do not appear, save this file and open it from disk.")
	return page.Page{Title: r.Headline, Fallback: strings.Join(fallback, "\n"), Assets: htmlAssets, Data: r}.Write(w)
}

// htmlNews picks as many cases as fit beside the next steps, and counts the others.
func htmlNews(d *digest) (news []htmlHeadliner, rest string) {
	const room = 7
	shown, others := d.highlights(room)
	for _, e := range shown {
		// The headline has counted the unmeasured ones, and there is nothing to see in their rows.
		if !e.standing.isNews() {
			others = append(others, e)
			continue
		}
		at := slices.IndexFunc(d.entries, func(other entry) bool { return other.Case == e.Case })
		// A case whose time is the same is news by another metric.
		changed := slices.IndexFunc(d.rows(e), func(r row) bool { return r.verdict != compare.Same })
		news = append(news, htmlHeadliner{At: at, Row: max(0, changed)})
	}
	return news, tallyOf(others).String()
}

func plainAll(texts []string) (plain []string) {
	for _, text := range texts {
		plain = append(plain, Plain(text))
	}
	return plain
}
