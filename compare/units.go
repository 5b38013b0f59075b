package compare

import (
	"cmp"
	"slices"

	"github.com/tare-bench/tare/internal/stats"
	"github.com/tare-bench/tare/report"
)

// longRunParts is the number of stretches that a long run of values is cut
// into. Neighbours in time are alike, so thousands are not worth thousands.
const longRunParts = 25

// A replication is one side's samples, reduced to one value for each of the
// outermost units that they come in: machines, trials, processes, or failing
// those, the samples themselves. Only such values are independent.
type replication struct {
	values []float64
	// units counts them before a long run is cut into stretches.
	units int
	// inner is the variance that a value has from the noise within its unit alone.
	inner float64
	// processes says that no two units share a process.
	processes bool
}

func replicate(s *report.Samples) (r replication) {
	r.processes = varies(s.Instance) || varies(s.Trial) || varies(s.Process)
	var levels [][]uint32
	for _, level := range [][]uint32{s.Instance, s.Trial, s.Process, s.Batch} {
		if varies(level) {
			levels = append(levels, level)
		}
	}
	switch {
	case len(levels) > 0:
		t := newTree(s, levels)
		t.each(0, 0, s.Len(), func(from, to int) {
			children := t.children(1, from, to)
			r.values, r.inner = append(r.values, midmean(children)), r.inner+stats.MidmeanVariance(children)
		})
		r.inner /= float64(len(r.values))
	case isHistogram(s):
		r.values = []float64{mean(s.Value, s.Weight, 0, s.Len())}
	default:
		r.values = s.Value
	}
	if r.units = len(r.values); r.units > stats.MostRanked {
		parts := make([]float64, longRunParts)
		for i := range parts {
			parts[i] = stats.Midmean(r.values[i*r.units/longRunParts : (i+1)*r.units/longRunParts])
		}
		r.values, r.inner = parts, 0
	}
	return r
}

func isHistogram(s *report.Samples) bool { return len(s.Weight)+len(s.Batch) > 0 }

// mean sums a histogram up as JMH does. Its values are single calls, and the
// slow ones among them are the benchmark's own cost, not the machine's noise.
func mean(values []float64, weights []uint32, from, to int) float64 {
	var sum, count float64
	for i := from; i < to; i++ {
		weight := 1.0
		if len(weights) > 0 {
			weight = float64(weights[i])
		}
		sum, count = sum+weight*(values[i]-values[from]), count+weight
	}
	return values[from] + sum/count
}

func varies[T comparable](column []T) bool {
	return slices.ContainsFunc(column, func(x T) bool { return x != column[0] })
}

func midmean(values []float64) float64 {
	if len(values) == 1 {
		return values[0]
	}
	return stats.Midmean(values)
}

// A tree is samples in an order in which each unit's are together.
type tree struct {
	values    []float64
	weights   []uint32
	levels    [][]uint32
	histogram bool
}

func newTree(s *report.Samples, levels [][]uint32) *tree {
	t := &tree{s.Value, s.Weight, levels, isHistogram(s)}
	byUnit := func(a, b int) (order int) {
		for i := 0; i < len(levels) && order == 0; i++ {
			order = cmp.Compare(levels[i][a], levels[i][b])
		}
		return order
	}
	sorted := true
	for i := 1; i < s.Len() && sorted; i++ {
		sorted = byUnit(i-1, i) <= 0
	}
	if sorted {
		return t
	}
	order := make([]int, s.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, byUnit)
	t = &tree{values: permute(s.Value, order), weights: permute(s.Weight, order), histogram: t.histogram}
	for _, level := range levels {
		t.levels = append(t.levels, permute(level, order))
	}
	return t
}

func permute[T any](column []T, order []int) []T {
	moved := make([]T, len(column))
	for i := range moved {
		moved[i] = column[order[i]]
	}
	return moved
}

// each visits the units of a level within a range of samples.
func (t *tree) each(level, from, to int, visit func(from, to int)) {
	for i := from + 1; i <= to; i++ {
		if i == to || t.levels[level][i] != t.levels[level][from] {
			visit(from, i)
			from = i
		}
	}
}

// children returns a value for each unit of a level within a range.
func (t *tree) children(level, from, to int) (values []float64) {
	switch {
	case level < len(t.levels):
		t.each(level, from, to, func(from, to int) { values = append(values, midmean(t.children(level+1, from, to))) })
		return values
	case t.histogram && to-from > 1:
		return []float64{mean(t.values, t.weights, from, to)}
	}
	return t.values[from:to]
}
