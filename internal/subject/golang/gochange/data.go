package gochange

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A fileIndex has the files of head's copy.
type fileIndex struct {
	// byName has the paths of the files with each name.
	byName map[string][]string
	// links has the name that each symbolic link leads to, by the link's path.
	links map[string]string
}

func indexFiles(root string) fileIndex {
	index := fileIndex{byName: map[string][]string{}, links: map[string]string{}}
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return filepath.SkipDir
		case entry.Type()&fs.ModeSymlink != 0:
			target, _ := os.Readlink(file)
			index.links[file] = filepath.Base(target)
			fallthrough
		case !entry.IsDir():
			index.byName[entry.Name()] = append(index.byName[entry.Name()], file)
		}
		return nil
	})
	return index
}

// changedNames has the names by which a path can end at something that the change touches, each with the changed file.
// Any changed file can be a benchmark's input, Go source too.
type changedNames struct {
	files map[string]string
	// link is a changed symbolic link, if there is one. Behind it, a file of any name may differ.
	link string
}

func (c *comparison) changedNames() changedNames {
	names := changedNames{files: map[string]string{}}
	for _, file := range slices.Backward(c.Changed) {
		// A folder may have come or gone with the file.
		for element := range strings.SplitSeq(file, "/") {
			names.files[element] = file
		}
		for _, side := range c.Sides {
			if _, err := os.Readlink(filepath.Join(side.Root, file)); err == nil {
				names.link = file
			}
		}
	}
	links := c.index().links
	for known := 0; known < len(names.files); {
		known = len(names.files)
		for _, link := range slices.Sorted(maps.Keys(links)) {
			if name := filepath.Base(link); names.files[links[link]] != "" && names.files[name] == "" {
				names.files[name] = names.files[links[link]]
			}
		}
	}
	return names
}

// fileFor returns a changed file that an access may get at, or "".
func (c *comparison) fileFor(a *fileAccess) string {
	file, known := c.fileByAccess[a]
	if known || len(c.Changed) == 0 {
		return file
	}
	switch names := c.names(); {
	case a.endings == nil:
		file = c.Changed[0]
	case names.link != "":
		file = names.link
	default:
		file = names.endingIn(a.endings)
	}
	c.fileByAccess[a] = file
	return file
}

// endingIn ignores case, as some file systems do.
func (n changedNames) endingIn(endings []string) (file string) {
	for _, name := range slices.Sorted(maps.Keys(n.files)) {
		for _, ending := range endings {
			if strings.HasSuffix(strings.ToLower(name), strings.ToLower(ending)) {
				return n.files[name]
			}
		}
	}
	return ""
}

// A dataScope judges whether the benchmarks of one test binary can get at a changed file while they run.
type dataScope struct {
	*comparison
	*binary
	// leadsToAccess has the nodes from which an access that matters may be reached.
	leadsToAccess map[*node]bool
	// linking has the accesses of the closed boxes' start-up code.
	linking []*fileAccess
}

func (c *comparison) newDataScope(b *binary) *dataScope {
	s := &dataScope{comparison: c, binary: b}
	var accessing []*node
	for _, n := range b.nodes {
		if slices.ContainsFunc(n.accesses, func(a *fileAccess) bool { return c.fileFor(a) != "" }) {
			accessing = append(accessing, n)
		}
	}
	s.leadsToAccess = spread(accessing, func(n *node) []*node { return b.users[n] })
	for _, k := range b.packages {
		// This includes what it registers, such as a database driver, which the first iteration is taken to use.
		if u := k.useOf(startUp, nil); !k.open && !k.isListed() && u.all() != 0 && len(c.Changed) > 0 {
			s.linking = append(s.linking, &fileAccess{use: use{now: u.all()}, through: "the start-up of " + k.path()})
		}
	}
	return s
}

// useBy returns how a benchmark can get at the change's files, and a reason unless it cannot.
func (s *dataScope) useBy(name string) (total use, reason string) {
	r, inPlay := s.reach(s.benchmarks[name])
	for i, n := range r.order {
		if i < inPlay && s.defersAccess(r, n) {
			total.later |= opens
		}
		for _, a := range n.accesses {
			if s.fileFor(a) == "" {
				continue
			}
			if i < inPlay {
				// A process that the setup has started may go on working.
				total = total.or(a.deferredIf(a.all()&starts != 0))
			} else {
				total.now |= a.all()
			}
			if reason == "" {
				reason = r.wayTo(n) + " → " + s.describe(a)
			}
		}
	}
	for _, a := range s.linking {
		total = total.or(a.use)
		reason = cmp.Or(reason, s.describe(a))
	}
	return total, reason
}

// reach returns all that a benchmark depends on, if that may include an access. The first inPlay nodes
// may run while it does. The rest are reached only by the initialisers of variables that it does not use.
func (s *dataScope) reach(benchmark *node) (r *reached, inPlay int) {
	if !s.leadsToAccess[benchmark] && !slices.ContainsFunc(s.starts, func(n *node) bool { return s.leadsToAccess[n] }) {
		return &reached{}, 0
	}
	isVariable := func(n *node) bool { return !n.function && !n.opaque && n.name != "_" }
	r = s.reachOf(benchmark, slices.DeleteFunc(slices.Clone(s.starts), isVariable))
	inPlay = len(r.order)
	r.addStartUp(s.starts)
	return r, inPlay
}

func (c *comparison) describe(a *fileAccess) string {
	if a.all()&opens == 0 {
		return a.through + " starts a process, which may use " + c.fileFor(a)
	}
	return a.through + " may open " + c.fileFor(a)
}

// defersAccess reports whether a node leaves code that leads to an access to be run at any time.
func (s *dataScope) defersAccess(r *reached, n *node) bool {
	return slices.ContainsFunc(n.defers, func(f *node) bool { return s.leadsToAccess[f] }) ||
		slices.ContainsFunc(n.needs, func(e edge) bool { return e.method != nil && s.leadsToAccess[e.to] && r.allows(e) })
}

// isDocument knows the files that are written for people.
func isDocument(file string) bool {
	name := path.Base(file)
	return slices.Contains([]string{".md", ".markdown", ".rst", ".adoc"}, path.Ext(name)) ||
		slices.Contains(documentNames, strings.TrimSuffix(name, ".txt"))
}

var documentNames = strings.Fields("README LICENSE LICENCE COPYING NOTICE AUTHORS CONTRIBUTORS CODEOWNERS CHANGELOG")
