package gosrc

import "go/ast"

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
