package pytest

// This file gives a side its interpreter. That is the user's own, with the side's code first on its path.
// Where that would not be the side's version, because code has to be compiled or the
// change is to the dependencies, the side gets an environment of its own on top of the user's.

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// setUpPython returns the interpreter for the tests below a root, of which file is one.
func setUpPython(ctx context.Context, site *harness.Site, root, file string) (string, error) {
	python, err := findPython(ctx, site, root)
	// Who prepares the sides has installed what they need.
	if err != nil || site.Job.Prepare != "" && site.Tree.HasOwnPython(python) {
		return python, err
	}
	var wanted []string
	for _, dir := range site.Tree.FoldersAbove(file, "pyproject.toml", "setup.py", "requirements.txt") {
		more, err := toInstall(site, dir)
		if err != nil {
			return "", err
		}
		wanted = append(wanted, more...)
	}
	if len(wanted) == 0 {
		return python, nil
	}
	if !site.Tree.HasOwnPython(python) {
		if python, err = site.Tree.OwnPython(ctx, python, site.Env()); err != nil {
			return "", fmt.Errorf("%s needs a Python environment of its own, which could not be made: %w", site.Side.Name, err)
		}
	}
	// An environment that uv has made has no pip.
	line := fmt.Sprintf("%[1]s -m pip --version || %[1]s -m ensurepip; %[1]s -m pip install --quiet %[2]s",
		cmdline.Line(python), cmdline.Line(wanted...))
	return python, site.Tree.WithKeptTimes(func() error {
		return site.Install(ctx, root, line, "CARGO_TARGET_DIR="+site.Tree.Lasting("extensions"))
	})
}

// findPython returns the first interpreter that has the harness: of the side, of the active environment, of the checkout, or on PATH.
func findPython(ctx context.Context, site *harness.Site, root string) (string, error) {
	usual := func(top string) []string {
		return []string{
			filepath.Join(top, root, ".venv"), filepath.Join(top, root, "venv"),
			filepath.Join(top, ".venv"), filepath.Join(top, "venv"),
		}
	}
	active := []string{proc.Getenv(site.Env(), "VIRTUAL_ENV")}
	var candidates []string
	for _, dir := range slices.Concat(usual(site.Tree.Root), active, usual(site.Tree.Checkout())) {
		if dir != "" {
			candidates = append(candidates, filepath.Join(dir, "bin", "python"), filepath.Join(dir, "Scripts", "python.exe"))
		}
	}
	for _, name := range []string{"python", "python3"} {
		if onPath, err := site.Tool(name, ""); err == nil {
			candidates = append(candidates, onPath)
		}
	}
	// Behind a version manager's shim, this also finds the interpreter itself.
	const probe = "import importlib.util, sys; importlib.util.find_spec('pytest_benchmark') and print(sys.executable)"
	for _, python := range candidates {
		if _, err := os.Stat(python); err != nil {
			continue
		}
		found, _ := site.Run(ctx, site.Path(root), nil, python, "-c", probe)
		if found = bytes.TrimSpace(found); len(found) > 0 {
			return string(found), nil
		}
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", harness.Missing("pytest-benchmark", "python3 -m pip install pytest-benchmark")
}

var (
	compiles        = regexp.MustCompile(`maturin|scikit.build|mesonpy|ext.modules|cythonize|setuptools.rust`)
	isPackage       = regexp.MustCompile(`(?m)^\[(project|build-system|tool\.poetry)\]`)
	requirementFile = regexp.MustCompile(`^requirements([-_](base|prod\w*|test\w*|bench\w*))?\.txt$`)
	lockFiles       = []string{"uv.lock", "poetry.lock", "pdm.lock"}
)

// toInstall returns pip's arguments for the project in a folder. There are none if the user's environment will do.
func toInstall(site *harness.Site, dir string) (arguments []string, err error) {
	for _, file := range site.Tree.FilesIn(dir) {
		if requirementFile.MatchString(path.Base(file)) && site.Differs(file) {
			arguments = append(arguments, "--requirement", site.Path(file))
		}
	}
	manifest, script := site.Tree.Read(path.Join(dir, "pyproject.toml")), site.Tree.Read(path.Join(dir, "setup.py"))
	own := dependenciesOf(site.Tree, dir)
	other := site.Job.Other(site.Side)
	changed := other != nil && !own.equal(dependenciesOf(other.Tree, dir))
	compiled := site.Job.Prepare == "" && (compiles.Match(manifest) || compiles.Match(script))
	if !changed && !compiled || !isPackage.Match(manifest) && script == nil {
		return arguments, nil
	}
	// Only an editable install leaves compiled modules among the sources, which come first on the path.
	// Meson's would need its build tools whenever it is imported.
	if !bytes.Contains(manifest, []byte("mesonpy")) {
		arguments = append(arguments, "--editable")
	}
	arguments = append(arguments, site.Path(dir))
	if !changed || len(own.pins) == 0 {
		return arguments, nil
	}
	pins, err := site.Unpack(path.Join(site.Side.Name, dir, "pins.txt"), strings.Join(own.pins, "\n"))
	return append(arguments, "--constraint", pins), err
}

// dependencies are what a project declares, and the versions that its lock file has for them.
type dependencies struct {
	declared string
	pins     []string
}

func (d dependencies) equal(other dependencies) bool {
	return d.declared == other.declared && slices.Equal(d.pins, other.pins)
}

func dependenciesOf(tree *workspace.Tree, dir string) (d dependencies) {
	var manifest struct {
		Project struct{ Dependencies []string }
		Tool    struct {
			Poetry struct{ Dependencies map[string]any }
		}
	}
	// pip will say what is wrong with a file.
	_ = toml.Unmarshal(tree.Read(path.Join(dir, "pyproject.toml")), &manifest)
	// What a script declares is not known without running it.
	d.declared = fmt.Sprint(manifest, string(tree.Read(path.Join(dir, "setup.py"))), string(tree.Read(path.Join(dir, "setup.cfg"))))
	for _, name := range lockFiles {
		d.pins = append(d.pins, pinsIn(tree.Read(path.Join(dir, name)))...)
	}
	return d
}

// pinsIn returns NAME==VERSION for each package that a lock file takes from an index, in one version.
func pinsIn(text []byte) (pins []string) {
	var lock struct {
		Package []struct {
			Name, Version string
			Source        map[string]any
		}
	}
	_ = toml.Unmarshal(text, &lock)
	versions := map[string][]string{}
	for _, p := range lock.Package {
		if p.Source == nil || p.Source["registry"] != nil {
			versions[p.Name] = append(versions[p.Name], p.Version)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if all := slices.Compact(versions[name]); len(all) == 1 {
			pins = append(pins, name+"=="+all[0])
		}
	}
	return pins
}
