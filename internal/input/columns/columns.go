package columns

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/tare-bench/tare/internal/input/csvtable"
)

// A Role is what a column is for.
type Role int

// The roles.
const (
	// Other is a column of text that nothing explains, or an empty one.
	Other Role = iota
	// Remark is text that never tells benchmarks apart, such as an author or a comment.
	Remark

	// Value holds what was measured, and Spread says how far that can be trusted.
	Value
	Spread
	// Metric and Unit say what the row's value is.
	Metric
	Unit
	// Better says which way the row's value is better, and Status whether its run succeeded.
	Better
	Status

	// Name, Group and Param are a benchmark's identity. A Setting, such as a number of
	// threads, and a Machine join it where they tell rows apart.
	Name
	Group
	Param
	Setting
	Machine

	// These say which code was measured, and when.
	Commit
	Build
	Version
	Date
	Branch

	// Process and Repeat number the samples of one benchmark, and RowNumber the rows.
	Process
	Repeat
	RowNumber

	roles
)

// A Column is one of a table's.
type Column struct {
	Index int
	// Title is never empty.
	Title string
	Role  Role
	Census
	// Spread has the columns that belong to a Value.
	Spread []*Column

	heading
	// previous is the latest cell that the survey saw.
	previous string
	// hasFailures says that a cell tells of a run that gave no result, and hasNoDirection that one names no direction.
	hasFailures, hasNoDirection bool
	marks                       csvtable.Marks
	mark                        byte
}

// Cell returns the column's cell of a row. It is "" if the column is nil, or the row too short.
func (c *Column) Cell(cells []string) string {
	if c == nil || c.Index >= len(cells) {
		return ""
	}
	return cells[c.Index]
}

// Text is Cell for a name, without the ' that keeps a spreadsheet from running it.
func (c *Column) Text(cells []string) string { return csvtable.Text(c.Cell(cells)) }

// A Layout is a table whose columns are known.
type Layout struct {
	Table   *csvtable.Table
	Columns []*Column
	// first has the leftmost column of each role.
	first   [roles]*Column
	primary *Column
	// spreadRows says of each metric's name whether it is a spread's.
	spreadRows map[string]bool
	// dimensions has what Dimension has returned for each unit.
	dimensions map[string]string
	// benchmarks has the words such as "total" that are known to name a benchmark.
	benchmarks map[string]bool
}

// A Kind is what a table's rows are. That settles the few titles that have two meanings.
type Kind int

// The kinds of table.
const (
	Results Kind = iota
	History
)

// Describe reads the table once, and gives each column its role. A table without
// a header has a name, a value and a unit.
func Describe(t *csvtable.Table, kind Kind) *Layout {
	titles := t.Titles
	if titles == nil {
		titles = []string{"name", "value", "unit"}
	}
	l := &Layout{
		Table: t, spreadRows: map[string]bool{}, dimensions: map[string]string{}, benchmarks: map[string]bool{},
	}
	hasMaximum := slices.ContainsFunc(titles, namesMaximum)
	for i, title := range titles {
		title = width.Fold.String(csvtable.Text(title)) // "time（ms）" has a unit too
		c := &Column{Index: i, Title: cmp.Or(title, "column "+strconv.Itoa(i+1))}
		c.heading = parseHeading(title, hasMaximum)
		l.Columns = append(l.Columns, c)
	}
	l.survey()
	l.assignRoles(kind)
	l.attachSpreads()
	l.Settle()
	return l
}

// Settle must follow any change of a column's Role.
func (l *Layout) Settle() {
	clear(l.first[:])
	for _, c := range slices.Backward(l.Columns) {
		l.first[c.Role] = c
	}
	l.primary = l.choosePrimary()
}

// First returns the leftmost column with a role, or nil.
func (l *Layout) First(role Role) *Column { return l.first[role] }

// Primary returns the Value that the others stand beside, or nil if there is none.
func (l *Layout) Primary() *Column { return l.primary }

// All returns the columns with any of the roles, from left to right.
func (l *Layout) All(wanted ...Role) (found []*Column) {
	for _, c := range l.Columns {
		if slices.Contains(wanted, c.Role) {
			found = append(found, c)
		}
	}
	return found
}

// Key joins a row's cells in some columns into a text that no other cells give.
func Key(columns []*Column, cells []string) string {
	if len(columns) == 1 {
		return columns[0].Cell(cells)
	}
	var key []byte
	for _, c := range columns {
		cell := c.Cell(cells)
		key = strconv.AppendInt(key, int64(len(cell)), 10)
		key = append(append(key, ':'), cell...)
	}
	return string(key)
}

// Titles lists the first few titles of some columns, in quotes.
func Titles(columns []*Column) string {
	const most = 6
	var quoted []string
	for _, c := range columns[:min(most, len(columns))] {
		quoted = append(quoted, fmt.Sprintf("%.40q", c.Title))
	}
	list := strings.Join(quoted, ", ")
	if len(columns) > most {
		list += fmt.Sprintf(" and %d more", len(columns)-most)
	}
	return list
}
