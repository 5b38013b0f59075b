package pytest

// This file says what a side has to install, so that it runs its own version of the project and of its dependencies.

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

var (
	// generates matches the settings of a project whose build makes modules: compiled ones, or one with its version.
	generates = regexp.MustCompile(`maturin|scikit.build|mesonpy|ext.modules|cythonize|setuptools.rust|cffi_modules|mypyc` +
		`|tool\.poetry\.build|(?m:^build\s*=\s*"\S+\.py")|hatch\.build\S*\.hooks|write_to|version_file`)
	extensionSource = regexp.MustCompile(`\.(c|cc|cpp|h|hpp|pyx|pxd|rs|f90)$`)
	declaresPackage = regexp.MustCompile(`(?m)^\[(project|build-system|tool\.poetry)\]`)
	requirementFile = regexp.MustCompile(`^(requirements/[^/]*|[^/]*(requirements|constraints)[^/]*)\.txt$`)
	// forOtherTools matches the name of a requirements file that no benchmark needs.
	forOtherTools = regexp.MustCompile(`doc|lint|mypy|typ(e|ing)|style|release|publish|build`)
	lockFiles     = []string{"uv.lock", "poetry.lock", "pdm.lock"}
)

const pipenvLock = "Pipfile.lock"

// projectFiles mark a folder that may have something to install.
var projectFiles = append([]string{"pyproject.toml", "setup.py", "requirements.txt", "requirements", pipenvLock}, lockFiles...)

// toInstall returns pip's arguments for the project in a folder. There are none if the interpreter's packages will do.
func toInstall(ctx context.Context, site *harness.Site, python, dir string) (arguments []string, err error) {
	changed := site.ChangedIn(dir)
	for _, rel := range changed {
		if requirementFile.MatchString(rel) && !forOtherTools.MatchString(rel) && site.Tree.Has(path.Join(dir, rel)) {
			arguments = append(arguments, "--requirement", site.Path(dir, rel))
		}
	}
	own := dependenciesOf(site.Tree, dir)
	other := own
	if side := site.Job.Other(site.Side); side != nil {
		other = dependenciesOf(side.Tree, dir)
	}
	isShared := func(requirement string) bool {
		return slices.Contains(other.pins, requirement) || slices.Contains(other.optional, requirement)
	}
	moved, err := installedOf(ctx, site, python, slices.DeleteFunc(slices.Concat(own.pins, own.optional), isShared))
	if err != nil {
		return nil, err
	}
	arguments = append(arguments, moved...)

	manifest, script := site.Tree.Read(path.Join(dir, "pyproject.toml")), site.Tree.Read(path.Join(dir, "setup.py"))
	needsBuild := generates.Match(manifest) || generates.Match(script) || slices.ContainsFunc(changed, extensionSource.MatchString)
	redeclared := own.declared != other.declared
	if !redeclared && (!needsBuild || site.Job.Prepare != "") || !IsPackage(site.Tree, dir) {
		return arguments, nil
	}
	// Only an editable install leaves compiled modules among the sources, which come first on the path.
	// Meson's would need its build tools whenever it is imported.
	if !bytes.Contains(manifest, []byte("mesonpy")) {
		arguments = append(arguments, "--editable")
	}
	arguments = append(arguments, site.Path(dir))
	if !redeclared || len(own.pins) == 0 {
		return arguments, nil
	}
	pins, err := site.Unpack(path.Join(site.Side.Name, dir, "pins.txt"), strings.Join(own.pins, "\n"))
	return append(arguments, "--constraint", pins), err
}

// IsPackage reports whether pip can install the project in a folder.
func IsPackage(tree *workspace.Tree, dir string) bool {
	return declaresPackage.Match(tree.Read(path.Join(dir, "pyproject.toml"))) || tree.Has(path.Join(dir, "setup.py"))
}

// installedOf returns the requirements of which the interpreter has some version. The others are for other systems, tools or extras.
func installedOf(ctx context.Context, site *harness.Site, python string, requirements []string) ([]string, error) {
	if len(requirements) == 0 {
		return nil, nil
	}
	const script = `import importlib.metadata as m, json, re, sys
print(json.dumps([r for r in sys.argv[1:] if any(m.distributions(name=re.split(r"[^\w.-]", r.strip())[0]))]))`
	output, err := site.Run(ctx, site.Tree.Root, nil, append([]string{python, "-c", script}, requirements...)...)
	if err != nil {
		return nil, err
	}
	var installed []string
	err = json.Unmarshal(output, &installed)
	return installed, err
}

// optionalIn returns the requirements of a manifest's extras and dependency groups.
func optionalIn(text []byte) (requirements []string) {
	var manifest struct {
		Project struct {
			Name   string
			Extras map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
	}
	_ = toml.Unmarshal(text, &manifest)
	for _, lists := range []map[string][]any{manifest.Project.Extras, manifest.Groups} {
		for _, name := range slices.Sorted(maps.Keys(lists)) {
			for _, entry := range lists[name] {
				// An entry may only include another group, or another of the project's extras.
				if requirement, ok := entry.(string); ok && !strings.HasPrefix(requirement, manifest.Project.Name+"[") {
					requirements = append(requirements, requirement)
				}
			}
		}
	}
	return requirements
}

// dependencies are what a project declares, and the versions that its lock file has for them.
type dependencies struct {
	declared string
	// optional has the requirements of its extras and groups.
	optional []string
	pins     []string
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
	d.optional = optionalIn(tree.Read(path.Join(dir, "pyproject.toml")))
	for _, name := range lockFiles {
		d.pins = append(d.pins, pinsIn(tree.Read(path.Join(dir, name)))...)
	}
	d.pins = append(d.pins, pipenvPins(tree.Read(path.Join(dir, pipenvLock)))...)
	return d
}

// pipenvPins is pinsIn for Pipenv's lock file.
func pipenvPins(text []byte) (pins []string) {
	var lock struct {
		Default map[string]struct{ Version string }
	}
	_ = json.Unmarshal(text, &lock)
	for _, name := range slices.Sorted(maps.Keys(lock.Default)) {
		if version := lock.Default[name].Version; version != "" {
			pins = append(pins, name+version)
		}
	}
	return pins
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
