package gosuite

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/input/benchtext"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/report"
)

// watchTurn is how often a first call is interrupted, to see whether it waits or has help.
const watchTurn = time.Millisecond

// A finding is a benchmark as its first call in one program showed it.
type finding struct {
	source string
	// failure is nil if it ran. An unwanted one has been seen, but is no case.
	failure  *engine.Failure
	unwanted bool
	first    gobench.Result
	process  uint32
	declared benchtext.Declaration
	// contact is set in a program with marks. failedAside says that it failed there before it had met the change.
	contact     contact
	failedAside bool
	// mark is where its timed loop starts, by the latest call.
	mark atomic.Int64
}

func (f *finding) ok() bool { return f != nil && f.failure == nil }

// learnMark takes the start of the timed loop from a call.
func (f *finding) learnMark(r gobench.Result) {
	mark := r.Mark
	// In a loop that stops its timer, the longest stretch may belong to any iteration, and the first is wanted.
	if r.Stretches > f.first.Stretches {
		mark = min(mark, f.first.Mark)
	}
	f.mark.Store(int64(mark))
}

func (f *finding) status() report.Status {
	if f.failure != nil {
		return f.failure.Status()
	}
	return report.Measured
}

// A walker calls each benchmark of one program once. When a benchmark takes the
// process down, a new one goes on from there.
type walker struct {
	*Suite
	search engine.Search
	// side is the one whose benchmarks the program has, and role which program it is.
	side, role int
	// families is keyed by source.
	families map[string]*family
	turn     time.Duration
	runner   *runner

	// finished has the benchmarks that no process needs to go into again, and entered the top-level ones that one has.
	finished, entered map[string]bool
	// inherited has what the process's start-up, and each parent in it, has met of the change.
	inherited map[string]contact
	// used says that the process has run a benchmark, and taken that it may run no other.
	used, taken bool
}

// errUsed asks for a new process.
var errUsed = errors.New("the process has run another benchmark")

// newWalker returns a walker that takes up where an earlier one has left off.
func (s *Suite) newWalker(search engine.Search, families []*family, side, role int) *walker {
	w := &walker{
		Suite: s, search: search, side: side, role: role, families: map[string]*family{},
		finished: map[string]bool{}, entered: map[string]bool{},
	}
	for _, f := range families {
		if f.sources[side] != "" {
			w.families[f.sources[side]] = f
		}
		for _, found := range f.found[role] {
			w.finished[found.source] = true
		}
	}
	return w
}

// walk adds what it finds to the families. It gives up with engine.ErrSlow at the deadline, unless that is zero.
func (w *walker) walk(ctx context.Context, program gobench.Program, deadline time.Time) error {
	w.dropRefused(program)
	if len(w.families) == 0 {
		return nil
	}
	binary, err := program.Layout(ctx, 0)
	if err != nil {
		return err
	}
	launch := gobench.Launch{Procs: w.Procs, Crowded: !w.search.Alone}
	for _, top := range program.Benchmarks() {
		if w.families[top] != nil {
			launch.Benchmarks = append(launch.Benchmarks, top)
		}
	}
	if w.role == markedHead {
		launch = w.Watch.launch(launch)
	}
	w.runner = &runner{shared: w.Shared, binary: binary, launch: launch}
	if program.Abilities().Turns {
		w.turn = watchTurn
	}
	limited := ctx
	if !deadline.IsZero() {
		var cancel context.CancelFunc
		limited, cancel = context.WithDeadline(ctx, deadline)
		defer cancel()
	}
	ended := false
	for again := true; again && err == nil; {
		again, ended, err = w.pass(limited)
	}
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return engine.ErrSlow
	} else if err != nil {
		return err
	}
	for top := range w.families {
		switch {
		case w.entered[top]:
		case ended:
			w.record(&engine.Failure{Name: top, Kind: engine.Skip, Message: "the test binary did not run it"})
		default:
			w.record(&engine.Failure{Name: top, Kind: engine.NoRun, Message: "the test binary broke before it got there"})
		}
	}
	return nil
}

// dropRefused takes the benchmarks that did not compile as failed, and out of the walk.
func (w *walker) dropRefused(program gobench.Program) {
	for top, f := range w.families {
		why := gobench.Refusal(program, top)
		if why == "" {
			continue
		}
		if !w.finished[top] {
			f.found[w.role] = append(f.found[w.role], &finding{source: top, failure: &engine.Failure{Name: top, Message: why}})
		}
		delete(w.families, top)
	}
}

