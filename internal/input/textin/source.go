package textin

import (
	"io"
	"strings"

	"golang.org/x/text/transform"
)

// DecodeSource returns the text of a program's source. A stray byte stays as it is, since only a
// parser knows whether it lies in a comment, or in a name and so calls for ErrNotUTF8.
func DecodeSource(data string) string {
	text, _ := io.ReadAll(decode(strings.NewReader(data), transform.Nop)) // nothing in the chain can fail
	return string(text)
}
