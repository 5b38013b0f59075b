package jarreach

import (
	"path"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

type calleeKey struct {
	owner *class
	*signature
	op classfile.Op
}

// A callee is a method as a call names it.
type callee struct {
	calleeKey
	id      int
	virtual bool
	// resolved is what the name resolves to. Those are the targets, unless the call is virtual.
	resolved []*method
	// inert says that the absent code which it may lead to neither calls back nor keeps its arguments.
	inert bool
	// invokes says that it calls what reflection has looked up.
	invokes bool
	// links are its targets, for each class that any graph has instantiated.
	links []link
}

// A link says where a virtual call leads for instances of a class. Graphs share
// links, so that one graph for each benchmark costs little more than scanning them.
type link struct {
	callee, class int32
	method        *method
}

// receivers are the virtual calls and the instantiated classes that may meet.
type receivers struct {
	calls     []*callee
	instances []*class
}

func (p *program) callee(op classfile.Op, ref classfile.Ref) *callee {
	key := calleeKey{p.class(ref.Class), p.signature(ref.Name, ref.Descriptor), op}
	if c := p.callees[key]; c != nil {
		return c
	}
	c := &callee{calleeKey: key, id: len(p.callees), inert: isInert(key.owner.base(), key.signature), invokes: invokes(ref)}
	p.callees[key], c.resolved = c, p.lookUp(key.owner, key.signature, nil)
	private := len(c.resolved) == 1 && c.resolved[0].flags.Has(classfile.Private)
	c.virtual = (op == classfile.InvokeVirtual || op == classfile.InvokeInterface) && !private && !valueClasses[ref.Class] && !key.owner.isArray()
	if c.virtual {
		meeting := &key.owner.receivers
		if key.owner.absent {
			meeting = &key.receivers
		}
		meeting.calls = append(meeting.calls, c)
		for _, k := range meeting.instances {
			p.link(c, k)
		}
	}
	return c
}

// instantiate links a class to all virtual calls, now and to come.
func (p *program) instantiate(c *class) {
	if c.links != nil {
		return
	}
	c.links = []link{}
	meet := func(meeting *receivers) {
		meeting.instances = append(meeting.instances, c)
		for _, call := range meeting.calls {
			p.link(call, c)
		}
	}
	for _, super := range c.supers {
		if !super.absent {
			meet(&super.receivers)
		}
	}
	for _, s := range overriding(c) {
		meet(&s.receivers)
		for _, m := range p.lookUp(c, s, &callee{}) {
			// Those two wait until the graph serialises.
			if m != p.outside && m.name != "readExternal" && m.name != "writeExternal" {
				c.callbacks = append(c.callbacks, m)
			}
		}
	}
}

func (p *program) link(call *callee, c *class) {
	for _, m := range p.dispatch(call, c) {
		l := link{int32(call.id), int32(c.id), m}
		call.links, c.links = append(call.links, l), append(c.links, l)
	}
}

// dispatch returns the targets of a virtual call on an instance of c.
func (p *program) dispatch(call *callee, c *class) []*method {
	if !p.fits(c, call.owner) {
		return nil
	} else if c == p.foreign || c.isArray() {
		return []*method{p.outside}
	}
	// Only a class with a superclass from the JDK can descend from another of its classes.
	if call.owner.absent && call.op == classfile.InvokeVirtual && call.owner.name != object && c.base() == object {
		return nil
	}
	return p.lookUp(c, call.signature, call)
}

// lookUp finds a method from a class upwards: for a virtual call, or with nil by its name alone.
// There are several if the versions of a class differ, or if an absent superclass may have it.
func (p *program) lookUp(c *class, s *signature, virtual *callee) (found []*method) {
	forked := false
	for _, k := range c.chain {
		m := k.methods[s]
		if k.absent && k.name != object {
			found = append(found, p.outside)
		} else if m != nil && (virtual == nil || m.overridable()) {
			if !m.flags.Has(classfile.Abstract) {
				found = append(found, m)
			}
			if !forked && m.inAllVersions() && !virtual.hiddenFrom(k) {
				return found
			}
		}
		forked = forked || len(k.parents) > 1
	}
	var defaults []*method
	for _, k := range c.supers {
		if m := k.methods[s]; m != nil && k.isInterface() && m.overridable() {
			defaults = append(defaults, m)
		}
	}
	for _, m := range defaults {
		overrides := func(other *method) bool {
			return other != m && other.inAllVersions() && p.class(other.owner.name).extends(m.owner)
		}
		if !m.flags.Has(classfile.Abstract) && !slices.ContainsFunc(defaults, overrides) {
			found = append(found, m)
		}
	}
	if len(found) == 0 {
		return []*method{p.outside}
	}
	return found
}

// hiddenFrom reports whether the call names a method that is private to another package, which c's may thus not override.
func (call *callee) hiddenFrom(c *class) bool {
	return call != nil && slices.ContainsFunc(call.resolved, func(m *method) bool {
		return m.members != nil && !m.flags.Has(classfile.Public|classfile.Protected) && path.Dir(m.owner.name) != path.Dir(c.name)
	})
}

func (m *method) overridable() bool {
	return !m.flags.Has(classfile.Private|classfile.Static) && m.name != constructor
}

func (m *method) inAllVersions() bool { return len(m.members) >= len(m.owner.files) }

// overriding lists the methods of a class that absent code may know of, and so call.
func overriding(c *class) (signatures []*signature) {
	var names []string
	for _, k := range c.supers {
		if k.absent {
			names = append(names, strings.Fields(knownTypes[k.name].methods)...)
		}
	}
	seen := map[*signature]bool{}
	for _, k := range c.supers {
		for _, m := range k.declared {
			if m.overridable() && m.flags.Has(classfile.Public|classfile.Protected) && (c.open || slices.Contains(names, m.name)) && !seen[m.signature] {
				seen[m.signature], signatures = true, append(signatures, m.signature)
			}
		}
	}
	return signatures
}

// initialisers lists the static initialisers that the first use of a class runs.
func (p *program) initialisers(c *class) (found []*method) {
	hasDefault := func(m *method) bool { return !m.flags.Has(classfile.Abstract | classfile.Static) }
	clinit := p.signature("<clinit>", "()V")
	for _, k := range c.supers {
		if m := k.methods[clinit]; m != nil && (k == c || !c.isInterface() && (!k.isInterface() || slices.ContainsFunc(k.declared, hasDefault))) {
			found = append(found, m)
		}
	}
	return found
}

// enumValues returns the values method of an enum, or of a constant's own class, or nil.
func (p *program) enumValues(c *class) *method {
	for _, k := range c.chain {
		if k.flags.Has(classfile.Enum) {
			if m := k.methods[p.signature("values", "()[L"+k.name+";")]; m != nil {
				return m
			}
		}
	}
	return nil
}
