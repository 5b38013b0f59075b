package compare

import (
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// A Metric is one quantity of a case on both sides. A nil number is unknown.
type Metric struct {
	Name      string           `json:"name"`
	Unit      string           `json:"unit"`
	Direction report.Direction `json:"direction"`
	ViewOf    string           `json:"view_of,omitempty"`
	Verdict   Verdict          `json:"verdict,omitempty"`
	// Change estimates (head − base) / |base|. Low and High are its 95%
	// interval, valid whenever measuring stopped.
	Change *float64 `json:"change"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	// Improvement is Change with the sign that makes positive better.
	Improvement *float64 `json:"improvement"`
	// Delta, DeltaLow and DeltaHigh are the change and its interval in Unit.
	Delta     *float64 `json:"delta"`
	DeltaLow  *float64 `json:"delta_low"`
	DeltaHigh *float64 `json:"delta_high"`
	// P is the p-value for "nothing changed". It, too, is valid at any stop.
	P *float64 `json:"p"`
	// Rounds counts the independent pairs behind the estimate.
	Rounds int `json:"rounds"`
	// Threshold, Floor and ErrorShare are what the policy judged by.
	Threshold  float64 `json:"threshold,omitempty"`
	Floor      float64 `json:"floor,omitempty"`
	ErrorShare float64 `json:"error_share,omitempty"`
	// Moved marks a metric without direction that really changed.
	Moved bool    `json:"moved,omitempty"`
	Base  *Series `json:"base"`
	Head  *Series `json:"head"`
}

// A Series is a metric's samples on one side. See report.Metric for the fields.
type Series struct {
	N         int             `json:"n"`
	Median    float64         `json:"median"`
	Truncated bool            `json:"truncated,omitempty"`
	Scale     float64         `json:"scale,omitempty"`
	Plain     []float64       `json:"plain,omitempty"`
	Samples   []report.Sample `json:"samples"`
}

func compareMetrics(base, head []report.Metric) []Metric {
	metrics := []Metric{}
	base = slices.Clone(base)
	for _, h := range head {
		m := describe(h)
		m.Head = series(h, 1)
		for i, b := range base {
			// A metric that is named by its unit gets another name with another unit.
			renamed := b.Name == b.Unit && h.Name == h.Unit && !hasMetric(head, b.Name) && !hasMetric(base, h.Name)
			if factor, ok := units.Factor(b.Unit, h.Unit); ok && (b.Name == h.Name || renamed) {
				m.Base = series(b, factor)
				base = slices.Delete(base, i, i+1)
				break
			}
		}
		if m.Base != nil && m.Head != nil {
			m.estimate()
		}
		metrics = append(metrics, m)
	}
	for _, b := range base {
		m := describe(b)
		m.Base = series(b, 1)
		metrics = append(metrics, m)
	}
	return metrics
}

func hasMetric(metrics []report.Metric, name string) bool {
	return slices.ContainsFunc(metrics, func(m report.Metric) bool { return m.Name == name })
}

func describe(m report.Metric) Metric {
	return Metric{Name: m.Name, Unit: m.Unit, Direction: m.Direction, ViewOf: m.ViewOf}
}

func series(m report.Metric, factor float64) *Series {
	if len(m.Samples) == 0 {
		return nil
	}
	s := &Series{N: len(m.Samples), Truncated: m.Truncated, Scale: m.Scale, Plain: m.Plain, Samples: slices.Clone(m.Samples)}
	values := make([]float64, s.N)
	for i := range s.Samples {
		s.Samples[i].Value *= factor
		values[i] = s.Samples[i].Value
	}
	s.Median = stats.Median(values)
	return s
}

func (m *Metric) orient() {
	m.Improvement = nil
	if m.Change != nil && m.Direction != report.None {
		m.Improvement = finite(-m.harm() * *m.Change)
	}
}

// harm is the sign of a change for the worse.
func (m *Metric) harm() float64 {
	if m.Direction == report.Higher {
		return -1
	}
	return 1
}

func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	if x == 0 {
		x = 0 // not -0
	}
	return &x
}
