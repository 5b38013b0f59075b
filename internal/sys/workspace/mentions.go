package workspace

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// mentions has the paths that a tree's Go files name, by whether they are tests.
type mentions struct {
	// inCode has each part of each path in a string. inTests has the same, after the folder of the test.
	inCode  map[string]bool
	inTests map[[2]string]bool
	// codeImports and testImports have import paths.
	codeImports, testImports []string
}

func (t *Tree) readMentions() mentions {
	m := mentions{inCode: map[string]bool{}, inTests: map[[2]string]bool{}}
	// A file that cannot be read mentions nothing, and one with errors what could be parsed.
	_ = walk(t.Root, func(file string, entry fs.DirEntry) error {
		rel, _ := inside(t.Root, file)
		if !isGoFile(entry) || strings.HasPrefix(filepath.ToSlash(rel), "vendor/") {
			return nil
		}
		if source, _ := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution); source != nil {
			m.add(source, path.Dir(filepath.ToSlash(rel)), isTestFile(entry))
		}
		return nil
	})
	return m
}

func (m *mentions) add(source *ast.File, dir string, isTest bool) {
	ast.Inspect(source, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			importPath := strings.Trim(node.Path.Value, "\"`")
			if isTest {
				m.testImports = append(m.testImports, importPath)
			} else {
				m.codeImports = append(m.codeImports, importPath)
			}
			return false
		case *ast.BasicLit:
			for part := range strings.SplitSeq(strings.Trim(node.Value, "\"`"), "/") {
				if isTest {
					m.inTests[[2]string{dir, part}] = true
				} else {
					m.inCode[part] = true
				}
			}
		}
		return true
	})
}

// imported reports whether code, or with orByTests a test too, seems to import a folder.
// It goes by the folder's own name, since an import path has a module's in place of those above.
func (m mentions) imported(dir string, orByTests bool) bool {
	leadsThere := func(importPath string) bool {
		return path.Base(importPath) == path.Base(dir) && inTestdata(importPath) == inTestdata(dir)
	}
	return slices.ContainsFunc(m.codeImports, leadsThere) || orByTests && slices.ContainsFunc(m.testImports, leadsThere)
}
