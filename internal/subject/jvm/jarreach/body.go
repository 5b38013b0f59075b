package jarreach

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// A variable numbers a value in a body: first the parameters, then the result, then the rest.
type variable int32

// none is null, or a primitive.
const none variable = -1

type kind uint8

// The kinds of site, and what each is on.
const (
	calls     kind = iota // *callee
	runs                  // *method, without arguments
	offers                // *method, which absent code may now call
	allocates             // *class
	mentions              // *class
	names                 // *class, in a literal or a string
	looksUp               // lookup
	empowers              // power
	obscures              // string: something that no analysis can follow
	leaves                // nothing: a call of absent code
	moves                 // *class, as a cast, or nothing. This and the rest matter to type flow alone.
	makes                 // *class: an array, or foreign
	gets                  // *field
	puts                  // *field
	loads                 // nothing
	stores                // nothing
	escapes               // nothing
	comesBack             // *class
)

// A site is something that a body does.
type site struct {
	kind   kind
	result variable
	args   []variable
	on     any
}

// A body is a method's code without its order.
type body struct {
	sites     []site
	variables int
	// edges are as the last graph numbered them. Without type flow they hold for all graphs.
	edges []int32
}

type builder struct {
	*program
	method *method
	file   *classfile.Class
	sites  []site
	// inputs has, for each variable that merges others, those others.
	inputs [][]variable
	// constants has the string, the *class or the noArguments of each variable that holds one.
	constants  map[variable]any
	reflective []reflectiveCall
	noted      map[any]bool
}

func (p *program) newBuilder(m *method) *builder {
	return &builder{program: p, method: m, inputs: make([][]variable, m.arity()+1), constants: map[variable]any{}, noted: map[any]bool{}}
}

func (p *program) bodyOf(m *method) *body {
	if m.body != nil {
		return m.body
	}
	// Following the stack costs time, and only type flow and reflection need it.
	b := p.translate(m, p.flows)
	if !p.flows && b.reflective != nil {
		b = p.translate(m, true)
	}
	return b.finish()
}

func (p *program) translate(m *method, exact bool) *builder {
	b := p.newBuilder(m)
	for _, version := range m.members {
		if b.file = version.file; version.Flags.Has(classfile.Native) {
			b.emit(obscures, "native code", none)
			b.emit(empowers, usesFields, none)
			b.returns(b.leave(m.result, b.parameters()...))
		} else if version.Code != nil && !exact {
			b.blur(version.Code)
		} else if version.Code != nil && !b.follow(version.Code) {
			return p.translate(m, false)
		}
	}
	return b
}

// finish resolves reflection, and adds the merges that some site needs.
func (b *builder) finish() *body {
	b.resolveReflection()
	var seen bits
	for i := 0; b.flows && i < len(b.sites); i++ {
		for _, v := range b.sites[i].args {
			if v != none && b.inputs[v] != nil && seen.add(int(v)) {
				b.emit(moves, nil, v, b.inputs[v]...)
			}
		}
	}
	if b.method.members == nil {
		b.madeUp.add(b.method.id)
	}
	b.method.body = &body{sites: slices.Clone(b.sites), variables: len(b.inputs)}
	return b.method.body
}

func (b *builder) fresh() variable {
	b.inputs = append(b.inputs, nil)
	return variable(len(b.inputs) - 1)
}

func (b *builder) parameters() (all []variable) {
	for i := range b.method.arity() {
		all = append(all, variable(i))
	}
	return all
}

func (b *builder) emit(k kind, on any, result variable, args ...variable) variable {
	if b.flows {
		b.sites = append(b.sites, site{k, result, slices.Clone(args), on})
	} else if k < moves {
		b.sites = append(b.sites, site{kind: k, on: on})
	}
	return result
}

func (b *builder) returns(v variable) { b.emit(moves, nil, variable(b.method.arity()), v) }

func (b *builder) foreignValue() variable { return b.emit(makes, b.foreign, b.fresh()) }

// leave calls absent code.
func (b *builder) leave(result string, args ...variable) variable {
	b.emit(leaves, nil, none)
	b.emit(escapes, nil, none, args...)
	return b.fromOutside(result)
}

