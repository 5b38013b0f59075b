package jarchange

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// A digester spells out the parts of a class in a way that does not depend on how its file is laid out.
type digester struct {
	*cf.Class
	// aliases name lambdas by where they are used, since their own names are numbered through the class.
	aliases map[cf.Ref]string
	// dynamics has the digests of dynamic constants, which may nest and even form a cycle.
	dynamics map[uint16]string
}

func newDigester(c *cf.Class) *digester {
	d := &digester{c, map[cf.Ref]string{}, map[uint16]string{}}
	lambdas := map[cf.Ref]*cf.Member{}
	var users []*cf.Member
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Flags.Has(cf.Private) && (m.Flags.Has(cf.Synthetic) && strings.HasPrefix(m.Name, "lambda$") || strings.Contains(m.Name, "$lambda")) {
			lambdas[d.ref(m)] = m
		} else if m.Name != "$deserializeLambda$" {
			users = append(users, m)
		}
	}
	slices.SortFunc(users, func(a, b *cf.Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Descriptor, b.Descriptor))
	})
	for i := 0; i < len(users) && len(lambdas) > 0; i++ {
		count := 0
		for in := range users[i].Code.Instructions() {
			if in.Op != cf.InvokeDynamic {
				continue
			}
			for _, argument := range c.Bootstraps[c.Constant(in.Index).Bootstrap].Arguments {
				if ref := c.Constant(argument).Ref; lambdas[ref] != nil {
					count++
					d.aliases[ref], users = digest(d.key(d.ref(users[i])), count), append(users, lambdas[ref])
					delete(lambdas, ref)
				}
			}
		}
	}
	return d
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return string(sum[:])
}

func (d *digester) ref(m *cf.Member) cf.Ref {
	return cf.Ref{Class: d.Name, Name: m.Name, Descriptor: m.Descriptor}
}

// key is what a method is matched by.
func (d *digester) key(ref cf.Ref) cf.Ref {
	ref.Name = cmp.Or(d.aliases[ref], ref.Name)
	return ref
}

func (d *digester) header() string {
	// The JVM ignores ACC_SUPER.
	const super = 0x20
	return digest(d.Name, d.Flags&^super, d.Super, d.Interfaces, attributes(d.Attributes))
}

// fields keeps their order, which decides which of them share a cache line. Static fields lie apart from the others.
func (d *digester) fields() string {
	byStatic := map[bool][]string{}
	for _, f := range d.Fields {
		static := f.Flags.Has(cf.Static)
		byStatic[static] = append(byStatic[static], digest(f.Name, f.Descriptor, f.Flags, d.constant(f.Value), attributes(f.Attributes)))
	}
	return digest(byStatic[false], byStatic[true])
}

func (d *digester) method(m *cf.Member) string {
	// Compilers stopped writing ACC_STRICT with Java 17, which made it the rule.
	const strict = 0x800
	return digest(m.Flags&^strict, slices.Sorted(slices.Values(m.Exceptions)), attributes(m.Attributes), d.code(m.Code))
}

// code gives jumps by the number of their target, as its offset depends on the width of constants' indexes.
func (d *digester) code(code *cf.Code) string {
	if code == nil {
		return ""
	}
	numbers := map[int]int{-1: -1, len(code.Bytes): -1}
	for in := range code.Instructions() {
		numbers[in.PC] = len(numbers)
	}
	h := sha256.New()
	for in := range code.Instructions() {
		write(h, in.Op, in.Local, in.Value, numbers[in.Target], d.constant(in.Index), len(in.Cases))
		for _, c := range in.Cases {
			write(h, c.Key, numbers[c.Target])
		}
	}
	for _, handler := range code.Handlers {
		write(h, numbers[handler.Start], numbers[handler.End], numbers[handler.Target], handler.Type)
	}
	return string(h.Sum(nil))
}

func write(w io.Writer, parts ...any) { _, _ = fmt.Fprintf(w, "%#v", parts) }

func (d *digester) constant(index uint16) string {
	k := d.Constant(index)
	if k.Tag == 0 {
		return ""
	} else if k.Tag != cf.Dynamic && k.Tag != cf.DynamicCall {
		ref := d.key(k.Ref)
		return fmt.Sprintf("%d %d %d %q %q %q %q", k.Tag, k.Op, k.Bits, k.Text, ref.Class, ref.Name, ref.Descriptor)
	}
	if _, known := d.dynamics[index]; !known {
		d.dynamics[index] = ""
		link := d.Bootstraps[k.Bootstrap]
		parts := []any{k.Tag, k.Ref, d.constant(link.Handle)}
		for _, argument := range link.Arguments {
			parts = append(parts, d.constant(argument))
		}
		d.dynamics[index] = digest(parts...)
	}
	return d.dynamics[index]
}

func attributes(a cf.Attributes) string {
	var parts []string
	for i := range a.Annotations {
		parts = append(parts, annotation(&a.Annotations[i]))
	}
	for _, on := range a.OnParameters {
		parts = append(parts, digest(on.Index, annotation(&on.Annotation)))
	}
	if a.Default != nil {
		parts = append(parts, value(*a.Default))
	}
	slices.Sort(parts)
	return digest(a.Signature, parts)
}

func annotation(a *cf.Annotation) string {
	if a == nil {
		return ""
	}
	var elements []string
	for _, e := range a.Elements {
		elements = append(elements, digest(e.Name, value(e.Value)))
	}
	slices.Sort(elements)
	return digest(a.Type, a.Visible, elements)
}

func value(v cf.Value) string {
	parts := []any{v.Kind, v.Int, v.Text, v.Enum, annotation(v.Annotation)}
	for _, item := range v.Items {
		parts = append(parts, value(item))
	}
	return digest(parts...)
}
