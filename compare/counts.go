package compare

import (
	"slices"

	"github.com/tare-bench/tare/internal/units"
)

const (
	// steadyGap is how many times each side's own spread must fit between the sides.
	steadyGap = 20
	// A sample of manyIterations averages out what is allocated now and then, and
	// quickRounds of those decide. Shorter samples need countRounds.
	manyIterations = 16
	quickRounds    = 2
	countRounds    = 4
)

// testCount decides allocations that are as good as free of noise. Its interval
// holds every difference between a value of base and one of head. It keeps
// nothing between looks, so a count that flickers later goes back to the t-test.
func (m *Metric) testCount(logs bool) (r result, ok bool) {
	needed := countRounds
	if m.Base.iteratesOften() && m.Head.iteratesOften() {
		needed = quickRounds
	}
	if m.Rounds < needed || !m.steadyCount() {
		return r, false
	}
	base, head := m.Base.Samples.Value, m.Head.Samples.Value
	r.Low = between(slices.Max(base), slices.Min(head), logs)
	r.High = between(slices.Min(base), slices.Max(head), logs)
	r.bounded = true
	if r.Low == 0 && r.High == 0 {
		r.P = 1
	}
	return r, true
}

// steadyCount reports allocations whose spread on each side is slight beside the
// gap between the sides. Without a gap, that takes equal constants.
func (m *Metric) steadyCount() bool {
	if m.Rounds == 0 || m.Unit != units.Bytes && m.Unit != units.Allocs {
		return false
	}
	base, head := m.Base.Samples.Value, m.Head.Samples.Value
	gap := max(slices.Min(head)-slices.Max(base), slices.Min(base)-slices.Max(head))
	spread := max(slices.Max(base)-slices.Min(base), slices.Max(head)-slices.Min(head))
	return steadyGap*spread <= gap
}

func (s *Series) iteratesOften() bool {
	return len(s.Samples.Iterations) > 0 && slices.Min(s.Samples.Iterations) >= manyIterations
}
