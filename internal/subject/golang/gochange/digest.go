package gochange

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
)

// Besides its declarations, a package has these parts that can change.
const (
	// startUp is its init functions and blank imports, and the directives that belong to no declaration.
	startUp = "init"
	// foreignCode is its C, and whatever else tare does not read.
	foreignCode = "(C code)"
	// signaturePart follows the name of a method, and stands for its place in the type's method set.
	signaturePart = "'s signature"
)

// diff marks what in p differs from its version on the other side, which may be nil.
func diff(p, other *pkg, own, theirs listing) {
	both := other != nil
	sameLanguage := both && version.Lang("go"+p.goVersion()) == version.Lang("go"+other.goVersion())
	sameForeign := both && p.hasForeignCode() == other.hasForeignCode() &&
		(!p.hasForeignCode() || sameFiles(p, other, (*pkg).native))
	sameAssembly := both && (p.Dir == other.Dir && slices.Equal(p.SFiles, other.SFiles) ||
		maps.Equal(p.assembly().digests(), other.assembly().digests()))
	sameEmbedded := both && sameFiles(p, other, func(p *pkg) []string { return p.EmbedFiles })
	if sameLanguage && sameForeign && sameAssembly && sameEmbedded && sameFiles(p, other, (*pkg).sources) {
		return
	}
	identical := func(name string) bool {
		return sameLanguage && sameEmbedded && sameFiles(p, other, func(*pkg) []string { return []string{name} }) &&
			slices.Contains(p.sources(), name) && slices.Contains(other.sources(), name)
	}
	now, then := newDigester(), newDigester()
	if now.digest(own, p, identical); both {
		then.digest(theirs, other, identical)
	}
	// Initialisers that run code do so in the order of the source.
	common := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return !slices.Contains(b, name) })
	}
	p.differs, p.changed = true, map[string]bool{
		foreignCode: !sameForeign,
		startUp:     !slices.Equal(common(now.calling, then.calling), common(then.calling, now.calling)),
	}
	// What only the other side has may still have a node here: start-up, or a declaration whose assembly is gone.
	for _, parts := range []map[string][]string{now.parts, then.parts} {
		for name := range parts {
			if !slices.Equal(now.parts[name], then.parts[name]) || !sameEmbedded && slices.Contains(now.embedding, name) {
				p.changed[name] = true
			}
		}
	}
	maps.DeleteFunc(p.changed, func(_ string, changed bool) bool { return !changed })
	p.bodiesOnly = true
	for name := range p.changed {
		if name == startUp || now.headers[name] == "" || now.headers[name] != then.headers[name] {
			p.bodiesOnly = false
		}
	}
}

// evaluates reports whether an expression has a part that matches, outside the bodies of its function literals.
func evaluates(expr ast.Expr, matches func(ast.Node) bool) (found bool) {
	ast.Inspect(expr, func(n ast.Node) bool {
		found = found || matches(n)
		_, literal := n.(*ast.FuncLit)
		return !literal && !found
	})
	return found
}

// mayCall tells from syntax alone whether an initialiser could have an effect.
func mayCall(expr ast.Expr) bool {
	return evaluates(expr, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		if !isCall {
			return false
		}
		name := types.ExprString(call.Fun)
		return !slices.Contains(harmless, name) && !slices.Contains(formatting, name) && types.Universe.Lookup(name) == nil
	})
}

// runsAtStartUp reports whether linking a package at all can have an effect.
func runsAtStartUp(l listing, p *pkg) bool {
	d := newDigester()
	d.digest(l, p, func(string) bool { return true })
	return len(d.parts[startUp])+len(d.calling)+len(p.CgoFiles) > 0 || d.reserving
}

// A digester sums up what each part of a package means: its syntax without
// positions and comments, its directives, and the imports that it uses.
type digester struct {
	parts map[string][]string
	// headers has the receiver and the signature of each function with a body.
	headers map[string]string
	// embedding and calling name the variables that hold files, and those whose initialisers may run code.
	embedding, calling []string
	// reserving says that an initialiser makes something with a size, which may be large.
	reserving bool
	comments  []*ast.CommentGroup

	// These hold for the file at hand. Of one that is identical on both sides, only the order of its init functions can matter.
	identical          bool
	freshLoopVariables bool
	imports            map[string]string
	context            string
	owned              map[*ast.CommentGroup]bool
}

func newDigester() *digester {
	return &digester{parts: map[string][]string{}, headers: map[string]string{}}
}

func (d *digester) digest(l listing, p *pkg, identical func(file string) bool) {
	for _, name := range p.sources() {
		d.identical = identical(name)
		// A syntax error comes up again when the package is checked.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil {
			d.file(l, p, file)
		}
	}
	for name, digest := range p.assembly().digests() {
		d.parts[name] = append(d.parts[name], digest)
	}
	// The order of these does not matter, and changes when a declaration moves to another file.
	slices.Sort(d.parts["_"])
}

func (d *digester) file(l listing, p *pkg, file *ast.File) {
	d.imports, d.context, d.owned = map[string]string{}, "", map[*ast.CommentGroup]bool{}
	// Up to the newest version that is known here, only loops have ever changed their meaning.
	language := version.Lang(cmp.Or(file.GoVersion, "go"+p.goVersion()))
	if d.freshLoopVariables = version.Compare(language, "go1.22") >= 0; version.Compare(language, "go1.26") > 0 {
		d.context = language
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		name := path
		if imported := l.imported(p, path); spec.Name != nil {
			name = spec.Name.Name
		} else if imported != nil {
			name = imported.Name
		}
		if d.imports[name] = path; name == "." {
			d.context += " ." + path
		} else if name == "_" && path != "embed" && path != "unsafe" {
			d.parts[startUp] = append(d.parts[startUp], "import "+path)
		}
	}
	d.comments = file.Comments
	d.commentsBefore(file.Name.End())
	for _, declaration := range file.Decls {
		switch docs := d.commentsBefore(declaration.Pos()); decl := declaration.(type) {
		case *ast.FuncDecl:
			d.function(decl, docs)
		case *ast.GenDecl:
			d.group(decl, docs)
		}
		d.commentsBefore(declaration.End())
	}
	for _, group := range file.Comments {
		for _, line := range directives(group) {
			if !d.owned[group] || strings.HasPrefix(line, "//go:linkname") || strings.HasPrefix(line, "//go:debug") {
				d.parts[startUp] = append(d.parts[startUp], line)
			}
		}
	}
}

