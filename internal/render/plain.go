package render

import (
	"fmt"
	"strings"
)

// Plain makes text safe for a terminal: what would steer it is spelt out.
// Line breaks and tabs are kept.
func Plain(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		control := r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0
		if reorders := r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069; control || reorders {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.Join(strings.Fields(Plain(text)), " ") }

// clipped cuts a text of more than so many bytes in the middle.
// Names tend to differ at their ends, and messages to give their cause there.
func clipped(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	start := strings.ToValidUTF8(text[:longest/2], "")
	end := strings.ToValidUTF8(text[len(text)-longest/2:], "")
	return start + "…" + end
}

// prose is a sentence of tare's own, in which text that users wrote is marked by quoted.
// Each format can so keep that text from being taken for its markup.
type prose string

// quoteMark cannot occur in users' text, once Plain has spelt out the control characters.
const quoteMark = "\x00"

// quoted marks users' text for use in prose.
func quoted(text string) string { return quoteMark + oneLine(text) + quoteMark }

func prosef(format string, args ...any) prose { return prose(fmt.Sprintf(format, args...)) }

// plain is the sentence for a format without markup.
func (p prose) plain() string { return strings.ReplaceAll(string(p), quoteMark, "") }

// with is the sentence with each piece of users' text passed through escape.
func (p prose) with(escape func(string) string) string {
	pieces := strings.Split(string(p), quoteMark)
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = escape(pieces[i])
	}
	return strings.Join(pieces, "")
}
