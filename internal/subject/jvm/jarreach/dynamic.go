package jarreach

import (
	"slices"
	"strings"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

type constantKey struct {
	file  *cf.Class
	index uint16
}

type thunkKey struct {
	op  cf.Op
	ref cf.Ref
}

// constant loads an entry of the pool.
func (b *builder) constant(index uint16) variable {
	k := b.file.Constant(index)
	switch k.Tag {
	case cf.Integer, cf.Float, cf.Long, cf.Double:
		return none
	case cf.Dynamic:
		b.bootstrap(index)
		return b.leave(k.Descriptor)
	}
	v := b.foreignValue()
	switch k.Tag {
	case cf.String:
		if b.constants[v] = k.Text; b.reflection && strings.Contains(k.Text, ".") && b.jar.Has(cf.Slashed(k.Text)) {
			b.emit(names, b.class(cf.Slashed(k.Text)), none)
		} else if k.Text == "java.class.path" {
			b.emit(obscures, "the property "+k.Text, none)
		}
	case cf.ClassRef:
		b.constants[v] = b.mention(b.class(k.Text))
		b.emit(names, b.class(k.Text), none)
	case cf.MethodHandle:
		b.emit(offers, b.thunk(k.Op, k.Ref), none)
	}
	return v
}

// bootstrap runs the method that links a dynamic call or constant, and the handles that it is given.
func (b *builder) bootstrap(index uint16) {
	if b.noted[constantKey{b.file, index}] {
		return
	}
	b.noted[constantKey{b.file, index}] = true
	dynamic := b.file.Constant(index)
	link := b.file.Bootstraps[dynamic.Bootstrap]
	for _, i := range append([]uint16{link.Handle}, link.Arguments...) {
		b.constant(i)
		if k := b.file.Constant(i); k.Tag == cf.MethodHandle {
			b.emit(runs, b.thunk(k.Op, k.Ref), none)
		}
	}
	// These read a static field, of the constant's own type or of the class that they are given.
	if k := b.file.Constant(link.Handle); k.Class == "java/lang/invoke/ConstantBootstraps" && (k.Name == "enumConstant" || k.Name == "getStaticFinal") {
		owner := strings.TrimSuffix(strings.TrimPrefix(dynamic.Descriptor, "L"), ";")
		if len(link.Arguments) > 0 {
			owner = b.file.Constant(link.Arguments[0]).Text
		}
		b.emit(escapes, nil, none, b.access(cf.GetStatic, cf.Ref{Class: owner, Name: dynamic.Name, Descriptor: dynamic.Descriptor}, none))
	}
}

func (b *builder) dynamicCall(index uint16, s *signature, args []variable) variable {
	if c := b.lambda(b.file, index); c != nil {
		for i, f := range c.fields {
			b.emit(puts, f, none, args[i])
		}
		b.initialise(c)
		return b.emit(allocates, c, b.fresh())
	}
	link := b.file.Bootstraps[b.file.Constant(index).Bootstrap]
	switch method, known := objectMethods[s.name]; b.file.Constant(link.Handle).Class {
	case "java/lang/invoke/StringConcatFactory":
		for i, param := range s.params {
			if c := b.typeOf(param); c != nil && !valueClasses[c.name] {
				b.callOn(param, objectMethods["toString"], args[i])
			}
		}
		return b.foreignValue()
	case "java/lang/runtime/ObjectMethods":
		for _, i := range link.Arguments {
			if k := b.file.Constant(i); known && k.Op == cf.GetField && isReference(k.Descriptor) {
				value := b.access(k.Op, k.Ref, none)
				b.callOn(k.Descriptor, method, slices.Repeat([]variable{value}, 1+len(b.signature(method.Name, method.Descriptor).params))...)
			}
		}
		return b.foreignValue()
	}
	b.bootstrap(index)
	if len(s.params) > 0 && isReference(s.params[0]) && s.name == "enumSwitch" {
		b.emit(names, b.mention(b.typeOf(s.params[0])), none)
	}
	return b.leave(s.result, args...)
}

// callOn calls a method of Object on a value of a known type.
func (b *builder) callOn(descriptor string, method cf.Ref, args ...variable) {
	if c := b.typeOf(descriptor); !c.absent && !c.isInterface() || valueClasses[c.name] {
		method.Class = c.name
	}
	b.call(cf.InvokeVirtual, method, args...)
}

// lambda returns the class that the JVM would make for a dynamic call, or nil if that is no lambda.
func (p *program) lambda(file *cf.Class, index uint16) *class {
	if c := p.lambdas[constantKey{file, index}]; c != nil {
		return c
	}
	k := file.Constant(index)
	link := file.Bootstraps[k.Bootstrap]
	if file.Constant(link.Handle).Class != "java/lang/invoke/LambdaMetafactory" || len(link.Arguments) < 3 {
		return nil
	}
	captured, made := cf.Split(k.Descriptor)
	erased, target := file.Constant(link.Arguments[0]), file.Constant(link.Arguments[1])
	if erased.Tag != cf.MethodType || target.Tag != cf.MethodHandle || made[0] != 'L' {
		return nil
	}
	c := p.newClass(file.Name + "$$Lambda")
	p.lambdas[constantKey{file, index}] = c
	c.parents, c.interfaces, c.methods = []*class{p.class(object)}, []*class{p.typeOf(made)}, map[*signature]*method{}
	for _, descriptor := range captured {
		c.fields = append(c.fields, &field{owner: c, descriptor: descriptor})
	}
	// After the first three come flags, marker interfaces and the descriptors of bridges.
	descriptors := []string{erased.Text}
	for i, argument := range link.Arguments[3:] {
		if extra := file.Constant(argument); extra.Tag == cf.ClassRef {
			c.interfaces = append(c.interfaces, p.class(extra.Text))
		} else if extra.Tag == cf.MethodType {
			descriptors = append(descriptors, extra.Text)
		} else if i == 0 && extra.Bits&1 != 0 {
			c.interfaces = append(c.interfaces, p.class("java/io/Serializable"))
		}
	}
	p.complete(c)
	for _, descriptor := range descriptors {
		m := p.newMethod(p.class(file.Name), p.signature(k.Name, descriptor), cf.Public)
		c.methods[m.signature], c.declared = m, append(c.declared, m)
		b := p.newBuilder(m)
		var args []variable
		for _, f := range c.fields {
			args = append(args, b.emit(gets, f, b.fresh()))
		}
		for i, param := range m.params {
			if args = append(args, variable(i+1)); !isReference(param) {
				args[len(args)-1] = b.foreignValue()
			}
		}
		b.returns(b.apply(target.Op, target.Ref, args))
		b.finish()
	}
	return c
}

// thunk returns a method that does what a method handle does, with arguments from absent code.
func (p *program) thunk(op cf.Op, ref cf.Ref) *method {
	m := p.thunks[thunkKey{op, ref}]
	if m == nil {
		m = p.newMethod(p.class(object), p.signature("", "()V"), cf.Static)
		p.thunks[thunkKey{op, ref}] = m
		b := p.newBuilder(m)
		args := slices.Repeat([]variable{b.fromOutside("L" + object + ";")}, 2+len(p.signature(ref.Name, ref.Descriptor).params))
		b.emit(escapes, nil, none, b.apply(op, ref, args))
		b.finish()
	}
	return m
}

// apply does what a method handle does, casting the arguments and boxing the result.
func (b *builder) apply(op cf.Op, ref cf.Ref, given []variable) variable {
	next := func(c *class) variable {
		if len(given) == 0 {
			return none
		}
		v := given[0]
		if given = given[1:]; c == nil {
			return none
		}
		return b.emit(moves, b.mention(c), b.fresh(), v)
	}
	if op <= cf.PutField {
		return b.access(op, ref, next(b.typeOf(ref.Descriptor)))
	}
	var args []variable
	if op == cf.New {
		args = append(args, b.allocate(ref.Class))
	} else if op != cf.InvokeStatic {
		args = append(args, next(b.class(ref.Class)))
	}
	for _, param := range b.signature(ref.Name, ref.Descriptor).params {
		args = append(args, next(b.typeOf(param)))
	}
	if op == cf.New {
		b.call(cf.InvokeSpecial, ref, args...)
		return args[0]
	} else if result := b.call(op, ref, args...); result != none {
		return result
	}
	return b.foreignValue()
}
