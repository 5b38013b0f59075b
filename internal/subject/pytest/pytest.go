// Package pytest is the subject for pytest-benchmark. It finds the test files that use the
// benchmark fixture, and an interpreter for each side. Package harness measures them through a plugin.
package pytest

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// Name is what --harness calls it.
const Name = "pytest"

//go:embed tare_plugin.py
var plugin string

// Harness returns the harness for pytest-benchmark.
func Harness() harness.Harness {
	return harness.Harness{
		Name: Name, LooksFor: "pytest-benchmark: a test function that takes the fixture benchmark",
		// That is the default of --benchmark-max-time.
		PlainLength: time.Second, LeastSample: 40 * time.Millisecond, Find: findTests, Build: build,
	}
}

// rootMarkers are the files by which pytest knows its root folder.
var rootMarkers = []string{"pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py"}

// RootOf returns the folder that pytest is run in for a file.
func RootOf(tree *workspace.Tree, file string) string {
	if dirs := tree.FoldersAbove(file, rootMarkers...); len(dirs) > 0 {
		return dirs[0]
	}
	return "."
}

func build(ctx context.Context, site *harness.Site, files []string) ([]*harness.Program, error) {
	pluginFile, err := site.Unpack("python/tare_plugin.py", plugin)
	if err != nil {
		return nil, err
	}
	bytecode, err := bytecodeFolder(site)
	if err != nil {
		return nil, err
	}
	return site.BuildRoots(files, RootOf, func(root string, files []string) (programs []*harness.Program, err error) {
		python, err := setUpPython(ctx, site, root, files[0])
		if err != nil {
			return nil, err
		}
		env := site.Tree.ImportPath(site.Env(), slices.Concat(files, site.Job.ChangedSources())...)
		searchPath := append(filepath.SplitList(proc.Getenv(env, "PYTHONPATH")), filepath.Dir(pluginFile))
		env = append(env, "PYTHONPATH="+strings.Join(searchPath, string(filepath.ListSeparator)))
		// Each round starts afresh, and should not compile again, nor write into the user's environment.
		env = append(env, "PYTHONDONTWRITEBYTECODE=", "PYTHONPYCACHEPREFIX="+bytecode)
		for _, file := range files {
			p := &harness.Program{Group: file, Files: []string{file}, Dir: site.Path(root), Env: env}
			p.SourceOf = func(used string) string { return moduleOf(bytecode, used) }
			drive(site, python, p)
			programs = append(programs, p)
		}
		return programs, nil
	})
}

// bytecodeFolder returns the real path of the folder in which Python is to keep what it compiles.
func bytecodeFolder(site *harness.Site) (string, error) {
	folder := filepath.Join(site.Job.Space.CacheDir, "bytecode")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder)
}

// moduleOf returns the source of a file in the bytecode folder, and any other file itself. Python does not open a source that it has compiled.
func moduleOf(bytecode, file string) string {
	mirrored, isBytecode := strings.CutPrefix(file, bytecode)
	if !isBytecode {
		return file
	}
	name, _, _ := strings.Cut(filepath.Base(mirrored), ".")
	source := filepath.Join(filepath.Dir(mirrored), name+".py")
	resolved, _ := filepath.EvalSymlinks(source)
	return cmp.Or(resolved, source)
}

// mostNames bounds those that the plugin is told to keep, since a variable cannot be of any length.
const mostNames = 100

// drive completes a program for one test file.
func drive(site *harness.Site, python string, p *harness.Program) {
	// These override what a project sets so that its ordinary test runs leave the benchmarks out.
	args := []string{
		python, "-m", "pytest", "-p", "tare_plugin", "-p", "no:randomly", "-q", "--color=no", "--maxfail=0", "-m", "", "-k", "",
		"-o", "cache_dir=" + filepath.Join(site.Job.Space.WorkDir, "pytest"),
		"--benchmark-enable", "--benchmark-only", site.Path(p.Group),
	}
	p.List = func(ctx context.Context, run harness.Rehearse) ([]harness.Benchmark, error) {
		return site.ListByHook(ctx, run, args)
	}
	p.Start = harness.Worker(func(launch harness.Launch, names []string) (_, env []string) {
		if list, err := json.Marshal(names); err == nil && len(names) <= mostNames {
			env = append(env, "TARE_WORKER_NAMES="+string(list))
		}
		// The seed decides where strings fall in every dict and set.
		if proc.Getenv(launch.Env, "PYTHONHASHSEED") == "" {
			env = append(env, fmt.Sprint("PYTHONHASHSEED=", launch.Seed))
		}
		return args, env
	}).Start
	p.Whole = &harness.WholeRun{
		Command: func(result string) (_, env []string) {
			return slices.Concat(args, []string{"--benchmark-max-time=0.2", "--benchmark-json=" + result}), nil
		},
		Name: func(c report.Case) string {
			_, name, _ := strings.Cut(c.Group+"::"+c.Name, "::")
			return name
		},
	}
}
