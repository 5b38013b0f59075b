package format

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// isBMF knows Bencher Metric Format: names, then measures, then a value.
func isBMF(v jsontree.Value) bool {
	return v.Kind == jsontree.Object && v.At(0).Kind == jsontree.Object && v.At(0).At(0).Has("value")
}

func readBMF(s *resultSet, v jsontree.Value) {
	for name, measures := range v.Members() {
		c := report.Case{Identity: report.Identity{Name: name}}
		for measure, figures := range measures.Members() {
			if !figures.Has("value") {
				s.fail(report.ErrStructure, measures.Line(), "%s of %s has no value", measure, name)
			}
			m := secondary("", measure)
			m.Name = measure
			if unit := map[string]string{"latency": units.Time, "throughput": units.Rate}[measure]; unit != "" {
				m = primary(unit)
			}
			m.Summary = &report.Summary{Mean: s.number(figures.Line(), figures.Get("value"))}
			// The format does not say what the bounds are. Those that enclose the value are taken as an interval.
			low, high := figures.Get("lower_value").Float(), figures.Get("upper_value").Float()
			if value := m.Summary.Mean; value != nil && low != nil && high != nil && *low <= *value && *value <= *high && *low < *high {
				m.Summary.Error = new((*high - *low) / 2 / z95)
			}
			c.Metrics = append(c.Metrics, m)
		}
		rank := map[string]int{units.Time: -2, units.Rate: -1}
		slices.SortStableFunc(c.Metrics, func(a, b report.Metric) int { return rank[a.Unit] - rank[b.Unit] })
		if len(c.Metrics) > 0 && c.Metrics[0].Direction == report.None {
			meaning := units.Interpret("", c.Metrics[0].Unit)
			c.Metrics[0].Direction, c.Metrics[0].Guess = meaning.Direction, meaning.Guess
		}
		s.keep(cmp.Or(measures.Line(), v.Line()), c)
	}
}

type bmfValue struct {
	Value float64  `json:"value"`
	Lower *float64 `json:"lower_value,omitempty"`
	Upper *float64 `json:"upper_value,omitempty"`
}

// bmf writes each median, between the least and the greatest sample.
func (w *writer) bmf() error {
	document := map[string]map[string]bmfValue{}
	for c := range w.measured {
		name := fullName(c.Identity)
		for n := 2; document[name] != nil; n++ {
			name = fullName(c.Identity) + "#" + strconv.Itoa(n)
		}
		measures := map[string]bmfValue{}
		for i, m := range c.Metrics {
			key := m.Name
			if unit, factor := units.Canonical(m.Unit); i == 0 && unit == units.Time {
				key, m = "latency", units.Scaled(m, factor)
			} else if unit == units.Rate && (i == 0 || key == "throughput") {
				key, m = "throughput", units.Scaled(m, factor)
			} else if key == "throughput" || key == "latency" || key == units.Name(m.Unit) {
				key = cmp.Or(m.Unit, key) // Bencher's own two have fixed units
			}
			if i == 0 && key != "latency" && key != "throughput" {
				w.checkDirection(c, key)
			}
			stats := m.Describe()
			if stats == nil {
				continue
			}
			value := bmfValue{Value: stats.Median}
			if m.Samples.Len() > 1 {
				value.Lower, value.Upper = new(slices.Min(m.Samples.Value)), new(slices.Max(m.Samples.Value))
			} else if m.Summary != nil && m.Summary.Error != nil {
				value.Lower, value.Upper = new(value.Value-z95**m.Summary.Error), new(value.Value+z95**m.Summary.Error)
			}
			measures[key] = value
		}
		document[name] = measures
	}
	encoder := json.NewEncoder(w.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(document)
}
