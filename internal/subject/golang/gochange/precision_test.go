package gochange_test

import (
	"testing"

	"github.com/tare-bench/tare/internal/testutil"
)

func TestAssembly(t *testing.T) {
	m := newModule(t, "assembly.txtar")
	m.env = append(m.env, "GOOS=linux", "GOARCH=amd64")
	m.check(t, "", map[string]string{
		"m_amd64.s | // add adds. | /* TEXT ·sub(SB) */":        "",
		"m_amd64.s | ADDQ $1, AX | ADDQ   $1,AX // one":         "",
		"m_arm64.s | $1 | $2":                                   "",
		"m.go | func unused() {} | func unused() { println() }": "",
		"m_test.go | func TestA( | func TestB(":                 "",
		"m_amd64.s | UNUSED 1 | UNUSED 2":                       "",
		"unused.h | 1 | 2":                                      "",
		"m_amd64.s | ADDQ $1, AX | ADDQ $2, AX":                 "Add Jump",
		"m_amd64.s | SUBQ $1, r | SUBQ $2, r":                   "Macro",
		"m_amd64.s | #define INNER(r) | #define INNER (r)":      "Macro",
		"m_amd64.s | #ifdef FAST | #ifndef FAST":                "Condition",
		"m_amd64.s | #define SLOW | #define FAST":               "Condition",
		"m_amd64.s | mask<>+0(SB)/8, $1 | mask<>+0(SB)/8, $2":   "Static",
		"m_amd64.s | DATA ·table+0(SB)/8, $1 | ":                "Table",
		"local.h | 1 | 2":                                       "Header",
		"include/far.h | 1 | 2":                                 "Header",
		"m.go | width = 8 | width = 9":                          "Constant",
		"m.go | first_half int32 | first_half int64":            "Offset",
		"m.go | func back() {} | func back() { println() }":     "Back",
		"m.go | var flag = true | var flag = false":             "Back",
		"made_amd64.s | INCQ | DECQ":                            "Made",
		"either_amd64.s | INCQ | DECQ":                          "Either",
		"m_amd64.s | GLOBL mask<>(SB), RODATA, $8 | GLOBL mask<>(SB), RODATA, $8\nGLOBL everyones(SB), $8": all,
	})
	m.check(t, "m_amd64.s | JMP ·add(SB) | JMP m∕other·F(SB)", map[string]string{"other/o.go | 1 | 2": all})
}

func TestDispatch(t *testing.T) {
	m := newModule(t, "dispatch.txtar")
	const describe, secret = "m.go | return \"inner\" | return \"INNER\"", "m.go | Secret() int { return 1 | Secret() int { return 2"
	m.check(t, "", map[string]string{
		describe: "Embedded Exported",
		secret:   "",
		"m.go | Close() error { return nil | Close() error { panic(0)":                         "Called Closed Generic Kept Value",
		"m.go | Flip() { _ = 1 | Flip() { _ = 2":                                               "Called Generic Value",
		"m.go | Len(int) { _ = 1 | Len(int) { _ = 2":                                           "",
		"m.go | Write(string) (int, error) { return 1 | Write(string) (int, error) { return 2": "",
		// A value that start-up code has put into an interface matters to those that call it.
		"m.go | Turn() { _ = 1 | Turn() { _ = 2": "Registered",
	})
	for lookUp, want := range map[string]string{
		`v.MethodByName("Secret").Call(nil)`:                 "Embedded Exported",
		`v.MethodByName("Other").Call(nil)`:                  "",
		`v.MethodByName(v.String()).Call(nil)`:               "Embedded Exported",
		`v.Method(0).Call(nil)`:                              "Embedded Exported",
		`m := v.Type().Method(0); _ = m.Name`:                "",
		`m := v.Type().Method(0); _ = m.Name; Kept = m.Func`: "Embedded Exported",
		`reflect.NewAt(nil, nil).MethodByName("Secret")`:     "Embedded Exported Unexported",
		`reflect.NewAt(nil, nil).MethodByName("Other")`:      "",
	} {
		m.check(t, "lib/l.go | _ = v | "+lookUp, map[string]string{secret: want})
	}
	// A package that pries hands what it finds to fmt.
	m.check(t, "lib/l.go | _ = v | reflect.NewAt(nil, nil)", map[string]string{describe: "Embedded Exported Unexported"})
	// Reflection in the changed package counts only for the benchmarks that reach it.
	const reflects = "m_test.go | lib.Show(Exported{}) | reflect.ValueOf(Exported{}).Field(0).Method(0).Call(nil)"
	m.check(t, reflects, map[string]string{secret: "Exported"})
}

