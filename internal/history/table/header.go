package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tare-bench/tare/format"
	"github.com/tare-bench/tare/internal/input/csvtable"
)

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
