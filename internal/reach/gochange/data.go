package gochange

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A dataScope judges which changed files the benchmarks of one package may read. Its paths are from the root.
type dataScope struct {
	*comparison
	// own is the package's folder, and homes are those of all packages of the repository that it links.
	own   string
	homes []string
	// links has the links in its folder and testdata, and where they lead.
	links map[string]string
	// all has the words of all that code, tests included.
	all *words
	// candidates are the changed files that any of that code may read.
	candidates []string
	// isFile remembers which strings are the whole path of a file.
	isFile map[string]bool
}

func (c *comparison) newDataScope(linked []*pkg, dir string) *dataScope {
	s := &dataScope{comparison: c, own: c.relative(dir), links: c.linksIn(dir), all: newWords(), isFile: map[string]bool{}}
	s.all.add(c.Settings...)
	for _, p := range linked {
		if p.inCopy {
			s.homes = append(s.homes, c.relative(p.Dir))
			s.all.merge(c.wordsOf(p))
		}
	}
	for _, file := range c.Changed {
		if s.reason(file, s.all) != "" {
			s.candidates = append(s.candidates, file)
		}
	}
	return s
}

func (c *comparison) relative(file string) string {
	rel, _ := filepath.Rel(c.Sides[head].Root, file)
	return filepath.ToSlash(rel)
}

// wordsOf scans a package once for all its variants that have the same files.
func (c *comparison) wordsOf(p *pkg) *words {
	key := p.Dir + "\x00" + strings.Join(p.sources(), "\x00")
	if c.scanned[key] == nil {
		found := scanAccess(p)
		c.scanned[key] = newWords()
		c.scanned[key].add(found.texts...)
		c.scanned[key].abilities = found.abilities
	}
	return c.scanned[key]
}

// effectOn returns the reason why a benchmark may read a changed file, or "".
// visible says that running it would show whether it does.
func (s *dataScope) effectOn(r *reached) (reason string, visible bool) {
	w := newWords()
	w.add(s.Settings...)
	for _, n := range r.order {
		w.abilities |= n.abilities
		if n.opaque {
			w.abilities |= opens | unseen | delegates
		}
		for _, text := range n.texts {
			if s.namesFile(text) {
				w.addFile(text)
			} else {
				w.add(text)
			}
		}
	}
	for _, file := range s.candidates {
		if reason := s.reason(file, w); reason != "" {
			return reason, w.abilities&unseen == 0 && !slices.ContainsFunc(r.packages, usesC)
		}
	}
	return "", true
}

func usesC(k *checked) bool { return !k.Standard && k.hasForeignCode() }

func (s *dataScope) namesFile(text string) bool {
	if _, known := s.isFile[text]; !known && strings.Contains(text, "/") {
		info, err := os.Stat(filepath.Join(s.Sides[head].Root, s.own, text))
		s.isFile[text] = err == nil && info.Mode().IsRegular()
	}
	return s.isFile[text]
}

// reason says why code with these words may read a file, or is empty.
func (s *dataScope) reason(file string, w *words) string {
	name := path.Base(file)
	inTestdata := strings.Contains("/"+file, "/testdata/")
	near := w.has[".."] || w.can(climbs) || slices.ContainsFunc(s.homes, func(home string) bool { return below(file, home) })
	switch {
	case !w.can(opens):
	case len(s.throughLinks(file)) > 0:
		return file + " changed, and a link in its folder leads there"
	case slices.Contains([]string{"go.mod", "go.sum", "go.work", "go.work.sum"}, name) && !inTestdata:
	case near && w.names(name):
		return file + " changed, and its code names that file"
	// Another program's source matters only to code that builds or parses it.
	case isCode(name) && !inTestdata && (!w.can(readsGo) || slices.Contains(s.homes, path.Dir(file))):
	// Package testing reads these for fuzz tests alone.
	case strings.Contains("/"+file, "/testdata/fuzz/") && !w.has["fuzz"] && !w.can(lists|unseen):
	case s.onlyOthersName(name, w):
	case near && w.leadsTo(strings.TrimPrefix(file, s.own+"/")):
		return file + " changed, and its code names that folder"
	case below(file, path.Join(s.own, "testdata")):
		return file + " changed, and it may read that"
	case isCode(name) || isPaperwork(name) || s.embedded[file]:
	case path.Dir(file) == s.own || below(file, s.own) && w.can(lists):
		return file + " changed, and it may read that"
	}
	return ""
}

