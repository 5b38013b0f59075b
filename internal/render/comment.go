package render

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tare-bench/tare/compare"
)

// These bound what comes before the table, so that the regressions always have room.
const (
	commentNotes = 10
	commentText  = 1000
)

// shortestRow is less than the bytes of any row of a table.
const shortestRow = 16

// Comment is the analysis as Markdown of at most limit bytes: the conclusion and
// the regressions, and then the rest, folded. Rows that do not fit are dropped from
// the end and counted. It is empty if not even the conclusion fits.
func Comment(a *compare.Analysis, limit int) string {
	c := newComment(a)
	if len(c.rows) <= limit/shortestRow {
		if whole := c.with(len(c.rows)); len(whole) <= limit {
			return whole
		}
	}
	tooMany := sort.Search(min(len(c.rows), limit/shortestRow), func(n int) bool { return len(c.with(n)) > limit })
	if tooMany == 0 {
		return ""
	}
	return c.with(tooMany - 1)
}

type comment struct {
	top string
	// rows begins with those that are not folded, which open counts.
	rows      []row
	open      int
	footnotes []string
}

func newComment(a *compare.Analysis) *comment {
	t := newTable(a, false)
	top := markdown{longest: commentText}
	top.conclusion(a, t.group)
	top.notes(a.Notes[:min(len(a.Notes), commentNotes)])
	if more := len(a.Notes) - commentNotes; more > 0 {
		top.printf("> And %s.\n\n", count(more, "more note"))
	}
	var open, folded []row
	urgent := false
	for _, r := range t.rows {
		// The rows of further metrics stay with their case.
		if r.verdict != "" {
			urgent = r.verdict == compare.Worse || r.verdict == compare.Failed || r.inconclusive ||
				slices.Contains(a.Policy.FailOn, r.verdict)
		}
		if urgent {
			open = append(open, r)
		} else {
			folded = append(folded, r)
		}
	}
	return &comment{top: top.String(), rows: append(open, folded...), open: len(open), footnotes: t.footnotes}
}

// with writes the comment with its first n rows.
func (c *comment) with(n int) string {
	out := markdown{longest: commentText}
	out.WriteString(c.top)
	written := map[int]bool{}
	section := func(rows []row) {
		out.table(rows)
		for _, r := range rows {
			for _, number := range r.notes {
				if !written[number] {
					written[number] = true
					out.footnote(number, c.footnotes[number-1])
				}
			}
		}
		out.WriteString("\n")
	}
	open := min(n, c.open)
	if open > 0 {
		section(c.rows[:open])
	}
	if folded := c.rows[open:n]; len(folded) > 0 {
		out.printf("<details><summary>%s</summary>\n\n", tally(folded))
		section(folded)
		out.WriteString("</details>\n\n")
	}
	if dropped := c.rows[n:]; len(dropped) > 0 {
		out.printf("**%s did not fit:** %s.\n\n", count(len(dropped), "row"), tally(dropped))
	}
	return out.String()
}

// tally counts rows by their verdict.
func tally(rows []row) string {
	counts := map[compare.Verdict]int{}
	for _, r := range rows {
		counts[r.verdict]++
	}
	var parts []string
	for _, verdict := range order {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
		}
	}
	if counts[""] > 0 {
		parts = append(parts, count(counts[""], "further metric"))
	}
	return strings.Join(parts, ", ")
}
