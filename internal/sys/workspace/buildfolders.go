package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/sys/git"
	"github.com/tare-bench/tare/internal/sys/proc"
)

// A move gives a side its own folder in the place of one that all would share.
// Cargo, for one, knows a crate by its path within the workspace, and would
// take the other side's build for fresh.
type move struct {
	// variable is the setting that overrides all others.
	variable, from, to string
}

// moves finds the build folders that the settings put outside the side's own.
func (t *Tree) moves(env []string) (moves []move) {
	add := func(variable, folder, own string) {
		// Cargo expands {workspace-root} and its like to something of the side's own.
		if folder == "" || strings.Contains(folder, "{workspace") || t.Kept[variable] {
			return
		}
		folder = git.Absolute(t.Root, folder)
		if _, ok := inside(t.home(), folder); ok {
			return
		}
		to, inCheckout := t.counterpart(folder)
		if !inCheckout {
			to = filepath.Join(t.Root, own)
		}
		moves = append(moves, move{variable, folder, to})
	}
	targetDir, buildDir := t.cargoConfig(env)
	add("CARGO_TARGET_DIR", cmp.Or(proc.Getenv(env, "CARGO_TARGET_DIR"), proc.Getenv(env, "CARGO_BUILD_TARGET_DIR"), targetDir), "target")
	add("CARGO_BUILD_BUILD_DIR", cmp.Or(proc.Getenv(env, "CARGO_BUILD_BUILD_DIR"), buildDir), "target")
	add("UV_PROJECT_ENVIRONMENT", proc.Getenv(env, "UV_PROJECT_ENVIRONMENT"), ".venv")
	return moves
}

// cargoConfig returns the folders that Cargo's files set. The nearest file counts.
func (t *Tree) cargoConfig(env []string) (targetDir, buildDir string) {
	var folders []string
	for _, project := range t.projects("Cargo.toml") {
		for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			folders = append(folders, filepath.Join(dir, ".cargo"))
		}
	}
	home, _ := os.UserHomeDir()
	folders = append(folders, cmp.Or(proc.Getenv(env, "CARGO_HOME"), filepath.Join(home, ".cargo")))

	for _, folder := range folders {
		for _, name := range []string{"config", "config.toml"} {
			var config struct {
				Build struct {
					TargetDir string `toml:"target-dir"`
					BuildDir  string `toml:"build-dir"`
				}
			}
			// Cargo will say what is wrong with a file.
			text, _ := os.ReadFile(filepath.Join(folder, name))
			_ = toml.Unmarshal(text, &config)
			if targetDir == "" && config.Build.TargetDir != "" {
				targetDir = git.Absolute(filepath.Dir(folder), config.Build.TargetDir)
			}
			if buildDir == "" && config.Build.BuildDir != "" {
				buildDir = git.Absolute(filepath.Dir(folder), config.Build.BuildDir)
			}
			// A {cargo-cache-home} at the start is not relative to the file.
			if strings.HasPrefix(config.Build.BuildDir, "{") && strings.HasSuffix(buildDir, config.Build.BuildDir) {
				buildDir = filepath.Join(string(filepath.Separator), config.Build.BuildDir)
			}
		}
	}
	return targetDir, buildDir
}

// ownFolders returns the environment entries that make the moves.
func (t *Tree) ownFolders(env []string) (entries []string) {
	for _, m := range t.moves(env) {
		entries = append(entries, m.variable+"="+m.to)
	}
	return entries
}

// plainPath matches a path that means the same in and out of a shell's quotes.
var plainPath = regexp.MustCompile(`^[\w/\\:.+@-]+$`)

// Follow rewrites a command or a path that names a build folder which the side
// has been moved from, as "$CARGO_TARGET_DIR/criterion" does once a shell has expanded it.
func (t *Tree) Follow(text string, env []string) string {
	for _, m := range t.moves(env) {
		if plainPath.MatchString(m.to) {
			text = replacePath(text, m.from, m.to)
		}
	}
	return text
}

// replacePath replaces a folder's path where it is not part of a longer name.
func replacePath(text, from, to string) string {
	pattern := regexp.MustCompile(regexp.QuoteMeta(from) + `([^\w.-]|$)`)
	return pattern.ReplaceAllString(text, strings.ReplaceAll(to, "$", "$$")+"${1}")
}
