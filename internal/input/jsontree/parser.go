package jsontree

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/tare-bench/tare/internal/input/limit"
	"github.com/tare-bench/tare/internal/input/textin"
)

// The bytes that the parts of a tree take, for limit.Memory.
const (
	valueSize = 40
	keySize   = 16
	listSize  = 80
	// numberSize is for a number in a packed list, and the copy that a reader makes of it.
	numberSize = 16
)

// A Parser reads values from a text. After an error the text stands at the
// fault, and the value holds what came before it.
type Parser struct {
	in    *textin.Scanner
	tally *limit.Tally
	err   error
	// size is the memory that the value being read has taken so far.
	size int
	// The lists being read keep their parts here until their sizes are known.
	keys    []string
	items   []Value
	numbers []float64
	// known spares the memory of keys and other strings that recur.
	known map[string]string
}

// NewParser reads from in. It refuses a value that does not fit in the memory
// that the tally has left, but adds nothing to it: a tree is soon dropped.
func NewParser(in *textin.Scanner, tally *limit.Tally) *Parser {
	return &Parser{in: in, tally: tally, known: map[string]string{}}
}

// within reports whether n of a kind are within the limit, and otherwise ends the parsing.
func (p *Parser) within(kind limit.Kind, n int) bool {
	if n <= p.tally.Left(kind) {
		return true
	}
	p.err = p.tally.Refuse(kind)
	return false
}

// spend counts memory. The parts of unfinished lists count twice more, since their stacks grow by copying.
func (p *Parser) spend(bytes int) bool {
	p.size += bytes
	return p.within(limit.Memory, p.size+2*valueSize*len(p.items)+numberSize*len(p.numbers))
}

// Value reads one value.
func (p *Parser) Value() (Value, error) {
	p.err = nil
	p.size = 0
	v := p.value(0)
	return v, p.err
}

// Each reads the array at which the text stands, and hands over its items one
// by one, so that it need not fit in memory. The last may be incomplete.
func (p *Parser) Each(use func(item Value, complete bool) error) error {
	p.err = nil
	for more := p.open(']'); more; more = p.separator(']') {
		p.size = 0
		item := p.value(1)
		if err := cmp.Or(use(item, p.err == nil), p.err); err != nil {
			return err
		}
	}
	return p.err
}

// next skips white space, and returns the byte after it, or 0.
func (p *Parser) next() byte {
	for text := p.in.Peek(1); len(text) > 0; text = p.in.Peek(1) {
		for i, c := range text {
			if c != ' ' && c != '\n' && c != '\t' && c != '\r' {
				p.in.Skip(i)
				return c
			}
		}
		p.in.Skip(len(text))
	}
	return 0
}

func (p *Parser) fail(expected string) {
	if p.err != nil {
		return
	}
	if found := bytes.TrimSpace(p.in.PeekLine(24)); len(found) > 0 {
		p.err = fmt.Errorf("expected %s, but found %q", expected, found)
	} else {
		p.err = errors.New("the JSON breaks off before its end; was the run interrupted?")
	}
}

// open passes a list's opening bracket, and reports whether anything is in it.
func (p *Parser) open(end byte) bool {
	p.next()
	if p.in.Skip(1); p.next() != end {
		return true
	}
	p.in.Skip(1)
	return false
}

// separator reports whether a list goes on.
func (p *Parser) separator(end byte) bool {
	if p.err != nil {
		return false
	}
	c := p.next()
	if c != ',' && c != end {
		p.fail("a comma or " + string(end))
		return false
	}
	p.in.Skip(1)
	return c == ','
}

func (p *Parser) value(depth int) Value {
	switch c := p.next(); {
	case c == '"':
		return Value{Kind: String, text: p.text()}
	case c != '{' && c != '[':
		return p.word()
	case !p.within(limit.Nesting, depth+1) || !p.spend(listSize):
		return Value{}
	case c == '{':
		return p.object(depth + 1)
	}
	return p.array(depth + 1)
}

func (p *Parser) object(depth int) Value {
	l := &list{line: p.in.Line()}
	keys, items := len(p.keys), len(p.items)
	for more := p.open('}'); more; more = p.separator('}') {
		if p.next() != '"' {
			p.fail("a key in quotes")
			break
		}
		key := p.text()
		if p.err != nil || p.next() != ':' {
			p.fail("a colon")
			break
		}
		p.in.Skip(1)
		item := p.value(depth)
		p.keys, p.items = append(p.keys, key), append(p.items, item)
		p.within(limit.Keys, len(p.keys)-keys)
		p.spend(keySize + valueSize)
	}
	l.keys, l.items = pop(&p.keys, keys), pop(&p.items, items)
	return Value{Kind: Object, list: l}
}

