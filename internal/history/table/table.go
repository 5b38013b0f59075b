// Package table reads a history from a CSV file, which stands in for a store before the search for steps.
// The file has a header. Its first column labels the points, the oldest first, and each other
// column of numbers is a series.
package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// Read reads a file, or standard input for "-", and blanks its secrets.
// The notes say what was passed over. The errors are of the same kinds as those of format.Read.
func Read(path string) (h *history.History, notes report.Notes, err error) {
	if path == "-" {
		return read("standard input", os.Stdin)
	}
	file, err := os.Open(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, secret.Inherited().Error(kindError{report.ErrIO, fmt.Errorf("%s: %w", path, failed.Err)})
	}
	defer func() { _ = file.Close() }()
	return read(path, file)
}

func read(name string, source io.Reader) (*history.History, report.Notes, error) {
	r := &reader{name: name}
	r.Table = csvtable.Table{Tally: limit.NewTally(), Fail: r.fail, Failed: func() bool { return r.err != nil }}
	h := &history.History{Table: true}
	r.findHeader(r.readText(source))
	if r.err == nil {
		r.readColumns(h)
	}
	blanker := secret.Inherited()
	if r.err != nil {
		return nil, nil, blanker.Error(r.err)
	}
	// Titles that differ only in a secret must stay distinct.
	titles := make([]*report.Identity, len(h.Series))
	for i, s := range h.Series {
		titles[i] = &report.Identity{Name: s.Name}
	}
	blanker.Identities(titles)
	for i, title := range titles {
		h.Series[i].Name = title.Name
	}
	blanker.Document(h)
	if r.warnings > mostNotes {
		r.notes.Addf(report.LeftOut, "%s: %d more warnings are not shown", name, r.warnings-mostNotes)
	}
	blanker.Document(&r.notes)
	return h, r.notes, nil
}

// A reader keeps the first error, so that its steps can go on without checks.
type reader struct {
	csvtable.Table
	name     string
	input    *textin.Input
	err      error
	notes    report.Notes
	warnings int
}

// mostNotes keeps a file with a fault on every line from flooding the terminal.
const mostNotes = 10

// A kindError matches its kind with errors.Is, and leaves it out of its text.
type kindError struct {
	kind error
	error
}

func (e kindError) Unwrap() []error { return []error{e.kind, e.error} }

func (r *reader) fail(kind error, line int, message string, args ...any) {
	place := r.name
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	r.err = cmp.Or[error](r.err, kindError{kind, fmt.Errorf("%s: %w", place, fmt.Errorf(message, args...))})
}

func (r *reader) warn(line int, message string, args ...any) {
	r.warnings++
	if r.warnings <= mostNotes {
		r.notes = append(r.notes, report.LeftOut.Notef("%s:%d: %s", r.name, line, fmt.Sprintf(message, args...)))
	}
}

// notCSV matches the start of JSON, and of github-action-benchmark's data.js.
var notCSV = regexp.MustCompile(`^\s*(window\.BENCHMARK_DATA|[{\[][ \t]*(\n|$)|\{[ \t]*"|\[[ \t]*(\{|\[\[))`)