func TestInitialisers(t *testing.T) {
	m := newModule(t, "module.txtar")
	const edit = "i.go | 77 | 78"
	for code, want := range map[string]string{
		"var v = f(); func f() (t [4]int) { for i := range t { t[i] = 77 }; return }":                            "Call",
		"var v = func() []int { t := make([]int, 4); t[0] = g(); return t }(); func g() int { return 77 }":       "Call",
		"var v [2]func() int; func init() { v[0] = g }; func g() int { return 77 }":                              "Call",
		"import \"sync\"; var v sync.Map; func init() { v.Store(1, g) }; func g() int { return 77 }":             "Call",
		"import \"sync\"; var w sync.Map; var v = &w; func init() { v.Store(1, g) }; func g() int { return 77 }": all,
		"var v = table; func init() { v[0] = g2 }; const g2 = 77":                                                all,
		"var v = f(); func f() int { seen = 77; return 0 }":                                                      all,
		"var v = f(); func f() int { t := table; t[0] = 77; return 0 }":                                          all,
		"var v = f(&seen); func f(p *int) int { *p = 77; return 0 }":                                             all,
		"var v = f(); func f() int { go func() { _ = 77 }(); return 0 }":                                         all,
		"var v = f(); func f() (t []int) { for range 77 { t = append(t, 1) }; return }":                          all,
		"var v = f(77); func f(n int) []int { return make([]int, n<<20) }":                                       all,
		"import \"runtime/debug\"; var v = f(); func f() int { return debug.SetGCPercent(77) }":                  all,
	} {
		m.check(t, "m.go | return next(n) | _ = &v; return next(n) && i.go |  | package m;"+code, map[string]string{edit: want})
	}
	// Only base shows that this one had an effect.
	m.check(t, "i.go |  | package m; var v = f(); func f() int { seen = 1; return 0 }", map[string]string{"i.go | seen = 1; | ": all})
}

func TestHeapLeftByStartUp(t *testing.T) {
	m := newModule(t, "module.txtar")
	for code, want := range map[string]string{
		"var v = make([]byte, 7700)":                                             "",
		"var v = make([][4096]byte, 7700)":                                       all,
		"var v = make(map[int][64]int, 7700)":                                    all,
		"var v = new([7700][4096]byte)":                                          all,
		"type t [7700 << 10]int; var v = &t{}":                                   all,
		"var v [7700 << 10]*int":                                                 all,
		"var v [7700 << 10]int":                                                  "",
		"var v []int; func init() { v = make([]int, 7700<<4) }":                  all,
		"var v = f(); func f() *[7700 << 10]int { return new([7700 << 10]int) }": all,
		"type t []t; var v = f(7700); func f(n int) t { if n == 0 { return nil }; return t{f(n / 2), f(n / 2)} }": all,
		"var v = f(7700); func f(n int) int { if n == 0 { return 0 }; return f(n / 2) }":                          "",
	} {
		m.check(t, "i.go |  | package m;"+code, map[string]string{"i.go | 7700 | 1": want})
	}
}

func TestFileOfABuildFlag(t *testing.T) {
	m := newModule(t, "data.txtar")
	m.env = append(m.env, "GOFLAGS=-ldflags=-extld=./link.sh")
	m.check(t, "m_test.go | BODY |  && link.sh |  | -s", map[string]string{"link.sh | -s | -w": all, readme: ""})
}

func TestIncludes(t *testing.T) {
	testutil.NeedCgo(t)
	m := newModule(t, "marks.txtar")
	const files = "c.go |  | package m\n// See notes.txt.\n// #include \"../x/a.def\"\nimport \"C\"" +
		" && x/a.def |  | #define T \"b.tbl\"\n#include T && y/b.tbl |  | 1 && notes.txt |  | 1"
	for edit, want := range map[string]bool{"y/b.tbl | 1 | 2": true, "notes.txt | 1 | 2": false} {
		effects, _ := m.analyse(t, files, edit)
		if e := effects["BenchmarkCall"]; e.Reason == "" || (e.Watch == nil) != want {
			t.Errorf("%q has the effect %+v", edit, e)
		}
	}
}
