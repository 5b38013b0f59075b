package format

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/jsontree"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A k6Metric is one of k6's metrics, or the part of one that has some tags.
type k6Metric struct {
	// name has the tags, and base has not.
	name, base string
	about      jsontree.Value
	values     jsontree.Value
}

func (m k6Metric) value(key string) *float64 { return m.values.Get(key).Float() }

// custom describes a script's own metric. A threshold says which way is better, and otherwise its name may.
func (m k6Metric) custom(unit string) report.Metric {
	metric := report.Metric{Name: m.base, Unit: unit, Direction: report.None}
	var rules string
	for rule := range m.about.Get("thresholds").Members() {
		rules += rule
	}
	switch below, above := strings.Contains(rules, "<"), strings.Contains(rules, ">"); {
	case below && !above:
		metric.Direction = report.Lower
	case above && !below:
		metric.Direction = report.Higher
	default:
		// Scripts count all sorts of things, so a name that says nothing is only shown.
		if meaning := units.Interpret(m.base, "count"); meaning.Guess != report.Doubtful {
			metric.Direction, metric.Guess = meaning.Direction, meaning.Guess
		}
	}
	return metric
}

// matches counts the samples that were true. Of http_req_failed, the "passes" are thus the failures.
func (m k6Metric) matches() (matches, total int) {
	matches = m.values.Get("passes").Int() + m.values.Get("matches").Int()
	return matches, max(matches+m.values.Get("fails").Int(), m.values.Get("total").Int())
}

// share reads a metric that k6 calls a rate: how many of its samples were true.
func (m k6Metric) share() []report.Metric {
	matches, total := m.matches()
	if total <= 0 {
		return nil
	}
	metric := report.Metric{Name: "failed", Unit: "%", Direction: report.Lower}
	switch {
	case m.base == "checks":
		// From 100% to 97% that pass is a small change, and from none to 3% that fail a large one.
		matches = total - matches
	case !strings.HasSuffix(m.base, "http_req_failed"):
		metric = m.custom("%")
	}
	share := float64(matches) / float64(total)
	// The share is one figure of the whole run. The scatter of its noughts and ones says nothing of the machine.
	sd := 100 * math.Sqrt(share*(1-share)/float64(total))
	metric.Summary = &report.Summary{Mean: new(100 * share), SD: &sd, Error: &sd}
	metric.Exact = matches == 0 || matches == total
	return []report.Metric{metric}
}

// counter takes a count to be as unsure as one of independent events.
func (m k6Metric) counter(iterations int, seconds *float64) []report.Metric {
	count := m.value("count")
	metric, value := m.custom(""), count
	if unit, ok := k6Rates[m.base]; ok {
		metric, value = report.Metric{Name: "throughput", Unit: unit, Direction: report.Higher}, m.value("rate")
		if value == nil && count != nil && nonZero(seconds) != nil {
			value = new(*count / *seconds)
		}
	} else if count != nil && iterations > 0 {
		// A faster server gets more iterations done, and with them more of anything that is counted.
		metric.Unit, value = "count/op", new(*count/float64(iterations))
	}
	if m.base == "dropped_iterations" {
		metric.Direction, metric.Guess = report.Lower, ""
	}
	metric.Summary = &report.Summary{Mean: value}
	if value != nil && count != nil {
		metric.Summary.Error = new(math.Abs(*value) / math.Sqrt(max(*count, 1)))
		metric.Exact = *count == 0
		// A rate moves with the machine, by far more than the error of a large count.
		if k6Rates[m.base] != "" {
			metric.Summary.Count = m.values.Get("count").Int()
		}
	}
	return []report.Metric{metric}
}

// trend judges the median and the 95th percentile. k6 gives no deviation, so their distance stands in for it.
func (m k6Metric) trend(count int) []report.Metric {
	middle := m.custom("")
	if contains := m.about.Get("contains").Text(); contains == "time" || contains == "" && k6Times.MatchString(m.base) {
		middle = primary("ms/op")
	}
	middle.Summary = &report.Summary{Median: m.value("med"), Count: count}
	if middle.Summary.Median == nil {
		middle.Summary.Mean = m.value("avg")
	}
	metrics := []report.Metric{middle}
	median, p95 := m.value("med"), cmp.Or(m.value("p(95)"), m.value("p95"))
	if median != nil && p95 != nil && *p95 > *median {
		// Of a normal distribution they are 1.645 SD apart. Without a count, the error is that of one sample.
		sd, root := (*p95-*median)/1.645, math.Sqrt(float64(max(count, 1)))
		middle.Summary.SD, middle.Summary.Error = &sd, new(1.253*sd/root)
		// The percentile's error is that of an exponential tail, which is longer than a normal one.
		tail := report.Metric{Name: "p(95)", Unit: middle.Unit, Direction: middle.Direction, Guess: middle.Guess}
		tail.Summary = &report.Summary{Median: p95, Count: count, SD: new(3.1 * sd), Error: new(3.1 * sd / root)}
		metrics = append(metrics, tail)
	}
	sampled := false
	for key, value := range m.values.Members() {
		// The machine-readable summary has no brackets in these.
		if key == "p90" || key == "p95" {
			key = "p(" + key[1:] + ")"
		}
		sampled = sampled || nonZero(value.Float()) != nil
		taken := key == "med" || key == "count" || key == "p(95)" && len(metrics) > 1 && metrics[1].Name == key
		if !taken && value.Kind == jsontree.Number {
			metrics = append(metrics, aside(key, middle.Unit, value.Float()))
		}
	}
	// A part that no request fell into has only zeros, which must not pass for a gain.
	if !sampled && count == 0 && middle.Unit == "ms/op" {
		return nil
	}
	slices.SortStableFunc(metrics[1:], func(a, b report.Metric) int { return cmp.Compare(a.Name, b.Name) })
	return metrics
}
