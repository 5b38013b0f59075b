package gochange

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// dataChange looks for a changed file that a test binary may read, or be built
// with, although it is no part of a package. It returns the reason, or "".
func (c *comparison) dataChange(linked []*pkg, dir string) string {
	root := c.Sides[head].Root
	own, _ := filepath.Rel(root, dir)
	own = filepath.ToSlash(own)
	homes, native, words := []string{}, false, map[string]bool{}
	addWords(words, c.Settings...)
	for _, p := range linked {
		native = native || !p.Standard && len(p.native())+len(p.CgoFiles) > 0
		if rel, err := filepath.Rel(root, p.Dir); err == nil && filepath.IsLocal(rel) {
			homes = append(homes, filepath.ToSlash(rel))
			addWords(words, c.literals(p)...)
		}
	}
	targets := linkTargets(root, dir)
	for _, file := range c.Changed {
		name, extension := path.Base(file), path.Ext(file)
		near := words[".."] || slices.ContainsFunc(homes, func(home string) bool { return below(file, home) })
		inTestdata := slices.Contains(strings.Split(file, "/"), "testdata")
		named := words[name] || words[strings.TrimSuffix(name, extension)] && words[extension] ||
			extension != "" && (words["*"+extension] || words[listsFiles] && words[extension])
		switch {
		case below(file, path.Join(own, "testdata")):
			return file + " changed"
		case slices.ContainsFunc(targets, func(target string) bool { return file == target || below(file, target) }):
			return file + " changed, and a link in its folder leads there"
		case native && slices.Contains(nativeExtensions, extension) && !c.isSource(file):
			return file + " changed, and its assembly or C may use that"
		case slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, name) && !inTestdata:
		case near && named:
			return file + " changed, and its code names that file"
		// Another program's source matters to one that builds or parses it.
		case extension == ".go" && !inTestdata && (!words[".."] || slices.Contains(homes, path.Dir(file))):
		case near && slices.ContainsFunc(strings.Split(path.Dir(strings.TrimPrefix(file, own+"/")), "/"), func(part string) bool { return part != "." && words[part] }):
			return file + " changed, and its code names that folder"
		case (path.Dir(file) == own || below(file, own) && words[listsFiles]) && !isPaperwork(name) && !c.isSource(file):
			return file + " changed, and it may read that"
		}
	}
	return ""
}

// listsFiles stands among a package's words if its code finds files without naming them.
const listsFiles = "\x00"

// hints are names in code that say as much as a path would.
var hints = map[string]string{
	"Getwd": "..", "Caller": "..", "Glob": listsFiles, "Walk": listsFiles, "WalkDir": listsFiles, "ReadDir": listsFiles, "ParseGlob": listsFiles,
}

// linkTargets lists where in the repository the links in a package's folder and testdata lead.
func linkTargets(root, dir string) (targets []string) {
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && file != dir && !strings.HasPrefix(file, filepath.Join(dir, "testdata")):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			target, _ := filepath.EvalSymlinks(file)
			if rel, err := filepath.Rel(root, target); err == nil && filepath.IsLocal(rel) {
				targets = append(targets, filepath.ToSlash(rel))
			}
		}
		return nil
	})
	return targets
}

var nativeExtensions = strings.Fields(".h .hh .hpp .hxx .inc .c .cc .cpp .cxx .m .s .S .a .o .so .dylib .lib .dll .pc")

func below(file, dir string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// isPaperwork knows the files that lie beside code without being its data.
func isPaperwork(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return stem == "" || name == "tare.toml" || slices.Contains(strings.Fields(".md .markdown .rst .adoc"), path.Ext(name)) ||
		slices.Contains(strings.Fields("README LICENSE LICENCE COPYING NOTICE AUTHORS CONTRIBUTORS CODEOWNERS CHANGELOG CHANGES MAKEFILE DOCKERFILE"), stem)
}

// isSource reports a file that is part of a package, and so is judged by what uses it.
func (c *comparison) isSource(file string) bool {
	if c.sourceFiles == nil {
		c.sourceFiles = map[string]bool{}
		for side, l := range c.listings {
			for _, p := range l {
				for _, name := range slices.Concat(p.EmbedFiles, p.SFiles, p.CFiles) {
					rel, _ := filepath.Rel(c.Sides[side].Root, filepath.Join(p.Dir, name))
					c.sourceFiles[filepath.ToSlash(rel)] = true
				}
			}
		}
	}
	return c.sourceFiles[file]
}

// addWords splits texts that may be paths into their elements.
func addWords(words map[string]bool, texts ...string) {
	for _, text := range texts {
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == '\\' || r == '=' }) {
			// "%s.json" and "in-*.json" stand for many names.
			if words[word] = true; strings.ContainsAny(word, "*%?") && path.Ext(word) != "" {
				words["*"+path.Ext(word)] = true
			}
		}
	}
}

// literals returns a package's short strings, other than its imports.
func (c *comparison) literals(p *pkg) []string {
	found, known := c.literalsOf[p]
	for i := 0; !known && i < len(p.sources()); i++ {
		text, _ := os.ReadFile(filepath.Join(p.Dir, p.sources()[i]))
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		inImports, qualifier := true, ""
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			inImports = inImports && !slices.Contains([]token.Token{token.FUNC, token.VAR, token.CONST, token.TYPE}, kind)
			if value, err := strconv.Unquote(literal); kind == token.STRING && !inImports && err == nil && len(value) < 256 {
				found = append(found, value)
			} else if hint, ok := hints[literal]; ok && kind == token.IDENT && slices.Contains([]string{"os", "runtime", "filepath", "ioutil", "fs", "template"}, qualifier) {
				found = append(found, hint)
			}
			if kind != token.PERIOD {
				qualifier = literal
			}
		}
	}
	c.literalsOf[p] = found
	return found
}
