package workspace

import (
	"context"
	_ "embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/proc"
)

//go:embed overlay.py
var overlayScript string

var pythonProjectFiles = []string{"pyproject.toml", "setup.py", "setup.cfg"}

// installsPython matches a command that installs into whichever environment is on PATH.
var installsPython = regexp.MustCompile(`(^|[\s;&|(])(pip[\d.]*\s+(-\S+\s+)*install|setup\.py\s+(develop|install)|maturin\s+develop)\b`)

// ownPython gives the side a Python environment of its own if its prepare
// command installs into one. Otherwise the second side's install would replace
// the first's, and the user's too. Where that cannot be had, the side does
// without, and a Guard sees whether that matters.
func (t *Tree) ownPython(ctx context.Context, prepare string, env []string) {
	if t.python != "" || runtime.GOOS == "windows" || !installsPython.MatchString(prepare) || strings.Contains(prepare, "--user") {
		return
	}
	env = t.Environment(env)
	interpreter := findPython(proc.Getenv(env, "PATH"))
	if _, own := inside(t.home(), interpreter); own || interpreter == "" {
		return
	}
	_, _ = t.OwnPython(ctx, interpreter, env)
}

// OwnPython makes the side an environment that sees an interpreter's packages, and installs only into itself.
// It returns the interpreter of that, which the side's commands then find first.
func (t *Tree) OwnPython(ctx context.Context, interpreter string, env []string) (string, error) {
	dest := filepath.Join(t.home(), ".python")
	cmd := exec.Command(interpreter, "-", dest)
	// In the root a version manager finds its settings. The script must not import from there.
	cmd.Dir, cmd.Env = t.Root, append(env, "PYTHONPATH=", "PYTHONSAFEPATH=1")
	cmd.Stdin = strings.NewReader(overlayScript)
	if _, err := proc.Output(ctx, cmd); err != nil {
		return "", err
	}
	t.python = dest
	return filepath.Join(dest, "bin", "python"), nil
}

// HasOwnPython reports whether an interpreter is that of an environment which was made for this side.
func (t *Tree) HasOwnPython(interpreter string) bool {
	settings, err := os.Stat(filepath.Join(filepath.Dir(interpreter), "..", "pyvenv.cfg"))
	_, own := inside(t.home(), interpreter)
	return own && err == nil && !t.predates(settings)
}

// HasMadePython reports whether OwnPython has made the side an environment.
func (t *Tree) HasMadePython() bool { return t.python != "" }

func findPython(searchPath string) string {
	for _, dir := range filepath.SplitList(searchPath) {
		for _, name := range []string{"python", "python3"} {
			if path := filepath.Join(dir, name); filepath.IsAbs(path) && exists(path) {
				return path
			}
		}
	}
	return ""
}

// ImportPath puts the tree's Python packages before any that are installed, be
// that as a copy or as a link to the checkout. It must follow Prepare, since a
// package that the side has installed for itself may have compiled parts, and is left alone.
// The projects that hold any of the given files count however deep they lie.
func (t *Tree) ImportPath(env []string, files ...string) []string {
	projects := t.projects(pythonProjectFiles...)
	for _, file := range files {
		for _, dir := range t.FoldersAbove(file, pythonProjectFiles...) {
			isSideshow := func(name string) bool { return slices.Contains(sideshows, name) }
			project := filepath.Join(t.Root, dir)
			if !slices.Contains(projects, project) && !slices.ContainsFunc(strings.Split(dir, "/"), isSideshow) {
				projects = append(projects, project)
			}
		}
	}
	folders := t.installFolders()
	installed := func(module string) bool {
		return slices.ContainsFunc(folders, func(dir string) bool {
			info, err := os.Stat(filepath.Join(dir, module))
			return err == nil && !t.predates(info)
		})
	}
	var roots []string
	for _, project := range projects {
		root := importRoot(project)
		if root != "" && !slices.ContainsFunc(modulesIn(root), installed) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return env
	}
	// The user's entries come first, as they would before an installed package.
	return append(slices.Clip(env), "PYTHONPATH="+joinList(proc.Getenv(env, "PYTHONPATH"), joinList(roots...)))
}

// importRoot is the folder from which a project's packages are imported, or "".
func importRoot(project string) string {
	for _, name := range []string{"src", "python", "lib"} {
		dir := filepath.Join(project, name)
		if !exists(filepath.Join(dir, "__init__.py")) && len(modulesIn(dir)) > 0 {
			return dir
		}
	}
	if len(modulesIn(project)) > 0 {
		return project
	}
	return ""
}

// modulesIn lists a file for each module or package in a folder, relative to it.
func modulesIn(dir string) (files []string) {
	// The last two are for namespace packages.
	for _, pattern := range []string{"*.py", "*/__init__.py", "*/*/__init__.py", "*/*/*/__init__.py"} {
		files = append(files, matchIn(dir, pattern)...)
	}
	return files
}

// installFolders lists those of the Python environments that are the side's own.
func (t *Tree) installFolders() (dirs []string) {
	for _, env := range []string{"*", "*/*", "*/.tox/*", "*/.nox/*"} {
		for _, packages := range []string{"lib/*/site-packages", "Lib/site-packages"} {
			for _, dir := range matchIn(t.home(), env+"/"+packages) {
				dirs = append(dirs, filepath.Join(t.home(), dir))
			}
		}
	}
	return dirs
}

// matchIn returns the paths in dir that match a pattern, relative to dir.
func matchIn(dir, pattern string) []string {
	matches, _ := fs.Glob(os.DirFS(dir), pattern)
	return matches
}
