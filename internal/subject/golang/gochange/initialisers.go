package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An initialiser is that of a package-level variable, and runs code.
type initialiser struct {
	variable *node
	spec     *ast.ValueSpec
}

var (
	// harmless are functions whose only effect is their result, as is that of formatting on basic values.
	harmless   = []string{"errors.New", "os.DirFS", "regexp.MustCompile", "sync.OnceFunc", "sync.OnceValue", "sync.OnceValues"}
	formatting = []string{"fmt.Errorf", "fmt.Sprintf"}
	// arithmetic are packages whose functions keep no state and allocate nothing.
	arithmetic = strings.Fields("math math/bits math/cmplx unicode/utf8")
)

// runsCode reports whether evaluating an expression calls a function that is not known to be harmless, or allocates much.
func (w *walker) runsCode(expr ast.Expr) bool {
	return evaluates(expr, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		return isCall && !w.isHarmless(call) || w.allocatesMuch(n)
	})
}

func (w *walker) isHarmless(call *ast.CallExpr) bool {
	if kind := w.info.Types[call.Fun]; kind.IsType() || kind.IsBuiltin() {
		name := types.ExprString(ast.Unparen(call.Fun))
		return name != "copy" && name != "append"
	}
	f := w.callee(call)
	if f == nil || f.Pkg() == nil {
		return false
	}
	if slices.Contains(formatting, f.FullName()) {
		return !slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
			_, basic := w.info.TypeOf(argument).(*types.Basic)
			return !basic
		})
	}
	return isKnown(f)
}

// callee returns the function or method that a call names, or nil.
func (w *walker) callee(call *ast.CallExpr) *types.Func {
	expr := ast.Unparen(call.Fun)
	switch generic := expr.(type) {
	case *ast.IndexExpr:
		expr = generic.X
	case *ast.IndexListExpr:
		expr = generic.X
	}
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	ident, _ := expr.(*ast.Ident)
	f, _ := w.info.Uses[ident].(*types.Func)
	return f
}

// containers are the methods that only keep their arguments in their receiver.
var containers = []string{"(*sync.Map).Store", "(*sync/atomic.Value).Store", "(*sync/atomic.Pointer[T]).Store"}

// onlyStoresIn returns the package-level variable that a statement stores a value in, if that is all it does.
func (w *walker) onlyStoresIn(statement ast.Stmt) *node {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN && len(s.Lhs) == 1 && !w.runsCode(s.Lhs[0]) && !w.runsCode(s.Rhs[0]) {
			return w.holder(s.Lhs[0])
		}
	case *ast.ExprStmt:
		call, ok := s.X.(*ast.CallExpr)
		if !ok || slices.ContainsFunc(call.Args, w.runsCode) {
			return nil
		}
		selector, isSelector := call.Fun.(*ast.SelectorExpr)
		if f := w.callee(call); isSelector && f != nil && slices.Contains(containers, f.Origin().FullName()) {
			// The container must be the variable itself: another variable may share one that it points to.
			receiver := f.Signature().Recv().Type().(*types.Pointer).Elem()
			if _, plain := selector.X.(*ast.Ident); plain && types.Identical(w.info.TypeOf(selector.X), receiver) {
				return w.holder(selector.X)
			}
		}
	}
	return nil
}

// holder returns the package-level variable in whose own memory a target lies, or nil.
func (w *walker) holder(target ast.Expr) *node {
	switch target := target.(type) {
	case *ast.Ident:
		if object := w.info.Uses[target]; object != nil && object.Pkg() == w.own.types {
			return w.nodeOf(object)
		}
	case *ast.IndexExpr:
		if t := w.info.TypeOf(target.X); t != nil {
			if _, isArray := t.Underlying().(*types.Array); isArray {
				return w.holder(target.X)
			}
		}
	}
	return nil
}

// judgeInitialisers decides which initialisers matter to the users of their variable alone.
func (w *walker) judgeInitialisers() {
	for _, i := range w.initialisers {
		w.begin(&node{})
		for _, value := range i.spec.Values {
			w.noteEffects(value)
			w.addEdges(value, nil)
		}
		if isPure(w.from, map[*node]bool{}) && !fillsHeapByRecursion(w.from) {
			i.variable.computed = true
		} else {
			i.variable.runs = true
		}
	}
}

// isPure reports whether some code, and the functions that it names, only compute a result of modest size.
func isPure(n *node, seen map[*node]bool) bool {
	seen[n] = true
	return !n.impure && !slices.ContainsFunc(n.needs, func(e edge) bool {
		return e.to.function && !seen[e.to] && !isPure(e.to, seen)
	})
}

