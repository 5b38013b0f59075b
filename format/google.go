package format

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isGoogle(v jsontree.Value) bool {
	return v.Has("benchmarks") && (v.Get("context").Has("num_cpus") || v.Get("context").Has("date") || v.Get("benchmarks").At(0).Has("real_time"))
}

// googleKeys are the keys of a row that are no counters.
var googleKeys = strings.Fields(`name family_index per_family_instance_index run_name run_type repetitions repetition_index threads
	aggregate_name aggregate_unit iterations time_unit label error_occurred error_message skipped skip_message`)

// A googleCase holds a benchmark's repetitions, and its aggregates by name.
type googleCase struct {
	name       string
	line       int
	rows       []jsontree.Value
	aggregates map[string]jsontree.Value
}

func readGoogle(s *resultSet, v jsontree.Value) {
	context := v.Get("context")
	s.context.Runner = context.Get("host_name").Text()
	s.recordTime(context.Get("date").Text())
	s.record(report.HarnessVersionKey, context.Get("library_version").Text())
	executable := context.Get("executable").Text()
	s.record(report.ExecutableKey, executable[strings.LastIndexAny(executable, `/\`)+1:])
	s.record(report.LibraryBuildTypeKey, context.Get("library_build_type").Text())

	var order []*googleCase
	cases := map[[3]string]*googleCase{}
	for row := range s.objects(v, "benchmarks") {
		name, aggregate := googleName(row)
		if aggregate == "BigO" || aggregate == "RMS" {
			continue // a fit to several cases
		}
		// Two benchmarks may be registered under one name.
		key := [3]string{name, row.Get("family_index").Text(), row.Get("per_family_instance_index").Text()}
		c := cases[key]
		if c == nil {
			c = &googleCase{name: name, line: row.Line(), aggregates: map[string]jsontree.Value{}}
			cases[key], order = c, append(order, c)
			s.within(row.Line(), limit.Cases, len(order))
		}
		if aggregate == "" {
			c.rows = append(c.rows, row)
		} else {
			c.aggregates[aggregate] = row
		}
	}
	for _, c := range order {
		s.keep(c.line, s.googleCase(c))
	}
}

func googleName(row jsontree.Value) (name, aggregate string) {
	name = row.Get("name").Text()
	if row.Get("run_type").Text() != "iteration" {
		// Old files know an aggregate by its name alone.
		known := []string{"mean", "median", "stddev", "cv", "BigO", "RMS"}
		if at := strings.LastIndex(name, "_"); at > 0 && (row.Has("run_type") || slices.Contains(known, name[at+1:])) {
			name, aggregate = name[:at], name[at+1:]
		}
	}
	return cmp.Or(row.Get("run_name").Text(), name), cmp.Or(row.Get("aggregate_name").Text(), aggregate)
}

func (s *resultSet) googleCase(g *googleCase) report.Case {
	c := report.Case{Identity: report.Identity{Name: g.name}}
	for _, row := range g.rows {
		if row.Get("error_occurred").True() {
			c.Status, c.Message = report.Failed, row.Get("error_message").Text()
		} else if row.Get("skipped").True() && c.Status == "" {
			c.Status, c.Message = report.Skipped, row.Get("skip_message").Text()
		}
	}
	if c.Status != "" {
		return c
	}
	mean, median, deviation := g.aggregates["mean"], g.aggregates["median"], g.aggregates["stddev"]
	model := cmp.Or(median, mean)
	if len(g.rows) > 0 {
		model = g.rows[0]
	}
	unit := cmp.Or(model.Get("time_unit").Text(), "ns") + "/op"
	c.Metrics = []report.Metric{primary(unit)}
	keys := []string{"real_time"}
	for key, value := range model.Members() {
		if key != "real_time" && value.Kind == jsontree.Number && !slices.Contains(googleKeys, key) && s.within(g.line, limit.CaseWidth, len(keys)+1) {
			keys, c.Metrics = append(keys, key), append(c.Metrics, googleMetric(key, unit))
		}
	}
	for i, key := range keys {
		m := &c.Metrics[i]
		// The unit of time can change from row to row.
		value := func(row jsontree.Value) *float64 {
			x := s.number(row.Line(), row.Get(key))
			if own := row.Get("time_unit").Text() + "/op"; x != nil && m.Unit == unit && own != unit && row.Has("time_unit") {
				factor, ok := units.Factor(own, unit)
				if *x *= factor; !ok {
					s.fail(report.ErrStructure, row.Line(), "%q is not a unit of time", row.Get("time_unit").Text())
				}
			}
			return x
		}
		for _, row := range g.rows {
			if x := value(row); x != nil && i == 0 {
				m.Samples.Add(report.Sample{Value: *x, Iterations: iterations(row.Get("iterations").Int())})
			} else if x != nil {
				m.Samples.Add(report.Sample{Value: *x})
			} else {
				s.warn(report.LeftOut, row.Line(), "%s of %s is missing or not finite, and was left out", key, g.name)
			}
		}
		m.Summary = meanOf(value(mean), value(deviation), model.Get("repetitions").Int())
		m.Summary.Median = value(median)
	}
	return c
}

// ownClock matches the name of a benchmark that asks for real or manual time.
var ownClock = regexp.MustCompile(`/(real|manual)_time(/|$)`)

// spareCPUTime takes the CPU time of such a benchmark out of the gate. It is then that of the
// thread which launches the work or waits for it, or the sum over threads that share it.
func spareCPUTime(c *report.Case) {
	for i := range c.Metrics {
		if m := &c.Metrics[i]; m.Name == "cpu_time" && ownClock.MatchString(c.Name) {
			m.Direction = report.None
		}
	}
}

func googleMetric(key, timeUnit string) report.Metric {
	switch key {
	case "cpu_time":
		return report.Metric{Name: key, Unit: timeUnit, Direction: report.Lower}
	case "bytes_per_second":
		return report.Metric{Name: key, Unit: "B/s", Direction: report.Higher, ViewOf: "time"}
	case "items_per_second":
		return report.Metric{Name: key, Unit: "items/s", Direction: report.Higher, ViewOf: "time"}
	case "allocs_per_iter":
		return report.Metric{Name: key, Unit: units.Allocs, Direction: report.Lower}
	}
	return report.Metric{Name: key, Direction: report.None}
}
