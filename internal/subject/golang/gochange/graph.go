package gochange

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
)

// A node is a declaration. It depends on all that it names, whether it calls
// it or not, and on the types of its expressions.
type node struct {
	in    *checked
	name  string
	needs []edge

	// runs says that it is executed before any benchmark, and may have an effect on all of them.
	runs bool
	// opaque says that code which tare cannot read may use it.
	opaque bool
	// function says that it is a function or a method.
	function bool
	// computed says that it is a variable whose initialiser runs code that has no other effect.
	computed bool
	// impure says that its own statements may do more than compute a result.
	impure bool
	// allocates says that its own statements may allocate, and callsItself that they name it, for which it has no edge.
	allocates, callsItself bool
	// stores are the package-level variables that it assigns to.
	stores []*node

	// dispatches are the methods of interfaces that it names.
	dispatches []*types.Func
	reflection
	access

	// spots are where its marks would go. marksAll says that it cannot run without passing one.
	spots    []spot
	marksAll bool
	// restricted says that a directive forbids marks in it.
	restricted bool
	// handovers are its calls that pass pointers.
	handovers []handover
}

// An edge leads to a node that another depends on.
type edge struct {
	to *node
	// method is set if the edge holds only under a condition on that method.
	method *types.Func
	when   condition
	// hidden says that the method's receiver lies in an unexported field.
	hidden bool
}

// A condition is also met if reflection may look the method up.
type condition int

const (
	// ifCalled holds if some code calls the method through an interface.
	ifCalled condition = iota
	// ifDeclared holds if some interface has its name: a type assertion then depends on the method without calling it.
	ifDeclared
	ifReflected
)

func (k *checked) node(name string) *node {
	if k.nodes[name] == nil {
		k.nodes[name] = &node{in: k, name: name}
	}
	return k.nodes[name]
}

func (k *checked) sortedNodes() (nodes []*node) {
	for _, name := range slices.Sorted(maps.Keys(k.nodes)) {
		nodes = append(nodes, k.nodes[name])
	}
	return nodes
}

// A walker adds the edges of one package.
type walker struct {
	// packages and boxes have the package at hand and all below it, the open and the closed ones.
	packages, boxes map[*types.Package]*checked
	own             *checked
	set             *token.FileSet
	info            *types.Info
	// file has the declaration at hand, and previousEnd is where the one before that ends.
	file        *ast.File
	previousEnd token.Pos
	from        *node
	// linked and visited keep each edge and type of the node at hand to once.
	linked  map[*node]bool
	visited map[visit]bool
	// initialisers wait until it is known which of the package's functions are pure.
	initialisers []initialiser
	// paths are the accesses that wait until all of the package's assignments are known.
	paths []*fileAccess
}

// addNodes builds an open package's part of the graph. It leaves the packages that it imports as they are.
func (k *checked) addNodes(set *token.FileSet, files []*ast.File, info *types.Info) {
	k.nodes = map[string]*node{}
	k.node(startUp).runs = true
	w := &walker{own: k, set: set, info: info, packages: map[*types.Package]*checked{}, boxes: map[*types.Package]*checked{}}
	w.addPackage(k)
	for _, file := range files {
		w.file, w.previousEnd = file, file.FileStart
		for _, declaration := range file.Decls {
			switch decl := declaration.(type) {
			case *ast.FuncDecl:
				w.function(decl)
			case *ast.GenDecl:
				w.group(decl)
			}
			w.previousEnd = declaration.End()
		}
	}
	w.judgeInitialisers()
	w.resolvePaths(files)
	w.assembly()
	// C can use anything in its package, and can run by itself.
	if k.hasForeignCode() {
		w.begin(k.node(foreignCode))
		w.from.runs, w.from.opaque = true, true
		for _, n := range k.sortedNodes() {
			w.link(n)
		}
	}
	if k.foreign {
		w.noteForeignAccess()
	}
}

