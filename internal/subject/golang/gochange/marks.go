package gochange

import "slices"

// A marking is the declarations of head that get marks for one test binary.
type marking struct {
	changed, callers map[*node]bool
	// startUp says that something which cannot be marked runs before every benchmark.
	startUp bool
}

// chooseMarks sees to it that nothing can use the change without passing a mark, unless it does so at start-up.
func chooseMarks(before, after *binary) marking {
	seeds, startUp := fromBase(before, after)
	seeds = append(seeds, after.changed...)
	for _, n := range after.nodes {
		// Its value may differ, and not just the time that it took to compute.
		if n.computed && after.leadsToChange[n] {
			seeds = append(seeds, n)
		}
	}
	m := marking{startUp: startUp}
	m.changed = spread(seeds, func(n *node) (next []*node) {
		if n.runs {
			next = n.stores
		}
		if n.marksAll {
			return next
		}
		m.startUp = m.startUp || n.runs
		return slices.Concat(next, after.users[n])
	})
	m.callers = callersOf(after, m.changed)
	return m
}

// fromBase finds the declarations of head that stand where base had something that is gone.
func fromBase(before, after *binary) (seeds []*node, startUp bool) {
	packages := map[string]*checked{}
	for _, k := range after.packages {
		packages[k.path()] = k
	}
	spread(before.changed, func(n *node) []*node {
		var kept *node
		if k := packages[n.in.path()]; k != nil {
			kept = k.nodes[n.name]
		}
		if kept != nil {
			seeds = append(seeds, kept)
		}
		// An initialiser may have lost its effect, or be gone altogether.
		if n.runs && (kept == nil || !kept.runs) {
			startUp = true
		}
		// A declaration that head has too passes the mark on by itself, but a type may have left an interface.
		if kept != nil && (kept.changed() || kept.marksAll) {
			return nil
		}
		return before.users[n]
	})
	return seeds, startUp
}

// callersOf finds the functions whose machine code may differ although no changed function runs.
// A direct caller may inline one. And where a changed function now lets a pointer escape, whoever
// lent that pointer allocates on the heap, however many functions have passed it along.
func callersOf(b *binary, changed map[*node]bool) map[*node]bool {
	var functions, direct []*node
	for n := range changed {
		if n.marksAll {
			functions = append(functions, n)
			direct = append(direct, b.users[n]...)
		}
	}
	direct = slices.DeleteFunc(direct, func(n *node) bool { return !n.function && len(n.spots) == 0 })
	spread(functions, func(callee *node) (forwarders []*node) {
		for _, user := range b.users[callee] {
			for _, h := range user.handovers {
				if h.callee == callee && h.lends {
					direct = append(direct, user)
				}
				if h.callee == callee && h.forwards {
					forwarders = append(forwarders, user)
				}
			}
		}
		return forwarders
	})
	return spread(direct, func(n *node) []*node {
		if n.function && !n.marksAll {
			return b.users[n]
		}
		return nil
	})
}
