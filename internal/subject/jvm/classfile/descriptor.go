package classfile

import "strings"

var primitives = map[byte]string{'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void"}

// typeLength returns the length of the field type that text begins with, or 0.
func typeLength(text string) int {
	element := strings.TrimLeft(text, "[")
	switch dimensions := len(text) - len(element); {
	case element == "":
	case strings.IndexByte("BCDFIJSZ", element[0]) >= 0:
		return dimensions + 1
	case element[0] == 'L':
		if end := strings.IndexByte(element, ';'); end > 1 {
			return dimensions + end + 1
		}
	}
	return 0
}

func checkDescriptor(descriptor string, method bool) {
	rest, ok := descriptor, true
	if method {
		rest, ok = strings.CutPrefix(rest, "(")
		for n := typeLength(rest); n > 0; n = typeLength(rest) {
			rest = rest[n:]
		}
		var closed bool
		rest, closed = strings.CutPrefix(rest, ")")
		ok = ok && closed
	}
	if whole := rest != "" && typeLength(rest) == len(rest) || method && rest == "V"; !ok || !whole {
		fail("%.80q is not a descriptor of its kind", descriptor)
	}
}

// Split returns the descriptors of a method's parameters and of its result.
func Split(descriptor string) (params []string, result string) {
	rest := strings.TrimPrefix(descriptor, "(")
	for n := typeLength(rest); n > 0; n = typeLength(rest) {
		params, rest = append(params, rest[:n]), rest[n:]
	}
	return params, strings.TrimPrefix(rest, ")")
}

// Dotted returns a class's binary name, such as a.b.Outer$Inner.
func Dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// Slashed undoes Dotted.
func Slashed(name string) string { return strings.ReplaceAll(name, ".", "/") }

// TypeName spells a type's descriptor as source does, but with binary names: int, a.B$C[].
func TypeName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	name := Dotted(strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";"))
	if len(element) == 1 {
		name = primitives[element[0]]
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element))
}

// ParamNames returns the TypeName of each parameter of a method.
func ParamNames(descriptor string) []string {
	params, _ := Split(descriptor)
	for i, param := range params {
		params[i] = TypeName(param)
	}
	return params
}
