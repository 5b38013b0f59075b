package format

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

// isTinybench knows an item of bench.results, bench.tasks or bench.table(), or a result with its name added.
func isTinybench(item jsontree.Value) bool {
	result := cmp.Or(item.Get("result"), item)
	// JSON.stringify makes an empty object of an Error, and version 2 has nothing else in such a result.
	thrown := result.Get("error").Kind == jsontree.Object && result.Get("error").Len() == 0
	bare := result.Len() == 1 || result.Len() == 2 && result.Has("name")
	return isTinybenchResult(result) || result.Has("hz", "period", "mean", "sem") || thrown && bare ||
		result.Has("runtime", "runtimeVersion") && (result.Has("error") || result.Has("state")) ||
		hasTaskName(item) && isTinybenchRow(texts(item))
}

func hasTaskName(item jsontree.Value) bool { return item.Has("Task name") || item.Has("Task Name") }

// isTinybenchResult knows the figures of one task from version 3 on, which Vitest's writeResult saves alone.
func isTinybenchResult(v jsontree.Value) bool {
	return v.Has("period") && v.Get("latency").Has("mean", "sem")
}

func readTinybench(s *resultSet, item jsontree.Value) {
	if hasTaskName(item) {
		s.keep(item.Line(), s.tinybenchRow(item.Line(), texts(item)))
		return
	}
	result := cmp.Or(item.Get("result"), item)
	c := report.Case{Identity: report.Identity{Name: item.Get("name").Text()}}
	if c.Name == "" {
		c.Name = "task " + strconv.Itoa(len(s.cases)+1)
		if item.Has("name") || len(s.cases) == 0 {
			s.warn(report.Assumed, item.Line(), "tinybench's results without names are matched by their order; "+
				"save bench.tasks.map(({name, result}) => ({name, result}))")
		}
	}
	s.record(report.ToolchainKey, result.Get("runtime").Text()+" "+result.Get("runtimeVersion").Text())
	switch state := result.Get("state").Text(); {
	case result.Get("error").Kind != jsontree.Null:
		c.Status = report.Failed
		c.Message = cmp.Or(result.Get("error", "message").Text(), "it threw")
	case result.Get("aborted").True():
		c.Status, c.Message = report.Skipped, "it was aborted"
	case state != "" && state != "completed":
		c.Status, c.Message = report.Skipped, "its state is "+state
	default:
		c.Metrics = s.tinybenchMetrics(result)
	}
	s.keep(item.Line(), c)
}

func readTinybenchResult(s *resultSet, v jsontree.Value) {
	name := v.Get("name").Text()
	if name == "" {
		name = strings.TrimSuffix(strings.TrimSuffix(filepath.Base(s.path), ".gz"), ".json")
		s.warn(report.Assumed, v.Line(), "the result has no name, so it goes by its file's: %q", name)
	}
	s.keep(v.Line(), report.Case{Identity: report.Identity{Name: name}, Metrics: s.tinybenchMetrics(v)})
}

// tinybenchMetrics reads a task's result, as tinybench or Vitest has it.
// Its samples are sorted, which would hide how they moved during the run, so only their summary is kept.
func (s *resultSet) tinybenchMetrics(result jsontree.Value) []report.Metric {
	times := cmp.Or(result.Get("latency"), result)
	count := max(times.Get("sampleCount").Int(), times.Get("df").Int()+1)
	// The mean is what gets compared: the median moves in steps of the clock, and can be 0.
	m := primary("ms/op")
	m.Summary = meanOf(s.number(result.Line(), times.Get("mean")), times.Get("sd").Float(), count)
	m.Summary.Median = cmp.Or(times.Get("median").Float(), times.Get("p50").Float())
	// From version 3 on, the throughput is the mean of the calls' rates, which can move against their time.
	rate := result.Get("hz").Float()
	if mean := nonZero(m.Summary.Mean); mean != nil && result.Has("latency") {
		rate = new(1e3 / *mean)
	}
	return []report.Metric{m, rateOf("ops/s", rate), aside("p99", "ms/op", times.Get("p99").Float())}
}
