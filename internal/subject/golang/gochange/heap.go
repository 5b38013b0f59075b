package gochange

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
)

// largeAllocation is the number of bytes from which what start-up leaves on the heap counts as an effect on every
// benchmark. The collector runs once the heap has reached 4 MB or doubled, so less changes its pace by under 2%.
const largeAllocation = 64 << 10

// allocatesMuch reports an expression that may itself take a large piece of the heap.
func (w *walker) allocatesMuch(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CompositeLit:
		return contentSize(w.info.TypeOf(n), 0) > largeAllocation
	case *ast.CallExpr:
		return w.callSize(n) > largeAllocation
	}
	return false
}

// callSize is about the most bytes that make, new or a conversion takes.
func (w *walker) callSize(call *ast.CallExpr) float64 {
	kind, result := w.info.Types[call.Fun], w.info.TypeOf(call)
	name := types.ExprString(ast.Unparen(call.Fun))
	switch {
	case len(call.Args) == 0 || result == nil:
		return 0
	case kind.IsBuiltin() && name == "new":
		return contentSize(result, 1)
	case kind.IsBuiltin() && name == "make" && len(call.Args) > 1:
		length := w.info.Types[call.Args[len(call.Args)-1]].Value
		if length == nil {
			return math.Inf(1)
		}
		count, _ := constant.Float64Val(constant.ToFloat(length))
		return contentSize(result, count)
	case kind.IsType() && isString(result) != isString(w.info.TypeOf(call.Args[0])):
		// It copies a text, which may be an embedded file.
		if text, ok := w.stringValue(call.Args[0]); ok {
			return float64(len(text))
		}
		if w.info.Types[call].Value == nil && !types.IsInterface(result) {
			return math.Inf(1)
		}
	}
	return 0
}

// makesWithSize tells from syntax alone whether an initialiser could take much of the heap without calling a function.
func makesWithSize(expr ast.Expr) bool {
	return evaluates(expr, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		return isCall && types.ExprString(call.Fun) == "make" && len(call.Args) > 1
	})
}

func isString(t types.Type) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// contentSize is that of count elements of a slice, map, channel or pointer. For another type, it is that of a value.
func contentSize(t types.Type, count float64) float64 {
	if t == nil {
		return 0
	}
	switch t := t.Underlying().(type) {
	case *types.Map:
		return count * (sizeOf(t.Key()) + sizeOf(t.Elem()))
	case *types.Array:
		return sizeOf(t)
	case interface{ Elem() types.Type }:
		return count * sizeOf(t.Elem())
	}
	return sizeOf(t)
}

var sizes = types.SizesFor("gc", "amd64")

// sizeOf ignores padding. Unlike types.Sizes, it takes type parameters, C's types and lengths that overflow.
func sizeOf(t types.Type) (size float64) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return float64(max(0, t.Len())) * sizeOf(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			size += sizeOf(field.Type())
		}
		return size
	case *types.Basic:
		if t.Kind() != types.Invalid && t.Info()&types.IsUntyped == 0 {
			return float64(sizes.Sizeof(t))
		}
	}
	return 3 * 8 // a slice's header, the largest of the rest
}

// weighsOnCollector reports a package-level variable that sets the collector's pace by its own size.
// It lies outside the heap, but is scanned in every cycle if it holds pointers.
func weighsOnCollector(object types.Object) bool {
	return object != nil && holdsPointers(object.Type()) && sizeOf(object.Type()) > largeAllocation
}

// fillsHeapByRecursion reports whether some code reaches a function that calls itself, and allocates on its way.
func fillsHeapByRecursion(code *node) bool {
	callees := func(n *node) (functions []*node) {
		for _, e := range n.needs {
			if e.to.function {
				functions = append(functions, e.to)
			}
		}
		return functions
	}
	for f := range spread([]*node{code}, callees) {
		below := spread(callees(f), callees)
		if !f.callsItself && !below[f] {
			continue
		}
		below[f] = true
		for n := range below {
			if n.allocates {
				return true
			}
		}
	}
	return false
}
