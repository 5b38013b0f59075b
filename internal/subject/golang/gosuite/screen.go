package gosuite

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/surroundings"
	"github.com/tare-bench/tare/report"
)

// A Watch is the means to see whether a running benchmark meets the change.
type Watch struct {
	// Build builds head with marks in the changed code. It returns nil if that does not compile.
	Build func(context.Context) (gobench.Program, error)
	// Benchmarks has the top-level ones that running can clear.
	Benchmarks map[string]Exposure
	// Sites names the marks.
	Sites []string
	// Touches reports whether a path in head's copy leads to the change. opened is false if it was only asked about.
	Touches func(path string, opened bool) bool
	// OnlyDocuments says that no program can differ between the sides, so that only what a child process opens matters.
	OnlyDocuments bool
	// NoData says that nothing but documents and Go source has changed.
	NoData bool
}

// An Exposure is what the source says of a benchmark and the change.
type Exposure struct {
	// StartUp says that changed code without marks runs before it.
	StartUp bool
	// OnlyFiles says that it reaches no changed code.
	OnlyFiles bool
	// Late says that it may meet the change after its first iteration.
	Late bool
	// Unlogged says that it may open files past package os, and Starts that it may start a process.
	Unlogged, Starts bool
}

// launch says how to start a process for some top-level benchmarks. Watching system calls slows them, so it is done only where needed.
func (w *Watch) launch(launch gobench.Launch) gobench.Launch {
	launch.WatchFiles = true
	launch.WatchSystem = slices.ContainsFunc(launch.Benchmarks, func(name string) bool {
		return w.Benchmarks[name].Unlogged || w.Benchmarks[name].Starts && w.OnlyDocuments
	})
	return launch
}

// A contact is the closest that a benchmark has been seen to come to the change.
type contact struct {
	kind engine.Contact
	how  string
}

func (c contact) or(other contact) contact {
	if other.kind > c.kind {
		return other
	}
	return c
}

// judge says what some marks and files amount to for a benchmark. timed says that they are from a call of the benchmark itself.
func (w *Watch) judge(met gobench.Contact, source string, timed bool) contact {
	for path, opened := range met.Files {
		if w.Touches(path, opened) {
			// What it has read may well be the loop's input.
			return contact{kind: engine.DirectContact}
		}
	}
	unseen := met.Unknown || !met.Complete && w.Benchmarks[topLevel(source)].Unlogged
	// A program has no marks, and may have been built from the change at any time.
	filesDecide := met.Complete && w.OnlyDocuments
	unmarkedProgram := met.Started && !filesDecide
	switch {
	case timed && met.Timed > 0, unseen, unmarkedProgram:
		return contact{kind: engine.DirectContact}
	case met.Changed > 0:
		return contact{engine.IndirectContact, "its setup runs " + w.Sites[met.Changed-1] + ", which the change touches"}
	case met.Caller > 0:
		return contact{engine.IndirectContact, "it runs " + w.Sites[met.Caller-1] + ", which names changed code"}
	}
	return contact{}
}

// inherit gives what the process has met on its way to a benchmark to that one's nearest parent.
func (w *walker) inherit(name string) {
	nearest := ""
	for parent := range w.inherited {
		if parent != name && within(name, parent) && len(parent) > len(nearest) {
			nearest = parent
		}
	}
	w.inherited[nearest] = w.inherited[nearest].or(w.Watch.judge(w.runner.process.Contact(), nearest, false))
}

// contactOf adds up what a benchmark, its parents and the start-up have met.
func (w *walker) contactOf(f *finding) contact {
	// What a process had met is lost with it.
	if !f.ok() && f.failure.Gone || w.runner.process == nil {
		return contact{kind: engine.DirectContact}
	}
	met := w.Watch.judge(w.runner.process.Contact(), f.source, true)
	for _, parent := range slices.Sorted(maps.Keys(w.inherited)) {
		if within(f.source, parent) {
			met = met.or(w.inherited[parent])
		}
	}
	if w.Watch.Benchmarks[topLevel(f.source)].StartUp {
		met = met.or(contact{kind: engine.IndirectContact})
	}
	// A failure is for both sides to show.
	if !f.ok() && f.failure.Kind != engine.Skip {
		f.failedAside = met.kind == engine.NoContact
		return contact{kind: engine.DirectContact}
	}
	return met
}

