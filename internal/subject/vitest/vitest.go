// Package vitest is the subject for Vitest's benchmarks. It finds the bench files and gives each side
// its node_modules. Package harness measures them through a hook in tinybench, which Vitest runs them with.
package vitest

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/engine"
	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
	"github.com/tare-bench/tare/report"
)

// Name is what --harness calls it.
const Name = "vitest"

const manifestFile = "package.json"

//go:embed hook.mjs
var hook string

// Harness returns the harness for Vitest.
func Harness() harness.Harness {
	return harness.Harness{
		Name: Name, LooksFor: "Vitest: a file such as x.bench.ts, in a package that uses vitest",
		// That is tinybench's default up to Vitest 4.
		PlainLength: 500 * time.Millisecond, LeastSample: 60 * time.Millisecond, Find: findBenchFiles, Build: build,
		// V8 compiles and collects on other threads, and waits for them.
		Guard: engine.GuardLimits{Waiting: 0.1, Helped: 0.2},
	}
}

var (
	script = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	// usualName is what Vitest takes by default. A project that sets its own has to import bench.
	usualName    = regexp.MustCompile(`\.bench(mark)?\.[cm]?[jt]sx?$`)
	callsBench   = regexp.MustCompile(`\bbench(\.\w+)?\(`)
	importsBench = regexp.MustCompile(`import\s*\{[^}]*\bbench\b[^}]*\}\s*from\s*['"]vitest['"]`)
)

func findBenchFiles(tree *workspace.Tree) []string {
	usesVitest := func(dir string) bool {
		return bytes.Contains(tree.Read(path.Join(dir, manifestFile)), []byte(`"vitest"`))
	}
	return slices.DeleteFunc(tree.Sources(script.MatchString), func(file string) bool {
		if !strings.Contains(file, "bench") || !slices.ContainsFunc(tree.FoldersAbove(file, manifestFile), usesVitest) {
			return true
		}
		text := tree.Read(file)
		return !callsBench.Match(text) || !usualName.MatchString(file) && !importsBench.Match(text)
	})
}

// rootOf returns the folder that Vitest is run in for a file: the nearest with its settings, or else with a package.
func rootOf(tree *workspace.Tree, file string) string {
	var settings []string
	for _, stem := range []string{"vitest.config", "vite.config", "vitest.workspace"} {
		for _, ending := range []string{".ts", ".mts", ".cts", ".js", ".mjs", ".cjs"} {
			settings = append(settings, stem+ending)
		}
	}
	return slices.Concat(tree.FoldersAbove(file, settings...), tree.FoldersAbove(file, manifestFile))[0]
}

func build(ctx context.Context, site *harness.Site, files []string) ([]*harness.Program, error) {
	node, err := site.Tool("node", "apt-get install nodejs npm")
	if err != nil {
		return nil, err
	}
	return site.BuildRoots(files, rootOf, func(root string, files []string) (programs []*harness.Program, err error) {
		if err := provideModules(ctx, site, files[0]); err != nil {
			return nil, err
		}
		vitest := findPackage(site.Path(path.Dir(files[0])), "vitest")
		if vitest == "" {
			return nil, harness.Missing("Vitest", "npm install")
		}
		env, err := hookedEnv(site, vitest)
		for _, file := range files {
			p := &harness.Program{Group: file, Files: []string{file}, Dir: site.Path(root), Env: env}
			drive(site, []string{node, filepath.Join(vitest, "vitest.mjs")}, p)
			programs = append(programs, p)
		}
		return programs, err
	})
}

// findPackage returns the real folder of the package that code in a folder gets by a name, or "".
func findPackage(dir, name string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, err := filepath.EvalSymlinks(filepath.Join(dir, modulesFolder, name)); err == nil {
			return found
		}
	}
	return ""
}

// hookedEnv has Node load the hook, and tells that where the modules are which Vitest will use.
func hookedEnv(site *harness.Site, vitest string) ([]string, error) {
	hookFile, err := site.Unpack("hook.mjs", hook)
	modules := map[string]string{}
	for _, name := range []string{"tinybench", "@vitest/runner"} {
		main := filepath.Join(findPackage(vitest, name), "dist", "index.js")
		if _, err := os.Stat(main); err == nil && filepath.IsAbs(main) {
			modules[name] = fileURL(main)
		}
	}
	list, _ := json.Marshal(modules)
	options := proc.Getenv(site.Env(), "NODE_OPTIONS") + " --import=" + fileURL(hookFile)
	return append(site.Env(), "NODE_OPTIONS="+options, "TARE_WORKER_MODULES="+string(list), "NO_COLOR=1"), err
}

func fileURL(file string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()
}

// drive completes a program for one bench file.
func drive(site *harness.Site, vitest []string, p *harness.Program) {
	// A worker has to be a process, since that is what gets pinned, and it may wait long for an order.
	args := slices.Concat(vitest, []string{
		"bench", "--run", "--pool=forks", "--maxWorkers=1", "--testTimeout=0", "--coverage.enabled=false",
		"--passWithNoTests", site.Path(p.Group),
	})
	var projects map[string]string
	p.List = func(ctx context.Context, run harness.Rehearse) ([]harness.Benchmark, error) {
		benchmarks, err := site.ListByHook(ctx, run, args)
		projects = nameByProject(benchmarks)
		return benchmarks, err
	}
	p.Start = harness.Worker(func(_ harness.Launch, names []string) (_, env []string) {
		project, oneOfSeveral := projects[names[0]]
		if !oneOfSeveral {
			return args, nil
		}
		return slices.Concat(args, []string{"--project=" + project}), []string{"TARE_WORKER_PREFIX=" + label(project)}
	}).Start
	p.Whole = &harness.WholeRun{
		Command: func(result string) (_, env []string) {
			return slices.Concat(args, []string{"--outputJson=" + result}), nil
		},
		Name: func(c report.Case) string {
			_, name, _ := strings.Cut(c.Group+" > "+c.Name, " > ")
			return name
		},
	}
}

// label starts the name of a benchmark in one project of several, as it does in Vitest's reports. Version 5 adds a suffix.
func label(project string) string { return "|" + strings.TrimSuffix(project, " (bench)") + "| " }

// nameByProject labels the benchmarks of a file that runs in several projects, and returns each name's project.
func nameByProject(benchmarks []harness.Benchmark) map[string]string {
	projects := map[string]string{}
	several := slices.ContainsFunc(benchmarks, func(b harness.Benchmark) bool { return b.Batch != benchmarks[0].Batch })
	for i := 0; several && i < len(benchmarks); i++ {
		b := &benchmarks[i]
		b.Name = label(b.Batch) + b.Name
		projects[b.Name] = b.Batch
	}
	return projects
}
