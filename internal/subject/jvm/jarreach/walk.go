package jarreach

import (
	"fmt"
	"slices"
)

// Walks take most of the time on a large JAR, so they use numbers and not pointers. A method's
// number is its id. A call's is that of its callee or, if it has targets of its own, one beyond those.
// An edge is the number of a call, or the complement of that of a method.

// outsideID is that of program.outside, the first method.
const outsideID = 0

// A hit without a probability is none.
type hit struct {
	probability float64
	depth       int32
}

// improve keeps the least depth, and at that depth the greatest probability.
func (h *hit) improve(depth int32, probability float64) bool {
	if h.probability != 0 && (h.depth < depth || h.probability >= probability) {
		return false
	}
	h.depth, h.probability = depth, probability
	return true
}

// A walk goes through a complete graph, breadth first.
type walk struct {
	*graph
	// order has the methods that were met, but for those that are made up.
	order []int32
	// hits says how each method was met, and followed each call.
	hits, followed []hit
}

// walk starts from roots at depth 0. It spoils the program's last walk, whose memory it takes.
func (g *graph) walk(roots []*method) *walk {
	g.numberCalls()
	last := g.lastWalk
	w := &walk{g, last.order[:0], zeroed(last.hits, len(g.byID)), zeroed(last.followed, len(g.targets))}
	for _, m := range roots {
		w.meet(int32(m.id), 0, 1)
	}
	for i := 0; i < len(w.order); i++ {
		w.expand(w.order[i], w.hits[w.order[i]].depth+1, 1)
	}
	g.lastWalk = walk{nil, w.order, w.hits, w.followed}
	return w
}

func zeroed(old []hit, size int) []hit { return append(old[:0], make([]hit, size)...) }

func (w *walk) meet(method, depth int32, probability float64) {
	h := &w.hits[method]
	if first := h.probability == 0; !h.improve(depth, probability) {
		return
	} else if w.madeUp.has(int(method)) {
		// What a lambda's class or a method handle calls counts as called in its place.
		w.expand(method, depth, probability)
	} else if first {
		w.order = append(w.order, method)
	}
}

func (w *walk) expand(method, depth int32, probability float64) {
	// A long chain of method references must not bring a probability down to 0.
	const least = 1e-30
	for _, edge := range w.edges[method] {
		if edge < 0 {
			w.meet(^edge, depth, probability)
		} else if w.followed[edge].improve(depth, probability) {
			share := max(least, probability/float64(len(w.targets[edge])))
			for _, target := range w.targets[edge] {
				w.meet(target, depth, share)
			}
		}
	}
}

// numberCalls fills edges and targets, once.
func (g *graph) numberCalls() {
	if g.targets != nil {
		return
	}
	g.targets, g.edges = make([][]int32, len(g.callees)), make([][]int32, len(g.byID))
	for _, c := range g.called {
		if !c.virtual {
			g.targets[c.id] = g.numbers(c, c.resolved, false)
		} else if g.flow == nil {
			g.targets[c.id] = g.numbers(c, g.candidates(c), g.meetsForeign(c))
		}
	}
	for _, m := range g.methods {
		if m.body.edges == nil || g.flow != nil {
			m.body.edges = g.edgesOf(m)
		}
		g.edges[m.id] = m.body.edges
	}
	g.edges[outsideID] = []int32{g.newCall(ids(nil, g.callbacks))}
}

func (g *graph) newCall(targets []int32) int32 {
	g.targets = append(g.targets, targets)
	return int32(len(g.targets) - 1)
}

// flowCall gives one number to all sites of a callee that have the same outcomes.
func (g *graph) flowCall(c *callee, call *virtualCall) int32 {
	key := fmt.Sprint(call.seen)
	if _, known := call.table.numbers[key]; !known {
		methods, proxied := call.targets()
		call.table.numbers[key] = g.newCall(g.numbers(c, methods, proxied && g.meetsForeign(c)))
	}
	return call.table.numbers[key]
}

func (g *graph) edgesOf(m *method) []int32 {
	edges := []int32{}
	for i := range m.body.sites {
		switch s := &m.body.sites[i]; s.kind {
		case calls:
			if c := s.on.(*callee); g.flow != nil && c.virtual {
				edges = append(edges, g.flowCall(c, g.flow.calls[s]))
			} else {
				edges = append(edges, int32(c.id))
			}
		case runs:
			edges = append(edges, ^int32(s.on.(*method).id))
		case leaves:
			edges = append(edges, ^outsideID)
		}
	}
	slices.Sort(edges)
	return slices.Compact(edges)
}

func ids(list []int32, methods []*method) []int32 {
	list = slices.Grow(list, len(methods))
	for _, m := range methods {
		list = append(list, int32(m.id))
	}
	return list
}

// numbers lists a call's targets, each once. Absent code is one of them, unless it is known to call nothing.
func (g *graph) numbers(c *callee, methods []*method, foreign bool) []int32 {
	list := ids(nil, methods)
	if foreign {
		list = append(list, outsideID)
	}
	if c.invokes {
		list = ids(list, g.reflected)
	}
	slices.Sort(list)
	if list = slices.Compact(list); c.inert && len(list) > 0 && list[0] == outsideID {
		return list[1:]
	}
	return list
}

func (g *graph) candidates(c *callee) (methods []*method) {
	for _, l := range c.links {
		if g.is.instance.has(int(l.class)) && (len(methods) == 0 || methods[len(methods)-1] != l.method) {
			methods = append(methods, l.method)
		}
	}
	return methods
}

// meetsForeign reports whether a call's receiver may be an object of the JDK that can call back.
func (g *graph) meetsForeign(c *callee) bool {
	return c.owner.absent || c.owner.isInterface() && g.powers&makesProxies != 0
}
