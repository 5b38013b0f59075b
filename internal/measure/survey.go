package measure

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/tare-bench/tare/report"
)

// slowStart is the start-up time above which a package's benchmarks share a
// process. Below it each has its own, and inherits no other's heap.
const slowStart = 100 * time.Millisecond

// survey runs every benchmark alone, to learn its sub-benchmarks, its cost and
// the method that suits it.
func (r *run) survey(ctx context.Context, suites []*Suite) error {
	progress := Progress{Sizing: true}
	for _, s := range suites {
		progress.Total += len(s.allBenchmarks())
	}
	for _, s := range suites {
		v := &surveyor{run: r, suite: s, alone: progress.Total == 1}
		for todo := s.allBenchmarks(); len(todo) > 0; {
			batch := todo[:1]
			if v.startup > slowStart {
				batch = todo
			}
			todo = todo[len(batch):]
			progress.Current, progress.Left = s.Describe(Head, batch[0]).Name, r.left()
			r.Progress(progress)
			if err := v.explore(ctx, batch); err != nil {
				return err
			}
			progress.Done += len(batch)
		}
		if err := v.conclude(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *Suite) allBenchmarks() []string {
	names := s.benchmarks(Head)
	for _, name := range s.benchmarks(Base) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// A surveyor surveys one suite.
type surveyor struct {
	*run
	suite *Suite
	// alone says that the run has no other benchmark to leave time for.
	alone bool
	// found holds each side's findings in the order in which they came.
	found [2][]*finding
	// startup is the shortest time that a process has taken to reach its first benchmark.
	startup time.Duration
	// setup and spent are each top-level benchmark's time outside its cases, and in all.
	setup, spent map[string]time.Duration
}

func (v *surveyor) explore(ctx context.Context, batch []string) error {
	// No benchmark may take more than half of the time that the others still need.
	allowance := v.left() / 4
	if v.alone || len(batch) > 1 {
		allowance *= 2
	}
	for side, program := range v.suite.Programs {
		own := v.suite.benchmarks(side)
		tops := slices.DeleteFunc(slices.Clone(batch), func(top string) bool { return !slices.Contains(own, top) })
		found, err := v.walk(ctx, side, program, tops, allowance, func(string) bool { return true })
		if v.found[side] = append(v.found[side], found...); err != nil {
			return err
		}
	}
	return nil
}

// walk sizes all that is wanted below the given top-level benchmarks. When a
// benchmark takes the process down, a new one goes on from there.
func (v *surveyor) walk(ctx context.Context, side int, program Program, tops []string, allowance time.Duration, wanted func(source string) bool) ([]*finding, error) {
	if len(tops) == 0 {
		return nil, nil
	}
	binary, err := program.Layout(ctx, 0)
	if err != nil {
		return nil, err
	}
	until := max(0, v.left()-allowance)
	w := &walker{
		surveyor: v, side: side, tops: tops, wanted: wanted, done: map[string]bool{}, entered: map[string]bool{},
		cursor: &cursor{run: v.run, binary: binary, launch: Launch{Benchmarks: tops, Procs: v.suite.Procs}},
		late:   func() bool { return ctx.Err() != nil || v.left() <= until },
	}
	for again := true; again && err == nil; {
		again, err = w.pass(ctx)
	}
	if ctx.Err() != nil {
		err = nil
	}
	for _, top := range tops {
		if !w.done[top] && (w.cut || !w.entered[top]) {
			w.found = append(w.found, &finding{source: top, status: report.Unmeasured})
		}
	}
	return w.found, err
}

// A walker is one side's walk through a batch of top-level benchmarks.
type walker struct {
	*surveyor
	cursor *cursor
	side   int
	tops   []string
	wanted func(string) bool
	late   func() bool

	found         []*finding
	done, entered map[string]bool
	// cut says that the walk was ended early.
	cut bool
}

// pass uses one process. It reports whether another is needed.
func (w *walker) pass(ctx context.Context) (again bool, err error) {
	defer w.cursor.close()
	before, top := len(w.done), ""
	for first := true; ; first = false {
		if w.cut = w.late(); w.cut {
			return false, nil
		}
		began := time.Now()
		name, err := w.cursor.next(ctx)
		if took := time.Since(began); first && err == nil && (w.startup == 0 || took < w.startup) {
			w.startup = took
		}
		sized := false
		if err == nil && slices.Contains(w.tops, topLevel(name)) {
			if top != "" && top != topLevel(name) {
				w.done[top] = true
			}
			top = topLevel(name)
			w.entered[top] = true
			sized, err = w.visit(name)
		}
		w.account(top, time.Since(began), sized)

		switch f := w.failure(err); {
		case errors.Is(err, io.EOF):
			// Something left running may have ended the process before the rest had their turn.
			w.done[top] = true
			return top != "" && len(w.done) > before && slices.ContainsFunc(w.tops, func(t string) bool { return !w.entered[t] }), nil
		case f != nil:
			if w.record(f); f.Gone {
				return f.Name != "" && len(w.done) > before, nil
			}
		case err != nil:
			w.cut = true
			return false, err
		}
	}
}

// visit calls a benchmark, and sizes it unless it turns out to be a parent.
func (w *walker) visit(name string) (sized bool, err error) {
	d := w.suite.Describe(w.side, name)
	if w.done[name] || d.Exclude || !w.wanted(name) {
		return false, nil
	}
	cold, err := w.cursor.call(Call{N: 1})
	if err != nil || cold.Parent {
		return false, err
	}
	if w.done[name] = true; d.ParentOnly {
		return true, nil
	}
	p, err := (&sizer{cursor: w.cursor, late: w.late}).size(cold, d.Iterations)
	if err != nil {
		delete(w.done, name)
		return true, err
	}
	w.found = append(w.found, &finding{source: name, status: report.Measured, profile: p})
	return true, nil
}

func (w *walker) record(cause *Failure) {
	names := []string{cause.Name}
	if cause.Name == "" {
		names = w.tops
	}
	for _, name := range names {
		if !w.done[name] && slices.Contains(w.tops, topLevel(name)) {
			f := &finding{source: name}
			f.fail(cause)
			w.found, w.done[name] = append(w.found, f), true
		}
	}
}

func (v *surveyor) account(top string, took time.Duration, sized bool) {
	if v.spent == nil {
		v.setup, v.spent = map[string]time.Duration{}, map[string]time.Duration{}
	}
	if v.spent[top] += took; !sized {
		v.setup[top] += took
	}
}
