// Package criterion is the subject for Rust's Criterion. It builds a Cargo package's benchmarks
// against a copy of Criterion that has tare's hook in it, and package harness measures them.
package criterion

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// Name is what --harness calls it.
const Name = "criterion"

const manifestFile = "Cargo.toml"

// Harness returns the harness for Cargo packages, which are built with the given further arguments.
func Harness(arguments []string) harness.Harness {
	return harness.Harness{
		Name: Name, LooksFor: "Criterion: a Cargo.toml that names criterion, and has a [[bench]] with harness = false",
		// Its own run takes five seconds, but in a hundred samples. One holds all but the rarest costs.
		PlainLength: time.Second, Facts: arguments, Find: findBenches,
		Build: func(ctx context.Context, site *harness.Site, files []string) ([]*harness.Program, error) {
			return buildPackages(ctx, site, files, arguments)
		},
	}
}

// findBenches returns the main file of each bench target that brings its own harness, in a package that uses Criterion.
func findBenches(tree *workspace.Tree) (files []string) {
	for _, file := range tree.Sources(func(name string) bool { return name == manifestFile }) {
		var manifest struct {
			Bench []struct {
				Name, Path string
				Harness    *bool
			}
		}
		text := tree.Read(file)
		if !bytes.Contains(text, []byte("criterion")) {
			continue
		}
		if toml.Unmarshal(text, &manifest) != nil {
			// It stands for its targets. Cargo will list those, or say what is wrong with it.
			files = append(files, file)
		}
		for _, bench := range manifest.Bench {
			for _, main := range []string{bench.Path, "benches/" + bench.Name + ".rs", "benches/" + bench.Name + "/main.rs"} {
				rel := path.Join(path.Dir(file), main)
				if main != "" && bench.Harness != nil && !*bench.Harness && tree.Has(rel) {
					files = append(files, rel)
					break
				}
			}
		}
	}
	return files
}

// drive completes a program that has its Executable. It returns false if that is not Criterion's.
func drive(site *harness.Site, p *harness.Program) bool {
	code, _ := os.ReadFile(p.Executable)
	hooked := bytes.Contains(code, []byte("TARE_WORKER"))
	if !hooked && !bytes.Contains(code, []byte("CRITERION_HOME")) {
		return false
	}
	// With this, it does not ask Cargo where to put its reports.
	p.Env = append(p.Env, "CRITERION_HOME="+filepath.Join(site.Job.Space.WorkDir, "criterion"))
	flags := []string{"--bench", "--noplot"}
	p.List = func(ctx context.Context, run harness.Rehearse) ([]harness.Benchmark, error) {
		if !hooked {
			return nil, &harness.UnfitError{Reason: "tare's hook does not fit its copy of Criterion"}
		}
		return site.ListByHook(ctx, run, slices.Concat([]string{p.Executable}, flags))
	}
	p.DryRun = []string{p.Executable, "--test"}
	p.Start = harness.Worker(func(launch harness.Launch, _ []string) (args, env []string) {
		return slices.Concat([]string{launch.Executable}, flags), nil
	}).Start
	p.Whole = &harness.WholeRun{
		Command: func(result string) (args, env []string) {
			brief := []string{"--sample-size=10", "--warm-up-time=0.05", "--measurement-time=0.2", "--nresamples=1001"}
			return slices.Concat([]string{p.Executable}, flags, brief), []string{"CRITERION_HOME=" + result}
		},
		Name: func(c report.Case) string { return c.Name },
	}
	return true
}
