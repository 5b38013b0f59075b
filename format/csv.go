package format

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/columns"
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

// read takes bencher's twelve columns, JMH's CSV, or a plain table of names and values.
func (t *table) read(text []byte) {
	switch {
	case !t.locate(text):
		t.fail(ErrUnknown, t.nameLine, `the table has a column of names, but none of values; call that one "value"`)
	case !t.restoreDates() || !t.hasRows():
	case slices.Contains(t.header, "value_count"):
		t.format = "bencher-csv"
		t.readBencher()
	case t.find(jmhMargin) >= 0:
		t.readJMH()
	default:
		t.readPlain()
	}
	if len(t.cases) == 0 {
		t.fail(ErrUnknown, t.First-1, "the table has a header, but no rows")
	}
}

// restoreDates reads the text again if a row's date may have been taken for a log's stamp, and reports success.
func (t *table) restoreDates() bool {
	if !columns.MayStartWithDate(t.Titles) {
		return true
	}
	text, err := t.input.ReadTable()
	if err != nil {
		t.fail(report.ErrIO, 0, "%w", err)
	}
	return err == nil && t.locate(text)
}

func (t *table) hasRows() bool {
	for range t.Rows(nil) {
		return true
	}
	return false
}

// locate finds the header, below any title lines, or else a first row of a name and a number.
func (t *table) locate(text []byte) bool {
	const mostTitles = 200
	rest, line, atTop := text, 0, true
	for raw := range bytes.Lines(text) {
		if line++; line > mostTitles {
			break
		}
		below := rest[len(raw):]
		for _, t.Comma = range csvtable.Separators {
			if !bytes.ContainsRune(raw, t.Comma) || opensJSON(raw) {
				continue
			}
			cells, _ := t.Reader(raw).Read()
			cells = csvtable.Trim(cells)
			if atTop && isNameAndValue(cells) {
				t.Text, t.First = rest, line
				t.header, t.Titles = nil, nil
				return true
			}
			if t.isHeader(cells, below, atTop, line) {
				t.Text, t.First = below, line+1
				t.header, t.Titles = nil, cells
				for _, cell := range cells {
					t.header = append(t.header, strings.ToLower(cell))
				}
				return true
			}
		}
		rest = below
		atTop = atTop && (isBlankRow(raw) || raw[0] == '#' || bytes.HasPrefix(raw, []byte("sep=")))
	}
	return false
}

func isBlankRow(line []byte) bool { return len(bytes.Trim(line, " \t;,\n")) == 0 }

// isHeader takes a line with the titles of both names and values. One of the two is
// enough if the rows below fit it, which keeps a log's line with a comma from passing.
func (t *table) isHeader(cells []string, below []byte, atTop bool, line int) bool {
	// The lines of Go's results and of most logs have numbers, and are ruled out at little cost.
	if len(cells) < 2 || slices.ContainsFunc(cells[1:], isPlainNumber) {
		return false
	}
	if t.Comma == '|' && isDrawn(cells, below) {
		return false
	}
	hasName, hasValue := columns.Recognize(cells)
	if hasName && atTop {
		t.nameLine = line
	}
	return hasName && hasValue || (hasName || hasValue) && t.rowsFit(len(cells), below, atTop)
}

// markdownRule matches the line below the header of a Markdown table.
var markdownRule = regexp.MustCompile(`^[ |]*:?--+[-:| ]*(\n|$)`)

// isDrawn reports the header of a table that was printed for people, as harnesses and READMEs have them.
// Bars at its edges show that too, unless it has the very title that a plain table needs.
func isDrawn(cells []string, below []byte) bool {
	isPlain := func(cell string) bool { return strings.EqualFold(cell, "name") || strings.EqualFold(cell, "value") }
	return markdownRule.Match(below) || cells[0] == "" && !slices.ContainsFunc(cells, isPlain)
}

func isPlainNumber(cell string) bool {
	_, ok := csvtable.Plain(cell)
	return ok
}

// rowsFit reports whether the next rows have as many cells as a header, with a number among them.
// Below other text there must be several such rows.
func (t *table) rowsFit(width int, below []byte, atTop bool) bool {
	wanted := 2
	if atTop {
		wanted = 1
	}
	for line := range bytes.Lines(below[:min(len(below), tableStart)]) {
		if isBlankRow(line) {
			continue
		}
		cells, _ := t.Reader(line).Read()
		if len(cells) < width || len(csvtable.Trim(cells)) > width || !slices.ContainsFunc(cells, csvtable.LooksNumeric) {
			return false
		}
		if wanted--; wanted == 0 {
			return true
		}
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
