package compare

import (
	"slices"

	"github.com/tare-bench/tare/internal/units"
	"github.com/tare-bench/tare/report"
)

// IsMemory reports bytes or allocations on both sides, of which head cannot use
// less than none. What a harness itself gives as negative is a difference, not an amount.
func (m Metric) IsMemory() bool {
	if m.Base == nil || m.Head == nil || m.Direction == report.Higher {
		return false
	}
	if amount, _ := units.Parts(m.Unit); m.Unit != units.Allocs && amount != "B" && amount != "bytes" {
		return false
	}
	return !m.Base.negative() && !m.Head.negative()
}

func (s *Series) negative() bool {
	return s.Median < 0 || !s.Samples.IsZero() && slices.Min(s.Samples.Value) < 0
}

// AtLeastNone returns the metric without any change that would take memory below
// zero. An estimate or interval from the differences of counts near zero can.
func (m Metric) AtLeastNone() Metric {
	if !m.IsMemory() {
		return m
	}
	raise := func(x *float64, least float64) *float64 {
		if x != nil && *x < least {
			return finite(least)
		}
		return x
	}
	all := -m.Base.level()
	m.Delta, m.DeltaLow, m.DeltaHigh = raise(m.Delta, all), raise(m.DeltaLow, all), raise(m.DeltaHigh, all)
	m.Change, m.Low, m.High = raise(m.Change, -1), raise(m.Low, -1), raise(m.High, -1)
	return m
}