// brokenAside reports a benchmark that works on neither side, and that was selected only because
// it might open a changed file. One such benchmark would otherwise stand in the way of every change.
func (s *Suite) brokenAside(m *match) bool {
	broken := func(f *finding) bool { return f != nil && !f.ok() && f.status() != report.Skipped }
	if s.Watch == nil || !broken(m.sides[base]) || !broken(m.sides[head]) {
		return false
	}
	exposure := s.Watch.Benchmarks[topLevel(m.source())]
	switch {
	case !exposure.OnlyFiles:
		return false
	case s.Watch.OnlyDocuments, s.Watch.NoData && !exposure.Starts:
		return true
	case surroundings.Find(m.sides[head].failure.Message) != nil:
		// On a sound machine it might have got to the change.
		return false
	}
	return slices.ContainsFunc(m.family.found[markedHead], func(f *finding) bool { return f.source == m.source() && f.failedAside })
}

func (p *Package) markedProgram(ctx context.Context) (gobench.Program, error) {
	return p.marked.get(func() (gobench.Program, error) { return p.Watch.Build(ctx) })
}

func deadlineOf(search engine.Search) time.Time {
	if search.Patience == 0 {
		return time.Time{}
	}
	return time.Now().Add(search.Patience)
}

// Screen implements engine.LoopSuite.
func (s *Suite) Screen(ctx context.Context, search engine.Search) (sightings []engine.Sighting, err error) {
	program, err := s.markedProgram(ctx)
	families := s.named(search.Benchmarks)
	if err == nil && program != nil {
		err = s.newWalker(search, families, head, markedHead).walk(ctx, program, deadlineOf(search))
	}
	// A file that one benchmark has read may be kept for the next in the same process.
	// One that has failed or skipped itself is in process 0, which could be any.
	met := map[uint32]bool{}
	for _, f := range families {
		for _, found := range f.found[markedHead] {
			met[found.process] = met[found.process] || found.contact.kind != engine.NoContact
		}
	}
	for _, f := range families {
		late := s.Watch.Benchmarks[f.sources[head]].Late
		if program == nil {
			sightings = append(sightings, engine.Sighting{Benchmark: f.name, Name: f.name, Contact: engine.DirectContact})
		}
		for _, found := range f.found[markedHead] {
			d := s.Describe(head, found.source)
			if found.unwanted || found.declared.Filtered || d.Elsewhere {
				continue
			}
			sightings = append(sightings, engine.Sighting{
				Benchmark: f.name, Name: d.Name, Source: found.source, Contact: found.contact.kind, Reach: found.contact.how,
				Setup: f.setup, Call: found.first.Total,
				// One that skips itself has no loop that could get to the change later.
				Settled: !found.ok() || !late && !met[found.process] && !met[0],
			})
		}
	}
	return sightings, err
}

// Clear implements engine.LoopSuite.
func (s *Suite) Clear(ctx context.Context, lane engine.Lane, cases []engine.Sighting) (results []engine.Sighting, err error) {
	program, err := s.markedProgram(ctx)
	if err != nil {
		return nil, err
	}
	binary, err := program.Layout(ctx, 0)
	if err != nil {
		return nil, err
	}
	top := topLevel(cases[0].Source)
	c := &runner{shared: s.Shared, binary: binary}
	c.launch = s.Watch.launch(gobench.Launch{Benchmarks: []string{top}, Procs: s.Procs, Crowded: !lane.Alone})
	defer c.close()
	waiting := map[string]engine.Sighting{}
	for _, seen := range cases {
		waiting[seen.Source] = seen
	}
	for len(waiting) > 0 {
		sources := slices.Sorted(maps.Keys(waiting))
		source, err := c.seek(ctx, sources)
		var met contact
		if err == nil {
			met, err = s.runInFull(c, source)
		}
		if f, ok := errors.AsType[*engine.Failure](err); ok {
			// Measuring will tell whose fault it is.
			lane.Refund(f.Lost)
			source, met = cmp.Or(source, sources[0]), contact{kind: engine.DirectContact}
			// One whose setup works only once may hang in a second call, and measuring allows for that.
			if f.Kind == engine.Timeout && (c.calls <= 1 || !s.Describe(head, source).Loops) {
				s.familyOf(source).hangs.Store(source, f)
			}
		} else if err != nil {
			return results, err
		}
		seen := waiting[source]
		seen.Contact, seen.Reach, seen.Settled = met.kind, met.how, true
		results = append(results, seen)
		delete(waiting, source)
		// What it has run once for the whole process would stay hidden from the next.
		if met.kind != engine.NoContact || s.Shared.Isolate || c.declared(source).Isolate {
			c.close()
		}
	}
	return results, nil
}

