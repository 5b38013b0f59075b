package reach

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/plan"
)

// Harness has the prefixes of JMH itself. Its samples and its own benchmarks lie under org.openjdk.jmh too.
var Harness = []string{
	"org.openjdk.jmh.annotations.", "org.openjdk.jmh.generators.", "org.openjdk.jmh.infra.", "org.openjdk.jmh.profile.",
	"org.openjdk.jmh.results.", "org.openjdk.jmh.runner.", "org.openjdk.jmh.util.",
}

// Includes reports whether a dotted class name has one of the prefixes, or without any, whether it is not JMH's.
func Includes(prefixes []string, class string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(class, prefix) }
	if len(prefixes) == 0 {
		return !slices.ContainsFunc(Harness, starts)
	}
	return slices.ContainsFunc(prefixes, starts)
}

// Method returns the unit of a Java method.
func Method(m classfile.Ref) plan.Unit {
	signature := strings.Join(classfile.ParamNames(m.Descriptor), ",")
	return plan.Unit{Group: classfile.Dotted(m.Class), Name: m.Name, Signature: signature}
}
