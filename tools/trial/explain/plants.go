package main

import (
	"context"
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

	"github.com/tare-bench/tare/explain"
	"github.com/tare-bench/tare/tools/trial/fixture"
)

// None of the plants changes what the code does. Each only keeps the compiler from an optimisation.
const (
	// tooBig is a branch that is never taken, and is over the budget for inlining.
	tooBig = "\nif tareSpin == 0 { tareCold(); tareCold() };"
	// leaking moves a parameter to the heap, on a line that the diff leaves alone.
	leaking = "\nif tareSpin == 0 { tareSink = &%s };"
	// opaque follows a len in a condition, which then proves nothing about the indexes below it.
	opaque = "+tareZero"
)

const plantsNeed = `

var tareCalls, tareCount, tareSpin uint64 = 0, 0, 2
var tareSink any
var tareZero int

//go:noinline
func tareCold() {}
`

// A plant is a text to put in at a place in a hot function.
type plant struct {
	in, at fixture.Site
	text   string
}

// plants lists the places at which a kind may take. One build sorts out most of those at which it does not.
func (l *lab) plants(kind explain.Decision) (all []plant, err error) {
	for _, site := range l.sites {
		files := token.NewFileSet()
		tree, err := parser.ParseFile(files, site.File, l.files[site.File], 0)
		if err != nil {
			return nil, err
		}
		f := tree.Decls[slices.IndexFunc(tree.Decls, func(d ast.Decl) bool {
			return files.Position(d.End()).Offset > site.Body
		})].(*ast.FuncDecl)
		switch parameters := f.Type.Params.List; kind {
		case explain.InliningLost:
			all = append(all, plant{site, site, tooBig})
		case explain.EscapeAdded:
			if len(parameters) > 0 && len(parameters[0].Names) > 0 && parameters[0].Names[0].Name != "_" {
				all = append(all, plant{site, site, fmt.Sprintf(leaking, parameters[0].Names[0].Name)})
			}
		default:
			for _, end := range comparedLengths(f) {
				at := site
				at.Body = files.Position(end).Offset
				all = append(all, plant{site, at, opaque})
			}
		}
	}
	return l.taking(kind, all...)
}

// comparedLengths has the end of each call of len that is one side of a comparison.
func comparedLengths(f *ast.FuncDecl) (ends []token.Pos) {
	for node := range ast.Preorder(f) {
		comparison, ok := node.(*ast.BinaryExpr)
		if !ok || comparison.Op.Precedence() != token.LSS.Precedence() {
			continue
		}
		for _, operand := range []ast.Expr{comparison.X, comparison.Y} {
			if call, ok := operand.(*ast.CallExpr); ok && fmt.Sprint(call.Fun) == "len" {
				ends = append(ends, call.End())
			}
		}
	}
	return ends
}

// A message is one of the compiler's about a line.
type message struct {
	file string
	line int
	text string
}

var messageLine = regexp.MustCompile(`(?m)^\./(\S+):(\d+):\d+: (.*)$`)

// messages compiles the package and its benchmark with some edits, and counts what -m and check_bce print.
func (l *lab) messages(edits map[fixture.Site]string) (map[message]int, error) {
	if err := l.write(edits); err != nil {
		return nil, err
	}
	cmd := exec.Command("go", "test", "-c", "-vet=off", "-o", os.DevNull, "-gcflags=-m -d=ssa/check_bce", ".")
	cmd.Dir = l.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, out)
	}
	counts := map[message]int{}
	for _, m := range messageLine.FindAllStringSubmatch(string(out), -1) {
		line, _ := strconv.Atoi(m[2])
		counts[message{m[1], line, m[3]}]++
	}
	return counts, nil
}

// truth is how many more of each message some edits bring. It is had without tare's means: base is
// given blank lines where head has new ones, so that the two can be compared line by line.
func (l *lab) truth(edits map[fixture.Site]string) (map[message]int, error) {
	blanks := map[fixture.Site]string{}
	for site, text := range edits {
		blanks[site] = strings.Repeat("\n", strings.Count(text, "\n"))
	}
	before, err := l.messages(blanks)
	if err != nil {
		return nil, err
	}
	change, err := l.messages(edits)
	if err != nil {
		return nil, err
	}
	for m, count := range before {
		change[m] -= count
	}
	maps.DeleteFunc(change, func(_ message, count int) bool { return count == 0 })
	return change, nil
}

// shows reports whether a change in the count of a message is a decision about a function.
func shows(kind explain.Decision, function string, m message, change int) bool {
	more := change > 0
	switch kind {
	case explain.InliningLost, explain.InliningGained:
		_, bare, _ := strings.Cut(function, ".")
		return m.text == "inlining call to "+bare && more != kind.Slows()
	case explain.EscapeAdded, explain.EscapeRemoved:
		return strings.Contains(m.text, "to heap") && more == kind.Slows()
	default:
		return strings.HasSuffix(m.text, "InBounds") && more == kind.Slows()
	}
}

// leastRuns is how often an operation must run a line for a plant there to be in hot code.
const leastRuns = 20

var coveredBlock = regexp.MustCompile(`(?m)^(\S+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)$`)

// findBusyLines counts the runs of each line, by Go's coverage.
func (l *lab) findBusyLines() error {
	const operations = 10
	if err := l.write(nil); err != nil {
		return err
	}
	file := filepath.Join(l.dir, ".git", "cover.out")
	_, err := fixture.Command(context.Background(), l.dir, "go", "test", "-vet=off", "-run=^$", "-bench=Work",
		fmt.Sprintf("-benchtime=%dx", operations), "-covermode=count", "-coverprofile="+file)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(file)
	l.busy = map[message]bool{}
	for _, m := range coveredBlock.FindAllStringSubmatch(string(text), -1) {
		first, _ := strconv.Atoi(m[2])
		last, _ := strconv.Atoi(m[3])
		runs, _ := strconv.Atoi(m[4])
		for line := first; line <= last && runs >= leastRuns*operations; line++ {
			l.busy[message{file: path.Base(m[1]), line: line}] = true
		}
	}
	return err
}

// taking returns the plants that have their effect on a busy line, when all are put in at once.
func (l *lab) taking(kind explain.Decision, plants ...plant) ([]plant, error) {
	edits := map[fixture.Site]string{}
	for _, p := range plants {
		// Without its line break, a plant leaves the lines as the coverage has them.
		edits[p.at] = strings.TrimPrefix(p.text, "\n")
	}
	change, err := l.truth(edits)
	return slices.DeleteFunc(plants, func(p plant) bool {
		for m, count := range change {
			inside := m.file == p.in.File && p.in.Start.Line <= m.line && m.line <= p.in.End.Line
			busy := l.busy[message{file: m.file, line: m.line}]
			if busy && shows(kind, p.in.Name, m, count) && (inside || kind == explain.InliningLost) {
				return false
			}
		}
		return true
	}), err
}
