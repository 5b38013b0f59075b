package gochange

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A method is one that an interface declares.
type method struct {
	params, results int
	// signature is nil if only the syntax is known, as within the bodies of a closed box.
	signature *types.Signature
}

func methodOf(f *types.Func) method {
	s := f.Origin().Signature()
	return method{s.Params().Len(), s.Results().Len(), s}
}

// fits reports whether a call of m could lead to f.
func (m method) fits(f *types.Func) bool {
	other := methodOf(f)
	if m.params != other.params || m.results != other.results {
		return false
	}
	if m.signature == nil || isGeneric(m.signature) || isGeneric(other.signature) {
		return true
	}
	return types.Identical(m.signature, other.signature)
}

// isGeneric reports whether t may mention a type parameter.
func isGeneric(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return t.Kind() == types.Invalid // a type of C's
	case *types.Named:
		return t.TypeArgs().Len() > 0
	case *types.Interface:
		return !t.Empty()
	case *types.Map:
		return isGeneric(t.Key()) || isGeneric(t.Elem())
	case interface{ Elem() types.Type }:
		return isGeneric(t.Elem())
	case *types.Signature:
		variables := slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
		return slices.ContainsFunc(variables, func(v *types.Var) bool { return isGeneric(v.Type()) })
	}
	return true
}

// A reflection is what some code does with package reflect.
type reflection struct {
	// named are the methods that it looks up by a constant name, and anyMethod says that it looks up others.
	named     []string
	anyMethod bool
	// pries says that it may use package unsafe to get at unexported fields.
	pries bool
}

// A survey is what a package's syntax tells of the methods that it may call.
type survey struct {
	// interfaces has the methods of all interfaces in its source, by name.
	interfaces map[string][]method
	// selected has the exported names that follow a dot.
	selected map[string]bool
	reflection
}

// surveyOf takes the types of interfaces from info, where it has them.
func surveyOf(p *pkg, files []*ast.File, info *types.Info) survey {
	s := survey{interfaces: map[string][]method{}, selected: map[string]bool{}}
	usesReflect := slices.Contains(p.Imports, "reflect")
	// These implement reflection, and call nothing of their own accord.
	internal := p.Standard && (p.path() == "reflect" || p.path() == "runtime" || strings.HasPrefix(p.path(), "internal/"))
	for _, file := range files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.InterfaceType:
				s.addInterface(n, info)
			case *ast.SelectorExpr:
				if n.Sel.IsExported() {
					s.selected[n.Sel.Name] = true
				}
			case *ast.CallExpr:
				if !internal {
					s.addLookUp(n, stack, usesReflect, p.Standard)
				}
			}
			return true
		})
	}
	s.pries = !p.Standard && usesReflect && (slices.Contains(p.Imports, "unsafe") || s.selected["NewAt"])
	return s
}

func (s *survey) addInterface(declared *ast.InterfaceType, info *types.Info) {
	for _, field := range declared.Methods.List {
		signature, ok := field.Type.(*ast.FuncType)
		if !ok || len(field.Names) == 0 {
			continue
		}
		m := method{params: signature.Params.NumFields(), results: signature.Results.NumFields()}
		if f, ok := info.Defs[field.Names[0]].(*types.Func); ok && f.Type() != nil {
			m = methodOf(f)
		}
		s.interfaces[field.Names[0].Name] = append(s.interfaces[field.Names[0].Name], m)
	}
}

func (s *survey) addLookUp(call *ast.CallExpr, stack []ast.Node, usesReflect, standard bool) {
	f, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return
	}
	switch name := f.Sel.Name; {
	case name == "MethodByName" && len(call.Args) == 1:
		if literal, ok := call.Args[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
			value, _ := strconv.Unquote(literal.Value)
			s.named = append(s.named, value)
		} else {
			s.anyMethod = true
		}
	case name == "Method" && len(call.Args) == 1 && (usesReflect || !standard):
		s.anyMethod = s.anyMethod || !onlyDescribes(stack)
	case name == "Methods" && usesReflect:
		s.anyMethod = true
	}
}

