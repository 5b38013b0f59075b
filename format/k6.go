package format

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/report"
)

// isK6 knows the data of handleSummary, --summary-export, and the machine-readable summary.
func isK6(v jsontree.Value) bool {
	return v.Has("root_group", "metrics") || v.Get("metrics").Has("iterations", "iteration_duration") ||
		v.Get("metrics").Has("http_reqs", "http_req_duration") || v.Get("metrics", "http_req_duration").Has("values") ||
		v.Get("metrics", "http_req_duration").Has("med") || v.Get("results", "metrics").At(0).Has("contains", "values")
}

var (
	// k6Times are the built-in trends of time, since --summary-export does not say what a metric holds.
	k6Times = regexp.MustCompile(`^(http_req_\w+|(iteration|group|grpc_req|ws_session|browser_http_req)_duration|` +
		`ws_connecting|ws_ping|browser_web_vital_(fcp|fid|inp|lcp|ttfb))$`)
	// k6Phases are parts of http_req_duration, or come before it.
	k6Phases = regexp.MustCompile(`^http_req_(blocked|connecting|tls_handshaking|sending|waiting|receiving)$`)
	// k6Load describes the load that was applied, and not how it was borne.
	k6Load  = regexp.MustCompile(`^(vus|vus_max|(browser_)?data_(sent|received))$`)
	k6Rates = map[string]string{"http_reqs": "requests/s", "iterations": "iterations/s"}
)

func readK6(s *resultSet, v jsontree.Value) {
	s.recordTime(v.Get("metadata", "generated_at").Text())
	s.record(report.HarnessVersionKey, v.Get("metadata", "k6_version").Text())
	metrics := k6Metrics(v)
	counts := k6Counts(metrics)
	var cases []report.Case
	var shown []report.Metric
	for _, m := range metrics {
		for key, value := range m.values.Members() {
			if value.Kind == jsontree.String {
				s.fail(report.ErrStructure, m.values.Line(), "%q of %s is text, where k6 writes a number", key, m.name)
			}
		}
		c := report.Case{Identity: report.Identity{Name: m.name}}
		switch {
		// A threshold is the author's word that a part matters by itself.
		case k6Phases.MatchString(m.name) && m.about.Get("thresholds").Len() == 0:
			shown = append(shown, aside(m.name, "ms/op", cmp.Or(m.value("med"), m.value("avg"))))
			continue
		case k6Load.MatchString(m.base):
			shown = append(shown, aside(m.name, "", cmp.Or(m.value("count"), m.value("max"))))
			continue
		case m.values.Has("passes") || m.values.Has("matches"):
			c.Metrics = m.share()
		case m.values.Has("value"):
			c.Metrics = []report.Metric{m.custom("")}
			c.Metrics[0].Summary = &report.Summary{Mean: m.value("value")}
		case m.about.Get("type").Text() == "counter" || m.values.Has("count", "rate"):
			c.Metrics = m.counter(counts["iterations"], v.Get("config", "duration").Float())
		default:
			c.Metrics = m.trend(counts[m.name])
		}
		if c.Metrics == nil {
			c.Status, c.Message = report.Skipped, "k6 has no sample of it"
		}
		for rule, outcome := range m.about.Get("thresholds").Members() {
			// --summary-export says true of a threshold that was crossed.
			if outcome.True() || outcome.Has("ok") && !outcome.Get("ok").True() {
				c.Notes.Addf(report.Suspect, "it crossed its threshold in k6, %s", rule)
			}
		}
		cases = append(cases, c)
	}
	for _, c := range cases {
		if c.Status == "" {
			c.Metrics, shown = append(c.Metrics, shown...), nil
		}
		s.keep(v.Line(), c)
	}
}

// k6Metrics lists a summary's metrics by name, with the duration of requests first. k6 writes them in any order.
func k6Metrics(v jsontree.Value) (metrics []k6Metric) {
	add := func(name string, about jsontree.Value) {
		base, _, _ := strings.Cut(name, "{")
		metrics = append(metrics, k6Metric{name, base, about, cmp.Or(about.Get("values"), about)})
	}
	for name, about := range v.Get("metrics").Members() {
		add(name, about)
	}
	for about := range v.Get("results", "metrics").Items() {
		add(about.Get("name").Text(), about)
	}
	for about := range v.Get("results", "checks", "metrics").Items() {
		if about.Get("name").Text() == "checks_succeeded" {
			add("checks", about)
		}
	}
	key := func(m k6Metric) string { return strings.TrimPrefix(m.name, "http_req_duration") }
	slices.SortFunc(metrics, func(a, b k6Metric) int { return cmp.Compare(key(a), key(b)) })
	return metrics
}

// k6Counts has the number of samples of each metric, where the summary tells it. A trend mostly lacks its own.
func k6Counts(metrics []k6Metric) map[string]int {
	counts := map[string]int{}
	for _, m := range metrics {
		counts[m.name] = m.values.Get("count").Int()
		if m.name == "http_req_failed" {
			failed, total := m.matches()
			counts["http_reqs{expected_response:true}"] = total - failed
		}
	}
	for _, m := range metrics {
		tags := m.name[len(m.base):]
		if strings.HasPrefix(m.base, "http_req_") {
			counts[m.name] = cmp.Or(counts[m.name], counts["http_reqs"+tags])
		} else if m.base == "iteration_duration" {
			counts[m.name] = cmp.Or(counts[m.name], counts["iterations"+tags])
		}
	}
	return counts
}
