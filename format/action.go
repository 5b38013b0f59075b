package format

import (
	"math"
	"regexp"
	"strconv"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// isActionCustom knows an item of github-action-benchmark's custom JSON.
func isActionCustom(v jsontree.Value) bool { return v.Has("name", "value") }

var actionRange = regexp.MustCompile(`^\s*(?:±|\+/-|\+-)?\s*(\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)\s*(\S*)\s*$`)

func readActionCustom(s *resultSet, v jsontree.Value) {
	m := s.guessNamed(v.Get("name").Text(), v.Get("unit").Text())
	m.Summary = actionSummary(v, m.Unit, s.number(v.Line(), v.Get("value")))
	s.keep(v.Line(), report.Case{Identity: report.Identity{Name: v.Get("name").Text()}, Metrics: []report.Metric{m}})
}

// actionSummary reads an item's range, which is free text. "± x" and "x%" are taken as a 95% interval.
func actionSummary(item jsontree.Value, unit string, value *float64) *report.Summary {
	summary := &report.Summary{Mean: value}
	if match := actionRange.FindStringSubmatch(item.Get("range").Text()); match != nil && value != nil {
		margin, _ := strconv.ParseFloat(match[1], 64)
		factor, ok := units.Convert(match[2], unit)
		switch match[2] {
		case "":
			factor, ok = 1, true
		case "%":
			factor, ok = math.Abs(*value)/100, true
		}
		if margin *= factor; ok && margin > 0 && !notFinite(margin) {
			summary.Error = new(margin / z95)
		}
	}
	return summary
}