const (
	// sizingLength is the length of a call that is enough to size one of a plain run's length.
	sizingLength = 20 * time.Millisecond
	// stopCost is a generous figure for the time that it takes to watch one system call.
	stopCost = 50 * time.Microsecond
	// mostStretch is how many times longer a run may get to make up for that.
	mostStretch = 4
)

// runInFull raises b.N as go test does, until the benchmark meets the change or has had its second.
func (s *Suite) runInFull(c *runner, source string) (contact, error) {
	met := s.Watch.judge(c.process.Contact(), source, false)
	once := !s.Watch.Benchmarks[topLevel(source)].Late || s.Describe(head, source).Iterations > 0
	setup := s.screened(source).first.Total - s.screened(source).first.Wall
	for call := s.firstCall(source); met.kind == engine.NoContact; {
		result, err := c.call(call)
		if err != nil {
			return met, err
		}
		seen := c.process.Contact()
		met = s.Watch.judge(seen, source, true)
		// The run is to get as far as one that is not watched.
		watching := min(time.Duration(seen.Stops)*stopCost, result.Wall-result.Wall/mostStretch)
		result.Wall -= watching
		result.Total -= watching
		// Untimed work that grows with b.N can make go test's second last for minutes.
		full := result.Wall >= plainLength*9/10 || result.Total-2*setup >= 4*plainLength && call.N > 1 || call.N >= maxIterations
		if full || once || c.declared(source).Unsized {
			break
		}
		call = nextCall(call.N, result)
	}
	return met, nil
}

// firstCall goes on from screening's call where that was too costly to repeat.
func (s *Suite) firstCall(source string) gobench.Call {
	if fixed := s.Describe(head, source).Iterations; fixed > 0 {
		return gobench.Call{N: fixed}
	}
	f := s.screened(source)
	costly := f.first.Total > plainLength/10 && f.first.Wall < plainLength/2
	if costly && !f.declared.Unsized && s.Watch.Benchmarks[topLevel(source)].Late {
		return nextCall(1, f.first)
	}
	return gobench.Call{N: 1}
}

// screened returns what screening found of a benchmark, which it must have seen.
func (s *Suite) screened(source string) *finding {
	found := s.familyOf(source).found[markedHead]
	return found[slices.IndexFunc(found, func(f *finding) bool { return f.source == source })]
}

// nextCall takes small steps up to sizingLength, which sizes the one long call well.
func nextCall(n int, last gobench.Result) gobench.Call {
	goal := sizingLength
	if last.Wall >= sizingLength/2 {
		goal = plainLength * 11 / 10
	}
	growth := min(100, float64(goal)/float64(max(1, last.Wall)), float64(5*plainLength)/float64(max(1, last.Total)))
	// A slow setup looks like untimed work that grows, until a second call has shown otherwise.
	if n == 1 || last.Stretches <= 2 {
		growth = min(100, float64(goal)/float64(max(1, last.Wall)))
	}
	next := int(min(maxIterations, max(float64(n+1), float64(n)*growth)))
	return gobench.Call{N: next, Expect: last.Wall * time.Duration(next/n)}
}
