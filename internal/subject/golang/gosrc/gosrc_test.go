package gosrc

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const source = `package p

import (
	"fmt"
	str "strings"
	"testing"
)

import "sort"

var (
	input = str.Repeat("x", size)
	fresh = NotInBase(fmt.Sprint(1))
)

const (
	small = iota
	size
)

type table[T any] struct{}

func (*table[T]) run(b *testing.B) { for range b.N { _ = len(input) } }

func BenchmarkKept(b *testing.B) { new(table[int]).run(b) }

// TestFresh uses what base lacks.
func TestFresh(t *testing.T) { sort.Ints(fresh) }

func Benchmarking() {}
`

func read(t *testing.T, text string) *Tests {
	t.Helper()
	path := filepath.Join(t.TempDir(), "p_test.go")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	tests, err := Read([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

func TestBenchmarksAreFoundEvenInBrokenFiles(t *testing.T) {
	for _, text := range []string{source, source + "func {"} {
		if got := read(t, text).Benchmarks; !slices.Equal(got, []string{"BenchmarkKept"}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestExtractCompilesWithoutWhatOthersNeed(t *testing.T) {
	names := map[string]string{"fmt": "fmt", "strings": "strings", "testing": "testing", "sort": "sort"}
	text := read(t, source).Extract([]string{"BenchmarkKept"}, names)["p_test.go"]
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p_test.go", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("p", fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	if line := fset.Position(pkg.Scope().Lookup("BenchmarkKept").Pos()).Line; line != 25 {
		t.Errorf("the benchmark moved to line %d", line)
	}
}

func TestDigestFollowsTheBenchmarksOwnCode(t *testing.T) {
	original := read(t, source).Digest("BenchmarkKept")
	for _, c := range []struct {
		old, new string
		changes  bool
	}{
		{"range b.N", "b.Loop()", true},
		{`"x"`, `"y"`, true},
		{"small = iota", "small = iota + 1", true},
		{"{ new(table[int]).run(b) }", "{\n\t// Run it.\n\tnew(table[int]).run(\n\t\tb,\n\t)\n}", false},
		{"sort.Ints(fresh)", "sort.Ints(nil)", false},
	} {
		if changed := read(t, strings.Replace(source, c.old, c.new, 1)).Digest("BenchmarkKept") != original; changed != c.changes {
			t.Errorf("%q to %q: changed = %v", c.old, c.new, changed)
		}
	}
}
