package gochange_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tare-bench/tare/internal/gotool"
	"github.com/tare-bench/tare/internal/reach/gochange"
)

const all = "all"

// Each edit is "file | old text | new text", and lists just the benchmarks that it affects.
var edits = map[string]string{
	"m.go | // scan finds. | // scan looks.":                                             "",
	"m.go | return next(n) } | return (next(\n\tn,\n))\n}":                               "",
	"README.md | Hello | Goodbye":                                                        "",
	"m.go | func unused() int { return 1 } | func unused() int { return 2 }":             "",
	"m.go | func (Quiet) String() string { return \"q\" } | ":                            "",
	"m.go | func (Loud) Other() int { return 1 } | func (Loud) Other() int { return 2 }": "",
	"dep/unlinked/u.go | 1 | 2":                                                          "",
	"m.go | return n + 1 | return n + 2":                                                 "Call",
	"m.go | func next( | //go:noinline\nfunc next(":                                      "Call",
	"m.go | return 4 } | return 5 }":                                                     "Generic Interface",
	"m.go | return \"loud\" | return \"LOUD\"":                                           "Print",
	"m.go | func (Loud) String() string { return \"loud\" } | ":                          "Print",
	"m.go | []byte(\"1\") | []byte(\"2\")":                                               "JSON",
	"m.go | s[i] < s[j] | s[i] > s[j]":                                                   "Sort",
	"m.go | var p, q = 1, 2 | var p, q = 1, 2\nvar e = errors.New(\"\") && m.go | import ( | import (\n\t\"errors\"": "",
	"go.mod | go 1.24 | go 1.24.1": "",
	"m.go | var x = note(1)\nvar y = note(2) | var y = note(2)\nvar x = note(1)": all,
	"m.go | 1<<30 | 1<<20": all,
	"m.go | import ( | import (\n\t\"dep/plug\" && m.go | func unused() int { return 1 } | var _ = plug.P": all,
	"m.go | { return 11 } | { return 12 }":                     "Table",
	"m.go | { return 7 } | { return 8 }":                       "Value",
	"m.go | first = iota | zero = iota\n\tfirst":               "Constant",
	"m.go | []int{1, 2} | []int{1, 3}":                         "Variable",
	"m.go | a, b int32 | a, b int64":                           "Layout",
	"m.go | return text[1:] | return text[:1]":                 "Embed",
	"m.go | func min(a, b int) int { return a } | ":            "Shadow",
	"m.go | \"math/rand\" | \"math/rand/v2\"":                  "Import",
	"page.txt | one | two":                                     "Embed",
	"dep/d.go | return 1 | return 2":                           "Dependency",
	"dep/go.mod | go 1.24 | go 1.21":                           "Dependency",
	"dep/go.mod | go 1.24 | go 1.23":                           "",
	"m_test.go | _ = scan(1) | _ = scan(2)":                    "Call",
	"m.go | { return 9 } | { return 10 }":                      all,
	"m.go | func init() { seen++ } | ":                         all,
	"m.go | import ( | import (\n\t_ \"image/png\"":            all,
	"m.go | return 1 } | return nothing }":                     all,
	"m_test.go | m.Run() | m.Run(); seen = 0":                  all,
	"m_test.go | package m | //go:debug panicnil=1\npackage m": all,
	"dep/d.go | count++ | count--":                             all,
	"go.mod | go 1.24 | go 1.23":                               all,
	"testdata/in.json | 1 | 2":                                 all,
	"corpus/a.bin | 1 | 2":                                     all,
	"tagged.go | //go:build never | //go:build !never":         all,
}

func TestEdits(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/module.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, match := range regexp.MustCompile(`func (Benchmark\w+)`).FindAllSubmatch(txtar.Format(archive), -1) {
		names = append(names, string(match[1]))
	}
	analyser := gochange.New()
	analyse := func(t *testing.T, before, edit string) map[string]gochange.Effect {
		file, _, _ := strings.Cut(edit, " | ")
		change := gochange.Change{Changed: []string{file}, Packages: []gochange.Package{{ImportPath: "m", Benchmarks: names}}}
		for side, edits := range [][]string{{before}, {before, edit}} {
			root := write(t, archive, edits)
			change.Sides[side] = gochange.Side{Root: root, Go: gotool.Go{Path: "go", Dir: root, Env: append(os.Environ(), "GOWORK=off", "GOFLAGS=")}}
			change.Packages[0].Dirs[side] = root
		}
		return analyser.Analyse(t.Context(), change)[0]
	}
	affected := func(effects map[string]gochange.Effect) string {
		var short []string
		for name, e := range effects {
			if e.Reason != "" {
				short = append(short, strings.TrimPrefix(name, "Benchmark"))
			}
		}
		if len(short) == len(names) {
			return all
		}
		return strings.Join(slices.Sorted(slices.Values(short)), " ")
	}
	for edit, want := range edits {
		if effects := analyse(t, "", edit); affected(effects) != want {
			t.Errorf("%q affects %q, want %q: %v", edit, affected(effects), want, effects["BenchmarkCall"])
		}
	}
	if got := analyse(t, "", "m.go | return n + 1 | return n + 2")["BenchmarkCall"].Reason; got != "Call → scan → next changed" {
		t.Errorf("the reason is %q", got)
	}
	const reflection = "m_test.go | _ = fmt.Sprint(Loud{}) | reflect.ValueOf(Loud{}).MethodByName(\"Other\").Call(nil); fmt.Print()"
	if got := affected(analyse(t, reflection, "m.go | Other() int { return 1 | Other() int { return 2")); got != "Print" {
		t.Errorf("with reflection: %q", got)
	}
	if got := affected(analyse(t, "default.pgo |  | one", "default.pgo | one | two")); got != all {
		t.Errorf("with another profile: %q", got)
	}
	const assembly = "m.go | func unused() int { return 1 } | func unused() int\nfunc scan2() int { return unused() }"
	if got := affected(analyse(t, assembly+" && m.go | return next(n) | return scan2() && m.s |  | // one", "m.s | one | two")); got != "Call" {
		t.Errorf("with assembly: %q", got)
	}
}

func write(t *testing.T, archive *txtar.Archive, edits []string) (root string) {
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	for _, edit := range strings.Split(strings.Join(edits, " && "), " && ") {
		if parts := strings.Split(edit, " | "); len(parts) == 3 && strings.Contains(files[parts[0]], parts[1]) {
			files[parts[0]] = strings.Replace(files[parts[0]], parts[1], parts[2], 1)
		} else if edit != "" {
			t.Fatalf("cannot apply %q", edit)
		}
	}
	root, _ = filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return root
}
