package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

// criterionCSV is Criterion's raw.csv, which has a row for each sample.
var criterionCSV = csvDialect{
	key: "iteration_count",
	headers: [][]string{
		{"group", "function", "value", "sample_measured_value", "unit", "iteration_count"},
		{"group", "function", "value", "sample_time_nanos", "iteration_count"},
	},
	read: readCriterionCSV,
}

func readCriterionCSV(t *harnessCSV) {
	column := "sample_measured_value"
	if !slices.Contains(t.Titles, column) {
		column = "sample_time_nanos"
	}
	var order []string
	firstRows := map[string]csvRow{}
	metrics := map[string]*printedMetric{}
	for row := range t.rows(t.Comma == ';', column) {
		parts := []string{row.text("group"), row.text("function"), row.text("value")}
		name := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
		unit := cmp.Or(row.text("unit"), "ns") + "/op"
		if metrics[name] == nil && t.within(row.line, limit.Cases, len(order)+1) {
			row.cells = slices.Clone(row.cells)
			firstRows[name] = row
			metrics[name] = &printedMetric{Metric: primary(unit)}
			order = append(order, name)
		}
		total, count := row.number(column), row.count("iteration_count")
		if total == nil || count < 1 || t.err != nil {
			t.fail(report.ErrStructure, row.line, "the row lacks its measured value or its count of iterations")
			return
		}
		each := t.convert(row.line, figure{value: *total / float64(count)}, unit, metrics[name].Unit)
		t.addSample(row.line, metrics[name], each, report.Sample{Iterations: iterations(count)})
	}
	for _, name := range order {
		row := firstRows[name]
		all := []report.Metric{metrics[name].Metric}
		all = appendRate(all, row.text("throughput_type"), row.number("throughput_num"))
		t.keep(row.line, report.Case{Identity: report.Identity{Name: name}, Metrics: all})
	}
}
