package table

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/report"
)

// dateColumns has the dates of the commits first, since old commits may be measured late, and in any order.
func (r *reader) dateColumns() []*columns.Column {
	var ofCommits, others []*columns.Column
	for _, c := range r.layout.All(columns.Date) {
		if strings.Contains(strings.ToLower(c.Title), "commit") {
			ofCommits = append(ofCommits, c)
		} else {
			others = append(others, c)
		}
	}
	return append(ofCommits, others...)
}

var clockTitles = []string{"time", "clock", "hour", "time of day", "start_time", "start time", "time (utc)"}

// clockBeside returns the column next to a column of dates that has their times of day, or nil.
func (r *reader) clockBeside(date *columns.Column) *columns.Column {
	next := date.Index + 1
	if next == len(r.layout.Columns) || strings.Contains(date.FirstWord, ":") || !date.IsText() {
		return nil
	}
	if c := r.layout.Columns[next]; c.HoldsClocks() && slices.Contains(clockTitles, strings.ToLower(c.Title)) {
		return c
	}
	return nil
}

// setTimes gives the points their times from a column of dates, and reports whether it could.
func (r *reader) setTimes(c *columns.Column, points []point) bool {
	dayFirst, dayLine := r.readTimes(c, len(points), true)
	monthFirst, monthLine := r.readTimes(c, len(points), false)
	times := dayFirst
	switch {
	case dayLine > 0 && monthLine > 0:
		bad := r.rows[slices.IndexFunc(r.rows, func(row row) bool { return row.line == max(dayLine, monthLine) })]
		r.note(report.Assumed, bad.line, "%.40q is no date that tare knows, so %q does not put the rows in order",
			c.Cell(bad.cells), c.Title)
		return false
	case dayLine > 0:
		times = monthFirst
	case monthLine == 0 && !slices.EqualFunc(dayFirst, monthFirst, time.Time.Equal):
		times = r.likelier(c, dayFirst, monthFirst)
	}
	for i := range points {
		points[i].time = times[i]
	}
	r.noteStray(c)
	return true
}

// readTimes returns each point's earliest time, or else the line of the first cell that is no date.
// A row without a date goes with the row above it, and so do a few whose cell is no date in any reading.
func (r *reader) readTimes(c *columns.Column, points int, dayFirst bool) (times []time.Time, badLine int) {
	times = make([]time.Time, points)
	var text string
	var t time.Time
	clock := r.clockBeside(c)
	strays := 0
	for _, row := range r.rows {
		cell := c.Text(row.cells)
		if !columns.IsGap(cell) && !columns.IsGap(clock.Cell(row.cells)) {
			cell += " " + clock.Cell(row.cells)
		}
		if cell != text && !columns.IsGap(cell) {
			if parsed, ok := columns.ParseDate(cell, dayFirst); ok {
				t = parsed
				text = cell
			} else if isDate(cell) || strays >= len(r.rows)/10 {
				return nil, row.line
			} else {
				strays++
			}
		}
		if times[row.point].IsZero() || t.Before(times[row.point]) {
			times[row.point] = t
		}
	}
	// The first rows have none above them.
	if i := slices.IndexFunc(times, func(t time.Time) bool { return !t.IsZero() }); i > 0 {
		copy(times, slices.Repeat(times[i:i+1], i))
	}
	return times, 0
}

// noteStray tells of the first cell in a column of dates that is neither a date nor a gap.
func (r *reader) noteStray(c *columns.Column) {
	above := ""
	for _, row := range r.rows {
		cell := c.Text(row.cells)
		if cell != above && !columns.IsGap(cell) && !isDate(cell) {
			r.note(report.Assumed, row.line, "%.40q is no date that tare knows, so its row goes with the one above it",
				cell)
			return
		}
		above = cell
	}
}

func isDate(cell string) bool {
	_, ok := columns.ParseDate(cell, true)
	if !ok {
		_, ok = columns.ParseDate(cell, false)
	}
	return ok
}

// fallsWithinYear reports dates without a year, such as "Feb 9", that run backwards but for the turns of the year.
func (r *reader) fallsWithinYear(c *columns.Column, points []point) bool {
	days := make([]time.Time, len(points))
	for i, p := range points {
		cell := c.Text(p.first.cells)
		day, ok := columns.ParseDate(cell+" 2000", true) // a leap year has every day
		if !ok || !strings.ContainsFunc(cell, unicode.IsLetter) || isDate(cell) {
			return false
		}
		days[i] = day
	}
	ups, downs := r.moves(func(a, b int) int { return days[a].Compare(days[b]) })
	return downs > 3*ups
}

// likelier takes the reading of dates such as 01/02/2025 by which the rows are in order.
func (r *reader) likelier(c *columns.Column, dayFirst, monthFirst []time.Time) []time.Time {
	way := func(times []time.Time) int {
		ups, downs := r.moves(func(a, b int) int { return times[a].Compare(times[b]) })
		return min(ups, 1) - min(downs, 1)
	}
	byDay, byMonth := way(dayFirst), way(monthFirst)
	switch {
	case byDay != 0 && byMonth == 0:
		return dayFirst
	case byDay == 0 && byMonth != 0:
		return monthFirst
	case byDay == 0 || byDay != byMonth:
		r.fail(report.ErrSyntax, r.rows[0].line, "the dates in %q may have the day or the month first, "+
			"and their order depends on it; write them as in 2025-01-31", c.Title)
	}
	// Either gives the same order. Runs are more often days apart than months.
	span := func(times []time.Time) time.Duration { return times[len(times)-1].Sub(times[0]).Abs() }
	if span(monthFirst) < span(dayFirst) {
		return monthFirst
	}
	return dayFirst
}

// rowsByDate returns the rows, the oldest first. Unless all have a date, they stay as they are.
func (r *reader) rowsByDate() []row {
	if r.dated == nil {
		r.dated = slices.Clone(r.rows)
		times := r.timesByLine(false)
		if times == nil {
			times = r.timesByLine(true)
		}
		slices.SortStableFunc(r.dated, func(a, b row) int { return times[a.line].Compare(times[b.line]) })
	}
	return r.dated
}

// timesByLine returns nil unless each row has a date.
func (r *reader) timesByLine(dayFirst bool) map[int]time.Time {
	times := map[int]time.Time{}
	for _, row := range r.rows {
		t, ok := columns.ParseDate(r.layout.First(columns.Date).Text(row.cells), dayFirst)
		if !ok {
			return nil
		}
		times[row.line] = t
	}
	return times
}
