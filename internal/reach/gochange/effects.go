package gochange

import (
	"cmp"
	"slices"
)

// analyse returns the effect on each benchmark of a package, and adds the marks that they need.
func (c *comparison) analyse(o outline) map[string]Effect {
	effects := map[string]Effect{}
	if o.data == nil || !o.changes && len(o.data.candidates) == 0 {
		o.blind = cmp.Or(o.blind, c.compileError(o, head), c.compileError(o, base))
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
