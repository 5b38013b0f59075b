// Package jsonout writes tare's documents for package format and the renderers:
// with each list of numbers on one line, and a few cases at a time, since
// encoding/json would hold the text of them all.
package jsonout

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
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
		return appendValue(append(out, "\n  "...), item(i), 2)
	})
	if err == nil {
		_, err = io.WriteString(w, "\n ]\n}\n")
	}
	return err
}

// InOrder writes n pieces of text in order, and makes them on all processors.
func InOrder(w io.Writer, n int, piece func(out []byte, i int) ([]byte, error)) error {
	// Many pieces are small ones, and go in batches that are worth a goroutine.
	// Few may be huge, so that only one to a processor is held.
	const largestBatch, fewestBatches = 64, 256
	batch := max(1, min(largestBatch, n/fewestBatches))
	texts := make([][]byte, runtime.GOMAXPROCS(0))
	for first := 0; first < n; first += batch * len(texts) {
		var workers errgroup.Group
		for k := range texts {
			workers.Go(func() (err error) {
				texts[k] = texts[k][:0]
				from := first + k*batch
				for i := from; i < min(n, from+batch) && err == nil; i++ {
					texts[k], err = piece(texts[k], i)
				}
				return err
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendValue(out []byte, value any, depth int) ([]byte, error) {
	w := &numberJoiner{out: out}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(" ", depth), " ")
	err := encoder.Encode(value)
	return bytes.TrimSuffix(w.out, []byte("\n")), err
}

// A numberJoiner takes an indented value in one write, as an Encoder gives it, and puts each list of numbers on one
// line. With a line to each sample, an analysis would be past the limits on what tare reads far sooner.
type numberJoiner struct{ out []byte }

func (w *numberJoiner) Write(indented []byte) (int, error) {
	inList := false
	for line := range bytes.Lines(indented) {
		text := bytes.TrimLeft(line, " ")
		isNumber := text[0] == '-' || '0' <= text[0] && text[0] <= '9'
		if isNumber || inList {
			w.out = bytes.TrimSuffix(w.out, []byte("\n"))
			line = text
		}
		w.out = append(w.out, line...)
		inList = isNumber
	}
	return len(indented), nil
}
