package builds

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
)

// Write writes a document as JSON, with each row on a line of its own.
func Write[D Cube | Comparison | Index](w io.Writer, document *D) error {
	out := &lineBreaker{out: bufio.NewWriterSize(w, 1<<16)}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	return out.out.Flush()
}

// A lineBreaker breaks compact JSON into lines, except within the items of arrays.
type lineBreaker struct {
	out *bufio.Writer
	// depth counts the open brackets, and array is the depth within the outermost array.
	depth, array    int
	quoted, escaped bool
	last            byte
}

func (l *lineBreaker) Write(text []byte) (int, error) {
	written := 0
	for i, c := range text {
		if l.breaksBefore(c) {
			_, _ = l.out.Write(text[written:i]) // the error stays, for Flush
			_ = l.out.WriteByte('\n')
			_, _ = l.out.Write(indent[:l.depth])
			written = i
		}
		l.enter(c)
	}
	_, err := l.out.Write(text[written:])
	return len(text), err
}

var indent = bytes.Repeat([]byte{' '}, 8)

// breaksBefore also leaves the level that c closes.
func (l *lineBreaker) breaksBefore(c byte) bool {
	if l.quoted {
		return false
	}
	loose, opened := l.array == 0 || l.depth == l.array, l.last == '{' || l.last == '['
	if c != '}' && c != ']' {
		return loose && (opened || l.last == ',')
	}
	if l.depth == l.array {
		l.array = 0
	}
	l.depth--
	return loose && !opened
}

func (l *lineBreaker) enter(c byte) {
	l.last = c
	switch {
	case l.escaped:
		l.escaped = false
	case c == '"':
		l.quoted = !l.quoted
	case l.quoted:
		l.escaped = c == '\\'
	case c == '{' || c == '[':
		if l.depth++; c == '[' && l.array == 0 {
			l.array = l.depth
		}
	}
}
