package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A stringFlow proves which files a path can name, where every value that can flow into its last element is
// a constant. It follows a package's private variables, parameters and fields, and gives up on anything else.
type stringFlow struct {
	*walker
	// sources has all that is assigned to each place. A nil among them stands for a value that is not known.
	// A place is a *types.Var, or the name of a field: structs that are alike convert to each other.
	sources map[any][]ast.Expr
	// calls has each function's calls. A nil among them stands for a use as a value.
	calls map[*types.Func][]*ast.CallExpr
}

// resolvePaths fills in the endings of the package's accesses.
func (w *walker) resolvePaths(files []*ast.File) {
	if len(w.paths) == 0 {
		return
	}
	f := &stringFlow{walker: w, sources: map[any][]ast.Expr{}, calls: map[*types.Func][]*ast.CallExpr{}}
	for _, file := range files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			f.noteAssignments(n)
			if ident, ok := n.(*ast.Ident); ok {
				f.noteUse(ident, stack)
			}
			return true
		})
	}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if decl, ok := declaration.(*ast.FuncDecl); ok && decl.Recv == nil {
				f.noteParameters(decl)
			}
		}
	}
	for _, a := range w.paths {
		a.endings = f.endings(a.path, map[any]bool{})
		a.path = nil // the syntax is not kept
	}
}

// placeOf returns nil for an expression that is no place, and for one that another package or reflection may assign to.
func (f *stringFlow) placeOf(expr ast.Expr) any {
	expr = ast.Unparen(expr)
	// A list is one place with all its elements.
	if element, ok := expr.(*ast.IndexExpr); ok {
		return f.placeOf(element.X)
	}
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	ident, _ := expr.(*ast.Ident)
	v, _ := f.info.ObjectOf(ident).(*types.Var)
	return f.placeOfVariable(v)
}

func (f *stringFlow) placeOfVariable(v *types.Var) any {
	switch {
	case v == nil || v.Pkg() != f.own.types || v.Exported():
		return nil
	case v.IsField():
		return v.Name()
	case isGlobal(v) && !strings.HasSuffix(f.set.Position(v.Pos()).Filename, "_test.go"):
		return nil // the linker's -X flag sets these
	}
	return v
}

func (f *stringFlow) assign(place any, value ast.Expr) {
	if place != nil {
		f.sources[place] = append(f.sources[place], value)
	}
}

func (f *stringFlow) noteAssignments(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		assignEach(f, n.Lhs, n.Rhs) // what += appends is the new ending
	case *ast.ValueSpec:
		assignEach(f, n.Names, n.Values)
	case *ast.RangeStmt:
		f.assign(f.placeOf(n.Key), nil)
		f.assign(f.placeOf(n.Value), n.X)
	case *ast.CompositeLit:
		f.noteFields(n)
	case *ast.FuncLit:
		f.forget(n.Type.Params, n.Type.Results)
	case *ast.FuncDecl:
		f.forget(n.Recv, n.Type.Results)
		if n.Recv != nil {
			f.forget(n.Type.Params) // an interface may call it
		}
	}
}

// assignEach notes that the targets can hold anything, unless each has a value of its own.
func assignEach[T ast.Expr](f *stringFlow, targets []T, values []ast.Expr) {
	if len(values) != len(targets) {
		values = make([]ast.Expr, len(targets))
	}
	for i, target := range targets {
		f.assign(f.placeOf(target), values[i])
	}
}

// forget notes that some parameters or results can hold anything.
func (f *stringFlow) forget(lists ...*ast.FieldList) {
	for _, list := range lists {
		for i := 0; list != nil && i < len(list.List); i++ {
			assignEach(f, list.List[i].Names, nil)
		}
	}
}

