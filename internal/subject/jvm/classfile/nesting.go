package classfile

// Canonical returns the class's name in source, such as a.Outer.Inner. A local or anonymous class has none.
func (c *Class) Canonical() string {
	type nested struct{ outer, name string }
	inner := map[string]nested{}
	for _, a := range c.Others {
		for i := 2; a.Name == "InnerClasses" && i+8 <= len(a.Data); i += 8 {
			text := func(offset int) string { return c.Constant(be2(a.Data[i+offset:])).Text }
			inner[text(0)] = nested{text(2), text(4)}
		}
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
