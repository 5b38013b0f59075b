package columns

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Figure is a row's value in one column, with what the row says of its spread.
type Figure struct {
	Value float64
	Unit  string
	// SD and Error, the standard error of Value, are nil if they are unknown. Count is then 0.
	SD, Error *float64
	Count     int
}

// DecideMarks settles the decimal mark of the values and their spreads. It must precede Figure.
// A column whose own numbers leave that open follows the others, if they agree.
func (l *Layout) DecideMarks() {
	numeric := l.All(Value, Spread)
	proved := map[byte]bool{}
	for _, c := range numeric {
		proved[c.marks.Proved()] = true
	}
	for _, c := range numeric {
		switch open := c.marks.Proved() == 0 && !c.marks.Mixed(); {
		case open && proved[','] && !proved['.']:
			c.mark = ','
		case open && proved['.'] && !proved[',']:
			c.mark = '.'
		default:
			// Between commas, "1.234" is plain. Between semicolons it may well be German.
			c.mark = l.Table.Decide(c.marks, l.Table.Comma == ';')
		}
	}
}

// cutMargin splits "12.5 ± 0.3 ms". A cell that is only "± 0.3" is a number.
func cutMargin(cell string) (number, margin string) {
	if isDigits(cell) || !strings.Contains(cell, "±") && !strings.Contains(cell, "+/-") {
		return cell, ""
	}
	number, margin, _ = strings.Cut(plusMinus.Replace(cell), "±")
	number, margin = strings.TrimRight(number, " ("), strings.Trim(margin, " )")
	if number == "" {
		return margin, ""
	}
	return number, margin
}

// Figure reads a row's cell in a column of values. It reports false for a gap, and for a run that failed.
func (l *Layout) Figure(c *Column, line int, cells []string) (Figure, bool) {
	if l.Failed(cells) {
		return Figure{}, false
	}
	if x, ok := csvtable.Plain(c.Cell(cells)); ok && c.mark == '.' && len(c.Spread) == 0 {
		return Figure{Value: x, Unit: l.unitOf(c, cells)}, true
	}
	number, marginText := cutMargin(c.Cell(cells))
	value, unit := l.number(c, line, number)
	if value == nil {
		return Figure{}, false
	}
	f := Figure{Value: *value}
	var half *float64
	var halfUnit string
	if marginText != "" {
		half, halfUnit = l.number(c, line, marginText)
		if halfUnit != "%" {
			unit = cmp.Or(unit, halfUnit)
		}
	}
	f.Unit = cmp.Or(unit, l.unitOf(c, cells))
	if half == nil && len(c.Spread) == 0 {
		return f, true
	}
	found := spreads{}
	if half != nil {
		found[margin] = l.inUnitOf(f, line, *half, halfUnit)
	}
	level := 0.95
	for _, s := range c.Spread {
		if x, ok := l.spread(s, f, line, cells); ok {
			found[s.statistic] = x
			level = cmp.Or(s.level, level)
		}
	}
	found.describe(&f, level)
	return f, true
}

// unitOf is the unit of a value that has none in its cell. A column of units is not for a value whose title says more.
func (l *Layout) unitOf(c *Column, cells []string) string {
	if c.IsPlain() || c.unit == "" && (len(c.subject) == 0 || c.IsNumberedSample() || c == l.primary) {
		return cmp.Or(l.First(Unit).Cell(cells), c.unit)
	}
	return c.unit
}

func (l *Layout) number(c *Column, line int, cell string) (value *float64, unit string) {
	if IsGap(cell) {
		return nil, ""
	}
	return l.Table.Value(line, cell, c.mark)
}

