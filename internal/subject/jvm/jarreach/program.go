package jarreach

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

const (
	object      = "java/lang/Object"
	constructor = "<init>"
)

// A program is what all graphs of a JAR share. It reads classes when they are first needed, and is not safe for concurrent use.
type program struct {
	jar *classfile.Jar
	// flows says that bodies must tell where their values go.
	flows, reflection bool
	// err is the first failure to read the JAR.
	err error

	classes    map[string]*class
	signatures map[[2]string]*signature
	callees    map[calleeKey]*callee
	lambdas    map[constantKey]*class
	thunks     map[thunkKey]*method
	// foreign stands for every object whose class the JAR lacks, and outside for all the code that it lacks.
	foreign *class
	outside *method

	found map[lookup][]*method

	classCount int
	byID       []*method
	madeUp     bits
	lastWalk   walk
}

// A class is a class, an array type or a lambda. The versions of a multi-release class are merged.
type class struct {
	id    int
	name  string
	flags classfile.Flags
	files []*classfile.Class
	// absent says that the JAR lacks it, and open that it has such a supertype of which nothing is known.
	absent, open bool
	// element is set for an array of references.
	element *class
	// parents are its superclasses, one a version, and interfaces those that it names.
	parents, interfaces []*class
	// chain is itself and its superclasses, nearest first. supers adds all interfaces, and is sorted by id.
	chain, supers []*class
	methods       map[*signature]*method
	declared      []*method
	fields        []*field

	receivers
	// links is nil until the class is first instantiated.
	links     []link
	callbacks []*method
}

type field struct {
	owner            *class
	name, descriptor string
}

// A signature is a method's name and descriptor.
type signature struct {
	name, descriptor string
	params           []string
	result           string
	// receivers serves calls through absent types, whose subtypes cannot be listed.
	receivers
}

// A method without members is made up: it stands for a lambda or a method handle.
type method struct {
	id    int
	owner *class
	*signature
	flags   classfile.Flags
	members []member
	body    *body
}

type member struct {
	file *classfile.Class
	*classfile.Member
}

func newProgram(jar *classfile.Jar, flows, reflection bool) *program {
	p := &program{
		jar: jar, flows: flows, reflection: reflection, classes: map[string]*class{}, signatures: map[[2]string]*signature{},
		callees: map[calleeKey]*callee{}, lambdas: map[constantKey]*class{}, thunks: map[thunkKey]*method{}, found: map[lookup][]*method{},
	}
	p.foreign = p.newClass("")
	p.outside = p.newMethod(p.foreign, p.signature("", "()V"), classfile.Static)
	return p
}

func (p *program) newClass(name string) *class {
	p.classCount++
	return &class{id: p.classCount - 1, name: name}
}

func (p *program) newMethod(owner *class, s *signature, flags classfile.Flags) *method {
	m := &method{id: len(p.byID), owner: owner, signature: s, flags: flags}
	p.byID = append(p.byID, m)
	return m
}

func (p *program) signature(name, descriptor string) *signature {
	s := p.signatures[[2]string{name, descriptor}]
	if s == nil {
		s = &signature{name: name, descriptor: descriptor}
		s.params, s.result = classfile.Split(descriptor)
		p.signatures[[2]string{name, descriptor}] = s
	}
	return s
}

// class returns a class with its supertypes. An array's name is its descriptor.
func (p *program) class(name string) *class {
	c := p.declare(name)
	if c.supers == nil {
		p.complete(c)
	}
	return c
}

// typeOf returns the class of a descriptor, or nil for a primitive.
func (p *program) typeOf(descriptor string) *class {
	if name, ok := strings.CutPrefix(descriptor, "L"); ok {
		return p.class(strings.TrimSuffix(name, ";"))
	} else if isReference(descriptor) {
		return p.class(descriptor)
	}
	return nil
}

func isReference(descriptor string) bool { return len(descriptor) > 1 }

func (p *program) declare(name string) *class {
	if c := p.classes[name]; c != nil {
		return c
	}
	c := p.newClass(name)
	p.classes[name] = c
	const mostDimensions = 255
	if c.isArray() && len(name)-len(strings.TrimLeft(name, "[")) <= mostDimensions {
		c.element = p.typeOf(name[1:])
	}
	// The JVM takes java.* from the JDK, whatever a JAR holds.
	if !strings.HasPrefix(name, "java/") {
		files, err := p.jar.Versions(name)
		p.err = cmp.Or(p.err, err)
		c.files = slices.DeleteFunc(files, func(f *classfile.Class) bool { return f.Name != name })
	}
	if c.absent = len(c.files) == 0; c.absent {
		for _, super := range strings.Fields(knownTypes[name].supers) {
			c.interfaces = append(c.interfaces, p.declare(super))
		}
		return c
	}
	c.flags, c.methods = c.files[0].Flags, make(map[*signature]*method, len(c.files[0].Methods))
	for _, file := range c.files {
		p.merge(c, file)
	}
	return c
}

