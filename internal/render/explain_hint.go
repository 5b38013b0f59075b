package render

import (
	"regexp"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

// ArgumentsKey is where head's provenance has the revisions and flags that
// choose the same two sides again. Only tare ab on Go benchmarks sets it.
const ArgumentsKey = "arguments"

const (
	explainLead = "To see which functions account for it:"
	mostHints   = 5
)

// shellWords matches what ShellLine writes, so that a forged file cannot add a second command.
var shellWords = regexp.MustCompile(`^([\w./:=,@+ …-]|'[^']*'|\\')*$`)

// explainCommands has a command for each of the first cases that got worse.
func explainCommands(a *compare.Analysis) (commands []string) {
	arguments := a.Head.Provenance[ArgumentsKey]
	if arguments == "" || a.Run == nil || a.Design != compare.Paired || !shellWords.MatchString(arguments) {
		return nil
	}
	remark := ""
	if strings.Contains(arguments, secret.Blank) {
		remark = " # put back what " + secret.Blank + " stands for: it may be secret"
	}
	for _, c := range byUrgency(a.Cases) {
		if c.Verdict == compare.Worse && c.Base != nil && c.Head != nil && len(commands) < mostHints {
			selection := ExplainSelection(report.Identity{Group: c.Group, Params: c.Params}, [2]string{c.Base.Source, c.Head.Source})
			commands = append(commands, oneLine("tare explain "+arguments+" "+ShellLine(selection...)+remark))
		}
	}
	return commands
}

// ExplainSelection is the flags that select just one case, given its full name on each side.
func ExplainSelection(id report.Identity, sources [2]string) []string {
	pattern := BenchPattern(sources[1])
	if sources[0] != sources[1] {
		pattern = BenchPattern(sources[0]) + "|" + pattern
	}
	path, _, _ := strings.Cut(id.Group, "@")
	words := []string{"--pkg", path, "--bench", pattern}
	for _, name := range []string{"cpu", "variant"} {
		if value := id.Params[name]; value != "" {
			words = append(words, "--"+name, value)
		}
	}
	return words
}

func (m *markdown) commands(lines []string) {
	text, ticks := m.quotable(strings.Join(lines, "\n"))
	m.printf("%ssh\n%s\n%[1]s\n", "``"+ticks, text)
}
