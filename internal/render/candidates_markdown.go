package render

import (
	"strings"

	"github.com/tare-bench/tare/compare"
)

// CandidatesMarkdown is the table of several candidates in GitHub's dialect. Unless full
// is set, a large suite has only the benchmarks that changed most in each candidate.
func CandidatesMarkdown(set *compare.CandidateSet, full bool) []byte {
	s := newSetDigest(set)
	benchmarks, notes := s.benchmarks, s.fewNotes(mostNamed)
	if full {
		notes = s.notes(true)
	} else if len(benchmarks) > mostHighlights {
		benchmarks = s.highlights(max(1, mostHighlights/len(s.candidates)))
	}

	var out markdown
	out.printf("### %s\n\nBase is %s", s.headline().with(out.code), out.code(set.Base))
	if s.group != "" {
		out.printf(", in %s", out.code(s.group))
	}
	out.WriteString(".\n\n")
	s.markdownTable(&out, s.rows(benchmarks))
	if line := s.notShown(len(benchmarks)); line != "" {
		out.printf("%s\n\n", line)
	}
	for _, c := range s.candidates {
		out.printf("- %s", out.code(c.label))
		if c.label != oneLine(c.Name) {
			out.printf(", which is %s", out.code(c.Name))
		}
		out.printf(": %s", out.prose(c.verdict()))
		if len(benchmarks) < len(s.benchmarks) && c.counts() != "" {
			out.printf(" In all: %s.", c.counts())
		}
		out.WriteString("\n")
	}
	for _, line := range s.closing() {
		out.printf("\n%s\n", line.with(out.code))
	}
	for _, note := range notes {
		out.printf("\n> Note: %s\n", note.with(out.code))
	}
	return []byte(out.String())
}

func (s *setDigest) markdownTable(out *markdown, rows []setRow) {
	if len(rows) == 0 {
		return
	}
	// An empty cell would become an empty code span.
	code := func(text string) string {
		if text == "" {
			return ""
		}
		return out.code(text)
	}
	headings := []string{"benchmark", "metric", "base"}
	for _, i := range s.columns() {
		headings = append(headings, strings.ReplaceAll(code(s.candidates[i].label), "|", `\|`))
	}
	withBest := anyBest(rows)
	if withBest {
		headings = append(headings, "best")
	}
	var lines [][]string
	for _, r := range rows {
		line := []string{code(r.name), out.words(r.metric), r.base}
		for _, i := range s.columns() {
			cell := r.cells[i]
			change := spaced(out.words(cell.label()), cell.change)
			if cell.verdict == compare.Worse || cell.verdict == compare.Failed {
				change = "**" + change + "**"
			}
			if cell.interval != "" {
				cell.interval = "(" + cell.interval + ")"
			}
			line = append(line, spaced(change, cell.interval, cell.remark))
		}
		if withBest {
			line = append(line, code(r.best))
		}
		lines = append(lines, line)
	}
	out.grid(headings, "|:--|:--|--:|"+strings.Repeat(":--|", len(headings)-3), lines)
	out.WriteString("\n")
}
