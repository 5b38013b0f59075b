package format

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// A table is CSV text and its layout.
type table struct {
	*sheet
	// text starts at the first row of data, which is on line first.
	text  []byte
	first int
	comma rune
	// nameLine has what would be a header, if it had a column of values.
	nameLine int
	// header is in lower case, and titles as it was written. Both are nil if the table has none.
	header, titles []string
	// isResults tells a table of results from a history, which has a column for each series.
	isResults bool
}

// tableStart is how far into a file a table's header may be.
const tableStart = 32 << 10

// findTable returns nil for a text that does not begin like a table.
func findTable(f *file, start []byte) *table {
	t := &table{sheet: f.newSheet("csv"), isResults: true}
	if !t.locate(start) && t.nameLine == 0 {
		return nil
	}
	return t
}

// read takes bencher's twelve columns, or a plain table of names and values.
func (t *table) read(text []byte) {
	// What a spreadsheet saves is otherwise in this code page.
	if !utf8.Valid(text) {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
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
		t.fail(ErrUnknown, t.first-1, "the table has a header, but no rows")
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
		for _, t.comma = range []rune{'\t', ';', ',', '|'} {
			if !bytes.ContainsRune(raw, t.comma) {
				continue
			}
			cells, _ := t.newReader(raw).Read()
			cells = trimCells(cells)
			t.header, t.titles = nil, cells
			for _, cell := range cells {
				t.header = append(t.header, strings.ToLower(cell))
			}
			if t.find(nameTitles) >= 0 && t.valueColumn() >= 0 {
				t.text, t.first = rest[len(raw):], line+1
				return true
			}
			if t.find(nameTitles) >= 0 && len(cells) > 1 && blank {
				t.nameLine = line
			}
			if blank && !opensJSON(raw) && (len(cells) == 2 || len(cells) == 3 && !looksNumeric(cells[2])) && looksNumeric(cells[1]) && !looksNumeric(cells[0]) {
				t.text, t.first, t.header, t.titles = rest, line, nil, nil
				return true
			}
		}
		rest, blank = rest[len(raw):], blank && (len(bytes.Trim(raw, " \t;,\n")) == 0 || raw[0] == '#' || bytes.HasPrefix(raw, []byte("sep=")))
	}
	return false
}

func (t *table) newReader(text []byte) *limit.CSVReader {
	r := t.options.tally.NewCSVReader(text)
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.ReuseRecord, r.TrimLeadingSpace = t.comma, -1, true, true, t.comma != '\t'
	return r
}

func trimCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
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

// rows yields the line and the cells of each row. It passes over empty ones,
// repeats of the header, and with a warning, lines of text.
func (t *table) rows(warn bool) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		line, values := t.first-1, 0
		for r := t.newReader(t.text); t.err == nil; {
			cells, err := r.Read()
			if errors.Is(err, limit.ErrExceeded) {
				t.allow(line+1, err)
			}
			if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
				t.fail(report.ErrSyntax, t.first+syntax.Line-1, "%w", syntax.Err)
			}
			if err != nil && (errors.Is(err, io.EOF) || t.err != nil) {
				return
			}
			line, _ = r.FieldPos(0)
			line += t.first - 1
			whole := len(cells)
			switch cells = trimCells(cells); {
			case len(cells) == 0 || slices.Equal(cells, t.titles):
			case whole == 1 || strings.HasPrefix(cells[0], "#") && len(cells) == 1:
				if warn {
					t.warn(line, "%.60q is no row of the table, and was passed over", cells[0])
				}
			case t.header != nil && len(cells) > len(t.header):
				t.fail(report.ErrSyntax, line, "the row has %d cells, and the header %d; does a name or number hold a %q without being in quotes?", len(cells), len(t.header), t.comma)
			default:
				values += t.valuesIn(cells)
				if !t.within(line, limit.Samples, values) || !yield(line, cells) {
					return
				}
			}
		}
	}
}

// valuesIn counts a row's samples. A table of results has one in each row, and a history one in each cell.
func (t *table) valuesIn(cells []string) int {
	if t.isResults {
		return 1
	}
	return len(cells)
}

// cell returns "" for a column that the table or the row lacks.
func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
}

// formula reports text that a spreadsheet would run, and such text once defused.
func formula(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}

func defuse(text string) string {
	if formula(text) {
		return "'" + text
	}
	return text
}

// textCell undoes defuse.
func textCell(cells []string, column int) string {
	text := cell(cells, column)
	if strings.HasPrefix(text, "'") && formula(text) {
		return text[1:]
	}
	return text
}
