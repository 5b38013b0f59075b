package engine_test

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/report"
)

// What the made-up tools take.
const (
	buildTime = 20 * time.Second
	startTime = 5 * time.Millisecond
)

// A suite is an engine.Suite of workloads. Where a real one would work, it sleeps.
type suite struct {
	*machine
	group     string
	workloads []*workload
	// cost is what an earlier run is said to have found for each benchmark.
	cost       time.Duration
	buildError error
	solitary   bool
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func (s *suite) Outline() engine.Outline {
	o := engine.Outline{Group: s.group, PlainLength: plainLength, MaxIterations: 1e9, Solitary: s.solitary}
	for _, w := range s.workloads {
		b := engine.Benchmark{Name: w.benchmark(), Screened: w.screened, Cost: s.cost}
		if !slices.Contains(o.Benchmarks, b) {
			o.Benchmarks = append(o.Benchmarks, b)
		}
	}
	return o
}

func (s *suite) Build(ctx context.Context, stage engine.Stage) error {
	kind := builtToMeasure
	if stage == engine.Screening {
		kind = builtToScreen
	}
	s.record(event{kind: kind, name: s.group})
	return cmp.Or(sleep(ctx, buildTime), s.buildError)
}

func (s *suite) Release() {}

// sought returns the workloads that a search is to call.
func (s *suite) sought(search engine.Search) []*workload {
	return slices.DeleteFunc(slices.Clone(s.workloads), func(w *workload) bool {
		return !slices.Contains(search.Benchmarks, w.benchmark()) || search.Skip(w.name)
	})
}

func (s *suite) Screen(ctx context.Context, search engine.Search) (sightings []engine.Sighting, err error) {
	for _, w := range s.sought(search) {
		seen := engine.Sighting{Benchmark: w.benchmark(), Name: w.name, Contact: w.contact, Call: w.each}
		sightings = append(sightings, seen)
	}
	return sightings, sleep(ctx, s.startTime(search.Benchmarks[0]))
}

func (s *suite) Clear(ctx context.Context, lane engine.Lane, cases []engine.Sighting) ([]engine.Sighting, error) {
	var results []engine.Sighting
	for _, seen := range cases {
		if err := sleep(ctx, s.startTime(seen.Name)+plainLength); err != nil {
			return results, err
		}
		s.record(event{kind: cleared, name: seen.Name, alone: lane.Alone})
		i := slices.IndexFunc(s.workloads, func(w *workload) bool { return w.name == seen.Name })
		seen.Contact, seen.Settled = s.workloads[i].lateContact, true
		results = append(results, seen)
	}
	return results, nil
}

func (s *suite) List(ctx context.Context, search engine.Search) (cases []*engine.Case, err error) {
	took := s.startTime(search.Benchmarks[0])
	for _, w := range s.sought(search) {
		if s.count(listed, w.name) > 0 {
			continue
		}
		if w.crowded && !search.Alone {
			return nil, engine.ErrCrowded
		}
		c, firstCalls := s.newCase(w)
		cases = append(cases, c)
		took += w.listing + firstCalls
	}
	if search.Patience > 0 && took > search.Patience {
		return nil, cmp.Or(sleep(ctx, search.Patience), engine.ErrSlow)
	}
	if err := sleep(ctx, took); err != nil {
		return nil, err
	}
	for _, c := range cases {
		s.record(event{kind: listed, name: c.Name, alone: search.Alone})
	}
	return cases, nil
}

func (s *suite) newCase(w *workload) (c *engine.Case, took time.Duration) {
	c = &engine.Case{Benchmark: w.benchmark(), Name: w.name, Methods: w.methods, Limits: w.limits, Handle: w}
	if c.Methods == nil {
		c.Methods = []report.MethodName{report.SameCPU, report.AllCPUs, report.Alternating, report.InTurn}
	}
	for side := range c.Sides {
		if side == engine.Base && w.added {
			continue
		}
		first := s.newProcess(w, side, 0, 0).observe(call{side: side, iterations: 1, length: w.each})
		c.Sides[side] = &engine.Side{Status: report.Measured, First: first}
		took += first.Total
	}
	return c, took
}

func (s *suite) Open(ctx context.Context, visit engine.Visit) (engine.Session, error) {
	if err := sleep(ctx, s.startTime(visit.Cases[0].Name)); err != nil {
		return nil, err
	}
	return &session{machine: s.machine, visit: visit}, nil
}

// A session stands at one case at a time.
type session struct {
	*machine
	visit     engine.Visit
	current   *engine.Case
	number    int
	processes [2]*process
}

func (s *session) Next(_ context.Context, cases []*engine.Case) (*engine.Case, error) {
	s.current = cases[0]
	s.number = s.record(event{kind: visited, name: s.current.Name, alone: s.visit.Alone})
	for _, side := range s.visit.Sides {
		s.processes[side] = s.newProcess(s.current.Handle.(*workload), side, s.visit.Layout, s.visit.Seed)
	}
	return s.current, nil
}

func (s *session) Sample(ctx context.Context, request engine.Request) (sides [2]engine.Observation, err error) {
	if request.Method != report.SameCPU && !s.visit.Alone {
		s.t.Errorf("%s is measured by %s while another lane is at work", s.current.Name, request.Method)
	}
	var took time.Duration
	for _, side := range s.visit.Sides {
		p, n := s.processes[side], request.Iterations[side]
		c := call{
			side: side, iterations: n, length: time.Duration(n) * p.each,
			visit: s.number, layout: s.visit.Layout, method: request.Method, accompanied: len(s.visit.Sides) == 2,
		}
		if p.fails != nil {
			if f := p.fails(c); f != nil {
				return sides, s.fail(ctx, side, f)
			}
		}
		sides[side] = p.observe(c)
		took += sides[side].Total
	}
	return sides, sleep(ctx, took)
}

func (s *session) fail(ctx context.Context, side int, f *engine.Failure) error {
	s.record(event{kind: failed, name: s.current.Name})
	f.Side, f.Cases = side, []*engine.Case{s.current}
	if err := sleep(ctx, f.Lost); err != nil {
		return err
	}
	return f
}

func (s *session) Close() {}