// spread reads a cell of a column of spread, in the unit of its figure.
func (l *Layout) spread(c *Column, f Figure, line int, cells []string) (float64, bool) {
	number, _ := cutMargin(c.Cell(cells))
	if c.Role != Spread || c.statistic == idle || !csvtable.LooksNumeric(number) {
		return 0, false // such as the "NaN" or "?" of a single sample
	}
	x, unit := l.number(c, line, number)
	unit = cmp.Or(unit, c.unit)
	switch {
	case x == nil:
		return 0, false
	case c.statistic == count:
		// A large "n" is the size of the input.
		return *x, *x >= 1 && *x < 1e9 && (c.phrase != "n" || *x < 1000)
	case c.statistic == variance:
		return l.inUnitOf(f, line, math.Sqrt(math.Abs(*x)), strings.TrimRight(unit, "²^2")), true
	case c.percent || slices.Contains(c.words, "rme") || slices.Contains(c.words, "rsd"):
		unit = "%"
	case c.statistic == variation && unit == "":
		return *x * math.Abs(f.Value), true
	}
	return l.inUnitOf(f, line, *x/cmp.Or(c.times, 1), unit), true
}

func (l *Layout) inUnitOf(f Figure, line int, x float64, unit string) float64 {
	switch {
	case unit == "" || unit == f.Unit || f.Unit == "" && unit != "%":
		return x
	case unit == "%":
		return x / 100 * math.Abs(f.Value)
	}
	factor, ok := units.Convert(unit, f.Unit)
	if !ok {
		l.Table.Fail(report.ErrStructure, line, "a value is in %q, and its spread in %q", f.Unit, unit)
	}
	return x * factor
}

// spreads has what a row gives of each statistic, in its value's unit. A variance is there by its root.
type spreads map[statistic]float64

// describe gives a figure the best account of its spread that the row allows. level is that of an interval.
func (s spreads) describe(f *Figure, level float64) {
	f.Count = int(s[count])
	sd, hasSD := s.deviation()
	if hasSD {
		f.SD = &sd
	}
	quantile := distuv.UnitNormal.Quantile(0.5 + level/2)
	if f.Count > 1 {
		quantile = stats.StudentQuantile(1-level, float64(f.Count-1))
	}
	switch {
	case f.Count == 1:
		f.SD = nil // a single sample has none, whatever was written for it
	case s.has(standardError):
		f.Error = new(math.Abs(s[standardError]))
	case hasSD && f.Count > 1:
		f.Error = new(sd / math.Sqrt(float64(f.Count)))
	case s.has(lowerBound) && s.has(upperBound):
		f.Error = new(math.Abs(s[upperBound]-s[lowerBound]) / 2 / quantile)
	case s.has(margin):
		f.Error = new(math.Abs(s[margin]) / quantile)
	case hasSD:
		// However few the samples were, their mean is known as well as one of them is.
		f.Error = new(sd)
	case s.has(minimum) && s.has(maximum):
		f.Error = new(math.Abs(s[maximum]-s[minimum]) / 2 / quantile)
	case s.has(maximum):
		f.Error = new(math.Abs(s[maximum]-f.Value) / quantile)
	}
	// A spread that was rounded to nothing must not make every change certain.
	if f.Error != nil && *f.Error == 0 {
		f.Error = nil
	}
}

func (s spreads) has(kind statistic) bool {
	_, ok := s[kind]
	return ok
}

// deviation converts the robust measures as for a normal distribution.
func (s spreads) deviation() (float64, bool) {
	for _, kind := range []struct {
		statistic
		factor float64
	}{{deviation, 1}, {variance, 1}, {variation, 1}, {absoluteDeviation, 1.4826}, {quartileRange, 1 / 1.349}} {
		if s.has(kind.statistic) {
			return math.Abs(s[kind.statistic]) * kind.factor, true
		}
	}
	return 0, false
}

// IsFigure reports a cell that has the form of a number, with or without a unit and a margin.
func IsFigure(cell string) bool {
	if cell != "" && isDigits(cell) {
		return true
	}
	number, _ := cutMargin(cell)
	_, _, ok := csvtable.Split(number)
	return ok
}

// isDigits reports a cell of only digits and points. Most are so, and a table may have millions.
func isDigits(cell string) bool {
	for _, c := range []byte(cell) {
		if c != '.' && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}
