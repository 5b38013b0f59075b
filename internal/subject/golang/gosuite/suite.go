// Package gosuite implements engine.LoopSuite for a Go package's testing.B benchmarks.
//
// Package golang, above it, says how to build each side. This package finds the
// sub-benchmarks, pairs them, and turns the engine's requests into calls of package
// gobench's processes, and their results into observations.
package gosuite

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/sys/secret"
	"github.com/tare-bench/tare/report"
)

const (
	base, head = engine.Base, engine.Head
	// plainLength and maxIterations are those of go test.
	plainLength   = time.Second
	maxIterations = 1e9
)

// A Package has the builds that its suites share. Each is made when it is first needed.
type Package struct {
	Group string
	// Benchmarks has each side's top-level ones, the nearest to the change first.
	Benchmarks [2][]string
	// Build builds both sides. A side that lacks the package is nil.
	Build func(context.Context) ([2]gobench.Program, error)
	// Borrow builds base with head's test code and test data. It returns nil if those are
	// base's own. gobench.Refusal tells which benchmarks do not compile there. Borrow may be nil.
	Borrow func(context.Context) (gobench.Program, error)
	// CannotStart is told why both sides' binaries end before they get to a benchmark.
	CannotStart func(message string)
	// TaggedOut is told of a case that the filter of tags takes in base, and not in head.
	TaggedOut func(name string)
	// Watch is nil if no benchmark can be cleared by running it.
	Watch *Watch

	programs lazy[[2]gobench.Program]
	marked   lazy[gobench.Program]
	borrowed lazy[gobench.Program]
}

// A lazy value is made by whoever asks first.
type lazy[T any] struct {
	once  sync.Once
	value T
	err   error
}

func (l *lazy[T]) get(make func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = make() })
	return l.value, l.err
}

// Programs returns both sides' builds.
func (p *Package) Programs(ctx context.Context) ([2]gobench.Program, error) {
	return p.programs.get(func() ([2]gobench.Program, error) { return p.Build(ctx) })
}

// Shared is what all suites of a run have in common.
type Shared struct {
	// Dir is for temporary files.
	Dir string
	// Tags is a filter as for benchtext.Selects.
	Tags []string
	// Isolate gives each case processes of its own, and Counters adds event counts.
	Isolate, Counters bool
	// CanPin says that a process can be confined to one CPU.
	CanPin bool

	layouts   layoutCache
	processes atomic.Uint32
}

// A Suite is a package with one set of parameters.
type Suite struct {
	*Package
	Shared *Shared
	Params map[string]string
	// Procs is GOMAXPROCS, or 0 for the runtime's choice.
	Procs int
	// Solitary says that the settings choose report.InTurn for some benchmark.
	Solitary bool
	// Describe is asked about each benchmark and parent before it is first called.
	Describe func(side int, source string) Description
	// Cost returns what a top-level benchmark took in an earlier run, or 0.
	Cost func(name string) time.Duration
	// Blanker tells which names differ between the sides only in a secret. It may be nil.
	Blanker *secret.Blanker

	families lazy[[]*family]
}

// A Description says what to do with a benchmark.
type Description struct {
	// Name pairs the benchmark with one on the other side.
	Name string
	// Exclude leaves it and its sub-benchmarks out. ParentOnly leaves out only itself.
	Exclude, ParentOnly bool
	// Elsewhere says that another suite will report its failure.
	Elsewhere bool
	// Iterations and Method override tare's choice.
	Iterations int
	Method     report.MethodName
	// HeadsVersion says that the change has edited it or its data, and that base is to run head's version if it can.
	HeadsVersion bool
	// SameSizes says that the two versions have the same numbers, so that one
	// which differs in a name comes from the code under test.
	SameSizes bool
	// Note is attached to the case if both sides run their own version of it, and Origin in any event.
	Note   report.Note
	Origin string
	// Loops says that go test may call its function only once in a process.
	Loops bool
}

