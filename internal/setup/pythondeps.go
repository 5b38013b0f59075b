package setup

// This file installs a Python project's dependencies, in the way that its files ask for.

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/pytest"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

const (
	// pytestBenchmark asks for a version that tare's plugin fits.
	pytestBenchmark = "'pytest-benchmark>=4'"
	pipInstall      = "python -m pip install"
)

var (
	namesHarness = regexp.MustCompile(`(?i)pytest[-_.]benchmark`)
	namesPytest  = regexp.MustCompile(`(?i)\bpytest\b`)
	// setupExtra matches the start of an extra in setup.py or setup.cfg, if it is named as those for tests are.
	setupExtra = regexp.MustCompile(`(?s)extras_require.*?[\s"'{(](tests?|testing|bench\w*)["']?\s*[:=]`)
)

var pipCache = cache{folders: []string{"~/.cache/pip"}, variable: "PIP_CACHE_DIR", name: "pip"}

// A pythonManager installs from its lock file into .venv, where tare looks for the harness.
type pythonManager struct {
	tool, lock, install string
	// group and extra are its flags that choose those. add installs a further package.
	group, extra, add string
	cache             cache
}

const venvPipInstall = ".venv/bin/python -m ensurepip && .venv/bin/python -m pip install"

var pythonManagers = []pythonManager{
	{
		tool: "uv", lock: "uv.lock", install: "uv sync --locked", group: "--group", extra: "--extra",
		add:   "uv pip install --python .venv",
		cache: cache{folders: []string{"~/.cache/uv"}, variable: "UV_CACHE_DIR", name: "uv"},
	}, {
		tool: "poetry", lock: "poetry.lock", install: "python -m venv .venv && poetry install",
		group: "--with", extra: "--extras", add: venvPipInstall,
		cache: cache{folders: []string{"~/.cache/pypoetry"}, variable: "POETRY_CACHE_DIR", name: "poetry"},
	}, {
		tool: "pdm", lock: "pdm.lock", install: "python -m venv .venv && pdm sync",
		group: "--group", extra: "--group", add: venvPipInstall,
		cache: cache{folders: []string{"~/.cache/pdm"}, variable: "PDM_CACHE_DIR", name: "pdm"},
	}, {
		tool: "pipenv", lock: "Pipfile.lock", install: "python -m venv .venv && pipenv sync --dev", add: venvPipInstall,
		cache: cache{folders: []string{"~/.cache/pipenv"}, variable: "PIPENV_CACHE_DIR", name: "pipenv"},
	},
}

// A dependencySet is an optional part of a project's dependencies.
type dependencySet struct {
	kind setKind
	// name is a path for requirements. text holds the names of its packages.
	name, text string
}

type setKind int

const (
	groupSet setKind = iota
	extraSet
	requirementsSet
)

func setsOf(kind setKind, lists map[string]any) (sets []dependencySet) {
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		sets = append(sets, dependencySet{kind, name, fmt.Sprint(lists[name])})
	}
	return sets
}

// forBenchmarks picks the sets that the benchmarks are likely to need: those that are named after
// them, and one with the harness. Failing that, benchmarks that lie among the tests get one with pytest.
func (p *project) forBenchmarks(file string, sets []dependencySet) (chosen []dependencySet) {
	// A set for the tests is smaller than one for all of development.
	rank := func(s dependencySet) int {
		inName := func(word string) bool { return strings.Contains(s.name, word) }
		return slices.IndexFunc([]string{"bench", "test", ""}, inName)
	}
	slices.SortStableFunc(sets, func(a, b dependencySet) int { return rank(a) - rank(b) })
	first := slices.IndexFunc(sets, func(s dependencySet) bool { return namesHarness.MatchString(s.text) })
	amongTests := strings.Contains(path.Dir(file), "test") || p.nearest(file, "conftest.py") != ""
	if first < 0 && amongTests {
		first = slices.IndexFunc(sets, func(s dependencySet) bool { return namesPytest.MatchString(s.text) })
	}
	for i, set := range sets {
		if i == first || rank(set) == 0 {
			chosen = append(chosen, set)
		}
	}
	return chosen
}

// lacksHarness reports whether the harness has to be installed besides some sets, and what is always installed.
func (p *project) lacksHarness(sets []dependencySet, always ...any) bool {
	return len(p.Commands) == 0 && !namesHarness.MatchString(fmt.Sprint(sets, always))
}

