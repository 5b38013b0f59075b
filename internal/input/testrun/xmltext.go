package testrun

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

// xmlText gives a decoder legal UTF-8, whatever the tests printed. It reads
// up to one ">" at a time, and so leaves what follows the document alone.
type xmlText struct {
	in    *textin.Scanner
	tally *limit.Tally
	// charset is the declared one, which a file that was saved again may no longer be in.
	charset     string
	begun       bool
	piece, rest []byte
}

var (
	declaration = regexp.MustCompile(`^<\?xml\s(?:[^>]*encoding\s*=\s*["']([^"']*))?[^>]*>$`)
	reference   = regexp.MustCompile(`&#(x[0-9a-fA-F]+|[0-9]+);`)
)

func (x *xmlText) ReadByte() (byte, error) {
	for len(x.rest) == 0 {
		if err := x.fill(); err != nil {
			return 0, err
		}
	}
	c := x.rest[0]
	x.rest = x.rest[1:]
	return c, nil
}

func (x *xmlText) fill() error {
	for x.piece = x.piece[:0]; !bytes.HasSuffix(x.piece, []byte(">")) && len(x.in.Peek(1)) > 0; {
		text := x.in.Peek(1)
		if at := bytes.IndexByte(text, '>'); at >= 0 {
			text = text[:at+1]
		}
		// A piece is a text and a tag.
		if len(x.piece) > x.tally.Left(limit.String)+x.tally.Left(limit.Tag) {
			return x.tally.Refuse(limit.String)
		}
		x.piece = append(x.piece, text...)
		x.in.Skip(len(text))
	}
	text := x.piece
	if len(text) == 0 {
		return io.EOF
	}
	// The decoder would refuse version 1.1, and most encodings.
	if !x.begun {
		x.begun = true
		if match := declaration.FindSubmatch(text); match != nil {
			x.charset = strings.ToLower(string(match[1]))
			return nil
		}
	}
	if !utf8.Valid(text) && x.charset != "" && !strings.HasPrefix(x.charset, "utf") {
		encoding, err := htmlindex.Get(x.charset)
		if err == nil {
			text, err = encoding.NewDecoder().Bytes(text)
		}
		if err != nil {
			return fmt.Errorf("the encoding %.40q is not known; save the file as UTF-8", x.charset)
		}
	}
	x.rest = legalXML(text)
	return nil
}

// legalXML replaces the characters that XML forbids, as they are or by their number.
func legalXML(text []byte) []byte {
	if bytes.ContainsFunc(text, illegal) {
		text = bytes.Map(func(r rune) rune {
			if illegal(r) {
				return utf8.RuneError
			}
			return r
		}, text)
	}
	if !bytes.Contains(text, []byte("&#")) {
		return text
	}
	return reference.ReplaceAllFunc(text, func(whole []byte) []byte {
		digits, base := string(whole[2:len(whole)-1]), 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		if code, err := strconv.ParseInt(digits, base, 32); err != nil || illegal(rune(code)) {
			return []byte("\ufffd")
		}
		return whole
	})
}

// illegal includes the rune that stands for bytes that are no UTF-8.
func illegal(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= utf8.RuneError && r <= 0xffff || r > utf8.MaxRune
}
