package builds

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// Write writes a document as JSON, with each row on a line of its own.
func Write[D Cube | Comparison | Index](w io.Writer, document *D) error {
	encoder := json.NewEncoder(lineBreaker{bufio.NewWriter(w)})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// A lineBreaker takes a compact document in one write, as an Encoder gives it, and breaks it into lines.
type lineBreaker struct{ out *bufio.Writer }

func (l lineBreaker) Write(compact []byte) (int, error) {
	l.copyValue(jsontext.NewDecoder(bytes.NewBuffer(compact), jsontext.AllowDuplicateNames(true)), "\n")
	_ = l.out.WriteByte('\n')
	return len(compact), l.out.Flush()
}

// copyValue copies the next value, and leaves the items of arrays compact. newline has the value's indentation.
// Reading cannot fail on an Encoder's text, and an error of writing stays for Flush.
func (l lineBreaker) copyValue(in *jsontext.Decoder, newline string) {
	outer, _ := in.StackIndex(in.StackDepth())
	kind := in.PeekKind()
	if outer == '[' || kind != '{' && kind != '[' {
		value, _ := in.ReadValue()
		_, _ = l.out.Write(value)
		return
	}
	bracket, _ := in.ReadToken()
	_, _ = l.out.WriteString(bracket.String())
	comma, lastLine := "", ""
	for in.PeekKind() != '}' && in.PeekKind() != ']' {
		_, _ = l.out.WriteString(comma + newline + " ")
		if kind == '{' {
			l.copyValue(in, "")
			_ = l.out.WriteByte(':')
		}
		l.copyValue(in, newline+" ")
		comma, lastLine = ",", newline
	}
	bracket, _ = in.ReadToken()
	_, _ = l.out.WriteString(lastLine + bracket.String())
}
