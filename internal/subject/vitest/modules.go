package vitest

// This file gives a side its node_modules. If the checkout's are those that both sides ask for, the side gets links
// to them. Otherwise its own are installed, which the package manager does from its cache.

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

const modulesFolder = "node_modules"

// A manager is a package manager, known by its lock file.
type manager struct{ lock, tool, install, installTool string }

var managers = []manager{
	{"pnpm-lock.yaml", "pnpm", "pnpm install --frozen-lockfile", "npm install --global pnpm"},
	{"package-lock.json", "npm", "npm ci --include=dev --no-audit --no-fund", "apt-get install npm"},
	{"yarn.lock", "yarn", "yarn install --frozen-lockfile", "corepack enable"},
	{"bun.lock", "bun", "bun install --frozen-lockfile", "npm install --global bun"},
	// Without a lock file, the manifest says what is installed.
	{manifestFile, "npm", "npm install --include=dev --no-audit --no-fund", "apt-get install npm"},
}

// managerOf returns the manager of a file's package, and the folder in which that installs.
func managerOf(tree *workspace.Tree, file string) (m manager, root string) {
	for _, m = range managers {
		if dirs := tree.FoldersAbove(file, m.lock); len(dirs) > 0 && m.lock != manifestFile {
			return m, dirs[0]
		}
	}
	// The packages of a workspace are installed from its top.
	dirs := tree.FoldersAbove(file, manifestFile)
	for _, dir := range dirs {
		if bytes.Contains(tree.Read(path.Join(dir, manifestFile)), []byte(`"workspaces"`)) {
			return m, dir
		}
	}
	return m, dirs[0]
}

// An Installation is how a package gets its node_modules.
type Installation struct {
	// Tool is the package manager, and Command is run in the folder Root.
	Tool, Command, Root string
	// Lock is the file that says what is installed. It and Root are from the tree's root.
	Lock string
}

// InstallationOf returns that of a file's package.
func InstallationOf(tree *workspace.Tree, file string) Installation {
	m, root := managerOf(tree, file)
	return Installation{Tool: m.tool, Command: m.install, Root: root, Lock: path.Join(root, m.lock)}
}

func provideModules(ctx context.Context, site *harness.Site, file string) error {
	m, root := managerOf(site.Tree, file)
	if site.Tree.Has(path.Join(root, modulesFolder)) {
		return nil // by --prepare or --share, or for another of the side's files
	}
	lock := path.Join(root, m.lock)
	inCheckout := workspace.ReadText(filepath.Join(site.Tree.Checkout(), lock))
	_, err := os.Stat(filepath.Join(site.Tree.Checkout(), root, modulesFolder))
	if err == nil && bytes.Equal(inCheckout, site.Tree.Read(lock)) && installsAlike(site, root, lock) {
		return linkAll(site, root)
	}
	if _, err := site.Tool(m.tool, m.installTool); err != nil {
		return err
	}
	return site.Install(ctx, root, m.install)
}

var (
	// shapesInstall matches the files besides the lock file that decide what node_modules holds.
	shapesInstall = regexp.MustCompile(`^(patches/|\.npmrc|\.yarnrc|\.pnpmfile|pnpm-workspace\.yaml)`)
	// copiesPackage matches the entry of a folder that pnpm or Yarn copies into node_modules, where others are linked.
	copiesPackage = regexp.MustCompile(`type: directory|@file:[^\n]*:\s+version`)
)

// installsAlike reports whether the two sides would get the same node_modules.
func installsAlike(site *harness.Site, root, lock string) bool {
	if site.Differs(lock) || copiesPackage.Match(site.Tree.Read(lock)) {
		return false
	}
	return !slices.ContainsFunc(site.ChangedIn(root), shapesInstall.MatchString)
}

// linkAll gives each package below root links to what it has in the checkout.
func linkAll(site *harness.Site, root string) error {
	for _, manifest := range site.Tree.Sources(func(name string) bool { return name == manifestFile }) {
		// One with a lock file of its own is judged by that.
		m, own := managerOf(site.Tree, manifest)
		if own != root && m.lock != manifestFile || !slices.Contains(site.Tree.FoldersAbove(manifest, manifestFile), root) {
			continue
		}
		if err := link(site, filepath.Join(path.Dir(manifest), modulesFolder)); err != nil {
			return err
		}
	}
	return nil
}

// link makes a folder of links. One to a package of the repository's own leads to the side's version of that.
// Hidden entries are tools' own, and are left out, so that nothing is written to the checkout.
func link(site *harness.Site, dir string) error {
	checkout := site.Tree.Checkout()
	entries, err := os.ReadDir(filepath.Join(checkout, dir))
	if err != nil {
		return nil //nolint:nilerr // the package has no modules of its own
	}
	if err := os.MkdirAll(site.Path(dir), 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		rel := filepath.Join(dir, entry.Name())
		target, broken := filepath.EvalSymlinks(filepath.Join(checkout, rel))
		switch {
		case strings.HasPrefix(entry.Name(), ".") || broken != nil || site.Tree.Has(rel):
		case strings.HasPrefix(entry.Name(), "@"):
			err = link(site, rel)
		default:
			own, _ := filepath.Rel(checkout, target)
			if filepath.IsLocal(own) && !slices.Contains(strings.Split(filepath.ToSlash(own), "/"), modulesFolder) {
				target = site.Path(own)
			}
			err = os.Symlink(target, site.Path(rel))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
