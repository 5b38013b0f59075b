package pytest

// This file gives a side its interpreter. That is the user's own, with the side's code first on its path.
// Where that would not be the side's version, because code has to be compiled or the
// change is to the dependencies, the side gets an environment of its own on top of the user's.

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare-bench/tare/internal/subject/harness"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// setUpPython returns the interpreter for the tests below a root, of which file is one.
func setUpPython(ctx context.Context, site *harness.Site, root, file string) (string, error) {
	python, err := findPython(ctx, site, root)
	// Who prepares the sides has installed what they need.
	if err != nil || site.Job.Prepare != "" && site.Tree.HasOwnPython(python) {
		return python, err
	}
	if site.Job.Prepare != "" && site.Tree.HasMadePython() {
		return "", fmt.Errorf("the prepare command has installed into the Python on the PATH, but pytest-benchmark is in %s. "+
			"Activate that environment, or have the command install pytest-benchmark too", python)
	}
	var wanted []string
	for _, dir := range site.Tree.FoldersAbove(file, projectFiles...) {
		more, err := toInstall(ctx, site, python, dir)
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
