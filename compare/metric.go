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
	Guess     report.Guess     `json:"direction_guess,omitempty"`
	Role      report.Role      `json:"role,omitempty"`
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
	P     *float64 `json:"p"`
	Basis Basis    `json:"basis,omitempty"`
	// Rounds counts the independent pairs behind the estimate.
	Rounds int `json:"rounds,omitempty"`
	// Gross marks a change in time that every pair shows, far beyond the method's noise.
	Gross bool `json:"gross,omitempty"`
	// Unclipped marks a time that was far off in all pairs of some process. The
	// estimate is then the change of the mean, in which such processes count in full.
	Unclipped bool `json:"unclipped,omitempty"`
	// Drift is the SD by which two runs of unchanged code are taken to differ, if that has widened
	// the interval. It is of the log ratio, or in Unit where some value is not positive.
	Drift float64 `json:"drift,omitempty"`
	// Threshold, Floor and ErrorShare are what the policy judged by.
	Threshold  float64 `json:"threshold,omitempty"`
	Floor      float64 `json:"floor,omitempty"`
	ErrorShare float64 `json:"error_share,omitempty"`
	// Moved marks a metric without direction that really changed.
	Moved bool    `json:"moved,omitempty"`
	Base  *Series `json:"base"`
	Head  *Series `json:"head"`

	// apart is set only within Compare.
	apart *sideBySide
}

// Basis says what an interval rests on. It is empty if there is none.
type Basis string

// The bases.
const (
	// Rounds are pairs that were measured together.
	Rounds Basis = "rounds"
	// Processes are separate ones on each side.
	Processes Basis = "processes"
	// Samples come from one process on at least one side.
	Samples Basis = "samples"
	// Summaries are a harness's own account of its spread.
	Summaries Basis = "summaries"
	// History is the noise of earlier runs, for a side that has a single value.
	History Basis = "history"
	// Exact is a count without noise.
	Exact Basis = "exact"
)

// A Series is a metric on one side. See report.Metric for the fields.
type Series struct {
	report.Stats
	// Units counts the independent groups that the samples fall into, and
	// Processes says that no two share a process. A paired design has neither.
	Units     int             `json:"units,omitempty"`
	Processes bool            `json:"processes,omitempty"`
	Exact     bool            `json:"exact,omitempty"`
	Truncated bool            `json:"truncated,omitempty"`
	Pace      float64         `json:"pace,omitempty"`
	Scale     float64         `json:"scale,omitempty"`
	Plain     []float64       `json:"plain,omitempty"`
	Summary   *report.Summary `json:"summary,omitempty"`
	// Samples is the report's own, and never nil in what Compare returns.
	Samples *report.Samples `json:"samples,omitzero"`
}

func compareMetrics(base, head []report.Metric, together bool, noise float64) []Metric {
	metrics := make([]Metric, 0, max(len(base), len(head)))
	used := make([]bool, len(base))
	for k := range head {
		h := &head[k]
		m := describe(h)
		m.Head = series(h)
		if i, factor := partner(base, head, k); i >= 0 && !used[i] {
			b := &base[i]
			if used[i] = true; factor != 1 {
				b = new(units.Scaled(*b, factor))
			}
			m.Base = series(b)
			// A direction that base declares is better than head's guess. Lower does not count:
			// a stored report may have it unmarked where it was only assumed.
			if m.Guess != "" && b.Guess == "" && b.Direction == report.Higher {
				m.Direction, m.Guess = b.Direction, ""
			}
		}
		if m.Base != nil && m.Head != nil && together {
			m.estimatePaired(noise)
		} else if m.Base != nil && m.Head != nil {
			m.estimateApart()
		}
		metrics = append(metrics, m)
	}
	for i := range base {
		if b := &base[i]; !used[i] {
			m := describe(b)
			m.Base = series(b)
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// partner finds head's kth metric in base, and the factor that converts it. It returns -1 if there is none.
func partner(base, head []report.Metric, k int) (index int, factor float64) {
	h := &head[k]
	if k < len(base) && base[k].Name == h.Name && base[k].Unit == h.Unit {
		return k, 1
	}
	for i, b := range base {
		// A metric that is named by its unit gets another name with another unit.
		renamed := b.Name == b.Unit && h.Name == h.Unit || i+k == 0 && (b.Name == b.Unit || h.Name == h.Unit)
		if b.Name != h.Name && !renamed {
			continue
		}
		if factor, ok := units.Factor(b.Unit, h.Unit); ok && (b.Name == h.Name || !hasMetric(head, b.Name) && !hasMetric(base, h.Name)) {
			return i, factor
		}
	}
	return -1, 0
}

func hasMetric(metrics []report.Metric, name string) bool {
	return slices.ContainsFunc(metrics, func(m report.Metric) bool { return m.Name == name })
}

func describe(m *report.Metric) Metric {
	return Metric{Name: m.Name, Unit: m.Unit, Direction: m.Direction, Guess: m.Guess, Role: m.Role, ViewOf: m.ViewOf}
}

func series(m *report.Metric) *Series {
	described := m.Describe()
	if described == nil {
		return nil
	}
	return &Series{Stats: *described, Exact: m.Exact, Truncated: m.Truncated, Pace: m.Pace, Scale: m.Scale, Plain: m.Plain, Summary: m.Summary, Samples: &m.Samples}
}

// express records a difference of values, or of their logarithms.
func (m *Metric) express(d stats.Difference, bounded, logs bool) {
	level := math.Abs(m.Base.level())
	both := func(x float64) (change, delta *float64) {
		if logs {
			return finite(math.Expm1(x)), finite(math.Expm1(x) * level)
		}
		return finite(x / level), finite(x)
	}
	m.P = finite(d.P)
	if m.Change, m.Delta = both(d.Centre); bounded {
		m.Low, m.DeltaLow = both(d.Low)
		m.High, m.DeltaHigh = both(d.High)
	}
	*m = m.AtLeastNone()
	m.orient()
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
