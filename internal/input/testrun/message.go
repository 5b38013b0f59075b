package testrun

import (
	"slices"
	"strings"
)

const (
	longestMessage = 4 << 10
	gap            = "\n[…]\n"
)

// An excerpt keeps the head and the tail of a text of any length. It keeps more
// than a message shows, so that a secret is hidden before it can be cut in two.
type excerpt struct{ text []byte }

func (e *excerpt) write(text string) {
	const kept = 2 * longestMessage
	if e.text = append(e.text, text...); len(e.text) > 4*kept {
		e.text = slices.Concat(e.text[:kept], []byte(gap), e.text[len(e.text)-kept:])
	}
}

func (e *excerpt) String() string { return string(e.text) }

// message makes output fit to be stored.
func (r *run) message(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	var e excerpt
	e.write(text)
	text = r.hide(e.String())
	if len(text) > longestMessage {
		const half = (longestMessage - len(gap)) / 2
		text = text[:half] + gap + text[len(text)-half:]
	}
	return strings.ToValidUTF8(text, "") // a cut may have gone through a character
}

func (r *run) hide(text string) string { return r.secrets.Text(text) }

// crashKind says whether a line of a Go program's output announces its death, and of what.
func crashKind(line string) string {
	switch {
	case strings.HasPrefix(line, "panic: test timed out after"), strings.HasPrefix(line, "*** Test killed"):
		return kindTimeout
	case strings.HasPrefix(line, "panic: "), strings.HasPrefix(line, "fatal error: "):
		return kindPanic
	}
	return ""
}
