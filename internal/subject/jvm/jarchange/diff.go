package jarchange

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	cf "github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// The sides, as indexes.
const (
	baseSide = iota
	headSide
)

// How a thing that only one side has, or both, is said to differ.
const changed = "changed"

var onlyOn = [2]string{baseSide: "was removed", headSide: "is new"}

var generated = regexp.MustCompile(`(^|/)(jmh_)?generated/[^/]*_jmh(Test|Type)[^/]*$`)

// A diff is how the classes of two JARs differ.
type diff struct {
	jars [2]*cf.Jar
	// classes are those that differ in any way, sorted.
	classes []string
	// shapes says how a class's header or fields differ.
	shapes map[string]string
	// methods says how each differs, by its name on each side.
	methods [2]map[cf.Ref]string
}

// An outline has the digests of all versions of a class.
type outline struct {
	header, fields string
	// methods and refs are by key.
	methods map[cf.Ref]string
	refs    map[cf.Ref][]cf.Ref
}

func compare(ctx context.Context, base, head *cf.Jar) (*diff, error) {
	d := &diff{jars: [2]*cf.Jar{base, head}, shapes: map[string]string{}, methods: [2]map[cf.Ref]string{{}, {}}}
	var releases [2]map[string]string
	for side, jar := range d.jars {
		if err := jar.ParseAll(ctx); err != nil {
			return nil, err
		}
		releases[side] = releasesOf(jar)
	}
	for _, name := range union(base.Names(), head.Names()) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		before, after := d.versions(baseSide, name), d.versions(headSide, name)
		same := slices.EqualFunc(before, after, func(a, b *cf.Class) bool { return a.Data == b.Data }) && releases[baseSide][name] == releases[headSide][name]
		if !same && !generated.MatchString(name) && d.add(name, [2]outline{outlineOf(before, releases[baseSide][name]), outlineOf(after, releases[headSide][name])}) {
			d.classes = append(d.classes, name)
		}
	}
	return d, nil
}

// versions cannot fail after ParseAll.
func (d *diff) versions(side int, name string) []*cf.Class {
	versions, _ := d.jars[side].Versions(name)
	return versions
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// releasesOf lists, for each class, the releases of Java that have a version of their own.
func releasesOf(jar *cf.Jar) map[string]string {
	releases := map[string]string{}
	for _, file := range jar.Files() {
		if rest, ok := strings.CutPrefix(file, "META-INF/versions/"); ok {
			release, name, _ := strings.Cut(rest, "/")
			releases[strings.TrimSuffix(name, ".class")] += release + " "
		}
	}
	return releases
}

func outlineOf(versions []*cf.Class, releases string) outline {
	o := outline{methods: map[cf.Ref]string{}, refs: map[cf.Ref][]cf.Ref{}}
	for version, c := range versions {
		d := newDigester(c)
		o.header, o.fields = o.header+digest(releases, d.header()), o.fields+d.fields()
		for i := range c.Methods {
			ref := d.ref(&c.Methods[i])
			key := d.key(ref)
			o.methods[key], o.refs[key] = o.methods[key]+digest(version, d.method(&c.Methods[i])), append(o.refs[key], ref)
		}
	}
	return o
}

// add records how a class differs, and reports whether it does.
func (d *diff) add(name string, sides [2]outline) bool {
	for side, o := range sides {
		other := sides[1-side]
		switch {
		case o.header == "":
		case other.header == "":
			d.shapes[name] = "which " + onlyOn[side]
		case o.header != other.header:
			d.shapes[name] = "whose declaration changed"
		case o.fields != other.fields:
			d.shapes[name] = "whose fields changed"
		}
		for key, sum := range o.methods {
			how := changed
			if other.methods[key] == "" {
				how = onlyOn[side]
			} else if other.methods[key] == sum {
				continue
			}
			for _, ref := range o.refs[key] {
				d.methods[side][ref] = how
			}
		}
	}
	return d.shapes[name] != "" || !maps.Equal(sides[baseSide].methods, sides[headSide].methods)
}
