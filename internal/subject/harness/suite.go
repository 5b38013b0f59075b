package harness

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/harness/layout"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/report"
)

// maxIterations is as many as any of the harnesses takes in a second.
const maxIterations = 1e9

// A suite is a pair as an engine.LoopSuite. It is built already, and nothing in it is screened.
type suite struct {
	*Subject
	*pair
}

// A state is the Handle of the engine's case.
type state struct {
	// each has the latest time of one iteration on each side, as the bits of a float.
	each        [2]atomic.Uint64
	mostlyWaits [2]atomic.Bool
	// exact says that the number of iterations is fixed.
	exact bool
	// waits says that it has waited in two samples in a row.
	waits atomic.Bool
}

func (s *suite) rule(name string) (method report.MethodName, iterations int) {
	rule := s.Rules.For(s.pair.group).Of(name)
	return rule.Method, rule.Iterations
}

func (s *suite) Outline() engine.Outline {
	o := engine.Outline{Group: s.group, Params: s.params(), PlainLength: s.PlainLength, MaxIterations: maxIterations}
	o.FixedLayout = s.fixedLayout
	for _, name := range s.names {
		removed := s.programs[engine.Head].benchmark(name) == nil
		o.Benchmarks = append(o.Benchmarks, engine.Benchmark{Name: name, Removed: removed, Cost: s.Remembered.Of(o.Group, name)})
		method, _ := s.rule(name)
		o.Solitary = o.Solitary || method == report.InTurn
	}
	return o
}

func (s *suite) Build(context.Context, engine.Stage) error { return nil }

func (s *suite) Screen(context.Context, engine.Search) ([]engine.Sighting, error) { return nil, nil }

func (s *suite) Clear(context.Context, engine.Lane, []engine.Sighting) ([]engine.Sighting, error) {
	return nil, nil
}

func (s *suite) Release() {
	for _, program := range s.programs {
		if program != nil && program.layouts != nil {
			program.layouts.Clear()
		}
	}
}

// start returns a side's process. The length of its environment, which moves the stack, goes by the seed.
func (s *suite) start(side int, taken layout.Taken, seed uint32) Process {
	p := s.programs[side]
	padding := "TARE_WORKER_PADDING=" + strings.Repeat("-", int(seed)%os.Getpagesize())
	return p.Start(Launch{
		Executable: taken.Executable, Seed: seed, Dir: p.Dir, Env: slices.Concat(p.Env, taken.Env, []string{padding}),
		WorkDir: s.Space.WorkDir, Timeout: s.Timeout, RandomAddresses: s.fixedLayout,
	})
}

// A firstCall is what calling a benchmark once has shown on one side.
type firstCall struct {
	Reading
	failure *engine.Failure
	// setup is how long a process of its own would take to get to it.
	setup time.Duration
}

func (s *suite) List(ctx context.Context, search engine.Search) (cases []*engine.Case, err error) {
	var calls [2]map[string]firstCall
	var errs [2]error
	var calling sync.WaitGroup
	// Only the first benchmark of a process tells how long its start takes.
	var started sync.Once
	tell := search.Started
	search.Started = func(took time.Duration) { started.Do(func() { tell(took) }) }
	for side := range calls {
		calling.Go(func() { calls[side], errs[side] = s.callEach(ctx, side, search) })
		if isUndisturbed(search) {
			calling.Wait()
		}
	}
	calling.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for _, name := range search.Benchmarks {
		cases = append(cases, s.describe(name, calls))
	}
	return cases, nil
}

// isUndisturbed reports a search in which a failure is the benchmark's own, since no other process may run.
func isUndisturbed(search engine.Search) bool { return search.Alone || search.Retry }

// callEach calls those of the benchmarks that a side has.
func (s *suite) callEach(ctx context.Context, side int, search engine.Search) (map[string]firstCall, error) {
	calls := map[string]firstCall{}
	var waiting []string
	for _, name := range search.Benchmarks {
		if b := s.programs[side].benchmark(name); b != nil && b.Failure != nil {
			calls[name] = firstCall{failure: b.Failure}
		} else if b != nil {
			waiting = append(waiting, name)
		}
	}
	if len(waiting) == 0 {
		return calls, nil
	}
	process := s.start(side, layout.Taken{Executable: s.programs[side].Executable}, 0)
	defer process.Close()
	for len(waiting) > 0 {
		began := time.Now()
		name, err := process.Seek(ctx, waiting)
		call := firstCall{setup: time.Since(began)}
		if err == nil {
			call.Reading, err = callAlone(ctx, process, Call{Iterations: 1})
		}
		over := []string{name}
		if errors.As(err, &call.failure) {
			search.Refund(call.failure.Lost)
			if !isUndisturbed(search) {
				return nil, engine.ErrCrowded
			}
			over = blamed(call.failure, name, waiting)
		} else if err != nil {
			return nil, err
		} else {
			search.Started(call.setup)
		}
		for _, name := range over {
			calls[name] = call
		}
		waiting = slices.DeleteFunc(waiting, func(name string) bool { return slices.Contains(over, name) })
	}
	return calls, nil
}

// blamed returns the benchmarks that a failure leaves without a result. at is the one that was running, if any.
func blamed(f *engine.Failure, at string, waiting []string) []string {
	for _, name := range []string{f.Name, at} {
		if slices.Contains(waiting, name) {
			return []string{name}
		}
	}
	return slices.Clone(waiting)
}

func callAlone(ctx context.Context, process Process, call Call) (Reading, error) {
	if _, err := process.Prepare(ctx, call); err != nil {
		return Reading{}, err
	}
	process.Release()
	return process.Wait()
}

// describe makes the engine's case of a benchmark's first calls.
func (s *suite) describe(name string, calls [2]map[string]firstCall) *engine.Case {
	st := &state{}
	c := &engine.Case{Benchmark: name, Name: name, Guard: s.Harness.Guard, Warmed: true, Handle: st, Finish: s.noteEdit}
	method, iterations := s.rule(name)
	c.Limits = engine.Limits{Iterations: iterations, MinLength: s.LeastSample}
	for side := range calls {
		call, has := calls[side][name]
		if !has {
			continue
		}
		c.Sides[side] = &engine.Side{Source: name, Status: report.Measured}
		if call.failure != nil {
			c.Sides[side].Status, c.Sides[side].Message = call.failure.Status(), call.failure.Message
			continue
		}
		c.Sides[side].First = call.observation(false, s.rig.newProcess())
		st.learn(side, c.Sides[side].First)
		c.Setup = max(c.Setup, call.setup)
		b := s.programs[side].benchmark(name)
		c.Batch = b.Batch
		if b.Iterations > 0 {
			c.Limits.Iterations = b.Iterations
		}
		if b.Unpairable != "" {
			c.Reason = b.Unpairable
		} else if call.OwnClock {
			c.Reason = "it times itself"
		}
	}
	st.exact = c.Limits.Iterations > 0
	c.Methods = []report.MethodName{report.SameCPU, report.Alternating, report.InTurn}
	switch {
	case method != "":
		c.Methods, c.Reason = c.Methods[slices.Index(c.Methods, method):], "chosen in the settings"
	case len(proc.Cores()) == 0:
		c.Methods, c.Reason = c.Methods[1:], "this system cannot pin a process to a CPU"
	case c.Reason != "":
		c.Methods = c.Methods[1:]
	}
	return c
}
