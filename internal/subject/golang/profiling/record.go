package profiling

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"sync"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/proc"
)

const (
	// fastPeriod is not round, so that it keeps step with no other timer.
	fastPeriod = 331 * time.Microsecond
	// mostUnsampled is the share of the CPU time that may be put down to the kernel.
	mostUnsampled = 0.25
	// leastRounds are taken whatever the budget. Fewer say nothing of the noise.
	leastRounds = 3
	// With fewer than enoughRounds, only a gross change stands out.
	enoughRounds = 12
	mostRounds   = 2000
)

// Options are the settings of Record.
type Options struct {
	// Dir is for temporary files.
	Dir    string
	Seed   uint64
	Budget time.Duration
	// Overtime may be added to reach enough rounds.
	Overtime time.Duration
}

// A Recording has what one operation costs on each side, round by round.
type Recording struct {
	CPU, Heap [][2]Profile
	// Reason is why the sides did not share a CPU, if they did not.
	Reason string
	Notes  []string
}

type recorder struct {
	Case
	Options
	Recording
	random    *rand.Rand
	metronome *proc.Metronome
	core      int
	shapes    [2]shape
	n, turns  int
	// fast says that samples come from interrupt, and not from the runtime's timers.
	fast bool
}

// Record profiles a case until the budget is spent.
func Record(ctx context.Context, c Case, opts Options) (*Recording, error) {
	r := &recorder{Case: c, Options: opts, random: rand.New(rand.NewPCG(opts.Seed, 0)), fast: true}
	deadline := time.Now().Add(opts.Budget)
	if cores := proc.Cores(); len(cores) > 0 {
		r.core = cores[r.random.IntN(len(cores))]
		r.metronome = proc.NewMetronome(r.core)
		defer r.metronome.Close()
	}
	for side := range r.shapes {
		if err := r.survey(ctx, side); err != nil {
			return nil, failed(side, err)
		}
	}
	r.plan()
	if err := r.recordHeap(ctx); err != nil {
		return nil, err
	}
	// Layouts 2k and 2k+1 are mirror images.
	layout := 2 + 2*r.random.Uint32N(1<<29)
	for i := range uint32(mostRounds) {
		if late := time.Since(deadline); i >= leastRounds && late > r.Overtime || i >= enoughRounds && late > 0 {
			break
		}
		round, err := r.round(ctx, layout+i)
		if err != nil {
			return nil, err
		}
		r.CPU = append(r.CPU, round)
	}
	if len(r.CPU) < enoughRounds {
		r.Notes = append(r.Notes, "there was time for few rounds, so only a large change in CPU time can be told from noise; raise --budget")
	}
	return &r.Recording, nil
}

