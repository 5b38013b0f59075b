package engine

import (
	"math"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

const (
	// shortLength is a short sample's on one CPU. Much shorter ones are mostly the
	// cost of their processes; longer ones gain less than a new layout does.
	shortLength = 30 * time.Millisecond
	// threadsLength holds enough of the longer turns that AllCPUs takes.
	threadsLength = 50 * time.Millisecond
	// A long sample aims at longAim of a plain run, which runs over too, and counts from longEnough.
	longAim, longEnough = 1.05, 0.65
	// mostGrowth bounds how much longer a call is than the one that it was sized by.
	mostGrowth = 100
	// costlyCall is the length above which a call is not repeated lightly.
	costlyCall = 200 * time.Millisecond
)

// An estimate is what a case's calls have shown of its cost on one side.
type estimate struct {
	// last is the latest call that was not just a warm-up.
	last Observation
	// single is the least time of any call, which is what one iteration takes at most.
	// setup is the least untimed work of any.
	single, setup time.Duration
	// power is 1 unless the time has grown much faster than the iterations.
	power float64
	// cold says that a process's first call is unlike the next.
	cold bool
}

func newEstimate(first Observation) estimate {
	return estimate{last: first, single: first.Timed, setup: first.Total - first.Timed, power: 1, cold: true}
}

func (e *estimate) learn(o Observation) {
	e.learnSetup(o)
	before := e.last
	if o.Iterations >= 4*before.Iterations && before.Timed > 200*time.Microsecond {
		growth := float64(o.Iterations) / float64(before.Iterations)
		power := math.Log(float64(o.Timed)/float64(before.Timed)) / math.Log(growth)
		e.power = 1
		if power > 1.5 {
			e.power = min(power, 2)
		}
	}
	e.last = o
}

func (e *estimate) learnSetup(o Observation) {
	e.setup = min(e.setup, o.Total-o.Timed)
	e.single = min(e.single, o.Timed)
}

// fixed is the timed work of a call that does not grow with its iterations.
func (e *estimate) fixed() time.Duration {
	n := time.Duration(e.last.Iterations)
	if n < 2 {
		return 0
	}
	each := max(0, e.last.Timed-e.single) / (n - 1)
	// A single iteration is always somewhat slow, on cold caches.
	if e.single < 2*each {
		return 0
	}
	return min(e.single-each, e.last.Timed)
}

// each is the time of one more iteration, in ns.
func (e *estimate) each() float64 {
	// Where the fixed work is nearly all, the rest is noise, and the next call will tell more.
	growing := max(e.last.Timed-e.fixed(), e.last.Timed/mostGrowth, 1)
	return float64(growing) / float64(e.last.Iterations)
}

// untimedEach is the untimed work of one more iteration, in ns, where that is too much to be noise.
func (e *estimate) untimedEach() float64 {
	untimed := e.last.Total - e.last.Timed
	if untimed < 2*e.setup+10*time.Millisecond {
		return 0
	}
	return float64(untimed-e.setup) / float64(e.last.Iterations)
}

// iterations is how many make a call's timed work last length, or its untimed work grow to twice that.
func (e *estimate) iterations(length time.Duration) float64 {
	n := float64(max(length-e.fixed(), length/4)) / e.each()
	if known := float64(e.last.Iterations); n > known {
		n = known * math.Pow(n/known, 1/e.power)
	}
	if untimed := e.untimedEach(); untimed > 0 {
		n = min(n, 2*float64(length)/untimed)
	}
	return n
}

// total predicts a call's whole time.
func (e *estimate) total(n int) time.Duration {
	return e.setup + e.fixed() + time.Duration(float64(n)*(e.each()+e.untimedEach()))
}

// A sizer chooses the iterations of a case's samples.
type sizer struct {
	// sides has the estimates of those that run.
	sides   [2]*estimate
	method  report.MethodName
	limits  Limits
	outline *Outline
}

// A size is the iterations of a sample on each side, and the length that they aim at.
type size struct {
	n      [2]int
	length time.Duration
	// stunted says that a side may not yet grow as far as that takes.
	stunted bool
}

// slow reports a side with an operation so slow that a plain run has no other call than its first.
func (z sizer) slow() bool {
	isSlow := func(e *estimate) bool { return e != nil && e.single >= z.outline.PlainLength }
	return slices.ContainsFunc(z.sides[:], isSlow)
}

// short sizes a sample that is as short as will measure the same thing.
func (z sizer) short() size {
	if z.slow() {
		return z.long()
	}
	length := shortLength
	if z.method == report.AllCPUs {
		length = threadsLength
	}
	if head := z.sides[Head]; z.method == report.Alone {
		forData := time.Duration(head.last.Footprint) * aloneLengthPerByte
		length = min(z.outline.PlainLength, max(aloneLength, forData))
	}
	for _, e := range z.sides {
		if e != nil {
			// Timed setup has to be outweighed. And behind a slow untimed one, a longer sample comes almost free.
			length = max(length, min(z.outline.PlainLength, max(10*e.fixed(), e.setup/2)))
		}
	}
	return z.sized(max(length, z.limits.MinLength*5/4), 2)
}

// long sizes a sample like the harness's plain run.
func (z sizer) long() size {
	return z.sized(max(time.Duration(longAim*float64(z.outline.PlainLength)), z.limits.MinLength), 1.1)
}

// sized gives both sides the same iterations, since some benchmarks' work depends
// on their number. Sides whose speeds differ by more than a factor get their own, as in plain runs.
func (z sizer) sized(length time.Duration, alike float64) size {
	s := size{length: length}
	var wanted [2]float64
	for side, e := range z.sides {
		if e != nil {
			wanted[side] = e.iterations(length)
		}
	}
	if ratio := wanted[Head] / wanted[Base]; ratio < alike && ratio > 1/alike {
		mean := math.Sqrt(wanted[Base] * wanted[Head])
		wanted = [2]float64{mean, mean}
	}
	for side, e := range z.sides {
		if e == nil {
			continue
		}
		most := min(float64(z.outline.MaxIterations), mostGrowth*float64(e.last.Iterations))
		s.n[side] = int(max(1, min(most, math.Round(wanted[side]))))
		if z.limits.Iterations > 0 {
			s.n[side] = z.limits.Iterations
		} else if wanted[side] > most && s.n[side] < z.outline.MaxIterations {
			s.stunted = true
		}
	}
	return s
}

// vary changes a short sample's iterations by up to a fifth, by a number from 0
// to 1. Otherwise the same collection would fall just inside or outside every sample.
func (z sizer) vary(s size, chance float64) size {
	for side, n := range s.n {
		if z.limits.Iterations == 0 && n > 0 && n < z.outline.MaxIterations {
			s.n[side] = max(1, min(z.outline.MaxIterations, int(float64(n)*(0.8+0.4*chance)+0.5)))
		}
	}
	return s
}

// reached reports whether a pair has at least a part of a length, on each side that could be longer.
func (z sizer) reached(p pair, length time.Duration, part float64) bool {
	goal := time.Duration(part * float64(length))
	for side, e := range z.sides {
		o := p.sides[side]
		if e == nil || z.limits.Iterations > 0 || o.Iterations >= z.outline.MaxIterations {
			continue
		}
		// An operation may be so slow that one more would only overshoot.
		nearest := o.Timed+o.Timed/time.Duration(2*o.Iterations) >= length
		if o.Timed < goal && o.Total-o.Timed-e.setup < 2*goal && !nearest {
			return false
		}
	}
	return true
}

// isLong reports a pair that shows all that a plain run would.
func (z sizer) isLong(p pair) bool { return z.reached(p, z.outline.PlainLength, longEnough) }

// cost predicts the time of one call on each side.
func (z sizer) cost(s size) (total time.Duration) {
	for side, e := range z.sides {
		if e == nil {
			continue
		}
		cost := e.total(s.n[side])
		if s.stunted {
			cost = max(cost, s.length)
		}
		total += cost
	}
	return total
}
