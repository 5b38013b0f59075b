package gosrc

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"iter"
	"slices"
	"strings"
)

// A lexeme is a token with its text and its offset in the source.
type lexeme struct {
	kind   token.Token
	text   string
	offset int
}

// lexemes leaves out comments, and the separators that come and go with the layout.
func lexemes(source []byte) iter.Seq[lexeme] {
	return func(yield func(lexeme) bool) {
		var s scanner.Scanner
		f := token.NewFileSet().AddFile("", -1, len(source))
		s.Init(f, source, nil, 0)
		for position, kind, text := s.Scan(); kind != token.EOF; position, kind, text = s.Scan() {
			if kind == token.SEMICOLON || kind == token.COMMA {
				continue
			}
			if text == "" {
				text = kind.String()
			}
			if !yield(lexeme{kind, text, f.Offset(position)}) {
				return
			}
		}
	}
}

func (d *declaration) lexemes() iter.Seq[lexeme] { return lexemes(d.file.source[d.start:d.end]) }

// Digest sums up a benchmark, the test code that it uses, and that which runs
// before it. Comments, layout and the order of declarations do not count.
func (t *Tests) Digest(benchmark string) string {
	var texts []string
	for d := range t.reach(append([]string{benchmark}, startUp...)...) {
		var text strings.Builder
		for l := range d.lexemes() {
			fmt.Fprintln(&text, l.text)
		}
		texts = append(texts, text.String())
	}
	slices.Sort(texts)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(texts, "\n"))))
}
