package setup

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/vitest"
	"github.com/tare-bench/tare/internal/sys/cmdline"
)

const (
	nodeManifest = "package.json"
	// usualNode is for a repository that pins none. It has long-term support.
	usualNode = 24
)

var (
	vitestBenchmark = regexp.MustCompile(`\bbench(\.\w+)?\(`)
	vitestFamily    = regexp.MustCompile("\\bbench(\\.\\w+)?\\(\\s*(`[^`]*\\$\\{|[\\w.]+\\s*,)|\\.(each|for)\\b")
	leadingNumber   = regexp.MustCompile(`^\D*(\d+)`)
	lockfileVersion = regexp.MustCompile(`lockfileVersion: '?(\d+)`)
)

var nodeCaches = map[string]cache{
	"npm":  {folders: []string{"~/.npm"}, variable: "npm_config_cache", name: "npm"},
	"pnpm": {folders: []string{"~/.local/share/pnpm/store"}, variable: "PNPM_HOME", name: "pnpm"},
	"yarn": {folders: []string{"~/.cache/yarn", "~/.yarn/berry/cache"}, variable: "YARN_CACHE_FOLDER", name: "yarn"},
	"bun":  {folders: []string{"~/.bun/install/cache"}, variable: "BUN_INSTALL_CACHE_DIR", name: "bun"},
}

// pnpmOfLockfile has the last major version of pnpm that writes an older version of its lock file.
var pnpmOfLockfile = map[string]string{"5": "7", "6": "8", "9": "10"}

// A nodePackage is what a package.json says of its tools and its build.
type nodePackage struct {
	Name, PackageManager string
	Engines, Volta       struct{ Node string }
	Scripts              struct{ Build string }
	Main, Exports        json.RawMessage
}

func (p *project) nodePackageIn(dir string) (manifest nodePackage) {
	p.decode(path.Join(dir, nodeManifest), json.Unmarshal, &manifest)
	return manifest
}

func (p *project) nodeToolchain(files []string) toolchain {
	t := toolchain{
		name: "Node.js", action: &step{Uses: "actions/setup-node@v7"}, guestPackages: []string{"nodejs", "npm"},
	}
	for _, file := range files {
		modules := vitest.InstallationOf(p.tree, file)
		manifest := p.nodePackageIn(modules.Root)
		if t.image == "" {
			p.pinNode(&t, file, manifest)
			build := command{modules.Root, modules.Command + " && " + modules.Tool + " run build"}
			t.prepare = build.fromRoot()
			p.buildIfImported(files, manifest, t.prepare)
		}
		if line := p.managerInstall(modules, manifest); line != "" {
			t.run(".", line)
		}
		line := modules.Command
		if modules.Tool == "yarn" && strings.Contains(string(p.tree.Read(modules.Lock)), "__metadata:") {
			// From version 2 on, Yarn makes no node_modules unless it is told to.
			const linker = "YARN_NODE_LINKER=node-modules"
			line = linker + " " + line
			p.require("env", []string{linker}, "tare finds Vitest in node_modules, so Yarn has to make that folder.")
		}
		t.run(modules.Root, line)
		t.keep(nodeCaches[modules.Tool], modules.Lock)
	}
	// The workflow has one cache for all package managers.
	t.action.With.set("package-manager-cache", false)
	return t
}

var (
	scriptFile = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	// entryPoint matches a script that a package.json names as its main file or as an export.
	entryPoint = regexp.MustCompile(`"([^"*]+\.[cm]?js)"`)
)

// buildIfImported makes the build the prepare command, if the benchmarks cannot do without it.
// root is the top manifest.
func (p *project) buildIfImported(benchmarks []string, root nodePackage, build string) {
	if p.Prepare != "" || len(p.Commands) > 0 {
		return
	}
	name := p.importedBuild(benchmarks)
	switch {
	case name == "":
	case root.Scripts.Build != "":
		p.Prepare = build
	default:
		p.note("The benchmarks import %s, which has to be built. Set prepare in tare.toml to do that.", name)
	}
}

// importedBuild returns the name of a package of the repository's that only works once it is built, or "".
// It counts if a benchmark imports it by that name, or a source of a benchmark's package does.
func (p *project) importedBuild(benchmarks []string) string {
	var sourceFolders []string
	for _, file := range benchmarks {
		sourceFolders = appendNew(sourceFolders, path.Join(path.Dir(p.nearest(file, nodeManifest)), "src")+"/")
	}
	var code []byte
	for _, file := range p.tree.Sources(scriptFile.MatchString) {
		holdsFile := func(folder string) bool { return strings.HasPrefix(file, folder) }
		if slices.ContainsFunc(sourceFolders, holdsFile) || slices.Contains(benchmarks, file) {
			code = append(append(code, p.tree.Read(file)...), '\n')
		}
	}
	for _, file := range p.tree.Sources(func(name string) bool { return name == nodeManifest }) {
		// One that cannot be read may be a template, and is no package.
		var manifest nodePackage
		_ = json.Unmarshal(p.tree.Read(file), &manifest)
		entry := firstGroup(entryPoint, slices.Concat(manifest.Exports, manifest.Main))
		if manifest.Name == "" || entry == "" || p.tree.Has(path.Join(path.Dir(file), entry)) {
			continue
		}
		// An example in a comment does not start its line with the keyword.
		imports := `(?m)^(import|export|\}).*\bfrom\s*["']` + regexp.QuoteMeta(manifest.Name) + `["'/]`
		if regexp.MustCompile(imports).Match(code) {
			return manifest.Name
		}
	}
	return ""
}

// pinNode sets the version of Node.js.
func (p *project) pinNode(t *toolchain, file string, manifest nodePackage) {
	version := strconv.Itoa(usualNode)
	if pinned, ok := p.findPin(file, "node(?:js)?", ".nvmrc", ".node-version"); ok {
		t.action.With.set("node-version-file", pinned.file)
		t.image = imageFor("node", pinned.version, version)
		return
	}
	// Most ranges say only what the package's users need at least, which is often too little for Vitest.
	engines := manifest.Engines.Node
	least, _ := strconv.Atoi(firstGroup(leadingNumber, []byte(engines)))
	if least > usualNode || least > 0 && !strings.ContainsAny(engines, ">|") {
		version = strconv.Itoa(least)
	}
	version = cmp.Or(manifest.Volta.Node, version)
	t.action.With.set("node-version", version)
	t.image = imageFor("node", version, strconv.Itoa(usualNode))
}

// managerInstall returns the command that installs a package manager, or "" for the one that Node.js brings.
func (p *project) managerInstall(modules vitest.Installation, manifest nodePackage) string {
	// The field is NAME@VERSION, perhaps with +HASH.
	field, _, _ := strings.Cut(manifest.PackageManager, "+")
	name, version, _ := strings.Cut(field, "@")
	if name != modules.Tool {
		version = ""
	}
	switch modules.Tool {
	case "npm":
		return ""
	case "yarn":
		// Only Corepack has the versions from 2 on. It takes the place of the Yarn that runners and images have.
		return "npm install --global --force corepack"
	case "pnpm":
		version = cmp.Or(version, pnpmOfLockfile[firstGroup(lockfileVersion, p.tree.Read(modules.Lock))])
	}
	return cmdline.Line("npm", "install", "--global", modules.Tool+"@"+cmp.Or(version, "latest"))
}
