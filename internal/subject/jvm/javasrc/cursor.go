package javasrc

import (
	"fmt"
	"strings"
)

const deepestNesting = 500

// A failure is what reading panics with, so that each step needs no check of its own.
type failure struct{ error }

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}

type place struct {
	path string
	line int
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.path, p.line) }

func (p place) fail(format string, args ...any) {
	panic(failure{fmt.Errorf("%s: %s", p, fmt.Sprintf(format, args...))})
}

// A cursor walks over tokens. Past them it finds the end, again and again.
type cursor struct {
	path   string
	tokens []token
	i      int
	depth  int
}

func (c *cursor) peek(ahead int) token {
	if c.i+ahead < len(c.tokens) {
		return c.tokens[c.i+ahead]
	}
	return token{line: c.tokens[len(c.tokens)-1].line}
}

func (c *cursor) here() place { return place{c.path, c.peek(0).line} }

func (c *cursor) at(text string) bool { return c.peek(0).text == text }

func (c *cursor) done() bool { return c.peek(0).kind == end }

// accept passes these tokens if all of them come next.
func (c *cursor) accept(texts ...string) bool {
	for i, text := range texts {
		if c.peek(i).text != text {
			return false
		}
	}
	c.i += len(texts)
	return true
}

func (c *cursor) missing(what string) {
	if c.done() {
		c.here().fail("expected %s, but found nothing more", what)
	}
	c.here().fail("expected %s, but found %.40q", what, c.peek(0).text)
}

func (c *cursor) expect(text string) {
	if !c.accept(text) {
		c.missing(`"` + text + `"`)
	}
}

func (c *cursor) word() string {
	if c.peek(0).kind != word {
		c.missing("a name")
	}
	c.i++
	return c.peek(-1).text
}

func (c *cursor) dotted() []string {
	name := []string{c.word()}
	for c.peek(1).kind == word && c.accept(".") {
		name = append(name, c.word())
	}
	return name
}

// enter is for a defer, and bounds the stack.
func (c *cursor) enter() (leave func()) {
	if c.depth++; c.depth > deepestNesting {
		c.here().fail("the nesting is more than %d deep", deepestNesting)
	}
	return func() { c.depth-- }
}

// skip passes a token, or a bracket with all that it holds.
func (c *cursor) skip() {
	var open []token
	for first := true; first || len(open) > 0; c.i, first = c.i+1, false {
		switch t := c.peek(0); t.text {
		case "(", "[", "{":
			open = append(open, t)
		case ")", "]", "}", "":
			if first {
				c.missing("more of the declaration")
			}
			last := open[len(open)-1]
			if open = open[:len(open)-1]; !strings.Contains("() [] {} ", last.text+t.text+" ") {
				place{c.path, last.line}.fail("a %q is not closed", last.text)
			}
		}
	}
}

// typeArguments passes a list in angle brackets. It stays put if the "<" is an operator.
func (c *cursor) typeArguments() bool {
	start := c.i
	for depth := 0; c.at("<") || depth > 0; {
		switch t := c.peek(0); {
		case t.text == "<" && depth < deepestNesting:
			depth++
		case t.text == ">":
			if depth--; depth == 0 {
				c.i++
				return true
			}
		case t.text == "@":
			c.i++
			if c.dotted(); c.at("(") {
				c.skip()
			}
			continue
		case t.kind != word && (t.kind != symbol || !strings.Contains(".,?[]&", t.text)):
			c.i = start
			return false
		}
		c.i++
	}
	return false
}

// expression passes over one, and returns its tokens.
func (c *cursor) expression() []token {
	start := c.i
	for !c.at(",") && !c.at(";") && !c.at(")") && !c.at("}") {
		if !c.typeArguments() {
			c.skip()
		}
	}
	if c.i == start {
		c.missing("a value")
	}
	return c.tokens[start:c.i]
}