func (f *stringFlow) noteFields(literal *ast.CompositeLit) {
	t := f.info.TypeOf(literal)
	if t == nil {
		return
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && i < min(len(literal.Elts), fields.NumFields()); i++ {
		if pair, keyed := literal.Elts[i].(*ast.KeyValueExpr); keyed {
			f.assign(f.placeOf(pair.Key), pair.Value)
		} else {
			f.assign(f.placeOfVariable(fields.Field(i)), literal.Elts[i])
		}
	}
}

// noteUse records a function's call, and a variable's use by which it may be changed from elsewhere.
func (f *stringFlow) noteUse(ident *ast.Ident, stack []ast.Node) {
	switch object := f.info.Uses[ident].(type) {
	case *types.Func:
		f.calls[object.Origin()] = append(f.calls[object.Origin()], callOf(ident, stack))
	case *types.Var:
		// Skip the syntax that only spells the variable out.
		i := len(stack) - 1
		for ; i > 0; i-- {
			selector, isSelector := stack[i].(*ast.SelectorExpr)
			_, isParenthesis := stack[i].(*ast.ParenExpr)
			if !isParenthesis && (!isSelector || selector.Sel != ident) {
				break
			}
		}
		t := object.Type()
		if element, ok := stack[i].(*ast.IndexExpr); ok && ident.End() <= element.Lbrack {
			t, i = f.info.TypeOf(element), i-1
		}
		if !onlyReads(t, stack[i]) {
			f.assign(f.placeOfVariable(object), nil)
		}
	}
}

// onlyReads reports whether some syntax around a variable cannot change it, other than by an assignment to it.
func onlyReads(t types.Type, around ast.Node) bool {
	if basic, ok := t.(*types.Basic); ok && basic.Kind() == types.String {
		address, isUnary := around.(*ast.UnaryExpr)
		return !isUnary || address.Op != token.AND
	}
	// The elements of a list can be changed through any copy of it.
	call, isCall := around.(*ast.CallExpr)
	_, ranges := around.(*ast.RangeStmt)
	return ranges || isCall && types.ExprString(call.Fun) == "len"
}

func (f *stringFlow) noteParameters(decl *ast.FuncDecl) {
	function, ok := f.info.Defs[decl.Name].(*types.Func)
	if !ok {
		return
	}
	signature := function.Signature()
	for i := range signature.Params().Len() {
		place := f.placeOfVariable(signature.Params().At(i))
		if function.Exported() || signature.Variadic() || len(f.own.linknames) > 0 {
			f.assign(place, nil)
		}
		for _, call := range f.calls[function] {
			if call == nil || len(call.Args) != signature.Params().Len() {
				f.assign(place, nil)
			} else {
				f.assign(place, call.Args[i])
			}
		}
	}
}

// endings returns texts, one of which the last element of a path must end in, or nil if that is not known.
// For a list of paths, that holds for each. seen has the places whose endings are being gathered already.
func (f *stringFlow) endings(expr ast.Expr, seen map[any]bool) []string {
	if text, ok := f.stringValue(expr); ok {
		return endingOf(text)
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BinaryExpr:
		// A field that was never set is empty, and leaves the ending to what comes before it.
		if _, constant := f.stringValue(expr.Y); !constant && !f.endsInSlash(expr.X) {
			return f.allEndings([]ast.Expr{expr.X, expr.Y}, seen)
		}
		return f.endings(expr.Y, seen)
	case *ast.CallExpr:
		return f.callEndings(expr, seen)
	case *ast.CompositeLit:
		if len(expr.Elts) == 0 {
			return nil
		}
		return f.allEndings(expr.Elts, seen)
	case *ast.KeyValueExpr:
		return f.endings(expr.Value, seen)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr:
		place := f.placeOf(expr)
		if seen[place] {
			return []string{}
		}
		if len(f.sources[place]) == 0 {
			return nil
		}
		seen[place] = true
		return f.allEndings(f.sources[place], seen)
	}
	return nil
}

func (f *stringFlow) endsInSlash(expr ast.Expr) bool {
	if sum, ok := expr.(*ast.BinaryExpr); ok {
		expr = sum.Y
	}
	text, _ := f.stringValue(expr)
	return strings.HasSuffix(text, "/")
}

func (f *stringFlow) allEndings(values []ast.Expr, seen map[any]bool) []string {
	all := []string{}
	for _, value := range values {
		endings := f.endings(value, seen)
		if endings == nil {
			return nil
		}
		all = append(all, endings...)
	}
	return all
}

func (f *stringFlow) callEndings(call *ast.CallExpr, seen map[any]bool) []string {
	callee := f.callee(call)
	if callee == nil || len(call.Args) == 0 {
		return nil
	}
	last := call.Args[len(call.Args)-1]
	switch callee.FullName() {
	case "path/filepath.Join", "path.Join", "path/filepath.FromSlash", "path/filepath.Clean":
		return f.endings(last, seen)
	case "fmt.Sprintf":
		format, _ := f.stringValue(call.Args[0])
		tail := format[strings.LastIndex(format, "%")+1:]
		// The verb is the first letter after the sign.
		if verb := strings.IndexFunc(tail, isASCIILetter); verb >= 0 {
			return endingOf(tail[verb+1:])
		}
	}
	return nil
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// endingOf returns a path's last element, or nil where that is not the name of what the path leads to.
func endingOf(path string) []string {
	last := path[strings.LastIndexAny(path, `/\`)+1:]
	if slices.Contains([]string{"", ".", ".."}, last) {
		return nil
	}
	return []string{last}
}