func pop[T any](stack *[]T, from int) []T {
	top := slices.Clone((*stack)[from:])
	*stack = (*stack)[:from]
	return top
}

func (p *Parser) array(depth int) Value {
	v := Value{Kind: Array, list: &list{}}
	numbers, items := len(p.numbers), len(p.items)
	for more := p.open(']'); more; more = p.separator(']') {
		item := p.value(depth)
		var width uint8
		if item.Kind == Number {
			width = 1
		} else if item.width == 1 && item.Len() == 2 {
			width = 2
		}
		if v.width != 0 && v.width != width {
			// Each packed item becomes a value on the stack, and a pair a list too.
			count := (len(p.numbers) - numbers) / int(v.width)
			if !p.spend(count * (3*valueSize + listSize*int(v.width-1))) {
				break
			}
			v.numbers = pop(&p.numbers, numbers)
			p.items = slices.AppendSeq(p.items, v.Items())
			v.numbers, v.width = nil, 0
		}
		switch {
		case width == 0 || len(p.items) > items:
			p.items = append(p.items, item)
			p.spend(valueSize)
		case width == 1:
			v.width, p.numbers = 1, append(p.numbers, item.number)
			p.spend(numberSize)
		default:
			v.width, p.numbers = 2, append(p.numbers, item.numbers...)
			p.spend(-listSize) // the pair's own list is dropped
		}
	}
	if v.width > 0 {
		v.numbers = pop(&p.numbers, numbers)
	} else {
		v.items = pop(&p.items, items)
	}
	return v
}

func inWord(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '.' || c == '-' || c == '+'
}

// word reads a number or a literal.
func (p *Parser) word() Value {
	const longest = 512 // the largest float has 309 digits
	text := p.in.Peek(longest)
	n := 0
	for n < min(len(text), longest) && inWord(text[n]) {
		n++
	}
	var v Value
	switch string(text[:n]) {
	case "null":
	case "true":
		v = Value{Kind: Bool, number: 1}
	case "false":
		v = Value{Kind: Bool}
	case "-nan", "-NaN": // as C prints it
		v = Value{Kind: Number, number: math.NaN()}
	default:
		number, err := strconv.ParseFloat(string(text[:n]), 64)
		if err != nil {
			if n == len(text) {
				p.in.Skip(n) // the text ends within it
			}
			p.fail("a value")
			return Value{}
		}
		v = Value{Kind: Number, number: number}
	}
	p.in.Skip(n)
	return v
}

func (p *Parser) text() string {
	text := p.in.Peek(1)
	end := 1
	for ; ; end++ {
		if end >= len(text) {
			if !p.within(limit.String, end-1) {
				return ""
			}
			const quotesAndEscape = 3
			if text = p.in.Peek(min(2*end, p.tally.Left(limit.String)+quotesAndEscape)); end >= len(text) {
				p.in.Skip(len(text))
				p.fail("")
				return ""
			}
		}
		if c := text[end]; c == '"' {
			break
		} else if c == '\n' {
			p.fail("a closing quote on this line")
			return ""
		} else if c == '\\' {
			end++
		}
	}
	raw := text[1:end]
	if !p.within(limit.String, len(raw)) {
		return ""
	}
	p.in.Skip(end + 1)
	if s, ok := p.known[string(raw)]; ok {
		return s
	}
	p.spend(len(raw))
	if bytes.IndexByte(raw, '\\') >= 0 {
		return unescape(text[:end+1])
	}
	s := string(raw)
	p.remember(s)
	return s
}

func (p *Parser) remember(s string) {
	const mostKnown = 1024 // many times the keys that any harness has
	if len(p.known) == mostKnown {
		clear(p.known)
	}
	p.known[s] = s
}

// unescape leaves a string as it stands if its backslashes are no escapes, as
// in a Windows path from a harness that escapes nothing.
func unescape(quoted []byte) (s string) {
	if json.Unmarshal(quoted, &s) != nil {
		return string(quoted[1 : len(quoted)-1])
	}
	return s
}
