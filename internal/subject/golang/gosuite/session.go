package gosuite

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// A session has a living process of each side, and walks them through their benchmarks in step.
type session struct {
	*Suite
	visit   engine.Visit
	layouts [2]*layout
	runners [2]*runner
	turns   gobench.TurnFile
	caller  Caller
	// at is the case that the processes stand at.
	at *engine.Case
}

// Open implements engine.LoopSuite.
func (s *Suite) Open(ctx context.Context, visit engine.Visit) (engine.Session, error) {
	plain := func(_ int, p gobench.Process, call gobench.Call) (gobench.Result, error) { return p.Call(call) }
	return s.OpenWith(ctx, visit, plain)
}

// A Caller makes one side's call of a sample, and may add to what that asks for.
// It must make the call in any event, since the other side may be waiting for it.
type Caller func(side int, p gobench.Process, call gobench.Call) (gobench.Result, error)

// OpenWith is Open for a session whose samples are taken by caller.
func (s *Suite) OpenWith(ctx context.Context, visit engine.Visit, caller Caller) (engine.Session, error) {
	n := &session{Suite: s, visit: visit, caller: caller}
	programs := visit.Cases[0].Handle.(*match).programs
	var linking atomic.Int64
	errs := atOnce(visit.Sides, func(side int) (err error) {
		began, linked := time.Now(), false
		n.layouts[side], linked, err = s.Shared.layouts.acquire(ctx, s.Package, programs[side], visit.Layout)
		// Without a linker, every layout is the binary as it was built, which has no size of its own.
		if linked && err == nil && n.layouts[side].binary.value.Size() > 0 {
			linking.Add(int64(time.Since(began)))
		}
		return err
	})
	visit.Linked(time.Duration(linking.Load()))
	err := errors.Join(errs[:]...)
	together := len(visit.Sides) == 2
	if err == nil && together && programs[head].Abilities().Turns {
		n.turns, err = gobench.NewTurnFile(s.Shared.Dir)
	}
	if err != nil {
		n.Close()
		return nil, err
	}
	for _, side := range visit.Sides {
		launch := gobench.Launch{
			Procs: s.Procs, Seed: visit.Seed, Shared: n.turns.File, KeepPages: n.turns.File != nil,
			Crowded: together || !visit.Alone,
		}
		for _, source := range sources(visit.Cases, side) {
			if top := topLevel(source); !slices.Contains(launch.Benchmarks, top) {
				launch.Benchmarks = append(launch.Benchmarks, top)
			}
		}
		n.runners[side] = &runner{shared: s.Shared, binary: n.layouts[side].binary.value, launch: launch}
		// A case that has failed comes to be measured in turn.
		// It may have missed what an earlier sibling leaves behind.
		if m := visit.Cases[0].Handle.(*match); !together && m.paired() && !s.isolates(m) {
			n.runners[side].replay = m.siblings
		}
	}
	return n, nil
}

func sources(cases []*engine.Case, side int) []string {
	names := make([]string, len(cases))
	for i, c := range cases {
		names[i] = c.Sides[side].Source
	}
	return names
}

func (n *session) Close() {
	n.closeProcesses()
	for _, l := range n.layouts {
		if l != nil {
			n.Shared.layouts.giveBack(l)
		}
	}
	if n.turns.File != nil {
		_ = n.turns.File.Close()
	}
}

func (n *session) closeProcesses() {
	atOnce(n.visit.Sides, func(side int) error {
		if n.runners[side] != nil {
			n.runners[side].close()
		}
		return nil
	})
}

func (n *session) Next(ctx context.Context, cases []*engine.Case) (*engine.Case, error) {
	var at [2]int
	errs := atOnce(n.visit.Sides, func(side int) error {
		wanted := sources(cases, side)
		name, err := n.runners[side].seek(ctx, wanted)
		at[side] = slices.Index(wanted, name)
		return err
	})
	leader := n.visit.Sides[0]
	if len(n.visit.Sides) == 2 && errs == [2]error{} && at[base] != at[head] {
		// They come in a map's order. Neither side should always be the one that has to start afresh.
		leader = int(n.visit.Seed+uint32(len(cases))) % 2
		_, errs[1-leader] = n.runners[1-leader].seek(ctx, sources(cases[at[leader]:][:1], 1-leader))
		cases, at[leader] = cases[at[leader]:][:1], 0
	}
	if errs != [2]error{} {
		return nil, n.blame(errs, cases)
	}
	n.at = cases[at[leader]]
	return n.at, nil
}

// blame names the side and the cases at fault in a failure, and ends the processes, whose places are now unknown.
func (n *session) blame(errs [2]error, cases []*engine.Case) error {
	side := head
	if errs[head] == nil {
		side = base
	}
	n.closeProcesses()
	cause, ok := errors.AsType[*engine.Failure](errs[side])
	if !ok {
		return errs[side]
	}
	f := *cause
	f.Side = side
	f.Cases = slices.DeleteFunc(slices.Clone(cases), func(c *engine.Case) bool { return !within(c.Sides[side].Source, f.Name) })
	if len(f.Cases) == 0 {
		f.Cases = cases
	}
	return &f
}

