package render

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// Markdown is the analysis in GitHub's dialect. All text that users wrote goes
// into code spans or blocks, where it cannot become a link, a mention or HTML.
func Markdown(a *compare.Analysis) []byte {
	var out markdown
	t := newTable(a, false)
	out.conclusion(a, t.group)
	out.notes(a.Notes)
	out.table(t.rows)
	for i, note := range t.footnotes {
		out.footnote(i+1, note)
	}
	if commands := explainCommands(a); len(commands) > 0 {
		out.printf("\n%s\n\n", explainLead)
		out.commands(commands)
	}
	return []byte(out.String())
}

// A markdown is a document that is being written.
type markdown struct {
	strings.Builder
	// longest, if set, is the most bytes that are shown of one name or message.
	longest int
}

func (m *markdown) printf(format string, args ...any) { fmt.Fprintf(&m.Builder, format, args...) }

func (m *markdown) conclusion(a *compare.Analysis, group string) {
	m.printf("### %s\n\n", headline(a))
	for _, line := range details(a) {
		if lead, names, ok := strings.Cut(line, ": "); ok {
			line = lead + ": " + m.code(strings.TrimSuffix(names, "."))
		}
		m.printf("%s\n\n", line)
	}
	if a.Base.Label == "" {
		m.printf("Head is %s", m.code(label(a.Head)))
	} else {
		m.printf("Base is %s, head is %s", m.code(label(a.Base)), m.code(label(a.Head)))
	}
	if group != "" {
		m.printf(", in %s", m.code(group))
	}
	m.WriteString(".\n\n")
}

func (m *markdown) notes(notes report.Notes) {
	for _, note := range notes {
		m.printf("> Note: %s\n\n", m.code(note.Text))
	}
}

func (m *markdown) table(rows []row) {
	if len(rows) == 0 {
		return
	}
	m.printf("| %s |\n|:--|:--|--:|--:|--:|:--|:--|:--|\n", strings.Join(headings, " | "))
	for _, r := range rows {
		verdict, name, change := m.words(r.label()), m.code(r.tagged()), r.change
		if r.verdict == "" {
			name = "↳ " + name
		}
		if r.verdict == compare.Worse || r.verdict == compare.Failed {
			verdict = "**" + verdict + "**"
		}
		if r.tone == compare.Worse && change != "" {
			change = "**" + change + "**"
		}
		notes := strings.ReplaceAll(r.references(), "][", "] [") + m.words(r.findings)
		for _, cell := range []string{verdict, name, r.base, r.head, change, r.interval, r.method, notes} {
			// A bar ends a cell even within a code span.
			m.printf("| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		m.WriteString("|\n")
	}
}

func (m *markdown) footnote(number int, note string) {
	if !strings.Contains(note, "\n") {
		m.printf("\n[%d] %s\n", number, m.code(note))
		return
	}
	note, ticks := m.quotable(Plain(note))
	m.printf("\n[%d]\n\n%s\n%s\n%[2]s\n", number, "``"+ticks, note)
}

var ownWords = regexp.MustCompile(`^(worse|accepted|failed|un(measured|sure)|better|same|added|removed|skipped|CV|outliers|n =|in (base|head)|[0-9 %,;()])*$`)

// words is for text that should be tare's own, but that a forged file could choose.
func (m *markdown) words(text string) string {
	if len(text) < 200 && ownWords.MatchString(text) {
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
	if m.longest > 0 && len(text) > m.longest {
		// Names tend to differ at their ends, and messages to give their cause there.
		text = strings.ToValidUTF8(text[:m.longest/2], "") + "…" + strings.ToValidUTF8(text[len(text)-m.longest/2:], "")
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
