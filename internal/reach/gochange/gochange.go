// Package gochange finds the Go benchmarks that a change can affect. It errs on
// one side only: when in doubt, a benchmark is affected. See docs/selection.md.
package gochange

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/gotool"
	"github.com/tare-bench/tare/plan"
)

const base, head = 0, 1

// A Change is two versions of one module, which are built with the same settings.
type Change struct {
	Sides [2]Side
	// Changed lists the files that differ, from the roots and with slashes.
	Changed []string
	// Settings are flags, arguments and variables, which may name files.
	Settings []string
	Packages []Package
}

// A Side is a copy of the repository, and the go command for the module in it.
type Side struct {
	Root string
	Go   gotool.Go
}

// A Package has the same import path on both sides.
type Package struct {
	ImportPath string
	Dirs       [2]string
	// Benchmarks are the functions that both sides have.
	Benchmarks []string
}

// An Effect is how a change bears on a benchmark.
type Effect struct {
	// Reason is empty if it is unaffected.
	Reason string
	// Distances has the changed declarations that it depends on, and in how many steps.
	Distances map[plan.Unit]int
	// Watch is nil if running cannot clear the benchmark, as with another toolchain or a change to its own body.
	Watch *Watch
	// StartUp says that changed code which cannot be marked runs before every benchmark.
	StartUp bool
	// Code says that it may reach changed code. It is false if it was selected only for changed data files.
	Code bool
}

// A Watch has what it takes to see whether a running benchmark meets the change.
// All packages of one call of Analyse share it, so that they share the build cache.
//
// A mark is a call of testing.TareChanged or testing.TareCaller with a site's number.
// The build must add those two functions. A mark may fire at start-up, and on any goroutine.
type Watch struct {
	// Sources has the marked text of files in head's copy, by absolute path. Line numbers are kept.
	Sources map[string]string
	// Sites has each site's name for people, such as "flate.matchLen".
	Sites []string
	// Files are the absolute paths in head's copy of the added, edited and removed files.
	Files []string
}

// A comparison is one call of Analyse.
type comparison struct {
	Change
	listings    [2]listing
	checkers    [2]*checker
	sourceFiles map[string]bool
	literalsOf  map[*pkg][]string
}

// Analyse returns the effect on each benchmark of each package.
func (a *Analyser) Analyse(ctx context.Context, change Change) []map[string]Effect {
	c := &comparison{Change: change, literalsOf: map[*pkg][]string{}}
	reason := c.load(ctx, a)
	effects := make([]map[string]Effect, len(c.Packages))
	for i, p := range c.Packages {
		effects[i] = map[string]Effect{}
		whole := reason
		if whole == "" && ctx.Err() == nil {
			whole = c.analyse(p, effects[i])
		}
		for _, name := range p.Benchmarks {
			e := effects[i][name]
			e.Reason = cmp.Or(e.Reason, whole)
			e.Code = e.Reason != ""
			effects[i][name] = e
		}
	}
	return effects
}

// load lists and compares the sides' packages. It returns a reason if every benchmark is affected.
func (c *comparison) load(ctx context.Context, a *Analyser) (reason string) {
	if before, after := c.Sides[base].Go.Version, c.Sides[head].Go.Version; before != after {
		return fmt.Sprintf("the toolchain changed from %s to %s", before, after)
	}
	var errs [2]error
	var wg sync.WaitGroup
	for side, s := range c.Sides {
		var dirs []string
		for _, p := range c.Packages {
			dirs = append(dirs, p.Dirs[side])
		}
		wg.Go(func() { c.listings[side], errs[side] = list(ctx, s.Go, dirs) })
	}
	if wg.Wait(); cmp.Or(errs[head], errs[base]) != nil {
		return "the code does not load: " + cmp.Or(errs[head], errs[base]).Error()
	}
	for side, l := range c.listings {
		tool := c.Sides[side].Go
		key := fmt.Sprint(tool.Flags, gotool.Getenv(tool.Env, "GOOS"), gotool.Getenv(tool.Env, "GOARCH"), gotool.Getenv(tool.Env, "GOEXPERIMENT"), gotool.Getenv(tool.Env, "CGO_ENABLED"))
		c.checkers[side] = &checker{Analyser: a, listing: l, tool: tool, standardKey: key}
		for id, p := range l {
			// A test binary's generated main package has no source of the user's.
			if other := c.listings[1-side]; !p.Standard && (p.Name != "main" || !strings.HasSuffix(id, ".test")) {
				// A package has a variant only once it has test files of its own.
				diff(p, cmp.Or(other[id], other[p.path()]), l, other)
			}
		}
	}
	return ""
}