func (n *session) Sample(ctx context.Context, r engine.Request) ([2]engine.Observation, error) {
	m := n.at.Handle.(*match)
	repeated := n.runners[n.visit.Sides[0]].calls > 0
	if repeated && m.once.Load() {
		return n.sampleAfresh(ctx, m, r)
	}
	sides, err := n.sample(m, r)
	// go test calls a function that uses B.Loop only once, so its setup need not work twice.
	if f, failed := errors.AsType[*engine.Failure](err); failed && repeated && m.Loops {
		n.visit.Refund(f.Lost)
		if sides, err = n.sampleAfresh(ctx, m, r); err == nil {
			m.once.Store(true)
		}
	}
	return sides, err
}

// sampleAfresh takes a sample from processes that have not called the benchmark yet.
func (n *session) sampleAfresh(ctx context.Context, m *match, r engine.Request) (sides [2]engine.Observation, err error) {
	n.closeProcesses()
	if _, err := n.Next(ctx, []*engine.Case{n.at}); err != nil {
		return sides, err
	}
	return n.sample(m, r)
}

func (n *session) sample(m *match, r engine.Request) (sides [2]engine.Observation, err error) {
	var results [2]gobench.Result
	var errs [2]error
	n.pin(r.Method == report.SameCPU)
	if r.Method == report.SameCPU || r.Method == report.AllCPUs {
		results, errs = n.callInLockStep(m, r)
	} else {
		results, errs = n.callInTurn(m, r)
	}
	for _, side := range n.visit.Sides {
		if errs == [2]error{} && results[side].Parent {
			errs[side] = &engine.Failure{Kind: engine.NoRun, Message: "it has sub-benchmarks in one call and none in another"}
		}
	}
	if errs != [2]error{} {
		return sides, n.blame(errs, []*engine.Case{n.at})
	}
	for _, side := range n.visit.Sides {
		m.sides[side].learnMark(results[side])
		sides[side] = m.observe(side, results[side], n.runners[side].number)
		if r.Diagnose {
			markDiagnostic(sides[side].Values)
		}
	}
	return sides, nil
}

func markDiagnostic(values []engine.Value) {
	for i := range values {
		values[i].Metric.Direction, values[i].Metric.Role = report.None, report.Diagnostic
	}
}

// pin confines the processes to the lane's CPU, or frees them. If the system
// refuses, they still take turns, and only meet less alike a machine.
func (n *session) pin(wanted bool) {
	for _, side := range n.visit.Sides {
		c := n.runners[side]
		if wanted && !c.pinned {
			_ = proc.Pin(c.process.PID(), n.visit.CPU)
		} else if !wanted && c.pinned {
			proc.Unpin(c.process.PID())
		}
		c.pinned = wanted
	}
}

func (n *session) newCall(m *match, side int, r engine.Request) gobench.Call {
	call := gobench.Call{N: r.Iterations[side], Expect: r.Expect[side], Mark: cmp.Or(int(m.sides[side].mark.Load()), 1)}
	call.WarmHeap = r.WarmUp && m.asksForHeap()
	call.Diagnose, call.Count = r.Diagnose, r.Diagnose && n.counts(m)
	return call
}

func (n *session) call(side int, call gobench.Call) (gobench.Result, error) {
	c := n.runners[side]
	c.calls++
	return n.caller(side, c.process, call)
}

// asksForHeap reports whether either side's first call allocated. Both are to be warmed alike.
func (m *match) asksForHeap() bool {
	return slices.ContainsFunc(m.sides[:], func(f *finding) bool { return f.ok() && f.first.Bytes > 0 })
}

func (n *session) callInLockStep(m *match, r engine.Request) (results [2]gobench.Result, errs [2]error) {
	if errs[head] = n.turns.Reset(); errs[head] != nil {
		return results, errs
	}
	var failed atomic.Bool
	errs = atOnce(n.visit.Sides, func(side int) (err error) {
		partner := n.runners[1-side].process
		call := n.newCall(m, side, r)
		call.Turn, call.Pinned, call.Partner = r.Turn, r.Method == report.SameCPU, partner.PID()
		call.Place = 1 + (side+r.First)%2
		results[side], err = n.call(side, call)
		if f, ok := errors.AsType[*engine.Failure](err); ok && failed.Swap(true) {
			return nil // it was ended for the other's sake
		} else if ok && f.Gone {
			// It would wait for its turn for ever.
			partner.Kill()
		}
		return err
	})
	return results, errs
}

func (n *session) callInTurn(m *match, r engine.Request) (results [2]gobench.Result, errs [2]error) {
	for _, side := range []int{r.First, 1 - r.First} {
		if n.runners[side] == nil {
			continue
		}
		other := 0
		if n.runners[1-side] != nil {
			other = n.runners[1-side].process.PID()
		}
		proc.Freeze(other, true)
		results[side], errs[side] = n.call(side, n.newCall(m, side, r))
		proc.Freeze(other, false)
		if errs[side] != nil {
			break
		}
	}
	return results, errs
}
