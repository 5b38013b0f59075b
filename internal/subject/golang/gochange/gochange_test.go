package gochange_test

import "testing"

// Each edit lists just the benchmarks that it affects.
var edits = map[string]string{
	"m.go | // scan finds. | // scan looks.":                                             "",
	"m.go | return next(n) } | return (next(\n\tn,\n))\n}":                               "",
	"README.md | Hello | Goodbye":                                                        "",
	"m.go | func unused() int { return 1 } | func unused() int { return 2 }":             "",
	"m.go | func (Quiet) String() string { return \"q\" } | ":                            "",
	"m.go | func (Loud) Other() int { return 1 } | func (Loud) Other() int { return 2 }": "",
	"dep/unlinked/u.go | 1 | 2":                                                          "",
	"m.go | import ( | import (\n\t\"errors\"":                                           all,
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
	"testdata/in.json | 1 | 2":                                 "Files",
	"corpus/a.bin | 1 | 2":                                     "Files",
	"tagged.go | //go:build never | //go:build !never":         all,
}

func TestEdits(t *testing.T) {
	m := newModule(t, "module.txtar")
	m.check(t, "", edits)
	m.check(t, "default.pgo |  | one", map[string]string{"default.pgo | one | two": all})
	m.check(t, "m.go | return 1 } | return nothing }", map[string]string{"m.go | return nothing } | return 1 }": all})
	effects, _ := m.analyse(t, "", "m.go | return n + 1 | return n + 2")
	if got := effects["BenchmarkCall"].Reason; got != "Call → scan → next changed" {
		t.Errorf("the reason is %q", got)
	}
}
