package engine

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

const (
	// A pair is far from the others beyond this log ratio, or four of their SDs.
	farRatio = 0.12
	// After mostCalls, a benchmark whose time has no steady relation to its iterations is taken as it comes.
	mostCalls = 16
)

// A task is one case's part in a round. It holds copies of all that the lane needs.
type task struct {
	// of is for the dispatcher alone.
	of *caseState
	*Case
	restarts, layout int
	sizer            sizer
	use              [2]Use
	// long asks for a long pair, and fullLength for no others. repeats is the number of short ones otherwise.
	long, fullLength bool
	repeats          int
	first            int
	diagnose         bool
	// centre and sd describe the log ratios so far.
	centre, sd float64

	pairs []pair
	// halves are the samples of sides that run one after the other.
	halves    [2][]pair
	objection *objection
	failures  [2]*Failure
	spent     time.Duration
}

// joinHalves makes pairs of the samples that the sides have taken apart.
func (t *task) joinHalves() {
	base, head := t.halves[Base], t.halves[Head]
	t.halves = [2][]pair{}
	if t.sizer.sides[Base] == nil || t.sizer.sides[Head] == nil {
		t.pairs = slices.Concat(t.pairs, base, head)
		return
	}
	// They are matched from the end, where the long ones are.
	for count := min(len(base), len(head)); count > 0; count-- {
		b, h := base[len(base)-count], head[len(head)-count]
		t.pairs = append(t.pairs, pair{[2]Observation{b.sides[Base], h.sides[Head]}, b.long && h.long})
	}
}

// A sampler takes a task's samples from the processes that stand at its case.
type sampler struct {
	*task
	session Session
	sides   []int
	random  *rand.Rand
	left    func() time.Duration

	// own sizes the sides that are here.
	own   sizer
	calls int
	taken []pair
}

func (s *sampler) take(ctx context.Context) error {
	s.own = s.sizer
	if len(s.sides) == 1 {
		s.own.sides[1-s.sides[0]] = nil
	}
	warmUp, err := s.warmUp(ctx)
	if err == nil && !s.fullLength {
		err = s.takeShort(ctx)
	}
	if err == nil && s.long && s.goesOn() && !slices.ContainsFunc(s.taken, func(p pair) bool { return p.long }) {
		err = s.takeLong(ctx)
	}
	if err == nil && s.own.method == report.Alone {
		err = s.spreadOneTimeCounts(ctx)
	}
	if err == nil && s.diagnose && len(s.taken) > 0 {
		err = s.addDiagnosis(ctx, &s.taken[0])
	}
	if err != nil || len(s.taken) == 0 {
		return err
	}
	if warmUp != nil {
		s.learnCold(*warmUp, s.taken[0])
	}
	if len(s.sides) == 1 {
		s.halves[s.sides[0]] = s.taken
	} else {
		s.pairs = append(s.pairs, s.taken...)
	}
	return nil
}

func (s *sampler) goesOn() bool { return s.objection == nil && s.left() > 0 }

// warmUp gets one-time work out of the way, as a plain run's first calls do.
// A costly call is spared where the first was seen to be like any other.
func (s *sampler) warmUp(ctx context.Context) (*pair, error) {
	if s.Warmed || s.own.slow() {
		return nil, nil
	}
	size, wanted := s.own.short(), false
	for side, e := range s.own.sides {
		if e == nil {
			continue
		}
		wanted = wanted || e.cold || e.total(1) < shortLength/4
		size.n[side] = max(1, size.n[side]/16)
		if e.last.Iterations == 1 || s.Limits.Iterations > 0 {
			size.n[side] = 1
		}
	}
	if !wanted {
		return nil, nil
	}
	request := s.request(size, false)
	request.WarmUp = true
	sides, err := s.session.Sample(ctx, request)
	for side, e := range s.own.sides {
		if err == nil && e != nil && e.last.Iterations == 1 {
			e.learn(sides[side])
		} else if err == nil && e != nil {
			e.learnSetup(sides[side])
		}
	}
	return &pair{sides: sides}, err
}

// learnCold finds out whether what a process's first call does once would show in a sample.
func (s *sampler) learnCold(first, later pair) {
	for side, e := range s.own.sides {
		if e == nil {
			continue
		}
		cold, warm := first.sides[side], later.sides[side]
		share := float64(cold.Iterations) / float64(warm.Iterations)
		e.cold = float64(cold.Timed) > (share+0.1)*float64(warm.Timed)
		// Untimed work that is done once would look like such work that grows, and cut the samples short.
		e.cold = e.cold || cold.Total-cold.Timed > 2*e.setup+shortLength
		for _, v := range cold.Values {
			usual, _ := warm.value(v.Metric.Unit)
			e.cold = e.cold || v.Grain > 0 && (v.Value-usual)*share > usual/50+v.Grain
		}
	}
}

