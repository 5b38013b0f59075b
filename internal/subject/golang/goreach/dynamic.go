package goreach

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/cover"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/golang/gobench"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/plan"
)

// A Dynamic runs each benchmark for one iteration, in a binary with Go's coverage instrumentation.
type Dynamic struct {
	Functions, Lines bool
	// Subs also runs each sub-benchmark by itself.
	Subs    bool
	Args    []string
	Timeout time.Duration
	WorkDir string
}

type runner struct {
	Dynamic
	Target
	binary string
	// dirs has each instrumented package's folder, and spans each file's functions.
	dirs  map[string]string
	spans map[string][]span
}

type span struct {
	name     string
	from, to token.Position
}

// Cover builds and runs a target. A benchmark that fails costs no other its result.
func (d Dynamic) Cover(ctx context.Context, t Target) ([]reach.Found, error) {
	r := &runner{Dynamic: d, Target: t, binary: filepath.Join(d.WorkDir, gotool.Executable("cover.test")), dirs: map[string]string{}, spans: map[string][]span{}}
	if err := r.build(ctx); err != nil {
		return nil, err
	}
	var all []reach.Found
	for _, name := range t.Benchmarks {
		found, ran := r.run(ctx, name)
		for _, name := range slices.DeleteFunc(ran, func(sub string) bool { return sub == name }) {
			sub := reach.Found{Name: name}
			if d.Subs {
				sub, _ = r.run(ctx, name)
			}
			found.Subs = append(found.Subs, sub)
		}
		if all = append(all, found); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return all, nil
}

func (r *runner) goCommand(ctx context.Context, verb string, args ...string) ([]byte, error) {
	out, err := r.Go.Output(ctx, verb, append(args, r.Dir)...)
	if err != nil {
		err = fmt.Errorf("does not build: %w", err)
	}
	return out, err
}

func (r *runner) build(ctx context.Context) error {
	listed, err := r.goCommand(ctx, "list", "-deps", "-test", "-f", "{{if .GoFiles}}{{.ImportPath}}\t{{.Dir}}{{end}}")
	if err != nil {
		return err
	}
	var instrumented []string
	for line := range strings.Lines(string(listed)) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		// "p [p.test]" is p again, and "p.test" the generated main package.
		if dir != "" && !strings.Contains(name, " ") && !strings.HasSuffix(name, ".test") && r.Include(name) {
			r.dirs[name], instrumented = dir, append(instrumented, name)
		}
	}
	if len(instrumented) == 0 {
		return errors.New("--include matches no package that it links")
	}
	_, err = r.goCommand(ctx, "test", "-c", "-vet=off", "-cover", "-coverpkg="+strings.Join(instrumented, ","), "-o", r.binary)
	return err
}

// run also returns the names of the results that were printed.
func (r *runner) run(ctx context.Context, name string) (found reach.Found, ran []string) {
	found.Name = name
	profile := filepath.Join(r.WorkDir, "cover.out")
	defer func() { _ = os.Remove(profile) }()
	cmd := exec.Command(r.binary, append([]string{
		"-test.run=^$", "-test.bench=" + gobench.ExactPattern(name), "-test.benchtime=1x", "-test.coverprofile=" + profile,
	}, r.Args...)...)
	// With one thread, names have no suffix.
	cmd.Dir, cmd.Env = r.Dir, append(slices.Clip(r.Go.Env), "PWD="+r.Dir, "GOMAXPROCS=1")
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	out, runErr := proc.Output(ctx, cmd)
	for line := range strings.Lines(string(out)) {
		first, _, result := strings.Cut(line, "\t")
		if first = strings.TrimSpace(first); result && (first == name || strings.HasPrefix(first, name+"/")) && !slices.Contains(ran, first) {
			ran = append(ran, first)
		}
	}
	var err error
	switch found.Hits, err = r.read(profile); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		found.Error = fmt.Sprintf("it took over %v (--timeout)", r.Timeout)
	case runErr != nil:
		found.Error = "it failed: " + firstLines(string(out), runErr)
	case len(ran) == 0:
		found.Error = "it was skipped, or did not run"
	case err != nil:
		found.Error = err.Error()
	}
	return found, ran
}

func firstLines(out string, err error) string {
	text := err.Error()
	if _, after, failed := strings.Cut(out, "--- FAIL: "); failed {
		_, text, _ = strings.Cut(after, "\n")
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return first
}

func (r *runner) read(profile string) (map[plan.Unit]reach.Hit, error) {
	hits := map[plan.Unit]reach.Hit{}
	files, err := cover.ParseProfiles(profile)
	for _, file := range files {
		group, base := path.Dir(file.FileName), path.Base(file.FileName)
		for _, block := range file.Blocks {
			if block.Count == 0 {
				continue
			}
			unit := plan.Unit{Group: group, Name: r.function(filepath.Join(r.dirs[group], base), block)}
			if r.Functions {
				hits[unit] = reach.Hit{}
			}
			for unit.File, unit.Line = base, block.StartLine; r.Lines && unit.Line <= block.EndLine; unit.Line++ {
				hits[unit] = reach.Hit{}
			}
		}
	}
	return hits, err
}

// function names the declaration that holds a block. Outside any, it is a variable's initialiser.
func (r *runner) function(file string, block cover.ProfileBlock) string {
	spans, known := r.spans[file]
	if !known {
		spans = functionsOf(file)
		r.spans[file] = spans
	}
	before := func(p token.Position) bool {
		return p.Line < block.StartLine || p.Line == block.StartLine && p.Column <= block.StartCol
	}
	for _, s := range spans {
		if before(s.from) && !before(s.to) {
			return s.name
		}
	}
	return "init"
}

func functionsOf(file string) (spans []span) {
	set := token.NewFileSet()
	parsed, err := parser.ParseFile(set, file, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	for _, declaration := range parsed.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		name := f.Name.Name
		if f.Recv != nil {
			// The first name in the receiver's type is the type's own.
			for node := range ast.Preorder(f.Recv.List[0].Type) {
				if ident, ok := node.(*ast.Ident); ok {
					name = ident.Name + "." + name
					break
				}
			}
		}
		spans = append(spans, span{name, set.PositionFor(f.Pos(), false), set.PositionFor(f.End(), false)})
	}
	return spans
}
