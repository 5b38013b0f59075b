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

// namesFigure reports a benchmark's name such as "read_throughput".
func namesFigure(benchmark string) bool {
	all := words(benchmark)
	// The benchmarks "BenchmarkScore" and "test_throughput" are timed like any other.
	isTest := len(all) > 0 && slices.Contains([]string{"benchmark", "bench", "bm", "test"}, all[0])
	if len(all) == 0 || isTest {
		return false
	}
	last := all[len(all)-1]
	return slices.Contains(figureNames, last) && (last != "score" || len(all) == 1)
}

// Meaning gives the unit and direction of a row's value in a column. unit is that of its Figure.
func (l *Layout) Meaning(c *Column, cells []string, benchmark, unit string) units.Meaning {
	meaning := interpret(benchmark, l.MetricTitle(c, cells), unit)
	if better := l.First(Better); better != nil && (c == l.primary || c.IsNumberedSample()) {
		if direction := better.direction(better.Cell(cells)); direction != "" {
			meaning.Direction = direction
			meaning.Guess = ""
		}
	}
	return meaning
}

// interpret goes by the names and the unit alone.
func interpret(benchmark, title, unit string) units.Meaning {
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
		if own.Direction != report.Lower && (own.Unit != "" || namesFigure(benchmark)) {
			own.Name = benchmark
			own.Guess = cmp.Or(own.Guess, report.Likely)
			return own
		}
	}
	return meaning
}
