package setup

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"
)

const (
	pythonManifest = "pyproject.toml"
	// usualPython is the minor version of Python 3 for a repository that pins none, if its range allows that.
	usualPython = 13
)

var (
	pytestFamily = regexp.MustCompile(`\.parametrize\(`)
	// pythonBound matches one condition of a range of versions, such as ">=3.9".
	pythonBound = regexp.MustCompile(`([<>=~^!]*)\s*3\.(\d+)(\.\d+)?`)
)

// A pyproject is what a pyproject.toml says of its dependencies.
type pyproject struct {
	Project struct {
		RequiresPython string `toml:"requires-python"`
		Dependencies   any
		Extras         map[string]any `toml:"optional-dependencies"`
	}
	Groups map[string]any `toml:"dependency-groups"`
	Tool   struct {
		Poetry struct {
			Dependencies    map[string]any
			DevDependencies any `toml:"dev-dependencies"`
			Group           map[string]any
		}
		UV struct {
			DevDependencies any `toml:"dev-dependencies"`
		}
	}
}

func (p *project) pyprojectIn(dir string) (manifest pyproject) {
	p.decode(path.Join(dir, pythonManifest), toml.Unmarshal, &manifest)
	return manifest
}

func (p *project) pythonToolchain(files []string) toolchain {
	t := toolchain{
		name: "Python", action: &step{Uses: "actions/setup-python@v7"}, prepare: "pip install -e .",
		guestPackages: []string{"python3-venv", "python3-dev"},
		guestCommands: []string{"python3 -m venv /opt/python", `export PATH="/opt/python/bin:$PATH"`},
	}
	p.pinPython(&t, files[0])
	for _, file := range files {
		locked := func(m pythonManager) bool { return p.nearest(file, m.lock) != "" }
		if i := slices.IndexFunc(pythonManagers, locked); i >= 0 {
			p.installLocked(&t, pythonManagers[i], file)
		} else {
			p.installByPip(&t, file)
		}
	}
	return t
}

func (p *project) pinPython(t *toolchain, file string) {
	manifest := p.pyprojectIn(path.Dir(p.nearest(file, pythonManifest)))
	poetrys, _ := manifest.Tool.Poetry.Dependencies["python"].(string)
	version := pythonWithin(cmp.Or(manifest.Project.RequiresPython, poetrys))
	pinned, ok := p.findPin(file, "python", ".python-version")
	if ok {
		t.action.With.set("python-version-file", pinned.file)
	} else {
		t.action.With.set("python-version", version)
	}
	t.image = imageFor("python", pinned.version, version)
}

// pythonWithin returns the version in a range that is nearest to the usual one.
func pythonWithin(versions string) string {
	minor := usualPython
	for _, bound := range pythonBound.FindAllStringSubmatch(versions, -1) {
		operator, hasPatch := bound[1], bound[3] != ""
		limit, _ := strconv.Atoi(bound[2])
		switch {
		case operator == "<" && (!hasPatch || bound[3] == ".0"):
			minor = min(minor, limit-1)
		case operator == "<" || operator == "<=":
			minor = min(minor, limit)
		case operator == "" || operator == "==" || operator == "~" || operator == "~=" && hasPatch:
			minor = limit
		case operator != "!=":
			minor = max(minor, limit)
		}
	}
	return "3." + strconv.Itoa(minor)
}
