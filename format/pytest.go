package format

import (
	"cmp"
	"math"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

func isPytest(v jsontree.Value) bool {
	return v.Has("machine_info") || v.Get("benchmarks").At(0).Has("stats", "name")
}

func readPytest(s *resultSet, v jsontree.Value) {
	machine, commit := v.Get("machine_info"), v.Get("commit_info")
	s.context.Runner = machine.Get("node").Text()
	s.context.CPU = cmp.Or(machine.Get("cpu", "brand_raw").Text(), machine.Get("cpu", "brand").Text())
	s.recordTime(v.Get("datetime").Text())
	s.record(report.ToolchainKey, machine.Get("python_implementation").Text()+" "+machine.Get("python_version").Text())
	s.record(report.HarnessVersionKey, v.Get("version").Text())
	if id := commit.Get("id").Text(); id != "unversioned" && id != "unknown" {
		s.record(report.CommitKey, id)
		s.record(report.BranchKey, commit.Get("branch").Text())
		s.record(report.DirtyKey, commit.Get("dirty").Text())
	}
	for b := range s.objects(v, "benchmarks") {
		name, stats, m := b.Get("name").Text(), b.Get("stats"), primary("s/op")
		m.Summary = s.pytestSummary(stats)
		if _, numbers := stats.Get("data").Numbers(); numbers {
			m.Samples.Value = s.values(stats.Line(), stats.Get("data"))
		} else if stats.Get("data").Kind != jsontree.Null {
			s.warn(report.Assumed, stats.Line(), "the data of %s is not all numbers, so its summary was used", name)
		}
		c := report.Case{Identity: report.Identity{Name: name}, Metrics: []report.Metric{m}}
		c.Group = strings.TrimSuffix(strings.TrimSuffix(b.Get("fullname").Text(), name), "::")
		for key, value := range b.Get("extra_info").Members() {
			c.Metrics = append(c.Metrics, aside(key, "", value.Float()))
		}
		s.keep(b.Line(), c)
	}
}

// pytestSummary rests on the median, since the mean of single calls follows the slowest few.
func (s *resultSet) pytestSummary(stats jsontree.Value) *report.Summary {
	summary := meanOf(s.number(stats.Line(), stats.Get("mean")), stats.Get("stddev").Float(), stats.Get("rounds").Int())
	summary.Median = s.number(stats.Line(), stats.Get("median"))
	if iqr := nonZero(stats.Get("iqr").Float()); iqr != nil && summary.Median != nil && summary.Count >= 10 {
		// Of a normal distribution, the quartiles are 1.349 SD apart, and the median's error is 1.253 times the mean's.
		summary.Mean, summary.Error = nil, new(1.253**iqr/1.349/math.Sqrt(float64(summary.Count)))
	}
	return summary
}
