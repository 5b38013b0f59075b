package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/report"
)

func isHyperfine(v jsontree.Value) bool {
	first := v.Get("results").At(0)
	return first.Has("command") && slices.ContainsFunc([]string{"mean", "times", "measurements"}, func(key string) bool { return first.Has(key) }) || v.Has("schema_version", "primary_metric")
}

func readHyperfine(s *resultSet, v jsontree.Value) {
	if version := v.Get("schema_version"); version.Int() > 2 {
		s.fail(report.ErrVersion, v.Line(), "hyperfine's schema version %s is newer than the 2 that tare knows", version.Text())
	}
	s.recordTime(v.Get("metadata", "start_time").Text())
	s.record(report.HarnessVersionKey, v.Get("metadata", "hyperfine_version").Text())
	for result := range s.objects(v, "results") {
		command := result.Get("command").Text()
		c := report.Case{Identity: report.Identity{Name: cmp.Or(result.Get("name").Text(), command)}, Source: command}
		for key, value := range result.Get("parameters").Members() {
			c.Params = with(c.Params, key, cmp.Or(value.Get("value"), value).Text())
		}
		var statuses exitStatuses
		if result.Has("measurements") || result.Has("summary") {
			c.Metrics = s.hyperfine2(result, v.Get("primary_metric").Text(), &statuses)
		} else {
			c.Metrics = s.hyperfine1(result, &statuses)
		}
		statuses.apply(&c)
		s.keepWithSettings(result.Line(), c, map[string]string{"command": command})
	}
}

// exitStatuses gathers how the runs of a command ended. With --ignore-failure, hyperfine keeps them all.
type exitStatuses struct {
	succeeded, mixed bool
	// other is the last status that was not 0.
	other string
}

const bySignal = "unknown (a signal)"

func (e *exitStatuses) add(status jsontree.Value) {
	text := cmp.Or(status.Text(), bySignal)
	if text == "0" {
		e.succeeded = true
		return
	}
	e.mixed = e.mixed || e.other != "" && e.other != text
	e.other = text
}

// apply tells a crash, which looks fast, from a command that always ends so, as diff does with 1.
// That status is a parameter, since a command that ends with another one has done other work.
func (e *exitStatuses) apply(c *report.Case) {
	// A shell gives 126 and 127 for a command that it cannot run, and more for a signal. Rust panics with 101.
	const firstOfShell, rustPanic = 126, 101
	status, err := strconv.Atoi(e.other)
	switch {
	case e.other == "":
	case e.succeeded || e.mixed || err != nil || status < 0 || status >= firstOfShell || status == rustPanic:
		c.Status, c.Message = report.Failed, "a run ended with status "+e.other
	default:
		c.Params = with(c.Params, report.ExitStatusParam, e.other)
	}
}

// eachItsOwnProcess makes samples of values that each came from a new process.
func eachItsOwnProcess(values []float64) (samples report.Samples) {
	for i, value := range values {
		samples.Add(report.Sample{Value: value, Process: uint32(i + 1)})
	}
	return samples
}

func (s *resultSet) hyperfine1(result jsontree.Value, statuses *exitStatuses) []report.Metric {
	m, line := primary("s/op"), result.Line()
	m.Samples = eachItsOwnProcess(s.values(line, result.Get("times")))
	m.Summary = meanOf(s.number(line, result.Get("mean")), result.Get("stddev").Float(), result.Get("exit_codes").Len())
	m.Summary.Median = result.Get("median").Float()
	for status := range result.Get("exit_codes").Items() {
		statuses.add(status)
	}
	// hyperfine 1 reports the peak of all its children so far, so this is not judged.
	memory := report.Metric{Name: "memory_peak_resident", Unit: "B", Direction: report.None, Samples: eachItsOwnProcess(s.values(line, result.Get("memory_usage_byte")))}
	user, system := aside("time_user", "s/op", s.number(line, result.Get("user"))), aside("time_system", "s/op", s.number(line, result.Get("system")))
	return []report.Metric{m, user, system, memory}
}

// hyperfineJudges leaves CPU time out unless that is the chosen metric. Work that is spread over threads takes more of it.
func hyperfineJudges(metric string, chosen bool) bool {
	return chosen || metric == "memory_peak_resident" || metric == "instructions"
}

func (s *resultSet) hyperfine2(result jsontree.Value, chosen string, statuses *exitStatuses) []report.Metric {
	metrics, index := []report.Metric{primary("s/op")}, map[string]int{"time_wall_clock": 0}
	metric := func(name string, figures jsontree.Value) *report.Metric {
		if _, ok := index[name]; !ok {
			index[name], metrics = len(metrics), append(metrics, report.Metric{Name: name, Direction: report.None})
			s.within(result.Line(), limit.CaseWidth, len(metrics))
		}
		m := &metrics[index[name]]
		if unit := figures.Get("unit").Text(); unit == "byte" {
			m.Unit = "B"
		} else if strings.HasPrefix(name, "time_") {
			m.Unit = strings.Replace(cmp.Or(unit, "s"), "second", "s", 1) + "/op"
		}
		if hyperfineJudges(name, name == chosen) {
			m.Direction = report.Lower
		}
		return m
	}
	var process uint32
	for run := range s.objects(result, "measurements") {
		process++
		for name, figures := range run.Members() {
			if name == "exit_code" {
				statuses.add(figures)
			} else if value := s.number(run.Line(), figures.Get("value")); value != nil {
				metric(name, figures).Samples.Add(report.Sample{Value: *value, Process: process})
			}
		}
	}
	for name, figures := range result.Get("summary").Members() {
		m := metric(name, figures)
		m.Summary = meanOf(figures.Get("mean").Float(), figures.Get("stddev").Float(), figures.Get("count").Int())
		m.Summary.Median = figures.Get("median").Float()
	}
	return metrics
}
