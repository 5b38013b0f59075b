package jarreach

import (
	"fmt"
	"slices"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/jmh"
)

const annotations = "org/openjdk/jmh/annotations/"

// An entrance is how JMH gets into a benchmark.
type entrance struct {
	*graph
	// injected holds the objects that JMH makes and passes as arguments.
	injected *node
	made     []*class
	// methods are the benchmark's own, and around all else that JMH calls.
	methods, around []*method
	// problem names a method or a state that the JAR lacks.
	problem string
}

// enter adds a benchmark's entry points.
func (g *graph) enter(b jmh.Benchmark) *entrance {
	e := &entrance{graph: g, injected: &node{}}
	own := g.class(cf.Slashed(b.Class))
	for _, name := range append([]string{b.Class}, b.States...) {
		e.make(g.class(cf.Slashed(name)))
	}
	if len(b.Methods) == 0 {
		e.problem = "no method of it is known"
	}
	for _, m := range b.Methods {
		e.methods = append(e.methods, e.invoke(own, e.declared(m))...)
	}
	for _, fixture := range b.Fixtures {
		m := e.declared(fixture.Method)
		for _, state := range e.made {
			if m != nil && state.extends(m.owner) {
				e.around = append(e.around, e.invoke(state, m)...)
			}
		}
	}
	return e
}

func (e *entrance) declared(wanted jmh.Method) *method {
	for _, m := range e.class(cf.Slashed(wanted.Class)).declared {
		if m.name == wanted.Name && !m.flags.Has(cf.Bridge) && slices.Equal(cf.ParamNames(m.descriptor), wanted.Params) {
			return m
		}
	}
	e.problem = fmt.Sprintf("the JAR lacks the method %s.%s", wanted.Class, wanted.Name)
	return nil
}

// invoke calls a method on an object that JMH made, whose class may override it.
func (e *entrance) invoke(receiver *class, m *method) []*method {
	if m == nil {
		return nil
	}
	targets := []*method{m}
	if m.overridable() {
		targets = slices.DeleteFunc(e.program.lookUp(receiver, m.signature, &callee{}), func(m *method) bool { return m == e.outside })
	}
	for _, param := range m.params {
		if c := e.typeOf(param); c != nil && !c.absent && m.name != constructor {
			e.make(c)
		}
	}
	for _, m := range targets {
		if e.reach(m); e.flow == nil {
			continue
		} else if !m.flags.Has(cf.Static) {
			e.flow.add(e.flow.variable(m, 0), receiver)
		}
		if m.name == constructor {
			e.flow.enter(m, e.flow.escaped)
		} else {
			e.flow.enter(m, e.injected)
		}
	}
	return targets
}

// make instantiates a state, or one of JMH's own arguments such as Blackhole.
func (e *entrance) make(c *class) {
	if c.absent {
		e.problem = "the JAR lacks the class " + cf.Dotted(c.name)
		return
	} else if slices.Contains(e.made, c) {
		return
	}
	e.made = append(e.made, c)
	if e.allocate(c); e.flow != nil {
		e.flow.add(e.injected, c)
	}
	e.run(e.initialisers(c)...)
	counts := slices.ContainsFunc(c.chain, func(k *class) bool { return !k.absent && k.files[0].Annotation(annotations+"AuxCounters") != nil })
	for _, k := range c.chain {
		for _, m := range k.declared {
			if m.name == constructor && k == c && (len(m.params) == 0 || IsHarness(c.name)) || counts && m.overridable() && m.flags.Has(cf.Public) && len(m.params) == 0 {
				e.around = append(e.around, e.invoke(c, m)...)
			}
		}
		for _, file := range k.files {
			for _, f := range file.Fields {
				if f.Annotation(annotations+"Param") != nil && isReference(f.Descriptor) {
					e.setParameter(k.field(f.Name, f.Descriptor))
				}
			}
		}
	}
}

func (e *entrance) run(methods ...*method) {
	e.reach(methods...)
	e.around = append(e.around, methods...)
}

// setParameter fills a @Param field. JMH gets an enum's constant from valueOf.
func (e *entrance) setParameter(f *field) {
	c := e.typeOf(f.descriptor)
	if c.flags.Has(cf.Enum) {
		e.run(e.thunk(cf.InvokeStatic, cf.Ref{Class: c.name, Name: "valueOf", Descriptor: "(Ljava/lang/String;)" + f.descriptor}))
	}
	if e.flow != nil {
		e.flow.connect(e.flow.escaped, nodeOf(e.flow.fields, f), c)
	}
}
