package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An access is how a declaration's own code can get at the repository.
type access struct {
	accesses []*fileAccess
	// defers are the functions that it may run at any time: in a benchmark's loop, on a goroutine or through a value.
	// It calls the others on its way, so a single iteration shows all that they open.
	defers []*node
}

// A fileAccess is one mention of something that has an ability.
type fileAccess struct {
	use
	// through is the name of what is mentioned, such as "os.ReadFile".
	through string
	// path is the expression for the one file that it touches, until endings has been worked out from it.
	path ast.Expr
	// endings has all that the file's name can end in. It is nil if it can be any file.
	endings []string
}

// pacing are the fields and methods of package testing by which a benchmark repeats its work.
var pacing = []string{"N", "Loop", "RunParallel", "Next", "Elapsed"}

// noteAccess records the access of some syntax of the node at hand.
func (w *walker) noteAccess(root ast.Node) {
	// loopStarts has, for each function, where its first statement begins that depends on the number of iterations.
	loopStarts := map[*ast.BlockStmt]token.Pos{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && slices.Contains(pacing, ident.Name) && w.isFromTesting(ident) {
			if body, statement := w.outermostStatement(stack); body != nil && loopStarts[body] == token.NoPos {
				loopStarts[body] = statement.Pos()
			}
		}
		return true
	})
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		ident, ok := n.(*ast.Ident)
		if !ok || w.info.Uses[ident] == nil {
			return true
		}
		object, call := w.info.Uses[ident], callOf(ident, stack)
		deferred := call == nil && !isBenchmarkFunction(object.Type())
		for i, around := range stack {
			body, _ := around.(*ast.BlockStmt)
			start, loops := loopStarts[body]
			deferred = deferred || loops && ident.Pos() >= start || runsLater(around) && !w.runsInPlace(stack[:i+1])
		}
		if box := w.boxes[object.Pkg()]; box != nil {
			w.noteBoxAccess(box, object, call, deferred)
		} else if _, isFunction := object.(*types.Func); isFunction && deferred && w.nodeOf(object) != nil {
			w.from.defers = append(w.from.defers, w.nodeOf(object))
		}
		return true
	})
}

func (w *walker) noteBoxAccess(box *checked, object types.Object, call *ast.CallExpr, deferred bool) {
	name := object.Name()
	f, isFunction := object.(*types.Func)
	isMethod := isFunction && f.Signature().Recv() != nil
	switch {
	case !isMethod && object.Parent() != object.Pkg().Scope():
		return // a field
	case isMethod && box.Standard && !slices.Contains(standardMethods, name) && standard[box.path()]["*"] == 0:
		return // such as Stat of a file that is open already
	case isMethod && !box.isListed() && receiverOf(f) != nil:
		name = receiverOf(f).Name() + "." + name
	}
	a := &fileAccess{use: box.useOf(name, call).deferredIf(deferred), through: box.Name + "." + name}
	if a.all() == 0 {
		return
	}
	if call != nil && len(call.Args) > 0 && slices.Contains(singleFile[box.path()], name) {
		a.path = call.Args[0]
		w.paths = append(w.paths, a)
	}
	w.from.accesses = append(w.from.accesses, a)
}

func (w *walker) isFromTesting(ident *ast.Ident) bool {
	object := w.info.Uses[ident]
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == "testing"
}

// outermostStatement returns the body of the nearest benchmark literal or declared function in a stack,
// and the statement of that body which holds the rest of the stack.
func (w *walker) outermostStatement(stack []ast.Node) (*ast.BlockStmt, ast.Node) {
	for i, n := range slices.Backward(stack) {
		if _, declared := n.(*ast.FuncDecl); (declared || w.isBenchmarkLiteral(n)) && i+2 < len(stack) {
			body, _ := stack[i+1].(*ast.BlockStmt)
			return body, stack[i+2]
		}
	}
	return nil, nil
}

// synchronous are the functions that have finished with a function by the time that they return.
var synchronous = []string{"path/filepath.Walk", "path/filepath.WalkDir", "io/fs.WalkDir", "(*sync.Once).Do"}

// runsInPlace reports whether a stack ends in a function literal that is run where it stands.
func (w *walker) runsInPlace(stack []ast.Node) bool {
	literal, ok := stack[len(stack)-1].(*ast.FuncLit)
	if !ok || w.isBenchmarkLiteral(literal) {
		return ok
	}
	call, ok := stack[len(stack)-2].(*ast.CallExpr)
	if !ok || call.Fun == literal {
		return ok
	}
	f := w.callee(call)
	return f != nil && slices.Contains(synchronous, f.FullName())
}

func (w *walker) isBenchmarkLiteral(n ast.Node) bool {
	literal, ok := n.(*ast.FuncLit)
	return ok && isBenchmarkFunction(w.info.TypeOf(literal))
}

// isBenchmarkFunction reports func(*testing.B), which B.Run calls as a benchmark in its own right.
func isBenchmarkFunction(t types.Type) bool {
	signature, ok := t.(*types.Signature)
	return ok && signature.Params().Len() == 1 && signature.Params().At(0).Type().String() == "*testing.B"
}

// noteForeignAccess lets every function of a package that goes past package os do anything.
func (w *walker) noteForeignAccess() {
	a := &fileAccess{use: use{later: anything}, through: "code outside Go"}
	for _, n := range w.own.nodes {
		if n.function || n.opaque {
			n.accesses = append(n.accesses, a)
		}
	}
}