// noteEffects records whether some code of the node at hand is impure, and which variables it assigns to.
func (w *walker) noteEffects(root ast.Node) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		for _, target := range w.targets(n) {
			if v := w.rootVariable(target); v != nil && isGlobal(v) {
				w.from.impure = true
				if stored := w.nodeOf(v); stored != nil {
					w.from.stores = append(w.from.stores, stored)
				}
			}
		}
		allocates := w.allocates(n)
		if w.hasEffect(n) || w.allocatesMuch(n) || allocates && slices.ContainsFunc(stack, isLoop) {
			w.from.impure = true
		}
		w.from.allocates = w.from.allocates || allocates
		if ident, ok := n.(*ast.Ident); ok && w.info.Uses[ident] != nil && w.info.Uses[ident].Pkg() == w.own.types {
			w.from.callsItself = w.from.callsItself || w.from.function && w.nodeOf(w.info.Uses[ident]) == w.from
		}
		return true
	})
}

// targets lists the expressions that a piece of syntax assigns to, or takes the address of.
func (w *walker) targets(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.SliceExpr:
		return []ast.Expr{n.X}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.SelectorExpr:
		if f, ok := w.info.Uses[n.Sel].(*types.Func); ok && f.Signature().Recv() != nil {
			return []ast.Expr{n.X}
		}
	}
	return nil
}

func (w *walker) hasEffect(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.BranchStmt:
		return n.Tok == token.GOTO // a loop in which allocations would go unseen
	case *ast.Ident:
		switch object := w.info.Uses[n].(type) {
		case *types.Var:
			// Whatever it points to could be written through a copy.
			return isGlobal(object) && holdsPointers(object.Type())
		case *types.Func:
			// A function of an open package speaks for itself, and a call of another is judged as a whole.
			return isAbstract(object) || w.nodeOf(object) == nil && !isKnown(object)
		}
	case *ast.CallExpr:
		if f := w.callee(n); f != nil && w.nodeOf(f) == nil {
			return !w.isHarmless(n)
		}
	}
	return false
}

func isKnown(f *types.Func) bool {
	name := f.FullName()
	return slices.Contains(harmless, name) || slices.Contains(formatting, name) || slices.Contains(arithmetic, f.Pkg().Path())
}

// allocates reports syntax that could fill the heap if it were repeated.
func (w *walker) allocates(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.CallExpr:
		// A call counts if it can hand back or store a pointer.
		isPointer := func(e ast.Expr) bool { return holdsPointers(w.info.TypeOf(e)) }
		if w.info.Types[n.Fun].IsBuiltin() {
			return isPointer(n)
		}
		_, isSelector := n.Fun.(*ast.SelectorExpr)
		f := w.callee(n)
		return isPointer(n) || slices.ContainsFunc(n.Args, isPointer) || isSelector && (f == nil || f.Signature().Recv() != nil)
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool {
			if index, ok := target.(*ast.IndexExpr); ok && w.info.TypeOf(index.X) != nil {
				if _, isMap := w.info.TypeOf(index.X).Underlying().(*types.Map); isMap {
					return true
				}
			}
			return holdsPointers(w.info.TypeOf(target))
		})
	}
	return false
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func isGlobal(v *types.Var) bool { return v.Pkg() != nil && v.Parent() == v.Pkg().Scope() }

// rootVariable returns the variable that an expression such as x.f[i] starts from, or nil.
func (w *walker) rootVariable(expr ast.Expr) *types.Var {
	switch e := expr.(type) {
	case *ast.Ident:
		v, _ := w.info.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if v, ok := w.info.Uses[e.Sel].(*types.Var); ok && isGlobal(v) {
			return v
		}
		return w.rootVariable(e.X)
	case *ast.ParenExpr:
		return w.rootVariable(e.X)
	case *ast.IndexExpr:
		return w.rootVariable(e.X)
	case *ast.SliceExpr:
		return w.rootVariable(e.X)
	case *ast.StarExpr:
		return w.rootVariable(e.X)
	}
	return nil
}

// holdsPointers reports whether a value of the type may refer to other memory.
func holdsPointers(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsNumeric|types.IsBoolean) == 0
	case *types.Array:
		return holdsPointers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return holdsPointers(v.Type()) })
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return holdsPointers(v.Type()) })
	}
	return true
}
