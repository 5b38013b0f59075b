package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A column gathers the cells below one title.
type column struct {
	history.Series
	// pending are the numbers whose value depends on the column's decimal mark or unit.
	pending []cell
	// words counts the cells that are neither numbers nor gaps, and firstWord is the first.
	// Of those, hashes look like commits, some of which are all digits.
	words, hashes int
	firstWord     cell
}

type cell struct {
	line, point int
	text        string
}

var (
	// gaps say that a row has no value.
	gaps = []string{"", "na", "n/a", "nan", "null", "none", "–", "—"}
	// hash could otherwise pass for a number with a unit.
	hash = regexp.MustCompile(`^[0-9a-f]{6,}$`)
	// titleUnit matches "decode (ms)", "decode [ms]", "decode ns/op", "decode_ms" and "ms".
	titleUnit = regexp.MustCompile(`^(?:(.*?) ?[(\[]([^(\[]+)[)\]]|(?:(.*)[_ ])?([^_ ]+))$`)
)

func (c *column) add(text string, row, line int, comma rune) {
	value, plain := csvtable.Plain(text)
	switch {
	case plain:
	case slices.Contains(gaps, strings.ToLower(strings.TrimLeft(text, "+-#"))):
		return
	case hash.MatchString(text):
		c.hashes++
		fallthrough
	case !csvtable.LooksNumeric(text):
		if c.words == 0 {
			c.firstWord = cell{line: line, text: text}
		}
		c.words++
		return
	}
	// Only between semicolons may "1.234" be above a thousand. Elsewhere the first point is evidence enough.
	if !plain || strings.Contains(text, ".") && (comma == ';' || len(c.pending) == 0) {
		c.pending = append(c.pending, cell{line, len(c.Values), text})
	}
	c.At = append(c.At, int32(row))
	c.Values = append(c.Values, value)
}

// isSeries reports whether a column holds numbers, and says why if it does not.
func (r *reader) isSeries(c *column, title string) bool {
	word := c.firstWord
	switch {
	case len(c.Values) == 0 && c.words == 0:
		r.warn(r.First-1, "the column %q is empty", title)
	case c.words >= len(c.Values) || c.hashes > 0 && c.words > 1:
		r.warn(word.line, "the column %q holds text, such as %.40q, and was passed over", title, word.text)
	case c.words > 0:
		r.fail(report.ErrSyntax, word.line,
			"%.40q in the column %q is not a number; leave the cell blank for a gap", word.text, title)
	default:
		return true
	}
	return false
}

// convert gives a column its key, and its pending numbers their values in the column's unit.
func (r *reader) convert(c *column, title string) {
	name, unit := title, ""
	if m := titleUnit.FindStringSubmatch(title); m != nil && units.Direction(m[2]+m[4]) != report.None {
		name, unit = cmp.Or(m[1]+m[3], title), m[2]+m[4]
	}
	texts := func(yield func(int, string) bool) {
		for _, cell := range c.pending {
			if !yield(cell.line, cell.text) {
				return
			}
		}
	}
	mark := r.DecimalMark(texts, r.Comma == ';')
	for _, cell := range c.pending {
		r.checkText(cell.line, cell.text)
		value, own := r.Value(cell.line, cell.text, mark)
		unit = cmp.Or(unit, own)
		factor, ok := 1.0, true
		if own != "" {
			factor, ok = units.Convert(own, unit)
		}
		c.Values[cell.point] = *value * factor
		if !ok || math.IsInf(c.Values[cell.point], 0) {
			r.fail(report.ErrStructure, cell.line,
				"%.40q does not fit the column %q, which is in %q", cell.text, title, unit)
		}
	}
	c.Key = history.Key{Benchmark: report.Identity{Name: name}, Metric: title, Unit: unit}
	// A column that says nothing of its direction is mostly a cost.
	c.Direction = report.Lower
	if units.Direction(unit) == report.Higher {
		c.Direction = report.Higher
	}
}
