package jarreach

import (
	"cmp"
	"context"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/jmh"
)

// Dependencies are all of a JAR that a run of one benchmark may use.
type Dependencies struct {
	// Methods are in rising order of Steps.
	Methods []Use
	// Classes are those that it uses or looks for, with their supertypes.
	Classes []string
	// Opaque, if set, names something that it uses and that may lead anywhere in the JAR.
	Opaque string
	// Problem, if set, says why its entry points are incomplete.
	Problem string
}

// A Use is a method that may run.
type Use struct {
	classfile.Ref
	// Steps is 1 for a method of the benchmark.
	Steps int
	// Around says that only fixtures, constructors or the JDK on its own get there.
	Around bool
}

// A Tracer finds the dependencies of a JAR's benchmarks. It is not safe for concurrent use.
type Tracer struct {
	p *program
	// services are those whose providers the JDK may load by itself.
	services []*class
}

// NewTracer returns a Tracer, which uses rta with reflection and a graph for each benchmark.
func NewTracer(jar *classfile.Jar) *Tracer {
	t := &Tracer{p: newProgram(jar, false, true)}
	for _, file := range jar.Files() {
		if name, ok := strings.CutPrefix(file, servicesFolder); ok && loadsService(name) {
			t.services = append(t.services, t.p.class(classfile.Slashed(name)))
		}
	}
	return t
}

// Trace returns what a benchmark depends on.
func (t *Tracer) Trace(ctx context.Context, b jmh.Benchmark) (*Dependencies, error) {
	g := t.p.newGraph()
	e := g.enter(b)
	for _, service := range t.services {
		g.reflect(lookup{sought: aService}, service)
	}
	if err := g.solve(ctx); err != nil {
		return nil, err
	}
	d := &Dependencies{Opaque: g.opaque, Problem: e.problem, Methods: make([]Use, 0, len(g.methods))}
	var seen bits
	steps := 0
	add := func(w *walk, around bool) {
		first := steps + 1
		for _, id := range w.order {
			if m := w.byID[id]; m.members != nil && seen.add(m.id) {
				steps = first + int(w.hits[m.id].depth)
				d.Methods = append(d.Methods, Use{m.ref(), steps, around})
			}
		}
	}
	add(g.walk(e.methods), false)
	add(g.walk(append(e.around, g.outside)), true)
	seen = nil
	for _, c := range g.mentioned {
		if c.supers == nil {
			g.complete(c)
		}
		for _, super := range c.supers {
			if seen.add(super.id) {
				d.Classes = append(d.Classes, super.name)
			}
		}
	}
	return d, cmp.Or(g.err, ctx.Err())
}
