package render

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/compare"
	"github.com/tare-bench/tare/report"
)

// A namer shows as much of the package and the parameters as tells an analysis's cases apart.
type namer struct {
	// group is what all cases' groups begin with, and step what separates a group's parts.
	group, step string
	// several says that the cases with results are in more than one group.
	several bool
	// varies has the parameters that are shown.
	varies map[string]bool
	// only is the group of the cases with results, unless there are several.
	only string
}

// alwaysThere are the parameters that a harness gives every case.
var alwaysThere = []string{"cpu", "mode", "job", "measurement"}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// newNamer goes by the cases that the change affects, so that the others make no name longer.
func newNamer(all []compare.Case) namer {
	var cases []*compare.Case
	for i := range all {
		if all[i].Verdict != compare.Unaffected {
			cases = append(cases, &all[i])
		}
	}
	n := namer{step: ".", varies: map[string]bool{}}
	if len(cases) == 0 {
		return n
	}
	// Go packages are paths, and Java's and .NET's classes have dots.
	isPath := func(c *compare.Case) bool { return separator(c) != "." || strings.Contains(c.Group, "/") }
	if slices.ContainsFunc(cases, isPath) {
		n.step = "/"
	}
	first := cases[0]
	shared := strings.Split(first.Group, n.step)
	for _, c := range cases {
		parts := strings.Split(c.Group, n.step)
		n.several = n.several || c.Group != first.Group
		for len(shared) > len(parts) || !slices.Equal(shared, parts[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
		for key, value := range c.Params {
			n.varies[key] = n.varies[key] || !slices.Contains(alwaysThere, key) || value != first.Params[key]
		}
	}
	n.only = first.Group
	n.group = strings.TrimSpace(strings.Join(shared, n.step))
	return n
}

// of returns a case's short package name, and what goes before and after its own name.
func (n namer) of(c *compare.Case) (pkg, prefix, params string) {
	pkg = c.Group
	if rest, within := strings.CutPrefix(c.Group, n.group); within && n.endsAPart(rest) {
		last := path.Base(majorVersion.ReplaceAllString(c.Group, ""))
		pkg = cmp.Or(strings.TrimLeft(rest, n.step+" "), last)
	}
	if c.Group == "" {
		pkg = ""
	} else if n.several || c.Group != n.only {
		prefix = pkg + separator(c)
	}
	for _, key := range slices.Sorted(maps.Keys(c.Params)) {
		// The group tells the harnesses apart.
		if n.varies[key] && key != report.HarnessParam {
			params += " " + key + "=" + c.Params[key]
		}
	}
	return pkg, prefix, params
}

// endsAPart tells m/codec/json, which lies within m/codec, from m/codecs.
func (n namer) endsAPart(rest string) bool {
	return n.group == "" || rest == "" || strings.HasPrefix(strings.TrimLeft(rest, " "), n.step)
}

func separator(c *compare.Case) string {
	if strings.ContainsAny(c.Group, " :") || c.Params[report.HarnessParam] != "" {
		return " › "
	}
	return "."
}

// tagged is a name with the case's tags.
func tagged(name string, c *compare.Case) string {
	tags := report.WithoutTraits(c.Tags)
	if len(tags) == 0 {
		return name
	}
	return name + " #" + strings.Join(tags, " #")
}
