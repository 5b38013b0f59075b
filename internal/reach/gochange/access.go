package gochange

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// An access is what some code tells of the files that it may open.
type access struct {
	// texts are its short strings, any of which may be a path or a part of one.
	texts     []string
	abilities ability
}

// An ability is a set of ways to get at files.
type ability int

const (
	opens ability = 1 << iota
	// lists finds files without naming them.
	lists
	// climbs may leave the package's folder without a ".." in a string.
	climbs
	// readsGo may read the source of a package that it names by its folder.
	readsGo
	// unseen opens files in another process or past package os, where a running benchmark does not show it.
	unseen
	// delegates calls a dependency that may find files in its own way.
	delegates
)

// longestPath is the length from which a string is taken for data.
const longestPath = 256

// hints are the names of functions that say as much as a path would.
var hints = map[string]ability{
	"Getwd": climbs, "Caller": climbs,
	"Glob": lists, "ParseGlob": lists, "ParseFS": lists, "Walk": lists, "WalkDir": lists, "ReadDir": lists,
	"Readdir": lists, "Readdirnames": lists, "CopyFS": lists, "AddFS": lists, "FileServer": lists, "FileServerFS": lists,
	"ParseDir": lists | readsGo, "ImportDir": lists | readsGo, "Load": readsGo,
	"Command": readsGo | unseen, "CommandContext": readsGo | unseen, "Cmd": readsGo | unseen,
	"StartProcess": readsGo | unseen, "ForkExec": readsGo | unseen,
}

// quiet are the packages that use package os or syscall, but open no file that their caller chooses.
var quiet = strings.Fields("fmt testing log flag time")

func opensFiles(k *checked) bool {
	if k.Standard && slices.Contains(quiet, k.path()) {
		return false
	}
	return k.path() == "syscall" || len(k.CgoFiles) > 0 && !k.Standard ||
		slices.ContainsFunc(k.imports, func(imported *checked) bool { return imported.opensFiles })
}

// noteAccess records the strings and abilities of the node at hand.
func (w *walker) noteAccess(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		expr, _ := n.(ast.Expr)
		if text, ok := w.constantPath(expr); ok {
			if len(text) < longestPath {
				w.from.texts = append(w.from.texts, text)
			}
			return false
		}
		if ident, ok := n.(*ast.Ident); ok && w.info.Uses[ident] != nil {
			w.from.abilities |= w.abilityOf(w.info.Uses[ident])
		}
		return true
	})
}

// constantPath returns the value of a constant string, or of a path that is joined from such.
func (w *walker) constantPath(expr ast.Expr) (string, bool) {
	if text, ok := w.stringValue(expr); ok {
		return text, true
	}
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return "", false
	}
	if f := w.callee(call); f == nil || f.FullName() != "path/filepath.Join" && f.FullName() != "path.Join" {
		return "", false
	}
	parts := make([]string, len(call.Args))
	for i, argument := range call.Args {
		if parts[i], ok = w.stringValue(argument); !ok {
			return "", false
		}
	}
	return path.Join(parts...), true
}

func (w *walker) abilityOf(object types.Object) ability {
	box := w.boxes[object.Pkg()]
	switch name := object.Name(); {
	case box == nil:
		return 0
	case box.path() == "runtime" && name == "Caller":
		return climbs
	case !box.opensFiles:
		return 0
	case strings.HasPrefix(name, "Open") && (box.path() == "syscall" || strings.HasPrefix(box.path(), "golang.org/x/sys/")):
		return opens | unseen
	case !box.Standard:
		return opens | delegates | hints[name]
	}
	return opens | hints[object.Name()]
}

// scanAccess gives at least the access of all a package's declarations, from its tokens alone.
func scanAccess(p *pkg) access {
	a := access{abilities: opens}
	for _, name := range p.sources() {
		text, _ := os.ReadFile(filepath.Join(p.Dir, name))
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		inImports := true
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			switch kind {
			case token.FUNC, token.VAR, token.CONST, token.TYPE:
				inImports = false
			case token.IDENT:
				a.abilities |= hints[literal]
			case token.STRING:
				if value, err := strconv.Unquote(literal); err == nil && !inImports && len(value) < longestPath {
					a.texts = append(a.texts, value)
				}
			}
		}
	}
	return a
}
