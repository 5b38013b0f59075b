package format

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/tare-bench/tare/internal/input/csvtable"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A dotNetTable is BenchmarkDotNet's summary, from its Markdown or its CSV.
type dotNetTable struct {
	*resultSet
	titles []string
	rows   []dotNetRow
	// class is the full name of the type, if something outside the table tells it.
	class string
	// settings are those of the job that all rows share.
	settings map[string]string
	// varying are the settings in which the rows differ.
	varying []string
	numbers csvtable.Table
	mark    byte
}

type dotNetRow struct {
	line  int
	cells []string
	// display is "Type.Method: job [parameters]", if the log has it.
	display string
}

var dotNetStatistics = strings.Fields("Mean Error StdErr StdDev Median Min Max Op/s")

// dotNetTitle splits a title such as "Mean [ns]".
func dotNetTitle(title string) (name, unit string) {
	name, unit, _ = strings.Cut(strings.TrimSuffix(title, "]"), " [")
	return name, unit
}

func (t *dotNetTable) column(name string) int {
	return slices.IndexFunc(t.titles, func(title string) bool {
		return title == name || strings.HasPrefix(title, name+" [")
	})
}

func (t *dotNetTable) read() {
	t.numbers = csvtable.Table{Fail: t.fail}
	t.mark = t.numbers.DecimalMark(func(yield func(int, string) bool) {
		for _, name := range dotNetStatistics {
			column := t.column(name)
			for _, row := range t.rows {
				if !yield(row.line, cell(row.cells, column)) {
					return
				}
			}
		}
	}, false)
	for _, title := range dotNetSettings {
		column := t.column(title)
		differs := func(row dotNetRow) bool { return cell(row.cells, column) != cell(t.rows[0].cells, column) }
		if slices.ContainsFunc(t.rows, differs) {
			t.varying = append(t.varying, title)
		}
	}
	for _, row := range t.rows {
		c := report.Case{Identity: t.identity(row)}
		c.Source = strings.TrimPrefix(c.Group+"."+c.Name, ".")
		if c.Metrics = t.metrics(row); c.Metrics == nil {
			c.Status, c.Message = report.Failed, "BenchmarkDotNet has no statistics for it"
		}
		t.keep(row.line, c)
	}
}

// figure reads a cell, and says if it has a number.
func (t *dotNetTable) figure(row dotNetRow, name string) (f figure, unit string, ok bool) {
	column := t.column(name)
	text := cell(row.cells, column)
	if text == "-" {
		return figure{}, "", true
	}
	value, unit := t.numbers.Value(row.line, strings.Trim(text, "?"), t.mark)
	if value == nil {
		return figure{}, "", false
	}
	_, titleUnit := dotNetTitle(t.titles[column])
	number, _, _ := csvtable.Split(text)
	_, decimals, _ := strings.Cut(number, string(t.mark))
	return figure{*value, rounding("." + decimals)}, plainTimeUnit(cmp.Or(unit, titleUnit)), true
}

// metrics returns nil for a benchmark that failed.
func (t *dotNetTable) metrics(row dotNetRow) []report.Metric {
	mean, unit, ok := t.figure(row, "Mean")
	if !ok {
		return nil
	}
	if canonical, _ := units.Canonical(unit); canonical != units.Time {
		t.fail(report.ErrStructure, row.line,
			"BenchmarkDotNet's mean has no unit of time; let its SummaryStyle print units")
	}
	time := primary(unit + "/op")
	times := map[string]*figure{}
	for _, name := range []string{"Error", "StdErr", "StdDev", "Median"} {
		if f, own, ok := t.figure(row, name); ok {
			times[name] = new(t.convert(row.line, f, cmp.Or(own, unit)+"/op", time.Unit))
		}
	}
	time.Summary = mean.asMean(dotNetSpread(times["Error"], times["StdErr"], times["StdDev"]))
	if median := times["Median"]; median != nil {
		time.Summary.Median = &median.value
	}
	return append([]report.Metric{time}, t.memory(row)...)
}

// dotNetSpread takes the columns that a table has of these three. The margin is half of a 99.9% interval.
func dotNetSpread(margin, standardError, deviation *figure) *report.Summary {
	switch {
	case margin != nil && deviation != nil:
		// Their ratio depends on the number of iterations alone. This is the least that their rounding allows.
		const fewest, most = 3, 1000
		ratio := (margin.value + margin.step()/2) / max(0, deviation.value-deviation.step()/2)
		count := fewest + sort.Search(most-fewest, func(i int) bool {
			n := float64(fewest + i)
			return stats.StudentQuantile(0.001, n-1)/math.Sqrt(n) <= ratio*1.001
		})
		return meanOf(nil, &deviation.value, count)
	case standardError != nil:
		return &report.Summary{Error: &standardError.value}
	case deviation != nil:
		return &report.Summary{SD: &deviation.value, Error: &deviation.value}
	case margin != nil:
		return &report.Summary{Error: new(margin.value / stats.StudentQuantile(0.001, math.MaxInt16))}
	}
	return &report.Summary{}
}

func (t *dotNetTable) memory(row dotNetRow) (metrics []report.Metric) {
	if size, unit, ok := t.figure(row, cmp.Or(cell(t.titles, t.column("Allocated Memory/Op")), "Allocated")); ok {
		m := aside(units.Name(units.Bytes), units.Bytes, &size.value)
		m.Direction = report.Lower
		// Its kilobyte has 1024 bytes.
		if power := slices.Index([]string{"KB", "MB", "GB", "TB"}, unit) + 1; power > 0 {
			size = size.times(math.Pow(1024, float64(power)))
			m.Summary.Error = &size.rounding
		}
		if unit != "" || size.value == 0 {
			metrics = append(metrics, m)
		}
	}
	for _, generation := range []string{"0", "1", "2"} {
		for _, title := range []string{"Gen" + generation, "Gen " + generation} {
			if collections, _, ok := t.figure(row, title); ok {
				metrics = append(metrics, aside("Gen"+generation+"Collects", "Count", &collections.value))
			}
		}
	}
	return metrics
}
