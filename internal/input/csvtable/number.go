package csvtable

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tare-bench/tare/report"
)

var (
	// quantity is a number in any country's style, and what follows it.
	quantity = regexp.MustCompile(`^([+\-−]?(?:\d|[.,]\d)(?:[\d.,]|[ '’_\x{a0}\x{202f}]\d{3})*(?:[eE][+-]?\d+)?)` +
		`[\s\x{a0}]*([^\d\s.,:+\-/(].*)?$`)
	spacing = strings.NewReplacer(" ", "", "'", "", "’", "", "_", "", "\u00a0", "", "\u202f", "", "−", "-")
	// These match the numbers that make sense with each decimal mark.
	withPoint = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?([eE][+-]?\d+)?$`)
	withComma = regexp.MustCompile(`^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?$`)
)

// LooksNumeric reports whether a cell is a number, with or without a unit.
func LooksNumeric(text string) bool { return quantity.MatchString(text) }

// Plain reads a finite decimal number without a unit or thousands separators, which is what most cells are.
func Plain(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return x, false
	}
	// ParseFloat also takes hexadecimal numbers, "Inf" and "NaN".
	for i := range len(text) {
		if c := text[i]; c > '9' && c != 'e' && c != 'E' {
			return x, false
		}
	}
	return x, true
}

// compoundTime matches a time as Go and the shell's `time` write it, such as "1m10.5s".
var compoundTime = regexp.MustCompile(`^(?:\d+h ?)?\d+m ?\d+(?:\.\d+)?s$|^\d+h ?\d+m$`)

// Split returns a cell's number, with its marks, and its unit.
func Split(text string) (number, unit string, ok bool) {
	if _, ok := Plain(text); ok {
		return text, "", true
	}
	match := quantity.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	if strings.ContainsAny(match[2], "0123456789") && compoundTime.MatchString(text) {
		elapsed, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		// With so many decimals, the point cannot pass for a thousands separator.
		return strconv.FormatFloat(elapsed.Seconds(), 'f', 9, 64), "s", err == nil
	}
	return spacing.Replace(match[1]), match[2], true
}

// Marks is the evidence of a column's cells for its decimal mark.
type Marks struct {
	// pointLine and commaLine are the first lines that prove each mark.
	pointLine, commaLine int
	// These are the first numbers with each sign that could have either mark.
	unclearPoint, unclearComma numberAt
}

type numberAt struct {
	number string
	line   int
}

// Add takes a cell, which need not be a number.
func (m *Marks) Add(line int, text string) {
	if m.unclearPoint.line > 0 && hasUnclearPoint(text) {
		return // a column that is rounded to three decimals has little else, and the patterns are slow
	}
	if !strings.Contains(text, ",") && (m.pointLine > 0 || !strings.Contains(text, ".")) {
		return
	}
	number, _, _ := Split(text)
	hasComma := strings.Contains(number, ",")
	if !hasComma && !strings.Contains(number, ".") {
		return
	}
	point, comma := withPoint.MatchString(number), withComma.MatchString(number)
	switch {
	case point && !comma:
		m.pointLine = cmp.Or(m.pointLine, line)
	case comma && !point:
		m.commaLine = cmp.Or(m.commaLine, line)
	case point && hasComma:
		m.unclearComma = cmp.Or(m.unclearComma, numberAt{number, line})
	case point:
		m.unclearPoint = cmp.Or(m.unclearPoint, numberAt{number, line})
	}
}

// hasUnclearPoint reports a number such as "12.345".
func hasUnclearPoint(text string) bool {
	point := len(text) - len(".345")
	if point < 1 || point > 3 || text[point] != '.' || text[0] == '0' {
		return false
	}
	for i := range len(text) {
		if i != point && (text[i] < '0' || text[i] > '9') {
			return false
		}
	}
	return true
}

// Mixed reports whether the cells prove both marks.
func (m *Marks) Mixed() bool { return m.pointLine > 0 && m.commaLine > 0 }

// Proved returns the one mark that the cells prove, or 0.
func (m *Marks) Proved() byte {
	switch {
	case m.Mixed():
		return 0
	case m.commaLine > 0:
		return ','
	case m.pointLine > 0:
		return '.'
	}
	return 0
}

// Decide returns a column's decimal mark, and fails if nothing tells whether "1,234" is above a thousand.
// If mayBeGerman, as between semicolons, "1.234" needs another cell's evidence too.
func (t *Table) Decide(m Marks, mayBeGerman bool) byte {
	unclear := m.unclearComma
	if mayBeGerman {
		unclear = cmp.Or(unclear, m.unclearPoint)
	}
	switch {
	case m.Mixed():
		t.Fail(report.ErrSyntax, max(m.pointLine, m.commaLine),
			"line %d has a decimal point and line %d a decimal comma; use one of them", m.pointLine, m.commaLine)
	case m.Proved() != 0:
		return m.Proved()
	case unclear.line > 0:
		t.Fail(report.ErrSyntax, unclear.line,
			"%q may have a decimal mark or a thousands separator, and no other value tells; write it as %s or %s0",
			unclear.number, strings.NewReplacer(",", "", ".", "").Replace(unclear.number),
			strings.ReplaceAll(unclear.number, ",", "."))
	}
	return '.'
}

// DecimalMark is Decide for all the cells of a column, given with their lines.
func (t *Table) DecimalMark(cells iter.Seq2[int, string], mayBeGerman bool) byte {
	var marks Marks
	for line, text := range cells {
		marks.Add(line, text)
	}
	return t.Decide(marks, mayBeGerman)
}

// Value reads a cell with its column's decimal mark. It returns nil for one that says that there is no value.
func (t *Table) Value(line int, text string, mark byte) (value *float64, unit string) {
	number, unit, ok := Split(text)
	switch {
	case !ok:
		switch strings.ToLower(strings.TrimLeft(text, "+-#")) {
		case "", "nan", "na", "n/a", "null", "none", "inf", "infinity":
			return nil, ""
		}
	case mark == ',':
		ok = withComma.MatchString(number)
		number = strings.Replace(strings.ReplaceAll(number, ".", ""), ",", ".", 1)
	case strings.Contains(number, ","):
		ok = withPoint.MatchString(number)
		number = strings.ReplaceAll(number, ",", "")
	}
	x, err := strconv.ParseFloat(number, 64)
	if err != nil || !ok {
		t.Fail(report.ErrSyntax, line, "%.40q is not a number", text)
	}
	return &x, unit
}
