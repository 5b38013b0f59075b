package columns

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/report"
)

var (
	failureWords = phrases("fail failed failure error errored timeout timed_out crash crashed oom cancelled")
	skipWords    = phrases("skip skipped")
	yesWords     = phrases("true yes y 1")
	noWords      = phrases("false no n 0")

	directionWords = map[string]report.Direction{
		"higher": report.Higher, "bigger": report.Higher, "larger": report.Higher, "more": report.Higher,
		"lower": report.Lower, "smaller": report.Lower, "less": report.Lower,
	}
)

// watchOutcome takes a cell of the survey. A "direction" may as well be upload or download.
func (c *Column) watchOutcome(cell string) {
	switch {
	case c.titled == Status:
		c.hasFailures = c.hasFailures || c.saysFailed(cell) || saysSkipped(cell)
	case c.titled == Better && cell != "":
		c.hasNoDirection = c.hasNoDirection || c.direction(cell) == ""
	}
}

// Failed reports a row of a run that failed. The time until it did so is no measurement.
func (l *Layout) Failed(cells []string) bool {
	status := l.First(Status)
	return status != nil && status.saysFailed(status.Cell(cells))
}

func saysSkipped(cell string) bool { return slices.Contains(skipWords, strings.ToLower(cell)) }

// saysFailed reports a cell of a Status column such as "FAILED".
func (c *Column) saysFailed(cell string) bool {
	word := strings.ReplaceAll(strings.ToLower(cell), "_", " ")
	// "result" may be what a benchmark computed, and false is then as good as true.
	isFlag := slices.Contains([]string{"success", "succeeded", "passed", "ok"}, c.phrase)
	return slices.Contains(failureWords, word) || isFlag && slices.Contains(noWords, word)
}

// direction reads a cell of a Better column: "higher", or "true" under "higher_is_better". Any other gives "".
func (c *Column) direction(cell string) report.Direction {
	said := words(cell)
	if len(said) == 0 {
		return ""
	}
	asked, isQuestion := directionWords[c.words[0]]
	switch {
	case isQuestion && slices.Contains(yesWords, said[0]):
		return asked
	case isQuestion && slices.Contains(noWords, said[0]) && asked == report.Higher:
		return report.Lower
	case isQuestion && slices.Contains(noWords, said[0]):
		return report.Higher
	}
	return directionWords[said[0]]
}