func (r *reader) readText(source io.Reader) (text []byte) {
	var err error
	r.input, err = textin.Admit(source, r.Tally)
	if err == nil {
		text, err = r.input.ReadAll()
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	switch {
	case errors.Is(err, textin.ErrBinary):
		r.fail(format.ErrUnknown, 0, "%w", err)
	case err != nil:
		r.fail(report.ErrIO, 0, "%w", err)
	case notCSV.Match(text):
		r.fail(format.ErrUnknown, 0, "it is no CSV table; results go into the store with `tare history add`")
	}
	return text
}

// findHeader takes the first line, below any titles, that is divided into cells as most lines below it are.
func (r *reader) findHeader(text []byte) {
	// That is more than any titles take, and bounds the time for a file that is no table.
	const mostLines = 200
	var lines [][]byte
	for line := range bytes.Lines(text) {
		if len(lines) == mostLines {
			break
		}
		lines = append(lines, line)
	}
	for _, r.Comma = range csvtable.Separators {
		header, ok := r.headerIn(lines)
		if !ok {
			continue
		}
		for i, line := range lines[:header] {
			text = text[len(line):]
			title := bytes.Trim(line, " \t;,\n")
			if len(title) > 0 && title[0] != '#' && !namesSeparator(line) {
				r.warn(i+1, "%.60q is above the header, and was passed over", title)
			}
		}
		r.Text = text[len(lines[header]):]
		r.First = header + 2
		return
	}
	r.fail(format.ErrUnknown, 0, "it has no table with a header, a column of labels and a column of values")
}

// namesSeparator reports the line by which a file tells Excel its separator.
func namesSeparator(line []byte) bool { return bytes.HasPrefix(line, []byte("sep=")) }

// headerIn returns the header's index and sets the titles, if the lines are a table with the current separator.
func (r *reader) headerIn(lines [][]byte) (header int, ok bool) {
	r.Titles = nil
	// These count from the header on.
	var filled, divided int
	for i, line := range lines {
		raw, _ := r.Reader(line).Read()
		cells := csvtable.Trim(raw)
		if len(cells) == 0 || namesSeparator(line) {
			continue
		}
		// A header may start with #, as in "#,time", and so may a comment above it.
		afterComment := r.Titles != nil && strings.HasPrefix(r.Titles[0], "#") && divided == 1 &&
			!slices.ContainsFunc(cells, csvtable.LooksNumeric)
		if len(cells) > 1 && (r.Titles == nil || afterComment) {
			header, r.Titles = i, cells
			filled, divided = 0, 0
		}
		filled++
		if len(raw) > 1 {
			divided++
		}
	}
	return header, r.Titles != nil && 2*divided > filled
}

// summaries label the rows that a spreadsheet adds below the data.
var summaries = []string{"total", "grand total", "sum", "average", "mean", "median"}

func (r *reader) readColumns(h *history.History) {
	headerLine := r.First - 1
	r.checkText(headerLine, r.Titles...)
	columns := make([]column, len(r.Titles)-1)
	for line, cells := range r.Rows(r.warn) {
		r.checkText(line, cells[0])
		if err := r.Tally.Add(limit.Samples, len(cells)); err != nil {
			r.fail(report.ErrStructure, line, "%w", err)
		}
		if slices.Contains(summaries, strings.TrimSuffix(strings.ToLower(cells[0]), ":")) {
			r.warn(line, "the row %q sums up the others, and was passed over", cells[0])
			continue
		}
		for i, text := range cells[1:] {
			columns[i].add(text, len(h.Commits), line, r.Comma)
		}
		label := cmp.Or(strings.Clone(csvtable.Text(cells[0])), "line "+strconv.Itoa(line))
		h.Commits = append(h.Commits, history.Commit{ID: label})
	}
	if len(h.Commits) == 0 {
		r.fail(format.ErrUnknown, headerLine, "the table has a header, but no rows")
	}
	taken := map[string]bool{}
	for i := range columns {
		c, number := &columns[i], i+2
		title := cmp.Or(csvtable.Text(r.Titles[i+1]), "column "+strconv.Itoa(number))
		if !r.isSeries(c, title) {
			continue
		}
		r.convert(c, title)
		c.Name = title
		for n := 2; taken[c.Name]; n++ {
			c.Name = title + "#" + strconv.Itoa(n)
		}
		taken[c.Name] = true
		if c.Name != title {
			r.warn(headerLine, "the title %q is repeated, and is %q in column %d", title, c.Name, number)
		}
		h.Series = append(h.Series, c.Series)
	}
	if len(h.Series) == 0 {
		r.fail(format.ErrUnknown, headerLine, "no column after the first holds numbers")
	} else if !slices.ContainsFunc(r.Titles[1:], hasWords) {
		r.warn(headerLine, "this line holds numbers, but was taken as the header")
	}
}

func hasWords(cell string) bool {
	_, unit, isNumber := csvtable.Split(cell)
	return !isNumber || unit != ""
}

func (r *reader) checkText(line int, cells ...string) {
	if err := r.input.CheckNames(cells...); err != nil {
		r.fail(report.ErrSyntax, line, "%w", err)
	}
}