func (p *program) merge(c *class, file *classfile.Class) {
	if parent := p.declare(cmp.Or(file.Super, object)); !slices.Contains(c.parents, parent) {
		c.parents = append(c.parents, parent)
	}
	for _, name := range file.Interfaces {
		c.interfaces = append(c.interfaces, p.declare(name))
	}
	for _, f := range file.Fields {
		if file == c.files[0] || c.field(f.Name, f.Descriptor) == nil {
			c.fields = append(c.fields, &field{c, f.Name, f.Descriptor})
		}
	}
	for i := range file.Methods {
		declared := &file.Methods[i]
		s := p.signature(declared.Name, declared.Descriptor)
		m := c.methods[s]
		if m == nil {
			m = p.newMethod(c, s, declared.Flags)
			c.methods[s], c.declared = m, append(c.declared, m)
		}
		if m.members = append(m.members, member{file, declared}); !declared.Flags.Has(classfile.Abstract) {
			m.flags &^= classfile.Abstract
		}
	}
}

// complete lists a class's supertypes. It visits each once, so a cycle does no harm.
func (p *program) complete(c *class) {
	var seen bits
	extend := func(list, more []*class) []*class {
		for _, k := range more {
			if seen.add(k.id) {
				list = append(list, k)
			}
		}
		return list
	}
	c.chain = extend(nil, []*class{c})
	for i := 0; i < len(c.chain); i++ {
		c.chain = extend(c.chain, c.chain[i].parents)
	}
	c.supers = extend(slices.Clone(c.chain), []*class{p.declare(object)})
	for i := 0; i < len(c.supers); i++ {
		super := c.supers[i]
		c.supers = extend(extend(c.supers, super.interfaces), super.parents)
		_, known := knownTypes[super.name]
		c.open = c.open || super.absent && !known
	}
	slices.SortFunc(c.supers, func(a, b *class) int { return a.id - b.id })
}

func (c *class) isArray() bool     { return strings.HasPrefix(c.name, "[") }
func (c *class) isInterface() bool { return c.flags.Has(classfile.Interface) }
func (c *class) isConcrete() bool {
	return !c.absent && !c.flags.Has(classfile.Interface|classfile.Abstract)
}

func (c *class) extends(super *class) bool {
	_, found := slices.BinarySearchFunc(c.supers, super.id, func(k *class, id int) int { return k.id - id })
	return found
}

// fits reports whether an instance of c may be one of target.
func (p *program) fits(c, target *class) bool {
	switch {
	case target.name == object:
		return true
	case c == p.foreign:
		// A proxy or an annotation implements an interface of the JAR.
		return target.absent || target.isInterface()
	case c.isArray() && target.isArray():
		return c == target || c.element != nil && target.element != nil && p.fits(c.element, target.element)
	case c.isArray():
		return target.name == "java/io/Serializable" || target.name == "java/lang/Cloneable"
	}
	return c.extends(target) || c.open && target.absent && !target.isArray() && !valueClasses[target.name]
}

// base is the nearest superclass that the JAR lacks.
func (c *class) base() string {
	if i := slices.IndexFunc(c.chain, func(k *class) bool { return k.absent }); i >= 0 {
		return c.chain[i].name
	}
	return object
}

func (c *class) field(name, descriptor string) *field {
	for _, f := range c.fields {
		if f.name == name && f.descriptor == descriptor {
			return f
		}
	}
	return nil
}

// findField resolves a field as the JVM does: the class, its interfaces, then its superclass. It is nil if absent code declares it.
func (p *program) findField(ref classfile.Ref) *field {
	for _, k := range p.class(ref.Class).chain {
		if f := k.field(ref.Name, ref.Descriptor); f != nil {
			return f
		}
		for _, named := range k.interfaces {
			var nearest *field
			for _, super := range p.class(named.name).supers {
				if f := super.field(ref.Name, ref.Descriptor); f != nil && (nearest == nil || p.class(super.name).extends(nearest.owner)) {
					nearest = f
				}
			}
			if nearest != nil {
				return nearest
			}
		}
	}
	return nil
}

func (m *method) ref() classfile.Ref {
	return classfile.Ref{Class: m.owner.name, Name: m.name, Descriptor: m.descriptor}
}

func (m *method) String() string { return classfile.Dotted(m.owner.name) + "." + m.name }

// arity counts the receiver too.
func (m *method) arity() int {
	if m.flags.Has(classfile.Static) {
		return len(m.params)
	}
	return len(m.params) + 1
}
