package format

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// isCriterionMessage knows a line of cargo criterion --message-format=json.
func isCriterionMessage(v jsontree.Value) bool { return v.Get("reason").Text() == "benchmark-complete" }

func readCriterionMessage(s *resultSet, v jsontree.Value) {
	m := s.criterionMetric(v.Line(), v.Get("unit").Text(), v.Get("iteration_count"), v.Get("measured_values"))
	c := report.Case{Identity: report.Identity{Name: v.Get("id").Text()}, Metrics: []report.Metric{m}}
	for throughput := range v.Get("throughput").Items() {
		if !s.within(v.Line(), limit.CaseWidth, len(c.Metrics)) {
			return
		}
		c.Metrics = appendRate(c.Metrics, throughput.Get("unit").Text(), throughput.Get("per_iteration").Float())
	}
	s.keep(v.Line(), c)
}

func (s *resultSet) criterionMetric(line int, unit string, sizes, totals jsontree.Value) report.Metric {
	m := primary(unit + "/op")
	counts, values := s.values(line, sizes), s.values(line, totals)
	if len(counts) != len(values) || slices.ContainsFunc(counts, func(n float64) bool { return n < 1 }) {
		s.fail(report.ErrStructure, line, "%d times do not go with %d iteration counts, each at least 1", len(values), len(counts))
		return m
	}
	for i, total := range values {
		m.Samples.Add(report.Sample{Value: total / counts[i], Iterations: iterations(counts[i])})
	}
	return m
}

// appendRate adds the throughput of an operation that handles amount things.
func appendRate(metrics []report.Metric, things string, amount *float64) []report.Metric {
	stats := metrics[0].Describe()
	if amount == nil || stats == nil || stats.Median <= 0 || metrics[0].Unit != "ns/op" {
		return metrics
	}
	unit := "elements/s"
	if strings.HasPrefix(strings.ToLower(things), "bytes") {
		unit = "B/s"
	} else if strings.EqualFold(things, "bits") {
		unit = "bits/s"
	}
	return append(metrics, rateOf(unit, new(*amount*1e9/stats.Median)))
}
