package textin

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"

	"github.com/tare-bench/tare/internal/input/limit"
)

// ReadTable is ReadAll for a table with a header, whose rows may begin with a time of their own.
// Times are taken for a log's stamps only if the header has one too.
func (in *Input) ReadTable() ([]byte, error) {
	unpacked, _, err := unpack(in.Bytes())
	if err != nil {
		return nil, err
	}
	all := bytes.NewBuffer(make([]byte, 0, in.Size+bytes.MinRead))
	most := int64(in.tally.Left(limit.FileSize))
	if _, err := all.ReadFrom(io.LimitReader(decode(unpacked, unicode.UTF8.NewDecoder()), most+1)); err != nil {
		return nil, err
	}
	if err := in.tally.Check(limit.FileSize, all.Len()); err != nil {
		return nil, err
	}
	text := all.Bytes()
	if bytes.IndexByte(text, 0x1b) >= 0 {
		text = escapes.ReplaceAll(text, nil)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if headerIsStamped(text) {
		return in.ReadAll()
	}
	return text, nil
}

// headerIsStamped looks at the first line that is divided into cells.
func headerIsStamped(text []byte) bool {
	for line := range bytes.Lines(text) {
		if rest := unstamp(line); bytes.ContainsAny(rest, ",;\t|") {
			return len(rest) < len(line)
		}
	}
	return false
}
