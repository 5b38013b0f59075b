package gochange

import (
	"cmp"
	"fmt"
	"go/version"
	"runtime"
	"slices"
)

// analyse returns the effect on each benchmark of a package, and adds the marks that they need.
func (c *comparison) analyse(o outline) map[string]Effect {
	effects := map[string]Effect{}
	if !o.changes && !o.reachesFiles {
		o.failure = cmp.Or(o.failure, c.compileError(o, head), c.compileError(o, base))
		for _, name := range o.Benchmarks {
			effects[name] = c.complete(Effect{}, o)
		}
		return effects
	}
	before, after := c.binaries(o)
	o.failure = cmp.Or(firstError(after.packages), firstError(before.packages))
	o.blind = cmp.Or(o.blind, after.blindSpot(), before.blindSpot())
	data := c.newDataScope(after)
	marks := chooseMarks(before, after)
	opaque := after.hasOpaqueUser() || before.hasOpaqueUser()
	watched := false
	for _, name := range o.Benchmarks {
		e := after.effectOn(name)
		if e.Reason == "" {
			e = before.effectOn(name) // what head has dropped can only be seen from base
		}
		e = c.complete(e, o)
		reachesCode := e.Reason != ""
		e.StartUp = e.StartUp || reachesCode && marks.startUp
		benchmark := after.benchmarks[name]
		if reachesCode && opaque || e.Reason == notLoaded || benchmark != nil && benchmark.changed() {
			e.Watch = nil
		}
		watched = watched || e.Watch != nil
		if e.Watch != nil || !reachesCode {
			e = data.addTo(e, name)
		}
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
	everything := func(*pkg) bool { return true }
	after = newBinary(c.checkLinked(o, head, everything), o.Package)
	changesMore := func(k *pkg) bool { return k.differs && !k.bodiesOnly }
	needsBase := slices.ContainsFunc(slices.Concat(o.linked[:]...), changesMore) ||
		slices.ContainsFunc(after.nodes, func(n *node) bool { return n.computed && after.leadsToChange[n] }) ||
		c.compileError(o, base) != ""
	if !needsBase {
		return newBinary(nil, o.Package), after
	}
	return newBinary(c.checkLinked(o, base, everything), o.Package), after
}

// checkLinked type-checks some of the packages that one side links, and returns those under test first.
func (c *comparison) checkLinked(o outline, side int, keep func(*pkg) bool) []*checked {
	var ids []string
	for _, k := range slices.Backward(o.linked[side]) {
		if keep(k) {
			ids = append(ids, k.ImportPath)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return c.checkers[side].getAll(ids)
}

// compileError looks at the packages that differ, and at no others.
func (c *comparison) compileError(o outline, side int) (reason string) {
	return firstError(c.checkLinked(o, side, func(k *pkg) bool { return k.differs }))
}

// complete adds to the effect of traced code what holds for the whole package.
func (c *comparison) complete(e Effect, o outline) Effect {
	e.Failure = c.explain(o.failure)
	e.Reason = cmp.Or(e.Failure, e.Reason, o.blind, o.startUp)
	e.Late = e.Reason != ""
	e.StartUp = o.startUp != ""
	if e.Reason != "" && o.blind == "" && o.failure == "" {
		e.Watch = c.watch
	}
	return e
}

// explain adds the likely cause of a failure: tare reads Go with the parser and the type checker that it was built with.
func (c *comparison) explain(failure string) string {
	own, theirs := version.Lang(runtime.Version()), version.Lang(c.Sides[head].Go.Version)
	if failure == "" || own == "" || version.Compare(own, theirs) >= 0 {
		return failure
	}
	return fmt.Sprintf("tare was built with %s and the project uses %s, so build tare with that: %s", own, theirs, failure)
}

// addTo adds to a benchmark's effect what it may open and start.
func (s *dataScope) addTo(e Effect, name string) Effect {
	u, reason := s.useBy(name)
	if reason == "" {
		return e
	}
	e.OnlyFiles = e.Reason == ""
	e.Reason, e.Watch = cmp.Or(e.Reason, reason), s.watch
	e.Late = e.Late || u.later != 0
	e.Unlogged, e.Starts = u.all()&unlogged != 0, u.all()&starts != 0
	return e
}
