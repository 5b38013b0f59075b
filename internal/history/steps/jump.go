package steps

import (
	"math"
	"slices"
)

// sides returns the points next to a cut: so many on each side, or more if it is a small step in much noise.
func (s *search) sides(a, b stretch, reach int) (stretch, stretch) {
	at := b.start
	left, right := measure(s.calm, max(a.start, at-reach), at), measure(s.calm, at, min(b.end, at+reach))
	noise, gap := (left.residual()+right.residual())/(left.size()+right.size()), right.mean-left.mean
	// With this many times the points, the gap is as sure as one of two standard deviations.
	if more := 4 * noise * s.inflation / (gap*gap + tiny); more > 1 {
		reach = int(min(float64(reach)*more, a.size()+b.size()))
		return measure(s.calm, max(a.start, at-reach), at), measure(s.calm, at, min(b.end, at+reach))
	}
	return left, right
}

// abruptness is at least 1 if the values jump between two stretches, and do not climb from one to the other.
func (s *search) abruptness(a, b stretch) (proof float64) {
	if s.sheer(a, b) {
		return 1
	}
	// A large jump shows best from close by, and a gentle slope from afar.
	for _, reach := range []int{s.settled, s.near, 3 * s.near} {
		left, right := s.sides(a, b, reach)
		d, climb, _ := ramp(s.calm[left.start:right.end])
		// A climb that is over in a few points is a step, be it of two commits or with a spike in it.
		if reach > s.near && d.End-d.Start < s.settled && left.start+d.Start <= left.end && left.start+d.End >= left.end && right.end-left.start > 2*s.settled {
			return 1
		}
		levels, lines, freedom := left.squares+right.squares, left.residual()+right.residual(), left.size()+right.size()-4
		// Where the series slopes, a jump has to prove itself against that.
		if proof = max(proof, s.evidence(climb, lines, freedom)/(s.penalty+math.Log(freedom))); proof >= 1 {
			break
		}
		// Else two flat levels will do if they beat a line, and no shorter climb is plainly better.
		if reach > s.near && levels < left.join(right).residual() && s.evidence(levels, climb, freedom) < s.plain*s.plain/2 {
			return 1
		}
	}
	return proof
}

// sheer reports a jump of twice what the moves nearby could add up to. Unlike a fit, it is blind to spikes.
func (s *search) sheer(a, b stretch) bool {
	at := b.start
	var moves []float64
	for i := max(a.start, at-s.settled) + 1; i < min(b.end, at+s.settled); i++ {
		moves = append(moves, math.Abs(s.raw[i]-s.raw[i-1]))
	}
	jump := midmean(slices.Clone(s.raw[at:at+shortest])) - midmean(slices.Clone(s.raw[at-shortest:at]))
	return math.Abs(jump) > 2*shortest*midmean(moves) && jump/(b.mean-a.mean) > 0.5
}

// steps measures the jumps between levels, and keeps those that matter.
func (s *search) steps(levels []stretch) (steps []Step) {
	for i := 1; i < len(levels); i++ {
		a, b := s.sides(levels[i-1], levels[i], s.near)
		edge := float64(b.start) - 0.5
		before, noiseBefore := s.levelAt(a, edge)
		after, noiseAfter := s.levelAt(b, edge)
		exact := s.exact(a) && s.exact(b)
		// A level that is gone before it has settled was a long spike, unless there is no noise to blame.
		if length := levels[i].end - b.start; i+1 < len(levels) && !exact && (length < s.settled || !s.limits.Reached(before, after) && length < s.near) {
			_, next := s.sides(levels[i], levels[i+1], s.near)
			if later, _ := s.levelAt(next, float64(next.start)); math.Abs(later-before) < math.Abs(after-before)/2 {
				i++
				b = next
				after, noiseAfter = s.levelAt(b, float64(b.start)-0.5)
			}
		}
		step := Step{Index: b.start, Before: before, After: after, Provisional: len(s.raw)-b.start < s.settled, Minor: !s.limits.Reached(before, after)}
		gap := math.Abs(after - before)
		apart := s.limits.times(s.minor).Reached(before, after) && gap > s.plain*math.Sqrt(max(noiseBefore, noiseAfter))
		if !step.Minor || s.limits.Minor && gap > 0 && gap >= s.limits.Floor && (exact || apart && min(a.size(), b.size()) >= float64(s.settled)) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (s *search) exact(r stretch) bool {
	return !slices.ContainsFunc(s.raw[r.start:r.end], func(v float64) bool { return v != s.raw[r.start] })
}

// levelAt returns a stretch's level at one of its ends, and the variance of its points. It follows a slope that is plain.
func (s *search) levelAt(r stretch, at float64) (level, noise float64) {
	slope, noise := 0.0, r.squares/(r.size()-1)
	if s.evidence(r.squares, r.residual(), r.size()-2) > s.plain*s.plain/2 {
		slope, noise = r.slope(), r.residual()/(r.size()-2)
	}
	values := make([]float64, 0, r.end-r.start)
	for i := r.start; i < r.end; i++ {
		values = append(values, s.raw[i]+slope*(at-float64(i)))
	}
	return midmean(values), noise
}
