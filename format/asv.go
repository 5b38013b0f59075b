package format

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

func isASV(v jsontree.Value) bool {
	return v.Has("commit_hash", "params") && (v.Has("result_columns") || v.Get("results").Kind == jsontree.Object)
}

// isASVList knows benchmarks.json, which describes the benchmarks and has no results.
func isASVList(v jsontree.Value) bool {
	return v.At(0).Has("param_names", "unit") || v.At(1).Has("param_names", "unit")
}

func refuseASVList(s *resultSet, _ jsontree.Value) {
	s.fail(ErrUnknown, 0, "it is asv's list of benchmarks; the results are beside it, in MACHINE/COMMIT-ENV.json")
}

func readASV(s *resultSet, v jsontree.Value) {
	if version := v.Get("version"); version.Int() > 2 {
		s.fail(report.ErrVersion, v.Line(), "asv's file version %s is newer than the 2 that tare knows", version.Text())
	}
	s.context.Runner, s.context.CPU = v.Get("params", "machine").Text(), v.Get("params", "cpu").Text()
	s.recordMillis(v.Get("date"))
	s.record(report.CommitKey, v.Get("commit_hash").Text())
	// This keeps the environments of one folder apart, and lets two of them be compared.
	s.record(report.ExecutableKey, v.Get("env_name").Text())
	var columns []string
	for title := range v.Get("result_columns").Items() {
		columns = append(columns, title.Text())
	}
	described := sync.OnceValue(s.asvUnits)
	for name, row := range v.Get("results").Members() {
		b := asvBenchmark{row, columns}
		s.asvCases(v.Line(), name, b, s.asvMetric(name, b, described))
	}
}

// An asvBenchmark has the results of all the combinations of a benchmark's parameters.
type asvBenchmark struct {
	row jsontree.Value
	// columns name the items of the row. Version 1 has none, and an object or the bare result for a row.
	columns []string
}

func (b asvBenchmark) column(title string) jsontree.Value {
	switch at := slices.Index(b.columns, title); {
	case at >= 0:
		return b.row.At(at)
	case b.row.Kind != jsontree.Object && title == "result":
		return b.row
	}
	return b.row.Get(title)
}

// figure is a column's entry for a combination. Version 1 has no list where there is only one.
func (b asvBenchmark) figure(title string, combination int) jsontree.Value {
	column := b.column(title)
	if column.Kind == jsontree.Array {
		return column.At(combination)
	}
	return column
}

func (b asvBenchmark) statistic(name string, combination int) jsontree.Value {
	return cmp.Or(b.figure("stats_"+name, combination), b.figure("stats", combination).Get(name))
}

func (s *resultSet) asvCases(line int, name string, b asvBenchmark, m report.Metric) {
	params, count := b.column("params"), 1
	for values := range params.Items() {
		if count *= values.Len(); !s.within(line, limit.Cases, count) {
			return
		}
	}
	// A benchmark that failed in every combination has no list.
	if results := b.column("result"); results.Kind == jsontree.Array && results.Len() != count {
		s.fail(report.ErrStructure, line, "%s has %d results for %d combinations of parameters",
			name, results.Len(), count)
	}
	dot := strings.LastIndex(name, ".")
	for i := 0; i < count && s.err == nil; i++ {
		var c report.Case
		c.Identity = report.Identity{Group: name[:max(dot, 0)], Name: name[dot+1:] + asvArguments(params, i)}
		switch result := b.figure("result", i); {
		case result.Kind == jsontree.Null:
			c.Status, c.Message = report.Failed, "asv says that it failed"
		case result.Kind == jsontree.Number && result.Float() == nil:
			c.Status, c.Message = report.Skipped, "asv skipped it"
		default:
			m.Summary = b.summary(s.number(line, result), i)
			m.Samples.Value = s.values(line, b.figure("samples", i))
			c.Metrics = []report.Metric{m}
		}
		s.keep(line, c)
	}
}

// asvArguments spells a combination as asv does. The parameters' names are not in the file, and the last varies first.
func asvArguments(params jsontree.Value, combination int) string {
	if params.Len() == 0 {
		return ""
	}
	arguments := make([]string, params.Len())
	for i := range slices.Backward(arguments) {
		values := params.At(i)
		arguments[i] = values.At(combination % values.Len()).Text()
		combination /= values.Len()
	}
	return "(" + strings.Join(arguments, ", ") + ")"
}

func (b asvBenchmark) summary(median *float64, combination int) *report.Summary {
	figure := func(name string) *float64 { return b.statistic(name, combination).Float() }
	summary := &report.Summary{Median: median, Count: b.statistic("repeat", combination).Int()}
	interval := b.statistic("ci_99", combination)
	low, high := cmp.Or(figure("ci_99_a"), interval.At(0).Float()), cmp.Or(figure("ci_99_b"), interval.At(1).Float())
	if low != nil && high != nil {
		const z99 = 2.575829
		summary.Error = new(math.Abs(*high-*low) / 2 / z99)
	}
	// Of a normal distribution, the quartiles are 1.349 SD apart.
	if q1, q3 := figure("q_25"), figure("q_75"); q1 != nil && q3 != nil && summary.Count > 1 {
		summary.SD = new(math.Abs(*q3-*q1) / 1.349)
	}
	return summary
}
