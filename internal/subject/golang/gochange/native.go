package gochange

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// nativeFile matches what a C compiler or a linker may find by itself, on a search path.
	nativeFile = regexp.MustCompile(`\.(h|hh|hpp|hxx|inc|inl|ipp|c|cc|cpp|cxx|m|s|S|a|o|so(\.\d+)*|dylib|lib|dll|pc)$`)
	// including matches the lines that can bring a file into a build: those for the preprocessor, for cgo and for the assembler.
	including = regexp.MustCompile(`(?m)^[\s/*]*#(.*\\\r?\n)*.*|.*\.(incbin|include)\b.*`)
	fileName  = regexp.MustCompile(`[\w.+-]+`)
)

// nativeChange looks for a changed file that C or assembly may be built with, although it is no part of their package.
func (c *comparison) nativeChange(linked []*pkg) string {
	packages := slices.DeleteFunc(slices.Clone(linked), func(p *pkg) bool {
		return p.Standard || !p.hasForeignCode() && !p.assembly().incomplete
	})
	if len(packages) == 0 {
		return ""
	}
	included := c.includedNames(packages)
	names := c.names()
	for _, file := range c.Changed {
		if nativeFile.MatchString(file) && !c.assembled[file] {
			return file + " changed, and its assembly or C may use that"
		}
	}
	// A file may be included through a link, or by its folder's name.
	if names.link != "" {
		return names.link + " changed, and its assembly or C may use that"
	}
	for _, name := range included {
		if file := names.files[name]; file != "" && (path.Base(file) == name || !strings.Contains("/"+file, "/"+name+"/")) {
			return file + " changed, and its assembly or C includes that"
		}
	}
	return ""
}

// includedNames follows the includes of some packages' files, whatever their extensions.
// It goes by names alone and ignores conditions, since the search path and the macros can come from anywhere.
func (c *comparison) includedNames(packages []*pkg) (names []string) {
	var queue []string
	for _, p := range packages {
		for _, name := range slices.Concat(p.CgoFiles, p.native()) {
			if p.inCopy {
				queue = append(queue, filepath.Join(p.Dir, name))
			}
		}
	}
	seen := map[string]bool{}
	add := func(text string) {
		for _, name := range fileName.FindAllString(text, -1) {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
				queue = append(queue, c.index().byName[name]...)
			}
		}
	}
	for _, setting := range c.Sides[head].Go.Env {
		if strings.HasPrefix(setting, "CGO_") {
			add(setting)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		text, _ := os.ReadFile(queue[0])
		for _, line := range including.FindAll(text, -1) {
			add(string(line))
		}
	}
	return names
}

// assembledFiles lists the assembly of either side's packages, from the root. It is judged by what uses its symbols.
func (c *comparison) assembledFiles() map[string]bool {
	files := map[string]bool{}
	for side, l := range c.listings {
		for _, p := range l {
			dir, _ := filepath.Rel(c.Sides[side].Root, p.Dir)
			for _, name := range p.SFiles {
				files[path.Join(filepath.ToSlash(dir), name)] = true
			}
		}
	}
	return files
}
