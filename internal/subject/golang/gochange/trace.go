package gochange

import (
	"cmp"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/plan"
	"github.com/tare-bench/tare/report"
)

// A binary is one side's test binary.
type binary struct {
	Package
	packages []*checked
	linked   map[*checked]bool
	// nodes are in a fixed order, so that a reason does not vary from run to run.
	nodes, changed, starts []*node
	benchmarks             map[string]*node
	methodUses             map[*types.Func]methodUse
	// users has the edges backwards, as far as any code in the binary lets them hold.
	users map[*node][]*node
	// leadsToChange has the nodes from which those edges lead to a change.
	leadsToChange map[*node]bool
}

func newBinary(packages []*checked, p Package) *binary {
	b := &binary{
		Package: p, packages: packages, linked: map[*checked]bool{}, benchmarks: map[string]*node{},
		methodUses: map[*types.Func]methodUse{}, users: map[*node][]*node{},
	}
	for _, k := range packages {
		b.linked[k] = true
		b.nodes = append(b.nodes, k.sortedNodes()...)
	}
	everything := b.newDispatcher()
	for _, n := range b.nodes {
		everything.admit(n)
		if n.changed() {
			b.changed = append(b.changed, n)
		}
		if n.runs {
			b.starts = append(b.starts, n)
		}
		if b.owns(n.in) && strings.HasPrefix(n.name, "Benchmark") && (b.benchmarks[n.name] == nil || n.in.path() == b.ImportPath) {
			b.benchmarks[n.name] = n
		}
	}
	for _, n := range b.nodes {
		for _, e := range n.needs {
			if everything.allows(e) {
				b.users[e.to] = append(b.users[e.to], n)
			}
		}
	}
	b.leadsToChange = spread(b.changed, func(n *node) []*node { return b.users[n] })
	return b
}

func (n *node) changed() bool { return n.in.changed[n.name] }

// spread returns some nodes, and all that next leads to from them.
func spread(from []*node, next func(*node) []*node) map[*node]bool {
	found := map[*node]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !found[n] {
			found[n] = true
			queue = append(queue, next(n)...)
		}
	}
	return found
}

func (b *binary) owns(k *checked) bool {
	return strings.TrimSuffix(k.path(), "_test") == b.ImportPath || k.path() == b.ImportPath
}

// blindSpot returns a reason if the graph cannot be trusted to show all that depends on the change.
func (b *binary) blindSpot() string {
	if len(b.changed) == 0 {
		return ""
	}
	for _, k := range b.packages {
		if k.touched && len(k.linknames) > 0 || b.namesTouched(k.linknames) {
			return k.path() + " uses //go:linkname on code that may have changed"
		}
		if b.namesTouched(k.assembly().foreign) {
			return "the assembly of " + k.path() + " names code in another package that may have changed"
		}
	}
	return ""
}

func firstError(packages []*checked) (reason string) {
	for _, k := range packages {
		if k.err != nil {
			return "the code does not load: " + k.err.Error()
		}
	}
	return ""
}

func (b *binary) namesTouched(symbols []string) bool {
	return slices.ContainsFunc(symbols, func(symbol string) bool {
		return slices.ContainsFunc(b.packages, func(k *checked) bool {
			return k.touched && strings.HasPrefix(symbol, k.path()+".")
		})
	})
}

// hasOpaqueUser reports whether C may run the changed code, where no mark would show it.
func (b *binary) hasOpaqueUser() bool {
	return slices.ContainsFunc(b.starts, func(n *node) bool { return n.opaque && b.leadsToChange[n] })
}

// mostTraced is the most changed declarations that a benchmark gets distances to.
const mostTraced = 200

