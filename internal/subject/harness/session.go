package harness

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// A rig is what all sessions of a subject share.
type rig struct {
	processes atomic.Uint32
	// metronomes has one for each CPU that has been used.
	metronomes sync.Map
}

func (r *rig) newProcess() uint32 { return r.processes.Add(1) }

// metronome returns that of a lane's CPU. Only that lane asks for it.
func (r *rig) metronome(cpu int) *proc.Metronome {
	m, made := r.metronomes.Load(cpu)
	if !made {
		m = proc.NewMetronome(cpu)
		r.metronomes.Store(cpu, m)
	}
	return m.(*proc.Metronome)
}

func (r *rig) close() {
	for _, m := range r.metronomes.Range {
		m.(*proc.Metronome).Close()
	}
}

func (st *state) learn(side int, o engine.Observation) {
	st.each[side].Store(math.Float64bits(float64(o.Timed) / float64(o.Iterations)))
	st.mostlyWaits[side].Store(2*o.Use.Waiting > o.Use.Seen)
}

// A session has a process of each side, and walks them through their benchmarks in step.
type session struct {
	*suite
	visit     engine.Visit
	processes [2]Process
	numbers   [2]uint32
	layouts   [2]layout.Taken
	at        *engine.Case
}

func (s *suite) Open(ctx context.Context, visit engine.Visit) (engine.Session, error) {
	n := &session{suite: s, visit: visit}
	for _, side := range visit.Sides {
		program := s.programs[side]
		taken := layout.Taken{Executable: program.Executable}
		if program.layouts != nil {
			var err error
			if taken, err = program.layouts.Take(ctx, visit.Layout); err != nil {
				n.Close()
				return nil, cmp.Or(ctx.Err(), err)
			}
			visit.Linked(taken.Linking)
		}
		n.layouts[side] = taken
		n.processes[side] = s.start(side, taken, visit.Seed)
		n.numbers[side] = s.rig.newProcess()
	}
	return n, nil
}

func (n *session) Close() {
	n.closeProcesses()
	for _, taken := range n.layouts {
		taken.GiveBack()
	}
}

func (n *session) closeProcesses() {
	n.atOnce(func(side int) error {
		if n.processes[side] != nil {
			n.processes[side].Close()
		}
		return nil
	})
}

// atOnce runs f for the session's sides at the same time, and returns their errors.
func (n *session) atOnce(f func(side int) error) (errs [2]error) {
	var running sync.WaitGroup
	for _, side := range n.visit.Sides {
		running.Go(func() { errs[side] = f(side) })
	}
	running.Wait()
	return errs
}

func (n *session) Next(ctx context.Context, cases []*engine.Case) (*engine.Case, error) {
	var names []string
	for _, c := range cases {
		names = append(names, c.Name)
	}
	var at [2]string
	errs := n.atOnce(func(side int) (err error) {
		at[side], err = n.processes[side].Seek(ctx, names)
		return err
	})
	leader := n.visit.Sides[0]
	if len(n.visit.Sides) == 2 && errs == [2]error{} && at[engine.Base] != at[engine.Head] {
		// The sides have them in different orders. Neither should always be the one that starts afresh.
		leader = int(n.visit.Seed+uint32(len(cases))) % 2
		_, errs[1-leader] = n.processes[1-leader].Seek(ctx, []string{at[leader]})
	}
	if errs != [2]error{} {
		return nil, n.blame(errs, cases)
	}
	n.at = cases[slices.Index(names, at[leader])]
	return n.at, nil
}

