package jarreach

import "slices"

// A flow finds the classes that each variable, field and array type may hold. One object stands for all instances of a class.
type flow struct {
	g *graph
	// objects numbers the classes densely, which keeps the sets short.
	objects []*class
	numbers map[*class]int
	// escaped is what absent code holds, which includes all that is thrown.
	escaped   *node
	variables map[*method][]*node
	fields    map[*field]*node
	elements  map[*class]*node
	filters   map[*class]*filter
	calls     map[*site]*virtualCall
	exposed   map[*field]bool
	tables    map[*callee]*dispatchTable
	pending   []*node
}

type node struct {
	// fresh is the part of held that has not been passed on.
	held, fresh bits
	edges       []edge
	// watchers are told of each object once.
	watchers []func(bits)
}

type edge struct {
	to     *node
	filter *filter
}

// A filter passes the instances of a type.
type filter struct {
	class  *class
	passes bits
	tested int
	// escaped holds those of them that absent code has.
	escaped *node
}

func newFlow(g *graph) *flow {
	f := &flow{
		g: g, numbers: map[*class]int{}, escaped: &node{}, variables: map[*method][]*node{}, fields: map[*field]*node{}, elements: map[*class]*node{},
		filters: map[*class]*filter{}, calls: map[*site]*virtualCall{}, exposed: map[*field]bool{}, tables: map[*callee]*dispatchTable{},
	}
	f.add(f.escaped, g.foreign)
	f.watchEach(f.escaped, func(c *class) {
		if c.element != nil {
			f.share(nodeOf(f.elements, c), c.element)
		} else if c != g.foreign && !c.absent {
			g.escape(c)
		}
	})
	return f
}

func nodeOf[K comparable](nodes map[K]*node, key K) *node {
	if nodes[key] == nil {
		nodes[key] = &node{}
	}
	return nodes[key]
}

// variable returns nil for none.
func (f *flow) variable(m *method, v variable) *node {
	if v == none {
		return nil
	}
	nodes := f.variables[m]
	if nodes == nil {
		nodes = make([]*node, f.g.bodyOf(m).variables)
		f.variables[m] = nodes
	}
	if nodes[v] == nil {
		nodes[v] = &node{}
	}
	return nodes[v]
}

func (f *flow) add(n *node, c *class) {
	number, known := f.numbers[c]
	if !known {
		number = len(f.objects)
		f.numbers[c], f.objects = number, append(f.objects, c)
	}
	if n != nil {
		f.addWord(n, number>>6, 1<<(number&63))
	}
}

func (f *flow) addWord(n *node, i int, word uint64) {
	if word &^= n.held.word(i); word == 0 {
		return
	} else if n.fresh == nil {
		f.pending = append(f.pending, n)
	}
	n.held.or(i, word)
	n.fresh.or(i, word)
}

// connect lets the instances of a type, or all if it is nil, flow from one node to another.
func (f *flow) connect(from, to *node, only *class) {
	if from == nil || to == nil || from == to {
		return
	}
	e := edge{to: to}
	if only != nil && only.name != object {
		if f.filters[only] == nil {
			f.filters[only] = &filter{class: only}
		}
		e.filter = f.filters[only]
	}
	// Absent code feeds so many nodes that it pays to filter once for each type.
	if from == f.escaped && e.filter != nil {
		if e.filter.escaped == nil {
			e.filter.escaped = &node{}
			f.attach(from, edge{e.filter.escaped, e.filter})
		}
		from, e.filter = e.filter.escaped, nil
	}
	f.attach(from, e)
}

func (f *flow) attach(from *node, e edge) {
	from.edges = append(from.edges, e)
	f.send(from.held, e)
}

func (f *flow) send(objects bits, e edge) {
	for t := e.filter; t != nil && t.tested < min(len(f.objects), 64*len(objects)); t.tested++ {
		if f.g.fits(f.objects[t.tested], t.class) {
			t.passes.add(t.tested)
		}
	}
	// Going down, a set grows once.
	for i := len(objects) - 1; i >= 0; i-- {
		if word := objects[i]; word != 0 && e.filter != nil {
			f.addWord(e.to, i, word&e.filter.passes.word(i))
		} else if word != 0 {
			f.addWord(e.to, i, word)
		}
	}
}

func (f *flow) watch(n *node, watcher func(bits)) {
	if n == nil {
		return
	}
	n.watchers = append(n.watchers, watcher)
	old := slices.Clone(n.held)
	for i, word := range n.fresh {
		old[i] &^= word
	}
	watcher(old)
}

func (f *flow) watchEach(n *node, watcher func(*class)) {
	f.watch(n, func(objects bits) {
		for i := range objects.all() {
			watcher(f.objects[i])
		}
	})
}

// step passes on what one node has gained, and reports whether there was one.
func (f *flow) step() bool {
	if len(f.pending) == 0 {
		return false
	}
	n := f.pending[0]
	fresh, watchers := n.fresh, n.watchers
	f.pending, n.fresh = f.pending[1:], nil
	for _, e := range n.edges {
		f.send(fresh, e)
	}
	for _, watcher := range watchers {
		watcher(fresh)
	}
	return true
}

// share lets absent code read and write a place of some type.
func (f *flow) share(n *node, c *class) {
	f.connect(n, f.escaped, nil)
	f.connect(f.escaped, n, c)
}

func (f *flow) exposeFields(c *class) {
	for _, k := range c.chain {
		for _, field := range k.fields {
			if isReference(field.descriptor) && !f.exposed[field] {
				f.exposed[field] = true
				f.share(nodeOf(f.fields, field), f.g.typeOf(field.descriptor))
			}
		}
	}
}

// enter fills a method's parameters, but not its receiver, from a node.
func (f *flow) enter(m *method, from *node) {
	for i, param := range m.params {
		if c := f.g.typeOf(param); c != nil {
			f.connect(from, f.variable(m, variable(m.arity()-len(m.params)+i)), c)
		}
	}
}

func (f *flow) read(m *method) {
	for i := range m.body.sites {
		s := &m.body.sites[i]
		result, args := f.variable(m, s.result), make([]*node, len(s.args))
		for i, v := range s.args {
			args[i] = f.variable(m, v)
		}
		c, _ := s.on.(*class)
		switch s.kind {
		case calls:
			f.call(s, args, result)
		case allocates, makes:
			f.add(result, c)
		case escapes:
			result = f.escaped
			fallthrough
		case moves:
			for _, arg := range args {
				f.connect(arg, result, c)
			}
		case comesBack:
			f.connect(f.escaped, result, c)
		case gets:
			f.connect(nodeOf(f.fields, s.on.(*field)), result, nil)
		case puts:
			f.connect(args[0], nodeOf(f.fields, s.on.(*field)), nil)
		case loads:
			f.watchEach(args[0], func(array *class) { f.connect(f.elementsOf(array), result, nil) })
		case stores:
			f.watchEach(args[0], func(array *class) { f.connect(args[1], f.elementsOf(array), array.element) })
		}
	}
}

func (f *flow) elementsOf(array *class) *node {
	if array == f.g.foreign {
		return f.escaped
	} else if array.element == nil {
		return nil
	}
	return nodeOf(f.elements, array)
}
