package format

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isDotNet(v jsontree.Value) bool {
	return v.Has("HostEnvironmentInfo") || v.Get("Benchmarks").At(0).Has("Statistics")
}

// generatedJob matches the name that a job gets if it has none, which need not stay the same.
var generatedJob = regexp.MustCompile(`^Job-[A-Z]{6}\b`)

func readDotNet(s *resultSet, v jsontree.Value) {
	host := v.Get("HostEnvironmentInfo")
	if s.context.CPU = host.Get("ProcessorName").Text(); s.context.CPU == "Unknown processor" {
		s.context.CPU = ""
	}
	s.record(report.ToolchainKey, host.Get("RuntimeVersion").Text())
	s.record(report.HarnessVersionKey, host.Get("BenchmarkDotNetVersion").Text())
	for b := range s.objects(v, "Benchmarks") {
		c := report.Case{Identity: dotNetIdentity(b), Source: b.Get("FullName").Text()}
		if stats := b.Get("Statistics"); stats.Kind == jsontree.Null {
			c.Status, c.Message = report.Failed, "BenchmarkDotNet has no statistics for it"
		} else if s.within(b.Line(), limit.CaseWidth, b.Get("Metrics").Len()) {
			c.Metrics = append([]report.Metric{s.dotNetTime(stats, b.Get("Measurements"))}, dotNetExtras(b)...)
		}
		// Generic and nested types can share the name in "Type".
		s.keepWithSettings(b.Line(), c, map[string]string{"case": b.Get("FullName").Text()})
	}
}

func dotNetIdentity(b jsontree.Value) report.Identity {
	id := report.Identity{Group: strings.Trim(b.Get("Namespace").Text()+"."+b.Get("Type").Text(), ".")}
	// FullName has the arguments in full, where Parameters cuts the long ones.
	name, ok := strings.CutPrefix(b.Get("FullName").Text(), id.Group+".")
	if id.Name = name; !ok {
		id.Name = cmp.Or(b.Get("Method").Text(), name)
	}
	if parameters := b.Get("Parameters").Text(); parameters != "" && !strings.Contains(id.Name, "(") {
		id.Name += "(" + parameters + ")"
	}
	// DisplayInfo is "Type.Title: job [parameters]".
	display := b.Get("DisplayInfo").Text()
	_, job, found := strings.Cut(display, b.Get("MethodTitle").Text()+": ")
	if job, _, _ = strings.Cut(job, " ["); found && job != "DefaultJob" {
		id.Params = map[string]string{"job": generatedJob.ReplaceAllString(job, "Job")}
	}
	return id
}

func (s *resultSet) dotNetTime(stats, measurements jsontree.Value) report.Metric {
	m := primary(units.Time)
	m.Summary = meanOf(stats.Get("Mean").Float(), stats.Get("StandardDeviation").Float(), stats.Get("N").Int())
	m.Summary.Median = stats.Get("Median").Float()
	// Only the measurements tell one launch from another.
	for row := range measurements.Items() {
		total, operations := row.Get("Nanoseconds").Float(), row.Get("Operations").Int()
		if stage := row.Get("IterationMode").Text() + row.Get("IterationStage").Text(); (stage == "WorkloadResult" || stage == "Result") && total != nil && operations > 0 {
			m.Samples.Add(report.Sample{Value: *total / float64(operations), Iterations: iterations(operations), Process: uint32(row.Get("LaunchIndex").Int())})
		}
	}
	if values := s.values(stats.Line(), stats.Get("OriginalValues")); len(values) == m.Samples.Len() {
		m.Samples.Value = values
	} else if len(values) > 0 {
		m.Samples = report.Samples{Value: values}
	}
	return m
}

func dotNetExtras(b jsontree.Value) []report.Metric {
	memory := aside(units.Name(units.Bytes), units.Bytes, b.Get("Memory", "BytesAllocatedPerOperation").Float())
	memory.Direction = report.Lower
	extras := []report.Metric{memory}
	for metric := range b.Get("Metrics").Items() {
		if id := metric.Get("Descriptor", "Id").Text(); id != "Allocated Memory" && id != "" {
			extras = append(extras, aside(id, metric.Get("Descriptor", "Unit").Text(), metric.Get("Value").Float()))
		}
	}
	return extras
}
