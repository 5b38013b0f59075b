package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// Ceiling is an environment entry that keeps git, run in the copy of a plain
// folder, from finding a repository that the cache folder lies in.
func (t *Tree) Ceiling() string { return "GIT_CEILING_DIRECTORIES=" + t.home() }

// home is the folder that holds the tree, and whatever else is the side's alone.
func (t *Tree) home() string { return filepath.Dir(t.Root) }

// Environment completes that of a command of the user's, which runs in the
// tree's root. It gives the side its own search paths and build folders.
func (t *Tree) Environment(env []string) []string {
	env = slices.Concat(t.Redirect(env), t.ownFolders(env), []string{"PWD=" + t.Root, "TARE_SIDE=" + t.name, "TARE_COMMIT=" + t.Commit, t.Ceiling()})
	if t.python != "" {
		env = append(env, "VIRTUAL_ENV="+t.python, "PATH="+joinList(filepath.Join(t.python, "bin"), proc.Getenv(env, "PATH")))
	}
	if setting := os.Getenv("GOWORK"); setting != "" {
		env = append(env, "GOWORK="+cmp.Or(t.workFile(t.Root), "off"))
	}
	return env
}

var (
	// programPaths may list a folder that holds tools which git ignores, beside the project's own programs.
	programPaths = []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LIBRARY_PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH"}
	// importPaths list folders of code.
	importPaths = []string{
		"PYTHONPATH", "NODE_PATH", "CLASSPATH", "RUBYLIB", "PERL5LIB", "JULIA_LOAD_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
	}
	// projectPaths name one file or folder, which the copy has only if it is tracked or shared.
	projectPaths = []string{"VIRTUAL_ENV", "BUNDLE_GEMFILE", "JULIA_PROJECT"}
)

// Redirect has the search paths that lead into the checkout lead into the tree.
// The checkout's folder stays second where the tree may lack something of it.
func (t *Tree) Redirect(env []string) []string {
	env = slices.Clip(env)
	for _, key := range slices.Concat(programPaths, importPaths) {
		var entries []string
		redirected := false
		for _, entry := range filepath.SplitList(proc.Getenv(env, key)) {
			own, ok := t.counterpart(entry)
			if ok {
				entries, redirected = append(entries, own), true
			}
			if !ok || !exists(own) || slices.Contains(programPaths, key) {
				entries = append(entries, entry)
			}
		}
		if redirected && !t.Kept[key] {
			env = append(env, key+"="+strings.Join(entries, string(filepath.ListSeparator)))
		}
	}
	for _, key := range projectPaths {
		if own, ok := t.counterpart(proc.Getenv(env, key)); ok && exists(own) && !t.Kept[key] {
			env = append(env, key+"="+own)
		}
	}
	return env
}

// ownVariables match those that belong to the shell, git, the go command and tare. Their paths are no project's.
var ownVariables = regexp.MustCompile(`^(HOME|OLDPWD|PWD|SHELL|_|TMP|TEMP|TMPDIR|GO[A-Z0-9]*|(GIT|TARE|XDG)_.*)$`)

// RedirectAll is Redirect for a program that cannot be watched for its use of the checkout. It also
// takes in each variable that names a part of the checkout which the tree has, and cgo's flags.
func (t *Tree) RedirectAll(env []string) []string {
	redirected := t.Redirect(env)
	follow := func(path string) string {
		if own, ok := t.counterpart(path); ok && exists(own) {
			return own
		}
		return path
	}
	for _, entry := range env {
		key, _, _ := strings.Cut(entry, "=")
		value := proc.Getenv(redirected, key)
		own := follow(value)
		if strings.HasPrefix(key, "CGO_") {
			own = absolutePath.ReplaceAllStringFunc(value, follow)
		}
		if own != value && !t.Kept[key] && !ownVariables.MatchString(key) {
			redirected = append(redirected, key+"="+own)
		}
	}
	return redirected
}

// counterpart is the tree's path for an absolute one that leads into the checkout.
func (t *Tree) counterpart(path string) (string, bool) {
	if _, cached := inside(t.cacheDir, path); cached || !filepath.IsAbs(path) {
		return "", false
	}
	rel, ok := inside(t.repo.Root, path)
	if !ok {
		rel, ok = inside(t.repo.Root, resolve(path))
	}
	return filepath.Join(t.Root, rel), ok
}

// resolve follows the links in as much of a path as exists.
func resolve(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// joinList makes a search path of those that are not empty.
func joinList(paths ...string) string {
	return strings.Join(slices.DeleteFunc(paths, func(path string) bool { return path == "" }), string(filepath.ListSeparator))
}

// projects lists the tree's folders that hold one of the marker files: the
// root, and those up to two levels below it, as in packages/core.
func (t *Tree) projects(markers ...string) (dirs []string) {
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		entries, _ := os.ReadDir(dir)
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return slices.Contains(markers, e.Name()) }) {
			dirs = append(dirs, dir)
		}
		for _, e := range entries {
			if e.IsDir() && depth < 2 && !strings.HasPrefix(e.Name(), ".") && !slices.Contains(sideshows, e.Name()) {
				visit(filepath.Join(dir, e.Name()), depth+1)
			}
		}
	}
	visit(t.Root, 0)
	return dirs
}

// sideshows are folders whose projects are not the repository's products.
var sideshows = strings.Fields("test tests testdata fixtures example examples samples doc docs vendor third_party node_modules templates")