// onlyOthersName reports a file that other code names, and whose name these words cannot find or make up.
func (s *dataScope) onlyOthersName(name string, w *words) bool {
	return s.all.has[name] && path.Ext(name) != "" && !w.can(lists|unseen|delegates) && !w.hasPartOf(name)
}

// headerChange looks for a changed file that C may be built with, although it is no part of a package.
func (c *comparison) headerChange(linked []*pkg) string {
	if !slices.ContainsFunc(linked, func(p *pkg) bool { return !p.Standard && (p.hasForeignCode() || p.assembly().incomplete) }) {
		return ""
	}
	for _, file := range c.Changed {
		if slices.Contains(nativeExtensions, path.Ext(file)) && !c.assembled[file] {
			return file + " changed, and its assembly or C may use that"
		}
	}
	return ""
}

var nativeExtensions = strings.Fields(".h .hh .hpp .hxx .inc .c .cc .cpp .cxx .m .s .S .a .o .so .dylib .lib .dll .pc")

// isCode knows the files that the go command judges by their name and build tags.
func isCode(name string) bool {
	return slices.Contains([]string{".go", ".s", ".h", ".syso"}, path.Ext(name))
}

// linksIn finds the links in a package's folder and testdata that lead into the repository.
func (c *comparison) linksIn(dir string) map[string]string {
	links := map[string]string{}
	_ = filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && file != dir && !strings.HasPrefix(file, filepath.Join(dir, "testdata")):
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			if target, err := filepath.EvalSymlinks(file); err == nil && filepath.IsLocal(c.relative(target)) {
				links[c.relative(file)] = c.relative(target)
			}
		}
		return nil
	})
	return links
}

// otherPaths lists the paths through links that lead to something else than in base.
func (s *dataScope) otherPaths() (paths []string) {
	root := s.Sides[head].Root
	for _, file := range s.candidates {
		paths = append(paths, s.throughLinks(file)...)
		// If the link itself has changed, so has all that lies behind it.
		if target, isLink := s.links[file]; isLink {
			_ = fs.WalkDir(os.DirFS(filepath.Join(root, target)), ".", func(name string, _ fs.DirEntry, _ error) error {
				paths = append(paths, path.Join(file, name))
				return nil
			})
		}
	}
	return paths
}

// throughLinks lists the other paths of a file.
func (s *dataScope) throughLinks(file string) (paths []string) {
	for link, target := range s.links {
		if file == target || below(file, target) {
			rest, _ := filepath.Rel(target, file)
			paths = append(paths, path.Join(link, filepath.ToSlash(rest)))
		}
	}
	return paths
}

func below(file, dir string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// isPaperwork knows the files that lie beside code without being its data.
func isPaperwork(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	return stem == "" || name == "tare.toml" || slices.Contains(paperworkStems, stem) ||
		slices.Contains([]string{".md", ".markdown", ".rst", ".adoc"}, path.Ext(name))
}

var paperworkStems = strings.Fields(`README LICENSE LICENCE COPYING NOTICE AUTHORS CONTRIBUTORS CODEOWNERS
	CHANGELOG CHANGES MAKEFILE DOCKERFILE`)

// indexFiles notes the files that either side embeds or assembles, and so are judged by what uses them.
func (c *comparison) indexFiles() {
	c.embedded, c.assembled = map[string]bool{}, map[string]bool{}
	for side, l := range c.listings {
		for _, p := range l {
			dir, _ := filepath.Rel(c.Sides[side].Root, p.Dir)
			for _, name := range p.EmbedFiles {
				c.embedded[path.Join(filepath.ToSlash(dir), name)] = true
			}
			for _, name := range p.SFiles {
				c.assembled[path.Join(filepath.ToSlash(dir), name)] = true
			}
		}
	}
}
