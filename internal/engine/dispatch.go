package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"
)

// An action is a piece of work for a lane.
type action struct {
	activity Activity
	title    string
	// shown are the cases whose estimate is of interest meanwhile.
	shown []*caseState
	// exclusive says that it needs all lanes, and free that the budget does not pay for it.
	exclusive, free bool
	// work runs on the lane, and touches no state of the run's.
	work func(ctx context.Context, lane Lane) error
	// commit runs in the dispatcher afterwards. spent is the work's time on all the lanes that it held.
	commit func(spent time.Duration, err error) error
}

// actionLength is how much work an action takes on at most. Short actions keep the lanes
// level and let a finding be followed up soon; a costly setup has to be made worth its while.
func actionLength(setup time.Duration) time.Duration { return max(2*time.Second, 20*setup) }

// A finished action has come back from its lane.
type finished struct {
	*action
	cpus []int
	// spent is on all its lanes, and refunded on one.
	spent, refunded time.Duration
	err             error
}

// dispatch hands out actions until none is left, or one fails.
func (r *run) dispatch(ctx context.Context) (failure error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	idle := slices.Clone(r.CPUs)
	results := make(chan finished)
	wasExclusive := false
	for {
		r.replan()
		for len(idle) > 0 && ctx.Err() == nil && r.left() > 0 {
			busy := len(idle) < len(r.CPUs)
			next := r.choose(wasExclusive)
			// An exclusive action has the other lanes run dry.
			if next == nil || next.exclusive && busy {
				break
			}
			a := next.start()
			lanes := 1
			wasExclusive = a.exclusive
			if a.exclusive && !busy {
				lanes = len(idle)
			}
			cpus := slices.Clone(idle[:lanes])
			idle = idle[lanes:]
			r.show(a)
			go func() { results <- r.perform(ctx, a, cpus) }()
		}
		if len(idle) == len(r.CPUs) {
			return failure
		}
		waiting := time.Now()
		done := <-results
		// Nor does the budget pay for lanes that had only a build or a hang to wait for.
		if len(idle)+len(done.cpus) == len(r.CPUs) {
			r.refunded.Add(int64(min(time.Since(waiting), done.refunded)) * int64(len(idle)) / int64(len(r.CPUs)))
		}
		idle = append(idle, done.cpus...)
		err := done.commit(done.spent, done.err)
		if err != nil && failure == nil && !errors.Is(err, errOutOfTime) {
			failure = err
			stop()
		}
		r.releaseIdleSuites()
	}
}

// perform does an action's work on its lanes.
func (r *run) perform(ctx context.Context, a *action, cpus []int) finished {
	held, all := time.Duration(len(cpus)), time.Duration(len(r.CPUs))
	var refunded atomic.Int64
	lane := Lane{CPU: cpus[len(cpus)-1], Alone: held == all, Refund: func(d time.Duration) {
		refunded.Add(int64(d))
		r.refunded.Add(int64(d * held / all))
	}}
	began := time.Now()
	err := a.work(ctx, lane)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = errOutOfTime
	}
	if a.free {
		lane.Refund(time.Since(began))
	}
	unpaid := time.Duration(refunded.Load())
	return finished{a, cpus, max(0, time.Since(began)-unpaid) * held, unpaid, err}
}

func (r *run) releaseIdleSuites() {
	for _, s := range r.suites {
		idle := !slices.ContainsFunc(s.benchmarks, func(b *benchmark) bool {
			return !b.screened || b.unlisted || slices.ContainsFunc(b.cases, (*caseState).inUse)
		})
		if idle && !s.released && s.LoopSuite != nil {
			s.Release()
		}
		s.released = idle
	}
}

func (r *run) show(a *action) {
	if r.Observer.Progress == nil {
		return
	}
	p := Progress{Activity: a.activity, Current: a.title, Left: max(0, r.left()), Estimate: estimateOf(a.shown)}
	for b := range r.benchmarks {
		if a.activity == Building {
			break
		}
		for _, seen := range b.sightings {
			if seen.Contact == NoContact {
				p.count(seen.Settled)
			}
		}
		for _, c := range b.cases {
			p.count(r.urgency(c) == none)
		}
	}
	r.Observer.Progress(p)
}

func (p *Progress) count(done bool) {
	p.Total++
	if done {
		p.Done++
	}
}
