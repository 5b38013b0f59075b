package table

import (
	"slices"

	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/report"
)

// labelRoles are in the order in which they are preferred for the label of a point.
var labelRoles = []columns.Role{
	columns.Commit, columns.Build, columns.Version, columns.Date, columns.Process, columns.RowNumber, columns.Repeat,
}

// chooseLabel returns the column that says which point a row belongs to, or nil if each row is one.
func (r *reader) chooseLabel() *columns.Column {
	l := r.layout
	r.admitTextLabel()
	var candidates []*columns.Column
	for _, role := range labelRoles {
		if c := l.First(role); c != nil {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	// A version that seldom changes, or that is a compiler's, does not say which run a row is from.
	var counts []int
	for _, c := range candidates {
		counts = append(counts, r.distinct(c))
	}
	enough := min(steps.Fewest, slices.Max(counts))
	i := slices.IndexFunc(counts, func(count int) bool { return count >= enough })
	// Numbers that only count the rows would make a point of each of a commit's benchmarks.
	if candidates[i].Role > columns.Date && counts[0] > 1 && l.First(columns.Name) != nil {
		return candidates[0]
	}
	return candidates[i]
}

// admitTextLabel lets text that nothing explains label the rows, and names that never recur.
func (r *reader) admitTextLabel() {
	l := r.layout
	known := l.All(labelRoles...)
	// With one commit and many names, each row is a benchmark.
	if len(known) > 0 && r.distinct(known...) < len(r.rows) {
		return
	}
	for _, c := range l.All(columns.Other, columns.Name, columns.Remark, columns.Setting) {
		if !c.IsText() || len(known) > 0 && c.Index > 0 {
			continue
		}
		if r.distinct(c) < len(r.rows) && (len(known) > 0 || c.Index > 0 || c.Role != columns.Other) {
			continue
		}
		if c.Role == columns.Name {
			r.note(report.Assumed, r.headerLine(), "no %q recurs, so the rows were taken for the points of one series", c.Title)
		}
		c.Role = columns.RowNumber
		l.Settle()
		return
	}
}

// mostTried bounds the search for the columns that tell rows apart.
const mostTried = 24

// chooseSplit returns the columns that say which benchmark and metric a row is of, and numbers the rows by them.
func (r *reader) chooseSplit(label *columns.Column) []*columns.Column {
	l := r.layout
	split := l.All(columns.Group, columns.Name, columns.Param, columns.Metric)
	candidates := slices.Concat(
		l.All(columns.Setting, columns.Machine), l.All(columns.Version, columns.Other),
		slices.DeleteFunc(l.All(columns.Value, columns.Spread), func(c *columns.Column) bool {
			return (c.NamesValue() || c.Role == columns.Spread) && !c.MayBeSetting() || c == l.Primary()
		}),
	)
	for _, c := range candidates[:min(len(candidates), mostTried)] {
		if c != label && r.splits(c, label, split) {
			split = append(split, c)
			if c.Role == columns.Machine {
				r.machines = append(r.machines, c.ParamName())
			}
			c.Role = columns.Param
			r.note(report.Assumed, r.headerLine(), "the column %q was taken to tell series apart", c.Title)
		}
	}
	l.Settle()
	numbers := map[[2]string]int{}
	for i, row := range r.rows {
		key := [2]string{columns.Key(split, row.cells), l.Dimension(l.First(columns.Unit).Cell(row.cells))}
		if _, ok := numbers[key]; !ok {
			numbers[key] = len(numbers)
		}
		r.rows[i].benchmark = numbers[key]
	}
	return split
}

// splits reports whether a column tells series apart, beyond those that are known to.
func (r *reader) splits(c, label *columns.Column, known []*columns.Column) bool {
	values := r.distinct(c)
	withColumn := append(slices.Clip(known), c)
	if values < 2 || values > len(r.rows)/2 || r.distinct(withColumn...) == r.distinct(known...) {
		return false
	}
	titled := c.Role == columns.Machine || c.Role == columns.Setting || c.MayBeSetting()
	// As in a store, a change of machine starts a new series, unless most runs have a machine of their own.
	if c.Role == columns.Machine && r.distinct(withColumn...)*steps.Fewest <= len(r.rows) {
		return true
	}
	if label != nil {
		before := r.distinct(append(slices.Clip(known), label)...)
		after := r.distinct(append(withColumn, label)...)
		// An author or a status may happen to differ between two rows of one day. A setting does so on most days.
		onMostDays := 2*r.distinct(label, c) > r.distinct(label)*values
		if 2*(after-before) >= r.distinct(label) && (titled || onMostDays) {
			return true
		}
	}
	return (titled || c.IsText()) && (r.takesTurns(c, values, known) || r.setsLevel(c, known))
}

// takesTurns reports a column whose values come round in a fixed order, as
// those of a loop over settings do where each row has a time of its own.
func (r *reader) takesTurns(c *columns.Column, values int, known []*columns.Column) bool {
	earlier := map[string][]string{}
	var turns, kept int
	for _, row := range r.rows {
		key, cell := columns.Key(known, row.cells), c.Cell(row.cells)
		if before := earlier[key]; len(before) >= values {
			turns++
			if cell == before[len(before)-values] && cell != before[len(before)-1] {
				kept++
			}
		}
		earlier[key] = append(earlier[key], cell)
	}
	return turns >= steps.Fewest && 5*kept >= 4*turns
}

// checkColumns says which columns give no series, and refuses a table that is laid out in another way.
func (r *reader) checkColumns(label *columns.Column) {
	l := r.layout
	values := l.All(columns.Value)
	namesMetric := func(c *columns.Column) bool { return !c.NamesCode() }
	if len(values) >= steps.Fewest/2 && !slices.ContainsFunc(values, namesMetric) {
		r.fail(report.ErrStructure, r.headerLine(), "the titles %s seem to be commits, versions or dates; "+
			"turn the table, so that each of those has a row", columns.Titles(values))
	}
	if spreads := l.All(columns.Spread); len(spreads) > 0 {
		r.note(report.Assumed, r.headerLine(), "taken as the spread or count of a value, and not as series: %s",
			columns.Titles(spreads))
	}
	unread := l.All(columns.Other, columns.Remark, columns.Setting, columns.Machine, columns.Repeat, columns.Process,
		columns.Build, columns.RowNumber, columns.Version)
	isClock := map[*columns.Column]bool{}
	for _, date := range l.All(columns.Date) {
		isClock[r.clockBeside(date)] = true
	}
	for _, c := range unread {
		switch {
		case c == label, isClock[c]:
		case c.Numbers+c.Words == 0:
			r.warn(r.headerLine(), "the column %q is empty", c.Title)
		case c.IsNumeric():
			r.warn(r.headerLine(), "the column %q was passed over; if it was measured, put its unit in its title", c.Title)
		default:
			r.warn(c.WordLine, "the column %q holds text, such as %.40q, and was passed over", c.Title, c.FirstWord)
		}
	}
}
