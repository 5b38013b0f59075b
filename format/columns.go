package format

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// ReadHistory reads a CSV file, or standard input for "-". It has a header; the first column labels
// the points, the oldest first; each other numeric column is a series. The notes say what was passed over.
// Its errors are those of Read.
func ReadHistory(opts ReadOptions, path string) (h *history.History, notes []string, err error) {
	defer func() { err = opts.blankTable(h, notes, err) }()
	source, f := newReader(opts).Stdin, &file{path: "standard input"}
	if path != "-" {
		opened, err := os.Open(path)
		if err != nil {
			return nil, nil, ioFault(path, err)
		}
		defer func() { _ = opened.Close() }()
		source, f.path = opened, path
	}
	_, err = f.withText(source, func(in *textin.Scanner) {
		if text, err := io.ReadAll(in); err == nil {
			h = (&table{sheet: f.newSheet("csv")}).readColumns(text)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	return h, f.warnings(), nil
}

// locateColumns finds the header: the first line, below any titles, with as many cells as the rows have.
func (t *table) locateColumns(text []byte) bool {
	const mostLines = 200
	var lines [][]byte
	for raw := range bytes.Lines(text) {
		if lines = append(lines, raw); len(lines) == mostLines {
			break
		}
	}
	// Decimal commas are on every line but the header, so the other separators come first.
	for _, t.comma = range []rune{'\t', ';', ',', '|'} {
		header, divided, filled := -1, 0, 0
		var titles []string
		for i, raw := range lines {
			cells, _ := t.newReader(raw).Read()
			whole := len(cells)
			if cells = trimCells(cells); len(cells) == 0 || bytes.HasPrefix(raw, []byte("sep=")) {
				continue
			}
			// A header may start with #, as in "#,time", and so may a comment above it.
			comment := header >= 0 && strings.HasPrefix(titles[0], "#") && divided == 1 && len(cells) > 1 && !slices.ContainsFunc(cells, looksNumeric)
			if header < 0 && len(cells) > 1 || comment {
				header, titles, divided, filled = i, cells, 0, 0
			}
			if filled++; whole > 1 {
				divided++
			}
		}
		if header >= 0 && 2*divided > filled {
			t.header, t.titles, t.first = titles, titles, header+2
			for i, raw := range lines[:header+1] {
				text = text[len(raw):]
				if title := bytes.Trim(raw, " \t;,\n"); i < header && len(title) > 0 && title[0] != '#' && !bytes.HasPrefix(raw, []byte("sep=")) {
					t.warn(i+1, "%.60q is above the header, and was passed over", title)
				}
			}
			t.text = text
			return true
		}
	}
	return false
}

// A column gathers the cells below one title.
type column struct {
	history.Series
	// marked are the numbers whose value depends on the decimal mark.
	marked []markedCell
	// strays counts the cells that are neither numbers nor gaps, and stray is the first.
	// Of those, hashes look like commits, some of which are all digits.
	strays, hashes int
	stray          markedCell
}

type markedCell struct {
	line, point int
	text        string
}

func (t *table) readColumns(text []byte) *history.History {
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	if start := bytes.TrimSpace(text); bytes.HasPrefix(start, []byte("window.BENCHMARK_DATA")) || opensJSON(start) {
		t.fail(ErrUnknown, 0, "it is no CSV table; results go into the store with `tare history add`")
		return nil
	} else if !t.locateColumns(text) {
		t.fail(ErrUnknown, 0, "it has no table with a header, a column of labels and a column of values")
		return nil
	}
	h, columns := &history.History{Table: true}, make([]column, len(t.titles))
	for line, cells := range t.rows(true) {
		if slices.Contains(summaries, strings.TrimSuffix(strings.ToLower(cells[0]), ":")) {
			t.warn(line, "the row %q sums up the others, and was passed over", cells[0])
			continue
		}
		for i := 1; i < len(cells); i++ {
			columns[i].add(cells[i], len(h.Commits), line, t.comma)
		}
		h.Commits = append(h.Commits, history.Commit{ID: cmp.Or(strings.Clone(textCell(cells, 0)), "line "+strconv.Itoa(line))})
	}
	if len(h.Commits) == 0 {
		t.fail(ErrUnknown, t.first-1, "the table has a header, but no rows")
	}
	taken := map[string]bool{}
	for i := 1; i < len(columns); i++ {
		c, title := &columns[i], cmp.Or(textCell(t.titles, i), "column "+strconv.Itoa(i+1))
		if !t.finish(c, title) {
			continue
		}
		c.Name = title
		for n := 2; taken[c.Name]; n++ {
			c.Name = title + "#" + strconv.Itoa(n)
		}
		if taken[c.Name] = true; c.Name != title {
			t.warn(t.first-1, "the title %q is repeated, and is %q in column %d", title, c.Name, i+1)
		}
		h.Series = append(h.Series, c.Series)
	}
	if len(h.Series) == 0 {
		t.fail(ErrUnknown, t.first-1, "no column after the first holds numbers")
	} else if !slices.ContainsFunc(t.titles[1:], func(title string) bool { _, unit, ok := splitQuantity(title); return !ok || unit != "" }) {
		t.warn(t.first-1, "this line holds numbers, but was taken as the header")
	}
	return h
}

var (
	gaps      = []string{"", "na", "n/a", "nan", "null", "none", "–", "—"}
	summaries = []string{"total", "grand total", "sum", "average", "mean", "median"}
)

func (c *column) add(text string, row, line int, comma rune) {
	// Most cells are plain numbers. Only between semicolons may "1.234" be above a thousand.
	value, plain := textin.Float([]byte(text))
	plain = plain && !math.IsNaN(value) && !math.IsInf(value, 0) && !strings.ContainsAny(text, "xX_")
	if !plain && slices.Contains(gaps, strings.ToLower(strings.TrimLeft(text, "+-#"))) {
		return
	} else if !plain && (!looksNumeric(text) || hexWord.MatchString(text)) {
		if hexWord.MatchString(text) {
			c.hashes++
		}
		if c.strays++; c.strays == 1 {
			c.stray = markedCell{line: line, text: text}
		}
		return
	}
	if !plain || strings.Contains(text, ".") && (comma == ';' || len(c.marked) == 0) {
		c.marked = append(c.marked, markedCell{line, len(c.Values), text})
	}
	c.At, c.Values = append(c.At, int32(row)), append(c.Values, value)
}

var (
	// hexWord is a hash, which could otherwise pass for a number with a unit.
	hexWord = regexp.MustCompile(`^[0-9a-f]{6,}$`)
	// columnUnit matches "decode (ms)", "decode [ms]", "decode ns/op", "decode_ms" and "ms".
	columnUnit = regexp.MustCompile(`^(?:(.*?) ?[(\[]([^(\[]+)[)\]]|(?:(.*)[_ ])?([^_ ]+))$`)
)

// finish reports whether a column is a series.
func (t *table) finish(c *column, title string) bool {
	switch {
	case len(c.Values) == 0 && c.strays == 0:
		t.warn(t.first-1, "the column %q is empty", title)
		return false
	case c.strays >= len(c.Values) || c.hashes > 0 && c.strays > 1:
		t.warn(c.stray.line, "the column %q holds text, such as %.40q, and was passed over", title, c.stray.text)
		return false
	case c.strays > 0:
		t.fail(report.ErrSyntax, c.stray.line, "%.40q in the column %q is not a number; leave the cell blank for a gap", c.stray.text, title)
		return false
	}
	name, unit := title, ""
	if m := columnUnit.FindStringSubmatch(title); m != nil && units.Direction(m[2]+m[4]) != report.None {
		name, unit = cmp.Or(m[1]+m[3], title), m[2]+m[4]
	}
	mark := t.decimalMarkOf(func(yield func(int, string) bool) {
		for _, cell := range c.marked {
			if !yield(cell.line, cell.text) {
				return
			}
		}
	})
	for _, cell := range c.marked {
		value, own := t.value(cell.line, cell.text, mark)
		factor, ok := 1.0, true
		if unit = cmp.Or(unit, own); own != "" {
			factor, ok = units.Convert(own, unit)
		}
		if c.Values[cell.point] = *value * factor; !ok || math.IsInf(*value*factor, 0) {
			t.fail(report.ErrStructure, cell.line, "%.40q does not fit the column %q, which is in %q", cell.text, title, unit)
		}
	}
	c.Key, c.Direction = history.Key{Benchmark: report.Identity{Name: name}, Metric: title, Unit: unit}, primary(unit).Direction
	return true
}
