package settings

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/tare-bench/tare/report"
)

// A Section is a [[benchmark]] that is to be written. Keys with a zero value are left out.
type Section struct {
	Comments              []string
	Package, Name, Metric string
	// Threshold is in percent.
	Threshold  int
	Iterations int
	Method     report.MethodName
	Exclude    bool
	// CommentedOut leaves it to the user to turn the section on.
	CommentedOut bool
}

// String returns its lines. They hold only printable characters, so they can be copied from a terminal.
func (s Section) String() string {
	var out strings.Builder
	for _, comment := range s.Comments {
		fmt.Fprintf(&out, "# %s\n", spellOut(comment))
	}
	for line := range strings.Lines(s.keys()) {
		if s.CommentedOut {
			out.WriteString("# ")
		}
		out.WriteString(line)
	}
	return out.String()
}

// keys returns the header and the lines below it.
func (s Section) keys() string {
	var out strings.Builder
	out.WriteString("[[benchmark]]\n")
	text := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s = \"%s\"\n", key, spellOut(stringEscapes.Replace(value)))
		}
	}
	text("package", s.Package)
	text("name", s.Name)
	text("metric", s.Metric)
	text("method", string(s.Method))
	if s.Threshold > 0 {
		fmt.Fprintf(&out, "threshold = \"%d%%\"\n", s.Threshold)
	}
	if s.Iterations > 0 {
		fmt.Fprintf(&out, "iterations = %d\n", s.Iterations)
	}
	if s.Exclude {
		out.WriteString("exclude = true\n")
	}
	return out.String()
}

var stringEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// spellOut gives TOML's escape for each character that would not be seen. The library leaves most of those as they are.
func spellOut(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08X`, r)
		default:
			fmt.Fprintf(&out, `\u%04X`, r)
		}
	}
	return out.String()
}
