package textin

import (
	"io"

	"golang.org/x/text/transform"
)

// DecodeSource returns the text of a program's source. A stray byte stays as it is, since only a
// parser knows whether it lies in a comment, or in a name and so calls for ErrNotUTF8.
func DecodeSource(r io.Reader) (string, error) {
	text, err := io.ReadAll(decode(r, transform.Nop))
	return string(text), err
}
