package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A row is one metric of a case, in words and figures. A figure that lacks its evidence is empty.
type row struct {
	// verdict is the metric's own, or the case's if that was not compared.
	verdict  compare.Verdict
	accepted bool
	// moved is set instead of a verdict if a metric without a direction changed.
	moved                        bool
	metric                       string
	base, head, change, interval string
	// throughput is the metric as a rate, if the benchmark states one.
	throughput string
	// method is what the interval rests on.
	method string
	// remark names the floor or threshold that explains the verdict.
	remark string
}

func (r row) label() string {
	switch {
	case r.accepted:
		return "worse (accepted)"
	case r.moved:
		return "moved"
	}
	return string(r.verdict)
}

// rows returns a case's rows: first the metric that gave its verdict, then the others that are worth a line.
func (d *digest) rows(e entry) []row {
	if len(e.Metrics) == 0 {
		return []row{{verdict: e.Verdict}}
	}
	var worse, others []row
	for i, m := range e.Metrics {
		switch {
		case i == e.lead || !d.listed(e, i):
		case m.Verdict == compare.Worse:
			worse = append(worse, d.row(e, i))
		default:
			others = append(others, d.row(e, i))
		}
	}
	return slices.Concat([]row{d.row(e, e.lead)}, worse, others)
}

// listed reports whether a metric that did not give the verdict gets a row.
func (d *digest) listed(e entry, index int) bool {
	m := e.Metrics[index]
	switch {
	case m.ViewOf != "", e.Verdict == compare.Failed, e.Verdict == compare.Skipped:
		return false
	case index == 0, m.Role != "", m.Moved:
		return true
	case m.Verdict == compare.Worse, m.Verdict == compare.Better:
		return true
	case savedByFloor(m):
		// Flicker is not worth a row.
		return *m.DeltaLow > 0 || *m.DeltaHigh < 0
	case d.isSuspect(e.Metrics[e.lead]) && !m.IsMemory():
		// A second clock would only repeat the doubt.
		return false
	}
	return looksChanged(m) || d.isSuspect(m)
}

// row describes one of a case's metrics.
func (d *digest) row(e entry, index int) row {
	m := e.Metrics[index]
	r := figures(m)
	r.verdict, r.moved = m.Verdict, m.Moved
	if index == e.lead {
		r.verdict = cmp.Or(m.Verdict, e.Verdict)
		r.moved = false
	}
	r.accepted = r.verdict == compare.Worse && (e.Accepted || d.Policy.Accepts(e.Case, &m))
	r.method = basis(e.Case, m)
	r.throughput = throughputOf(e.Case, m)
	r.remark = d.remark(m)
	return r
}

// metricName prefers the unit to a name that says nothing.
func metricName(m compare.Metric) string {
	if m.Name == "value" && m.Unit == units.Time {
		return units.Name(units.Time)
	}
	if m.Name == "value" {
		return cmp.Or(m.Unit, m.Name)
	}
	return m.Name
}

func hasInterval(m compare.Metric) bool { return m.DeltaLow != nil && m.DeltaHigh != nil }

// hasEvidence reports whether a metric's change may be shown. Without an interval, only a verdict vouches for it.
func hasEvidence(m compare.Metric) bool {
	decided := m.Verdict == compare.Worse || m.Verdict == compare.Better || m.Verdict == compare.Same
	return m.Delta != nil && (hasInterval(m) || decided)
}

// figures returns a row with only the metric's name and its numbers.
func figures(m compare.Metric) row {
	r := row{metric: metricName(m), base: shown(m.Base, m.Unit), head: shown(m.Head, m.Unit)}
	if !hasEvidence(m) {
		return r
	}
	// The two medians are each as noisy as the machine, and could seem to
	// contradict the paired estimate. So head is shown as base plus the change.
	// Memory does not depend on the machine's speed, and is shown as it was counted.
	if m.Basis == compare.Rounds && m.Direction != report.None && !m.IsMemory() {
		r.head = quantity(m.Base.Median+*m.Delta, m.Unit)
	}
	m = m.AtLeastNone()
	write, writeEnd := notationFor(m)
	r.change = signedQuantity(*m.Delta, m.Unit)
	if m.Change != nil {
		r.change = write(*m.Change)
	}
	switch {
	case !hasInterval(m):
	case *m.DeltaHigh-*m.DeltaLow <= 1e-9*math.Abs(*m.Delta):
		r.interval = "exact"
	case m.Low != nil && m.High != nil:
		r.interval = writeEnd(*m.Low) + " … " + writeEnd(*m.High)
	default:
		r.interval = signedQuantity(*m.DeltaLow, m.Unit) + " … " + signedQuantity(*m.DeltaHigh, m.Unit)
	}
	return r
}

