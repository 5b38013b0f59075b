// Package table reads a history from a CSV file, which stands in for a store before the search for steps.
// The file has a header, and a row for each commit or for each benchmark and commit. See docs/reference/tables.md.
package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/input/columns"
	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// Read reads a file, or standard input for "-", and blanks its secrets.
// Of a table with several branches it takes one: branch, or if that is "", the default one.
// The notes say what was passed over. The errors are of the same kinds as those of format.Read.
func Read(path, branch string) (h *history.History, notes report.Notes, err error) {
	if path == "-" {
		return read("standard input", os.Stdin, branch)
	}
	file, err := os.Open(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, secret.Inherited().Error(kindError{report.ErrIO, fmt.Errorf("%s: %w", path, failed.Err)})
	}
	defer func() { _ = file.Close() }()
	return read(path, file, branch)
}

func read(name string, source io.Reader, branch string) (*history.History, report.Notes, error) {
	r := &reader{name: name}
	r.Table = csvtable.Table{Tally: limit.NewTally(), Fail: r.fail, Failed: func() bool { return r.err != nil }}
	h := &history.History{Table: true}
	if source != os.Stdin {
		h.Project = filepath.Base(name)
	}
	r.findHeader(r.readText(source))
	if r.err == nil {
		r.fill(h, branch)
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
	name   string
	input  *textin.Input
	layout *columns.Layout
	rows   []row
	// dated has what rowsByDate has returned.
	dated []row
	// machines has the names of the parameters that are columns of machines.
	machines []string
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
	r.note(report.LeftOut, line, message, args...)
}

func (r *reader) note(kind report.NoteKind, line int, message string, args ...any) {
	r.warnings++
	if r.warnings <= mostNotes {
		r.notes = append(r.notes, kind.Notef("%s:%d: %s", r.name, line, fmt.Sprintf(message, args...)))
	}
}

// notCSV matches the start of JSON, and of github-action-benchmark's data.js.
var notCSV = regexp.MustCompile(`^\s*(window\.BENCHMARK_DATA|[{\[][ \t]*(\n|$)|\{[ \t]*"|\[[ \t]*(\{|\[\[))`)

func (r *reader) readText(source io.Reader) (text []byte) {
	var err error
	r.input, err = textin.Admit(source, r.Tally)
	if err == nil {
		text, err = r.input.ReadTable()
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

// fill turns the rows below the header into a history.
func (r *reader) fill(h *history.History, branch string) {
	r.readRows()
	if r.err == nil {
		r.keepBranch(branch)
	}
	if r.err != nil {
		return
	}
	label := r.chooseLabel()
	split := r.chooseSplit(label)
	r.checkColumns(label)
	if r.err != nil {
		return
	}
	h.Commits = r.place(label, split)
	h.Series = r.series(split)
}

func (r *reader) checkText(line int, cells ...string) {
	if err := r.input.CheckNames(cells...); err != nil {
		r.fail(report.ErrSyntax, line, "%w", err)
	}
}
