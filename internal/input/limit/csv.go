package limit

import (
	"bytes"
	"encoding/csv"
)

// A CSVReader is a csv.Reader that refuses a row past the limit before it has split all of it.
type CSVReader struct {
	*csv.Reader
	source *window
}

// NewCSVReader reads the rows of text.
func (t *Tally) NewCSVReader(text []byte) *CSVReader {
	source := &window{text: bytes.NewReader(text), tally: t}
	return &CSVReader{Reader: csv.NewReader(source), source: source}
}

// Read is that of csv.Reader.
func (r *CSVReader) Read() ([]string, error) {
	r.source.rowStart = r.InputOffset()
	cells, err := r.Reader.Read()
	if refusal := r.source.tally.Check(Row, int(r.InputOffset()-r.source.rowStart)); refusal != nil {
		return nil, refusal
	}
	return cells, err
}

// A window gives out text only until a row is too long.
type window struct {
	text            *bytes.Reader
	tally           *Tally
	rowStart, given int64
}

func (w *window) Read(p []byte) (int, error) {
	if err := w.tally.Check(Row, int(w.given-w.rowStart)); err != nil {
		return 0, err
	}
	n, err := w.text.Read(p)
	w.given += int64(n)
	return n, err
}
