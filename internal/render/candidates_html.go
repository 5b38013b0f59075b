package render

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/tare-bench/tare/compare"
)

//go:embed candidates.html
var candidatesPage string

// These types are what the page's template reads.
type (
	setPage struct {
		Headline, Tone, Base, Group string
		Columns, Closing, Notes     []string
		Candidates                  []setPageCandidate
		Rows                        []setPageRow
		WithBest                    bool
	}
	setPageCandidate struct{ Label, Name, Verdict, Counts string }
	setPageRow       struct {
		Name, Metric, Base, Best string
		Cells                    []setPageCell
	}
	setPageCell struct{ Class, Verdict, Change, Interval string }
)

// CandidatesHTML is the whole table of several candidates, as a page that needs no script and no network.
func CandidatesHTML(w io.Writer, set *compare.CandidateSet) error {
	layout, err := template.New("candidates").Parse(candidatesPage)
	if err != nil {
		return err
	}
	s := newSetDigest(set)
	rows := s.rows(s.benchmarks)
	page := setPage{
		Headline: s.headline().plain(), Tone: s.tone(), Base: oneLine(set.Base), Group: oneLine(s.group),
		WithBest: anyBest(rows),
	}
	for _, c := range s.candidates {
		page.Candidates = append(page.Candidates, setPageCandidate{
			Label: c.label, Name: oneLine(c.Name), Verdict: c.verdict().plain(), Counts: c.counts(),
		})
	}
	for _, i := range s.columns() {
		page.Columns = append(page.Columns, s.candidates[i].label)
	}
	for _, line := range s.closing() {
		page.Closing = append(page.Closing, line.plain())
	}
	for _, note := range s.notes(true) {
		page.Notes = append(page.Notes, note.plain())
	}
	for _, r := range rows {
		line := setPageRow{Name: oneLine(r.name), Metric: oneLine(r.metric), Base: r.base, Best: r.best}
		for _, i := range s.columns() {
			cell := r.cells[i]
			line.Cells = append(line.Cells, setPageCell{
				Class: string(cell.verdict), Verdict: cell.label(), Change: cell.change,
				Interval: spaced(cell.interval, cell.remark),
			})
		}
		page.Rows = append(page.Rows, line)
	}
	return layout.Execute(w, page)
}
