package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
)

// A summary has the use of each declaration of a closed box, worked out from its syntax, and under startUp that of linking it.
// A type answers for all its methods, so whoever makes a value answers for all that can be done with it.
type summary map[string]use

// useOf is that of a declaration of a closed box. call is the call that it makes, or nil.
func (k *checked) useOf(name string, call *ast.CallExpr) use {
	switch {
	case k.isListed():
		u := use{now: listedAbility(k.path(), name, call)}
		return u.deferredIf(u.now != 0 && slices.Contains(handles, k.path()+"."+name))
	case k.foreign:
		return use{later: anything}
	}
	return k.summary[name]
}

// A mention is one declaration's of another in the same package.
type mention struct {
	user     string
	deferred bool
}

// A summariser reads one closed box.
type summariser struct {
	summary
	// mentions is keyed by the name that is mentioned. A local name that hides a declaration counts as a mention too.
	mentions map[string][]mention
	// imports has the file at hand's by their names, and dotted those without one.
	imports map[string]*checked
	dotted  []*checked
}

func (c *checker) summarise(k *checked, files []*ast.File) summary {
	s := &summariser{summary: summary{}, mentions: map[string][]mention{}}
	for _, file := range files {
		s.imports, s.dotted = map[string]*checked{}, nil
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value)
			imported := c.listing.imported(k.pkg, importPath)
			switch {
			case imported == nil:
			case spec.Name == nil:
				s.imports[imported.Name] = c.get(imported)
			case spec.Name.Name == ".":
				s.dotted = append(s.dotted, c.get(imported))
			default:
				s.imports[spec.Name.Name] = c.get(imported)
			}
		}
		for _, declaration := range file.Decls {
			s.declare(declaration)
		}
	}
	s.propagate()
	return s.summary
}

func (s *summariser) declare(declaration ast.Decl) {
	switch decl := declaration.(type) {
	case *ast.FuncDecl:
		name := gosrc.FuncName(decl)
		if receiver, _, isMethod := strings.Cut(name, "."); isMethod {
			s.mention(name, receiver, true)
			s.mention(receiver, name, true)
		}
		if name == "TestMain" {
			s.mention(name, startUp, false)
		}
		s.read(name, decl.Type)
		if decl.Body != nil {
			s.read(name, decl.Body)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			value, isValue := spec.(*ast.ValueSpec)
			runsCode := isValue && decl.Tok == token.VAR && slices.ContainsFunc(value.Values, mayCall)
			for _, name := range gosrc.SpecNames(spec) {
				if runsCode {
					s.read(startUp, spec)
				}
				if name != "_" {
					s.read(name, spec)
				}
			}
		}
	}
}

func (s *summariser) mention(name, user string, deferred bool) {
	s.mentions[name] = append(s.mentions[name], mention{user, deferred})
}

// read adds what some syntax does and mentions to a declaration.
func (s *summariser) read(user string, root ast.Node) {
	add := func(u use) {
		if u.all() != 0 {
			s.summary[user] = s.summary[user].or(u)
		}
	}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		call := callOf(ident, stack)
		deferred := call == nil || slices.ContainsFunc(stack, runsLater)
		selector, isSelector := stack[len(stack)-1].(*ast.SelectorExpr)
		switch {
		case !isSelector || selector.Sel != ident:
			s.mention(ident.Name, user, deferred)
			for _, imported := range s.dotted {
				add(imported.useOf(ident.Name, call).deferredIf(deferred))
			}
		case s.qualifier(selector) != nil:
			if imported := s.qualifier(selector); !opensSystemFile(imported, ident.Name, call, root) {
				add(imported.useOf(ident.Name, call).deferredIf(deferred))
			}
		case slices.Contains(standardMethods, ident.Name):
			add(use{now: opens}.deferredIf(deferred))
		}
		return true
	})
}

// qualifier returns the package that a selector starts with, or nil.
func (s *summariser) qualifier(selector *ast.SelectorExpr) *checked {
	if ident, ok := selector.X.(*ast.Ident); ok {
		return s.imports[ident.Name]
	}
	return nil
}

// opensSystemFile reports a call such as os.Open("/proc/cpuinfo") within root. No absolute path can be known to lead into a side's copy.
func opensSystemFile(imported *checked, name string, call *ast.CallExpr, root ast.Node) bool {
	if call == nil || len(call.Args) == 0 || !slices.Contains(singleFile[imported.path()], name) {
		return false
	}
	switch argument := call.Args[0].(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(argument.Value)
		return path.IsAbs(text)
	case *ast.Ident:
		return holdsExecutable(argument.Name, root)
	}
	return false
}

// holdsExecutable reports a variable that gets the result of os.Executable, and is then used just once.
// Every program that links protobuf reads its own binary in this way.
func holdsExecutable(variable string, root ast.Node) bool {
	assigned, mentions := false, 0
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.Ident:
			if n.Name == variable {
				mentions++
			}
		case *ast.AssignStmt:
			assigned = assigned || n.Tok == token.DEFINE &&
				types.ExprString(n.Lhs[0]) == variable && types.ExprString(n.Rhs[0]) == "os.Executable()"
		}
	}
	return assigned && mentions == 2
}

// propagate hands each declaration's use on to those that mention it.
func (s *summariser) propagate() {
	for queue := slices.Collect(maps.Keys(s.summary)); len(queue) > 0; queue = queue[1:] {
		for _, m := range s.mentions[queue[0]] {
			grown := s.summary[m.user].or(s.summary[queue[0]].deferredIf(m.deferred))
			if grown != s.summary[m.user] {
				s.summary[m.user] = grown
				queue = append(queue, m.user)
			}
		}
	}
}

// callOf returns the call whose function an identifier names, or nil. stack has the syntax around it.
func callOf(ident *ast.Ident, stack []ast.Node) *ast.CallExpr {
	var function ast.Node = ident
	for _, around := range slices.Backward(stack) {
		switch around := around.(type) {
		case *ast.SelectorExpr:
			if around.Sel != function {
				return nil
			}
		case *ast.IndexExpr:
			if around.X != function {
				return nil
			}
		case *ast.CallExpr:
			if around.Fun != function {
				return nil
			}
			return around
		default:
			return nil
		}
		function = around
	}
	return nil
}

// runsLater reports syntax whose code need not have run by the time that it has been passed.
func runsLater(n ast.Node) bool {
	switch n.(type) {
	case *ast.FuncLit, *ast.GoStmt:
		return true
	}
	return false
}
