// Package csvtable reads the rows and numbers of a CSV table as spreadsheets save it, in any country's style.
// It lies between textin, which gives it clean text, and the readers that know what the columns mean.
package csvtable

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// Separators are in the order in which to try them. Decimal commas are on
// every line but the header, so the comma comes after the tab and the semicolon.
var Separators = []rune{'\t', ';', ',', '|'}

// A Table is CSV text whose header has been found.
type Table struct {
	// Text starts at the first row of data, which is on the line First.
	Text  []byte
	First int
	Comma rune
	// Titles is nil if the table has no header.
	Titles []string
	Tally  *limit.Tally
	// Fail records an error of one of package report's kinds, and Failed says whether there has been one.
	Fail   func(kind error, line int, format string, args ...any)
	Failed func() bool
}

// Reader reads text with the table's separator. It reuses the cells of a row for the next.
func (t *Table) Reader(text []byte) *limit.CSVReader {
	r := t.Tally.NewCSVReader(text)
	r.Comma = t.Comma
	r.FieldsPerRecord = -1
	r.LazyQuotes = true
	r.ReuseRecord = true
	r.TrimLeadingSpace = t.Comma != '\t'
	return r
}

// Rows yields the line and the cells of each row, until the first error. It passes over empty rows and
// repeats of the header. It passes over lines of text too, and tells warn of those, unless that is nil.
func (t *Table) Rows(warn func(line int, format string, args ...any)) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		line := t.First - 1
		for r := t.Reader(t.Text); !t.Failed(); {
			cells, err := r.Read()
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				t.Fail(report.ErrSyntax, t.First+syntax.Line-1, "%w", syntax.Err)
			} else if err != nil && !errors.Is(err, io.EOF) {
				t.Fail(report.ErrStructure, line+1, "%w", err)
			}
			if err != nil {
				return
			}
			line, _ = r.FieldPos(0)
			line += t.First - 1
			undivided := len(cells) == 1
			cells = Trim(cells)
			switch {
			case len(cells) == 0 || slices.Equal(cells, t.Titles):
			case undivided || len(cells) == 1 && strings.HasPrefix(cells[0], "#"):
				if warn != nil {
					warn(line, "%.60q is no row of the table, and was passed over", cells[0])
				}
			case t.Titles != nil && len(cells) > len(t.Titles):
				t.Fail(report.ErrSyntax, line,
					"the row has %d cells, and the header %d; does a name or number hold a %q without being in quotes?",
					len(cells), len(t.Titles), t.Comma)
			case !yield(line, cells):
				return
			}
		}
	}
}

// Trim removes the spaces around each cell, and the empty cells at a row's end.
func Trim(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// IsFormula reports text that a spreadsheet would run, also if a ' has been put before it to prevent that.
func IsFormula(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

// Text returns a cell without the ' that keeps a spreadsheet from running it.
func Text(cell string) string {
	if IsFormula(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}
