package gochange

import (
	"go/ast"
	"go/types"
)

// conversions reports the types of the values that a piece of syntax may put
// into an interface. It has a case for each place where the language assigns.
func conversions(info *types.Info, n ast.Node, within *types.Signature, escape func(types.Type)) {
	// A target that is not known, such as a type parameter's element, could be an interface.
	assign := func(to types.Type, from ast.Expr) {
		if to == nil || types.IsInterface(to) {
			escape(info.TypeOf(from))
		}
	}
	// With one value for several targets, that value is a tuple.
	assignAll := func(targets int, to func(i int) types.Type, from []ast.Expr) {
		for i := 0; i < max(targets, len(from)) && len(from) > 0; i++ {
			assign(to(i), from[min(i, len(from)-1)])
		}
	}
	under := func(e ast.Expr) types.Type {
		if t := info.TypeOf(e); t != nil {
			return t.Underlying()
		}
		return nil
	}
	switch n := n.(type) {
	case *ast.CallExpr:
		if f, ok := under(n.Fun).(*types.Signature); info.Types[n.Fun].IsType() {
			assignAll(1, func(int) types.Type { return info.TypeOf(n.Fun) }, n.Args)
		} else if ok {
			targets := len(n.Args)
			if len(n.Args) == 1 {
				if tuple, ok := info.TypeOf(n.Args[0]).(*types.Tuple); ok {
					targets = tuple.Len()
				}
			}
			assignAll(targets, func(i int) types.Type { return parameter(f, i) }, n.Args)
		} else {
			assignAll(0, func(int) types.Type { return nil }, n.Args)
		}
	case *ast.AssignStmt:
		assignAll(len(n.Lhs), func(i int) types.Type {
			if ident, ok := n.Lhs[min(i, len(n.Lhs)-1)].(*ast.Ident); ok && ident.Name == "_" {
				return types.Typ[types.Bool]
			}
			return info.TypeOf(n.Lhs[min(i, len(n.Lhs)-1)])
		}, n.Rhs)
	case *ast.ValueSpec:
		if n.Type != nil {
			assignAll(1, func(int) types.Type { return info.TypeOf(n.Type) }, n.Values)
		}
	case *ast.RangeStmt:
		for _, target := range []ast.Expr{n.Key, n.Value} {
			if ident, ok := target.(*ast.Ident); target != nil && (!ok || ident.Name != "_") {
				assign(info.TypeOf(target), n.X)
			}
		}
	case *ast.ReturnStmt:
		if within != nil && within.Results().Len() > 0 {
			results := within.Results()
			assignAll(results.Len(), func(i int) types.Type { return results.At(min(i, results.Len()-1)).Type() }, n.Results)
		}
	case *ast.SendStmt:
		assign(element(under(n.Chan)), n.Value)
	case *ast.IndexExpr:
		if _, generic := under(n.X).(*types.Interface); generic {
			assign(nil, n.Index)
		} else if m, ok := under(n.X).(*types.Map); ok {
			assign(m.Key(), n.Index)
		}
	case *ast.CompositeLit:
		literal := under(n)
		if pointer, ok := literal.(*types.Pointer); ok {
			literal = pointer.Elem().Underlying() // &T is left out within a list of pointers
		}
		for i, value := range n.Elts {
			to := element(literal)
			s, isStruct := literal.(*types.Struct)
			if pair, keyed := value.(*ast.KeyValueExpr); keyed {
				if value = pair.Value; isStruct {
					to = info.TypeOf(pair.Key)
				} else if m, ok := literal.(*types.Map); ok {
					assign(m.Key(), pair.Key)
				} else {
					assign(nil, pair.Key)
				}
			} else if isStruct && i < s.NumFields() {
				to = s.Field(i).Type()
			}
			assign(to, value)
		}
	}
}

func parameter(f *types.Signature, i int) types.Type {
	last := f.Params().Len() - 1
	switch {
	case f.Variadic() && i >= last:
		return element(f.Params().At(last).Type().Underlying())
	case i <= last:
		return f.Params().At(i).Type()
	}
	return nil
}

func element(t types.Type) types.Type {
	if container, ok := t.(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}