// takeShort raises the iterations until a sample is long enough, so that no call is made only for sizing.
func (s *sampler) takeShort(ctx context.Context) error {
	wanted := s.repeats
	if s.long && s.own.cost(s.own.short()) < costlyCall {
		wanted = max(wanted, leadIns)
	}
	for len(s.taken) < wanted && s.goesOn() {
		size := s.sizer.vary(s.sizer.short(), s.random.Float64())
		p, err := s.call(ctx, s.matched(size), false)
		if err != nil {
			return err
		}
		if s.objection != nil || !s.counts(p) {
			continue
		}
		p.long = s.own.isLong(p)
		s.taken = append(s.taken, p)
		// More pairs tell a stall, which they outvote, from a slow process, which they share.
		far := len(s.sides) == 2 && math.Abs(p.logRatio()-s.centre) > max(farRatio, 4*s.sd)
		if far && s.own.cost(size) < 2*costlyCall {
			wanted = max(wanted, mostRepeats)
		}
	}
	return nil
}

// counts reports a pair that is long enough for a short one. With the same
// iterations, the faster side may take half as long as was aimed at.
func (s *sampler) counts(p pair) bool {
	return s.own.reached(p, s.own.short().length, 1.0/3) || s.calls >= mostCalls
}

func (s *sampler) takeLong(ctx context.Context) error {
	for s.goesOn() {
		p, err := s.call(ctx, s.matched(s.sizer.long()), true)
		if err != nil {
			return err
		}
		p.long = s.own.isLong(p) || s.calls >= mostCalls
		if p.long && s.objection == nil {
			s.objection = objectToBackground(s.own.method, p)
			if s.objection == nil {
				s.taken = append(s.taken, p)
			}
			break
		}
	}
	return nil
}

// matched gives the second of two sides that run apart the iterations of the first, if they suit it.
func (s *sampler) matched(wanted size) size {
	if len(s.sides) == 2 {
		return wanted
	}
	side := s.sides[0]
	for _, earlier := range s.halves[1-side][min(len(s.taken), len(s.halves[1-side])):] {
		n := earlier.sides[1-side].Iterations
		if ratio := float64(n) / float64(wanted.n[side]); ratio > 0.8 && ratio < 1.25 {
			wanted.n[side] = n
			break
		}
	}
	return wanted
}

func (s *sampler) request(size size, long bool) Request {
	r := Request{Method: s.own.method, Iterations: size.n, First: (s.first + len(s.taken)) % 2}
	var footprints [2]float64
	for side, e := range s.own.sides {
		if e != nil {
			r.Expect[side], footprints[side] = e.total(size.n[side]), e.last.Footprint
		}
	}
	r.Turn = turnLength(r.Method, long || max(r.Expect[Base], r.Expect[Head]) > s.own.outline.PlainLength, footprints)
	return r
}

// call takes one pair, and checks that the method still suits the case.
func (s *sampler) call(ctx context.Context, size size, long bool) (p pair, err error) {
	s.calls++
	if p.sides, err = s.session.Sample(ctx, s.request(size, long)); err != nil {
		return p, err
	}
	for side, e := range s.own.sides {
		if e != nil {
			e.learn(p.sides[side])
		}
	}
	var use [2]Use
	for side, e := range s.own.sides {
		o := &p.sides[side]
		if e != nil && !long && s.counts(p) {
			o.Use = o.Use.excusing(e.fixed())
		} else if !long {
			o.Use = o.Use.excusing(o.Timed)
		}
		use[side] = o.Use
		s.use[side].add(use[side])
	}
	// A long pair speaks for itself: the short ones before it may not have met what it did.
	if !long {
		use = s.use
	}
	s.objection = objectToUse(s.own.method, use, s.Guard)
	return p, nil
}

// addDiagnosis gives a pair the figures that only a diagnostic call has.
func (s *sampler) addDiagnosis(ctx context.Context, p *pair) error {
	request := s.request(s.own.short(), false)
	request.Method, request.Diagnose = report.Alternating, true
	sides, err := s.session.Sample(ctx, request)
	for side, o := range sides {
		for _, v := range o.Values {
			if _, timed := p.sides[side].value(v.Metric.Unit); !timed {
				p.sides[side].Values = append(p.sides[side].Values, v)
			}
		}
	}
	return err
}
