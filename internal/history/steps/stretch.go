package steps

import (
	"math"
	"slices"
)

// tiny keeps a series without noise from dividing by zero.
const tiny = 1e-200

// A stretch sums up the points from start up to end, so that two can be joined without another look at them.
type stretch struct {
	start, end int
	mean       float64
	// squares sums the squared distances from the mean, and cross their products with those from the centre.
	squares, cross float64
}

func measure(values []float64, start, end int) stretch {
	r := stretch{start: start, end: end}
	for _, v := range values[start:end] {
		r.mean += v - values[start] // which keeps a constant exact
	}
	r.mean = values[start] + r.mean/r.size()
	for i, centre := start, r.centre(); i < end; i++ {
		d := values[i] - r.mean
		r.squares += d * d
		r.cross += d * (float64(i) - centre)
	}
	return r
}

func (r stretch) size() float64   { return float64(r.end - r.start) }
func (r stretch) centre() float64 { return float64(r.start+r.end-1) / 2 }
func (r stretch) slope() float64  { return 12 * r.cross / (r.size() * (r.size()*r.size() - 1)) }

// residual sums the squared distances from the best line.
func (r stretch) residual() float64 { return max(r.squares-r.slope()*r.cross, 1e-12*r.squares) }

func (r stretch) join(next stretch) stretch {
	gap, share := next.mean-r.mean, next.size()/(r.size()+next.size())
	weight := gap * r.size() * share
	return stretch{r.start, next.end, r.mean + gap*share, r.squares + next.squares + weight*gap, r.cross + next.cross + weight*(next.centre()-r.centre())}
}

// midmean is the mean of the middle half, and exact if that is all one value. It sorts its argument.
func midmean(values []float64) (mean float64) {
	slices.Sort(values)
	cut := (len(values) + 1) / 4
	return measure(values, cut, len(values)-cut).mean
}

// clipSpikes keeps each point within so many standard deviations of the running median. The median
// follows steps and slopes, but no spike. The deviation is that of the points nearby.
func clipSpikes(values []float64, deviations float64) []float64 {
	const width, block = 2*shortest - 1, 32
	n, calm := len(values), make([]float64, len(values))
	var window [width]float64
	copy(window[:], values)
	slices.Sort(window[:])
	var reach float64
	moves := make([]float64, 0, block)
	for i, v := range values {
		if i%block == 0 {
			moves = moves[:0]
			for k := max(1, min(i, n-block)); k < min(i+block, n); k++ {
				moves = append(moves, math.Abs(values[k]-values[k-1]))
			}
			// For normal noise, the middle move is about one standard deviation.
			reach = deviations * midmean(moves)
		}
		if i >= shortest && i+shortest <= n {
			k, next := slices.Index(window[:], values[i-shortest]), values[i+shortest-1]
			for ; k > 0 && window[k-1] > next; k-- {
				window[k] = window[k-1]
			}
			for ; k < width-1 && window[k+1] < next; k++ {
				window[k] = window[k+1]
			}
			window[k] = next
		}
		calm[i] = min(max(v, window[width/2]-reach), window[width/2]+reach)
	}
	return calm
}

// correlation returns that of neighbouring points' noise, around each stretch's own line.
func correlation(values []float64, stretches []stretch) float64 {
	var sum, points float64
	for _, r := range stretches {
		if r.residual() <= 1e-9*r.squares {
			continue
		}
		var products, last float64
		for i, slope := r.start, r.slope(); i < r.end; i++ {
			noise := values[i] - r.mean - slope*(float64(i)-r.centre())
			products, last = products+noise*last, noise
		}
		// Fitting a line takes some of the correlation away, and the more of it the shorter the stretch.
		found := products / r.residual()
		sum, points = sum+found*r.size()+2+4*found, points+r.size()
	}
	return min(max(sum/max(points, 1), 0), 0.9)
}
