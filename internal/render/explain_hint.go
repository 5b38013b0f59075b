package render

import (
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

const explainLead = "To see which functions account for it:"

// explainCommand is the tare explain command for a case. It is empty if the case cannot be explained.
func (d *digest) explainCommand(c *compare.Case) string {
	// Only Go benchmarks can.
	if d.Run == nil || d.Design != compare.Paired || c.Base == nil || c.Head == nil || c.Params[report.HarnessParam] != "" {
		return ""
	}
	selection := cmdline.Selection(c.Group, c.Params, c.Base.Source, c.Head.Source)
	words := cmdline.Explain(d.Head.Provenance.Get(report.ArgumentsKey), selection)
	if words == nil {
		return ""
	}
	return explainLine(words)
}

// explainLine is a command, with a remark if it cannot be run as it stands.
func explainLine(words []string) string {
	line := cmdline.Line(words...)
	if strings.Contains(line, secret.Blank) {
		line += " # put back what " + secret.Blank + " stands for: it may be secret"
	}
	return oneLine(line)
}

// explainCommands has a command for each of the first cases that got worse.
func (d *digest) explainCommands() (commands []string) {
	for _, e := range d.entries {
		if e.Verdict != compare.Worse || len(commands) == mostNamed {
			continue
		}
		if command := d.explainCommand(e.Case); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}
