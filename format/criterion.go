package format

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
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

// isCriterionSample knows a file of Criterion's folders by its name and its neighbours.
func isCriterionSample(path string) bool {
	return filepath.Base(path) == "sample.json" && slices.ContainsFunc([]string{"benchmark.json", "estimates.json"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(path), name))
		return err == nil
	})
}

func isCriterionByproduct(path string) bool {
	return slices.Contains([]string{"benchmark.json", "estimates.json", "tukey.json", "raw.csv"}, filepath.Base(path)) ||
		slices.Contains([]string{".html", ".svg"}, filepath.Ext(path))
}

// chooseBaseline keeps the samples of one of the runs that Criterion stores side by side.
func chooseBaseline(samples []string, name string) ([]string, error) {
	byName := map[string][]string{}
	for _, path := range samples {
		run := filepath.Base(filepath.Dir(path))
		byName[run] = append(byName[run], path)
	}
	if name == "" && len(byName) == 1 {
		return slices.Sorted(slices.Values(samples)), nil
	}
	if name = cmp.Or(name, "new"); len(byName[name]) == 0 {
		return nil, fmt.Errorf("it has no Criterion baseline %q, but %q; name one as FOLDER@NAME", name, slices.Sorted(maps.Keys(byName)))
	}
	return slices.Sorted(slices.Values(byName[name])), nil
}

func (r *reader) readCriterion(samples []string) error {
	s := (&file{options: r.ReadOptions}).newResultSet("criterion-dir")
	for _, path := range samples {
		dir := filepath.Dir(path)
		// Criterion before 0.2.4 wrote no benchmark.json.
		c := report.Case{Identity: report.Identity{Name: filepath.Base(filepath.Dir(dir))}}
		var about jsontree.Value
		if _, err := os.Stat(filepath.Join(dir, "benchmark.json")); err == nil {
			if about, err = r.readJSON(s, filepath.Join(dir, "benchmark.json")); err != nil {
				return err
			}
			parts := []string{about.Get("group_id").Text(), about.Get("function_id").Text(), about.Get("value_str").Text()}
			c.Name = cmp.Or(about.Get("full_id").Text(), strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/"))
		}
		v, err := r.readJSON(s, path)
		if err != nil {
			return err
		}
		sizes, totals := v.Get("iters"), v.Get("times")
		if v.Kind == jsontree.Array {
			sizes, totals = v.At(0), v.At(1)
		}
		c.Metrics = []report.Metric{s.criterionMetric(0, "ns", sizes, totals)}
		for things, amount := range about.Get("throughput").Members() {
			c.Metrics = appendRate(c.Metrics, things, amount.Float())
		}
		if s.keep(0, c); s.err != nil {
			return s.err
		}
	}
	r.parts, r.notes = append(r.parts, s.report()), append(r.notes, s.warnings()...)
	return s.err
}

// readJSON reads and cites a file that is one JSON value.
func (r *reader) readJSON(s *resultSet, path string) (v jsontree.Value, err error) {
	f, err := os.Open(path)
	if err != nil {
		return v, ioFault(path, err)
	}
	defer func() { _ = f.Close() }()
	s.path = path
	digest, err := s.withText(f, func(in *textin.Scanner) {
		var err error
		if v, err = jsontree.NewParser(in, r.tally).Value(); err != nil {
			s.fail(report.ErrSyntax, in.Line(), "%w", err)
		}
		for len(in.Peek(1)) > 0 {
			in.Skip(len(in.Peek(1)))
		}
	})
	r.inputs = append(r.inputs, report.Input{Path: path, Format: s.format, SHA256: digest})
	return v, err
}
