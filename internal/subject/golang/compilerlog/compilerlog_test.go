package compilerlog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
)

var module = map[string]string{
	"go.mod": "module m\n\ngo 1.24\n",
	"q/q.go": `//go:build on

package q

func At(s []int, i int) int { return s[i] }

func Get(s []int) int { return At(s, 3) }
`,
	"p/p_test.go": `package p_test

import "m/q"

var sink *int

func use(s []int) {
	x := q.Get(s)
	sink = &x
}
`,
}

func compile(t *testing.T, root, goflags string, flags ...string) (*Log, error) {
	g := gotool.Go{Path: "go", Env: append(os.Environ(), "GOFLAGS="+goflags), Flags: append(flags, "-tags=on")}
	dirs := []string{filepath.Join(root, "p"), filepath.Join(root, "q"), filepath.Join(root, "absent")}
	return Compile(t.Context(), g, dirs[0], dirs)
}

func TestCompile(t *testing.T) {
	root := filepath.Join(t.TempDir(), "a b%20ü")
	for name, text := range module {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	test, q := filepath.ToSlash(root)+"/p/p_test.go", filepath.ToSlash(root)+"/q/q.go"

	// The second time, the build cache has both packages.
	for range 2 {
		l, err := compile(t, root, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := l.Inlined[Position{test, 8}]; !slices.Equal(got, []string{"q.Get", "q.At"}) || !l.Files[q] {
			t.Errorf("inlined %q, of the files %v", got, l.Files)
		}
		check := func(r Remark) bool {
			return r.Kind == BoundsCheck && slices.Equal(r.Chain, []Position{{test, 8}, {q, 7}, {q, 5}})
		}
		escape := func(r Remark) bool { return r.Kind == Escape && r.Value == "x" && r.Way == "sink = &x (assign)" }
		if !slices.ContainsFunc(l.Remarks, check) || !slices.ContainsFunc(l.Remarks, escape) {
			t.Errorf("%+v", l.Remarks)
		}
	}

	// Each package keeps the last of the user's flags that matches it.
	l, err := compile(t, root, "'-gcflags=m/...=-l -B'", "-gcflags", "-l")
	if err != nil {
		t.Fatal(err)
	}
	if len(l.Inlined) > 0 || slices.ContainsFunc(l.Remarks, func(r Remark) bool { return r.Kind == BoundsCheck }) {
		t.Errorf("%+v", l)
	}
	if _, err := compile(t, root, "", "-gcflags=-nonsense"); err == nil || !strings.Contains(err.Error(), "-nonsense") {
		t.Errorf("the error is %v", err)
	}
}
