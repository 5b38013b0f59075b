package format

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isJMH(v jsontree.Value) bool { return v.Has("benchmark", "mode") }

func readJMH(s *resultSet, v jsontree.Value) {
	if len(s.cases) == 0 {
		s.record(report.ToolchainKey, v.Get("vmName").Text()+" "+v.Get("jdkVersion").Text())
		s.record(report.HarnessVersionKey, v.Get("jmhVersion").Text())
	}
	c := jmhCase(v.Get("benchmark").Text(), v.Get("mode").Text(), texts(v.Get("params")))
	c.Method.Name = threadsMethod(v.Get("threads").Int())
	main := v.Get("primaryMetric")
	if !main.Has("scoreUnit") {
		s.fail(report.ErrStructure, v.Line(), "%s has no primaryMetric with a scoreUnit", c.Source)
	}
	unit := main.Get("scoreUnit").Text()
	c.Metrics = append(make([]report.Metric, 0, 1+v.Get("secondaryMetrics").Len()), s.jmhMetric(primary(unit), main, v))
	for name, figures := range v.Get("secondaryMetrics").Members() {
		// Before 1.37 a profiler's metrics begin with a dot, and percentiles with the method's name.
		if _, after, dotted := strings.Cut(name, "·p"); dotted && isPercentile("p"+after) && strings.HasPrefix(name, c.Name+"·") {
			name = "p" + after
		}
		m := report.Metric{Name: strings.TrimPrefix(name, "·"), Unit: figures.Get("scoreUnit").Text(), Direction: report.None}
		// A faster benchmark allocates at a higher rate, so only the figure per operation is judged.
		if m.Unit == units.Bytes && m.Name == "gc.alloc.rate.norm" {
			m.Direction = report.Lower
		}
		c.Metrics = append(c.Metrics, s.jmhMetric(m, figures, v))
	}
	// JMH gives up on a benchmark at the first fork that throws, and reports the forks before that as a result.
	done := max(main.Get("rawData").Len(), main.Get("rawDataHistogram").Len())
	if forks := v.Get("forks").Int(); done > 0 && done < forks {
		c.Status = report.Failed
		c.Message = fmt.Sprintf("only %d of its %d forks have a result, as when the next one throws", done, forks)
	}
	s.keepWithSettings(v.Line(), c, jmhSettings(v))
}

// jmhSettings differ in a file that was joined from several runs.
func jmhSettings(v jsontree.Value) map[string]string {
	var arguments []string
	for argument := range v.Get("jvmArgs").Items() {
		arguments = append(arguments, argument.Text())
	}
	return map[string]string{
		"batchSize": v.Get("measurementBatchSize").Text(),
		"jdk":       strings.TrimSpace(v.Get("vmName").Text() + " " + v.Get("jdkVersion").Text()),
		"jvmArgs":   strings.Join(arguments, " "),
	}
}

func isPercentile(name string) bool { return strings.HasPrefix(name, "p0.") || name == "p1.00" }

// ownMode is the key of a benchmark's own parameter called "mode".
const ownMode = "@Param mode"

func jmhCase(benchmark, mode string, params map[string]string) report.Case {
	c := report.Case{Identity: report.Identity{Name: benchmark}, Source: benchmark}
	if dot := strings.LastIndex(benchmark, "."); dot > 0 && dot < len(benchmark)-1 {
		c.Group, c.Name = benchmark[:dot], benchmark[dot+1:]
	}
	if own, ok := params["mode"]; ok {
		params[ownMode] = own
	}
	c.Params = with(params, "mode", mode)
	return c
}

func (s *resultSet) jmhMetric(m report.Metric, figures, result jsontree.Value) report.Metric {
	line := figures.Line()
	if histograms := figures.Get("rawDataHistogram"); histograms.Len() > 0 {
		m.Samples = s.jmhHistograms(line, histograms)
	} else if forks := figures.Get("rawData"); forks.Len() > 0 {
		size := 0
		for fork := range forks.Items() {
			size += fork.Len()
		}
		if !s.within(line, limit.Samples, size) {
			return m
		}
		m.Samples.Value, m.Samples.Process = make([]float64, 0, size), make([]uint32, 0, size)
		for fork := range forks.Len() {
			for _, value := range s.values(line, forks.At(fork)) {
				m.Samples.Value, m.Samples.Process = append(m.Samples.Value, value), append(m.Samples.Process, uint32(fork+1))
			}
		}
	}
	if m.Samples.Len() == 0 {
		count := max(1, result.Get("forks").Int()) * result.Get("measurementIterations").Int()
		m.Samples, m.Summary = report.Samples{}, jmhSummary(s.number(line, figures.Get("score")), figures.Get("scoreError").Float(), count)
	}
	return m
}

// jmhSummary takes JMH's error, which is half of a 99.9% interval.
func jmhSummary(score, margin *float64, count int) *report.Summary {
	summary := &report.Summary{Mean: score, Count: count}
	if margin != nil && count > 2 {
		summary.Error = new(*margin / stats.StudentQuantile(0.001, float64(count-1)))
	}
	return summary
}

func (s *resultSet) jmhHistograms(line int, forks jsontree.Value) report.Samples {
	size := 0
	for fork := range forks.Items() {
		for iteration := range fork.Items() {
			size += iteration.Len()
		}
	}
	if !s.within(line, limit.Samples, size) {
		return report.Samples{}
	}
	column := func() []uint32 { return make([]uint32, 0, size) }
	all := report.Samples{Value: make([]float64, 0, size), Weight: column(), Process: column(), Batch: column()}
	for fork := range forks.Len() {
		for iteration := range forks.At(fork).Len() {
			pairs, ok := forks.At(fork).At(iteration).Pairs()
			for pair := range slices.Chunk(pairs, 2) {
				if value, count := pair[0], pair[1]; notFinite(value) || !(count >= 0 && count <= math.MaxUint32) || count != math.Trunc(count) {
					ok = false
				} else if count > 0 {
					all.Value, all.Weight = append(all.Value, value), append(all.Weight, uint32(count))
					all.Process, all.Batch = append(all.Process, uint32(fork+1)), append(all.Batch, uint32(iteration+1))
				}
			}
			if !ok {
				s.fail(report.ErrStructure, line, "the histogram of fork %d, iteration %d is not a list of [value, count]", fork+1, iteration+1)
			}
		}
	}
	return all
}

// threadsMethod names the method of a JMH run by its number of threads, which is its report.ThreadsTrait.
func threadsMethod(threads int) report.MethodName {
	switch {
	case threads > 1:
		return report.MethodName(fmt.Sprintf("%d threads", threads))
	case threads == 1:
		return "1 thread"
	}
	return ""
}
