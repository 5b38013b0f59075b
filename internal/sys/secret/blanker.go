// Package secret keeps tokens and passwords out of what tare writes. A Blanker
// finds them by the values of secret variables, by their own shape, and by where
// they stand, in time that is linear in the text. docs/reference/limits.md has the rules.
//
// It is applied where text comes in: to what a job measured, to what a reader
// read, and to errors. Blanking a text a second time changes nothing.
package secret

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// Blank stands where a secret was.
const Blank = "…"

// A Blanker takes the secrets out of text. A nil one knows no variables.
// It is safe for concurrent use.
type Blanker struct {
	values values
	// anonymous writes Blank in place of a variable's name too.
	anonymous bool
}

// New returns a Blanker that knows the secret values among env's KEY=VALUE entries.
func New(env []string) *Blanker { return &Blanker{values: newValues(env)} }

// Inherited returns a Blanker that knows this process's variables, and the further entries.
func Inherited(entries ...string) *Blanker { return New(append(os.Environ(), entries...)) }

// Anonymous returns a Blanker that never writes $NAME. That is for words of a
// command line, where nothing would put the value back.
func (b *Blanker) Anonymous() *Blanker { return &Blanker{values: b.values, anonymous: true} }

// Text blanks a message, a program's output or a command line.
func (b *Blanker) Text(text string) string { return b.blank(scan{text: text}) }

// Name blanks a benchmark's name. A name is also an identity, so Name asks for more
// evidence than Text: it leaves Hash/password=short as it is. Two names may come
// out the same; Identities keeps them apart.
func (b *Blanker) Name(name string) string { return b.blank(scan{text: name, isName: true}) }

// Error blanks an error's message. The result still matches err for errors.Is and errors.As.
func (b *Blanker) Error(err error) error {
	if err == nil {
		return nil
	}
	if text := b.Text(err.Error()); text != err.Error() {
		return &blankedError{text, err}
	}
	return err
}

// BeforeBlank returns a text up to the first sign that it was blanked, if it has any.
func BeforeBlank(text string) (start string, blanked bool) {
	if at := strings.IndexAny(text, Blank+"$"); at >= 0 {
		return text[:at], true
	}
	return text, false
}

func mayBeBlanked(text string) bool {
	return strings.Contains(text, Blank) || strings.Contains(text, "$")
}

type blankedError struct {
	text  string
	cause error
}

func (e *blankedError) Error() string { return e.text }
func (e *blankedError) Unwrap() error { return e.cause }

// A scan gathers the secrets of one text. Every rule sees the text as it came,
// so that none is misled by what another has replaced.
type scan struct {
	text   string
	isName bool
	found  []span
}

// A span is a secret's place in a text.
type span struct {
	start, end int
	// variable is the name of the variable that holds it, if one does.
	variable string
	// inURL marks a URL's password, which is Blank whoever holds it.
	inURL bool
}

func (s *scan) add(start, end int) {
	if start < end {
		s.found = append(s.found, span{start: start, end: end})
	}
}

// at returns the byte at i, or 0 outside the text.
func (s *scan) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return 0
	}
	return s.text[i]
}

// judged is how much of a value is read to tell whether it is a secret. If it is none,
// the scan goes on within it, so without a limit the work could grow with the square.
const judged = 128

// near returns the text only as far as a value at i is judged.
func (s *scan) near(i int) *scan {
	return &scan{text: s.text[:min(len(s.text), i+judged)], isName: s.isName}
}

// skip returns the first place from i on whose byte is not in the class.
func (s *scan) skip(i int, class func(byte) bool) int {
	for i < len(s.text) && class(s.text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of a class that ends at i.
func (s *scan) skipBack(i int, class func(byte) bool) int {
	for i > 0 && class(s.text[i-1]) {
		i--
	}
	return i
}

func (b *Blanker) blank(s scan) string {
	// Nothing shorter holds both a secret and a sign that it is one.
	const shortest = len("-a x")
	if len(s.text) <= shortest {
		return s.text
	}
	if b != nil {
		s.findValues(&b.values)
	}
	s.findShapes()
	s.findURLs()
	s.findFields()
	if len(s.found) == 0 {
		return s.text
	}
	slices.SortStableFunc(s.found, func(x, y span) int { return cmp.Or(x.start-y.start, y.end-x.end) })
	var out strings.Builder
	written := 0
	for rest := s.found; len(rest) > 0; {
		var whole span
		whole, rest = s.joinOverlapping(rest)
		out.WriteString(s.text[written:whole.start])
		if whole.variable == "" || b.anonymous {
			out.WriteString(Blank)
		} else {
			out.WriteString("$" + whole.variable)
		}
		written = whole.end
	}
	out.WriteString(s.text[written:])
	return out.String()
}

// joinOverlapping makes one span of the first of the sorted spans and all that overlap it.
func (s *scan) joinOverlapping(spans []span) (whole span, rest []span) {
	whole, rest = spans[0], spans[1:]
	for ; len(rest) > 0 && rest[0].start < whole.end; rest = rest[1:] {
		next := rest[0]
		// A name should come out the same on a machine that lacks the variable.
		sameByRule := next.variable == "" && next.start == whole.start && next.end == whole.end
		if next.end > whole.end || sameByRule && (s.isName || next.inURL) {
			whole.variable = ""
		}
		whole.end = max(whole.end, next.end)
	}
	return whole, rest
}
