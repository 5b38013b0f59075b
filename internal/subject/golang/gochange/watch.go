package gochange

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Watch has what it takes to see whether a running benchmark meets the change.
// All packages of one call of Analyse share it, so that they share the build cache.
//
// A mark is a call of testing.TareChanged or testing.TareCaller with a site's number, and the build
// must add those two functions. The first is in changed code, or in the nearest users of a change that
// has no body of its own. The second is in unchanged code that the compiler may now translate differently.
// A mark may fire at start-up, and on any goroutine.
type Watch struct {
	// Sources has the marked text of files in head's copy, by absolute path. Line numbers are kept.
	Sources map[string]string
	// Sites has each site's name for people, such as "flate.matchLen".
	Sites []string
	Files Files
}

// markImport is the name by which marked files know package testing.
const markImport = "tare_testing"

// A spot is a place in a file where a statement can be added.
type spot struct {
	file   string
	offset int
	// clauseEnd is the offset at which the file's package clause ends.
	clauseEnd int
}

// restricted are the directives of functions that must not call ordinary code.
var restricted = strings.Fields(`//go:nosplit //go:norace //go:systemstack //go:nowritebarrier
	//go:nowritebarrierrec //go:uintptrkeepalive //go:cgo_unsafe_args`)

// noteSpots records where the node at hand would get marks: at the start of each function and loop body,
// and before each goto. A closure or a worker that the setup has made may run in the timed loop.
func (w *walker) noteSpots(root ast.Node) {
	if !w.own.canBeMarked() || w.own.types.Scope().Lookup(markImport) != nil {
		return
	}
	file := w.set.File(root.Pos())
	add := func(at token.Pos) {
		w.from.spots = append(w.from.spots, spot{file.Name(), file.Offset(at), file.Offset(w.file.Name.End())})
	}
	if decl, ok := root.(*ast.FuncDecl); ok {
		if w.isRestricted(decl) {
			w.from.restricted = true
			w.from.marksAll = false
			return
		}
		w.from.marksAll = !w.from.restricted // all init functions share a node
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			add(n.Body.Lbrace + 1)
		case *ast.FuncLit:
			add(n.Body.Lbrace + 1)
		case *ast.ForStmt:
			add(n.Body.Lbrace + 1)
		case *ast.RangeStmt:
			add(n.Body.Lbrace + 1)
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				add(n.Pos())
			}
		}
	}
}

// isRestricted reads all comments since the last declaration, as a directive holds across blank lines.
func (w *walker) isRestricted(decl *ast.FuncDecl) bool {
	comments := w.file.Comments
	first, _ := slices.BinarySearchFunc(comments, w.previousEnd, func(group *ast.CommentGroup, at token.Pos) int {
		return cmp.Compare(group.Pos(), at)
	})
	for _, group := range comments[first:] {
		if group.Pos() > decl.Pos() {
			break
		}
		for _, line := range directives(group) {
			if verb, _, _ := strings.Cut(line, " "); slices.Contains(restricted, verb) {
				return true
			}
		}
	}
	return false
}

// A site is what a mark says.
type site struct {
	name    string
	changed bool
}

// sites gathers the marks of all test binaries. They may share a file, but not its nodes.
type sites map[spot]site

func (s sites) add(m marking) {
	put := func(n *node, changed bool) {
		for _, at := range n.spots {
			old, taken := s[at]
			if !taken || changed && !old.changed || changed == old.changed && n.fullName() < old.name {
				s[at] = site{n.fullName(), changed}
			}
		}
	}
	for n := range m.callers {
		put(n, false)
	}
	for n := range m.changed {
		put(n, true)
	}
}

// write fills in a Watch's sources and sites.
func (s sites) write(w *Watch) error {
	byFile := map[string][]spot{}
	for at := range s {
		byFile[at.file] = append(byFile[at.file], at)
	}
	numbers := map[site]int{}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		spots := byFile[file]
		slices.SortFunc(spots, func(a, b spot) int { return a.offset - b.offset })
		if spots[len(spots)-1].offset > len(text) {
			return fmt.Errorf("%s changed during the analysis", file)
		}
		var marked strings.Builder
		done := spots[0].clauseEnd
		fmt.Fprintf(&marked, `%s; import %s "testing"`, text[:done], markImport)
		for _, at := range spots {
			if _, numbered := numbers[s[at]]; !numbered {
				numbers[s[at]] = len(w.Sites)
				w.Sites = append(w.Sites, s[at].name)
			}
			function := "TareCaller"
			if s[at].changed {
				function = "TareChanged"
			}
			fmt.Fprintf(&marked, "%s%s.%s(%d);", text[done:at.offset], markImport, function, numbers[s[at]])
			done = at.offset
		}
		marked.Write(text[done:])
		w.Sources[file] = marked.String()
	}
	return nil
}
