package render

// This file writes Markdown for GitHub and GitLab. All text that users wrote goes into code
// spans or blocks, where it cannot become a link, a mention, a reference, a formula or HTML.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/report"
)

// A markdown is a document that is being written.
type markdown struct {
	strings.Builder
	// longest, if set, is the most bytes that are shown of one name or message.
	longest int
}

func (m *markdown) printf(format string, args ...any) { fmt.Fprintf(&m.Builder, format, args...) }

func (m *markdown) prose(p prose) string { return p.with(m.words) }

func (m *markdown) notes(notes report.Notes) {
	for _, note := range notes {
		m.printf("> Note: %s\n\n", m.code(note.Text))
	}
}

// commands are never cut, since they could not be run then.
func (m *markdown) commands(lines []string) {
	text, ticks := new(markdown).quotable(strings.Join(lines, "\n"))
	m.printf("%ssh\n%s\n%[1]s\n", "``"+ticks, text)
}

func (m *markdown) footnote(number int, note string) {
	if !strings.Contains(note, "\n") {
		m.printf("\n[%d] %s\n", number, m.code(note))
		return
	}
	note, ticks := m.quotable(Plain(note))
	m.printf("\n[%d]\n\n%s\n%s\n%[2]s\n", number, "``"+ticks, note)
}

// ownWords matches verdicts, findings, figures and the usual metrics' names.
var ownWords = regexp.MustCompile(`^(worse|accepted|failed|un(measured|sure|affected)|better|same|added|removed|skipped|` +
	`moved|CV|outliers|n =|in (base|head)|time|memory|allocations|[kMG]?(i?B| ops)/s|[0-9 %,;()→]|\.[0-9])*$`)

// reference matches what own words can spell and a service would link: a milestone of GitLab's, or a commit.
var reference = regexp.MustCompile(`%\S*\w|[0-9a-f]{7}`)

// words is for text that should be tare's own, but that a forged file could choose.
func (m *markdown) words(text string) string {
	if len(text) < 200 && ownWords.MatchString(text) && !reference.MatchString(text) {
		return text
	}
	return m.code(text)
}

func (m *markdown) code(text string) string {
	text, ticks := m.quotable(oneLine(text))
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// quotable returns text as it is shown, and a run of backticks that is longer than any in it.
func (m *markdown) quotable(text string) (shown, ticks string) {
	if m.longest > 0 {
		text = clipped(text, m.longest)
	}
	// GitHub's parser takes no more than 80 backticks as a delimiter, so long runs are broken up.
	run := strings.Repeat("`", 15)
	text = strings.ReplaceAll(text, run+"`", run+`\x60`)
	ticks = "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return text, ticks
}