// pass uses one process. It reports whether another is needed, and whether this one came to its own end.
func (w *walker) pass(ctx context.Context) (again, ended bool, err error) {
	defer w.runner.close()
	before, top := len(w.finished), ""
	w.used, w.taken, w.inherited = false, false, map[string]contact{}
	setups := map[string]time.Duration{}
	for first := true; ; first = false {
		began := time.Now()
		name, err := w.runner.next(ctx)
		if first && err == nil {
			w.search.Started(time.Since(began))
		}
		leaf := false
		if err == nil && w.families[topLevel(name)] != nil {
			if top != "" && top != topLevel(name) {
				w.finished[top] = true
			}
			top = topLevel(name)
			w.entered[top] = true
			leaf, err = w.visit(name)
		}
		if f := w.families[top]; f != nil && !leaf && err == nil {
			setups[top] += time.Since(began)
			f.setup = max(f.setup, setups[top])
		}
		f, _ := errors.AsType[*engine.Failure](err)
		switch {
		case err == nil:
		case errors.Is(err, errUsed):
			return true, false, nil
		case errors.Is(err, io.EOF):
			// Something left running may have ended the process before the rest had their turn.
			w.finished[top] = true
			return top != "" && len(w.finished) > before && len(w.entered) < len(w.families), true, nil
		case f == nil:
			return false, false, err
		default:
			w.search.Refund(f.Lost)
			if w.mayBeCrowdedOut(f) {
				return false, false, engine.ErrCrowded
			}
			w.record(f)
			if f.Gone {
				return f.Name != "" && len(w.finished) > before, false, nil
			}
		}
	}
}

// mayBeCrowdedOut reports a failure that is to be believed only of a process that was alone.
// A benchmark may need a port or a file to itself, or dislike being interrupted.
func (w *walker) mayBeCrowdedOut(f *engine.Failure) bool {
	// List holds a skip against the other side's result. Screening has no other side.
	believed := f.Kind == engine.Timeout || f.Kind == engine.Skip && (w.role != markedHead || w.search.Alone)
	if w.runner.process == nil || believed {
		return false
	}
	return !w.search.Retry
}

// visit calls a benchmark, and reports whether it was one without sub-benchmarks.
func (w *walker) visit(name string) (leaf bool, err error) {
	if w.role == markedHead {
		w.inherit(name)
	}
	d, declared := w.Describe(w.side, name), w.runner.declared(name)
	if declared.Filtered {
		w.noteFiltered(name)
	}
	if w.finished[name] || d.Exclude || declared.Filtered || w.search.Skip(d.Name) {
		// What failed in the last search may need what this one leaves behind.
		if w.search.Retry && !w.Shared.Isolate && !declared.Isolate && w.families[topLevel(name)].working()[name] {
			w.used = true
			_, _ = w.runner.call(gobench.Call{N: 1}) // if the process is gone, the next step says so
		}
		return false, nil
	}
	if hang := w.knownHang(name); hang != nil {
		w.record(hang)
		return false, nil
	}
	if w.taken || w.used && declared.Isolate {
		return false, errUsed
	}
	call := gobench.Call{N: 1}
	if !w.search.Retry && w.role != markedHead {
		call.Mark, call.Turn = 1, w.turn
	}
	result, err := w.runner.call(call)
	if result.Parent {
		w.inherited[name] = contact{}
		return false, nil
	}
	w.used, w.taken = true, w.Shared.Isolate || declared.Isolate
	if err != nil {
		return true, err
	}
	found := &finding{source: name, first: result, process: w.runner.number, declared: w.runner.declared(name)}
	selected := benchtext.Selects(w.Shared.Tags, found.declared.Tags)
	if !selected || found.declared.Filtered {
		w.noteFiltered(name)
	}
	found.unwanted = d.ParentOnly || !selected
	found.mark.Store(int64(result.Mark))
	w.add(found)
	return true, nil
}

func (w *walker) noteFiltered(source string) {
	if f := w.families[topLevel(source)]; w.role == head {
		f.filtered = append(f.filtered, w.Describe(head, source).Name)
	}
}

// knownHang returns the time-out that has already been waited for in the same code, if one has.
func (w *walker) knownHang(name string) *engine.Failure {
	if hang, ok := w.families[topLevel(name)].hangs.Load(name); ok && w.role == head {
		return hang.(*engine.Failure)
	}
	var earlier []*finding
	if w.role == head {
		earlier = w.families[topLevel(name)].found[markedHead]
	} else if w.search.Identical {
		earlier = w.families[topLevel(name)].found[head]
	}
	for _, f := range earlier {
		if f.source == name && !f.ok() && f.failure.Kind == engine.Timeout {
			return f.failure
		}
	}
	return nil
}

func (w *walker) add(found *finding) {
	if w.role == markedHead {
		found.contact = w.contactOf(found)
	}
	f := w.families[topLevel(found.source)]
	f.found[w.role], w.finished[found.source] = append(f.found[w.role], found), true
}

// record takes a failure, which without a name is that of all the benchmarks.
func (w *walker) record(cause *engine.Failure) {
	names := []string{cause.Name}
	if cause.Name == "" {
		names = slices.Clone(w.runner.launch.Benchmarks)
	}
	for _, name := range names {
		if !w.finished[name] && w.families[topLevel(name)] != nil {
			w.add(&finding{source: name, failure: cause, declared: w.runner.declared(name)})
		}
	}
}
