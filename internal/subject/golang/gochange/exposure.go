package gochange

import (
	"go/ast"
	"go/constant"
	"go/types"
)

// An exposure says how far a value is open to code that does not know its type.
type exposure int

const (
	unexposed exposure = iota
	// hidden is a value in an unexported field of one that is exposed.
	// Reflection can read it, but needs package unsafe to call its methods.
	hidden
	// exposed is a value in an interface, or one that reflection can put there.
	exposed
)

type visit struct {
	types.Type
	exposure
}

// standIn stands for a type's exposed or hidden values, and depends on its methods.
func (w *walker) standIn(name *types.TypeName, level exposure) *node {
	if level == hidden {
		return w.nodeIn(w.packages[name.Pkg()], name.Name()+" in an unexported field")
	}
	return w.nodeIn(w.packages[name.Pkg()], name.Name()+" in an interface")
}

// use links the named types that t is made of.
func (w *walker) use(t types.Type, level exposure) {
	if _, basic := t.(*types.Basic); t == nil || basic || w.visited[visit{t, level}] {
		return
	}
	w.visited[visit{t, level}] = true
	switch t := t.(type) {
	case *types.Alias:
		w.link(w.nodeOf(t.Obj()))
		w.use(types.Unalias(t), level)
	case *types.Named:
		n := w.nodeOf(t.Obj())
		w.link(n)
		if n != nil && level != unexposed {
			w.link(w.standIn(t.Obj(), level))
		} else if n == nil && w.packages[t.Obj().Pkg()] != nil {
			w.use(t.Underlying(), level) // declared within a function
		}
		for argument := range t.TypeArgs().Types() {
			w.use(argument, exposed)
		}
	case *types.Map:
		w.use(t.Key(), level)
		w.use(t.Elem(), level)
	case interface{ Elem() types.Type }:
		w.use(t.Elem(), level)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				w.use(field.Type(), level)
			} else {
				w.use(field.Type(), min(level, hidden))
			}
		}
	case *types.Signature:
		w.use(t.Params(), level)
		w.use(t.Results(), level)
	case *types.Tuple:
		for v := range t.Variables() {
			w.use(v.Type(), level)
		}
	}
}

// noteReflection records what the node at hand does with package reflect.
func (w *walker) noteReflection(root ast.Node) {
	byConstant := map[*ast.Ident]bool{}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.CallExpr:
			f, ok := n.Fun.(*ast.SelectorExpr)
			if !ok || f.Sel.Name != "MethodByName" || len(n.Args) != 1 {
				continue
			}
			if name, ok := w.stringValue(n.Args[0]); ok {
				w.from.named = append(w.from.named, name)
				byConstant[f.Sel] = true
			}
		case *ast.Ident:
			// Code may call reflect's methods through an interface of its own.
			f, ok := w.info.Uses[n].(*types.Func)
			if !ok || f.Pkg() == nil || f.Pkg().Path() != "reflect" && !isAbstract(f) {
				continue
			}
			switch f.Name() {
			case "MethodByName":
				w.from.anyMethod = w.from.anyMethod || !byConstant[n]
			case "Method":
				w.from.anyMethod = w.from.anyMethod || f.Signature().Params().Len() == 1
			case "Methods":
				w.from.anyMethod = w.from.anyMethod || f.Pkg().Path() == "reflect"
			case "NewAt", "UnsafeAddr":
				w.from.pries = true
			}
		}
	}
}

func (w *walker) stringValue(expr ast.Expr) (string, bool) {
	value := w.info.Types[expr].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}
