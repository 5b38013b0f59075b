package jmh

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// Find lists the benchmarks of a JAR in the order that JMH runs them, each once, whatever its modes.
// It joins META-INF/BenchmarkList with the class files. Without a list it applies JMH's rules to the annotations.
// A JAR without benchmarks is an error, as is one with more than a million combinations.
func Find(jar string) ([]Benchmark, error) {
	opened, err := classfile.Open(jar)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	found, err := jarClasses{opened}.find()
	if err != nil && !strings.HasPrefix(err.Error(), jar) {
		err = fmt.Errorf("%s: %w", jar, err)
	}
	return found, err
}

type jarClasses struct{ *classfile.Jar }

func (j jarClasses) Canonical(c *classfile.Class) string { return c.Canonical() }

func (j jarClasses) Place(c *classfile.Class, _ string) string { return c.Name + ".class" }

func (j jarClasses) find() ([]Benchmark, error) {
	text, err := j.Read(listPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, err := parseList(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %w", listPath, classfile.ErrDamaged, err)
	}
	version, err := j.release(entries)
	if err != nil {
		return nil, err
	} else if entries != nil {
		return j.join(entries, version)
	}
	found, err := fromAnnotations(j, j.Names(), version)
	if errors.Is(err, errNone) {
		err = fmt.Errorf("%w: it has neither a %s with entries nor a @Benchmark method", err, listPath)
	}
	return found, err
}

// release returns the JAR's JMH or, if the JAR does not say, the last that could have made it.
func (j jarClasses) release(entries []entry) (release, error) {
	text, err := j.Read("jmh.properties")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "jmh.version" {
			version, err := parseRelease(strings.TrimSpace(value))
			if err != nil {
				err = fmt.Errorf("jmh.properties: %w", err)
			}
			return version, err
		}
	}
	latest := newest
	if entries != nil {
		latest = entries[0].latest
	} else if slices.ContainsFunc(j.Names(), func(name string) bool { return strings.Contains(name, "/generated/") && strings.Contains(name, "_jmh") }) {
		latest = ownPackage - 1
	}
	c, err := j.Class("org/openjdk/jmh/runner/Defaults")
	if c != nil {
		if forks := c.Field("MEASUREMENT_FORKS", "I"); forks != nil && c.Constant(forks.Value).Bits == oldForks {
			latest = min(latest, longerIterations-1)
		}
	}
	return latest, err
}

func (j jarClasses) join(entries []entry, version release) ([]Benchmark, error) {
	modes := map[[2]string][]string{}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		key := [2]string{e.class, e.name}
		modes[key] = append(modes[key], e.mode)
		return len(modes[key]) > 1
	})
	r := &resolver{classes: j, listed: true}
	var found []Benchmark
	for _, e := range entries {
		lineage := r.lineage(r.class(j.binaryName(e.class)))
		methods := groups(lineage)[e.name]
		if methods == nil {
			return nil, cmp.Or(r.err, fmt.Errorf("%s names %s.%s, but the JAR lacks its class or its method", listPath, e.class, e.name))
		}
		b, _ := r.outline(lineage, e.name, methods)
		b.Group, b.Parameters, b.Settings = e.class, e.parameters, defaults(version)
		var err error
		for flag, values := range e.settings {
			err = cmp.Or(err, b.Settings.set(flag, values...))
		}
		if err := cmp.Or(err, b.Settings.setModes(modes[[2]string{e.class, e.name}])); err != nil {
			return nil, fmt.Errorf("%s: %w: %s: %w", listPath, classfile.ErrDamaged, b.fullName(), err)
		}
		found = append(found, b)
	}
	if r.err != nil {
		return nil, r.err
	}
	return inOrder(found)
}

// binaryName looks up which dots of a name stand for nesting.
func (j jarClasses) binaryName(canonical string) string {
	name := []byte(classfile.Slashed(canonical))
	// No entry of a JAR has a longer name.
	for i := len(name) - 1; i >= 0 && len(name) <= 0xFFFF; i-- {
		if name[i] == '/' {
			if j.Has(string(name)) {
				break
			}
			name[i] = '$'
		}
	}
	return string(name)
}