// blame names the side and the cases at fault in a failure, and ends the processes, which are now out of step.
func (n *session) blame(errs [2]error, cases []*engine.Case) error {
	n.closeProcesses()
	side := engine.Head
	if errs[side] == nil {
		side = engine.Base
	}
	cause, ok := errors.AsType[*engine.Failure](errs[side])
	if !ok {
		return errs[side]
	}
	f := *cause
	f.Side, f.Cases = side, cases
	if i := slices.IndexFunc(cases, func(c *engine.Case) bool { return c.Name == f.Name }); i >= 0 {
		f.Cases = []*engine.Case{cases[i]}
	}
	f.Cases = slices.Clone(f.Cases)
	// It may only have been waiting for a lock that another process holds.
	if f.Kind == engine.Timeout && (len(n.visit.Sides) == 2 || !n.visit.Alone) {
		f.Kind = engine.Stalled
	}
	return &f
}

func (n *session) Sample(ctx context.Context, request engine.Request) (sides [2]engine.Observation, err error) {
	st := n.at.Handle.(*state)
	var calls [2]Call
	for side, iterations := range request.Iterations {
		length := time.Duration(float64(iterations) * math.Float64frombits(st.each[side].Load()))
		// A harness that goes by the length must not be held for long by a poor estimate.
		length = min(length, 2*n.PlainLength)
		calls[side] = Call{Iterations: iterations, Length: length, Exact: st.exact, Long: 2*length > n.PlainLength}
		calls[side].Waits = st.mostlyWaits[side].Load()
	}
	shared := request.Method == report.SameCPU && len(n.visit.Sides) == 2
	take := n.callInTurn
	if shared {
		take = n.callTogether
	}
	readings, errs := take(ctx, calls, request.First)
	// One stray sleep has the hypervisor's time taken for a wait. The benchmark's own waits come again.
	if shared && errs == [2]error{} && !st.waits.Load() && waited(readings) {
		readings, errs = take(ctx, calls, request.First)
		st.waits.Store(waited(readings))
	}
	if errs != [2]error{} {
		return sides, n.blame(errs, []*engine.Case{n.at})
	}
	for _, side := range n.visit.Sides {
		sides[side] = readings[side].observation(shared, n.numbers[side])
		st.learn(side, sides[side])
	}
	return sides, nil
}

// waited reports whether a side has waited for long enough that the engine could take it for a sign.
func waited(readings [2]Reading) bool {
	const longEnough = 0.02 // of its time
	waits := func(r Reading) bool { return float64(r.Use.Waiting) > longEnough*float64(r.Use.Seen) }
	return slices.ContainsFunc(readings[:], waits)
}

// callTogether runs both sides at once on the lane's CPU, so that both meet the same machine.
func (n *session) callTogether(ctx context.Context, calls [2]Call, first int) (readings [2]Reading, errs [2]error) {
	var pids [2]int
	errs = n.atOnce(func(side int) (err error) {
		pids[side], err = n.processes[side].Prepare(ctx, calls[side])
		return err
	})
	if errs != [2]error{} {
		return readings, errs
	}
	for _, pid := range pids {
		// If the system refuses, the CPU times are still right, and only noisier.
		_ = proc.Pin(pid, n.visit.CPU)
	}
	metronome := n.rig.metronome(n.visit.CPU)
	metronome.Start()
	defer metronome.Stop()
	metronome.Do(func() {
		n.processes[first].Release()
		n.processes[1-first].Release()
	})
	errs = n.atOnce(func(side int) (err error) {
		readings[side], err = n.processes[side].Wait()
		return err
	})
	// What comes next may be a benchmark with threads, and those would inherit the CPU.
	for _, process := range n.processes {
		process.Unpin()
	}
	return readings, errs
}

func (n *session) callInTurn(ctx context.Context, calls [2]Call, first int) (readings [2]Reading, errs [2]error) {
	for _, side := range []int{first, 1 - first} {
		own, other := n.processes[side], n.processes[1-side]
		if own == nil {
			continue
		}
		if other != nil {
			other.Freeze(true)
		}
		readings[side], errs[side] = callAlone(ctx, own, calls[side])
		if other != nil {
			other.Freeze(false)
		}
		if errs[side] != nil {
			break
		}
	}
	return readings, errs
}
