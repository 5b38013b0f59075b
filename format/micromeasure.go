package format

import (
	"cmp"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

func isMicromeasure(v jsontree.Value) bool {
	return v.Has("hostname", "timestamp", "results") || v.Get("results").At(0).Has("ns_per_op")
}

// micromeasureContext reads what both kinds of document have.
func (s *resultSet) micromeasureContext(v jsontree.Value) {
	if version := v.Get("schema_version"); v.Has("schema_version") && version.Kind != jsontree.Number {
		s.fail(report.ErrStructure, v.Line(), "its schema_version is not a number")
	} else if v.Has("schema_version") && version.Text() != "1" {
		s.fail(report.ErrVersion, v.Line(), "micromeasure's schema version %s is not the 1 that tare knows", version.Text())
	}
	context := v.Get("context")
	s.strict = true
	s.context = report.Context{
		Suite: v.Get("suite").Text(), Runner: cmp.Or(strings.TrimSpace(context.Get("runner_id").Text()), v.Get("hostname").Text(), report.UnknownRunner),
		Environment: texts(context.Get("environment")), Provenance: texts(context.Get("provenance")),
	}
	s.recordTime(v.Get("timestamp").Text())
	for ours, theirs := range map[report.Key]string{
		report.CommitKey:    v.Get("git_commit").Text(),
		report.DirtyKey:     s.context.Provenance.Get("dirty_worktree"),
		report.ToolchainKey: s.context.Provenance.Get("rust_toolchain"),
	} {
		if _, supplied := s.context.Provenance[string(ours)]; !supplied {
			s.record(ours, theirs)
		}
	}
}

func readMicromeasure(s *resultSet, v jsontree.Value) {
	s.micromeasureContext(v)
	for result := range s.objects(v, "results") {
		c := report.Case{Identity: micromeasureIdentity(result), Metrics: []report.Metric{s.micromeasureTime(result)}}
		rate := rateOf(cmp.Or(result.Get("throughput", "unit").Text(), "ops")+"/s",
			cmp.Or(nonZero(result.Get("median_throughput_per_sec").Float()), nonZero(result.Get("throughput_per_sec").Float())))
		rate.Samples.Value = s.values(result.Line(), result.Get("sample_throughput_per_sec"))
		c.Metrics = append(append(c.Metrics, rate), s.micromeasureCustom(result)...)
		for _, counter := range micromeasureCounters {
			if result.Get("has_" + counter[1]).True() {
				c.Metrics = append(c.Metrics, aside(counter[0], counter[0]+"/op", result.Get(counter[0]+"_per_op").Float()))
			}
		}
		for worker := range s.objects(result, "worker_summaries") {
			m := s.micromeasureTime(worker)
			m.Name, m.Direction = worker.Get("name").Text()+" time", report.None
			c.Metrics = append(c.Metrics, m)
			s.within(worker.Line(), limit.CaseWidth, len(c.Metrics))
			for counter := range s.objects(worker, "counters") {
				name := counter.Get("name").Text()
				c.Metrics = append(c.Metrics, aside(worker.Get("name").Text()+" "+name, name+"/op", counter.Get("per_op").Float()))
				s.within(counter.Line(), limit.CaseWidth, len(c.Metrics))
			}
		}
		s.keep(result.Line(), c)
	}
}

// micromeasureCounters pairs each counter with the flag that tells 0 from "not measured".
var micromeasureCounters = [][2]string{
	{"cycles", "cycles"}, {"instructions", "instructions"}, {"cache_references", "cache_references"}, {"cache_misses", "cache_misses"},
	{"l1i_misses", "l1i_misses"}, {"branches", "branches"}, {"branch_misses", "branch_misses"},
	{"frontend_stall_cycles", "stalled_cycles_frontend"}, {"backend_stall_cycles", "stalled_cycles_backend"},
}

// micromeasureIdentity has a parameter for each setting that is not the default.
func micromeasureIdentity(result jsontree.Value) report.Identity {
	id := report.Identity{Group: result.Get("group").Text(), Name: result.Get("name").Text(), Params: texts(result.Get("metadata"))}
	set := func(key, value, usual string) {
		if own, taken := id.Params[key]; taken {
			id.Params["metadata."+key] = own
			delete(id.Params, key)
		}
		if value != "" && value != usual {
			id.Params = with(id.Params, key, value)
		}
	}
	for _, setting := range [][2]string{
		{"kind", "standard"}, {"measurement_domain", "cpu"}, {"pmu_scope", "calling_thread"}, {"energy_scope", "none"}, {"memory_bandwidth_scope", "none"},
	} {
		set(setting[0], result.Get(setting[0]).Text(), setting[1])
	}
	set("throughput", strings.TrimSpace(result.Get("throughput", "amount_per_operation").Text()+" "+result.Get("throughput", "unit").Text()), "1 ops")
	return id
}

func (s *resultSet) micromeasureTime(stats jsontree.Value) report.Metric {
	m := primary(units.Time)
	m.Samples.Value = s.values(stats.Line(), stats.Get("sample_latency_ns_per_op"))
	mean := s.number(stats.Line(), stats.Get("ns_per_op"))
	var deviation *float64
	if cv := stats.Get("cv_percent").Float(); cv != nil && mean != nil {
		deviation = new(*cv / 100 * *mean)
	}
	m.Summary = meanOf(mean, deviation, stats.Get("samples").Int())
	m.Summary.Median = stats.Get("median_ns_per_op").Float()
	return m
}

func (s *resultSet) micromeasureCustom(result jsontree.Value) (metrics []report.Metric) {
	index := map[[2]string]int{}
	metric := func(v jsontree.Value) *report.Metric {
		key := [2]string{strings.TrimPrefix(v.Get("section").Text()+"/"+v.Get("name").Text(), "/"), v.Get("unit").Text()}
		if _, ok := index[key]; !ok {
			index[key], metrics = len(metrics), append(metrics, report.Metric{Name: key[0], Unit: key[1], Direction: report.None})
			s.within(v.Line(), limit.CaseWidth, len(metrics))
		}
		return &metrics[index[key]]
	}
	for v := range s.objects(result, "metrics") {
		metric(v).Summary = &report.Summary{Median: v.Get("median").Float(), Mean: v.Get("mean").Float(), Count: v.Get("samples").Int()}
	}
	for sample := range s.objects(result, "sample_metrics") {
		for v := range s.objects(sample, "metrics") {
			if value := v.Get("value").Float(); value != nil {
				metric(v).Samples.Add(report.Sample{Value: *value})
			}
		}
	}
	return metrics
}

func isMicromeasureSeries(v jsontree.Value) bool {
	return v.Has("document_type", "schema_version") || v.Get("document_type").Text() == "micromeasure-series"
}

var seriesDirections = map[string]report.Direction{"lower": report.Lower, "higher": report.Higher, "informational": report.None}

func readMicromeasureSeries(s *resultSet, v jsontree.Value) {
	if kind := v.Get("document_type").Text(); kind != "micromeasure-series" {
		s.fail(ErrUnknown, v.Line(), "its document_type %q is not one that tare knows", kind)
	}
	s.micromeasureContext(v)
	s.require(v, "schema_version", "timestamp", "suite")
	s.require(v.Get("context"), "runner_id")
	if s.context.Invalid = s.invalidity(v); s.context.Invalid != "" && v.Get("results").Len() == 0 {
		s.fail(report.ErrStructure, v.Line(), "it is marked as invalid: %s", s.context.Invalid)
	}
	for result := range s.objects(v, "results") {
		s.require(result, "group", "name", "measurement", "unit", "direction")
		kind := result.Get("measurement").Text()
		m := primary(result.Get("unit").Text())
		if m.Name != "time" {
			m.Name = kind
		}
		if m.Direction = seriesDirections[result.Get("direction").Text()]; m.Direction == "" {
			s.fail(report.ErrStructure, result.Line(), "the direction %q is not lower, higher or informational", result.Get("direction").Text())
		}
		c := report.Case{Identity: report.Identity{Group: result.Get("group").Text(), Name: result.Get("name").Text()}}
		// A change of unit within a dimension is converted, and so leaves the identity alone.
		c.Params = with(texts(result.Get("dimensions")), "measurement", kind)
		if unit, _ := units.Canonical(m.Unit); unit != units.Time {
			c.Params["unit"] = unit
		}
		if usual := map[bool]report.Direction{true: report.Higher, false: report.Lower}[kind == "throughput"]; m.Direction != usual {
			c.Params["direction"] = result.Get("direction").Text()
		}
		m.Samples.Value = s.values(result.Line(), result.Get("samples"))
		if c.Message = s.invalidity(result); c.Message != "" {
			c.Status = report.Failed
		} else if c.Metrics = []report.Metric{m}; m.Samples.Len() == 0 {
			s.fail(report.ErrStructure, result.Line(), "%s is marked as valid, but has no samples", c.Name)
		}
		s.keep(result.Line(), c)
	}
}

func (s *resultSet) require(object jsontree.Value, keys ...string) {
	for _, key := range keys {
		if strings.TrimSpace(object.Get(key).Text()) == "" {
			s.fail(report.ErrStructure, object.Line(), "%q is missing or blank", key)
		}
	}
}

// invalidity returns the reason why a report or result is marked as invalid.
func (s *resultSet) invalidity(v jsontree.Value) string {
	switch validity := v.Get("validity"); validity.Get("status").Text() {
	case "valid":
	case "invalid":
		s.require(validity, "reason")
		return validity.Get("reason").Text()
	default:
		s.fail(report.ErrStructure, v.Line(), `its validity needs the status "valid" or "invalid"`)
	}
	return ""
}
