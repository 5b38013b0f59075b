package render

// This file lays out the result of tare doctor. doctor_facts.go has its words.

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tare-bench/tare/doctor"
)

const (
	// doctorLabel is the width of the column that names each fact.
	doctorLabel = 11
	// doctorColumns keeps the lines short enough to read on a wide terminal.
	doctorColumns = 110
	mendingLead   = "These lines at the end of tare.toml mend that:"
)

// DoctorText is the result for a terminal. It shows as many of the problems as fit the screen, and at least one.
// screen.Saved is the file that has the lines for all of them.
func DoctorText(r *doctor.Result, screen Screen) []byte {
	screen = screen.withDefaults()
	out := terminal{colour: screen.Colour}
	width := max(2*doctorLabel, min(doctorColumns, screen.Columns)-doctorLabel)
	for _, fact := range doctorFacts(r, screen.Full) {
		label := fact.label
		for _, sentence := range fact.lines {
			for line := range strings.SplitSeq(lipgloss.Wrap(sentence.plain(), width, ""), "\n") {
				out.printf("%s%s\n", out.paint(faint, fmt.Sprintf("%-*s", doctorLabel, label)), line)
				label = ""
			}
		}
	}
	headline, tone := doctorHeadline(r)
	out.printf("\n%s\n", out.paint(headlineStyles[tone], headline))
	if len(r.Problems) == 0 {
		return []byte(out.String())
	}
	out.printf("%s\n", mendingLead)
	for i, p := range r.Problems {
		section := "\n" + Plain(p.Settings)
		if rest := moreProblems(len(r.Problems)-i, screen); i > 0 && !screen.Full && !screen.holds(out.String()+section+rest) {
			out.WriteString(rest)
			break
		}
		out.WriteString(section)
	}
	return []byte(out.String())
}

// moreProblems is a comment, so that it can be pasted with the sections above it.
func moreProblems(n int, screen Screen) string {
	if screen.Saved == "" {
		return fmt.Sprintf("\n# Not shown: %s. --full shows all.\n", count(n, "more section"))
	}
	return fmt.Sprintf("\n# Not shown: %s. All are in %s.\n", count(n, "more section"), oneLine(screen.Saved))
}

// DoctorMarkdown is the result in GitHub's dialect.
func DoctorMarkdown(r *doctor.Result, full bool) []byte {
	var out markdown
	headline, _ := doctorHeadline(r)
	out.printf("### %s\n\n", headline)
	for _, fact := range doctorFacts(r, full) {
		out.printf("- **%s**\n", fact.label)
		for _, line := range fact.lines {
			out.printf("  - %s\n", line.with(out.code))
		}
	}
	if len(r.Problems) > 0 {
		text, ticks := out.quotable(Plain(r.Settings()))
		out.printf("\n%s\n\n%stoml\n%s%[2]s\n", mendingLead, "``"+ticks, text)
	}
	return []byte(out.String())
}
