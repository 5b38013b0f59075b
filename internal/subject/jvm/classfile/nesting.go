package classfile

// Canonical returns the class's name in source, such as a.Outer.Inner. A local or anonymous class has none.
func (c *Class) Canonical() string {
	type nested struct{ outer, name string }
	inner := map[string]nested{}
	// After the count, each entry has the class, its outer class, its simple name and its flags.
	for i := 2; i+8 <= len(c.innerClasses); i += 8 {
		text := func(offset int) string { return c.Constant(be2(c.innerClasses[i+offset:])).Text }
		inner[text(0)] = nested{text(2), text(4)}
	}
	name, suffix := c.Name, ""
	for range deepestNesting {
		n, ok := inner[name]
		if !ok {
			return Dotted(name) + suffix
		} else if n.outer == "" {
			break
		}
		name, suffix = n.outer, "."+n.name+suffix
	}
	return ""
}
