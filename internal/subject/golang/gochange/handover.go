package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A handover is a call that passes a pointer, so that the caller's allocations depend on the callee's code.
type handover struct {
	callee *node
	// lends says that it may point into the caller's own frame.
	lends bool
	// forwards says that it may come from the caller's own caller.
	forwards bool
}

// noteHandovers records those of the node at hand. own is nil for a variable's initialiser.
func (w *walker) noteHandovers(root ast.Node, own *types.Signature) {
	var parameters []*types.Var
	if own != nil {
		parameters = slices.Collect(own.Params().Variables())
		if own.Recv() != nil {
			parameters = append(parameters, own.Recv())
		}
	}
	takesPointers := slices.ContainsFunc(parameters, func(v *types.Var) bool { return holdsPointers(v.Type()) })
	for n := range ast.Preorder(root) {
		call, ok := n.(*ast.CallExpr)
		if !ok {
			continue
		}
		f := w.callee(call)
		if f == nil || isAbstract(f) || w.nodeOf(f) == nil {
			continue
		}
		h := handover{callee: w.nodeOf(f)}
		for _, argument := range w.pointerArguments(call, f.Signature()) {
			h.forwards = takesPointers
			h.lends = h.lends || f.Signature().Variadic() || !w.pointsOutside(argument, parameters)
		}
		if (h.lends || h.forwards) && !slices.Contains(w.from.handovers, h) {
			w.from.handovers = append(w.from.handovers, h)
		}
	}
}

// pointerArguments lists the receiver and the arguments that the callee gets as, or with, a pointer.
func (w *walker) pointerArguments(call *ast.CallExpr, callee *types.Signature) (arguments []ast.Expr) {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && callee.Recv() != nil {
		if w.info.Types[selector.X].IsType() {
			return call.Args // T.M(x), whose receiver is among them
		}
		if holdsPointers(callee.Recv().Type()) {
			arguments = append(arguments, selector.X)
		}
	}
	for i, argument := range call.Args {
		// A single argument may be a tuple.
		takes := holdsPointers(parameter(callee, i)) || len(call.Args) == 1 && holdsPointers(callee.Params())
		if value := w.info.Types[argument]; callee.Variadic() || takes && value.Value == nil && !value.IsNil() {
			arguments = append(arguments, argument)
		}
	}
	return arguments
}

// pointsOutside reports an argument that cannot point into the frame of the function with these parameters.
func (w *walker) pointsOutside(argument ast.Expr, parameters []*types.Var) bool {
	if address, ok := argument.(*ast.UnaryExpr); ok && address.Op == token.AND {
		// A parameter itself lies in the frame.
		if _, whole := ast.Unparen(address.X).(*ast.Ident); whole {
			return false
		}
		argument = address.X
	}
	v := w.rootVariable(argument)
	if v == nil || !isGlobal(v) && !slices.Contains(parameters, v) {
		return false
	}
	switch v.Type().Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Signature, *types.Chan:
		return true
	}
	return isGlobal(v)
}
