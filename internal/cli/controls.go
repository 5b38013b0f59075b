package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// An encoder writes a command's result in a format.
type encoder func(w io.Writer, format string) error

// withoutControls keeps the control characters of users' text out of every format,
// since any output may end on a terminal. The format "text" has colours of its own,
// and spells out the others by itself.
func withoutControls(encode encoder) encoder {
	return func(w io.Writer, format string) error {
		if format == "text" {
			return encode(w, format)
		}
		// A transformer writes in small pieces.
		const bufferSize = 64 << 10
		buffered := bufio.NewWriterSize(w, bufferSize)
		safe := transform.NewWriter(buffered, controlEscaper{})
		return cmp.Or(encode(safe, format), safe.Close(), buffered.Flush())
	}
}

// A controlEscaper writes what would steer a terminal as \u001b, which JSON reads
// back as the same text. Tabs and line breaks, CRLF among them, are kept.
type controlEscaper struct{ transform.NopResetter }

func (controlEscaper) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		piece := rest[:plainLength(rest, len(dst)-written)]
		size := len(piece)
		if size == 0 {
			if !atEOF && (!utf8.FullRune(rest) || string(rest) == "\r") {
				return written, read, transform.ErrShortSrc
			}
			piece, size = escapeFirst(rest)
		}
		if len(piece) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], piece)
		read += size
	}
	return written, read, nil
}

// plainLength is the length of a text's start that is printable ASCII or a line feed, up to a limit.
func plainLength(text []byte, limit int) int {
	text = text[:min(len(text), limit)]
	for i, c := range text {
		if (c < ' ' || c > '~') && c != '\n' {
			return i
		}
	}
	return len(text)
}

// escapeFirst returns what to write for a text's first character, and that character's size.
func escapeFirst(text []byte) (piece []byte, size int) {
	r, size := utf8.DecodeRune(text)
	isSpacing := r == '\t' || r == '\n' || r == '\r' && len(text) > 1 && text[1] == '\n'
	if unicode.IsControl(r) && !isSpacing || unicode.Is(unicode.Bidi_Control, r) {
		return fmt.Appendf(nil, `\u%04x`, r), size
	}
	return text[:size], size
}
