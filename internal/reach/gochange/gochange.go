// Package gochange finds the Go benchmarks that a change can affect. It errs on
// one side only: when in doubt, a benchmark is affected. See docs/selection.md.
package gochange

import (
	"cmp"
	"context"
	"fmt"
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

// A comparison is one call of Analyse.
type comparison struct {
	Change
	listings [2]listing
	checkers [2]*checker
	// embedded and assembled have the files that are part of a package, from the root.
	embedded, assembled map[string]bool
	scanned             map[string]*words
	watch               *Watch
	sites               sites
}

// Analyse returns the effect on each benchmark of each package.
func (a *Analyser) Analyse(ctx context.Context, change Change) []map[string]Effect {
	c := &comparison{Change: change, scanned: map[string]*words{}, sites: sites{}}
	c.watch = &Watch{Sources: map[string]string{}}
	reason := c.load(ctx, a)
	// All outlines come first, since they decide which packages are opened.
	outlines := make([]outline, len(c.Packages))
	for i, p := range c.Packages {
		outlines[i] = outline{Package: p, blind: reason}
		if reason == "" {
			outlines[i] = c.outline(p)
		}
	}
	effects := make([]map[string]Effect, len(c.Packages))
	for i, o := range outlines {
		if ctx.Err() != nil {
			o.blind = "the analysis was interrupted"
		}
		effects[i] = c.analyse(o)
	}
	c.finishWatch(outlines, effects)
	return effects
}

// load lists and compares the sides' packages. It returns a reason if every benchmark is affected.
func (c *comparison) load(ctx context.Context, a *Analyser) (reason string) {
	if before, after := c.Sides[base].Go.Version, c.Sides[head].Go.Version; before != after {
		return fmt.Sprintf("the toolchain changed from %s to %s", before, after)
	}
	var errs [2]error
	onBothSides(func(side int) {
		var dirs []string
		for _, p := range c.Packages {
			dirs = append(dirs, p.Dirs[side])
		}
		c.listings[side], errs[side] = list(ctx, c.Sides[side], dirs)
	})
	if err := cmp.Or(errs[head], errs[base]); err != nil {
		return "the code does not load: " + err.Error()
	}
	if p := c.listings[head]["testing"]; p != nil && p.inCopy {
		return "the standard library is part of the repository"
	}
	onBothSides(func(side int) {
		for _, p := range c.listings[side] {
			p.assembly() // read now, as the two sides are then compared and checked at once
		}
	})
	onBothSides(func(side int) {
		own, other := c.listings[side], c.listings[1-side]
		c.checkers[side] = &checker{Analyser: a, listing: own, tool: c.Sides[side].Go}
		for id, p := range own {
			// A test binary's generated main package has no source of the user's.
			if !p.Standard && (p.Name != "main" || !strings.HasSuffix(id, ".test")) {
				// A package has a variant only once it has test files of its own.
				diff(p, cmp.Or(other[id], other[p.path()]), own, other)
			}
		}
	})
	c.indexFiles()
	return ""
}

func onBothSides(do func(side int)) {
	var wg sync.WaitGroup
	wg.Go(func() { do(base) })
	do(head)
	wg.Wait()
}

// An outline is what is known of a package's test binary without any types.
type outline struct {
	Package
	linked [2][]*pkg
	// differs says that it links a package that differs.
	differs bool
	// blind is a reason that holds for all its benchmarks, and that running cannot refute.
	blind string
	// startUp is a reason that lies in what is linked.
	startUp string
	data    *dataScope
}

func (c *comparison) outline(p Package) outline {
	o := outline{Package: p}
	var mains [2]*pkg
	for side, l := range c.listings {
		mains[side] = l[p.ImportPath+".test"]
		if mains[side] == nil {
			return outline{Package: p, blind: "the code does not load"}
		}
		o.linked[side] = l.linked(mains[side])
		for _, k := range append(o.linked[side], mains[side]) {
			if k.Error != nil {
				return outline{Package: p, blind: "the code does not load: " + k.Error.Err}
			}
			o.differs = o.differs || k.differs
		}
	}
	if mains[base].DefaultGODEBUG != mains[head].DefaultGODEBUG {
		return outline{Package: p, blind: "its GODEBUG defaults changed, through go.mod, go.work or a //go:debug line"}
	}
	o.blind = cmp.Or(c.profileChange(p, o.differs), c.headerChange(o.linked[head]))
	o.startUp = c.registrations(o.linked)
	o.data = c.newDataScope(o.linked[head], p.Dirs[head])
	for _, k := range o.linked[head] {
		k.namesData = k.namesData || k.inCopy && len(o.data.candidates) > 0
	}
	return o
}

// analyse returns the effect on each benchmark of a package, and adds the marks that they need.
func (c *comparison) analyse(o outline) map[string]Effect {
	effects := map[string]Effect{}
	if o.data == nil || !o.differs && len(o.data.candidates) == 0 {
		for _, name := range o.Benchmarks {
			effects[name] = c.complete(Effect{}, o)
		}
		return effects
	}
	before, after := c.binaries(o)
	o.blind = cmp.Or(o.blind, after.blindSpot(), before.blindSpot())
	marks := chooseMarks(before, after)
	opaque := after.hasOpaqueUser() || before.hasOpaqueUser()
	watched := false
	for _, name := range o.Benchmarks {
		e := after.effectOn(name)
		if e.Reason == "" {
			e = before.effectOn(name) // what head has dropped can only be seen from base
		}
		e = c.complete(e, o)
		e.StartUp = e.StartUp || e.Code && marks.startUp
		benchmark := after.benchmarks[name]
		if e.Code && opaque || e.Reason == notLoaded || benchmark != nil && benchmark.changed() {
			e.Watch = nil
		}
		if len(o.data.candidates) > 0 {
			e = c.withData(e, o.data, after.reachOf(benchmark))
		}
		watched = watched || e.Code && e.Watch != nil
		effects[name] = e
	}
	if watched {
		c.sites.add(marks)
	}
	return effects
}

// binaries type-checks a package's two test binaries.
//
// If only the bodies of functions differ, base's graph has no way to a change that head's lacks, unless an
// initialiser has lost its effect. Base is then checked only as far as it takes to see that it compiles.
func (c *comparison) binaries(o outline) (before, after *binary) {
	get := func(side int, keep func(*pkg) bool) []*checked {
		var ids []string
		for _, k := range slices.Backward(o.linked[side]) {
			if keep(k) {
				ids = append(ids, k.ImportPath)
			}
		}
		return c.checkers[side].getAll(ids)
	}
	everything := func(*pkg) bool { return true }
	after = newBinary(get(head, everything), o.Package)
	needsBase := slices.ContainsFunc(slices.Concat(o.linked[:]...), func(k *pkg) bool { return k.differs && !k.bodiesOnly }) ||
		slices.ContainsFunc(after.nodes, func(n *node) bool { return n.computed && after.leadsToChange[n] }) ||
		slices.ContainsFunc(get(base, func(k *pkg) bool { return k.differs }), func(k *checked) bool { return k.err != nil })
	if !needsBase {
		return newBinary(nil, o.Package), after
	}
	return newBinary(get(base, everything), o.Package), after
}

// complete adds to the effect of traced code what holds for the whole package.
func (c *comparison) complete(e Effect, o outline) Effect {
	e.Reason = cmp.Or(e.Reason, o.blind, o.startUp)
	e.Code = e.Reason != ""
	e.StartUp = o.startUp != ""
	if e.Code && o.blind == "" {
		e.Watch = c.watch
	}
	return e
}

// withData adds the effect of changed data files.
func (c *comparison) withData(e Effect, data *dataScope, r *reached) Effect {
	reason, visible := data.effectOn(r)
	if reason != "" && e.Reason == "" {
		e.Reason, e.Watch = reason, c.watch
	}
	if !visible {
		e.Watch = nil
	}
	return e
}

// finishWatch fills in the Watch, or takes it from the effects if that fails.
func (c *comparison) finishWatch(outlines []outline, effects []map[string]Effect) {
	files := slices.Clone(c.Changed)
	for _, o := range outlines {
		if o.data != nil {
			files = append(files, o.data.otherPaths()...)
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		c.watch.Files = append(c.watch.Files, filepath.Join(c.Sides[head].Root, file))
	}
	if c.sites.write(c.watch) == nil {
		return
	}
	for _, byName := range effects {
		for name, e := range byName {
			e.Watch = nil
			byName[name] = e
		}
	}
}
