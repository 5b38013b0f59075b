package profiling

import (
	"fmt"
	"math"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
)

const (
	// A round gives each side this much time, in one piece or in turns.
	roundLength = 150 * time.Millisecond
	turnLength  = 50 * time.Millisecond
	// longestCall is go test's. It spreads timed set-up as thinly as that does.
	longestCall = time.Second
	rampLength  = 20 * time.Millisecond
	mostOps     = 1e9
)

// A shape is what one side showed when it ran alone.
type shape struct {
	one, last result
	// perOp is what one more operation adds to a call, in ns, untimed work included.
	perOp      float64
	probe      gobench.Probe
	stopsTimer bool
	// unsized says that it ignores b.N.
	unsized bool
}

func (r *recorder) size(p *process, side int) (s shape, err error) {
	// The first call may do work that is done only once.
	if _, err = p.call(gobench.Call{N: 1}); err == nil {
		s.one, err = p.quickest(1, 0)
	}
	if err != nil {
		return s, err
	}
	s.last, s.unsized = s.one, p.Declared(r.Sources[side]).Unsized
	for n := 2; !s.unsized; n = int(min(mostOps, 100*float64(n), max(2*float64(n), 2*float64(rampLength)/s.perOp))) {
		if r.Iterations > 0 {
			n = r.Iterations
		}
		if s.last, err = p.quickest(n, rampLength); err != nil {
			return s, err
		}
		grown := max(s.last.Wall-s.one.Wall, s.last.Wall/4, s.last.total-2*s.one.total, 1)
		if s.perOp = float64(grown) / float64(max(1, n-1)); grown >= rampLength || n >= mostOps || r.Iterations > 0 {
			break
		}
	}
	s.stopsTimer = s.last.Stretches > s.one.Stretches
	// Noise can only make a probe look worse, so one good one is enough.
	for try := 0; try < 3 && s.mark() != 0 && !s.solitary(); try++ {
		probed, err := p.call(gobench.Call{N: r.ops(s, 8*time.Millisecond), Mark: s.mark(), Probe: true})
		if s.probe = probed.Probe; err != nil {
			return s, err
		}
	}
	if s.solitary() && !s.waits() && s.last.CPU > 0 {
		s.perOp *= min(1, float64(s.last.CPU)/float64(s.last.Wall)) // waits for a CPU give no samples
	}
	return s, nil
}

// quickest repeats a call that takes longer than expected, since a stall may be all that it shows.
func (p *process) quickest(n int, expected time.Duration) (best result, err error) {
	best, err = p.call(gobench.Call{N: n})
	for try := 0; try < 3 && err == nil && best.total > expected && best.CPU < rampLength/2 && best.total < longestCall; try++ {
		var r result
		r, err = p.call(gobench.Call{N: n})
		best.Wall, best.total = min(best.Wall, r.Wall), min(best.total, r.total)
	}
	return best, err
}

// mark is where the one timed loop starts, or 0.
func (s shape) mark() int {
	if s.stopsTimer || s.unsized {
		return 0
	}
	return s.last.Mark
}

func (s shape) solitary() bool { return s.probe.Span > 0 && s.probe.Other <= s.probe.Own/20 }

func (s shape) waits() bool {
	p := s.probe
	return p.Span > 0 && p.Other <= p.Own && p.Own+p.Other < (p.Span-p.Queued)*3/4
}

func (s shape) allocates() bool { return s.last.Bytes >= float64(s.last.N) }

// ops is the b.N with which a call takes about so long.
func (r *recorder) ops(s shape, length time.Duration) int {
	if r.Iterations > 0 || s.unsized {
		return max(1, r.Iterations)
	}
	return int(max(1, min(mostOps, float64(length)/s.perOp)))
}

// plan chooses the method, and the b.N that both sides get.
func (r *recorder) plan() {
	base, head := r.shapes[engine.Base], r.shapes[engine.Head]
	length := roundLength
	if r.Reason = r.whyNotSameCPU(base, head); r.Reason != "" {
		length = turnLength
	} else if !r.fast {
		length *= 3 // or links would take more time than the few samples
	}
	for side, s := range r.shapes {
		// Long calls outweigh set-up, and hold enough collections of a large heap.
		length = max(length, min(longestCall, max(50*(s.one.Wall-2*time.Duration(s.perOp)), s.one.total-s.one.Wall)))
		if s.largeHeap() {
			length = longestCall
		}
		if s.waits() {
			r.Notes = append(r.Notes, fmt.Sprintf("%s waits for much of its time (sleep, I/O or a lock), which a CPU profile does not show", sideNames[side]))
		}
	}
	r.n, r.turns = min(r.ops(base, length), r.ops(head, length)), max(1, int(roundLength/length))
}

func (s shape) largeHeap() bool { return s.allocates() && s.probe.Headroom > 16<<20 }

func (r *recorder) whyNotSameCPU(base, head shape) string {
	switch {
	case r.Method != "":
		return "the settings ask for it"
	case r.metronome == nil:
		return "this system cannot pin a process to a CPU"
	case base.stopsTimer || head.stopsTimer:
		return "it stops the timer inside its loop"
	case base.unsized || head.unsized:
		return "it sizes its own samples"
	case !base.solitary() || !head.solitary():
		return "it works on several goroutines"
	case base.waits() || head.waits():
		return "it waits"
	case base.largeHeap() || head.largeHeap():
		return "it allocates on a large heap"
	case math.Abs(base.probe.Live-head.probe.Live) > max(256<<10, min(base.probe.Live, head.probe.Live)/4):
		return "the sides hold different amounts of memory"
	}
	return ""
}