// onlyDescribes reports whether the method that a call has looked up is only asked for its name and type.
// stack has the syntax around the call, from the file inwards.
func onlyDescribes(stack []ast.Node) bool {
	describes := func(n ast.Node) bool {
		selector, ok := n.(*ast.SelectorExpr)
		return ok && slices.Contains([]string{"Name", "PkgPath", "Type", "Index", "IsExported"}, selector.Sel.Name)
	}
	parent := stack[len(stack)-1]
	assignment, ok := parent.(*ast.AssignStmt)
	if !ok || assignment.Tok != token.DEFINE || len(assignment.Lhs) != 1 {
		return describes(parent)
	}
	variable, only := assignment.Lhs[0].(*ast.Ident)
	// The variable's scope lies within the syntax around its declaration.
	ast.PreorderStack(stack[len(stack)-2], nil, func(n ast.Node, around []ast.Node) bool {
		if ident, ok := n.(*ast.Ident); ok && only && ident != variable && ident.Name == variable.Name {
			only = describes(around[len(around)-1])
		}
		return only
	})
	_, labelled := stack[len(stack)-2].(*ast.LabeledStmt)
	return only && !labelled
}

// A dispatcher knows which methods some code may call without naming their type.
// That is all the closed boxes of a binary, and the declarations that it has been given.
type dispatcher struct {
	*binary
	called    map[string][]*types.Func
	named     map[string]bool
	anyMethod bool
	pries     bool
}

func (b *binary) newDispatcher() *dispatcher {
	return &dispatcher{binary: b, called: map[string][]*types.Func{}, named: map[string]bool{}}
}

func (d *dispatcher) admit(n *node) {
	for _, f := range n.dispatches {
		if !slices.Contains(d.called[f.Id()], f) {
			d.called[f.Id()] = append(d.called[f.Id()], f)
		}
	}
	for _, name := range n.named {
		d.named[name] = true
	}
	d.anyMethod = d.anyMethod || n.anyMethod
	d.pries = d.pries || n.pries
}

// allows reports whether an edge holds.
func (d *dispatcher) allows(e edge) bool {
	if e.method == nil {
		return true
	}
	boxes := d.closedBoxes(e.method)
	if e.hidden && !d.pries && !boxes.pry {
		return false
	}
	if boxes.reflect || e.method.Exported() && (d.anyMethod || d.named[e.method.Name()]) {
		return true
	}
	switch e.when {
	case ifDeclared:
		return boxes.declare
	case ifCalled:
		fits := func(f *types.Func) bool { return methodOf(f).fits(e.method) }
		return boxes.call || slices.ContainsFunc(d.called[e.method.Id()], fits)
	}
	return false
}

// A methodUse is what the packages of a binary may do with a method.
type methodUse struct {
	// declare says that some interface has its name, in any package.
	declare bool
	// call and reflect say that a closed box may call it, through an interface or by reflection.
	call, reflect bool
	// pry says that a package which gets at unexported fields may call it.
	pry bool
}

func (b *binary) closedBoxes(f *types.Func) methodUse {
	if use, known := b.methodUses[f]; known {
		return use
	}
	name := f.Name()
	reflects := func(k *checked) bool { return f.Exported() && (k.anyMethod || slices.Contains(k.named, name)) }
	mentions := func(k *checked) bool { return k.selected[name] || reflects(k) }
	// The language itself declares the interface error.
	use, fits, selected := methodUse{declare: name == "Error"}, name == "Error", false
	for _, k := range b.packages {
		use.declare = use.declare || k.interfaces[name] != nil
		// It may also hand what it finds to a package that it imports, such as fmt.
		use.pry = use.pry || k.pries && (mentions(k) || slices.ContainsFunc(k.imports, mentions))
		// The types of a package with cgo are not all known, so its syntax counts too.
		if !k.open || len(k.CgoFiles) > 0 {
			use.reflect = use.reflect || reflects(k)
			use.call = use.call || k.open && (k.selected[name] || k.types == f.Pkg())
			fits = fits || slices.ContainsFunc(k.interfaces[name], func(m method) bool { return m.fits(f) })
			selected = selected || k.selected[name]
		}
	}
	use.call = use.call || fits && selected
	b.methodUses[f] = use
	return use
}
