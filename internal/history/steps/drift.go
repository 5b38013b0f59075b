package steps

import (
	"math"
	"slices"
)

// drifts takes the steps out of the series, and looks at each rise and fall of what is left.
func (s *search) drifts(levels []stretch, steps []Step) (drifts []Drift) {
	if len(levels) == len(steps)+1 {
		return nil
	}
	rest, offsets, offset := slices.Clone(s.calm), make([]float64, len(s.calm)), 0.0
	for i := range rest {
		if len(steps) > 0 && steps[0].Index == i {
			offset, steps = offset+steps[0].After-steps[0].Before, steps[1:]
		}
		rest[i], offsets[i] = rest[i]-offset, offset
	}
	move := func(from, to int) float64 {
		return levels[to].mean - offsets[levels[to].start] - (levels[from].mean - offsets[levels[from].start])
	}
	// A leg runs from one turn to the next. A turn is a move back by half of what matters.
	half := s.limits.times(0.5)
	turns := func(from, to int) bool { return half.Reached(levels[from].mean, levels[from].mean+move(from, to)) }
	leg := func(from, to int) {
		start := levels[from].start
		if len(drifts) > 0 {
			start = max(start, drifts[len(drifts)-1].End)
		}
		values := rest[start:levels[to].end]
		if len(values) < 2*shortest {
			return
		}
		d, asRamp, asStep := ramp(values)
		n, flat := float64(len(values)), measure(values, 0, len(values)).squares
		ok := asRamp < asStep && d.End-d.Start >= s.settled-1 && s.evidence(flat, asRamp, n-4) > s.penalty+math.Log(n)
		d.Start, d.End = d.Start+start, d.End+start
		if d.Before, d.After = d.Before+offsets[d.Start], d.After+offsets[d.Start]; ok && s.limits.Reached(d.Before, d.After) {
			drifts = append(drifts, d)
		}
	}
	from, far := 0, 0
	for i := 1; i < len(levels); i++ {
		switch onward := move(far, i) * move(from, far); {
		case from == far || onward >= 0:
			far = i
		case !turns(from, far) && math.Abs(move(far, i)) > math.Abs(move(from, far)):
			from, far = far, i
		case turns(far, i):
			leg(from, far)
			from, far = far, i
		}
	}
	leg(from, far)
	return drifts
}

// ramp fits a level, a straight climb and another level. It returns the sums of squares that this and the best step leave.
func ramp(values []float64) (d Drift, asRamp, asStep float64) {
	n := len(values)
	whole := measure(values, 0, n)
	sums, moments := make([]float64, n+1), make([]float64, n+1)
	for i, v := range values {
		sums[i+1], moments[i+1] = sums[i]+(v-whole.mean), moments[i]+(v-whole.mean)*float64(i)
	}
	// fit regresses the values on a shape that is 0 up to start and 1 from end on.
	fit := func(start, end int) (d Drift, explained float64) {
		length, top := float64(end-start), float64(n-end)
		sum, squares := (length-1)/2+top, (length-1)*(2*length-1)/(6*length)+top
		product := (moments[end]-moments[start]-float64(start)*(sums[end]-sums[start]))/length + sums[n] - sums[end]
		rise := product / (squares - sum*sum/float64(n))
		before := whole.mean - rise*sum/float64(n)
		return Drift{start, end, before, before + rise}, rise * product
	}
	var step, best float64
	for i := 1; i < n; i++ {
		_, explained := fit(i-1, i)
		step = max(step, explained)
	}
	// A coarse grid of starts and ends, and then finer ones around the best.
	d.End = n - 1
	for reach := n; reach > 0; reach /= 4 {
		around, stride := d, max(1, reach/8)
		for start := max(0, around.Start-reach); start <= around.Start+reach; start += stride {
			for end := min(n-1, around.End+reach); end >= max(around.End-reach, start+shortest); end -= stride {
				if other, explained := fit(start, end); explained > best {
					d, best = other, explained
				}
			}
		}
	}
	return d, max(whole.squares-best, 1e-12*whole.squares), whole.squares - step
}
