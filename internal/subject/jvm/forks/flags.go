package forks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Flags are JMH's command-line flags, each with its value.
type Flags [][]string

// resolved are the flags that reach a fork through the benchmark's settings, or that tare replaces.
// JMH refuses a flag that comes twice.
var resolved = []string{"f", "wf", "wi", "w", "wbs", "i", "r", "bs", "t", "bm", "p", "foe"}

// ParseFlags refuses the flags that would keep a fork's results from tare.
func ParseFlags(words []string) (Flags, error) {
	var flags Flags
	for i := 0; i < len(words); i++ {
		flag := words[i : i+1]
		name := flagName(flag)
		if slices.Contains([]string{"rf", "rff", "o", "v", "e", "h", "l", "lp", "lprof", "lrf"}, name) {
			return nil, fmt.Errorf("--jmh: tare cannot pass on -%s, since it selects the benchmarks "+
				"and reads the output itself; see --bench and --out", name)
		}
		if !strings.HasPrefix(words[i], "-") {
			return nil, fmt.Errorf("--jmh: %q is not a flag; --bench selects the benchmarks", words[i])
		}
		if !strings.ContainsAny(words[i], "=0123456789") && i+1 < len(words) {
			flag = words[i : i+2]
			i++
		}
		flags = append(flags, flag)
	}
	return flags, nil
}

// flagName knows JMH's other spellings: -f=1, -f1, and a prefix.
func flagName(flag []string) string {
	name := strings.TrimLeft(flag[0], "-")
	if end := strings.IndexAny(name, "=0123456789"); end >= 0 {
		name = name[:end]
	}
	return cmp.Or(prefixes[name], name)
}

var prefixes = map[string]string{
	"fo": "foe", "wb": "wbs", "pr": "prof", "pro": "prof", "lr": "lrf", "lpr": "lprof", "lpro": "lprof",
}

// Has reports whether any of the flags, named without a dash, was given.
func (f Flags) Has(names ...string) bool {
	return slices.ContainsFunc(f, func(flag []string) bool { return slices.Contains(names, flagName(flag)) })
}

func (f Flags) without(names ...string) Flags {
	return slices.DeleteFunc(slices.Clone(f), func(flag []string) bool { return Flags{flag}.Has(names...) })
}
