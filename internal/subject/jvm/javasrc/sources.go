// Package javasrc reads the declarations of Java source, and gives those that bear on JMH the form of
// class files. It passes over the bodies of methods, and does not check that the source compiles.
// jmh.FindInSource resolves its classes as it would those of a JAR.
package javasrc

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/input/textin"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

const (
	jmhPackage  = "org/openjdk/jmh/annotations/"
	largestFile = 16 << 20
)

// Sources are the classes of some files, by their binary names. They are not safe for concurrent use.
type Sources struct{ classes map[string]*class }

// Read parses files, and the .java files in and below folders.
func Read(paths ...string) (*Sources, error) {
	s, seen := &Sources{}, map[string]bool{}
	read := func(path string) error {
		absolute, err := filepath.Abs(path)
		if err != nil || seen[absolute] || filepath.Base(path) == "module-info.java" {
			return err
		}
		seen[absolute] = true
		if info, err := os.Stat(path); err != nil {
			return err
		} else if !info.Mode().IsRegular() || info.Size() > largestFile {
			return fmt.Errorf("%s is not a plain file of at most 16 MiB", path)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return s.Add(path, string(data))
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		if err == nil && !info.IsDir() {
			err = read(root)
		} else if err == nil {
			// The separator makes the walk follow a root that is a link.
			err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
				// No class's name begins with a dot, but those of editors' locks and macOS's metadata do.
				if err != nil || entry.IsDir() || filepath.Ext(path) != ".java" || entry.Name()[0] == '.' {
					return err
				}
				return read(path)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Add parses one file's bytes.
func (s *Sources) Add(path, source string) (err error) {
	defer catch(&err)
	if s.classes == nil {
		s.classes = map[string]*class{}
	}
	for _, c := range parse(path, textin.DecodeSource(source)).classes {
		if other := s.classes[c.binary]; other != nil {
			c.fail("%s is also declared at %s", c.canonical, other.place)
		}
		s.classes[c.binary] = c
	}
	return nil
}

// Names lists the classes, sorted.
func (s *Sources) Names() []string { return slices.Sorted(maps.Keys(s.classes)) }

// Canonical returns the name in source of a class that Class returned.
func (s *Sources) Canonical(c *classfile.Class) string { return s.classes[c.Name].canonical }

// Place returns the file and line of a class that Class returned, or of its annotated member.
func (s *Sources) Place(c *classfile.Class, member string) string {
	source := s.classes[c.Name]
	for _, m := range source.methods {
		if m.name == member && m.annotations != nil {
			return m.String()
		}
	}
	for _, f := range source.fields {
		if f.name == member {
			return f.String()
		}
	}
	return source.String()
}

// Class returns a class, or nil if the sources lack it. Its annotations are JMH's alone, and each of their elements is
// an array. Its members are those that have such an annotation or may override one that has, and an enum's constants.
// A superclass that cannot be resolved has its name as written.
func (s *Sources) Class(name string) (_ *classfile.Class, err error) {
	defer catch(&err)
	c := s.classes[name]
	if c == nil {
		return nil, nil
	} else if c.stub == nil {
		c.stub = s.stub(c)
	}
	return c.stub, nil
}

func (s *Sources) stub(c *class) *classfile.Class {
	in := s.inside(c)
	stub := &classfile.Class{Name: c.binary, Flags: c.flags, Super: "java/lang/Object", Attributes: s.around(c).attributes(c.declaration)}
	if c.super != nil {
		if stub.Super = s.around(c).typeOf(c.super.name); stub.Super == "" {
			stub.Super = strings.Join(c.super.name, ".")
		}
	}
	for _, f := range c.fields {
		member := classfile.Member{Name: f.name, Flags: f.flags, Descriptor: "L" + c.binary + ";", Attributes: in.attributes(f.declaration)}
		if f.flags.Has(classfile.Enum) {
			stub.Fields = append(stub.Fields, member)
		} else if member.Annotations != nil {
			member.Descriptor = in.descriptor(f.typ, nil)
			stub.Fields = append(stub.Fields, member)
		}
	}
	for _, m := range c.methods {
		member := classfile.Member{Name: m.name, Flags: m.flags, Descriptor: "(", Attributes: in.attributes(m.declaration)}
		if member.Annotations == nil && !s.mayOverride(c, m) {
			continue
		}
		for _, param := range m.params {
			member.Descriptor += in.descriptor(param, m.variables)
		}
		member.Descriptor += ")" + in.descriptor(m.result, m.variables)
		stub.Methods = append(stub.Methods, member)
	}
	return stub
}

func (s *Sources) mayOverride(c *class, m method) bool {
	return inherited(s, c, func(c *class) (*method, classfile.Flags) {
		for i, other := range c.methods {
			ofJMH := func(a annotation) bool { return s.inside(c).jmhName(a) != "" }
			if other.name == m.name && len(other.params) == len(m.params) && slices.ContainsFunc(other.annotations, ofJMH) {
				return &c.methods[i], other.flags
			}
		}
		return nil, 0
	}) != nil
}

// jmhName returns the simple name of an annotation of JMH's that bears on the list of benchmarks, or "".
func (s scope) jmhName(a annotation) string {
	name := a.name[len(a.name)-1]
	if name == "CompilerControl" || !slices.Contains(known()[jmhPackage], name) || s.typeOf(a.name) != jmhPackage+name {
		return ""
	}
	return name
}

// enumElements hold an enum's constants, which Java wants named outright.
var enumElements = strings.Fields("State.value AuxCounters.value BenchmarkMode.value OutputTimeUnit.value Setup.value TearDown.value")

func (s scope) attributes(d declaration) (all classfile.Attributes) {
	for _, a := range d.annotations {
		name := s.jmhName(a)
		if name == "" {
			continue
		}
		made := classfile.Annotation{Type: jmhPackage + name}
		for _, e := range a.elements {
			array := classfile.Value{Kind: '['}
			for _, tokens := range e.values {
				array.Items = append(array.Items, s.value(a.path, tokens, e.name == "timeUnit" || slices.Contains(enumElements, name+"."+e.name)))
			}
			made.Elements = append(made.Elements, classfile.Element{Name: e.name, Value: array})
		}
		all.Annotations = append(all.Annotations, made)
	}
	return all
}

func (s scope) value(path string, tokens []token, enum bool) classfile.Value {
	if enum {
		c := cursor{path: path, tokens: tokens}
		name := c.dotted()
		if !c.done() {
			c.missing("an enum's constant alone")
		}
		return classfile.Value{Kind: 'e', Text: name[len(name)-1]}
	}
	value := s.evaluate(path, tokens, 0)
	if value.is("BSCI") {
		return classfile.Value{Kind: 'I', Int: value.whole}
	}
	return classfile.Value{Kind: 's', Text: value.String()}
}
