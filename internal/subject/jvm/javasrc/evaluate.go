package javasrc

import (
	"strings"
	"unicode/utf8"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// operators has a longer one before its prefix.
var operators = []struct {
	text       string
	precedence int
}{
	{">>>", 8}, {">>", 8}, {"<<", 8}, {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7}, {">=", 7},
	{"|", 3}, {"^", 4}, {"&", 5}, {"<", 7}, {">", 7}, {"+", 9}, {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10},
}

// An evaluator computes a constant expression.
type evaluator struct {
	cursor
	scope
}

func (s scope) evaluate(path string, tokens []token, depth int) constant {
	e := evaluator{cursor{path: path, tokens: tokens, depth: depth}, s}
	value := e.conditional()
	if !e.done() {
		e.missing("the end of a constant expression")
	}
	return value
}

func (e *evaluator) conditional() constant {
	defer e.enter()()
	condition := e.binary(1)
	if !e.accept("?") {
		return condition
	}
	chosen := e.conditional()
	e.expect(":")
	other := e.conditional()
	if condition.whole == 0 {
		chosen, other = other, chosen
	}
	if chosen.kind == other.kind {
		return chosen
	} else if chosen.is("sZ") || other.is("sZ") {
		e.here().fail("the two values of a ?: differ in type")
	}
	// A narrow type is kept if the other value is an int that fits it.
	for _, pair := range [][2]constant{{chosen, other}, {other, chosen}} {
		if narrow, wide := pair[0], pair[1]; narrow.is("BSC") && wide.kind == 'I' && wide.as(narrow.kind).whole == wide.whole {
			return chosen.as(narrow.kind)
		}
	}
	return chosen.as(promoted(chosen, other))
}

func (e *evaluator) binary(lowest int) constant {
	left := e.unary()
	for {
		start, op, precedence := e.i, "", 0
		for _, o := range operators {
			if e.accept(strings.Split(o.text, "")...) {
				op, precedence = o.text, o.precedence
				break
			}
		}
		if precedence < lowest {
			e.i = start
			return left
		}
		var ok bool
		if left, ok = operate(op, left, e.binary(precedence+1)); !ok {
			e.here().fail("the result of %s is not a constant", op)
		}
	}
}

func (e *evaluator) unary() constant {
	defer e.enter()()
	at, t := e.here(), e.peek(0)
	switch {
	case e.accept("+"), e.accept("-"), e.accept("~"), e.accept("!"):
		op, other := "*", integer(-1)
		switch t.text {
		case "+":
			other = integer(1)
		case "~":
			op = "^"
		case "!":
			op, other = "^", boolean(true)
		}
		value, ok := operate(op, e.unary(), other)
		if !ok {
			at.fail("the result of %s is not a constant", t.text)
		}
		return value
	case e.accept("(", "String", ")"), e.accept("(", "java", ".", "lang", ".", "String", ")"):
		return e.unary()
	case e.accept("("):
		if letter := primitives[e.peek(0).text]; letter != "" {
			e.i++
			e.expect(")")
			return e.unary().as(letter[0])
		}
		value := e.conditional()
		e.expect(")")
		return value
	case e.accept("true"), e.accept("false"):
		return boolean(t.text == "true")
	case t.kind == word:
		return e.named(at, e.dotted())
	case t.kind == symbol, t.kind == end:
		e.missing("a constant")
	}
	e.i++
	return literal(at, t)
}

func literal(at place, t token) constant {
	switch t.kind {
	case text:
		return constant{kind: 's', text: unquote(at, t.text)}
	case char:
		r, _ := utf8.DecodeRuneInString(unquote(at, t.text))
		return constant{kind: 'C', whole: int64(r)}
	}
	value, err := parseNumber(t.text)
	if err != nil {
		at.fail("%.40q is not a number", t.text)
	}
	return value
}

func (e *evaluator) named(at place, name []string) constant {
	last := name[len(name)-1]
	for _, owner := range e.owners(name) {
		if f := e.memberField(e.classes[owner], last); f != nil {
			return e.valueOf(at, f)
		} else if value, ok := libraryConstants[owner+"."+last]; ok {
			return value
		} else if owner == "?" {
			break
		}
	}
	at.fail("the constant %s is not in the sources", strings.Join(name, "."))
	return constant{}
}

// owners returns the classes in which Java looks for a field, in order. "?" is one that surely has it, and whose source is missing.
func (s scope) owners(name []string) (owners []string) {
	if len(name) > 1 {
		return []string{s.typeOf(name[:len(name)-1])}
	}
	for c := s.in; c != nil; c = c.outer {
		owners = append(owners, c.binary)
	}
	var onDemand []string
	for _, in := range s.file.imports {
		if last := len(in.name) - 1; in.static && in.wildcard {
			onDemand = append(onDemand, s.qualified(in.name))
		} else if in.static && in.name[last] == name[0] {
			owner := s.qualified(in.name[:last])
			if owners = append(owners, owner); s.classes[owner] == nil {
				owners = append(owners, "?")
			}
		}
	}
	return append(owners, onDemand...)
}

func (e *evaluator) valueOf(at place, f *field) constant {
	if f.value != nil {
		return *f.value
	} else if f.initialiser == nil || !f.flags.Has(classfile.Final) && !f.in.flags.Has(classfile.Interface) {
		at.fail("%s is not a constant", f.name)
	} else if e.depth > deepestNesting-10 {
		f.fail("the constant %s depends on itself, or on too long a chain of others", f.name)
	}
	value := e.inside(f.in).evaluate(f.path, f.initialiser, e.depth)
	if letter := primitives[f.typ.name[0]]; letter != "" {
		value = value.as(letter[0])
	}
	f.value = &value
	return value
}
