package gochange

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A pkg is a package as one side builds it. Its ImportPath is an ID, such as "p [p.test]".
type pkg struct {
	ImportPath, Name, Dir string
	Standard              bool
	Module                *struct{ GoVersion, Dir string }
	DefaultGODEBUG        string
	Imports               []string
	ImportMap             map[string]string
	Error                 *struct{ Err string }

	GoFiles, CgoFiles, EmbedFiles                                                        []string
	CFiles, CXXFiles, MFiles, HFiles, FFiles, SFiles, SwigFiles, SwigCXXFiles, SysoFiles []string

	// differs says that its files are not the other side's, and changed which declarations mean something else.
	differs bool
	changed map[string]bool
	// bodiesOnly says that all those are functions that both sides declare alike.
	bodiesOnly bool
	// inCopy says that it lies in the side's copy of the repository.
	inCopy bool
	// reachesFiles says that it is the repository's own, and that its code may open files or start processes.
	reachesFiles bool
	assembled    *assembly
}

// A listing has a module's test binaries, and all that they link, by ID.
type listing map[string]*pkg

const listedFields = "ImportPath,Name,Dir,Standard,Module,DefaultGODEBUG,Imports,ImportMap,Error,GoFiles,CgoFiles,EmbedFiles," +
	"CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,SwigFiles,SwigCXXFiles,SysoFiles"

func list(ctx context.Context, side Side, dirs []string) (listing, error) {
	// With a profile the IDs would have further variants. Analyse looks after profiles itself.
	flags := []string{"-e", "-deps", "-test", "-pgo=off", "-json=" + listedFields}
	out, err := side.Go.Output(ctx, "list", append(flags, dirs...)...)
	l := listing{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		p := &pkg{}
		err = decoder.Decode(p)
		rel, relErr := filepath.Rel(side.Root, p.Dir)
		p.inCopy = relErr == nil && filepath.IsLocal(rel)
		l[p.ImportPath] = p
	}
	return l, err
}

// path is the import path without the variant.
func (p *pkg) path() string {
	path, _, _ := strings.Cut(p.ImportPath, " ")
	return path
}

func (p *pkg) sources() []string { return slices.Concat(p.GoFiles, p.CgoFiles) }

func (p *pkg) native() []string {
	return slices.Concat(p.CFiles, p.CXXFiles, p.MFiles, p.HFiles, p.FFiles, p.SFiles, p.SwigFiles, p.SwigCXXFiles, p.SysoFiles)
}

// hasForeignCode reports C, or another language that tare does not read.
func (p *pkg) hasForeignCode() bool {
	return len(slices.Concat(p.CgoFiles, p.SysoFiles, p.SwigFiles, p.SwigCXXFiles)) > 0
}

// isCached reports a package in the module cache, which may lie in the copy.
func (p *pkg) isCached() bool {
	return p.Module != nil && p.Module.Dir != "" && strings.Contains(filepath.Base(p.Module.Dir), "@v")
}

// isOwn reports a package of the repository that is no copy of a dependency.
func (p *pkg) isOwn() bool {
	vendored := p.Module != nil && p.Module.Dir == ""
	return p.inCopy && !p.isCached() && !vendored
}

// canBeMarked is false in the module cache, where the go command refuses overlays.
func (p *pkg) canBeMarked() bool {
	return p.inCopy && !p.isCached() && !p.Standard && !p.hasForeignCode()
}

func (p *pkg) goVersion() string {
	if p.Module == nil {
		return ""
	}
	return p.Module.GoVersion
}

// imported returns the package that an import in p's source stands for, or nil.
func (l listing) imported(p *pkg, path string) *pkg {
	if id, ok := p.ImportMap[path]; ok {
		return l[id]
	}
	return l[path]
}

// linked lists what a test binary is made of, each package after its imports.
func (l listing) linked(main *pkg) (all []*pkg) {
	seen := map[string]bool{}
	var visit func(p *pkg)
	visit = func(p *pkg) {
		for _, id := range p.Imports {
			if imported := l[id]; !seen[id] && imported != nil {
				seen[id] = true
				visit(imported)
				all = append(all, imported)
			}
		}
	}
	visit(main)
	return all
}

// sameFiles compares the names and contents of some of two packages' files.
func sameFiles(a, b *pkg, names func(*pkg) []string) bool {
	return slices.Equal(names(a), names(b)) && (a.Dir == b.Dir || !slices.ContainsFunc(names(a), func(name string) bool {
		x, xErr := os.ReadFile(filepath.Join(a.Dir, name))
		y, yErr := os.ReadFile(filepath.Join(b.Dir, name))
		return xErr != nil || yErr != nil || !bytes.Equal(x, y)
	}))
}
