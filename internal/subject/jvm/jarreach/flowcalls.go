package jarreach

import "slices"

// A virtualCall is a site of one, with the outcomes that its receivers have had.
type virtualCall struct {
	table *dispatchTable
	seen  bits
}

// A dispatchTable sorts a callee's receivers by outcome. All its sites share it, so each class is dispatched once.
type dispatchTable struct {
	outcomes []outcome
	// pages have, by an object's number, 1 more than the index of its outcome.
	pages []*[64]int32
	// numbers has the number for walks of each set of outcomes.
	numbers map[string]int32
}

type outcome struct {
	methods []*method
	// proxied says that the receiver is foreign, though its type is of the JAR.
	proxied bool
}

func (f *flow) call(s *site, args []*node, result *node) {
	c := s.on.(*callee)
	if !c.virtual {
		for _, m := range c.resolved {
			f.bind(c, m, args, result)
		}
		return
	} else if f.tables[c] == nil {
		f.tables[c] = &dispatchTable{numbers: map[string]int32{}}
	}
	call, receiver := &virtualCall{table: f.tables[c]}, args[0]
	if c.name == "clone" && c.inert {
		f.connect(receiver, result, nil)
	}
	// Each target gets only the receivers that lead to it.
	f.calls[s], args[0] = call, nil
	f.watch(receiver, func(objects bits) {
		for number := range objects.all() {
			if i := f.outcomeOf(c, call.table, number); call.seen.add(i) {
				for _, m := range call.table.outcomes[i].methods {
					f.g.reach(m)
					f.bind(c, m, args, result)
				}
			}
		}
	})
}

func (f *flow) outcomeOf(c *callee, t *dispatchTable, number int) int {
	page := number >> 6
	if page >= len(t.pages) {
		t.pages = append(t.pages, make([]*[64]int32, page+1-len(t.pages))...)
	}
	if t.pages[page] == nil {
		t.pages[page] = new([64]int32)
	}
	entry := &t.pages[page][number&63]
	if *entry == 0 {
		o := f.deliver(c, f.objects[number])
		i := slices.IndexFunc(t.outcomes, func(known outcome) bool { return known.proxied == o.proxied && slices.Equal(known.methods, o.methods) })
		if i < 0 {
			i, t.outcomes = len(t.outcomes), append(t.outcomes, o)
		}
		*entry = int32(i + 1)
	}
	return int(*entry - 1)
}

// deliver hands a receiver to the methods that a call leads to.
func (f *flow) deliver(c *callee, receiver *class) outcome {
	methods := f.g.dispatch(c, receiver)
	for _, m := range methods {
		if m != f.g.outside {
			f.add(f.variable(m, 0), receiver)
		} else if !c.inert && (c.owner.name != object || receiver.base() != object || c.name == "toString") {
			// Of Object's own methods, toString alone calls another.
			f.add(f.escaped, receiver)
		}
	}
	return outcome{methods, receiver == f.g.foreign && !c.owner.absent}
}

func (c *virtualCall) targets() (methods []*method, proxied bool) {
	for i := range c.seen.all() {
		if o := c.table.outcomes[i]; o.proxied {
			proxied = true
		} else {
			methods = append(methods, o.methods...)
		}
	}
	return methods, proxied
}

func (f *flow) bind(c *callee, m *method, args []*node, result *node) {
	switch {
	case m != f.g.outside:
		for i, arg := range args[:min(len(args), m.arity())] {
			if arg != nil {
				f.connect(arg, f.variable(m, variable(i)), nil)
			}
		}
		f.connect(f.variable(m, variable(m.arity())), result, nil)
	case !c.inert:
		for _, arg := range args {
			f.connect(arg, f.escaped, nil)
		}
		f.connect(f.escaped, result, f.g.typeOf(c.result))
	case c.name == "clone" && len(args) > 0:
		f.connect(args[0], result, nil)
	default:
		f.add(result, f.g.foreign)
	}
}
