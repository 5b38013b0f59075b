package setup

// This file describes a toolchain in terms that both services' workflows are made from.

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/sys/cmdline"
)

// A toolchain is what a job installs for one language.
type toolchain struct {
	name string
	// action installs it on GitHub, unless the runner has it.
	action *step
	// image has it on GitLab. In another language's image, it takes guestPackages and then guestCommands.
	image                        string
	guestPackages, guestCommands []string
	// packages are Debian's and Ubuntu's, and needed on both services.
	packages []string
	// commands install the project's dependencies, in order.
	commands []command
	caches   []cache
	// lockFiles are the files whose content decides what the caches hold.
	lockFiles []string
	// prepare is an example of that setting.
	prepare string
}

// A command is a line for a POSIX shell, and the folder in which it runs.
type command struct{ dir, line string }

func (t *toolchain) run(dir, line string) {
	if c := (command{dir, line}); !slices.Contains(t.commands, c) {
		t.commands = append(t.commands, c)
	}
}

// fromRoot returns a line that can be run in the repository's root, and stays there.
func (c command) fromRoot() string {
	if c.dir == "." {
		return c.line
	}
	return "(cd " + cmdline.Line("./"+c.dir) + " && " + c.line + ")"
}

// A cache is where a tool keeps its downloads.
type cache struct {
	// folders are its defaults on Linux. GitHub restores those.
	folders []string
	// variable moves it, since GitLab caches only what lies in the project's folder.
	// Its value is prefix, and then a folder of this name.
	variable, prefix, name string
}

func (t *toolchain) keep(c cache, lockFile string) {
	if !slices.ContainsFunc(t.caches, func(other cache) bool { return other.name == c.name }) {
		t.caches = append(t.caches, c)
	}
	t.lockFiles = appendNew(t.lockFiles, lockFile)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// A pin is a version that the repository asks for.
type pin struct{ file, version string }

// toolVersionsFile is where asdf and mise pin the versions of several tools.
const toolVersionsFile = ".tool-versions"

var (
	firstWord = regexp.MustCompile(`(?m)^[ \t]*([^#\s]\S*)`)
	// plainVersion matches what the tags of the languages' official images have.
	plainVersion = regexp.MustCompile(`^\d+(\.\d+){0,2}$`)
)

// findPin looks in the folders above a file, the nearest first. Each of names holds just a version,
// and tool is the toolchain's name in toolVersionsFile.
func (p *project) findPin(file, tool string, names ...string) (pin, bool) {
	names = append(slices.Clip(names), toolVersionsFile)
	for _, dir := range p.tree.FoldersAbove(file, names...) {
		for _, name := range names {
			pattern := firstWord
			if name == toolVersionsFile {
				pattern = regexp.MustCompile(`(?m)^` + tool + `[ \t]+(\S+)`)
			}
			if version := firstGroup(pattern, p.tree.Read(path.Join(dir, name))); version != "" {
				return pin{path.Join(dir, name), strings.TrimPrefix(version, "v")}, true
			}
		}
	}
	return pin{}, false
}

// imageFor returns the official image of a pinned version, or of the usual one if that names no image.
func imageFor(name, version, usual string) string {
	if !plainVersion.MatchString(version) {
		version = usual
	}
	return name + ":" + version
}

// firstGroup returns what a pattern's first group matches, or "".
func firstGroup(pattern *regexp.Regexp, text []byte) string {
	if match := pattern.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// nearest returns the path of the first of some names in the nearest folder above a file that has one, or "".
func (p *project) nearest(file string, names ...string) string {
	for _, dir := range p.tree.FoldersAbove(file, names...) {
		for _, name := range names {
			if p.tree.Has(path.Join(dir, name)) {
				return path.Join(dir, name)
			}
		}
	}
	return ""
}

// decode reads a manifest, which need not exist. Broken syntax is an error, but a value of an unusual type is not.
func (p *project) decode(file string, unmarshal func([]byte, any) error, manifest any) {
	text := p.tree.Read(file)
	if len(text) == 0 {
		return
	}
	if err := unmarshal(text, &map[string]any{}); err != nil {
		p.unreadable = cmp.Or(p.unreadable, fmt.Errorf("cannot read %s: %w", file, err))
	}
	_ = unmarshal(text, manifest)
}

func (p *project) hasSubmodules() bool { return len(p.tree.Read(".gitmodules")) > 0 }

var storedInLFS = regexp.MustCompile(`(?m)^[^#\n]*\sfilter=lfs\b`)

func (p *project) usesLFS() bool {
	// Test data is what LFS holds most often, so no folder is passed over.
	return slices.ContainsFunc(p.files, func(file string) bool {
		return path.Base(file) == ".gitattributes" && storedInLFS.Match(p.tree.Read(file))
	})
}
