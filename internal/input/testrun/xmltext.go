package testrun

import (
	"bytes"
	"io"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

// xmlText gives a decoder legal XML, whatever the tests printed. It reads
// up to one ">" at a time, and so leaves what follows the document alone.
type xmlText struct {
	in          *textin.Scanner
	tally       *limit.Tally
	begun       bool
	piece, rest []byte
}

var (
	declaration = regexp.MustCompile(`^<\?xml\s[^>]*>$`)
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
	// The decoder would refuse version 1.1, and an encoding that the text is no longer in.
	if x.begun || !declaration.Match(text) {
		x.rest = legalXML(text)
	}
	x.begun = true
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

func illegal(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff || r > utf8.MaxRune
}
