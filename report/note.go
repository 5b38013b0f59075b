package report

import (
	"fmt"
	"slices"
)

// A Note is what a result says beside its figures. In JSON it is its text alone.
type Note struct {
	Kind NoteKind
	Text string
}

// A NoteKind is what a caller can act on without reading a note's words.
// Files do not keep it, so how a note is shown must not depend on it.
type NoteKind int

// The kinds of note.
const (
	// FromFile is the kind of a note that was read from a stored document.
	FromFile NoteKind = iota
	// Confounded says that a difference need not come from the code.
	Confounded
	// Assumed says what tare took for granted, where its input did not say.
	Assumed
	// LeftOut says what was not read, measured or kept.
	LeftOut
	// Lost says that a Go benchmark's name was found in a log, and its figures were not.
	Lost
	// NoEffect says that a setting did nothing.
	NoEffect
	// HowMeasured says how the sides were built, matched or run.
	HowMeasured
	// Suspect says that a benchmark or a finding may not mean what it seems to.
	Suspect
)

// Notef makes a note of this kind, with the arguments of fmt.Sprintf.
func (k NoteKind) Notef(format string, args ...any) Note {
	return Note{k, fmt.Sprintf(format, args...)}
}

// String returns the text.
func (n Note) String() string { return n.Text }

// MarshalText returns the text.
func (n Note) MarshalText() ([]byte, error) { return []byte(n.Text), nil }

// UnmarshalText makes a note of the kind FromFile.
func (n *Note) UnmarshalText(text []byte) error {
	*n = Note{FromFile, string(text)}
	return nil
}

// Notes is a list of notes, in the order in which they were made.
type Notes []Note

// Add appends each note whose text is not in the list yet.
func (list *Notes) Add(notes ...Note) {
	for _, note := range notes {
		if !slices.ContainsFunc(*list, func(old Note) bool { return old.Text == note.Text }) {
			*list = append(*list, note)
		}
	}
}

// Addf adds a note that Notef makes.
func (list *Notes) Addf(kind NoteKind, format string, args ...any) {
	list.Add(kind.Notef(format, args...))
}

// Texts returns the text of each note.
func (list Notes) Texts() (texts []string) {
	for _, note := range list {
		texts = append(texts, note.Text)
	}
	return texts
}
