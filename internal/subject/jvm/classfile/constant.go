package classfile

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A Tag is the kind of a constant.
type Tag uint8

// The tags.
const (
	UTF8               Tag = 1
	Integer            Tag = 3
	Float              Tag = 4
	Long               Tag = 5
	Double             Tag = 6
	ClassRef           Tag = 7
	String             Tag = 8
	FieldRef           Tag = 9
	MethodRef          Tag = 10
	InterfaceMethodRef Tag = 11
	NameAndType        Tag = 12
	MethodHandle       Tag = 15
	MethodType         Tag = 16
	Dynamic            Tag = 17
	DynamicCall        Tag = 18
	Module             Tag = 19
	Package            Tag = 20
)

var loadable = []Tag{Integer, Float, Long, Double, ClassRef, String, MethodHandle, MethodType, Dynamic}

// constantSizes has the bytes after each tag. That of UTF8 is followed by the text.
var constantSizes = [...]int{
	UTF8: 2, Integer: 4, Float: 4, Long: 8, Double: 8, ClassRef: 2, String: 2, FieldRef: 4, MethodRef: 4, InterfaceMethodRef: 4,
	NameAndType: 4, MethodHandle: 3, MethodType: 2, Dynamic: 4, DynamicCall: 4, Module: 2, Package: 2,
}

// handleOps has the instruction that each kind of method handle stands for.
var handleOps = [...]Op{1: GetField, GetStatic, PutField, PutStatic, InvokeVirtual, InvokeStatic, InvokeSpecial, New, InvokeInterface}

// A Ref names a field or a method.
type Ref struct{ Class, Name, Descriptor string }

// A Constant is an entry of the pool, with the entries that it points to resolved.
type Constant struct {
	Tag Tag
	// Op is what a MethodHandle does: New for a constructor.
	Op Op
	// Bootstrap indexes the class's Bootstraps, for Dynamic and DynamicCall.
	Bootstrap uint16
	// Bits holds a number.
	Bits uint64
	// Text is set for UTF8, String, ClassRef (an array's is a descriptor), MethodType, Module and Package.
	Text string
	// Ref is set for members and handles, and without its Class for NameAndType, Dynamic and DynamicCall.
	Ref
}

// Constants returns the size of the pool, whose indexes start at 1.
func (c *Class) Constants() int { return len(c.pool) }

// Constant returns an entry of the pool. Its Tag is 0 if there is none.
func (c *Class) Constant(i uint16) (k Constant) {
	if k.Tag = c.tag(i); k.Tag == 0 {
		return k
	}
	body := c.Data[c.pool[i]+1:]
	switch k.Tag {
	case UTF8:
		k.Text = c.utf8(i)
	case Integer, Float:
		k.Bits = uint64(be4(body))
	case Long, Double:
		k.Bits = uint64(be4(body))<<32 | uint64(be4(body[4:]))
	case ClassRef, String, MethodType, Module, Package:
		k.Text = c.utf8(be2(body))
	case NameAndType:
		k.Name, k.Descriptor = c.utf8(be2(body)), c.utf8(be2(body[2:]))
	case FieldRef, MethodRef, InterfaceMethodRef:
		k.Ref = c.Constant(be2(body[2:])).Ref
		k.Class = c.Constant(be2(body)).Text
	case MethodHandle:
		k.Op, k.Ref = handleOps[body[0]], c.Constant(be2(body[1:])).Ref
	case Dynamic, DynamicCall:
		k.Bootstrap, k.Ref = be2(body), c.Constant(be2(body[2:])).Ref
	}
	return k
}

func (c *Class) tag(i uint16) Tag {
	if int(i) >= len(c.pool) || c.pool[i] == 0 {
		return 0
	}
	return Tag(c.Data[c.pool[i]])
}

func (c *Class) utf8(i uint16) string {
	body := c.Data[c.pool[i]+1:]
	return DecodeText(body[2 : 2+int(be2(body))])
}

