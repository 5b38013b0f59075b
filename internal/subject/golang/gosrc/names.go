package gosrc

import (
	"go/ast"
	"go/parser"
	"go/token"
)

// A Function is a function or a method with a body. Its positions take no heed of //line directives.
type Function struct {
	// Name is as FuncName gives it.
	Name       string
	Start, End token.Position
	// Body is the offset just after the opening brace.
	Body int
}

// Functions lists those of a file. If source is nil, the file is read from its path.
func Functions(path string, source any) (functions []Function, err error) {
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, path, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	at := func(p token.Pos) token.Position { return set.PositionFor(p, false) }
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
			functions = append(functions, Function{FuncName(f), at(f.Pos()), at(f.End()), at(f.Body.Lbrace).Offset + 1})
		}
	}
	return functions, nil
}

// FuncName is "F" or "T.M", as in a plan.Unit.
func FuncName(f *ast.FuncDecl) string {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		// The first name in the receiver's type is the type's own.
		for node := range ast.Preorder(f.Recv.List[0].Type) {
			if ident, ok := node.(*ast.Ident); ok {
				return ident.Name + "." + f.Name.Name
			}
		}
	}
	return f.Name.Name
}

// SpecNames lists the types, variables or constants that a spec declares. An import has none.
func SpecNames(spec ast.Spec) (names []string) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		names = append(names, spec.Name.Name)
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
