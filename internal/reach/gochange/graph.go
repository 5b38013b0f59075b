package gochange

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"sync"
)

// A node is a declaration. It depends on all that it names, whether it calls
// it or not, and on the types of its expressions.
type node struct {
	in   *checked
	name string
	// runs says that it is executed before any benchmark.
	runs  bool
	users []edge
}

// An edge leads back to a node that depends on another.
type edge struct {
	from *node
	// method is set if it holds only where some interface has that methodKey.
	// reflected says that it holds too where methods are called by reflection.
	method    string
	reflected bool
}

// A graph has the declarations of one side's open packages.
type graph struct {
	mu       sync.Mutex
	packages map[*types.Package]*checked
}

func (k *checked) node(name string) *node {
	if k.nodes[name] == nil {
		k.nodes[name] = &node{in: k, name: name}
	}
	return k.nodes[name]
}

// A walker adds the edges of one package.
type walker struct {
	*graph
	info *types.Info
	from *node
	// linked and visited keep each edge and type of the node at hand to once.
	linked  map[*node]bool
	visited map[visit]bool
}

type visit struct {
	types.Type
	escaped bool
}

func (g *graph) add(k *checked, files []*ast.File, info *types.Info) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.packages == nil {
		g.packages = map[*types.Package]*checked{}
	}
	g.packages[k.types], k.nodes = k, map[string]*node{}
	k.node(startUp).runs = true
	w := &walker{graph: g, info: info}
	for _, file := range files {
		for _, declaration := range file.Decls {
			switch decl := declaration.(type) {
			case *ast.FuncDecl:
				w.function(k, decl)
			case *ast.GenDecl:
				w.group(k, decl)
			}
		}
	}
	// Assembly and C can use anything in their package, and C can run by itself.
	if len(k.native())+len(k.CgoFiles) > 0 {
		w.begin(k.node(nativeCode))
		w.from.runs = len(k.CgoFiles)+len(k.SysoFiles)+len(k.SwigFiles)+len(k.SwigCXXFiles) > 0
		for _, n := range k.nodes {
			w.link(n)
		}
	}
}

func (w *walker) begin(n *node) {
	w.from, w.linked, w.visited = n, map[*node]bool{n: true}, map[visit]bool{}
}

func (w *walker) link(to *node) {
	if to != nil && !w.linked[to] {
		w.linked[to], to.users = true, append(to.users, edge{from: w.from})
	}
}

func (w *walker) function(k *checked, decl *ast.FuncDecl) {
	n := k.node(FuncName(decl))
	w.begin(n)
	if n.runs = n.runs || n.name == "TestMain"; decl.Body == nil {
		w.link(k.node(nativeCode))
	}
	f, _ := w.info.Defs[decl.Name].(*types.Func)
	if f == nil {
		return
	}
	if n.name == startUp && decl.Body != nil {
		w.initialise(n, decl.Body)
		return
	}
	w.walk(decl, f.Signature())
	// A method may be declared on an alias, and is then known by two names.
	if own := w.nodeOf(f); own != nil && own != n {
		w.begin(own)
		w.link(n)
	}
	if receiver := receiverOf(f); receiver != nil {
		stand, signature := w.escapedNode(receiver), f.Signature()
		n.users = append(n.users, edge{stand, methodKey(f.Name(), signature.Params().Len(), signature.Results().Len()), f.Exported()})
		// Reflection can go on to the methods of what a method returns.
		w.begin(k.node(n.name + " results"))
		w.from.users = []edge{{stand, "-", f.Exported()}}
		w.use(signature, true)
	}
}

// initialise walks an init function. A statement that only stores a value in a
// variable, such as a table of functions, matters to that variable's users alone.
func (w *walker) initialise(start *node, body *ast.BlockStmt) {
	for _, statement := range body.List {
		owner := start
		if s, ok := statement.(*ast.AssignStmt); ok && s.Tok == token.ASSIGN && len(s.Lhs) == 1 && !w.calls(s.Rhs[0]) {
			if name, ok := s.Lhs[0].(*ast.Ident); ok && w.info.Uses[name] != nil {
				owner = cmp.Or(w.nodeOf(w.info.Uses[name]), start)
			}
		}
		w.begin(owner)
		w.walk(statement, nil)
	}
}

func (w *walker) group(k *checked, decl *ast.GenDecl) {
	var repeated ast.Spec
	for _, spec := range decl.Specs {
		value, isValue := spec.(*ast.ValueSpec)
		if !isValue || len(value.Values) > 0 || decl.Tok != token.CONST || repeated == nil {
			repeated = spec
		}
		for _, name := range specNames(spec) {
			// Blank declarations share a node, and one that only asserts a type has no bearing.
			if runs := decl.Tok == token.VAR && slices.ContainsFunc(value.Values, w.calls); runs || name != "_" {
				w.begin(k.node(name))
				w.walk(repeated, nil)
				w.from.runs = w.from.runs || runs
			}
		}
		if spec, ok := spec.(*ast.TypeSpec); ok {
			if name, ok := w.info.Defs[spec.Name].(*types.TypeName); ok && !name.IsAlias() {
				// Reflection reaches into a value, and an embedded type lends its methods.
				w.begin(w.escapedNode(name))
				w.use(name.Type().Underlying(), true)
			}
		}
	}
}