func (w *walker) addPackage(k *checked) {
	kind := w.boxes
	if k.open {
		kind = w.packages
	}
	if kind[k.types] == nil {
		kind[k.types] = k
		for _, imported := range k.imports {
			w.addPackage(imported)
		}
	}
}

// nodeIn returns a node of any open package. One of the walker's own need not be declared yet.
func (w *walker) nodeIn(k *checked, name string) *node {
	if k == w.own {
		return k.node(name)
	}
	return k.nodes[name]
}

func (w *walker) begin(n *node) {
	w.from, w.linked, w.visited = n, map[*node]bool{n: true}, map[visit]bool{}
}

func (w *walker) link(to *node) {
	if to != nil && !w.linked[to] {
		w.linked[to] = true
		w.from.needs = append(w.from.needs, edge{to: to})
	}
}

// assembly joins each symbol to the declaration of the same name, if there is one.
func (w *walker) assembly() {
	symbols := w.own.assembly().symbols
	for name, s := range symbols {
		n := w.own.node(name)
		n.runs, n.opaque = n.runs || s.shared, s.shared
	}
	for name, s := range symbols {
		w.begin(w.own.node(name))
		for _, key := range slices.Sorted(maps.Keys(s.names)) {
			for _, declaration := range declarationsBehind(key) {
				w.link(w.own.nodes[declaration])
			}
		}
	}
}

func (w *walker) function(decl *ast.FuncDecl) {
	n := w.own.node(gosrc.FuncName(decl))
	n.function = true
	n.runs = n.runs || n.name == "TestMain"
	w.begin(n)
	f, _ := w.info.Defs[decl.Name].(*types.Func)
	if f == nil || decl.Body == nil {
		n.impure = true
	} else {
		w.noteEffects(decl.Body)
		w.noteSpots(decl)
		w.noteHandovers(decl.Body, f.Signature())
	}
	switch {
	case f == nil:
	case n.name == startUp && decl.Body != nil:
		w.initialise(n, decl.Body)
	default:
		w.walk(decl, f.Signature())
		w.method(n, decl, f)
	}
}

// method lets a type's values in interfaces depend on one of its methods.
func (w *walker) method(n *node, decl *ast.FuncDecl, f *types.Func) {
	receiver := receiverOf(f)
	if receiver == nil || receiver.Pkg() != w.own.types {
		return
	}
	// A method may be declared on an alias, and is then known by two names.
	if own := w.nodeOf(f); own != n {
		own.function = true
		w.begin(own)
		w.link(n)
	}
	// Which interfaces the type fits depends on the aliases and constants in the signature, too.
	header := w.own.node(n.name + signaturePart)
	w.begin(header)
	for _, part := range []ast.Node{decl.Recv, decl.Type} {
		for syntax := range ast.Preorder(part) {
			if ident, ok := syntax.(*ast.Ident); ok && standsForAnother(w.info.Uses[ident]) {
				w.link(w.nodeOf(w.info.Uses[ident]))
			}
		}
	}
	// Reflection can go on to the methods of what a method returns.
	results := w.own.node(n.name + " results")
	w.begin(results)
	w.use(f.Signature(), exposed)
	for _, level := range []exposure{exposed, hidden} {
		stand := w.standIn(receiver, level)
		stand.needs = append(stand.needs,
			edge{n, f, ifCalled, level == hidden},
			edge{header, f, ifDeclared, level == hidden},
			edge{results, f, ifReflected, level == hidden})
	}
}

func standsForAnother(object types.Object) bool {
	name, isType := object.(*types.TypeName)
	_, isConstant := object.(*types.Const)
	return isConstant || isType && name.IsAlias()
}

// initialise walks an init function. A statement that only stores a value in a
// variable, such as a table of functions, matters to that variable's users alone.
func (w *walker) initialise(start *node, body *ast.BlockStmt) {
	for _, statement := range body.List {
		owner := cmp.Or(w.onlyStoresIn(statement), start)
		w.begin(owner)
		w.walk(statement, nil)
		if owner != start {
			w.noteSpots(statement)
		}
	}
}