func (b *builder) fromOutside(descriptor string) variable {
	if !isReference(descriptor) || !b.flows {
		return none
	}
	return b.emit(comesBack, b.typeOf(descriptor), b.fresh())
}

// mention notes that the code depends on what a class is.
func (b *builder) mention(c *class) *class {
	k := c
	for k.element != nil {
		k = k.element
	}
	if k != b.method.owner && !strings.HasPrefix(k.name, "java/") && !b.noted[k] {
		b.noted[k] = true
		b.emit(mentions, k, none)
	}
	return c
}

// initialise runs a class's static initialisers, but not those that ran before this method could.
func (b *builder) initialise(c *class) {
	if c.absent || c == b.method.owner {
		return
	}
	for _, m := range b.initialisers(b.class(c.name)) {
		if !b.noted[m] && !slices.Contains(b.class(b.method.owner.name).chain, m.owner) {
			b.noted[m] = true
			b.emit(runs, m, none)
		}
	}
}

func (b *builder) allocate(name string) variable {
	c := b.mention(b.class(name))
	if b.initialise(c); !c.isConcrete() {
		return b.foreignValue()
	}
	return b.emit(allocates, c, b.fresh())
}

func (b *builder) newArray(descriptor string, dimensions int) variable {
	c := b.mention(b.class(descriptor))
	array := b.emit(makes, c, b.fresh())
	if dimensions > 1 && c.element != nil {
		b.emit(stores, nil, none, array, b.newArray(c.element.name, dimensions-1))
	}
	return array
}

// access reads a field, or writes the value to it.
func (b *builder) access(op classfile.Op, ref classfile.Ref, value variable) variable {
	b.mention(b.class(ref.Class))
	f, reads := b.findField(ref), op == classfile.GetField || op == classfile.GetStatic
	if f != nil && op <= classfile.PutStatic {
		b.initialise(f.owner)
	}
	switch {
	case !isReference(ref.Descriptor):
		return none
	case f == nil && reads:
		return b.fromOutside(ref.Descriptor)
	case f == nil:
		return b.emit(escapes, nil, none, value)
	case reads:
		return b.emit(gets, f, b.fresh())
	}
	return b.emit(puts, f, none, value)
}

// call takes one argument for the receiver, if any, and one for each parameter.
func (b *builder) call(op classfile.Op, ref classfile.Ref, args ...variable) variable {
	c, result := b.callee(op, ref), none
	if b.mention(c.owner); isReference(c.result) {
		result = b.fresh()
	}
	for _, m := range c.resolved {
		if op == classfile.InvokeStatic && m != b.outside {
			b.initialise(m.owner)
		}
	}
	if slices.Contains(c.resolved, b.outside) {
		ref.Class = c.owner.base()
		if b.model(c, ref, result, args) {
			return result
		}
	}
	return b.emit(calls, c, result, args...)
}

// model adds what is known of a method of the JDK, and reports whether that is all it does.
func (b *builder) model(c *callee, ref classfile.Ref, result variable, args []variable) bool {
	if power := powersOf(ref); power != 0 {
		b.emit(empowers, power, none)
	}
	if isOpaque(ref.Class, ref.Name) {
		b.emit(obscures, classfile.Dotted(ref.Class)+"."+ref.Name, none)
	}
	params := args[len(args)-len(c.params):]
	b.noteReflection(ref, args, params, result)
	switch forwarded, forwards := forwarders[ref]; {
	case forwards:
		b.call(classfile.InvokeVirtual, forwarded, params...)
		b.emit(makes, b.foreign, result)
	case ref.Class == "java/lang/System" && ref.Name == "arraycopy" && len(args) == 5:
		b.emit(stores, nil, none, args[2], b.emit(loads, nil, b.fresh(), args[0]))
	case ref.Class == "java/util/Objects" && ref.Name == "requireNonNull" && len(args) > 0 && !strings.Contains(ref.Descriptor, "Supplier"):
		b.emit(moves, nil, result, args[0])
	default:
		// A new object that is given nothing has nothing to call. That does not hold for super().
		return ref.Name == constructor && takesValues(c.signature) && b.class(b.method.owner.name).base() != ref.Class &&
			(strings.HasPrefix(ref.Class, "java/lang/") || strings.HasPrefix(ref.Class, "java/util/"))
	}
	return true
}
