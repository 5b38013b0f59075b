package jsontree

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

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
	in  *textin.Scanner
	err error
	// tally is the input's. limits is its state when the document began, since Each's user may count meanwhile.
	tally  *limit.Tally
	limits limit.Tally
	// size is the memory that the value being read has taken so far.
	size int
	// The lists being read keep their parts here until their sizes are known.
	keys    []string
	items   []Value
	numbers []float64
	// known spares the memory of keys and other strings that recur.
	known [1024]string
}

// NewParser reads from in. It refuses a value that does not fit in the memory
// that the tally has left, but adds nothing to it: a tree is soon dropped.
func NewParser(in *textin.Scanner, tally *limit.Tally) *Parser { return &Parser{in: in, tally: tally} }

func (p *Parser) begin() { p.err, p.limits, p.size = nil, *p.tally, 0 }

// within reports whether n of a kind are within the limit, and otherwise ends the parsing.
func (p *Parser) within(kind limit.Kind, n int) bool {
	if n <= p.limits.Left(kind) {
		return true
	}
	p.err = p.limits.Refuse(kind)
	return false
}

// spend counts memory. The parts of unfinished lists count twice more, since their stacks grow by copying.
func (p *Parser) spend(bytes int) bool {
	p.size += bytes
	return p.within(limit.Memory, p.size+2*valueSize*len(p.items)+numberSize*len(p.numbers))
}

// Value reads one value.
func (p *Parser) Value() (Value, error) {
	p.begin()
	v := p.value(0)
	return v, p.err
}

// Each reads the array at which the text stands, and hands over its items one
// by one, so that it need not fit in memory. The last may be incomplete. use
// runs beside the parser, and so must leave the text alone.
func (p *Parser) Each(use func(item Value, complete bool) error) (err error) {
	const batchBytes = 256 << 10
	p.begin()
	batches := make(chan []Value)
	var failed atomic.Bool
	var user sync.WaitGroup
	user.Go(func() {
		for batch := range batches {
			for i := 0; i < len(batch) && err == nil; i++ {
				err = use(batch[i], true)
			}
			failed.Store(err != nil)
		}
	})
	var batch []Value
	var last Value
	for more, sent := p.open(']'), p.in.Offset(); more && !failed.Load(); more = p.separator(']') {
		p.size = 0
		if last = p.value(1); p.err != nil {
			break
		}
		if batch, last = append(batch, last), (Value{}); p.in.Offset()-sent > batchBytes {
			batches <- batch
			batch, sent = nil, p.in.Offset()
		}
	}
	batches <- batch
	close(batches)
	if user.Wait(); err == nil && p.err != nil {
		err = use(last, false)
	}
	return cmp.Or(err, p.err)
}

// next skips white space, and returns the byte after it, or 0.
func (p *Parser) next() byte {
	const eightSpaces = 0x2020202020202020
	for {
		text, i := p.in.Peek(1), 0
		for i < len(text) {
			if c := text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
				p.in.Skip(i)
				return c
			}
			for i++; i+8 <= len(text) && binary.LittleEndian.Uint64(text[i:]) == eightSpaces; {
				i += 8
			}
		}
		if p.in.Skip(i); i == 0 {
			return 0
		}
	}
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
		if v.width == 2 && p.pair() {
			p.spend(2 * numberSize)
			continue
		}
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
		}
	}
	if v.width > 0 {
		v.numbers = pop(&p.numbers, numbers)
	} else {
		v.items = pop(&p.items, items)
	}
	return v
}

// pair is a short cut for a histogram's [value, count]. It takes nothing if it finds anything else.
func (p *Parser) pair() bool {
	if p.next() != '[' {
		return false
	}
	text := p.in.Peek(256)
	text = text[:min(len(text), 256)]
	at := 1
	var pair [2]float64
	for i, after := range []byte{',', ']'} {
		at += spaces(text[at:])
		n := wordLength(text[at:])
		var ok bool
		pair[i], ok = textin.Float(text[at : at+n])
		if at += n + spaces(text[at+n:]); !ok || at == len(text) || text[at] != after {
			return false
		}
		at++
	}
	p.in.Skip(at)
	p.numbers = append(p.numbers, pair[0], pair[1])
	return true
}

func spaces(text []byte) (n int) {
	for n < len(text) && (text[n] == ' ' || text[n] == '\n' || text[n] == '\t') {
		n++
	}
	return n
}

var inWord = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' || c == '+'
	}
	return table
}()

func wordLength(text []byte) (n int) {
	for n < len(text) && inWord[text[n]] {
		n++
	}
	return n
}

// word reads a number or a literal.
func (p *Parser) word() Value {
	text := p.in.Peek(512)
	word := text[:wordLength(text[:min(len(text), 512)])]
	v := Value{Kind: Number}
	var ok bool
	switch string(word) {
	case "null":
		v.Kind, ok = Null, true
	case "true":
		v.Kind, v.number, ok = Bool, 1, true
	case "false":
		v.Kind, ok = Bool, true
	case "-nan", "-NaN": // as C prints it
		v.number, ok = textin.Float(word[1:])
	default:
		v.number, ok = textin.Float(word)
	}
	if !ok {
		if len(word) == len(text) {
			p.in.Skip(len(word)) // the text ends within it
		}
		p.fail("a value")
		return Value{}
	}
	p.in.Skip(len(word))
	return v
}

func (p *Parser) text() string {
	text, end, plain, hash := p.in.Peek(1), 1, true, uint(0)
	for ; ; end++ {
		if end >= len(text) {
			if !p.within(limit.String, end-1) {
				return ""
			}
			const quotesAndEscape = 3
			if text = p.in.Peek(min(2*end, p.limits.Left(limit.String)+quotesAndEscape)); end >= len(text) {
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
			plain, end = false, end+1
		} else {
			hash = 31*hash + uint(c)
		}
	}
	raw := text[1:end]
	if !p.within(limit.String, len(raw)) {
		return ""
	}
	p.in.Skip(end + 1)
	if !plain {
		p.spend(len(raw))
		return unescape(text[:end+1])
	}
	known := &p.known[hash%uint(len(p.known))]
	if *known != string(raw) {
		p.spend(len(raw))
		*known = strings.ToValidUTF8(string(raw), "\ufffd")
	}
	return *known
}

// unescape leaves a string as it stands if its backslashes are no escapes, as
// in a Windows path from a harness that escapes nothing.
func unescape(quoted []byte) (s string) {
	if json.Unmarshal(quoted, &s) != nil {
		s = strings.ToValidUTF8(string(quoted[1:len(quoted)-1]), "\ufffd")
	}
	return s
}
