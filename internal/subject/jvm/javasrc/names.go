package javasrc

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// A line of knownText has a package and its public top-level classes. They are those of
// java.* in Java 25's java.base, and of JMH 1.37's annotations and infra.
//
//go:embed known.txt
var knownText string

var known = sync.OnceValue(func() map[string][]string {
	packages := map[string][]string{}
	for line := range strings.Lines(knownText) {
		words := strings.Fields(line)
		packages[words[0]] = words[1:]
	}
	return packages
})

// A scope is where a name is written: in the body of a class, or at the top of a file.
type scope struct {
	*Sources
	file *file
	in   *class
}

func (s *Sources) inside(c *class) scope { return scope{s, c.file, c} }
func (s *Sources) around(c *class) scope { return scope{s, c.file, c.outer} }

// typeOf returns the binary name of a class, or "" if it cannot be told.
func (s scope) typeOf(name []string) string {
	if first := s.simpleType(name[0]); first != "" {
		return s.nested(first, name[1:])
	}
	return s.qualified(name)
}

func (s scope) simpleType(name string) string {
	for c := s.in; c != nil; c = c.outer {
		if found := s.memberType(c, name); found != nil {
			return found.binary
		}
	}
	for _, in := range s.file.imports {
		if !in.wildcard && !in.module && in.name[len(in.name)-1] == name {
			// A static import may be of a field or a method of that name.
			if found := s.qualified(in.name); found != "" || !in.static {
				return found
			}
		}
	}
	if s.topLevel(s.file.pkg, name) {
		return s.file.pkg + name
	}
	packages := []string{"java/lang/"}
	var fromModule []string
	for _, in := range s.file.imports {
		if in.module {
			for pkg := range known() {
				if strings.HasPrefix(pkg, "java/") && s.topLevel(pkg, name) {
					fromModule = append(fromModule, pkg+name)
				}
			}
		} else if in.wildcard {
			if found := s.memberType(s.classes[s.qualified(in.name)], name); found != nil {
				return found.binary
			}
			packages = append(packages, strings.Join(in.name, "/")+"/")
		}
	}
	if i := slices.IndexFunc(packages, func(pkg string) bool { return s.topLevel(pkg, name) }); i >= 0 {
		return packages[i] + name
	} else if len(fromModule) == 1 {
		return fromModule[0]
	}
	return ""
}

func (s *Sources) topLevel(pkg, name string) bool {
	return s.classes[pkg+name] != nil || slices.Contains(known()[pkg], name)
}

// qualified resolves a name that begins with its package.
func (s *Sources) qualified(name []string) string {
	pkg := ""
	for i := 1; i < len(name) && i < deepestNesting; i++ {
		if pkg += name[i-1] + "/"; s.topLevel(pkg, name[i]) {
			return s.nested(pkg+name[i], name[i+1:])
		}
	}
	// In a library's name, a part with a capital could be a package or a class.
	if pkg == "" || strings.ContainsFunc(pkg, unicode.IsUpper) {
		return ""
	}
	return strings.Join(name, "/")
}

func (s *Sources) nested(outer string, names []string) string {
	for _, name := range names {
		if c := s.classes[outer]; c == nil {
			outer += "$" + name
		} else if found := s.memberType(c, name); found != nil {
			outer = found.binary
		} else {
			return ""
		}
	}
	return outer
}

func (s *Sources) memberType(c *class, name string) *class {
	return inherited(s, c, func(c *class) (*class, classfile.Flags) {
		if found := s.classes[c.binary+"$"+name]; found != nil {
			return found, found.flags
		}
		return nil, 0
	})
}

func (s *Sources) memberField(c *class, name string) *field {
	return inherited(s, c, func(c *class) (*field, classfile.Flags) {
		if i := slices.IndexFunc(c.fields, func(f *field) bool { return f.name == name }); i >= 0 {
			return c.fields[i], c.fields[i].flags
		}
		return nil, 0
	})
}

// inherited finds a member that a class declares or inherits. The class may be nil.
func inherited[T any](s *Sources, heir *class, declared func(*class) (*T, classfile.Flags)) *T {
	seen := map[*class]bool{nil: true}
	for queue := []*class{heir}; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if seen[c] {
			continue
		}
		seen[c] = true
		found, flags := declared(c)
		if found == nil {
			queue = append(queue, s.supertypes(c)...)
		} else if c == heir || flags.Has(classfile.Public|classfile.Protected) || !flags.Has(classfile.Private) && c.file.pkg == heir.file.pkg {
			return found
		}
	}
	return nil
}

func (s *Sources) supertypes(c *class) []*class {
	if !c.linked {
		c.linked = true
		names := c.interfaces
		if c.super != nil {
			names = append([]typeName{*c.super}, names...)
		}
		for _, t := range names {
			c.supertypes = append(c.supertypes, s.classes[s.around(c).typeOf(t.name)])
		}
	}
	return c.supertypes
}

var primitives = map[string]string{"byte": "B", "char": "C", "double": "D", "float": "F", "int": "I", "long": "J", "short": "S", "boolean": "Z", "void": "V"}

// descriptor erases a type. The variables are a method's.
func (s scope) descriptor(t typeName, variables typeVariables) string {
	arrays := strings.Repeat("[", t.dimensions)
	for range deepestNesting {
		if letter := primitives[t.name[0]]; letter != "" {
			return arrays + letter
		}
		bound, ok := variables[t.name[0]]
		for c := s.in; !ok && c != nil && s.classes[c.binary+"$"+t.name[0]] == nil; c = c.outer {
			if bound, ok = c.variables[t.name[0]]; ok {
				s, variables = s.around(c), c.variables
			}
		}
		if ok {
			t = bound
		} else if name := s.typeOf(t.name); name != "" {
			return arrays + "L" + name + ";"
		} else {
			t.fail("cannot tell which class %s is: add its source, or import it by name if it is not nested", strings.Join(t.name, "."))
		}
	}
	t.fail("the type variable %s is its own bound", t.name[0])
	return ""
}
