package csvtable

import (
	"iter"
	"regexp"
	"strconv"
	"strings"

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
	// ParseFloat also takes hexadecimal numbers, "Inf" and "NaN".
	return x, err == nil && !strings.ContainsAny(text, "xX_nN")
}

// Split returns a cell's number, with its marks, and its unit.
func Split(text string) (number, unit string, ok bool) {
	if _, ok := Plain(text); ok {
		return text, "", true
	}
	match := quantity.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	return spacing.Replace(match[1]), match[2], true
}

// DecimalMark decides once for all the cells of a column, given with their lines, whether "1,234" is above
// a thousand. If mayBeGerman, as between semicolons, "1.234" needs another cell's evidence too.
func (t *Table) DecimalMark(cells iter.Seq2[int, string], mayBeGerman bool) byte {
	// These are the first lines that prove each mark, and the first that could have either.
	var pointLine, commaLine, unclearLine int
	var unclear string
	for line, text := range cells {
		number, _, _ := Split(text)
		hasComma := strings.Contains(number, ",")
		if !hasComma && (pointLine > 0 || !strings.Contains(number, ".")) {
			continue
		}
		point, comma := withPoint.MatchString(number), withComma.MatchString(number)
		switch {
		case point && !comma && pointLine == 0:
			pointLine = line
		case comma && !point && commaLine == 0:
			commaLine = line
		case point && comma && unclear == "" && (hasComma || mayBeGerman):
			unclear, unclearLine = number, line
		}
	}
	switch {
	case pointLine > 0 && commaLine > 0:
		t.Fail(report.ErrSyntax, max(pointLine, commaLine),
			"line %d has a decimal point and line %d a decimal comma; use one of them", pointLine, commaLine)
	case commaLine > 0:
		return ','
	case pointLine == 0 && unclear != "":
		t.Fail(report.ErrSyntax, unclearLine,
			"%q may have a decimal mark or a thousands separator, and no other value tells; write it as %s or %s0",
			unclear, strings.NewReplacer(",", "", ".", "").Replace(unclear), strings.ReplaceAll(unclear, ",", "."))
	}
	return '.'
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
