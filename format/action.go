package format

import (
	"math"
	"regexp"
	"strconv"

	"github.com/tare-bench/tare/internal/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// isActionCustom knows an item of github-action-benchmark's custom JSON.
func isActionCustom(v jsontree.Value) bool { return v.Has("name", "value") }

var actionRange = regexp.MustCompile(`^\s*(?:±|\+/-|\+-)?\s*(\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)\s*(\S*)\s*$`)

func readActionCustom(s *sheet, v jsontree.Value) {
	m := s.guess(v.Get("unit").Text())
	m.Summary = &report.Summary{Mean: s.number(v.Line(), v.Get("value"))}
	// A range is free text. "± x" and "x%" are taken as a 95% interval.
	if match := actionRange.FindStringSubmatch(v.Get("range").Text()); match != nil && m.Summary.Mean != nil {
		margin, _ := strconv.ParseFloat(match[1], 64)
		factor, ok := units.Convert(match[2], m.Unit)
		switch match[2] {
		case "":
			factor, ok = 1, true
		case "%":
			factor, ok = math.Abs(*m.Summary.Mean)/100, true
		}
		if margin *= factor; ok && margin > 0 && !notFinite(margin) {
			m.Summary.Error = new(margin / z95)
		}
	}
	s.add(v.Line(), report.Case{Identity: report.Identity{Name: v.Get("name").Text()}, Metrics: []report.Metric{m}})
}
