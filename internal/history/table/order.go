package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/report"
)

// order returns the points' numbers, the oldest first. Dates decide, or else numbers or versions
// that run one way, or else the order of the rows.
func (r *reader) order(points []point) []int {
	order := r.fileOrder(len(points))
	for _, c := range r.dateColumns() {
		if r.fallsWithinYear(c, points) {
			slices.Reverse(order)
			r.note(report.Assumed, r.headerLine(), "%q mostly falls, so the rows were read from the bottom up", c.Title)
			return order
		}
		if !r.setTimes(c, points) {
			continue
		}
		byTime := func(a, b int) int { return points[a].time.Compare(points[b].time) }
		if ups, downs := r.moves(byTime); ups+downs > 0 {
			r.sort(order, c, byTime)
			return order
		}
	}
	// Several columns may number the builds, as a year, a month and a day do.
	numbering := r.layout.All(columns.Build)
	for _, role := range []columns.Role{columns.Version, columns.Commit, columns.Process, columns.RowNumber} {
		numbering = append(numbering, r.layout.First(role))
	}
	for _, c := range numbering {
		if c == nil || !isOrdered(c) {
			continue
		}
		countsBack := strings.HasSuffix(strings.ToLower(c.Title), "ago")
		byNumber := func(a, b int) int {
			if countsBack {
				a, b = b, a
			}
			return compareLabels(c, points[a].first, points[b].first)
		}
		ups, downs := r.moves(byNumber)
		switch {
		case ups+downs == 0:
			continue
		case ups == 0 || downs == 0, r.isSortedAsText(c, points):
			r.sort(order, c, byNumber)
		case downs > 3*ups:
			// Numbers that start again, and releases of an older line, are no reason to move a row.
			slices.Reverse(order)
			r.note(report.Assumed, r.headerLine(), "%q mostly falls, so the rows were read from the bottom up", c.Title)
		case 3*downs > ups:
			r.note(report.Assumed, r.headerLine(), "%q rises and falls, so the rows were taken as they come", c.Title)
		}
		return order
	}
	return order
}

// isSortedAsText reports labels in the order of `ls` and `git tag`, which put 1.10 before 1.2.
func (r *reader) isSortedAsText(c *columns.Column, points []point) bool {
	if c.IsNumeric() && c.Fractions > 0 {
		return false // some projects do release 0.15 between 0.1 and 0.2
	}
	ups, downs := r.moves(func(a, b int) int {
		return strings.Compare(c.Cell(points[a].first.cells), c.Cell(points[b].first.cells))
	})
	return ups == 0 || downs == 0
}

// sort keeps points that compare as equal in the order that the file mostly has.
func (r *reader) sort(order []int, c *columns.Column, compare func(a, b int) int) {
	ups, downs := r.moves(compare)
	if downs > ups {
		slices.Reverse(order)
	}
	slices.SortStableFunc(order, compare)
	if downs > 0 {
		r.note(report.Assumed, r.headerLine(), "the rows were put in the order of %q, the oldest first", c.Title)
	}
}

// moves counts how often a benchmark's next row is of a later point, and how often of an earlier one.
func (r *reader) moves(compare func(a, b int) int) (ups, downs int) {
	for before, after := range r.successions {
		if way := compare(before, after); way < 0 {
			ups++
		} else if way > 0 {
			downs++
		}
	}
	return ups, downs
}

// successions yields the points of each two rows of a benchmark that follow each other.
func (r *reader) successions(yield func(before, after int) bool) {
	latest := map[int]int{}
	for _, row := range r.rows {
		if before, ok := latest[row.benchmark]; ok && before != row.point && !yield(before, row.point) {
			return
		}
		latest[row.benchmark] = row.point
	}
}

// fileOrder keeps the order of each benchmark's rows. In a table that is sorted by benchmark,
// the first one may lack the oldest points.
func (r *reader) fileOrder(points int) (order []int) {
	earlier := make([][]int, points)
	for before, after := range r.successions {
		earlier[after] = append(earlier[after], before)
	}
	visited := make([]bool, points)
	for p := range points {
		if visited[p] {
			continue
		}
		visited[p] = true
		for path := []int{p}; len(path) > 0; {
			top := path[len(path)-1]
			if len(earlier[top]) == 0 {
				order = append(order, top)
				path = path[:len(path)-1]
				continue
			}
			next := earlier[top][0]
			earlier[top] = earlier[top][1:]
			if !visited[next] {
				visited[next] = true
				path = append(path, next)
			}
		}
	}
	// A commit that was measured again later makes a circle. Its first rows then give its place.
	rank := make([]int, points)
	for i, p := range order {
		rank[p] = i
	}
	if _, downs := r.moves(func(a, b int) int { return rank[a] - rank[b] }); downs > 0 {
		slices.Sort(order)
	}
	return order
}

var (
	// numbered matches a label such as "v1.10.2", "r4711", "build-12" or "#12", but no hash.
	numbered  = regexp.MustCompile(`^(?:[\pL ]*[ #_-]|[vVr])?\d+(?:\.\d+)*(?:[-+.].*|rc\d*)?$`)
	labelPart = regexp.MustCompile(`\d+|\pL+`)
)

func isOrdered(c *columns.Column) bool {
	if c.IsNumeric() {
		return true
	}
	// A commit has an order only as Subversion's revision, or as `git describe` names it.
	mayBeHash := c.Role == columns.Commit && !strings.HasPrefix(c.FirstWord, "r") && !strings.Contains(c.FirstWord, ".")
	return numbered.MatchString(c.FirstWord) && !mayBeHash
}

// compareLabels puts 1.9 before 1.10, and 2.0-rc1 before 2.0.
func compareLabels(c *columns.Column, a, b *row) int {
	first, second := c.Cell(a.cells), c.Cell(b.cells)
	x, isNumber := csvtable.Plain(first)
	if y, ok := csvtable.Plain(second); ok && isNumber && c.Role != columns.Version {
		return cmp.Compare(x, y)
	}
	parts := func(label string) []string {
		// A last part of "" comes after any word, and before any number.
		return append(labelPart.FindAllString(strings.TrimLeft(label, "vV"), -1), "")
	}
	return slices.CompareFunc(parts(first), parts(second), func(a, b string) int {
		if kinds := cmp.Compare(partKind(a), partKind(b)); kinds != 0 || partKind(a) < 0 {
			return cmp.Or(kinds, strings.Compare(a, b))
		}
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	})
}

// partKind is negative for a word, 0 for a label's end, and positive for a number.
func partKind(part string) int {
	switch {
	case part == "":
		return 0
	case part[0] <= '9':
		return 1
	}
	return -1
}
