package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/history/steps"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/report"
)

// A point is a place in the history, which has one or more rows.
type point struct {
	first *row
	// time is the earliest of its rows'.
	time time.Time
}

// place gives each row its point, and returns the points as commits, the oldest first.
func (r *reader) place(label *columns.Column, split []*columns.Column) []history.Commit {
	// With a row for each run, the leftmost column that tells the runs apart labels them.
	if len(split) == 0 {
		for _, c := range r.layout.All(columns.Commit, columns.Build, columns.Version, columns.Date, columns.RowNumber) {
			if r.distinct(c) == len(r.rows) && (c.Role != columns.RowNumber || c.Index == 0) {
				label = c
				break
			}
		}
	}
	points := r.gatherPoints(label)
	order := r.order(points)
	commits := make([]history.Commit, len(points))
	rank := make([]int, len(points))
	for i, p := range order {
		rank[p] = i
		first := points[p].first
		r.checkText(first.line, label.Cell(first.cells))
		commits[i].ID = cmp.Or(strings.Clone(label.Text(first.cells)), "line "+strconv.Itoa(first.line))
		if label != r.layout.First(columns.Date) {
			commits[i].Time = points[p].time
		}
	}
	for i := range r.rows {
		r.rows[i].point = rank[r.rows[i].point]
	}
	return commits
}

// gatherPoints numbers the points in the order in which the file first has them.
func (r *reader) gatherPoints(label *columns.Column) (points []point) {
	type slot struct {
		label string
		n     int
	}
	pools := r.poolsRepeats(label)
	numbers, seen := map[slot]int{}, map[slot]int{}
	var repeats, firstRepeat int
	for i := range r.rows {
		row := &r.rows[i]
		text := label.Cell(row.cells)
		// Unless they are pooled, a benchmark's second row under one label belongs to a second point.
		at := slot{text, seen[slot{text, row.benchmark}]}
		seen[slot{text, row.benchmark}]++
		if pools && at.n > 0 && text != "" {
			at.n = 0
			repeats++
			firstRepeat = cmp.Or(firstRepeat, row.line)
		}
		if _, ok := numbers[at]; !ok {
			numbers[at] = len(points)
			points = append(points, point{first: row})
		}
		row.point = numbers[at]
	}
	if repeats > 0 {
		r.note(report.Assumed, firstRepeat, "%d rows repeat the %q of an earlier one, and the point is their median",
			repeats, label.Title)
	}
	return points
}

// poolsRepeats says whether rows with one label are samples of one point. A day may have several runs, and
// a table with only a few labels would have no points left.
func (r *reader) poolsRepeats(label *columns.Column) bool {
	if label == nil {
		return false
	}
	l := r.layout
	numbered := slices.ContainsFunc(l.All(columns.Repeat, columns.Process), func(c *columns.Column) bool {
		return c != label && r.distinct(c) < r.distinct(label)
	})
	return numbered || label.Role != columns.Date && r.distinct(label) >= steps.Fewest
}
