// Package classfile reads Java class files, and the JARs that hold them.
// Names are in the class file's own form, such as a/b/Outer$Inner.
// It is the lowest package of the JVM subject: jmh, jarreach, jarchange and jacoco read JARs through it.
package classfile

// Flags are access flags. Some bits mean one thing on a class and another on a member.
type Flags uint16

// The flags.
const (
	Public    Flags = 0x0001
	Private   Flags = 0x0002
	Protected Flags = 0x0004
	Static    Flags = 0x0008
	Final     Flags = 0x0010
	Bridge    Flags = 0x0040
	Native    Flags = 0x0100
	Interface Flags = 0x0200
	Abstract  Flags = 0x0400
	Synthetic Flags = 0x1000
	Enum      Flags = 0x4000
)

// Has reports whether any of the flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// A Class is a parsed class file. Parse has checked every index, descriptor and
// jump in it, so no method of it can fail. It has not verified the code's use
// of the stack, nor that supertypes and dynamic constants are free of cycles.
type Class struct {
	Major, Minor uint16
	Flags        Flags
	// Super is "" for java/lang/Object and for module-info.
	Name, Super     string
	Interfaces      []string
	Fields, Methods []Member
	SourceFile      string
	Bootstraps      []Bootstrap
	Attributes
	// Data is the whole file.
	Data string
	// pool has the offset of each constant's tag, and 0 where there is none.
	pool []uint32
	// innerClasses is the attribute of that name. Its indexes are not checked.
	innerClasses string
}

// Attributes are what both a class and a member can have.
type Attributes struct {
	// Signature is the generic one.
	Signature   string
	Annotations []Annotation
	// OnParameters and Default are a method's. Default is nil unless it is an annotation's element that has one.
	OnParameters []ParameterAnnotation
	Default      *Value
}

// A ParameterAnnotation is an annotation of a method's parameter.
type ParameterAnnotation struct {
	Index uint8
	Annotation
}

// A Member is a field or a method.
type Member struct {
	Flags            Flags
	Name, Descriptor string
	// Value is the index of a field's constant value, or 0.
	Value      uint16
	Exceptions []string
	// Code is nil for a field, and for an abstract or native method.
	Code *Code
	Attributes
}

// A Bootstrap is the method that links a dynamic call or constant. Both fields index constants.
type Bootstrap struct {
	Handle    uint16
	Arguments []uint16
}

// Method returns the method that the class itself declares, or nil.
func (c *Class) Method(name, descriptor string) *Member { return find(c.Methods, name, descriptor) }

// Field returns the field that the class itself declares, or nil.
func (c *Class) Field(name, descriptor string) *Member { return find(c.Fields, name, descriptor) }

func find(members []Member, name, descriptor string) *Member {
	for i := range members {
		if m := &members[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}