// A family is a top-level benchmark on both sides, and what searches have found below it.
type family struct {
	name string
	// sources is empty for a side that lacks it.
	sources [2]string
	// found is indexed by side, and then by role.
	found [roles][]*finding
	// filtered has the names of head's benchmarks and parents that the filter of tags leaves out.
	filtered []string
	// setup is the time that a process spends in its parents.
	setup time.Duration
	// listed has the names of the cases that the engine has been given.
	listed map[string]bool
	// hangs has the time-outs of head's benchmarks by source, from runs that were to clear them.
	hangs sync.Map
}

// working has the sources of the family's benchmarks that have run, and have never failed.
func (f *family) working() map[string]bool {
	sources := map[string]bool{}
	for _, found := range slices.Concat(f.found[:]...) {
		worked, seen := sources[found.source]
		sources[found.source] = found.ok() && !found.unwanted && (worked || !seen)
	}
	return sources
}

// Beside the two sides, benchmarks are looked for in two more programs.
const (
	markedHead = iota + 2
	borrowedBase
	roles
)

func (s *Suite) allFamilies() []*family {
	families, _ := s.families.get(func() (all []*family, _ error) {
		for _, side := range []int{head, base} {
			for _, source := range s.Benchmarks[side] {
				d := s.Describe(side, source)
				if d.Exclude {
					continue
				}
				i := slices.IndexFunc(all, func(f *family) bool { return f.name == d.Name })
				if i < 0 {
					i, all = len(all), append(all, &family{name: d.Name, listed: map[string]bool{}})
				}
				all[i].sources[side] = source
			}
		}
		return all, nil
	})
	return families
}

func (s *Suite) named(names []string) []*family {
	return slices.DeleteFunc(slices.Clone(s.allFamilies()), func(f *family) bool { return !slices.Contains(names, f.name) })
}

// familyOf returns the family of one of head's benchmarks.
func (s *Suite) familyOf(source string) *family {
	families := s.allFamilies()
	return families[slices.IndexFunc(families, func(f *family) bool { return f.sources[head] == topLevel(source) })]
}

// Outline implements engine.LoopSuite.
func (s *Suite) Outline() engine.Outline {
	o := engine.Outline{Group: s.Group, Params: s.Params, PlainLength: plainLength, MaxIterations: maxIterations, Solitary: s.Solitary}
	for _, f := range s.allFamilies() {
		b := engine.Benchmark{Name: f.name, Removed: f.sources[head] == ""}
		if s.Watch != nil {
			_, b.Screened = s.Watch.Benchmarks[f.sources[head]]
		}
		if s.Cost != nil {
			b.Cost = s.Cost(f.name)
		}
		o.Benchmarks = append(o.Benchmarks, b)
	}
	return o
}

// Build implements engine.LoopSuite.
func (s *Suite) Build(ctx context.Context, stage engine.Stage) (err error) {
	if stage == engine.Screening {
		_, err = s.markedProgram(ctx)
	} else {
		_, err = s.Programs(ctx)
	}
	return err
}

// Release implements engine.LoopSuite.
func (s *Suite) Release() { s.Shared.layouts.release(s.Package) }

func topLevel(source string) string {
	top, _, _ := strings.Cut(source, "/")
	return top
}

// within reports whether name is ancestor or one of its sub-benchmarks.
// The empty ancestor stands for the whole process.
func within(name, ancestor string) bool {
	return ancestor == "" || name == ancestor || strings.HasPrefix(name, ancestor+"/")
}

// atOnce runs f for some sides at the same time, and returns their errors by side.
func atOnce(sides []int, f func(side int) error) (errs [2]error) {
	var wg sync.WaitGroup
	for _, side := range sides[1:] {
		wg.Go(func() { errs[side] = f(side) })
	}
	errs[sides[0]] = f(sides[0])
	wg.Wait()
	return errs
}
