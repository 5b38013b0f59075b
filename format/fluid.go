package format

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isFluid(v jsontree.Value) bool { return v.Has("benchmarkName") || v.Has("suiteName") }

func readFluid(s *resultSet, v jsontree.Value) { s.fluidNode(nil, v) }

func (s *resultSet) fluidNode(suites []string, node jsontree.Value) {
	if !node.Has("benchmarkName") {
		if name := node.Get("suiteName").Text(); name != "" {
			suites = append(slices.Clip(suites), name)
		}
		for child := range s.objects(node, "contents") {
			s.fluidNode(suites, child)
		}
		return
	}
	c := fluidCase(strings.Join(suites, " / "), node)
	if data := node.Get("data"); data.Kind == jsontree.Object {
		c.Status, c.Message = report.Failed, data.Get("error").Text()
		s.keep(node.Line(), c)
		return
	}
	figures := map[string]*float64{}
	for measurement := range s.objects(node, "data") {
		name, unit := measurement.Get("name").Text(), measurement.Get("units").Text()
		figures[name] = s.number(measurement.Line(), measurement.Get("value"))
		m := aside(name, unit, figures[name])
		// How far a result can be trusted is not itself a result.
		if measurement.Get("significance").Text() != "Diagnostic" && !strings.HasSuffix(name, "Margin of Error") && name != "Standard Deviation" {
			m.Direction = cmp.Or(fluidDirections[measurement.Get("type").Text()], report.None)
		}
		if name == "Period" && len(c.Metrics) == 0 {
			m.Name = "time"
		}
		c.Metrics = append(c.Metrics, m)
		s.within(node.Line(), limit.CaseWidth, len(c.Metrics))
	}
	if len(c.Metrics) > 0 {
		fluidSpread(c.Metrics[0].Summary, figures["Relative Margin of Error"], figures["Margin of Error"], cmp.Or(figures["Batch Count"], figures["Samples"]))
	}
	s.keep(node.Line(), c)
}

var (
	fluidDirections = map[string]report.Direction{"SmallerIsBetter": report.Lower, "LargerIsBetter": report.Higher}
	fluidTags       = regexp.MustCompile(`@(Benchmark|Measurement|Perspective|Diagnostic|OwnCorrectness|ExecutionTime|MemoryUsage)\b ?`)
)

func fluidCase(suite string, node jsontree.Value) report.Case {
	title := node.Get("benchmarkName").Text()
	name, _, _ := strings.Cut(fluidTags.ReplaceAllString(title, ""), ":ff-cat:")
	c := report.Case{Identity: report.Identity{Group: suite, Name: cmp.Or(strings.TrimSpace(name), title)}, Source: title}
	for _, tag := range []string{"Perspective", "Diagnostic"} {
		if strings.Contains(title, "@"+tag) {
			c.Tags = append(c.Tags, strings.ToLower(tag))
		}
	}
	if _, category, ok := strings.Cut(title, ":ff-cat: @"); ok && strings.TrimSpace(category) != "" {
		c.Tags = append(c.Tags, strings.TrimSpace(category))
	}
	// One title often names a duration and a memory benchmark.
	if strings.Contains(title, "@MemoryUsage") {
		c.Params = map[string]string{"type": "memory"}
	}
	return c
}

// fluidSpread undoes a margin of error, which is half of a 95% interval.
func fluidSpread(summary *report.Summary, percent, margin, count *float64) {
	if percent != nil && margin == nil && summary.Mean != nil {
		margin = new(*percent / 100 * math.Abs(*summary.Mean))
	}
	if margin != nil && count != nil && *count >= 2 && *count < 1e12 {
		summary.Count, summary.Error = int(*count), new(*margin/stats.StudentQuantile(0.05, math.Floor(*count)-1))
		summary.SD = new(*summary.Error * math.Sqrt(*count))
	}
}

// isOldFluid knows the files, one for each suite, of releases before 0.53.
func isOldFluid(v jsontree.Value) bool { return v.Has("suiteName", "benchmarks") }

func readOldFluid(s *resultSet, v jsontree.Value) {
	for b := range s.objects(v, "benchmarks") {
		c, data := fluidCase(v.Get("suiteName").Text(), b), b.Get("customData")
		if data.Has("Period (ns/op)") {
			// The absolute margin says ns, but is in seconds.
			m := primary(units.Time)
			m.Summary = &report.Summary{Mean: s.number(data.Line(), data.Get("Period (ns/op)"))}
			fluidSpread(m.Summary, data.Get("Relative Margin of Error").Float(), nil, data.Get("Batch Count").Float())
			c.Metrics = append(c.Metrics, m)
		} else if data.Has("Heap Used Avg") {
			m := report.Metric{Name: "Mean Usage", Unit: "bytes", Direction: report.Lower}
			m.Summary = meanOf(s.number(data.Line(), data.Get("Heap Used Avg")), data.Get("Heap Used StdDev").Float(), data.Get("Iterations").Int())
			c.Metrics = append(c.Metrics, m)
		}
		for name, value := range data.Members() {
			if name != "Period (ns/op)" && name != "Heap Used Avg" && name != "Margin of Error (ns)" && value.Float() != nil {
				c.Metrics = append(c.Metrics, aside(name, "", value.Float()))
			}
		}
		s.keep(b.Line(), c)
	}
}
