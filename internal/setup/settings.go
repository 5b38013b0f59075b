package setup

// This file reads the tare.toml that is there, and writes a new one.

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tare-bench/tare/internal/input/settings"
	"github.com/tare-bench/tare/internal/subject/criterion"
	"github.com/tare-bench/tare/internal/subject/gbench"
	"github.com/tare-bench/tare/internal/subject/golang"
)

const settingsFile = "tare.toml"

// settingsModel has the examples that suit every repository. The others go in place of its line "KEYS".
//
//go:embed tare.toml.txt
var settingsModel []byte

// A setting is a top-level key, with a string or a list of them.
type setting struct {
	key     string
	value   any
	comment string
}

func (s setting) line() string {
	// Strings and lists of them cannot fail.
	text, _ := toml.Marshal(map[string]any{s.key: s.value})
	return strings.TrimSpace(string(text))
}

// harnessExamples has the setting that each harness's users are most likely to need.
var harnessExamples = map[string]setting{
	golang.HarnessName: {"tags", []string{"purego"}, "Go's build tags."},
	criterion.Name:     {"cargo_args", "--features simd", "More arguments for Cargo."},
	gbench.Name:        {"cmake_args", "-DUSE_SIMD=ON", "More arguments for CMake."},
	jmhName:            {"jmh", "-prof gc", "More flags for JMH. These judge allocations too."},
}

func (p *project) require(key string, value any, comment string) {
	if !slices.ContainsFunc(p.settings, func(s setting) bool { return s.key == key }) {
		p.settings = append(p.settings, setting{key, value, comment})
	}
}

// readSettings lets a tare.toml that stays say what is measured, unless an option does.
func (p *project) readSettings() error {
	if !p.Force {
		file, err := settings.Load(p.inCheckout(settingsFile), nil)
		if err != nil {
			return err
		}
		p.kept = map[string][]string{}
		for _, flag := range file.Flags {
			p.kept[flag.Name] = flag.Values
		}
	}
	p.Prepare = cmp.Or(p.Prepare, strings.Join(p.kept["prepare"], " && "))
	if len(p.Commands) == 0 && len(p.Harnesses) == 0 && p.Jar == "" {
		p.Commands = p.kept["cmd"]
		p.Harnesses = p.keptList("harness")
		if p.Prepare != "" && len(p.Commands) == 0 && len(p.Harnesses) == 0 {
			p.Jar = strings.Join(p.kept["jar"], "")
		}
		if err := p.check(); err != nil {
			return fmt.Errorf("%s: %w", settingsFile, err)
		}
	}
	if p.Jar != "" {
		p.Harnesses = []string{jmhName}
	}
	return nil
}

// keptList returns the values of a key that takes a list, or a string with commas.
func (p *project) keptList(key string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(p.kept[key], " "), ",", " "))
}

func (p *project) planSettings() {
	if p.Prepare != "" {
		p.require("prepare", p.Prepare, "This command runs in each version's copy of the code, before it is measured.")
	}
	switch {
	case len(p.Commands) > 0:
		p.require("cmd", p.Commands, "The commands that are measured.")
	case p.Jar != "":
		p.require("jar", p.Jar, "The JAR that prepare builds. To measure it, give tare ab the same path with --jar.")
	case len(p.Harnesses) > 0:
		p.require("harness", p.Harnesses, "Only these harnesses are measured.")
	}

	var keys []string
	for _, s := range p.settings {
		keys = append(keys, "# "+s.comment+"\n"+s.line())
	}
	for _, s := range p.examples() {
		keys = append(keys, "# "+s.comment+"\n# "+s.line())
	}
	text := string(withLineFeeds(settingsModel))
	p.addFile(settingsFile, strings.Replace(text, "KEYS", strings.Join(keys, "\n\n"), 1))
}

// examples returns the settings that are shown as comments.
func (p *project) examples() (examples []setting) {
	if p.Prepare == "" {
		line := "make"
		if len(p.toolchains) > 0 {
			line = p.toolchains[0].prepare
		}
		comment := "A command to run in each version's copy of the code, if the benchmarks need what it makes."
		examples = append(examples, setting{"prepare", line, comment})
	}
	for _, found := range p.Found {
		if example, ok := harnessExamples[found.Harness]; ok {
			examples = append(examples, example)
		}
	}
	return examples
}

// missingSettings returns the lines that a tare.toml which is kept lacks.
func (p *project) missingSettings() (lines []string) {
	if p.actionOn(settingsFile) != Kept {
		return nil
	}
	for _, s := range p.settings {
		wanted, has := fmt.Sprint(s.value), p.kept[s.key]
		if wanted != strings.Join(has, " && ") && wanted != fmt.Sprint(has) {
			lines = append(lines, s.line())
		}
	}
	return lines
}