// installLocked installs from the lock file above a benchmark.
func (p *project) installLocked(t *toolchain, m pythonManager, file string) {
	root, line := path.Dir(p.nearest(file, m.lock)), m.install
	manifests := []pyproject{p.pyprojectIn(root)}
	if top, ok := p.uvWorkspaceOf(file); ok && m.tool == "uv" {
		// The members share one environment, so a later command must not remove what an earlier one has installed.
		root, line = top, line+" --all-packages --inexact"
		manifests = []pyproject{p.pyprojectIn(path.Dir(p.nearest(file, pythonManifest))), p.pyprojectIn(top)}
	}
	var sets []dependencySet
	always := []any{string(p.tree.Read(path.Join(root, "Pipfile")))}
	for _, manifest := range manifests {
		poetry := manifest.Tool.Poetry
		always = append(always, manifest.Project.Dependencies, manifest.Tool.UV,
			poetry.Dependencies, poetry.DevDependencies)
		if m.group != "" {
			sets = slices.Concat(sets, manifest.sets(), setsOf(groupSet, poetry.Group))
		}
	}
	sets = p.forBenchmarks(file, sets)
	for _, set := range sets {
		flag := map[setKind]string{groupSet: m.group, extraSet: m.extra}[set.kind]
		line += " " + cmdline.Line(flag, set.name)
	}
	t.run(".", pipInstall+" "+m.tool)
	t.run(root, line)
	if p.lacksHarness(sets, always...) {
		t.run(root, m.add+" "+pytestBenchmark)
	}
	// tare looks for .venv only in the repository's root, and in pytest's.
	if testRoot := pytest.RootOf(p.tree, file); root != "." && root != testRoot {
		t.run(testRoot, cmdline.Line("ln", "-s", "./"+relativeTo(testRoot, root)+"/.venv", ".venv"))
	}
	t.keep(m.cache, path.Join(root, m.lock))
}

func (m pyproject) sets() []dependencySet {
	return slices.Concat(setsOf(groupSet, m.Groups), setsOf(extraSet, m.Project.Extras))
}

// uvWorkspaceOf returns the root of the workspace that a file lies in, if there is one.
func (p *project) uvWorkspaceOf(file string) (string, bool) {
	for _, dir := range p.tree.FoldersAbove(file, "uv.lock") {
		if strings.Contains(string(p.tree.Read(path.Join(dir, pythonManifest))), "[tool.uv.workspace]") {
			return dir, true
		}
	}
	return "", false
}

// installByPip installs the project above a benchmark into the job's own Python.
func (p *project) installByPip(t *toolchain, file string) {
	manifestFile := p.nearest(file, pythonManifest, "setup.py")
	dir := path.Dir(manifestFile)
	manifest := p.pyprojectIn(dir)
	script := slices.Concat(p.tree.Read(path.Join(dir, "setup.py")), p.tree.Read(path.Join(dir, "setup.cfg")))
	sets := manifest.sets()
	if name := firstGroup(setupExtra, script); name != "" {
		sets = append(sets, dependencySet{extraSet, name, "pytest"})
	}
	always, optional := p.requirementFiles(file, dir)
	sets = append(always, p.forBenchmarks(file, append(sets, optional...))...)

	var arguments, extras []string
	for _, set := range sets {
		switch set.kind {
		case groupSet:
			// Groups came with pip 25.1.
			t.run(".", pipInstall+" --upgrade pip")
			arguments = append(arguments, "--group", set.name)
		case extraSet:
			extras = append(extras, set.name)
		case requirementsSet:
			arguments = append(arguments, "--requirement", set.name)
			t.keep(pipCache, path.Join(dir, set.name))
		}
	}
	if pytest.IsPackage(p.tree, dir) {
		target := "."
		if len(extras) > 0 {
			target += "[" + strings.Join(extras, ",") + "]"
		}
		arguments = append(arguments, "--editable", target)
		t.keep(pipCache, manifestFile)
	}
	if len(arguments) > 0 {
		t.run(dir, pipInstall+" "+cmdline.Line(arguments...))
	}
	if p.lacksHarness(sets, manifest.Project.Dependencies) {
		t.run(".", pipInstall+" "+pytestBenchmark)
	}
}

// requirementFiles lists those of the project in dir that lie above a benchmark, with their paths from dir.
// A plain requirements.txt is always installed.
func (p *project) requirementFiles(benchmark, dir string) (always, optional []dependencySet) {
	for _, file := range p.files {
		rel, inside := strings.CutPrefix(file, dir+"/")
		if !inside && dir != "." || !isRequirementsAbove(file, benchmark) {
			continue
		}
		set := dependencySet{requirementsSet, rel, string(p.tree.Read(file))}
		if path.Base(file) == "requirements.txt" {
			always = append(always, set)
		} else {
			optional = append(optional, set)
		}
	}
	return always, optional
}

func isRequirementsAbove(file, benchmark string) bool {
	folder, name := path.Split(file)
	if path.Base(folder) == "requirements" {
		folder, name = strings.TrimSuffix(folder, "requirements/"), "requirements/"+name
	}
	return strings.HasPrefix(benchmark, folder) && strings.Contains(name, "requirements") && path.Ext(name) == ".txt"
}