func (r *recorder) open(ctx context.Context, side int, layout uint32, procs int) (*process, error) {
	p, err := start(ctx, r.programs[side], layout, gobench.Launch{Procs: procs, Seed: layout, KeepPages: true})
	if err != nil {
		return nil, err
	}
	if err := p.seek(r.Sources[side]); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// survey sizes a side, and tries whether the fast clock sees nearly all of its CPU time.
func (r *recorder) survey(ctx context.Context, side int) error {
	p, err := r.open(ctx, side, 0, r.Procs)
	if err != nil {
		return err
	}
	defer p.close()
	if r.shapes[side], err = r.size(p, side); err != nil || !r.fast {
		return err
	}
	stop, err := interrupt(p.PID())
	if r.fast = err == nil; !r.fast {
		return nil
	}
	defer stop()
	call := r.cpuCall(side, r.ops(r.shapes[side], turnLength))
	call.WarmHeap = r.shapes[side].allocates() && !r.shapes[side].largeHeap()
	for range 3 {
		result, err := p.call(call)
		if err != nil {
			return err
		}
		if profile, err := r.readCPU(call, result.Result); err != nil || profile.unsampled < mostUnsampled {
			return err
		}
	}
	r.fast = false
	return nil
}

func (r *recorder) file(side int) string { return filepath.Join(r.Dir, sideNames[side]+".pprof") }

func (r *recorder) cpuCall(side, n int) gobench.Call {
	s := r.shapes[side]
	call := gobench.Call{N: n, Expect: time.Duration(s.perOp * float64(n)), Mark: s.mark(), Profile: r.file(side), Hertz: timerHertz}
	if r.fast {
		call.Hertz = 1 // the profiler has to be on
	}
	return call
}

func both(f func(side int) error) error {
	var errs [2]error
	var wg sync.WaitGroup
	for side := range errs {
		wg.Go(func() { errs[side] = failed(side, f(side)) })
	}
	wg.Wait()
	return cmp.Or(errs[0], errs[1])
}

// round takes a profile of each side, in fresh processes and a new layout.
func (r *recorder) round(ctx context.Context, layout uint32) (round [2]Profile, err error) {
	first := r.random.IntN(2)
	order := []int{first, 1 - first}
	if r.Method == engine.InTurn {
		for _, side := range order {
			p, err := r.warm(ctx, side, layout)
			if err == nil {
				err = r.turn(p, side, &round[side])
			}
			if p.close(); err != nil {
				return round, failed(side, err)
			}
		}
		return round, nil
	}
	var pair [2]*process
	defer func() { _ = both(func(side int) error { pair[side].close(); return nil }) }()
	if err := both(func(side int) (err error) { pair[side], err = r.warm(ctx, side, layout); return err }); err != nil {
		return round, err
	}
	if r.Reason == "" {
		if proc.Pin(pair[0].PID(), r.core) == nil && proc.Pin(pair[1].PID(), r.core) == nil {
			return r.together(pair, order)
		}
		r.Reason = "this system cannot pin a process to a CPU"
	}
	for range r.turns {
		for _, side := range order {
			proc.Freeze(pair[1-side].PID(), true)
			err := r.turn(pair[side], side, &round[side])
			if proc.Freeze(pair[1-side].PID(), false); err != nil {
				return round, failed(side, err)
			}
		}
		order[0], order[1] = order[1], order[0] // ABBA cancels a steady drift
	}
	return round, nil
}

// warm starts a side, and gets one-time work out of the way.
func (r *recorder) warm(ctx context.Context, side int, layout uint32) (*process, error) {
	p, err := r.open(ctx, side, layout, r.Procs)
	if s := r.shapes[side]; err == nil {
		_, err = p.call(gobench.Call{N: max(1, r.n/16), WarmHeap: s.allocates() && !s.largeHeap()})
	}
	return p, err
}

func (r *recorder) sample(p *process) (stop func(), err error) {
	if !r.fast {
		return func() {}, nil
	}
	return interrupt(p.PID())
}

// turn adds a call of one side, which has the machine to itself, to its profile.
func (r *recorder) turn(p *process, side int, sum *Profile) error {
	stop, err := r.sample(p)
	if err != nil {
		return err
	}
	defer stop()
	call := r.cpuCall(side, r.n)
	result, err := p.call(call)
	if err != nil {
		return err
	}
	profile, err := r.readCPU(call, result.Result)
	sum.add(profile)
	return err
}

// together runs both sides at once on one CPU, where they meet the same noise.
func (r *recorder) together(pair [2]*process, order []int) (round [2]Profile, err error) {
	r.metronome.Start()
	defer r.metronome.Stop()
	var calls [2]gobench.Call
	for _, side := range order {
		stop, err := r.sample(pair[side])
		if err != nil {
			return round, err
		}
		defer stop()
		calls[side] = r.cpuCall(side, r.n)
		calls[side].Wait, calls[side].OneThread = true, true
		if err := pair[side].Begin(calls[side]); err != nil {
			return round, err
		}
	}
	if err := both(func(side int) error { return pair[side].Await() }); err != nil {
		return round, err
	}
	r.metronome.Do(func() {
		for _, side := range order {
			pair[side].Release()
		}
	})
	err = both(func(side int) error {
		result, err := pair[side].End()
		if err == nil {
			round[side], err = r.readCPU(calls[side], result)
		}
		return err
	})
	return round, err
}
