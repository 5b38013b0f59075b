package format

import (
	"bytes"
	"iter"
	"slices"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/report"
)

// A csvDialect is the CSV of one harness.
type csvDialect struct {
	// key is a part of the header that is rare in other text.
	key string
	// headers has the titles that each of its layouts is known by.
	headers [][]string
	read    func(*harnessCSV)
}

func (d csvDialect) fits(titles []string) bool {
	lacking := func(title string) bool { return !slices.Contains(titles, title) }
	return slices.ContainsFunc(d.headers, func(header []string) bool { return !slices.ContainsFunc(header, lacking) })
}

// A harnessCSV finds a dialect's header in a log, and reads the rows below it.
type harnessCSV struct {
	runList
	csvtable.Table
	dialect csvDialect
	key     []byte
	// lines counts the line ends in Text.
	lines int
	// quoting says that the last line ended inside a cell.
	quoting bool
}

func (d csvDialect) open(s *resultSet) lineReader {
	t := &harnessCSV{runList: runsOf(s), dialect: d, key: []byte(d.key)}
	t.Table = csvtable.Table{Tally: s.options.tally, Fail: s.fail, Failed: func() bool { return s.err != nil }}
	return t
}

func (t *harnessCSV) cues() []string { return []string{t.dialect.key} }

func (t *harnessCSV) line(number int, text []byte) {
	if bytes.Contains(text, t.key) && t.header(number, text) || t.Titles == nil {
		return
	}
	unpaired := bytes.Count(text, []byte(`"`))%2 == 1
	opensCell := unpaired && text[0] == '"'
	if !t.quoting && !opensCell && !t.mayBeRow(text) {
		return
	}
	t.quoting = t.quoting != unpaired
	// Lines that went to other readers keep their place, so that errors name the right one.
	for ; t.First+t.lines < number; t.lines++ {
		t.Text = append(t.Text, '\n')
	}
	t.Text = append(t.Text, text...)
	t.hold(number, len(text))
}

// mayBeRow tells a row, even one that breaks off, from the log around the table, where a space follows a comma.
func (t *harnessCSV) mayBeRow(text []byte) bool {
	const fewestSeparators = 3
	separators := bytes.Count(text, []byte{byte(t.Comma)})
	spaced := bytes.Count(text, []byte{byte(t.Comma), ' '})
	return separators > spaced || separators >= max(fewestSeparators, len(t.Titles)/2)
}

// header begins a table, if the line is a header of the dialect.
func (t *harnessCSV) header(number int, text []byte) bool {
	for _, comma := range []rune{',', ';', '\t'} {
		cells, _ := (&csvtable.Table{Tally: t.Tally, Comma: comma}).Reader(text).Read()
		titles := csvtable.Trim(cells)
		if t.dialect.fits(titles) {
			t.finish()
			t.Comma, t.Titles, t.First = comma, titles, number+1
			return true
		}
	}
	return false
}

func (t *harnessCSV) finish() {
	if t.Titles != nil {
		t.dialect.read(t)
		t.endRun()
	}
	t.hold(0, -len(t.Text))
	t.Text, t.lines, t.quoting = nil, 0, false
}

// A csvRow is a row of a harness's CSV, with the decimal mark of its table.
type csvRow struct {
	table *harnessCSV
	line  int
	cells []string
	mark  byte
}

// rows yields each row. The columns of figures decide the decimal mark.
func (t *harnessCSV) rows(mayBeGerman bool, figures ...string) iter.Seq[csvRow] {
	mark := t.DecimalMark(func(yield func(int, string) bool) {
		for line, cells := range t.Rows(nil) {
			for _, title := range figures {
				if !yield(line, csvRow{table: t, cells: cells}.text(title)) {
					return
				}
			}
		}
	}, mayBeGerman)
	return func(yield func(csvRow) bool) {
		passed := func(line int, format string, args ...any) { t.warn(report.LeftOut, line, format, args...) }
		for line, cells := range t.Rows(passed) {
			if !yield(csvRow{t, line, cells, mark}) {
				return
			}
		}
	}
}

func (r csvRow) text(title string) string { return cell(r.cells, slices.Index(r.table.Titles, title)) }

// number returns nil for an empty cell, or a column that the table lacks.
func (r csvRow) number(title string) *float64 {
	value, unit := r.table.Value(r.line, r.text(title), r.mark)
	if unit != "" {
		r.table.fail(report.ErrSyntax, r.line, "%.40q in the column %q is not a number", r.text(title), title)
	}
	return value
}

// count returns 0 for a cell that has no count.
func (r csvRow) count(title string) int {
	if n := r.number(title); n != nil && *n >= 0 && *n < 1e18 {
		return int(*n)
	}
	return 0
}
