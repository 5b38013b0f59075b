package units

import (
	"fmt"

	"github.com/tare-bench/tare/report"
)

// DirectionSetting is the line, for the top of tare.toml, that says that more of a metric is better.
func DirectionSetting(metric string) string { return directionLine(metric, report.Higher) }

func directionLine(metric string, direction report.Direction) string {
	return fmt.Sprintf("metric.%q.direction = %q", metric, direction)
}

// AssumedNote says that a direction was guessed, and how to confirm or change it.
func AssumedNote(metric string, direction report.Direction) report.Note {
	return report.Assumed.Notef("nothing says which way %q is better, and %s was assumed; "+
		"a line at the top of tare.toml can set it: %s", metric, direction, directionLine(metric, direction))
}
