// Package gbench is the subject for Google Benchmark. It builds a CMake project's benchmarks,
// or takes executables that a prepare command has built, and package harness measures them.
//
// It needs no hook: the harness's own flags ask for one short run, and its own CPU time covers just the timed loop.
package gbench

import (
	"context"
	"path"
	"time"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// Name is what --harness calls it.
const Name = "google-benchmark"

// plainLength is the default of --benchmark_min_time.
const plainLength = 500 * time.Millisecond

// ByCMake returns the harness for CMake projects, which are configured with the given further arguments.
func ByCMake(arguments []string) harness.Harness {
	return harness.Harness{
		Name: Name, LooksFor: "Google Benchmark: a C++ file with a BENCHMARK(…), below a CMakeLists.txt; for another build, see --exe",
		PlainLength: plainLength, Facts: arguments, Find: findSources,
		Build: func(ctx context.Context, site *harness.Site, files []string) ([]*harness.Program, error) {
			return buildProjects(ctx, site, files, arguments)
		},
	}
}

// Prepared returns the harness for executables that the prepare command builds. Their paths are from the repository's root.
func Prepared(executables []string) harness.Harness {
	return harness.Harness{
		Name: Name, PlainLength: plainLength, Facts: executables, Named: true,
		Find:       func(*workspace.Tree) []string { return executables },
		PrepareEnv: recordLinks, Build: takePrepared,
	}
}

func takePrepared(_ context.Context, site *harness.Site, executables []string) (programs []*harness.Program, _ error) {
	for _, rel := range executables {
		p := &harness.Program{Group: path.Clean(rel), Dir: site.Tree.Root, Env: site.Env(), Executable: site.Path(rel)}
		p.LinkOf = recorderOf(site).linkOf
		if !site.Tree.Has(rel) {
			p.Broken = "the prepare command has not built " + rel
		}
		if site.Wants(p.Group) {
			programs = append(programs, drive(p))
		}
	}
	return programs, nil
}
