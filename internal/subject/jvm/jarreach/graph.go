package jarreach

import (
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// A graph is what some entry points reach. Without flow, a virtual call may meet any class that is instantiated.
type graph struct {
	*program
	flow *flow

	// methods are the reached ones, of which the first done have been read.
	methods []*method
	done    int
	called  []*callee
	// callbacks are the methods that absent code may call, and reflected those that were looked up.
	callbacks, reflected []*method
	// instances are the instantiated classes, escaped those that absent code may hold, and literals those that constants name.
	instances, escaped, literals []*class
	// mentioned are the classes whose shape matters.
	mentioned []*class
	// vague are the lookups whose class is unknown.
	vague  []lookup
	powers power
	// opaque names the first thing that could not be followed.
	opaque string

	is struct{ reached, offered, reflected, instance, literal, mentioned, called bits }
	// edges are those of each method, and targets those of each call, once the graph is complete.
	edges, targets [][]int32
}

func (p *program) newGraph() *graph {
	g := &graph{program: p}
	if p.flows {
		g.flow = newFlow(g)
	}
	return g
}

// instantiateAll turns the graph into that of the class hierarchy.
func (g *graph) instantiateAll() {
	for _, name := range g.jar.Names() {
		c := g.class(name)
		if c.isConcrete() {
			g.allocate(c)
		}
		for _, file := range c.files {
			for i := range file.Constants() {
				if file.Bootstraps == nil || file.Constant(uint16(i)).Tag != classfile.DynamicCall {
					continue
				} else if lambda := g.lambda(file, uint16(i)); lambda != nil {
					g.allocate(lambda)
				}
			}
		}
	}
}

func (g *graph) solve(ctx context.Context) error {
	for steps := 0; g.err == nil; steps++ {
		if steps%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		} else if g.done < len(g.methods) {
			g.done++
			g.read(g.methods[g.done-1])
		} else if g.flow == nil || !g.flow.step() {
			break
		}
	}
	return g.err
}

func (g *graph) reach(methods ...*method) {
	for _, m := range methods {
		if m != g.outside && g.is.reached.add(m.id) {
			g.methods = append(g.methods, m)
		}
	}
}

func (g *graph) read(m *method) {
	g.mention(m.owner)
	sites := g.bodyOf(m).sites
	for i := range sites {
		switch s := &sites[i]; s.kind {
		case calls:
			g.call(s.on.(*callee))
		case runs:
			g.reach(s.on.(*method))
		case offers:
			g.offer(s.on.(*method))
		case allocates:
			g.allocate(s.on.(*class))
		case mentions:
			g.mention(s.on.(*class))
		case names:
			g.name(s.on.(*class))
		case looksUp:
			g.lookUp(s.on.(lookup))
		case empowers:
			g.empower(s.on.(power))
		case obscures:
			// JMH reflects on itself and on the JDK alone.
			if g.opaque == "" && !IsHarness(m.owner.name) {
				if g.opaque = s.on.(string); m.members != nil {
					g.opaque += " in " + m.String()
				}
			}
		}
	}
	if g.flow != nil {
		g.flow.read(m)
	}
}

func (g *graph) call(c *callee) {
	if !g.is.called.add(c.id) {
		return
	}
	if g.called = append(g.called, c); !c.virtual {
		g.reach(c.resolved...)
	} else if g.flow == nil {
		for _, l := range c.links {
			if g.is.instance.has(int(l.class)) {
				g.reach(l.method)
			}
		}
	}
}

func (g *graph) mention(c *class) {
	if g.is.mentioned.add(c.id) {
		g.mentioned = append(g.mentioned, c)
	}
}

func (g *graph) allocate(c *class) {
	if !g.is.instance.add(c.id) {
		return
	}
	g.instantiate(c)
	g.mention(c)
	g.instances = append(g.instances, c)
	for _, l := range g.vague {
		if l.name != "" {
			g.reflect(l, c)
		}
	}
	if g.flow != nil {
		return
	}
	for _, l := range c.links {
		if g.is.called.has(int(l.callee)) {
			g.reach(l.method)
		}
	}
	g.escape(c)
}

// escape hands an instance to absent code. It is called once for a class.
func (g *graph) escape(c *class) {
	g.escaped = append(g.escaped, c)
	g.callBack(c, c.callbacks...)
	g.offerValues(c)
	g.expose(c, g.powers)
}

func (g *graph) callBack(receiver *class, methods ...*method) {
	for _, m := range methods {
		if g.offer(m); g.flow != nil {
			g.flow.add(g.flow.variable(m, 0), receiver)
		}
	}
}

func (g *graph) offer(m *method) {
	if g.is.offered.add(m.id) {
		g.callbacks = append(g.callbacks, m)
		if g.reach(m); g.flow != nil {
			g.flow.enter(m, g.flow.escaped)
			g.flow.connect(g.flow.variable(m, variable(m.arity())), g.flow.escaped, nil)
		}
	}
}

// offerValues is for EnumSet, EnumMap and valueOf, which ask an enum for its constants by reflection.
func (g *graph) offerValues(c *class) {
	if m := g.enumValues(c); m != nil {
		g.offer(g.thunk(classfile.InvokeStatic, m.ref()))
	}
}

func (g *graph) empower(p power) {
	if gained := p &^ g.powers; gained != 0 {
		g.powers |= gained
		for _, c := range g.escaped {
			g.expose(c, gained)
		}
		for _, c := range g.literals {
			g.expose(c, gained&^serialises)
		}
	}
}

// expose lets absent code use its powers on a class.
func (g *graph) expose(c *class, p power) {
	if p&usesFields != 0 && g.flow != nil {
		g.flow.exposeFields(c)
	}
	// A proxy can run an interface's default methods, though no class of the JAR implements it.
	for i := 0; p&runsDefaults != 0 && c.isInterface() && i < len(c.supers); i++ {
		for _, m := range c.supers[i].declared {
			if m.overridable() && !m.flags.Has(classfile.Abstract) {
				g.callBack(g.foreign, m)
			}
		}
	}
	for i := 0; p&serialises != 0 && i < len(c.supers); i++ {
		for _, m := range c.supers[i].declared {
			if serialHooks[m.name] && !m.flags.Has(classfile.Static|classfile.Abstract) {
				g.callBack(c, m)
			}
		}
	}
}

func (g *graph) name(c *class) {
	if g.is.literal.add(c.id) {
		g.literals = append(g.literals, c)
		g.offerValues(c)
		g.expose(c, g.powers&^serialises)
		for _, l := range g.vague {
			g.reflect(l, c)
		}
	}
}

// lookUp tries a lookup of an unknown class on all that constants name, and one of a named method on all instances too.
func (g *graph) lookUp(l lookup) {
	if l.class != nil {
		g.reflect(l, l.class)
		return
	} else if l.sought == aMethod && l.name == "" || slices.Contains(g.vague, l) {
		return
	}
	g.vague = append(g.vague, l)
	for _, c := range g.literals {
		g.reflect(l, c)
	}
	for i := 0; l.name != "" && i < len(g.instances); i++ {
		g.reflect(l, g.instances[i])
	}
}

func (g *graph) reflect(l lookup, c *class) {
	l.class = c
	found, known := g.found[l]
	if !known {
		found = g.find(l, c)
		g.found[l] = found
	}
	for _, m := range found {
		if g.offer(m); m.members == nil && g.is.reflected.add(m.id) {
			g.reflected = append(g.reflected, m)
		}
	}
}
