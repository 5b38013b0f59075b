package columns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// MetricTitle says what a row's value in a column measures: its title, or the row's cell in a column of metrics.
func (l *Layout) MetricTitle(c *Column, cells []string) string {
	metric := l.First(Metric).Text(cells)
	switch {
	case metric != "" && (c == l.primary || c.IsNumberedSample()):
		return metric
	case c.IsNumberedSample():
		return "value"
	}
	return strings.TrimSpace(metric + " " + c.Title)
}

// figureNames are never the name of some work that was timed, as "index" or "hit" may be.
var figureNames = phrases("throughput bandwidth goodput speedup accuracy score")

// Meaning gives the unit and direction of a benchmark's metric. unit is that of its first Figure.
func Meaning(benchmark, title, unit string) units.Meaning {
	meaning := units.Interpret(title, "")
	if unit != "" {
		meaning = units.Interpret(title, unit)
	} else if strings.EqualFold(meaning.Unit, "min") {
		meaning = units.Interpret(title+" value", "") // the column was found to be a minimum
		meaning.Name, meaning.Unit = title, ""
	}
	// Under "name,value", a row may be named after what it measures.
	if meaning.Unit == "" && slices.Contains([]string{"value", "result"}, strings.ToLower(title)) {
		own := units.Interpret(benchmark, "")
		if own.Direction != report.Lower && (own.Unit != "" || slices.Contains(figureNames, strings.ToLower(benchmark))) {
			own.Name = benchmark
			own.Guess = cmp.Or(own.Guess, report.Likely)
			return own
		}
	}
	return meaning
}
