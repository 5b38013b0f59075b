package goreach

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/golang/gosrc"
	"github.com/tare-bench/tare/internal/subject/golang/gotool"
	"github.com/tare-bench/tare/internal/sys/cmdline"
	"github.com/tare-bench/tare/internal/sys/proc"
	"github.com/tare-bench/tare/plan"
)

// A runner builds a target with Go's coverage instrumentation, and runs it.
type runner struct {
	Target
	units  plan.Units
	binary string
	// dirs has each instrumented package's folder, and spans each file's functions.
	dirs  map[string]string
	spans map[string][]gosrc.Function
}

// dynamic runs each benchmark for one iteration. One that fails costs no other its result.
func dynamic(ctx context.Context, t Target, opts reach.Options) ([]reach.Found, error) {
	r := &runner{Target: t, units: opts.Units, dirs: map[string]string{}, spans: map[string][]gosrc.Function{}}
	r.binary = filepath.Join(t.WorkDir, gotool.Executable("cover.test"))
	if err := r.build(ctx); err != nil {
		return nil, err
	}
	var all []reach.Found
	for _, name := range t.Benchmarks {
		found, ran := r.run(ctx, name)
		for _, name := range slices.DeleteFunc(ran, func(sub string) bool { return sub == name }) {
			sub := reach.Found{Name: name}
			if opts.Subs {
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
		"-test.run=^$", "-test.bench=" + cmdline.ExactPattern(name), "-test.benchtime=1x", "-test.coverprofile=" + profile,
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
			if r.units != plan.Lines {
				hits[unit] = reach.Hit{}
			}
			for unit.File, unit.Line = base, block.StartLine; r.units != plan.Functions && unit.Line <= block.EndLine; unit.Line++ {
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
		spans, _ = gosrc.Functions(file, nil) // a file that cannot be read has none
		r.spans[file] = spans
	}
	before := func(p token.Position) bool {
		return p.Line < block.StartLine || p.Line == block.StartLine && p.Column <= block.StartCol
	}
	for _, s := range spans {
		if before(s.Start) && !before(s.End) {
			return s.Name
		}
	}
	return "init"
}
