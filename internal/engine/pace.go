package engine

import (
	"math"
	"sync/atomic"
	"time"
)

// A pace is the machine's speed during a run, as the time that a fixed piece of
// work takes. Saved reports are compared by it, so the work must never change.
type pace struct {
	logs  float64
	count int
}

var paceSink atomic.Uint64

// take does the work once. It keeps many of the core's units busy, and so feels
// a neighbour on the same core at least as much as most benchmarks do.
func (p *pace) take() {
	var table [2048]uint64
	var a, b, c, d, e, f uint64 = 1, 2, 3, 4, 5, 6
	began := time.Now()
	for i := range uint64(1_000_000) {
		a, b, c = a+table[i%2048], b^(i<<3), c+(i>>1^a)
		d, e, f = d^table[(i+512)%2048], e+(i|b), f^(i+d)
		table[(i+1024)%2048] = i
	}
	p.logs += math.Log(float64(max(1, time.Since(began))))
	p.count++
	paceSink.Store(a + b + c + d + e + f)
}

// nanoseconds is the geometric mean of the readings, or 0 without any.
func (p *pace) nanoseconds() float64 {
	if p.count == 0 {
		return 0
	}
	return math.Round(math.Exp(p.logs / float64(p.count)))
}
