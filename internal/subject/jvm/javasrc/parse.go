package javasrc

import (
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

type file struct {
	// pkg is slashed, and ends in a slash unless it is empty.
	pkg     string
	imports []imported
	classes []*class
}

type imported struct {
	name                     []string
	static, wildcard, module bool
}

// A declaration is what a class, a field and a method have in common.
type declaration struct {
	place
	name        string
	flags       classfile.Flags
	annotations []annotation
}

type annotation struct {
	place
	name     []string
	elements []element
}

// An element has one value, or those of an array.
type element struct {
	name   string
	values [][]token
}

// A typeName is a type as written, without its arguments.
type typeName struct {
	place
	name       []string
	dimensions int
}

// typeVariables has each one's first bound.
type typeVariables map[string]typeName

type class struct {
	declaration
	file              *file
	outer             *class
	binary, canonical string
	variables         typeVariables
	// super is nil for an interface, and for a class without "extends".
	super      *typeName
	interfaces []typeName
	fields     []*field
	methods    []method
	// supertypes are those in the sources, once linked is set.
	supertypes []*class
	linked     bool
	stub       *classfile.Class
}

type field struct {
	declaration
	in          *class
	typ         typeName
	initialiser []token
	// value is set once it is known.
	value *constant
}

type method struct {
	declaration
	variables typeVariables
	params    []typeName
	result    typeName
}

type parser struct {
	cursor
	*file
}

func parse(path, source string) *file {
	p := &parser{cursor{path: path, tokens: tokenize(path, source)}, &file{}}
	if p.modifiers(); p.accept("package") {
		p.pkg = strings.Join(p.dotted(), "/") + "/"
		p.expect(";")
	} else {
		p.i = 0
	}
	for p.at(";") || p.at("import") {
		if p.accept("import") {
			in := imported{static: p.accept("static"), module: p.peek(1).kind == word && p.accept("module")}
			in.name, in.wildcard = p.dotted(), p.accept(".", "*")
			p.imports = append(p.imports, in)
		}
		p.expect(";")
	}
	// A compact source file has fields and methods outside any class. They go to one that nothing can name.
	for top := (&class{}); !p.done(); {
		p.member(top)
	}
	return p.file
}

var modifierFlags = map[string]classfile.Flags{
	"public": classfile.Public, "protected": classfile.Protected, "private": classfile.Private, "static": classfile.Static, "final": classfile.Final,
	"abstract": classfile.Abstract, "native": 0, "synchronized": 0, "transient": 0, "volatile": 0, "strictfp": 0, "default": 0,
}

func (p *parser) modifiers() (d declaration) {
	for {
		if flag, ok := modifierFlags[p.peek(0).text]; ok {
			d.flags |= flag
			p.i++
		} else if p.at("@") && p.peek(1).text != "interface" {
			d.annotations = append(d.annotations, p.annotation())
		} else if !p.accept("non", "-", "sealed") && (p.peek(1).text == "." || !p.accept("sealed")) {
			d.place = p.here()
			return d
		}
	}
}

func (p *parser) annotation() annotation {
	p.expect("@")
	a := annotation{place: p.here(), name: p.dotted()}
	if !p.accept("(") {
		return a
	}
	p.list(")", func() {
		e := element{name: "value"}
		if p.peek(1).text == "=" && p.peek(2).text != "=" && p.peek(0).kind == word {
			e.name = p.word()
			p.i++
		}
		value := func() { e.values = append(e.values, p.expression()) }
		if !p.accept("{") {
			value()
		} else if !p.accept(",", "}") {
			p.list("}", value)
		}
		a.elements = append(a.elements, e)
	})
	return a
}

// list reads items with commas between them, and the closing token.
func (p *parser) list(closing string, item func()) {
	for !p.accept(closing) {
		if item(); !p.at(closing) {
			p.expect(",")
		}
	}
}

func (p *parser) typeName() typeName {
	t := typeName{place: p.here()}
	for more := true; more; more = p.peek(1).text != "." && p.accept(".") {
		p.modifiers()
		t.name = append(t.name, p.word())
		p.typeArguments()
	}
	t.dimensions = p.dimensions()
	return t
}

func (p *parser) dimensions() (n int) {
	for ; ; n++ {
		for p.at("@") {
			p.annotation()
		}
		if !p.accept("[", "]") && !p.accept(".", ".", ".") {
			return n
		}
	}
}

// typeNames reads those that follow a keyword, if it comes next.
func (p *parser) typeNames(keyword, separator string) (types []typeName) {
	for more := p.accept(keyword); more; more = p.accept(separator) {
		types = append(types, p.typeName())
	}
	return types
}

func (p *parser) typeVariables() typeVariables {
	if !p.accept("<") {
		return nil
	}
	variables := typeVariables{}
	p.list(">", func() {
		p.modifiers()
		name, object := p.word(), typeName{p.here(), []string{"java", "lang", "Object"}, 0}
		variables[name] = append(p.typeNames("extends", "&"), object)[0]
	})
	return variables
}

func (p *parser) member(in *class) {
	d := p.modifiers()
	if in.flags.Has(classfile.Interface) {
		d.flags |= classfile.Public
	}
	switch {
	case p.accept(";"):
	case p.at("{"):
		p.skip()
	case p.accept("@", "interface"), p.accept("interface"):
		d.flags |= classfile.Interface
		p.class(in, d)
	case p.accept("enum"):
		d.flags |= classfile.Enum
		p.class(in, d)
	case p.accept("class"), p.peek(1).kind == word && p.accept("record"):
		p.class(in, d)
	default:
		p.fieldOrMethod(in, d)
	}
}

func (p *parser) fieldOrMethod(in *class, d declaration) {
	variables, typ := p.typeVariables(), p.typeName()
	// A constructor has no name after what was read as its type.
	if p.at("(") || p.at("{") {
		p.restOfMethod()
		return
	}
	if d.name = p.word(); p.accept("(") {
		m := method{declaration: d, variables: variables, result: typ}
		p.list(")", func() {
			t, name := p.typeName(), p.word()
			if t.dimensions += p.dimensions(); name != "this" {
				m.params = append(m.params, t)
			}
		})
		m.result.dimensions += p.dimensions()
		in.methods = append(in.methods, m)
		p.restOfMethod()
		return
	}
	for {
		f := &field{declaration: d, in: in, typ: typ}
		if f.typ.dimensions += p.dimensions(); p.accept("=") {
			f.initialiser = p.expression()
		}
		if in.fields = append(in.fields, f); !p.accept(",") {
			p.expect(";")
			return
		}
		d.name = p.word()
	}
}

func (p *parser) restOfMethod() {
	if p.at("(") {
		p.skip()
	}
	if p.typeNames("throws", ","); p.accept("default") {
		p.expression()
	}
	if p.at("{") {
		p.skip()
	} else {
		p.expect(";")
	}
}

func (p *parser) class(outer *class, d declaration) {
	defer p.enter()()
	d.name = p.word()
	c := &class{declaration: d, file: p.file, binary: p.pkg + d.name, canonical: classfile.Dotted(p.pkg) + d.name, variables: p.typeVariables()}
	if outer.file != nil {
		c.outer, c.binary, c.canonical = outer, outer.binary+"$"+d.name, outer.canonical+"."+d.name
	}
	if len(c.binary) > 0xFFFF {
		d.fail("a class's name is too long")
	}
	p.classes = append(p.classes, c)
	// A record's components cannot bear on a benchmark.
	if p.at("(") {
		p.skip()
	}
	if c.interfaces = p.typeNames("extends", ","); c.interfaces != nil && !d.flags.Has(classfile.Interface) {
		c.super, c.interfaces = &c.interfaces[0], nil
	}
	c.interfaces = append(c.interfaces, p.typeNames("implements", ",")...)
	p.typeNames("permits", ",")
	p.expect("{")
	for d.flags.Has(classfile.Enum) && !p.at(";") && !p.at("}") {
		if !p.accept(",") {
			p.enumConstant(c)
		}
	}
	for !p.accept("}") {
		if p.done() {
			d.fail("the class %s is not closed", d.name)
		}
		p.member(c)
	}
}

func (p *parser) enumConstant(in *class) {
	d := p.modifiers()
	d.name, d.flags = p.word(), classfile.Enum|classfile.Public
	in.fields = append(in.fields, &field{declaration: d, in: in})
	for p.at("(") || p.at("{") {
		p.skip()
	}
}
