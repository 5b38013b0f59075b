package classfile

import "strings"

const deepestNesting = 200

// An Annotation holds the elements that were written out, and no defaults.
type Annotation struct {
	// Type is a class's name.
	Type string
	// Visible says that reflection can see it.
	Visible  bool
	Elements []Element
}

// An Element is a named value of an annotation.
type Element struct {
	Name string
	Value
}

// A Value is one of: a number, of a Kind among BCDFIJSZ; a string, s; an enum's
// constant, e; a class, c; an annotation, @; or an array, [.
type Value struct {
	Kind byte
	// Int is a whole number, or a float's bits.
	Int int64
	// Text is the string, the constant's name, or the class's descriptor. Enum is the descriptor of the constant's type.
	Text, Enum string
	Annotation *Annotation
	Items      []Value
}

// Annotation returns the annotation of a type, or nil.
func (a *Attributes) Annotation(name string) *Annotation {
	for i := range a.Annotations {
		if a.Annotations[i].Type == name {
			return &a.Annotations[i]
		}
	}
	return nil
}

// Get returns an element's value. It may be called on nil.
func (a *Annotation) Get(name string) (Value, bool) {
	for i := 0; a != nil && i < len(a.Elements); i++ {
		if a.Elements[i].Name == name {
			return a.Elements[i].Value, true
		}
	}
	return Value{}, false
}

// annotations reads a list of them, in the attribute of the given name.
func (p *parser) annotations(attribute string) []Annotation {
	return list(p, 4, func() Annotation { return p.annotation(strings.HasPrefix(attribute, "RuntimeVisible"), 0) })
}

func (p *parser) annotation(visible bool, depth int) Annotation {
	a := Annotation{Type: strings.TrimSuffix(strings.TrimPrefix(p.text(UTF8), "L"), ";"), Visible: visible}
	a.Elements = list(p, 5, func() Element { return Element{p.text(UTF8), p.value(visible, depth+1)} })
	return a
}

func (p *parser) value(visible bool, depth int) Value {
	if depth > deepestNesting {
		fail("an annotation is nested more than %d deep", deepestNesting)
	}
	v := Value{Kind: p.u1()}
	switch v.Kind {
	case 'B', 'C', 'I', 'S', 'Z':
		v.Int = int64(int32(p.expect(p.u2(), Integer).Bits))
	case 'J', 'F', 'D':
		v.Int = int64(p.expect(p.u2(), Long, Float, Double).Bits)
	case 's', 'c':
		v.Text = p.text(UTF8)
	case 'e':
		v.Enum, v.Text = p.text(UTF8), p.text(UTF8)
	case '@':
		v.Annotation = new(p.annotation(visible, depth))
	case '[':
		v.Items = list(p, 3, func() Value { return p.value(visible, depth+1) })
	default:
		fail("an annotation has a value of the unknown kind %q", v.Kind)
	}
	return v
}
