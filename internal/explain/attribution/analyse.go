// Package attribution finds the functions that account for the difference between two sides' profiles.
//
// It is the last step of the explain job: it takes package profiling's recordings, the compiler's logs
// and the two copies of the source, and fills in the public explain.Case.
package attribution

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/golang/compilerlog"
	"github.com/tare-bench/tare/internal/subject/golang/profiling"
	"github.com/tare-bench/tare/internal/units"
)

const base, head = engine.Base, engine.Head

// An Analysis is a case's profiles, with their frames traced to the source.
type Analysis struct {
	*Sources
	recording           *profiling.Recording
	cpu, bytes, objects *ledger
	// built has the copy of the code that each side's frames lie in.
	built [2]string
	// dirs are the folders of the user's packages that ran.
	dirs map[string]bool
	// ran has the declaration that each side's frames show for a function.
	ran      [2]map[*function]*declaration
	versions map[*function]*versions
	// logs are nil if the compiler's could not be had, and inlines has their inlined calls.
	logs    [2]*compilerlog.Log
	inlines [2]map[spot][]string
}

// NewAnalysis traces a recording's frames.
func NewAnalysis(r *profiling.Recording, sources *Sources) *Analysis {
	a := &Analysis{
		Sources: sources, recording: r, built: [2]string(sources.roots),
		dirs: map[string]bool{}, ran: [2]map[*function]*declaration{{}, {}}, versions: map[*function]*versions{},
	}
	cpu := resolve(r.CPU, sources, func(s profiling.Sample) float64 { return s.Nanoseconds })
	bytes := resolve(r.Heap, sources, func(s profiling.Sample) float64 { return s.Bytes })
	objects := resolve(r.Heap, sources, func(s profiling.Sample) float64 { return s.Objects })
	level(cpu)
	chargeCollector(cpu, bytes, sources.frame(profiling.Frame{Name: collector}))
	for _, all := range []rounds{cpu, bytes} {
		for at, c := range all.each() {
			a.noteWhatRan(at.side, c.frames)
		}
	}
	a.cpu = a.newLedger(units.Time, cpu)
	a.bytes = a.newLedger(units.Bytes, bytes)
	a.objects = a.newLedger(units.Allocs, objects)
	return a
}

func (a *Analysis) noteWhatRan(side int, frames []*frame) {
	for _, f := range frames {
		if f.declaration != nil && a.ran[side][f.function] == nil {
			a.ran[side][f.function] = f.declaration
			a.built[side] = f.declaration.root
			a.dirs[path.Dir(f.declaration.file)] = true
		}
	}
}

// Ran returns the copy of the code that each side was built in, and the folders of the user's packages that ran.
func (a *Analysis) Ran() (roots [2]string, dirs []string) {
	for side, root := range a.built {
		roots[side] = strings.TrimSuffix(root, "/")
	}
	return roots, slices.Sorted(maps.Keys(a.dirs))
}

// Describe fills in a case's figures. Both logs are nil if the compiler's could not be had.
func (a *Analysis) Describe(c *explain.Case, logs [2]*compilerlog.Log) {
	c.Rounds = len(a.recording.CPU)
	for _, round := range a.recording.CPU {
		for _, p := range round {
			for _, s := range p.Samples {
				c.Samples += s.Hits
			}
		}
	}
	a.takeLogs(c, logs)
	inlinings := a.changedInlining()
	c.Compiler = a.findings(inlinings)
	folded := a.fold(inlinings)
	for _, l := range []*ledger{a.cpu, a.bytes, a.objects} {
		m := attribute(l, folded)
		m.Edits = a.edits(l)
		c.Metrics = append(c.Metrics, m)
		folded = nil // allocations are counted, and inlining does not move them
	}
}
