package golang

import (
	"slices"

	"github.com/tare-bench/tare/internal/engine"
)

// dealBenchmarks leaves only this shard's benchmarks in the builds.
func (j *Subject) dealBenchmarks(builds []packageBuild) {
	unitOf := func(group, source string) engine.Key {
		// Two siblings are one case.
		for side := range j.Sides {
			if d := j.sibling(side, caseName(source)); !d.Exclude {
				return engine.Key{Group: group, Name: d.Name}
			}
		}
		return engine.Key{Group: group, Name: caseName(source)}
	}
	var measured []engine.Key
	for _, b := range builds {
		for _, t := range b.targets {
			for i := 0; t != nil && i < len(t.benchmarks); i++ {
				if !j.Excludes(b.group, caseName(t.benchmarks[i])) {
					measured = append(measured, unitOf(b.group, t.benchmarks[i]))
				}
			}
		}
	}
	own := j.Deal(measured)
	for _, b := range builds {
		for _, t := range []*target{b.targets[engine.Base], b.targets[engine.Head]} {
			if t != nil {
				t.benchmarks = slices.DeleteFunc(t.benchmarks, func(source string) bool { return !own[unitOf(b.group, source)] })
			}
		}
	}
}