// notationFor returns how to write a change and the ends of its interval: all as factors if it is large.
func notationFor(m compare.Metric) (change, ends func(float64) string) {
	// Only positive amounts have a ratio.
	positive := m.Base != nil && m.Base.Median >= 0 && (m.Low == nil || *m.Low > -1)
	switch {
	case m.Change == nil || !positive || !isLarge(*m.Change):
		return percent, percent
	case m.Low != nil && m.High != nil && factor(*m.Low) == factor(*m.High):
		return factor, fineFactor
	}
	return factor, factor
}

// shown is a side's median, or a summary's mean, since that is what its change is of.
func shown(s *compare.Series, unit string) string {
	switch {
	case s == nil:
		return ""
	case s.N == 0 && s.Summary != nil && s.Summary.Mean != nil:
		return quantity(*s.Summary.Mean, unit)
	}
	return quantity(s.Median, unit)
}

// throughputOf writes the rate that a case derives from a metric, as in "812 → 770 MB/s".
func throughputOf(c *compare.Case, of compare.Metric) string {
	var rates []string
	for _, m := range c.Metrics {
		// Operations per second are the time over again.
		if m.ViewOf == "" || m.ViewOf != of.Name || m.Unit == units.Rate && m.Role == "" {
			continue
		}
		r := figures(m)
		base, head := withUnit(r.base, m.Unit), withUnit(r.head, m.Unit)
		if base == "" || head == "" {
			rates = append(rates, base+head)
			continue
		}
		if _, unit, found := strings.Cut(head, " "); found {
			base = strings.TrimSuffix(base, " "+unit)
		}
		rates = append(rates, base+" → "+head)
	}
	return strings.Join(rates, ", ")
}

// withUnit adds the unit to a figure that quantity has written without one.
func withUnit(figure, unit string) string {
	if figure == "" || unit == "" || strings.Contains(figure, " ") {
		return figure
	}
	return figure + " " + oneLine(unit)
}

// savedByFloor reports a metric that changed by more than its threshold, and is the same only by its floor.
func savedByFloor(m compare.Metric) bool {
	if m.Verdict != compare.Same || m.Delta == nil || *m.Delta == 0 || !hasInterval(m) {
		return false
	}
	return math.Abs(*m.Delta) < m.Floor && (m.Change == nil || math.Abs(*m.Change) >= m.Threshold)
}

// onlySpreadDiffers reports memory that changed per operation only because the sides ran other numbers
// of iterations, as when a buffer is allocated once. A plain run shows that change too.
func onlySpreadDiffers(m compare.Metric) bool {
	if m.Verdict != compare.Worse && m.Verdict != compare.Better || m.Unit != units.Bytes || !m.IsMemory() {
		return false
	}
	var totals []float64
	for _, samples := range []*report.Samples{m.Base.Samples, m.Head.Samples} {
		if samples.IsZero() || len(samples.Iterations) == 0 {
			return false
		}
		for i, value := range samples.Value {
			totals = append(totals, value*float64(samples.Iterations[i]))
		}
	}
	// Bytes per operation are rounded, so equal totals can differ a little.
	return slices.Min(totals) > 0.999*slices.Max(totals)
}

// remark explains a verdict that the change and the run's threshold would not lead one to expect.
func (d *digest) remark(m compare.Metric) string {
	if savedByFloor(m) {
		return "under the floor of " + quantity(m.Floor, m.Unit)
	}
	if onlySpreadDiffers(m) {
		return "same bytes in all"
	}
	if m.Change == nil || m.Verdict == "" || !hasEvidence(m) {
		return ""
	}
	size := math.Abs(*m.Change)
	if (size < m.Threshold) != (size < d.Policy.Threshold) && m.Threshold > 0 {
		return "threshold " + settingPercent(m.Threshold)
	}
	return ""
}

var methodNames = map[report.MethodName]string{
	report.SameCPU: "same CPU", report.AllCPUs: "all CPUs", report.Alternating: "alternating", report.InTurn: "in turn",
}

// basis says what a metric's interval rests on.
func basis(c *compare.Case, m compare.Metric) string {
	switch m.Basis {
	case compare.Rounds:
		rounds := count(m.Rounds, "round")
		if c.Method.FullLength {
			rounds = count(m.Rounds, "long round")
		}
		return strings.TrimSuffix(rounds+", "+methodNames[c.Method.Name], ", ")
	case compare.Processes:
		return fmt.Sprintf("%d+%d processes", m.Base.Units, m.Head.Units)
	case compare.Samples:
		return fmt.Sprintf("%d+%d samples", m.Base.Units, m.Head.Units)
	case compare.Summaries:
		return "summaries"
	case compare.History:
		return "history"
	}
	return ""
}