// DecodeText turns modified UTF-8 into UTF-8. A surrogate without its partner
// keeps its bytes, so that different texts stay different.
func DecodeText(text string) string {
	if strings.IndexByte(text, 0xC0) < 0 && strings.IndexByte(text, 0xED) < 0 {
		return text
	}
	unit := func(s string) rune { return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F) }
	var out []byte
	for text != "" {
		switch {
		case strings.HasPrefix(text, "\xC0\x80"):
			out, text = append(out, 0), text[2:]
		case len(text) >= 6 && text[0] == 0xED && text[3] == 0xED && utf16.DecodeRune(unit(text), unit(text[3:])) != utf8.RuneError:
			out, text = utf8.AppendRune(out, utf16.DecodeRune(unit(text), unit(text[3:]))), text[6:]
		default:
			out, text = append(out, text[0]), text[1:]
		}
	}
	return string(out)
}

func (c *Class) check(i uint16, tags ...Tag) {
	if !slices.Contains(tags, c.tag(i)) {
		fail("constant %d is missing, or of the wrong kind", i)
	}
}

func (c *Class) expect(i uint16, tags ...Tag) Constant {
	c.check(i, tags...)
	return c.Constant(i)
}

func (p *parser) readPool() {
	p.pool = make([]uint32, min(int(p.u2()), len(p.rest)))
	for i := 1; i < len(p.pool); i++ {
		p.pool[i] = uint32(len(p.Data) - len(p.rest))
		tag := Tag(p.u1())
		if int(tag) >= len(constantSizes) || constantSizes[tag] == 0 {
			fail("constant %d has the unknown tag %d (class-file version %d)", i, tag, p.Major)
		}
		if body := p.take(constantSizes[tag]); tag == UTF8 {
			p.take(int(be2(body)))
		} else if tag == Long || tag == Double {
			i++
		}
	}
	// Entries may point forwards, so all links are checked before any is followed.
	for i := range p.pool {
		p.checkLinks(uint16(i))
	}
	// Many entries can share one long descriptor, which is checked once in each role.
	checked := make([]uint8, len(p.pool))
	for i := range p.pool {
		tag, body := p.tag(uint16(i)), p.Data[p.pool[i]+1:]
		var descriptor uint16
		switch tag {
		case FieldRef, MethodRef, InterfaceMethodRef, Dynamic, DynamicCall:
			descriptor = be2(p.Data[p.pool[be2(body[2:])]+3:])
		case MethodType:
			descriptor = be2(body)
		default:
			continue
		}
		method, role := true, uint8(1)
		if tag == FieldRef || tag == Dynamic {
			method, role = false, 2
		}
		if checked[descriptor]&role == 0 {
			checkDescriptor(p.utf8(descriptor), method)
			checked[descriptor] |= role
		}
	}
}

func (c *Class) checkLinks(i uint16) {
	switch body := c.Data[c.pool[i]+1:]; c.tag(i) {
	case ClassRef, String, MethodType, Module, Package:
		c.check(be2(body), UTF8)
	case NameAndType:
		c.check(be2(body), UTF8)
		c.check(be2(body[2:]), UTF8)
	case FieldRef, MethodRef, InterfaceMethodRef:
		c.check(be2(body), ClassRef)
		c.check(be2(body[2:]), NameAndType)
	case Dynamic, DynamicCall:
		c.check(be2(body[2:]), NameAndType)
	case MethodHandle:
		switch kind := int(body[0]); {
		case kind == 0 || kind >= len(handleOps):
			fail("constant %d is a method handle of the unknown kind %d", i, kind)
		case handleOps[kind] <= PutField:
			c.check(be2(body[1:]), FieldRef)
		default:
			c.check(be2(body[1:]), MethodRef, InterfaceMethodRef)
		}
	}
}

func (c *Class) checkBootstraps() {
	for i, offset := range c.pool {
		if tag := c.tag(uint16(i)); (tag == Dynamic || tag == DynamicCall) && int(be2(c.Data[offset+1:])) >= len(c.Bootstraps) {
			fail("constant %d lacks its bootstrap method", i)
		}
	}
}
