package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

func isMitata(v jsontree.Value) bool {
	first := v.Get("benchmarks").At(0)
	return first.Has("alias", "runs") || first.Has("name", "group", "baseline", "warmup")
}

func readMitata(s *resultSet, v jsontree.Value) {
	context := v.Get("context")
	s.context.CPU = cmp.Or(context.Get("cpu", "name"), v.Get("cpu")).Text()
	runtime := cmp.Or(context.Get("runtime"), v.Get("runtime"))
	s.record(report.ToolchainKey, runtime.Text()+" "+context.Get("version").Text())
	s.recordMillis(context.Get("now"))
	for b := range s.objects(v, "benchmarks") {
		// Before version 1 a benchmark is its own run, and has its group's name.
		if !b.Has("runs") {
			id := report.Identity{Name: b.Get("name").Text()}
			if group := b.Get("group").Text(); !strings.HasPrefix(group, "$mitata_group") {
				id.Group = group
			}
			s.mitataRun(id, b)
		}
		for run := range s.objects(b, "runs") {
			id := report.Identity{Name: run.Get("name").Text()}
			if group := v.Get("layout").At(b.Get("group").Int()).Get("name"); group.Kind == jsontree.String {
				id.Group = group.Text()
			}
			for key, value := range run.Get("args").Members() {
				if !strings.Contains(b.Get("alias").Text(), "$"+key) {
					id.Params = with(id.Params, key, value.Text())
				}
			}
			s.mitataRun(id, run)
		}
	}
}

func (s *resultSet) mitataRun(id report.Identity, run jsontree.Value) {
	if thrown := run.Get("error"); thrown.Kind != jsontree.Null {
		message := cmp.Or(thrown.Get("message").Text(), thrown.Text())
		s.keep(run.Line(), report.Case{Identity: id, Status: report.Failed, Message: message})
		return
	}
	figures, m := run.Get("stats"), primary("ns/op")
	mean := s.number(run.Line(), figures.Get("avg"))
	// The samples are sorted, which would hide how they moved during the run, so only their summary is kept.
	if samples := s.values(run.Line(), figures.Get("samples")); len(samples) > 1 {
		m.Summary = meanOf(mean, new(stats.SD(samples)), len(samples))
	} else {
		m.Summary = &report.Summary{Mean: mean}
		low, high := figures.Get("min").Float(), figures.Get("p75").Float()
		if mean != nil && low != nil && high != nil {
			m.Summary.Error = new(mitataError(*mean, *low, *high))
		}
	}
	m.Summary.Median = figures.Get("p50").Float()
	tail := aside("p99", "ns/op", figures.Get("p99").Float())
	s.keep(run.Line(), report.Case{Identity: id, Metrics: []report.Metric{m, tail}})
}

// mitataError stands in for the error of a mean, where the samples' number and deviation are unknown.
// It takes the span of the mean and some quantiles as the width of an interval.
func mitataError(figures ...float64) float64 {
	return (slices.Max(figures) - slices.Min(figures)) / 2 / z95
}
