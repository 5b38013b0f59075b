package columns

import (
	"cmp"
	"iter"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Warn hears of what was passed over at a line.
type Warn func(line int, format string, args ...any)

// Rows yields the line and the cells of each row of data, which it reuses for the next. It passes over
// the rows that sum up others, hold their spread or were skipped, and tells warn of those, unless that is nil.
// The table must have a primary column, and its marks be decided.
func (l *Layout) Rows(warn Warn) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		totals := l.newTotals()
		var summaryRows, spreadRows, skippedRows, failedRows passedOver
		for line, cells := range l.Table.Rows(warn) {
			switch word := totals.word(line, cells); {
			case word != "":
				summaryRows.add(line, word)
				continue
			case l.isSpreadRow(cells):
				spreadRows.add(line, l.First(Metric).Cell(cells))
				continue
			case saysSkipped(l.First(Status).Cell(cells)):
				skippedRows.add(line, l.nameOf(cells))
				continue
			case l.Failed(cells):
				// The row stays, without figures, so that its benchmark is not taken for one that was removed.
				failedRows.add(line, l.nameOf(cells))
			}
			if !yield(line, cells) {
				return
			}
		}
		if warn != nil {
			summaryRows.tell(warn, "sums up the others")
			spreadRows.tell(warn, "holds a spread")
			skippedRows.tell(warn, "is of a run that was skipped")
			failedRows.tell(warn, "is of a run that failed")
		}
	}
}

func (l *Layout) nameOf(cells []string) string {
	return cmp.Or(l.First(Name), l.Columns[0]).Cell(cells)
}

// passedOver counts rows of one kind, so that they take one note. word marked the first, on line.
type passedOver struct {
	word       string
	line, rows int
}

func (p *passedOver) add(line int, word string) {
	if p.rows == 0 {
		p.word = word
		p.line = line
	}
	p.rows++
}

func (p *passedOver) tell(warn Warn, reason string) {
	switch {
	case p.rows == 1:
		warn(p.line, "the row %q %s, and was passed over", p.word, reason)
	case p.rows > 1:
		warn(p.line, "the row %q %s, and was passed over with %d like it", p.word, reason, p.rows-1)
	}
}

// isSpreadRow reports a row whose metric is a spread, such as "stddev", in a table with a row for each metric.
func (l *Layout) isSpreadRow(cells []string) bool {
	metric := l.First(Metric).Cell(cells)
	if metric == "" {
		return false
	}
	isSpread, known := l.spreadRows[metric]
	if !known {
		found, _ := findStatistic(words(metric))
		isSpread = found >= deviation && found <= idle
		if len(l.spreadRows) < censusSize {
			l.spreadRows[metric] = isSpread
		}
	}
	return isSpread
}

// Scale returns the factor from a figure's unit to that of its metric's first figure, which is on firstLine.
func (l *Layout) Scale(line int, name, unit string, firstLine int, firstUnit string) float64 {
	if unit == firstUnit {
		return 1
	}
	factor, ok := units.Convert(unit, firstUnit)
	if !ok {
		l.Table.Fail(report.ErrStructure, line, "%s is in %q here, and in %q on line %d", name, unit, firstUnit, firstLine)
	}
	return factor
}

// Dimension tells apart the figures of one column that a column of units shows to be different metrics.
// It is the same for all units that convert into each other.
func (l *Layout) Dimension(unit string) string {
	if l.First(Unit) == nil || unit == "" {
		return ""
	}
	dimension, known := l.dimensions[unit]
	if !known {
		dimension = unit
		for _, base := range []string{units.Time, units.Rate, "B", units.Bytes, "B/s"} {
			if _, ok := units.Convert(unit, base); ok {
				dimension = base
			}
		}
		if len(l.dimensions) < censusSize {
			l.dimensions[unit] = dimension
		}
	}
	return dimension
}
