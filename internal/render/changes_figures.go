package render

import (
	"fmt"
	"strings"

	"github.com/tare-bench/tare/history"
	"github.com/tare-bench/tare/internal/units"
)

// A series keeps the unit of its source, such as a column's "ms" or "widgets". No figure of it goes without one.

// scalable returns the unit in which Figure knows a series' values, and the factor that converts to it.
func scalable(unit string) (string, float64) {
	if strings.EqualFold(unit, "Hz") {
		return unit, 1
	}
	return units.Canonical(unit)
}

// SeriesFigure writes a value of a series with its unit, which may be a user's text.
func SeriesFigure(key history.Key, value float64) string {
	if key.Ratio {
		return fmt.Sprintf("×%.3f", value)
	}
	unit, factor := scalable(key.Unit)
	return withUnit(Figure(value*factor, unit), key.Unit)
}

// SeriesScale is the size and the suffix of the unit in which SeriesFigure writes a value that is no ratio.
func SeriesScale(key history.Key, value float64) (size float64, suffix string) {
	unit, factor := scalable(key.Unit)
	size, suffix = Scale(value*factor, unit)
	// A bare multiple, such as "M", does not say of what.
	if key.Unit != "" && !strings.Contains(suffix, " ") {
		suffix += " " + key.Unit
	}
	return size / factor, suffix
}

// SeriesLevels writes two levels, with more digits if they would look the same.
func SeriesLevels(key history.Key, before, after float64) (string, string) {
	if a, b := SeriesFigure(key, before), SeriesFigure(key, after); a != b || before == after {
		return a, b
	}
	exact := func(value float64) string {
		if key.Ratio {
			return fmt.Sprintf("×%.6g", value)
		}
		return withUnit(fmt.Sprintf("%.10g", value), key.Unit)
	}
	return exact(before), exact(after)
}

// SeriesChange writes the change between two levels, or their difference if it has no percentage.
func SeriesChange(key history.Key, change *float64, before, after float64) string {
	switch {
	case change == nil && after > before:
		return "+" + SeriesFigure(key, after-before)
	case change == nil:
		return SeriesFigure(key, after-before)
	case before < 0:
		return percent(*change)
	case Change(*change) == "0.0%" && *change != 0:
		return fmt.Sprintf("%+.1g%%", 100**change)
	}
	return Change(*change)
}
