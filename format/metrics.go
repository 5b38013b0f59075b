package format

import (
	"math"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// primary describes the main metric of a case, in a unit that the harness fixes. One that is no rate is a cost.
func primary(unit string) report.Metric {
	m := report.Metric{Name: units.Name(unit), Unit: unit, Direction: report.Lower}
	if unit == units.Time {
		return m
	}
	switch canonical, _ := units.Canonical(unit); {
	case canonical == units.Time:
		m.Name = "time"
	case canonical == units.Rate:
		m.Name, m.Direction = "throughput", report.Higher
	case unit == "":
		m.Name = "value"
	case units.Direction(unit) == report.Higher:
		m.Direction = report.Higher
	}
	return m
}

// guess is primary for a unit that is free text. The metric's Guess says if that does not tell the direction.
func (s *resultSet) guess(unit string) report.Metric {
	return s.guessTitled("", unit)
}

// guessTitled is guess for a figure that also has a title, such as that of its column.
func (s *resultSet) guessTitled(title, unit string) report.Metric {
	m := primary(unit)
	if title != "" || unit != units.Time {
		meaning := units.Interpret(title, unit)
		m.Direction, m.Guess = meaning.Direction, meaning.Guess
	}
	return m
}

// guessNamed is guess for a format in which a result's name may be that of a benchmark, or of what was measured.
func (s *resultSet) guessNamed(name, unit string) report.Metric {
	m := primary(unit)
	m.Direction, m.Guess = units.DirectionOfResult(name, unit)
	return m
}

// secondary describes a further metric whose name or unit is free text. Only a time, a size or a rate is judged.
func secondary(name, unit string) report.Metric {
	meaning := units.Interpret(name, unit).Secondary()
	return report.Metric{Name: name, Unit: unit, Direction: meaning.Direction, Guess: meaning.Guess}
}

// aside is a figure that is kept and shown, but not judged.
func aside(name, unit string, value *float64) report.Metric {
	return report.Metric{Name: name, Unit: unit, Direction: report.None, Summary: &report.Summary{Mean: value}}
}

// rateOf is a rate that is computed from the case's time.
func rateOf(unit string, value *float64) report.Metric {
	return report.Metric{Name: "throughput", Unit: unit, Direction: report.Higher, ViewOf: "time", Summary: &report.Summary{Mean: value}}
}

// meanOf summarises count samples by their mean and standard deviation.
func meanOf(mean, sd *float64, count int) *report.Summary {
	s := &report.Summary{Mean: mean, Count: count}
	if sd != nil && count > 1 {
		s.SD, s.Error = sd, new(*sd/math.Sqrt(float64(count)))
	}
	return s
}

func hasFigures(m report.Metric) bool {
	return m.Samples.Len() > 0 || m.Summary != nil && (m.Summary.Median != nil || m.Summary.Mean != nil)
}

// tidyMetrics converts times and rates, unless their author has declared them, and makes the names unique.
func (s *resultSet) tidyMetrics(metrics []report.Metric, declared bool) {
	taken := map[string]int{}
	for i := range metrics {
		m := &metrics[i]
		if taken[m.Name]++; taken[m.Name] > 1 {
			m.Name += "#" + strconv.Itoa(taken[m.Name])
		}
		if m.Samples.Len() > 0 {
			m.Summary = nil
		}
		// Only a primary metric's bare "ms" is known to be per operation.
		if s.options.KeepUnits || declared || i > 0 && (m.Name == m.Unit || !strings.Contains(m.Unit, "/")) {
			continue
		}
		// Go's usual units need no parsing, and a large file has them tens of thousands of times.
		if m.Unit == units.Time || m.Unit == units.Bytes || m.Unit == units.Allocs {
			continue
		}
		unit, factor := units.Canonical(m.Unit)
		// The samples are the reader's own, and may be too many to copy.
		samples := m.Samples
		for k := 0; factor != 1 && k < samples.Len(); k++ {
			samples.Value[k] *= factor
		}
		m.Samples = report.Samples{}
		*m = units.Scaled(*m, factor)
		m.Unit, m.Samples = unit, samples
	}
}

// iterations returns 0, for "unknown", if a count does not fit.
func iterations[T int | float64](count T) uint32 {
	if float64(count) > math.MaxUint32 {
		return 0
	}
	return uint32(count)
}
