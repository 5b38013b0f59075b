package textin

import (
	"bytes"
	"errors"
	"io"
)

// A Scanner reads text in lines or in bytes, and knows which line it is at.
type Scanner struct {
	// Size is about the length of the whole text, if the caller knows and has set it.
	Size int

	source io.Reader
	err    error
	buffer []byte
	// rest is the unread end of buffer.
	rest []byte
	// line is the number of the line at buffer[counted].
	line, counted int
	read          int64
}

// NewScanner reads from r.
func NewScanner(r io.Reader) *Scanner {
	return &Scanner{source: r, buffer: make([]byte, 0, chunk), line: 1}
}

// Peek returns the unread text that is at hand, which is at least n bytes
// unless the input ends first. It is valid until the next Peek.
func (s *Scanner) Peek(n int) []byte {
	if len(s.rest) < n && s.err == nil {
		s.refill(n)
	}
	return s.rest
}

func (s *Scanner) refill(n int) {
	s.Line()
	if n > cap(s.buffer) {
		s.buffer = make([]byte, 0, 2*n)
	}
	s.buffer, s.counted = append(s.buffer[:0], s.rest...), 0
	for len(s.buffer) < n && s.err == nil {
		var read int
		read, s.err = s.source.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+read]
		s.read += int64(read)
	}
	s.rest = s.buffer
}

// Skip passes over n bytes that Peek has shown.
func (s *Scanner) Skip(n int) { s.rest = s.rest[n:] }

// Offset counts the bytes that have been passed.
func (s *Scanner) Offset() int64 { return s.read - int64(len(s.rest)) }

// Line is the number of the line that the next byte is on.
func (s *Scanner) Line() int {
	at := len(s.buffer) - len(s.rest)
	s.line, s.counted = s.line+bytes.Count(s.buffer[s.counted:at], []byte{'\n'}), at
	return s.line
}

// PeekLine returns the rest of the line with its end, but at most limit bytes.
// It returns nothing at the end of the input.
func (s *Scanner) PeekLine(limit int) []byte {
	for want := 1; ; {
		text := s.Peek(want)
		shown := text[:min(len(text), limit)]
		if i := bytes.IndexByte(shown, '\n'); i >= 0 {
			return text[:i+1]
		} else if len(text) < want || len(shown) == limit {
			return shown
		}
		want = min(limit, 2*len(text))
	}
}

// ReadByte lets a decoder take just what it needs.
func (s *Scanner) ReadByte() (byte, error) {
	text := s.Peek(1)
	if len(text) == 0 {
		return 0, s.err
	}
	s.Skip(1)
	return text[0], nil
}

func (s *Scanner) Read(p []byte) (int, error) {
	n := copy(p, s.Peek(1))
	if s.Skip(n); n == 0 {
		return 0, s.err
	}
	return n, nil
}

// Err is the error that ended the input early, if one did.
func (s *Scanner) Err() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
