package forks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tare-bench/tare/internal/subject/jvm/jmhflag"
)

// resolved are the flags that reach a fork through the benchmark's settings, or that tare replaces.
// JMH refuses a flag that comes twice.
var resolved = []string{"f", "wf", "wi", "w", "wbs", "i", "r", "bs", "t", "bm", "p", "foe"}

// ParseFlags refuses the flags that would keep a fork's results from tare.
func ParseFlags(words []string) (jmhflag.Flags, error) {
	flags, err := jmhflag.Parse(words)
	if errors.Is(err, jmhflag.ErrPattern) {
		return nil, fmt.Errorf("--jmh: %w; --bench selects the benchmarks", err)
	} else if err != nil {
		return nil, fmt.Errorf("--jmh: %w", err)
	}
	for _, flag := range flags {
		if slices.Contains([]string{"rf", "rff", "o", "v", "e", "h", "l", "lp", "lprof", "lrf"}, flag.Name) {
			return nil, fmt.Errorf("--jmh: tare cannot pass on -%s, since it selects the benchmarks "+
				"and reads the output itself; see --bench and --out", flag.Name)
		}
	}
	return flags, nil
}
