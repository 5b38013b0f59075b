package classfile

import (
	"errors"
	"fmt"
)

// ErrDamaged is a file that breaks the format, or is past a limit.
var ErrDamaged = errors.New("damaged")

// oldestMajor is Java 1.0's. No newest is set: what a later Java adds is either
// an attribute, which is passed over, or a constant or an instruction, which is refused by itself.
const oldestMajor = 45

// damage is what a parser panics with, so that each read needs no check of its own.
type damage string

type parser struct {
	*Class
	// rest is what remains of the file, or of the attribute being read.
	rest string
}

// Parse reads a class file.
func Parse(data string) (c *Class, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case damage:
			c, err = nil, fmt.Errorf("%w class file: %s", ErrDamaged, cause)
		default:
			panic(cause)
		}
	}()
	p := &parser{&Class{Data: data}, data}
	if len(data) < 4 || p.u4() != 0xCAFEBABE {
		fail("it does not begin with CAFEBABE")
	}
	if p.Minor, p.Major = p.u2(), p.u2(); p.Major < oldestMajor {
		fail("its version is %d", p.Major)
	}
	p.readPool()
	p.Flags, p.Name = Flags(p.u2()), p.text(ClassRef)
	if super := p.u2(); super != 0 {
		p.Super = p.expect(super, ClassRef).Text
	}
	p.Interfaces = p.classNames()
	p.Fields = list(p, 8, func() Member { return p.member(false) })
	p.Methods = list(p, 8, func() Member { return p.member(true) })
	p.attributes(&p.Attributes, func(name string) bool {
		switch name {
		case "SourceFile":
			p.SourceFile = p.text(UTF8)
		case "InnerClasses":
			p.innerClasses = p.rest
		case "BootstrapMethods":
			p.Bootstraps = list(p, 4, p.bootstrap)
		default:
			return false
		}
		return true
	})
	if p.rest != "" {
		fail("%d bytes follow its end", len(p.rest))
	}
	p.checkBootstraps()
	return p.Class, nil
}

func fail(format string, args ...any) { panic(damage(fmt.Sprintf(format, args...))) }

func (p *parser) take(n int) string {
	if n < 0 || n > len(p.rest) {
		fail("it is cut off, or a length in it is wrong")
	}
	taken := p.rest[:n]
	p.rest = p.rest[n:]
	return taken
}

func be2(s string) uint16 { return uint16(s[0])<<8 | uint16(s[1]) }
func be4(s string) uint32 { return uint32(be2(s))<<16 | uint32(be2(s[2:])) }

func (p *parser) u1() uint8  { return p.take(1)[0] }
func (p *parser) u2() uint16 { return be2(p.take(2)) }
func (p *parser) u4() uint32 { return be4(p.take(4)) }

// text reads the index of a constant of one kind, and returns its text.
func (p *parser) text(tag Tag) string { return p.expect(p.u2(), tag).Text }

// list reads a count and the items. An item takes at least size bytes, which bounds the memory that a false count can claim.
func list[T any](p *parser, size int, item func() T) []T {
	count := int(p.u2())
	if count == 0 {
		return nil
	}
	items := make([]T, 0, min(count, len(p.rest)/size, 256))
	for range count {
		items = append(items, item())
	}
	return items
}

func (p *parser) classNames() []string { return list(p, 2, func() string { return p.text(ClassRef) }) }

func (p *parser) bootstrap() Bootstrap {
	b := Bootstrap{Handle: p.u2()}
	p.expect(b.Handle, MethodHandle)
	b.Arguments = list(p, 2, func() uint16 {
		i := p.u2()
		p.expect(i, loadable...)
		return i
	})
	return b
}

func (p *parser) member(method bool) Member {
	m := Member{Flags: Flags(p.u2()), Name: p.text(UTF8), Descriptor: p.text(UTF8)}
	checkDescriptor(m.Descriptor, method)
	p.attributes(&m.Attributes, func(name string) bool {
		switch {
		case name == "ConstantValue" && !method:
			m.Value = p.u2()
			p.expect(m.Value, Integer, Float, Long, Double, String)
		case name == "Exceptions" && method:
			m.Exceptions = p.classNames()
		case name == "Code" && method:
			m.Code = p.code()
		default:
			return false
		}
		return true
	})
	return m
}

// attributes offers each to own, which reads it and returns true if it knows the name.
func (p *parser) attributes(into *Attributes, own func(name string) bool) {
	for range p.u2() {
		name := p.text(UTF8)
		data := p.take(int(p.u4()))
		after := p.rest
		switch p.rest = data; {
		case own(name):
		case name == "Signature":
			into.Signature = p.text(UTF8)
		case name == "RuntimeVisibleAnnotations", name == "RuntimeInvisibleAnnotations":
			into.Annotations = append(into.Annotations, p.annotations(name)...)
		case name == "RuntimeVisibleParameterAnnotations", name == "RuntimeInvisibleParameterAnnotations":
			for index := range p.u1() {
				for _, a := range p.annotations(name) {
					into.OnParameters = append(into.OnParameters, ParameterAnnotation{index, a})
				}
			}
		case name == "AnnotationDefault":
			into.Default = new(p.value(true, 0))
		}
		p.rest = after
	}
}
