package golang

import (
	"github.com/tare-bench/tare/internal/job"
)

// HarnessName is what --harness calls Go's benchmarks.
const HarnessName = "go"

// Search implements job.Findable.
func (o Options) Search() job.Search {
	return job.Search{Harness: HarnessName, LooksFor: "Go: a func Benchmark… in a _test.go file"}
}

// Presence implements job.Findable.
func (o Options) Presence(j *job.Job) (presence job.Presence) {
	for _, side := range j.Sides {
		if side == nil {
			continue
		}
		packages, _, err := side.Tree.Packages([]string{allPackages})
		if err != nil || len(packages) > 0 || len(side.Tree.Sources(isModuleFile)) > 0 {
			presence = job.Possible
		}
		for _, p := range packages {
			if p.Benchmarks {
				return job.Present
			}
		}
	}
	return presence
}

func isModuleFile(name string) bool { return name == "go.mod" }
