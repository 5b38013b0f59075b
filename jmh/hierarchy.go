package jmh

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

const annotations = "org/openjdk/jmh/annotations/"

// classes are a JAR's, or the declarations of Java source in the same form, so that JMH's rules are written once.
type classes interface {
	// Class returns nil for one that is missing.
	Class(name string) (*classfile.Class, error)
	// Canonical returns a class's name in source, or "" for a local or anonymous class.
	Canonical(c *classfile.Class) string
	// Place says where a class is declared, or a member if it is named.
	Place(c *classfile.Class, member string) string
}

// A resolver applies JMH's rules. It keeps its first error, and goes on with what it has.
type resolver struct {
	classes
	// listed says that JMH has accepted these classes and that its list has the settings, so a missing class does no harm.
	listed bool
	err    error
}

// A member is a field or a method with the class that declares it.
type member struct {
	in *classfile.Class
	*classfile.Member
}

func (m member) method() Method {
	_, result := classfile.Split(m.Descriptor)
	return Method{classfile.Dotted(m.in.Name), m.Name, classfile.ParamNames(m.Descriptor), classfile.TypeName(result)}
}

func (r *resolver) fail(c *classfile.Class, member, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s: %s", r.Place(c, member), fmt.Sprintf(format, args...))
	}
}

func (r *resolver) class(name string) *classfile.Class {
	c, err := r.Class(name)
	setIf(r.err == nil, &r.err, err)
	return c
}

const deepestHierarchy = 1000

// lineage returns a class and its superclasses, as far as they are known.
func (r *resolver) lineage(c *classfile.Class) (lineage []*classfile.Class) {
	for ; c != nil; c = r.class(c.Super) {
		if len(lineage) == deepestHierarchy {
			r.fail(c, "", "%s inherits from itself", classfile.Dotted(c.Name))
			return lineage[:1]
		}
		lineage = append(lineage, c)
	}
	return lineage
}

// annotated returns the methods with any of the annotations, the subclass's first.
func annotated(lineage []*classfile.Class, names ...string) (found []member) {
	for _, c := range lineage {
		for i := range c.Methods {
			// javac copies annotations to bridges.
			m := &c.Methods[i]
			if !m.Flags.Has(classfile.Bridge) && slices.ContainsFunc(names, func(name string) bool { return m.Annotation(annotations+name) != nil }) {
				found = append(found, member{c, m})
			}
		}
	}
	return found
}

// override returns the method that a call of m runs, which need not repeat m's annotation.
func override(lineage []*classfile.Class, m member) member {
	params, _, _ := strings.Cut(m.Descriptor, ")")
	for _, c := range lineage {
		for i := range c.Methods {
			if o := &c.Methods[i]; o.Name == m.Name && !o.Flags.Has(classfile.Bridge) && strings.HasPrefix(o.Descriptor, params+")") {
				return member{c, o}
			}
		}
	}
	return m
}

// groups returns the benchmark methods by the name that they run under, each group sorted by name.
func groups(lineage []*classfile.Class) map[string][]member {
	found := map[string][]member{}
	methods := annotated(lineage, "Benchmark")
	slices.SortStableFunc(methods, func(a, b member) int { return strings.Compare(a.Name, b.Name) })
	for _, m := range methods {
		name := m.Name
		if group := m.Annotation(annotations + "Group"); group != nil {
			name = textOf(group, "value", "group")
		}
		found[name] = append(found[name], m)
	}
	return found
}

func textOf(a *classfile.Annotation, element, otherwise string) string {
	if values := texts(a, element); len(values) > 0 {
		return values[0]
	}
	return otherwise
}

// outline returns a benchmark with its methods, states and fixtures, and the @Param fields in the order that JMH meets them.
func (r *resolver) outline(lineage []*classfile.Class, name string, methods []member) (Benchmark, []member) {
	w := stateWalk{resolver: r, seen: map[string]bool{}}
	w.Group, w.Name, w.Class = r.Canonical(lineage[0]), name, classfile.Dotted(lineage[0].Name)
	w.States = []string{w.Class}
	for i, m := range methods {
		if i > 0 && methods[i-1].Name == m.Name {
			if !r.listed {
				r.fail(m.in, m.Name, "%s has two @Benchmark methods named %s", w.Class, m.Name)
			}
			continue
		}
		w.Grouped = w.Grouped || m.Annotation(annotations+"Group") != nil
		w.Methods = append(w.Methods, override(lineage, m).method())
		w.arguments(m)
		w.state(lineage[0])
	}
	return w.Benchmark, w.fields
}

// A stateWalk follows arguments to states, and their fixtures to further states.
type stateWalk struct {
	*resolver
	Benchmark
	fields []member
	seen   map[string]bool
}

func (w *stateWalk) arguments(m member) {
	for _, name := range classfile.ParamNames(m.Descriptor) {
		if strings.HasPrefix(name, "org.openjdk.jmh.infra.") {
			continue
		} else if !slices.Contains(w.States, name) {
			w.States = append(w.States, name)
		}
		if c := w.class(classfile.Slashed(name)); c != nil {
			w.state(c)
		} else if !w.listed {
			w.fail(m.in, m.Name, "%s takes the state %s, whose class is missing", m.Name, name)
		}
	}
}

func (w *stateWalk) state(c *classfile.Class) {
	if w.seen[c.Name] {
		return
	}
	w.seen[c.Name] = true
	lineage := w.lineage(c)
	w.checkWhole(lineage)
	for _, c := range lineage {
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Annotation(annotations+"Param") != nil {
				w.fields = append(w.fields, member{c, f})
			}
		}
	}
	for _, m := range annotated(lineage, "Setup", "TearDown") {
		for _, kind := range []string{"Setup", "TearDown"} {
			if a := m.Annotation(annotations + kind); a != nil {
				w.fixture(Fixture{override(lineage, m).method(), kind == "TearDown", textOf(a, "value", "Trial")})
			}
		}
		w.arguments(m)
	}
}

// fixture adds one, unless another state has inherited it too.
func (w *stateWalk) fixture(f Fixture) {
	if key := fmt.Sprint(f); !w.seen[key] {
		w.seen[key], w.Fixtures = true, append(w.Fixtures, f)
	}
}

// checkWhole refuses a missing superclass, which might hold benchmarks, settings or parameters.
func (r *resolver) checkWhole(lineage []*classfile.Class) {
	last := lineage[len(lineage)-1]
	if !r.listed && last.Super != "" && !strings.HasPrefix(last.Super, "java/") {
		r.fail(last, "", "%s extends %s, which is missing", classfile.Dotted(last.Name), classfile.Dotted(last.Super))
	}
}
