package columns

import (
	"math"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/input/csvtable"
)

// A Census counts the kinds of cell at the top of a column, gaps aside.
type Census struct {
	Numbers, Words int
	// Fractions counts the numbers that are not plain whole ones.
	Fractions int
	// FirstWord is on the line WordLine.
	FirstWord string
	WordLine  int

	// These count kinds of word. A summary is a word such as "total".
	dates, clocks, hashes, versions, summaries int
	// ups and downs count the moves from one plain number to the next.
	ups, downs        int
	last, least, most float64
}

// censusSize is enough cells to tell what a column holds.
const censusSize = 500

var (
	// A hash or a version could otherwise pass for a number with a unit.
	hashCell    = regexp.MustCompile(`^[0-9a-f]{6,}$`)
	versionCell = regexp.MustCompile(`^(?:[vV]\d+\.\d+|\d+\.\d{1,2}\.\d+|\d+\.\d+\.\d{1,2}\b)`)
	clockCell   = regexp.MustCompile(`^` + clock + `$`)
)

// IsGap reports a cell that says that there is no value.
func IsGap(cell string) bool {
	if len(cell) > len("#null") || cell != "" && '0' <= cell[0] && cell[0] <= '9' {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(cell, "+-#")) {
	case "", "na", "n/a", "nan", "null", "none", "–", "—":
		return true
	}
	return false
}

// survey takes each column's census, and gathers the evidence for its decimal mark.
func (l *Layout) survey() {
	for line, cells := range l.Table.Rows(nil) {
		for i, cell := range cells[:min(len(cells), len(l.Columns))] {
			c := l.Columns[i]
			if c.titled == Name && cell == c.previous && isSummary(cell) {
				l.benchmarks[summaryWord(cell)] = true
			}
			c.previous = cell
			c.watchOutcome(cell)
			if c.Numbers+c.Words < censusSize && !IsGap(cell) {
				c.count(line, cell)
			} else if !c.IsNumeric() {
				continue
			}
			number, _ := cutMargin(cell)
			c.marks.Add(line, number)
		}
	}
}

func (c *Census) count(line int, cell string) {
	if x, ok := csvtable.Plain(cell); ok {
		c.countNumber(x)
		return
	}
	number, _ := cutMargin(cell)
	switch {
	case isSummary(cell):
		c.summaries++
		return
	case looksLikeDate(cell):
		c.dates++
	case clockCell.MatchString(cell):
		c.clocks++
	case hashCell.MatchString(cell):
		c.hashes++
	case versionCell.MatchString(cell):
		c.versions++
	case csvtable.LooksNumeric(number):
		c.Numbers++
		c.Fractions++
		return
	}
	if c.Words == 0 {
		c.FirstWord = cell
		c.WordLine = line
	}
	c.Words++
}

func (c *Census) countNumber(x float64) {
	switch {
	case c.Numbers == 0:
		c.least, c.most = x, x
	case x > c.last:
		c.ups++
	case x < c.last:
		c.downs++
	}
	c.last = x
	c.least, c.most = min(c.least, x), max(c.most, x)
	c.Numbers++
	if x != math.Trunc(x) {
		c.Fractions++
	}
}

// IsNumeric reports a column of numbers. Some commits and versions are all digits too.
func (c *Census) IsNumeric() bool { return c.Numbers > c.Words && c.hashes+c.versions < 2 }

// IsText reports a column that has cells, and is not one of numbers.
func (c *Census) IsText() bool { return !c.IsNumeric() && c.Words+c.summaries > 0 }

// mostly reports a column of text whose words are mostly of one kind.
func (c *Census) mostly(kind int) bool { return c.IsText() && 2*kind > c.Words }

// HoldsClocks reports a column of times of day.
func (c *Census) HoldsClocks() bool { return c.mostly(c.clocks) }

// holdsUnixTimes reports numbers that could all be Unix times.
func (c *Census) holdsUnixTimes() bool { return isUnixTime(c.least) && isUnixTime(c.most) }

// runsOneWay reports whole numbers that rise or fall, though they may start again now and then.
func (c *Census) runsOneWay() bool {
	return c.Fractions == 0 && c.ups+c.downs > 0 && 4*min(c.ups, c.downs) <= max(c.ups, c.downs)
}

// countsRows reports whole numbers that go up or down by one.
func (c *Census) countsRows() bool {
	return c.Fractions == 0 && c.Numbers > 2 && min(c.ups, c.downs) == 0 && c.most-c.least == float64(c.ups+c.downs) &&
		c.ups+c.downs == c.Numbers-1
}

// NamesCode reports a title that is itself a commit, a version or a date.
func (c *Column) NamesCode() bool {
	return looksLikeDate(c.Title) || hashCell.MatchString(c.Title) || versionCell.MatchString(c.Title)
}