func (w *walker) group(decl *ast.GenDecl) {
	var repeated ast.Spec
	for _, spec := range decl.Specs {
		value, isValue := spec.(*ast.ValueSpec)
		if !isValue || len(value.Values) > 0 || decl.Tok != token.CONST || repeated == nil {
			repeated = spec
		}
		runsCode := decl.Tok == token.VAR && slices.ContainsFunc(value.Values, w.runsCode)
		for _, name := range gosrc.SpecNames(spec) {
			// Blank declarations share a node, and one that only asserts a type has no bearing.
			if name == "_" && !runsCode {
				continue
			}
			w.begin(w.own.node(name))
			w.walk(repeated, nil)
			if decl.Tok == token.VAR {
				w.noteSpots(spec)
				w.noteHandovers(spec, nil)
				w.from.runs = w.from.runs || weighsOnCollector(w.own.types.Scope().Lookup(name))
			}
			if runsCode {
				w.initialisers = append(w.initialisers, initialiser{w.from, value})
			}
		}
		if spec, ok := spec.(*ast.TypeSpec); ok {
			w.contents(spec)
		}
	}
}

// contents lets a value in an interface depend on what it holds:
// reflection reaches into a value, and an embedded type lends its methods.
func (w *walker) contents(spec *ast.TypeSpec) {
	name, ok := w.info.Defs[spec.Name].(*types.TypeName)
	if !ok || name.IsAlias() {
		return
	}
	for _, level := range []exposure{exposed, hidden} {
		w.begin(w.standIn(name, level))
		w.use(name.Type().Underlying(), level)
	}
}

// walk adds the edges of some syntax, which is within a function of the given signature.
func (w *walker) walk(root ast.Node, signature *types.Signature) {
	w.noteAccess(root)
	w.noteReflection(root)
	w.addEdges(root, signature)
}

func (w *walker) addEdges(root ast.Node, signature *types.Signature) {
	ast.Inspect(root, func(n ast.Node) bool {
		if expr, ok := n.(ast.Expr); ok {
			w.use(w.info.Types[expr].Type, unexposed)
		}
		switch n := n.(type) {
		case *ast.Ident:
			w.identifier(n)
		case *ast.FuncLit:
			own, _ := w.info.TypeOf(n).(*types.Signature)
			w.addEdges(n.Type, nil)
			w.addEdges(n.Body, own)
			return false
		default:
			conversions(w.info, n, signature, func(t types.Type) { w.use(t, exposed) })
		}
		return true
	})
}

func (w *walker) identifier(ident *ast.Ident) {
	object := w.info.Uses[ident]
	if f, ok := object.(*types.Func); ok && isAbstract(f) {
		w.from.dispatches = append(w.from.dispatches, f.Origin())
	} else if object != nil {
		w.link(w.nodeOf(object))
	}
	// Generic code calls its type arguments' methods, or puts them into interfaces.
	for argument := range w.info.Instances[ident].TypeArgs.Types() {
		w.use(argument, exposed)
	}
}

// isAbstract reports a method of an interface.
func isAbstract(f *types.Func) bool {
	return f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type())
}

// nodeOf returns nil for what is local, or in a closed box.
func (w *walker) nodeOf(object types.Object) *node {
	k := w.packages[object.Pkg()]
	if k == nil {
		return nil
	}
	f, isFunc := object.(*types.Func)
	if isFunc && f.Signature().Recv() != nil {
		if receiver := receiverOf(f.Origin()); receiver != nil {
			return w.nodeIn(k, receiver.Name()+"."+f.Name())
		}
	} else if k.types.Scope().Lookup(object.Name()) != nil && (isFunc || object.Parent() == k.types.Scope()) {
		return w.nodeIn(k, object.Name())
	}
	return nil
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
