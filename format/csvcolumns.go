package format

import (
	"slices"

	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// chooseColumns settles which columns of a plain table tell its cases apart and which are their metrics.
// It reports whether the table can be read.
func (p *plainTable) chooseColumns() bool {
	l := p.layout
	if !p.findName() || !p.findValue() {
		return false
	}
	l.DecideMarks()
	for _, c := range l.Columns {
		if isMode(c) && c.Role != columns.Value {
			c.Role = columns.Param
		}
	}
	l.Settle()
	p.identity = l.All(columns.Name, columns.Group, columns.Param)
	if l.First(columns.Name) == nil {
		p.identity = append(p.identity, l.First(columns.Metric))
	}
	p.weighOthers()
	p.params = l.All(columns.Param)

	p.values = slices.DeleteFunc(l.All(columns.Value), func(c *columns.Column) bool { return c == l.Primary() })
	p.values = slices.Insert(p.values, 0, l.Primary())
	unread := l.All(columns.Other, columns.Remark, columns.Setting, columns.Machine, columns.Build, columns.Version,
		columns.Date, columns.Repeat, columns.RowNumber)
	for _, c := range unread {
		if c.Numbers+c.Words > 0 {
			p.warn(report.LeftOut, p.First-1, "the column %q was not read", c.Title)
		}
	}
	return p.err == nil
}

// findName falls back on the first column of text, or else on a first column such as "size" or "threads".
func (p *plainTable) findName() bool {
	l := p.layout
	if l.First(columns.Name) != nil || l.First(columns.Metric) != nil {
		return true
	}
	candidates := slices.Concat(l.All(columns.Other), l.All(columns.Setting, columns.Group))
	if i := slices.IndexFunc(candidates, (*columns.Column).IsText); i >= 0 {
		candidates[i].Role = columns.Name
		l.Settle()
		return true
	}
	if len(l.All(columns.Commit, columns.Build, columns.Version, columns.Date)) > 0 {
		p.fail(ErrUnknown, p.First-1, "the table has no column of names, and seems to be a history; "+
			"`tare history changes` reads that")
	}
	if setting := l.First(columns.Setting); setting != nil && setting.Index == 0 {
		setting.Role = columns.Name
		l.Settle()
		return p.err == nil
	}
	p.fail(ErrUnknown, p.First-1, `the table has no column of names; call that one "name"`)
	return false
}

// findValue keeps the columns whose titles say that they were measured. Any other may as well be a setting.
// Without such titles it keeps the columns with fractions, or else the only one.
func (p *plainTable) findValue() bool {
	l := p.layout
	values := l.All(columns.Value)
	isMeasured := (*columns.Column).NamesValue
	if !slices.ContainsFunc(values, isMeasured) {
		isMeasured = (*columns.Column).IsMeasured
	}
	switch {
	case len(values) == 0:
		p.fail(ErrUnknown, p.First-1, `the table has a column of names, but none of values; call that one "value"`)
	case slices.ContainsFunc(values, isMeasured):
		for _, c := range slices.DeleteFunc(values, isMeasured) {
			c.Role = columns.Other
			if c.MayBeSetting() {
				c.Role = columns.Setting
			}
		}
		l.Settle()
	case len(values) > 1:
		p.fail(ErrUnknown, p.First-1, `any of the columns %s may hold the values; `+
			`call one "value", or give each its unit, as in "parse (ms)"`, columns.Titles(values))
	}
	return p.err == nil
}

// weighOthers looks at the columns that differ between the rows of one case. Those rows are no samples of one thing.
func (p *plainTable) weighOthers() {
	l := p.layout
	counts := slices.DeleteFunc(l.All(columns.Spread), func(c *columns.Column) bool { return !c.MayBeSetting() })
	for _, d := range p.differences(append(l.All(columns.Setting, columns.Machine), counts...)) {
		d.column.Role = columns.Param
		p.identity = append(p.identity, d.column)
	}
	// A size in bytes that is the same in all of a case's rows was measured.
	for _, c := range l.All(columns.Setting) {
		if c.IsNumeric() && c.HasUnit() {
			c.Role = columns.Value
		}
	}
	l.Settle()
	l.DecideMarks()
	for _, d := range p.differences(l.All(columns.Other, columns.Commit, columns.Build, columns.Version, columns.Branch)) {
		title := d.column.Title
		if d.column.Role == columns.Other {
			p.fail(report.ErrStructure, d.line, "%s is here and on line %d, with another %q. If that column tells "+
				"cases apart, call it %q; if the rows are samples of one, remove it or put its unit in its title",
				d.name, d.firstLine, title, "param: "+title)
		} else {
			p.fail(report.ErrStructure, d.line, "%s is here and on line %d, with another %q, so the table is no "+
				"one run. `tare history changes` reads it as a history; or give each %[3]q a file of its own",
				d.name, d.firstLine, title)
		}
	}
}

// A difference is the first row in which a column is not as in the first row of that row's case.
type difference struct {
	column          *columns.Column
	name            string
	line, firstLine int
}

// differences returns one for each of the columns that has any.
func (p *plainTable) differences(open []*columns.Column) (found []difference) {
	type row struct {
		line  int
		cells []string
	}
	open = slices.DeleteFunc(open, func(c *columns.Column) bool { return c.Numbers+c.Words == 0 })
	if len(open) == 0 {
		return nil
	}
	// The metrics of one case may well differ in such a column, but its samples of one metric may not.
	identity := slices.Concat(p.identity, p.layout.All(columns.Metric))
	firsts := map[string]row{}
	held := 0
	for line, cells := range p.layout.Rows(nil) {
		key := columns.Key(identity, cells)
		first, ok := firsts[key]
		if !ok {
			firsts[key] = row{line, slices.Clone(cells)}
			size := entrySize + 16*len(cells) + listSize(cells)
			held += size
			p.hold(line, size)
			p.within(line, limit.Metrics, len(firsts))
			continue
		}
		open = slices.DeleteFunc(open, func(c *columns.Column) bool {
			differs := c.Cell(cells) != c.Cell(first.cells)
			if differs {
				found = append(found, difference{c, p.newCase(line, cells).Name, line, first.line})
			}
			return differs
		})
	}
	p.hold(0, -held)
	return found
}