var (
	// harmless are functions whose only effect is their result, as is that of formatting on basic values.
	harmless   = []string{"errors.New", "regexp.MustCompile", "sync.OnceFunc", "sync.OnceValue", "sync.OnceValues"}
	formatting = []string{"fmt.Errorf", "fmt.Sprintf"}
)

func (w *walker) hasEffect(call *ast.CallExpr) bool {
	name := types.ExprString(call.Fun)
	switch kind := w.info.Types[call.Fun]; {
	case kind.IsBuiltin() && name == "make":
		// A large allocation sets the collector's pace for everything.
		return slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool {
			value := w.info.Types[size].Value
			return value == nil || constant.Compare(value, token.GTR, constant.MakeInt64(1<<16))
		})
	case kind.IsType() || kind.IsBuiltin():
		return name == "copy" || name == "append"
	}
	name = ""
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		if f, ok := w.info.Uses[selector.Sel].(*types.Func); ok {
			name = f.FullName()
		}
	}
	return !slices.Contains(harmless, name) && (!slices.Contains(formatting, name) || slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		_, basic := w.info.TypeOf(argument).(*types.Basic)
		return !basic
	}))
}

// calls reports whether evaluating an initialiser runs code.
func (w *walker) calls(expr ast.Expr) (found bool) {
	ast.Inspect(expr, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			found = found || w.hasEffect(call)
		}
		_, literal := n.(*ast.FuncLit)
		return !literal && !found
	})
	return found
}

// walk adds the edges of some syntax, which is within a function of the given signature.
func (w *walker) walk(root ast.Node, signature *types.Signature) {
	ast.Inspect(root, func(n ast.Node) bool {
		if expr, ok := n.(ast.Expr); ok {
			w.use(w.info.Types[expr].Type, false)
		}
		switch n := n.(type) {
		case *ast.Ident:
			if object := w.info.Uses[n]; object != nil {
				w.link(w.nodeOf(object))
			}
			// Generic code calls its type arguments' methods, or puts them into interfaces.
			for argument := range w.info.Instances[n].TypeArgs.Types() {
				w.use(argument, true)
			}
		case *ast.FuncLit:
			own, _ := w.info.TypeOf(n).(*types.Signature)
			w.walk(n.Type, nil)
			w.walk(n.Body, own)
			return false
		default:
			conversions(w.info, n, signature, func(t types.Type) { w.use(t, true) })
		}
		return true
	})
}

// nodeOf returns nil for what is local, or in a closed box.
func (w *walker) nodeOf(object types.Object) *node {
	k := w.packages[object.Pkg()]
	if f, ok := object.(*types.Func); ok && k != nil && f.Signature().Recv() != nil {
		if receiver := receiverOf(f.Origin()); receiver != nil {
			return k.node(receiver.Name() + "." + f.Name())
		}
	} else if k != nil && k.types.Scope().Lookup(object.Name()) != nil && (ok || object.Parent() == k.types.Scope()) {
		return k.node(object.Name())
	}
	return nil
}

// escapedNode stands for a type's values in interfaces, and depends on its methods.
func (w *walker) escapedNode(name *types.TypeName) *node {
	return w.packages[name.Pkg()].node(name.Name() + " in an interface")
}

func receiverOf(f *types.Func) *types.TypeName {
	if f.Signature().Recv() == nil {
		return nil
	}
	t := types.Unalias(f.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok {
		return named.Obj()
	}
	return nil
}

// use links the named types that t is made of. escaped says that a value of it gets into an interface.
func (w *walker) use(t types.Type, escaped bool) {
	if _, basic := t.(*types.Basic); t == nil || basic || w.visited[visit{t, escaped}] {
		return
	}
	w.visited[visit{t, escaped}] = true
	switch t := t.(type) {
	case *types.Alias:
		w.link(w.nodeOf(t.Obj()))
		w.use(types.Unalias(t), escaped)
	case *types.Named:
		n := w.nodeOf(t.Obj())
		if w.link(n); n != nil && escaped {
			w.link(w.escapedNode(t.Obj()))
		} else if n == nil && w.packages[t.Obj().Pkg()] != nil {
			w.use(t.Underlying(), escaped) // declared within a function
		}
		for argument := range t.TypeArgs().Types() {
			w.use(argument, true)
		}
	case *types.Map:
		w.use(t.Key(), escaped)
		w.use(t.Elem(), escaped)
	case interface{ Elem() types.Type }:
		w.use(t.Elem(), escaped)
	case *types.Struct:
		for field := range t.Fields() {
			w.use(field.Type(), escaped)
		}
	case *types.Signature:
		w.use(t.Params(), escaped)
		w.use(t.Results(), escaped)
	case *types.Tuple:
		for v := range t.Variables() {
			w.use(v.Type(), escaped)
		}
	}
}