// analyse fills in the benchmarks that depend on a change, and returns a reason if all do.
func (c *comparison) analyse(p Package, effects map[string]Effect) (reason string) {
	var linked [2][]*pkg
	for side, l := range c.listings {
		main := l[p.ImportPath+".test"]
		if main == nil {
			return "the code does not load"
		}
		linked[side] = l.linked(main)
		for _, k := range append(linked[side], main) {
			if k.Error != nil {
				return "the code does not load: " + k.Error.Err
			}
		}
	}
	if c.listings[base][p.ImportPath+".test"].DefaultGODEBUG != c.listings[head][p.ImportPath+".test"].DefaultGODEBUG {
		return "its GODEBUG defaults changed, through go.mod, go.work or a //go:debug line"
	}
	differs := slices.ContainsFunc(slices.Concat(linked[:]...), func(k *pkg) bool { return k.differs })
	reason = cmp.Or(c.registrations(linked), c.profileChange(p, differs), c.dataChange(linked[head], p.Dirs[head]))
	if !differs {
		return reason
	}
	var checked [2][]*checked
	var wg sync.WaitGroup
	for side := range checked {
		wg.Go(func() {
			for _, k := range slices.Backward(linked[side]) {
				checked[side] = append(checked[side], c.checkers[side].get(k))
			}
		})
	}
	wg.Wait()
	// What head has dropped can only be seen from base.
	for _, side := range []int{head, base} {
		reason = cmp.Or(reason, newBinary(checked[side], p).trace(effects))
	}
	return reason
}

// registering are the trees of the standard library whose init functions change how other packages behave.
var registering = []string{"image", "crypto", "expvar", "net", "time", "plugin"}

// registrations looks for a package that only one side links, and that has an effect just by being linked.
func (c *comparison) registrations(linked [2][]*pkg) string {
	for side, packages := range linked {
		others := map[string]bool{}
		for _, p := range linked[1-side] {
			others[p.path()] = true
		}
		for _, p := range packages {
			top, _, _ := strings.Cut(p.ImportPath, "/")
			// The start-up code of a package that differs is traced.
			traced := p.differs && c.listings[1-side][p.path()] == nil
			if !others[p.path()] && (p.Standard && slices.Contains(registering, top) || !p.Standard && !traced && runsAtStartUp(c.listings[side], p)) {
				return "only one side links " + p.path() + ", which runs code at start-up"
			}
		}
	}
	return ""
}

// profileChange knows that under a profile, even a moved line can change what is inlined.
func (c *comparison) profileChange(p Package, differs bool) string {
	used := slices.ContainsFunc(append(strings.Fields(gotool.Getenv(c.Sides[head].Go.Env, "GOFLAGS")), c.Sides[head].Go.Flags...), func(flag string) bool {
		return strings.HasPrefix(strings.TrimLeft(flag, "-"), "pgo") && !strings.HasSuffix(flag, "=off")
	})
	for _, dir := range p.Dirs {
		_, err := os.Stat(filepath.Join(dir, "default.pgo"))
		used = used || err == nil
	}
	isProfile := func(file string) bool {
		return path.Ext(file) == ".pgo" || slices.ContainsFunc(c.Sides[head].Go.Flags, func(flag string) bool { return strings.HasSuffix(flag, path.Base(file)) })
	}
	if i := slices.IndexFunc(c.Changed, isProfile); used && i >= 0 {
		return "the profile " + c.Changed[i] + " changed"
	} else if used && differs {
		return "it is built with a profile, whose effect any edit can change"
	}
	return ""
}
