package jmh

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

var errNone = errors.New("no JMH benchmark was found")

// blank is the default of JMH's annotations for text. For numbers it is -1.
const blank = "blank_blank_blank_2014"

// elements says which element of which annotation stands for which flag.
var elements = []struct{ annotation, element, flag string }{
	{"Fork", "value", "f"}, {"Fork", "warmups", "wf"}, {"Fork", "jvm", "jvm"},
	{"Fork", "jvmArgs", "jvmArgs"}, {"Fork", "jvmArgsPrepend", "jvmArgsPrepend"}, {"Fork", "jvmArgsAppend", "jvmArgsAppend"},
	{"Warmup", "iterations", "wi"}, {"Warmup", "time", "w"}, {"Warmup", "batchSize", "wbs"},
	{"Measurement", "iterations", "i"}, {"Measurement", "time", "r"}, {"Measurement", "batchSize", "bs"},
	{"Threads", "value", "t"}, {"OutputTimeUnit", "value", "tu"}, {"OperationsPerInvocation", "value", "opi"}, {"Timeout", "time", "to"},
}

// fromAnnotations does what JMH's generator does with these classes.
func fromAnnotations(all classes, names []string, version release) ([]Benchmark, error) {
	r := &resolver{classes: all}
	var found []Benchmark
	for _, name := range names {
		if strings.Contains(name, "jmh_generated") || version < ownPackage && strings.Contains(name, "generated") {
			continue
		}
		c := r.class(name)
		if c == nil || c.Name != name || c.Flags.Has(classfile.Abstract|classfile.Interface) {
			continue
		}
		lineage := r.lineage(c)
		if slices.ContainsFunc(c.Annotations, isSetting) {
			r.checkWhole(lineage)
		}
		byName := groups(lineage)
		if len(byName) == 0 || r.Canonical(c) == "" {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			b, fields := r.outline(lineage, name, byName[name])
			b.Parameters, b.Settings = r.parameters(fields), r.settings(lineage, byName[name], version)
			found = append(found, b)
		}
	}
	if r.err != nil {
		return nil, r.err
	} else if found == nil {
		return nil, errNone
	}
	return inOrder(found)
}

func isSetting(a classfile.Annotation) bool {
	return strings.HasPrefix(a.Type, annotations) && a.Type != annotations+"CompilerControl"
}

// texts returns an element's values, or nil if it is not written out.
func texts(a *classfile.Annotation, element string) []string {
	v, ok := a.Get(element)
	if !ok {
		return nil
	} else if v.Kind != '[' {
		v.Items = []classfile.Value{v}
	}
	values := []string{}
	for _, item := range v.Items {
		setIf(item.Kind == 'I', &item.Text, strconv.FormatInt(item.Int, 10))
		values = append(values, item.Text)
	}
	return values
}

// nearest returns the annotations of a kind that bear on a method: its own, then the class's, then the superclasses'.
func nearest(lineage []*classfile.Class, m member, name string) []*classfile.Annotation {
	found := []*classfile.Annotation{m.Annotation(annotations + name)}
	for _, c := range lineage {
		found = append(found, c.Annotation(annotations+name))
	}
	return slices.DeleteFunc(found, func(a *classfile.Annotation) bool { return a == nil })
}

func (r *resolver) settings(lineage []*classfile.Class, methods []member, version release) Settings {
	// JMH takes a group's settings from its last member, and the modes from all.
	s, last := defaults(version), methods[len(methods)-1]
	for _, e := range elements {
		for _, a := range nearest(lineage, last, e.annotation) {
			values := texts(a, e.element)
			if values == nil && e.flag == "opi" {
				values = []string{"1"}
			}
			if values == nil || len(values) == 1 && (values[0] == blank || values[0] == "-1" && e.flag != "t") {
				continue
			} else if e.element == "time" && len(values) == 1 {
				values[0] += textOf(a, "timeUnit", "")
			}
			if err := s.set(e.flag, values...); err != nil {
				r.fail(last.in, last.Name, "%s of the @%s of %s: %v", e.element, e.annotation, last.Name, err)
			}
			break
		}
	}
	var modes []string
	for _, m := range methods {
		if found := nearest(lineage, m, "BenchmarkMode"); len(found) > 0 {
			modes = append(modes, texts(found[0], "value")...)
		}
	}
	if err := s.setModes(modes); err != nil {
		r.fail(last.in, last.Name, "the @BenchmarkMode of %s: %v", last.Name, err)
	}
	return s
}

func (r *resolver) parameters(fields []member) (parameters []Parameter) {
	for _, f := range fields {
		if slices.ContainsFunc(parameters, func(p Parameter) bool { return p.Name == f.Name }) {
			continue
		}
		values := texts(f.Annotation(annotations+"Param"), "value")
		if values == nil || slices.Equal(values, []string{blank}) {
			values = r.constants(f)
		}
		parameters = append(parameters, Parameter{f.Name, append([]string(nil), values...)})
	}
	return parameters
}

// plainTypes are the classes, other than enums, that a @Param may have.
var plainTypes = strings.Fields("String Boolean Byte Character Short Integer Long Float Double")

// constants returns those of a field's type, if that is an enum.
func (r *resolver) constants(f member) (names []string) {
	name := classfile.TypeName(f.Descriptor)
	if f.Descriptor[0] != 'L' || slices.Contains(plainTypes, strings.TrimPrefix(name, "java.lang.")) {
		return nil
	} else if name == "java.util.concurrent.TimeUnit" {
		return strings.Fields("NANOSECONDS MICROSECONDS MILLISECONDS SECONDS MINUTES HOURS DAYS")
	}
	enum := r.class(classfile.Slashed(name))
	if enum == nil {
		r.fail(f.in, f.Name, "the @Param %s takes its values from %s, which is missing", f.Name, name)
		return nil
	}
	for _, field := range enum.Fields {
		if field.Flags.Has(classfile.Enum) {
			names = append(names, field.Name)
		}
	}
	return names
}
