package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tare-bench/tare/internal/input/glob"
	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// DefaultThreshold is the least change that matters, unless a Policy says otherwise.
const DefaultThreshold = 0.02

// A Policy says which changes matter and which verdicts fail the gate.
// The zero Policy has the defaults.
type Policy struct {
	// Threshold is a fraction: 0.02 is 2%.
	Threshold float64 `json:"threshold"`
	// Tolerance is the largest slowdown that a pass of a paired design may leave
	// open, as a fraction. Where a metric's threshold or floor is larger, that holds.
	Tolerance float64 `json:"tolerance,omitempty"`
	// Precision, if not 0, has a paired run go on until each case's Precision is at most this, even
	// where its verdict is known: 0.005 is ± 0.5%. Falling short of it does not fail the gate.
	Precision float64 `json:"precision,omitempty"`
	// FailOn defaults to Worse, Failed and Unmeasured if nil. If empty, nothing fails.
	FailOn []Verdict `json:"fail_on"`
	// BareThreshold judges a change by its size alone where no spread is known.
	BareThreshold bool `json:"bare_threshold,omitempty"`
	// MaxCV and MaxOutliers are the fractions above which a side gets a Finding. Both default to 0.1.
	MaxCV       float64 `json:"max_cv"`
	MaxOutliers float64 `json:"max_outliers"`
	// Metrics is keyed by a metric's name or unit.
	Metrics map[string]MetricRule `json:"metrics,omitempty"`
	// Thresholds override all others. Of several that match, the last holds.
	Thresholds []CaseThreshold `json:"thresholds,omitempty"`
	Accept     []Acceptance    `json:"accept,omitempty"`
}

// A MetricRule overrides a metric's defaults with the fields that it sets.
type MetricRule struct {
	Direction report.Direction `json:"direction,omitempty"`
	Threshold float64          `json:"threshold,omitempty"`
	// Floor is the least change that matters, in the metric's unit.
	Floor *float64 `json:"floor,omitempty"`
}

// A Selector picks metrics of cases. An empty field picks all.
type Selector struct {
	// Group matches a group or its last path elements; "*" and "..." match anything.
	Group string `json:"group,omitempty"`
	// Name matches a case and its sub-benchmarks; "*" matches anything.
	Name string `json:"name,omitempty"`
	// Metric is a metric's name or unit.
	Metric string `json:"metric,omitempty"`
}

func (s Selector) picks(c *Case, m *Metric) bool {
	return glob.Group(s.Group, c.Group) && glob.Name(s.Name, c.Name) &&
		(s.Metric == "" || s.Metric == m.Name || s.Metric == m.Unit)
}

// A CaseThreshold gives some cases a threshold of their own.
type CaseThreshold struct {
	Selector
	Threshold float64 `json:"threshold"`
}

// An Acceptance lets an intended slowdown pass the gate.
type Acceptance struct {
	Selector
	// UpTo is the largest change accepted, as a fraction. 0 accepts any.
	UpTo   float64 `json:"up_to,omitempty"`
	Reason string  `json:"reason"`
}

// Amortised growth and pooled buffers make these two flicker by less than a
// word or half an allocation. Package bench measures retained memory to 64 bytes.
// The kernel counts a process's pages in batches, and maps files in steps.
var defaultFloors = map[string]float64{units.Bytes: 8, units.Allocs: 0.5, "retained-B": 64, "leak-B/op": 64, units.Peak: 1 << 20}

func (p Policy) withDefaults() Policy {
	p.Threshold = cmp.Or(p.Threshold, DefaultThreshold)
	p.Tolerance = cmp.Or(p.Tolerance, DefaultTolerance)
	p.MaxCV, p.MaxOutliers = cmp.Or(p.MaxCV, defaultMaxSpread), cmp.Or(p.MaxOutliers, defaultMaxSpread)
	if p.FailOn == nil {
		p.FailOn = []Verdict{Worse, Failed, Unmeasured}
	}
	return p
}

// Validate reports the first value that makes no sense.
func (p Policy) Validate() error {
	amounts := []float64{p.Threshold, p.Tolerance, p.Precision, p.MaxCV, p.MaxOutliers}
	for name, rule := range p.Metrics {
		if !slices.Contains([]report.Direction{"", report.Lower, report.Higher, report.None}, rule.Direction) {
			return fmt.Errorf("metric %q has the unknown direction %q", name, rule.Direction)
		}
		amounts = append(amounts, rule.Threshold)
		if rule.Floor != nil {
			amounts = append(amounts, *rule.Floor)
		}
	}
	for _, t := range p.Thresholds {
		amounts = append(amounts, t.Threshold)
	}
	for _, a := range p.Accept {
		amounts = append(amounts, a.UpTo)
	}
	for _, x := range amounts {
		if x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("a threshold, tolerance, precision, floor or limit of %v makes no sense", x)
		}
	}
	for _, v := range p.FailOn {
		if !slices.Contains([]Verdict{Worse, Failed, Unmeasured, Unsure, Skipped, Added, Removed}, v) {
			return fmt.Errorf("the gate cannot fail on %q", v)
		}
	}
	return nil
}

// settle writes the rules that hold for a metric into it.
func (p Policy) settle(c *Case, m *Metric) {
	m.Threshold, m.Floor = p.Threshold, defaultFloors[m.Unit]
	for _, rule := range []MetricRule{p.Metrics[m.Unit], p.Metrics[m.Name]} {
		if rule.Direction != "" {
			m.Direction = rule.Direction
			m.Guess = ""
		}
		if rule.Threshold != 0 {
			m.Threshold = rule.Threshold
		}
		if rule.Floor != nil {
			m.Floor = *rule.Floor
		}
	}
	for _, t := range p.Thresholds {
		if t.Threshold != 0 && t.picks(c, m) {
			m.Threshold = t.Threshold
		}
	}
	m.orient()
}

// acceptance returns the entry that covers a worse metric, or nil.
func (p Policy) acceptance(c *Case, m *Metric) *Acceptance {
	for i, a := range p.Accept {
		if a.picks(c, m) && (a.UpTo == 0 || m.Change != nil && math.Abs(*m.Change) <= a.UpTo) {
			return &p.Accept[i]
		}
	}
	return nil
}
