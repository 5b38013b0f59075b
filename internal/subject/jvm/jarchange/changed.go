package jarchange

import (
	"context"
	"slices"

	"github.com/tare-bench/tare/internal/coverage/reach"
	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/plan"
)

// Changed returns a test of whether a unit is affected: its method changed, or its class's declaration, a field,
// a constructor, a fixture or the static initialiser did. The unit may come from the coverage of either JAR.
// A line without a method is looked up by its file and number.
func Changed(ctx context.Context, base, head *cf.Jar) (func(plan.Unit) bool, error) {
	d, err := compare(ctx, base, head)
	if err != nil {
		return nil, err
	}
	units := map[plan.Unit]bool{}
	for _, name := range d.classes {
		whole := d.shapes[name] != ""
		d.eachMethod(name, func(_ *cf.Class, m *cf.Member, differs bool) { whole = whole || differs && prepares(m) })
		d.eachMethod(name, func(c *cf.Class, m *cf.Member, differs bool) {
			if !whole && !differs {
				return
			}
			units[reach.Method(cf.Ref{Class: name, Name: m.Name, Descriptor: m.Descriptor})] = true
			for i := 0; m.Code != nil && i < len(m.Code.Lines); i++ {
				units[plan.Unit{File: c.SourceFile, Line: m.Code.Lines[i].Number}] = true
			}
		})
	}
	return func(u plan.Unit) bool {
		if u.Name == "" {
			return units[plan.Unit{File: u.File, Line: u.Line}]
		}
		return units[plan.Unit{Group: u.Group, Name: u.Name, Signature: u.Signature}]
	}, nil
}

func (d *diff) eachMethod(name string, visit func(c *cf.Class, m *cf.Member, differs bool)) {
	for side := range d.jars {
		for _, c := range d.versions(side, name) {
			for i := range c.Methods {
				m := &c.Methods[i]
				visit(c, m, d.methods[side][cf.Ref{Class: c.Name, Name: m.Name, Descriptor: m.Descriptor}] != "")
			}
		}
	}
}

// prepares reports whether a method makes the state that the others of its class work on.
func prepares(m *cf.Member) bool {
	return m.Name == "<init>" || m.Name == "<clinit>" || slices.ContainsFunc(m.Annotations, func(a cf.Annotation) bool {
		return a.Type == "org/openjdk/jmh/annotations/Setup" || a.Type == "org/openjdk/jmh/annotations/TearDown"
	})
}
