package layout

// This file lays out an executable together with the shared libraries that hold some of the change.

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare-bench/tare/internal/sys/proc"
)

// A Build is an executable, and those of its libraries whose layout is to vary too.
type Build struct {
	Executable string
	Libraries  []string
	// Env is the one that it runs in.
	Env []string
	// LinkOf returns how one of those files was linked.
	LinkOf func(ctx context.Context, file string) (*Link, error)
}

// A Store has the layouts of each file, which several programs may share. Its zero value is ready.
type Store struct{ sets map[string]*set }

// A Program is the layouts of a Build.
type Program struct {
	executable *set
	// libraries are by the names under which the executable asks for them.
	libraries map[string]*set
	env       []string
}

// Of finds a way to place a build's functions, and proves that the linker and the loader obey it.
// other is the other side's program, if that is known yet. Both have to be placed in one way.
func (s *Store) Of(ctx context.Context, b Build, other *Program) (p *Program, err error) {
	other = cmp.Or(other, &Program{})
	p = &Program{libraries: map[string]*set{}, env: b.Env}
	if p.executable, err = s.setOf(ctx, b, b.Executable, "", other.executable); err != nil {
		return nil, err
	}
	if len(b.Libraries) == 0 {
		return p, nil
	}
	loaded := librariesOf(ctx, b.Executable, b.Env)
	for _, library := range b.Libraries {
		name := nameOf(library, loaded)
		if name == "" {
			return nil, fmt.Errorf("the change is in %s, which it opens by its path", filepath.Base(library))
		}
		if p.libraries[name], err = s.setOf(ctx, b, realPath(library), name, other.libraries[name]); err != nil {
			return nil, err
		}
	}
	return p, p.checkLoader(ctx)
}

func (s *Store) setOf(ctx context.Context, b Build, file, name string, other *set) (*set, error) {
	if known := s.sets[file]; known != nil {
		return known, nil
	}
	link, err := b.LinkOf(ctx, file)
	if err != nil {
		return nil, err
	}
	made, err := newSet(ctx, file, name, *link, other)
	if err != nil {
		return nil, err
	}
	if s.sets == nil {
		s.sets = map[string]*set{}
	}
	s.sets[file] = made
	return made, nil
}

// Clear removes the layouts that are not in use.
func (s *Store) Clear() {
	for _, each := range s.sets {
		each.clear()
	}
}

// Clear removes the layouts that are not in use.
func (p *Program) Clear() {
	for _, each := range p.sets() {
		each.clear()
	}
}

func (p *Program) sets() []*set {
	return append(slices.Collect(maps.Values(p.libraries)), p.executable)
}

// checkLoader proves that a layout runs with its own libraries. A path that is linked into the executable may come first.
func (p *Program) checkLoader(ctx context.Context) error {
	taken, err := p.Take(ctx, 0)
	if err != nil {
		return err
	}
	defer taken.GiveBack()
	for name, path := range librariesOf(ctx, taken.Executable, slices.Concat(p.env, taken.Env)) {
		if path == notFound || p.libraries[name] != nil && !strings.Contains(path, prefix) {
			return fmt.Errorf("it does not load %s from another folder", name)
		}
	}
	return nil
}

// Taken is a layout that is in use.
type Taken struct {
	Executable string
	// Env has the further variables that it needs.
	Env []string
	// Linking is how long it took to make, or 0 if it was there.
	Linking time.Duration

	giveBack []func()
}

// GiveBack says that the layout is no longer in use.
func (t Taken) GiveBack() {
	for _, giveBack := range t.giveBack {
		giveBack()
	}
}

// Take returns the program in a layout. It may be called from several goroutines.
func (p *Program) Take(ctx context.Context, seed uint32) (Taken, error) {
	var taken Taken
	var folders, usualFolders []string
	for _, each := range p.sets() {
		l, linking, err := each.take(ctx, seed)
		taken.giveBack = append(taken.giveBack, func() { each.giveBack(l) })
		if err != nil {
			taken.GiveBack()
			return Taken{}, err
		}
		taken.Linking += linking
		if each == p.executable {
			taken.Executable = l.path
			continue
		}
		folders = append(folders, l.path)
		// A library may look for others beside itself.
		usualFolders = append(usualFolders, filepath.Dir(each.file))
	}
	if len(folders) > 0 {
		all := slices.Concat(folders, filepath.SplitList(proc.Getenv(p.env, "LD_LIBRARY_PATH")), usualFolders)
		taken.Env = []string{"LD_LIBRARY_PATH=" + strings.Join(all, ":")}
	}
	return taken, nil
}

// notFound stands for the path of a library in ldd's list.
const notFound = "not found"

var listedLibrary = regexp.MustCompile(`(?m)^\t(\S+) => (.*?)(?: \(0x[0-9a-f]+\))?$`)

// librariesOf has the paths of those that the loader looks for by name.
func librariesOf(ctx context.Context, executable string, env []string) map[string]string {
	cmd := exec.Command("ldd", executable)
	cmd.Env = env
	list, _ := proc.Output(ctx, cmd)
	paths := map[string]string{}
	for _, match := range listedLibrary.FindAllStringSubmatch(string(list), -1) {
		paths[match[1]] = match[2]
	}
	return paths
}

// nameOf returns the name by which a library is loaded, or "".
func nameOf(library string, loaded map[string]string) string {
	wanted, _ := os.Stat(library)
	for name, path := range loaded {
		if found, err := os.Stat(path); err == nil && os.SameFile(found, wanted) {
			return name
		}
	}
	return ""
}

func realPath(file string) string {
	real, _ := filepath.EvalSymlinks(file)
	return cmp.Or(real, file)
}
