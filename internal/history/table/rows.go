package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A row is one of the table's rows of data.
type row struct {
	line  int
	cells []string
	// benchmark numbers the sets of rows that the splitting columns tell apart, and point indexes the commits.
	benchmark, point int
}

func (r *reader) headerLine() int { return r.First - 1 }

func (r *reader) readRows() {
	r.checkText(r.headerLine(), r.Titles...)
	r.layout = columns.Describe(&r.Table, columns.History)
	if r.layout.Primary() == nil {
		r.failWithoutValues()
		return
	}
	r.layout.DecideMarks()
	for line, cells := range r.layout.Rows(r.warn) {
		if err := r.Tally.Add(limit.Samples, len(cells)); err != nil {
			r.fail(report.ErrStructure, line, "%w", err)
		}
		r.rows = append(r.rows, row{line: line, cells: slices.Clone(cells)})
	}
	if len(r.rows) == 0 {
		r.failWithoutValues()
	}
	if !slices.ContainsFunc(r.Titles[1:], hasWords) {
		r.warn(r.headerLine(), "this line holds numbers, but was taken as the header")
	}
}

func (r *reader) failWithoutValues() {
	for range r.Rows(nil) {
		r.fail(format.ErrUnknown, r.headerLine(), "no column holds numbers that were measured")
		return
	}
	r.fail(format.ErrUnknown, r.headerLine(), "the table has a header, but no rows")
}

func hasWords(cell string) bool {
	_, unit, isNumber := csvtable.Split(cell)
	return !isNumber || unit != ""
}

// distinct counts the different rows, as far as some columns show them.
func (r *reader) distinct(by ...*columns.Column) int {
	seen := map[string]bool{}
	for _, row := range r.rows {
		seen[columns.Key(by, row.cells)] = true
	}
	return len(seen)
}

// keepBranch drops the rows of all branches but one. Rows that name none belong to the default branch.
func (r *reader) keepBranch(wanted string) {
	column := r.layout.First(columns.Branch)
	if column == nil {
		if wanted != "" {
			r.fail(report.ErrStructure, r.headerLine(), `the table has no column called "branch" to find %q in`, wanted)
		}
		return
	}
	counts := map[string]int{}
	for _, row := range r.rows {
		counts[shortBranch(column.Text(row.cells))]++
	}
	main := defaultBranch(counts)
	branch := main
	if wanted != "" {
		branch = shortBranch(wanted)
	}
	delete(counts, "")
	list := strings.Join(slices.Sorted(maps.Keys(counts)), ", ")
	all := len(r.rows)
	former := ""
	if branch == "main" && counts["master"] > 0 && r.wasRenamed(column) {
		former = "master"
		r.note(report.Assumed, r.headerLine(), `the rows of "master" were taken for the earlier ones of "main"`)
	}
	r.rows = slices.DeleteFunc(r.rows, func(row row) bool {
		own := shortBranch(column.Text(row.cells))
		if own == "" {
			return branch != main
		}
		return own != branch && own != former
	})
	r.dated = nil
	switch {
	case len(r.rows) == 0 && wanted != "":
		r.fail(report.ErrStructure, 0, "it has no rows of the branch %q; its branches are %.300s", wanted, list)
	case len(r.rows) == 0:
		r.fail(report.ErrStructure, 0, "it has several branches, and none is main or master; "+
			"choose one of %.300s with --branch", list)
	case wanted == "" && len(r.rows) < all:
		r.warn(r.headerLine(), "%d rows of branches other than %q were left out; --branch chooses one",
			all-len(r.rows), branch)
	}
}

// wasRenamed reports a table in which the rows of "master" end before those of "main" begin.
func (r *reader) wasRenamed(branch *columns.Column) bool {
	var names []string
	for _, row := range r.rowsByDate() {
		if name := shortBranch(branch.Text(row.cells)); name == "main" || name == "master" {
			names = append(names, name)
		}
	}
	return slices.Equal(slices.Compact(names), []string{"master", "main"})
}

func shortBranch(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
}

// defaultBranch returns "" if there are several branches, and none has a usual name.
func defaultBranch(rows map[string]int) string {
	for _, name := range []string{"main", "master", "trunk"} {
		if rows[name] > 0 {
			return name
		}
	}
	if len(rows) == 1 {
		return slices.Collect(maps.Keys(rows))[0]
	}
	return ""
}
