package format

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A table is CSV text and its layout.
type table struct {
	*resultSet
	csvtable.Table
	// nameLine has what would be a header, if it had a column of values.
	nameLine int
	// header has the titles in lower case.
	header []string
}

// tableStart is how far into a file a table's header may be.
const tableStart = 32 << 10

// findTable returns nil for a text that does not begin like a table.
func findTable(f *file, start []byte) *table {
	t := &table{resultSet: f.newResultSet("csv")}
	t.Table = csvtable.Table{Tally: f.options.tally, Fail: f.fail, Failed: func() bool { return f.err != nil }}
	if !t.locate(start) && t.nameLine == 0 {
		return nil
	}
	return t
}

// read takes bencher's twelve columns, or a plain table of names and values.
func (t *table) read(text []byte) {
	switch {
	case !t.locate(text):
		t.fail(ErrUnknown, t.nameLine, `the table has a column of names, but none of values; call that one "value"`)
	case slices.Contains(t.header, "value_count"):
		t.format = "bencher-csv"
		t.readBencher()
	default:
		t.readPlain()
	}
	if len(t.cases) == 0 {
		t.fail(ErrUnknown, t.First-1, "the table has a header, but no rows")
	}
}

// locate finds the header, below any title lines, or else a first row of a name and a number.
func (t *table) locate(text []byte) bool {
	const mostTitles = 200
	rest, line, blank := text, 0, true
	for raw := range bytes.Lines(text) {
		if line++; line > mostTitles {
			break
		}
		for _, t.Comma = range csvtable.Separators {
			if !bytes.ContainsRune(raw, t.Comma) {
				continue
			}
			cells, _ := t.Reader(raw).Read()
			cells = csvtable.Trim(cells)
			t.header, t.Titles = nil, cells
			for _, cell := range cells {
				t.header = append(t.header, strings.ToLower(cell))
			}
			if t.find(nameTitles) >= 0 && t.valueColumn() >= 0 {
				t.Text, t.First = rest[len(raw):], line+1
				return true
			}
			if t.find(nameTitles) >= 0 && len(cells) > 1 && blank {
				t.nameLine = line
			}
			if blank && !opensJSON(raw) && isNameAndValue(cells) {
				t.Text, t.First, t.header, t.Titles = rest, line, nil, nil
				return true
			}
		}
		rest, blank = rest[len(raw):], blank && (len(bytes.Trim(raw, " \t;,\n")) == 0 || raw[0] == '#' || bytes.HasPrefix(raw, []byte("sep=")))
	}
	return false
}

// isNameAndValue reports a row of a table without a header, which may have a unit too.
func isNameAndValue(cells []string) bool {
	fits := len(cells) == 2 || len(cells) == 3 && !csvtable.LooksNumeric(cells[2])
	return fits && csvtable.LooksNumeric(cells[1]) && !csvtable.LooksNumeric(cells[0])
}

// find returns the column with the first of the titles that there is, or -1.
func (t *table) find(titles []string) int {
	for _, title := range titles {
		if i := slices.Index(t.header, title); i >= 0 {
			return i
		}
	}
	return -1
}

// rows yields the line and the cells of each row, which is one sample.
func (t *table) rows(warn bool) iter.Seq2[int, []string] {
	rows := t.Rows(nil)
	if warn {
		rows = t.Rows(func(line int, format string, args ...any) { t.warn(report.LeftOut, line, format, args...) })
	}
	return func(yield func(int, []string) bool) {
		samples := 0
		for line, cells := range rows {
			samples++
			if !t.within(line, limit.Samples, samples) || !yield(line, cells) {
				return
			}
		}
	}
}

// decimalMark decides once for the whole column whether "1,234" is above a thousand.
func (t *table) decimalMark(column int) byte {
	cells := func(yield func(int, string) bool) {
		for line, cells := range t.rows(false) {
			if !yield(line, cell(cells, column)) {
				return
			}
		}
	}
	// Between commas, "1.234" is plain. Between semicolons it may well be German, unless bencher wrote it.
	return t.DecimalMark(cells, t.Comma == ';' && t.format == "csv")
}

func (t *table) value(line int, text string, mark byte) (value *float64, unit string) {
	t.checkNames(line, text)
	return t.Value(line, text, mark)
}

// cell returns "" for a column that the table or the row lacks.
func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
}

// defuse keeps a spreadsheet from running a cell.
func defuse(text string) string {
	if csvtable.IsFormula(text) {
		return "'" + text
	}
	return text
}

// textCell undoes defuse.
func textCell(cells []string, column int) string { return csvtable.Text(cell(cells, column)) }
