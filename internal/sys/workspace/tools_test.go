package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/testutil"
)

func need(t *testing.T, tool string) {
	if exec.Command(tool, "--version").Run() != nil {
		testutil.Missing(t, tool)
	}
	t.Parallel()
}

// expectOwnVersions prepares both sides, and then runs a command that must print 100 in base and 150 in head.
func expectOwnVersions(t *testing.T, base, head *Tree, prepare, line string, env ...string) {
	t.Helper()
	env = append(os.Environ(), env...)
	for _, tree := range []*Tree{base, head} {
		if err := tree.Renew(); err != nil {
			t.Fatal(err)
		}
		if err := tree.Prepare(t.Context(), prepare, env, proc.Run); err != nil {
			t.Fatal(err)
		}
	}
	for tree, want := range map[*Tree]string{base: "100", head: "150"} {
		cmd := proc.Shell(tree.Follow(line, env))
		cmd.Dir, cmd.Env = tree.Root, tree.ImportPath(tree.Environment(env))
		if out, err := cmd.CombinedOutput(); err != nil || strings.TrimSpace(string(out)) != want {
			t.Errorf("%s in %s: %s, %v; want %s", line, tree.name, out, err, want)
		}
	}
}

func TestCargoFolders(t *testing.T) {
	need(t, "cargo")
	dir, target := t.TempDir(), t.TempDir()
	sh(t, dir, `git init -q; mkdir src; echo /target >.gitignore; printf '[package]\nname="app"\nversion="0.1.0"\n' >Cargo.toml
		echo 'fn main() { println!("100") }' >src/main.rs; commit one; echo 'fn main() { println!("150") }' >src/main.rs
		cargo build -q --offline --target-dir target`)
	const build = "cargo build -q --offline"
	base, head := sides(t, dir, "HEAD", "target")
	expectOwnVersions(t, base, head, build, target+"/debug/app", "CARGO_TARGET_DIR="+target)

	sh(t, dir, `mkdir .cargo; echo 'build.target-dir = "`+target+`"' >.cargo/config.toml; git add .cargo; git commit -qm two`)
	base, head = sides(t, dir, "HEAD")
	expectOwnVersions(t, base, head, build, "cargo run -q --offline")
}

func TestSharedCMakeFolder(t *testing.T) {
	need(t, "cmake")
	dir := t.TempDir()
	sh(t, dir, `git init -q; echo /build >.gitignore; echo 100 >cost
		printf 'cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\nconfigure_file(cost cost COPYONLY)\n' >CMakeLists.txt
		commit one; echo 150 >cost; cmake -B build`)
	expectUntouched(t, dir)
	base, head := sides(t, dir, "HEAD", "build")
	expectOwnVersions(t, base, head, "cmake --build build", "cat build/cost")
}

// pythonProject has an environment in which its package is installed as pip install -e does it.
func pythonProject(t *testing.T, root string) (dir, activate string) {
	dir = t.TempDir()
	sh(t, dir, `git init -q; printf '.venv\n__pycache__\n' >.gitignore; mkdir -p `+root+`/pkg tests; touch pyproject.toml
		echo 'cost = 100' >`+root+`/pkg/__init__.py; echo 'import pkg; print(pkg.cost)' >tests/bench.py; commit one
		echo 'cost = 150' >`+root+`/pkg/__init__.py
		python3 -m venv --without-pip .venv; (cd .venv/lib/*/site-packages; echo "$OLDPWD/`+root+`" >pkg.pth)`)
	return dir, "PATH=" + joinList(filepath.Join(dir, ".venv", "bin"), os.Getenv("PATH"))
}

func TestPythonImports(t *testing.T) {
	need(t, "python3")
	for _, root := range []string{"src", "."} {
		dir, activate := pythonProject(t, root)
		base, head := sides(t, dir, "HEAD")
		expectOwnVersions(t, base, head, "true", "python tests/bench.py", activate)
		// With -I, only the shared environment itself can lead to the package.
		base, head = sides(t, dir, "HEAD", ".venv")
		expectOwnVersions(t, base, head, "true", "python -I tests/bench.py", activate)
	}
}

func TestPythonInstallsAreApart(t *testing.T) {
	need(t, "python3")
	dir, activate := pythonProject(t, "src")
	// A real pip needs the network or a build backend. This one installs to where that would.
	sh(t, dir, `cd .venv/lib/*/site-packages; mkdir pip-1.dist-info; echo 'Name: pip' >pip-1.dist-info/METADATA
		printf '[console_scripts]\npip = pip:main\n' >pip-1.dist-info/entry_points.txt
		echo 'import shutil, sysconfig
def main(): shutil.copytree("src/pkg", sysconfig.get_path("purelib") + "/pkg")' >pip.py`)
	expectUntouched(t, dir)
	base, head := sides(t, dir, "HEAD")
	expectOwnVersions(t, base, head, "pip install .", "python -I tests/bench.py", activate, "PYTHONDONTWRITEBYTECODE=1")
}
