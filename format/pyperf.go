package format

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

func isPyperf(v jsontree.Value) bool {
	run := v.Get("benchmarks").At(0).Get("runs").At(0)
	return run.Get("values").Kind == jsontree.Array || run.Get("warmups").Kind == jsontree.Array ||
		run.Has("metadata", "samples")
}

func readPyperf(s *resultSet, v jsontree.Value) {
	// Before 1.0 the versions were counted.
	if version := v.Get("version").Text(); !slices.Contains([]string{"", "1.0", "6", "5", "4"}, version) {
		s.fail(report.ErrVersion, v.Line(), "pyperf's file version %.20s is not the 1.0 that tare knows", version)
	}
	// What all runs share is moved up to their benchmark, and what all benchmarks share to the suite.
	about := func(benchmark jsontree.Value, key string) jsontree.Value {
		return cmp.Or(benchmark.Get("runs").At(0).Get("metadata", key), benchmark.Get("metadata", key),
			benchmark.Get("common_metadata", key), v.Get("metadata", key))
	}
	first := func(key string) string { return about(v.Get("benchmarks").At(0), key).Text() }
	s.context.Runner, s.context.CPU = first("hostname"), first("cpu_model_name")
	s.recordTime(first("date"))
	s.record(report.ToolchainKey, first("python_implementation")+" "+first("python_version"))
	s.record(report.HarnessVersionKey, first("perf_version"))
	s.record(report.CommitKey, first("commit_id"))
	s.record(report.BranchKey, first("commit_branch"))

	for b := range s.objects(v, "benchmarks") {
		m := s.pyperfMetric(about(b, "unit").Text())
		var process uint32
		for run := range s.objects(b, "runs") {
			// A run that calibrates has only warm-ups.
			values := s.values(run.Line(), cmp.Or(run.Get("values"), run.Get("samples")))
			if len(values) > 0 {
				process++
			}
			for _, value := range values {
				m.Samples.Add(report.Sample{Value: value, Process: process})
			}
		}
		id := report.Identity{Name: about(b, "name").Text()}
		s.keep(b.Line(), report.Case{Identity: id, Metrics: []report.Metric{m}})
	}
}

func (s *resultSet) pyperfMetric(unit string) report.Metric {
	switch unit {
	case "", "second":
		return primary("s/op")
	case "byte":
		return report.Metric{Name: "memory", Unit: "B", Direction: report.Lower}
	case "integer":
		return s.guess("")
	}
	return s.guess(unit)
}