// effectOn returns the reason and the distances for one benchmark.
func (b *binary) effectOn(name string) Effect {
	benchmark := b.benchmarks[name]
	if len(b.changed) == 0 {
		return Effect{}
	}
	if benchmark == nil && !b.declaresClosed(name) {
		return Effect{Reason: notLoaded}
	}
	if !b.leadsToChange[benchmark] && !slices.ContainsFunc(b.starts, func(n *node) bool { return b.leadsToChange[n] }) {
		return Effect{}
	}
	r := b.reachOf(benchmark, b.starts)
	var e Effect
	for _, n := range r.order {
		if !n.changed() {
			continue
		}
		if e.Reason == "" {
			e = Effect{Reason: r.describe(n), Distances: map[plan.Unit]int{}}
		}
		if way := r.ways[n]; !way.atStartUp && len(e.Distances) < mostTraced {
			e.Distances[plan.Unit{Group: n.in.path(), Name: n.name}] = way.steps
		}
	}
	return e
}

const notLoaded = "it is not in the code as that was loaded"

// declaresClosed reports a benchmark in a closed box, as when only the external tests import a change.
func (b *binary) declaresClosed(name string) bool {
	return slices.ContainsFunc(b.packages, func(k *checked) bool {
		return b.owns(k) && !k.open && k.types.Scope().Lookup(name) != nil
	})
}

// A way leads back from a node to the benchmark, or to start-up code. steps is 1 there.
type way struct {
	previous  *node
	steps     int
	atStartUp bool
}

// A reached is all that a run of one benchmark depends on.
type reached struct {
	*dispatcher
	ways  map[*node]way
	order []*node
	// expanded counts the nodes in order whose edges have been followed.
	expanded int
	// waiting are the edges whose condition is not met so far.
	waiting []waitingEdge
}

type waitingEdge struct {
	from *node
	edge
}

// reachOf goes breadth first from a benchmark, which may be nil, and then from some start-up code.
func (b *binary) reachOf(benchmark *node, starts []*node) *reached {
	r := &reached{dispatcher: b.newDispatcher(), ways: map[*node]way{}}
	if benchmark != nil {
		r.visit(benchmark, way{steps: 1})
		r.expand()
	}
	r.addStartUp(starts)
	return r
}

func (r *reached) addStartUp(starts []*node) {
	for _, n := range starts {
		r.visit(n, way{steps: 1, atStartUp: true})
	}
	r.expand()
}

func (r *reached) visit(n *node, w way) {
	if _, seen := r.ways[n]; !seen && r.linked[n.in] {
		r.ways[n] = w
		r.order = append(r.order, n)
		r.admit(n)
	}
}

// expand goes on until no code that it has reached lets another edge hold.
func (r *reached) expand() {
	for r.expanded < len(r.order) {
		for ; r.expanded < len(r.order); r.expanded++ {
			n := r.order[r.expanded]
			for _, e := range n.needs {
				if !r.follow(waitingEdge{n, e}) {
					r.waiting = append(r.waiting, waitingEdge{n, e})
				}
			}
		}
		r.waiting = slices.DeleteFunc(r.waiting, r.follow)
	}
}

func (r *reached) follow(e waitingEdge) bool {
	if !r.allows(e.edge) {
		return false
	}
	from := r.ways[e.from]
	r.visit(e.to, way{e.from, from.steps + 1, from.atStartUp})
	return true
}

// describe gives the way to a changed node.
func (r *reached) describe(changed *node) string {
	if way := r.ways[changed]; way.previous == nil && !way.atStartUp {
		return report.OwnCodeChanged
	}
	return r.wayTo(changed) + " changed"
}

// wayTo names the declarations that lead to a node.
func (r *reached) wayTo(end *node) string {
	var names []string
	for n := end; n != nil; n = r.ways[n].previous {
		if r.owns(n.in) {
			names = append(names, n.name)
		} else {
			names = append(names, n.fullName())
		}
	}
	slices.Reverse(names)
	if r.ways[end].atStartUp {
		return "at start-up, " + strings.Join(names, " → ")
	}
	names[0] = cmp.Or(strings.TrimPrefix(names[0], "Benchmark"), names[0])
	return strings.Join(names, " → ")
}

func (n *node) fullName() string { return cmp.Or(n.in.Name, path.Base(n.in.path())) + "." + n.name }
