// Package jsonout writes tare's documents: indented, but with each list of
// numbers on one line, and a few cases at a time, since there can be a million.
package jsonout

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"runtime"
)

// Write writes head, whose last key must hold an empty list, with n items in
// that list. It calls item from several goroutines.
func Write(w io.Writer, head any, n int, item func(i int) any) error {
	text, err := appendValue(nil, head, 0)
	if err != nil {
		return err
	}
	text, ok := bytes.CutSuffix(text, []byte("]\n}"))
	if !ok {
		return errors.New("the document does not end in an empty list")
	}
	if _, err := w.Write(text); err != nil {
		return err
	}
	err = InOrder(w, n, func(out []byte, i int) ([]byte, error) {
		if i > 0 {
			out = append(out, ',')
		}
		return appendValue(newLine(out, 2), item(i), 2)
	})
	if err == nil {
		_, err = io.WriteString(w, "\n ]\n}\n")
	}
	return err
}

// InOrder writes n pieces of text in order, and makes them on all processors.
func InOrder(w io.Writer, n int, piece func(out []byte, i int) ([]byte, error)) (err error) {
	type result struct {
		text []byte
		err  error
	}
	step, workers := max(1, min(64, n/256)), runtime.GOMAXPROCS(0)+1
	var queue []chan result
	for next := 0; next < n && err == nil || len(queue) > 0; {
		var spare []byte
		if len(queue) == workers || next >= n || err != nil {
			r := <-queue[0]
			if queue, spare = queue[1:], r.text[:0]; err == nil {
				if err = r.err; err == nil {
					_, err = w.Write(r.text)
				}
			}
		}
		if next < n && err == nil {
			done := make(chan result, 1)
			go func(from int) {
				r := result{text: spare}
				for i := from; i < min(n, from+step) && r.err == nil; i++ {
					r.text, r.err = piece(r.text, i)
				}
				done <- r
			}(next)
			queue, next = append(queue, done), next+step
		}
	}
	return err
}

func appendValue(out []byte, value any, depth int) ([]byte, error) {
	w := indenter{out: out, depth: depth}
	encoder := json.NewEncoder(&w)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return w.out, err
}

// An indenter takes a whole compact value in one write, as an Encoder gives it.
type indenter struct {
	out   []byte
	depth int
}

func (w *indenter) Write(compact []byte) (int, error) {
	out := w.out
	for i := 0; i < len(compact); i++ {
		from := i
		switch c := compact[i]; c {
		case '"':
			for i++; compact[i] != '"'; i++ {
				if compact[i] == '\\' {
					i++
				}
			}
			out = append(out, compact[from:i+1]...)
		case '{', '[':
			// The documents' lists are of one type each.
			if next := compact[i+1]; next == c+2 || next == '-' || next-'0' < 10 {
				i += bytes.IndexByte(compact[i:], c+2)
				out = append(out, compact[from:i+1]...)
			} else {
				w.depth++
				out = newLine(append(out, c), w.depth)
			}
		case '}', ']':
			w.depth--
			out = append(newLine(out, w.depth), c)
		case ',':
			out = newLine(append(out, c), w.depth)
		case ':':
			out = append(out, ": "...)
		case '\n':
		default:
			out = append(out, c)
		}
	}
	w.out = out
	return len(compact), nil
}

func newLine(out []byte, depth int) []byte {
	out = append(out, '\n')
	for range depth {
		out = append(out, ' ')
	}
	return out
}
