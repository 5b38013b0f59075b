package textin

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 refuses bytes that are no valid text, where they matter.
var ErrNotUTF8 = errors.New("not valid text; save the file as UTF-8")

// replacement is what a stray byte becomes in text that may hold logs.
const replacement = "\ufffd"

// decode is the one place where bytes become text. They are UTF-8, unless a byte
// order mark says UTF-16. invalid deals with what is then no valid UTF-8.
func decode(r io.Reader, invalid transform.Transformer) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), quickIfValid{invalid}))
}

// quickIfValid changes no result: it copies a piece of valid UTF-8, as the library would. The library goes byte by
// byte, which took up to a fifth of the CPU time of comparing two large files.
// Such a comparison must take at most half of benchstat's time.
type quickIfValid struct{ transform.Transformer }

func (q quickIfValid) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) > len(dst) || !utf8.Valid(src) {
		return q.Transformer.Transform(dst, src, atEOF)
	}
	return copy(dst, src), len(src), nil
}

// Decode copies the text of r to w, for a file that holds no logs. A stray byte is an error that gives its line.
func Decode(w io.Writer, r io.Reader) error {
	var lines lineCounter
	_, err := io.Copy(io.MultiWriter(w, &lines), decode(r, encoding.UTF8Validator))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return fmt.Errorf("line %d is %w", lines+1, ErrNotUTF8)
	}
	return err
}

// String is the text of bytes that a program printed, with U+FFFD for each stray one.
func String(printed string) string {
	text, _ := io.ReadAll(decode(strings.NewReader(printed), unicode.UTF8.NewDecoder())) // neither can fail
	return string(text)
}

// CheckNames refuses a name or a unit, taken from the input's text, in which a stray byte became U+FFFD.
// In a file that is valid text that character is meant: Go names the test of an invalid string with it.
func (in *Input) CheckNames(names ...string) error {
	i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, replacement) })
	if i < 0 || in.validate() == nil {
		return nil
	}
	return fmt.Errorf("%.100q is %w", names[i], ErrNotUTF8)
}

// findStrayByte reads all of the input again, so it is called through validate, at most once.
func (in *Input) findStrayByte() error {
	unpacked, _, err := unpack(in.Bytes())
	if err != nil {
		return err
	}
	return Decode(io.Discard, unpacked)
}