// commentsBefore takes the next comments. A directive holds for what follows it, even across a blank line.
func (d *digester) commentsBefore(end token.Pos) []*ast.CommentGroup {
	n := sort.Search(len(d.comments), func(i int) bool { return d.comments[i].Pos() >= end })
	taken := d.comments[:n:n]
	d.comments = d.comments[n:]
	return taken
}

func (d *digester) function(decl *ast.FuncDecl, docs []*ast.CommentGroup) {
	name := gosrc.FuncName(decl)
	d.add([]string{name}, docs, decl)
	if decl.Recv != nil {
		d.add([]string{name + signaturePart}, nil, decl.Recv, decl.Type)
	}
	if decl.Body != nil && !d.identical {
		d.headers[name] = d.context + string(d.appendSyntax(nil, reflect.ValueOf([]any{decl.Recv, decl.Type})))
	}
}

func (d *digester) group(decl *ast.GenDecl, shared []*ast.CommentGroup) {
	var repeated *ast.ValueSpec
	for index, spec := range decl.Specs {
		docs := append(shared, d.commentsBefore(spec.Pos())...)
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			for _, group := range []*ast.CommentGroup{decl.Doc, spec.Doc} {
				for i := 0; group != nil && spec.Path.Value == `"C"` && i < len(group.List); i++ {
					d.parts[foreignCode] = append(d.parts[foreignCode], group.List[i].Text)
				}
			}
		case *ast.TypeSpec:
			d.add(gosrc.SpecNames(spec), docs, spec)
		case *ast.ValueSpec:
			// A constant without a value repeats the last one, with its own iota.
			if len(spec.Values) > 0 || decl.Tok != token.CONST || repeated == nil {
				repeated = spec
			}
			iota := -1
			for node := range ast.Preorder(repeated) {
				if ident, ok := node.(*ast.Ident); ok && ident.Name == "iota" {
					iota = index
				}
			}
			if decl.Tok == token.VAR && slices.ContainsFunc(spec.Values, mayCall) {
				d.calling = append(d.calling, spec.Names[0].Name+" "+types.ExprString(spec.Values[0]))
			}
			d.reserving = d.reserving || slices.ContainsFunc(spec.Values, makesWithSize)
			d.add(gosrc.SpecNames(spec), docs, decl.Tok, spec.Names, repeated.Type, repeated.Values, iota)
		}
	}
}

func (d *digester) add(names []string, docs []*ast.CommentGroup, parts ...any) {
	if d.identical && !slices.Contains(names, startUp) {
		for _, doc := range docs {
			d.owned[doc] = true
		}
		return
	}
	sum := sha256.New()
	_, _ = io.WriteString(sum, d.context)
	for _, doc := range docs {
		d.owned[doc] = true
		for _, line := range directives(doc) {
			if _, _ = fmt.Fprintln(sum, line); strings.HasPrefix(line, "//go:embed") {
				d.embedding = append(d.embedding, names...)
			}
		}
	}
	_, _ = sum.Write(d.appendSyntax(nil, reflect.ValueOf(parts)))
	for _, name := range names {
		d.parts[name] = append(d.parts[name], string(sum.Sum(nil)))
	}
}

func (d *digester) appendSyntax(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if v.IsNil() {
			return append(out, '-')
		}
		switch node := v.Interface().(type) {
		case *ast.CommentGroup:
			return append(out, '-')
		case *ast.ForStmt, *ast.RangeStmt:
			out = strconv.AppendBool(out, d.freshLoopVariables)
		case *ast.ParenExpr:
			return d.appendSyntax(out, reflect.ValueOf(node.X))
		case *ast.SelectorExpr:
			if ident, ok := node.X.(*ast.Ident); ok && v.Kind() == reflect.Pointer {
				out = append(out, d.imports[ident.Name]...)
			}
		}
		return d.appendSyntax(out, v.Elem())
	case reflect.Struct:
		out = append(out, v.Type().Name()...)
		for field, value := range v.Fields() {
			if position, ok := value.Interface().(token.Pos); !ok {
				out = d.appendSyntax(out, value)
			} else if field.Name == "Ellipsis" || field.Name == "Assign" {
				out = strconv.AppendBool(out, position.IsValid()) // f(x...) and type A = B
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			out = d.appendSyntax(append(out, ','), v.Index(i))
		}
	default:
		out = strconv.AppendQuote(out, fmt.Sprint(v.Interface()))
	}
	return append(out, ';')
}

// directives leaves out those that the compiler does not read. A file's build constraint decides whether it is listed at all.
func directives(group *ast.CommentGroup) (lines []string) {
	for i := 0; group != nil && i < len(group.List); i++ {
		text := strings.Join(strings.Fields(group.List[i].Text), " ")
		verb, _, _ := strings.Cut(text, " ")
		if verb == "//export" || strings.HasPrefix(verb, "//go:") && !slices.Contains([]string{"//go:build", "//go:generate", "//go:fix"}, verb) {
			lines = append(lines, text)
		}
	}
	return lines
}
