package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/tools/trial/fixture"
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

// A lab is a repository with a copy of a subject.
type lab struct {
	subject
	dir   string
	files map[string]string
	// sites are those of the hot functions, under the names that tare explain gives them.
	sites []fixture.Site
	// busy has the lines that an operation runs often, as messages without a text.
	busy map[message]bool
}

func newLab(s subject) (l *lab, err error) {
	l = &lab{subject: s}
	if l.dir, err = os.MkdirTemp("", "tare-explain-trial"); err != nil {
		return l, err
	}
	listed, err := gotool.Go{Path: "go", Dir: l.dir, Env: os.Environ()}.List(context.Background(), s.path)
	if err != nil {
		return l, err
	}
	var sites []fixture.Site
	if l.files, sites, err = fixture.Read(listed[0].Dir, listed[0].GoFiles...); err != nil {
		return l, err
	}
	l.files["go.mod"] = "module lab\n\ngo 1.26\n"
	l.files["work_test.go"] = fmt.Sprintf(benchmark, path.Base(s.path), s.imports, s.setup, s.operation)
	l.files["plant.go"] = "package " + path.Base(s.path) + plantsNeed
	if _, err := fixture.Commit(context.Background(), l.dir, l.files); err != nil {
		return l, err
	}
	return l, l.findSites(sites)
}

// findSites takes the functions that have at least 1% of the time, with their callees.
func (l *lab) findSites(all []fixture.Site) error {
	e, err := l.explain(time.Second)
	if err != nil {
		return err
	}
	cpu := e.Cases[0].Metrics[0]
	for _, f := range cpu.Functions {
		for _, site := range all {
			if site.File == f.File && site.Start.Line == f.Line && f.Cumulative.Base >= cpu.Total.Base/100 {
				site.Name = f.Name
				l.sites = append(l.sites, site)
			}
		}
	}
	slices.SortFunc(l.sites, func(a, b fixture.Site) int { return cmp.Compare(a.Name, b.Name) })
	if fmt.Printf("%s has %d hot functions\n", l.path, len(l.sites)); len(l.sites) <= decoys {
		return fmt.Errorf("%s has too few hot functions", l.path)
	}
	return nil
}

// write puts the files in place, with no edits but these.
func (l *lab) write(statements map[fixture.Site]string) error {
	return errors.Join(fixture.Write(l.dir, l.files), fixture.Write(l.dir, fixture.Insert(l.files, statements)))
}

var price = regexp.MustCompile(`price (\d+) (\d+)`)

// change touches the sites, and may plant a tenth of an operation's time in the first.
func (l *lab) change(sites []fixture.Site, plant bool) error {
	statements := map[fixture.Site]string{}
	for _, site := range sites {
		statements[site] = harmless
	}
	if plant {
		if err := l.write(map[fixture.Site]string{sites[0]: counting}); err != nil {
			return err
		}
		out, err := fixture.Command(context.Background(), l.dir, "go", "test", "-vet=off", "-count=1", "-cpu=1", "-v",
			"-run=Price")
		m := price.FindStringSubmatch(string(out))
		if err != nil || m == nil || m[1] == "0" {
			return errors.Join(err, fmt.Errorf("%s is not called in every operation: %s", sites[0].Name, out))
		}
		calls, _ := strconv.Atoi(m[1])
		turns, _ := strconv.Atoi(m[2])
		every := max(1, burst*calls/(turns/10))
		statements[sites[0]] = fmt.Sprintf(planted, every, turns/10*every/calls)
	}
	return l.write(statements)
}
