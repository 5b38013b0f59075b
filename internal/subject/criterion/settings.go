package criterion

// This file does with the user's settings what a plain cargo bench would.

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/internal/sys/workspace"
)

// keepsLock reports an argument that forbids Cargo to write the lock file. Patching the hook in has to do that.
func keepsLock(argument string) bool { return argument == "--locked" || argument == "--frozen" }

// argumentsFor returns the user's arguments for one package's build. Cargo
// gives a feature to those members of a workspace that have it, but is asked here for one at a time.
func argumentsFor(arguments []string, c crate, members []crate) (own []string) {
	has := func(feature string) func(crate) bool {
		return func(c crate) bool {
			owner, _, _ := strings.Cut(feature, "/")
			_, declared := c.Features[owner]
			return declared || owner == c.Name && owner != feature
		}
	}
	for i := 0; i < len(arguments); i++ {
		flag, list, joined := strings.Cut(arguments[i], "=")
		if flag != "--features" && flag != "-F" {
			own = append(own, arguments[i])
			continue
		}
		if !joined && i+1 < len(arguments) {
			i++
			list = arguments[i]
		}
		for feature := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
			// Cargo is left to judge one that no member has.
			if has(feature)(c) || !slices.ContainsFunc(members, has(feature)) {
				own = append(own, "--features="+feature)
			}
		}
	}
	return slices.DeleteFunc(own, keepsLock)
}

// settingsFiles lists the places of Cargo's settings for a package of the side's, the weakest first.
func (b *builder) settingsFiles(packageDir string) (files []string) {
	home, _ := os.UserHomeDir()
	folders := []string{cmp.Or(proc.Getenv(b.Env(), "CARGO_HOME"), filepath.Join(home, ".cargo"))}
	manifest, _ := filepath.Rel(b.Tree.Root, filepath.Join(packageDir, manifestFile))
	for _, dir := range slices.Backward(b.Tree.FoldersAbove(filepath.ToSlash(manifest), ".cargo")) {
		folders = append(folders, b.Path(dir, ".cargo"))
	}
	for _, folder := range folders {
		files = append(files, filepath.Join(folder, "config.toml"), filepath.Join(folder, "config"))
	}
	return files
}

// configuredEnv returns the variables of the [env] tables in settings files, and those files that have one.
func configuredEnv(files, env []string) (entries, sources []string) {
	for _, file := range files {
		var settings struct{ Env map[string]any }
		// Cargo has accepted the file.
		_ = toml.Unmarshal(workspace.ReadText(file), &settings)
		if len(settings.Env) > 0 {
			sources = append(sources, file)
		}
		for _, name := range slices.Sorted(maps.Keys(settings.Env)) {
			table, isTable := settings.Env[name].(map[string]any)
			if !isTable {
				table = map[string]any{"value": settings.Env[name]}
			}
			value, _ := table["value"].(string)
			if table["relative"] == true {
				value = filepath.Join(filepath.Dir(filepath.Dir(file)), value)
			}
			if table["force"] == true || proc.Getenv(env, name) == "" {
				entries = append(entries, name+"="+value)
			}
		}
	}
	return entries, sources
}
