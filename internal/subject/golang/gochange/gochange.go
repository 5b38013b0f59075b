package gochange

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/plan"
)

const base, head = 0, 1

// A Change is two versions of one module, which are built with the same settings.
type Change struct {
	Sides [2]Side
	// Changed lists the files that differ, from the roots and with slashes.
	Changed  []string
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
	// OnlyFiles says that it reaches no changed code, and was selected for what it may open or start.
	OnlyFiles bool
	// Late says that it may meet the change at any point of a run. Otherwise it was selected only
	// for files that it may open in its setup, and one iteration shows whether it does.
	Late bool
	// Unlogged says that it may get at a changed file past the log of package os, and Starts that it may start a process.
	Unlogged, Starts bool
	// Failure says why the analysis could not judge it, if that is why it is selected.
	Failure string
}

// A comparison is one call of Analyse.
type comparison struct {
	Change
	listings [2]listing
	checkers [2]*checker
	// assembled has the assembly files that are part of a package, from the root.
	assembled map[string]bool
	// index and names are worked out when first needed.
	index func() fileIndex
	names func() changedNames
	// fileByAccess remembers the results of fileFor.
	fileByAccess map[*fileAccess]string
	watch        *Watch
	sites        sites
}

// Analyse returns the effect on each benchmark of each package.
func (a *Analyser) Analyse(ctx context.Context, change Change) []map[string]Effect {
	c := &comparison{Change: change, fileByAccess: map[*fileAccess]string{}, sites: sites{}}
	c.index = sync.OnceValue(func() fileIndex { return indexFiles(c.Sides[head].Root) })
	c.names = sync.OnceValue(c.changedNames)
	c.watch = &Watch{Sources: map[string]string{}, Files: newFiles(change)}
	var blind, failure string
	if before, after := c.Sides[base].Go.Version, c.Sides[head].Go.Version; before != after {
		blind = fmt.Sprintf("the toolchain changed from %s to %s", before, after)
	} else {
		failure = c.load(ctx, a)
	}
	// All outlines come first, since they decide which packages are opened.
	outlines := make([]outline, len(c.Packages))
	for i, p := range c.Packages {
		outlines[i] = outline{Package: p, blind: blind, failure: failure}
		if blind == "" && failure == "" {
			outlines[i] = c.outline(p)
		}
	}
	effects := make([]map[string]Effect, len(c.Packages))
	for i, o := range outlines {
		if ctx.Err() != nil {
			o = outline{Package: o.Package, blind: "the analysis was interrupted"}
		}
		effects[i] = c.analyse(o)
	}
	c.finishWatch(effects)
	return effects
}

// load lists and compares the sides' packages.
func (c *comparison) load(ctx context.Context, a *Analyser) (failure string) {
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
	c.assembled = c.assembledFiles()
	return ""
}

func onBothSides(do func(side int)) {
	var wg sync.WaitGroup
	wg.Go(func() { do(base) })
	do(head)
	wg.Wait()
}

// finishWatch fills in the Watch, or takes it from the effects if that fails.
func (c *comparison) finishWatch(effects []map[string]Effect) {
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
