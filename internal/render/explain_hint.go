package render

import (
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

const (
	explainLead = "To see which functions account for it:"
	// mostHints keeps a run with many regressions from ending in a page of commands.
	mostHints = 5
)

// explainCommands has a command for each of the first cases that got worse.
func explainCommands(a *compare.Analysis) (commands []string) {
	if a.Run == nil || a.Design != compare.Paired {
		return nil
	}
	for _, c := range byUrgency(a.Cases) {
		if c.Verdict != compare.Worse || c.Base == nil || c.Head == nil || len(commands) == mostHints {
			continue
		}
		if c.Params[report.HarnessParam] != "" {
			continue // only Go benchmarks can be explained
		}
		selection := cmdline.Selection(c.Group, c.Params, c.Base.Source, c.Head.Source)
		if words := cmdline.Explain(a.Head.Provenance.Get(report.ArgumentsKey), selection); words != nil {
			commands = append(commands, explainLine(words))
		}
	}
	return commands
}

// explainLine is a tare explain command, with a remark if it cannot be run as it stands.
func explainLine(words []string) string {
	line := cmdline.Line(words...)
	if strings.Contains(line, secret.Blank) {
		line += " # put back what " + secret.Blank + " stands for: it may be secret"
	}
	return oneLine(line)
}

func (m *markdown) commands(lines []string) {
	text, ticks := m.quotable(strings.Join(lines, "\n"))
	m.printf("%ssh\n%s\n%[1]s\n", "``"+ticks, text)
}
