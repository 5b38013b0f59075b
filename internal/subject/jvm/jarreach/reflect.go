package jarreach

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

const servicesFolder = "META-INF/services/"

// A sought is what a reflective call looks for.
type sought uint8

const (
	aClass sought = iota + 1
	aMethod
	aConstructor
	aPlainConstructor
	aField
	aService
	aResource
)

// A lookup is a reflective call. Its class is nil, and its name "", where no constant says which.
type lookup struct {
	sought
	class *class
	name  string
}

// noArguments is an array that is known to be empty.
type noArguments struct{}

type reflectiveCall struct {
	sought
	what                string
	class, name, result variable
}

var reflectiveMethods = func() map[[2]string]sought {
	all := map[[2]string]sought{}
	add := func(owner string, s sought, names string) {
		for name := range strings.FieldsSeq(names) {
			all[[2]string{owner, name}] = s
		}
	}
	const class, handles = "java/lang/Class", "java/lang/invoke/MethodHandles$Lookup"
	add(class, aClass, "forName")
	add(class, aMethod, "getMethod getDeclaredMethod getMethods getDeclaredMethods")
	add(class, aConstructor, "getConstructor getDeclaredConstructor getConstructors getDeclaredConstructors")
	add(class, aPlainConstructor, "newInstance")
	add(class, aField, "getField getDeclaredField getFields getDeclaredFields")
	add(class, aResource, "getResource getResourceAsStream")
	add("java/lang/Module", aResource, "getResourceAsStream")
	add("java/lang/ClassLoader", aClass, "loadClass findSystemClass")
	add("java/lang/ClassLoader", aResource, "getResource getResources getResourceAsStream getSystemResource getSystemResources getSystemResourceAsStream resources")
	add(handles, aClass, "findClass")
	add(handles, aMethod, "findStatic findVirtual findSpecial")
	add(handles, aConstructor, "findConstructor")
	add(handles, aField, "findStaticGetter findStaticSetter findStaticVarHandle ensureInitialized")
	add("java/util/ServiceLoader", aService, "load loadInstalled")
	return all
}()

// noteReflection keeps a reflective call until all that may flow into it is known.
func (b *builder) noteReflection(ref cf.Ref, args, params []variable, result variable) {
	s := reflectiveMethods[[2]string{ref.Class, ref.Name}]
	if b.reflection && takesClassName(ref) {
		b.emit(looksUp, lookup{sought: aPlainConstructor}, none)
	}
	if s == 0 || !b.reflection {
		return
	} else if s == aConstructor && len(params) == 1 && b.constants[params[0]] == (noArguments{}) {
		s = aPlainConstructor
	}
	call, types := reflectiveCall{s, cf.Dotted(ref.Class) + "." + ref.Name, none, none, result}, b.signature(ref.Name, ref.Descriptor).params
	if i := slices.Index(types, "Ljava/lang/String;"); i >= 0 {
		call.name = params[i]
	}
	if i := slices.Index(types, "Ljava/lang/Class;"); i >= 0 {
		call.class = params[i]
	} else if len(args) > len(params) {
		call.class = args[0]
	}
	b.reflective = append(b.reflective, call)
}

// valuesOf lists the constants that a variable may hold, and whether it can hold nothing else.
func valuesOf[T any](b *builder, v variable) (values []T, complete bool) {
	var seen bits
	complete = v != none
	for pending := []variable{v}; v != none && len(pending) > 0; pending = pending[1:] {
		if next := pending[0]; !seen.add(int(next)) {
			continue
		} else if value, ok := b.constants[next].(T); ok {
			values = append(values, value)
		} else {
			complete, pending = complete && b.inputs[next] != nil, append(pending, b.inputs[next]...)
		}
	}
	return values, complete
}

func (b *builder) resolveReflection() {
	// Classes come first, since the other calls use them.
	slices.SortStableFunc(b.reflective, func(x, y reflectiveCall) int { return int(x.sought) - int(y.sought) })
	for _, call := range b.reflective {
		names, named := valuesOf[string](b, call.name)
		classes, resolved := valuesOf[*class](b, call.class)
		switch call.sought {
		case aResource:
			// Classes can be read as data.
			if !named || slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".class") }) {
				b.emit(obscures, call.what, none)
			}
			continue
		case aClass:
			classes, resolved = b.findClasses(call, names, named), named
		}
		if !resolved {
			classes = append(classes, nil)
			b.emit(obscures, call.what, none)
		}
		if !named || call.sought != aMethod {
			names = []string{""}
		}
		for _, c := range classes {
			for _, name := range names {
				b.emit(looksUp, lookup{call.sought, c, name}, none)
				// The method that is looked up may be reflective itself, and a list of methods has those that never run.
				if c != nil && call.sought == aMethod && (name == "" || isOpaque(c.base(), name) || reflectiveMethods[[2]string{c.base(), name}] != 0) {
					b.emit(obscures, call.what, none)
				}
			}
		}
	}
}

func (b *builder) findClasses(call reflectiveCall, texts []string, complete bool) (classes []*class) {
	for _, text := range texts {
		c := b.mention(b.class(cf.Slashed(text)))
		b.emit(names, c, none)
		if classes = append(classes, c); complete && call.result != none {
			v := b.fresh()
			b.constants[v], b.inputs[call.result] = c, append(b.inputs[call.result], v)
		}
	}
	return classes
}

// find returns what a lookup finds in a class, as methods that absent code can call.
func (p *program) find(l lookup, c *class) (found []*method) {
	switch l.sought {
	case aClass:
		return p.initialisers(c)
	case aField:
		for _, k := range c.supers {
			found = append(found, p.initialisers(p.class(k.name))...)
		}
	case aService:
		for _, provider := range p.providers(c.name) {
			found = slices.Concat(found, p.find(lookup{sought: aPlainConstructor}, provider), p.find(lookup{sought: aMethod, name: "provider"}, provider))
		}
	case aConstructor, aPlainConstructor:
		for _, m := range c.declared {
			if m.name == constructor && c.isConcrete() && (l.sought == aConstructor || len(m.params) == 0) {
				found = append(found, p.thunk(cf.New, m.ref()))
			}
		}
	case aMethod:
		for _, k := range c.supers {
			for _, m := range k.declared {
				if strings.HasPrefix(m.name, "<") || m.name != cmp.Or(l.name, m.name) {
					continue
				} else if m.flags.Has(cf.Static) {
					found = append(found, p.thunk(cf.InvokeStatic, m.ref()))
				} else if m.members != nil {
					found = append(found, p.thunk(cf.InvokeVirtual, m.ref()))
				}
			}
		}
	}
	return found
}

func (p *program) providers(service string) (classes []*class) {
	text, err := p.jar.Read(servicesFolder + cf.Dotted(service))
	if !errors.Is(err, fs.ErrNotExist) {
		p.err = cmp.Or(p.err, err)
	}
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		if name := strings.TrimSpace(line); name != "" {
			classes = append(classes, p.class(cf.Slashed(name)))
		}
	}
	return classes
}
