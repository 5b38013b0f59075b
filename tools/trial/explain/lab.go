package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// decoys is how many hot functions a change touches to no effect.
const decoys = 5

// A subject is a package of the standard library, with a benchmark's set-up and operation.
type subject struct{ path, imports, setup, operation string }

var subjects = []subject{
	{"encoding/json", `"go/build"`, `p, _ := build.Import("net/http", "", 0); data, _ := Marshal(p)`,
		`var q build.Package; if Unmarshal(data, &q) != nil { b.FailNow() }; Marshal(&q)`},
	{"text/template/parse", `"strings"`,
		"text := strings.Repeat(`<li>{{range $i, $e := .Items}}{{if and (gt $i 0) $e.Shown}}{{$e.Name | printf \"%q %d\" 1.5 12}}{{else}}{{/* none */}}{{with .A.B}}{{.}}{{end}}{{end}}{{end}}</li>\n`, 20)",
		`t := New("t"); t.Mode = SkipFuncCheck; if _, err := t.Parse(text, "", "", map[string]*Tree{}); err != nil { b.Fatal(err) }`},
	{"regexp/syntax", `"strings"`, "text := strings.Repeat(`(?i:[a-z0-9._%+-]+)@(\\w+\\.){1,4}(com|org|net|edu)|(\\d{1,3}\\.){3}\\d+|^foo(bar|baz)*?$|`, 5) + `x`",
		`re, err := Parse(text, Perl); if err != nil { b.Fatal(err) }; Compile(re.Simplify())`},
	{"go/printer", `"go/build"; "go/parser"; "go/token"; "io"`,
		`files := token.NewFileSet(); f, _ := parser.ParseFile(files, build.Default.GOROOT+"/src/bufio/bufio.go", nil, parser.ParseComments)`,
		`if err := Fprint(io.Discard, files, f); err != nil { b.Fatal(err) }`},
}

const benchmark = `package %s

import ("testing"; "fmt"; "syscall"; "time"; %s)

func BenchmarkWork(b *testing.B) {
	%s
	for b.Loop() { %s }
}

func cpuTime() time.Duration {
	var u syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &u)
	return time.Duration(u.Utime.Nano() + u.Stime.Nano())
}

// TestPrice prints the calls in an operation, and the time of one in turns of the
// planted loop. The two alternate quickly, so that they meet the same noise.
func TestPrice(b *testing.T) {
	%[3]s
	var work, spin time.Duration
	ops, turns := 0, 0
	for tareCalls = 0; work < 200*time.Millisecond; ops++ {
		began := cpuTime()
		%[4]s
		middle := cpuTime()
		x := tareSpin; for k := 0; k < 200000; k++ { x = x*x + 3 }; tareSpin = x
		work, spin, turns = work+middle-began, spin+cpuTime()-middle, turns+200000
	}
	fmt.Println("price", tareCalls/uint64(ops), int(float64(work)/float64(ops)*float64(turns)/float64(spin)))
}
`

// The plant runs in bursts, since the processor would hide a few turns behind the function's own work.
const (
	harmless = ` if tareSpin == 0 { panic("never") };`
	counting = ` tareCalls++;`
	planted  = ` if tareCount++; tareCount%%%d == 0 { x := tareSpin; for k := 0; k < %d; k++ { x = x*x + 3 }; tareSpin = x };`
	burst    = 1000
)

// A site is the start of a hot function's body.
type site struct {
	name, file string
	offset     int
}

// A lab is a repository with a copy of a subject.
type lab struct {
	subject
	dir   string
	files map[string]string
	sites []site
}

func (l *lab) run(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = l.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", name, err, out)
	}
	return string(out), err
}

func newLab(s subject) (l *lab, err error) {
	l = &lab{subject: s, files: map[string]string{"go.mod": "module lab\n\ngo 1.26\n"}}
	if l.dir, err = os.MkdirTemp("", "tare-explain-trial"); err != nil {
		return l, err
	}
	listed, err := l.run("go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, s.path)
	for file := range strings.Lines(listed) {
		text, readErr := os.ReadFile(strings.TrimSpace(file))
		l.files[path.Base(strings.TrimSpace(file))], err = string(text), cmp.Or(err, readErr)
	}
	l.files["work_test.go"] = fmt.Sprintf(benchmark, path.Base(s.path), s.imports, s.setup, s.operation)
	l.files["plant.go"] = "package " + path.Base(s.path) + "\n\nvar tareCalls, tareCount, tareSpin uint64 = 0, 0, 2\n"
	err = cmp.Or(err, l.write(nil, nil))
	for _, args := range []string{"init -q", "add .", "-c user.name=trial -c user.email=trial@example.org commit -qm base"} {
		if err == nil {
			_, err = l.run("git", strings.Fields(args)...)
		}
	}
	if err != nil {
		return l, err
	}
	return l, l.findSites()
}

// findSites takes the functions that have at least 1% of the time, with their callees.
func (l *lab) findSites() error {
	e, err := l.explain(time.Second)
	if err != nil {
		return err
	}
	cpu := e.Cases[0].Metrics[0]
	for _, f := range cpu.Functions {
		if f.Cumulative.Base < cpu.Total.Base/100 || f.File == "" || f.File == "work_test.go" {
			continue
		}
		files := token.NewFileSet()
		tree, err := parser.ParseFile(files, f.File, l.files[f.File], 0)
		if err != nil {
			return err
		}
		for _, d := range tree.Decls {
			if d, ok := d.(*ast.FuncDecl); ok && files.Position(d.Pos()).Line == f.Line {
				l.sites = append(l.sites, site{f.Name, f.File, files.Position(d.Body.Lbrace).Offset + 1})
			}
		}
	}
	slices.SortFunc(l.sites, func(a, b site) int { return cmp.Compare(a.name, b.name) })
	if fmt.Printf("%s has %d hot functions\n", l.path, len(l.sites)); len(l.sites) <= decoys {
		return fmt.Errorf("%s has too few hot functions", l.path)
	}
	return nil
}

// write puts the files in place, with a statement at each site.
func (l *lab) write(sites []site, statement func(site) string) (err error) {
	files := maps.Clone(l.files)
	for _, s := range slices.SortedFunc(slices.Values(sites), func(a, b site) int { return b.offset - a.offset }) {
		files[s.file] = files[s.file][:s.offset] + statement(s) + files[s.file][s.offset:]
	}
	for name, text := range files {
		err = cmp.Or(err, os.WriteFile(filepath.Join(l.dir, name), []byte(text), 0o600))
	}
	return err
}

var price = regexp.MustCompile(`price (\d+) (\d+)`)

// change touches the sites, and may plant a tenth of an operation's time in the first.
func (l *lab) change(sites []site, plant bool) error {
	first := harmless
	if plant {
		if err := l.write(sites[:1], func(site) string { return counting }); err != nil {
			return err
		}
		out, err := l.run("go", "test", "-vet=off", "-count=1", "-cpu=1", "-v", "-run=Price")
		m := price.FindStringSubmatch(out)
		if err != nil || m == nil || m[1] == "0" {
			return cmp.Or(err, fmt.Errorf("%s is not called in every operation: %s", sites[0].name, out))
		}
		calls, _ := strconv.Atoi(m[1])
		turns, _ := strconv.Atoi(m[2])
		every := max(1, burst*calls/(turns/10))
		first = fmt.Sprintf(planted, every, turns/10*every/calls)
	}
	return l.write(sites, func(s site) string {
		if s == sites[0] {
			return first
		}
		return harmless
	})
}
