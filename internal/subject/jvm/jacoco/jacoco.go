// Package jacoco finds what JMH benchmarks cover, by running each once under JaCoCo's agent.
// It gives package jvm the dynamic coverage of tare cover.
//
// A run is one fork with one single-shot iteration and no warm-up. It keeps the benchmark's threads, batch size
// and @Fork arguments, and its coverage includes constructors and fixtures. Classes outside the JAR are not
// recorded. As in any report of JaCoCo's, methods that the compiler made are hidden, and one that throws before
// its first probe counts as not run.
package jacoco

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tare-bench/tare/internal/coverage/reach"
	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
	"github.com/tare-bench/tare/internal/sys/scratch"
	"github.com/tare-bench/tare/jmh"
	"github.com/tare-bench/tare/plan"
)

// Options say what to record, and with which tools.
type Options struct {
	Functions, Lines bool
	// Subs runs every combination of parameters, and not just the first.
	Subs bool
	// Include holds prefixes of dotted class names. Empty means all but JMH's.
	Include []string
	// JaCoCo is one of its JARs, or a folder with them. What it lacks is taken from Maven's local repository.
	JaCoCo string
	// Java is the program, by default the java on the PATH.
	Java string
	// Env is the whole environment. Empty means tare's own.
	Env []string
	// Timeout limits one run. 0 means ten minutes.
	Timeout time.Duration
	// WorkDir is where a private folder is made and removed. Empty means the temporary folder.
	WorkDir string
	// Progress is called as each run starts, and with no name when all are done. Calls do not overlap.
	Progress func(done, total int, current string)
}

// A run is one benchmark with one combination.
type run struct {
	benchmark *jmh.Benchmark
	params    map[string]string
	// found gets the outcome.
	found *reach.Found
}

type runner struct {
	Options
	jar   *classfile.Jar
	names []string
	// dir holds the tools, and a folder for each run.
	dir      string
	scratch  *scratch.Dir
	reporter *reporter
}

// Cover returns a Found for each benchmark, in order. One that fails costs no other its
// result: it has an Error, and the hits up to the failure. A benchmark with parameters has a
// Sub for each combination, whose Hits are nil without Options.Subs.
func Cover(ctx context.Context, jar *classfile.Jar, benchmarks []jmh.Benchmark, opts Options) ([]reach.Found, error) {
	r := &runner{Options: opts, jar: jar, names: jar.Names()}
	defer r.removeScratch()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	all, runs := r.list(benchmarks)
	r.reporter = startReporter(ctx, r.dir, r.java)
	defer r.reporter.stop()
	if err := r.runAll(ctx, runs); err != nil {
		return nil, err
	}
	for i := range all {
		if r.Subs && len(all[i].Subs) > 0 {
			unite(&all[i])
		}
	}
	return all, nil
}

func (r *runner) prepare() (err error) {
	r.Timeout = cmp.Or(r.Timeout, 10*time.Minute)
	if len(r.Env) == 0 {
		r.Env = os.Environ()
	}
	if r.Java, err = exec.LookPath(cmp.Or(r.Java, "java")); err != nil {
		return fmt.Errorf("dynamic coverage needs a JVM (--java): %w", err)
	}
	for _, prefix := range r.Include {
		if strings.ContainsAny(prefix, ":,=*?") {
			return fmt.Errorf("--include %q is not the start of a class's name, such as com.example", prefix)
		}
	}
	if len(r.Include) > 0 && !slices.ContainsFunc(r.names, r.includes) {
		return fmt.Errorf("--include matches no class in %s", r.jar.Path)
	}
	found, err := findTools(r.JaCoCo, r.Env)
	if err != nil {
		return err
	}
	// Reports are made in another folder, so no path may be relative.
	if r.Java, err = filepath.Abs(r.Java); err != nil {
		return err
	}
	parent, err := filepath.Abs(cmp.Or(r.WorkDir, os.TempDir()))
	if err != nil {
		return err
	} else if strings.Contains(parent, "=") {
		return fmt.Errorf("a JVM cannot load an agent from %s, whose name has a '='; choose another temporary folder", parent)
	}
	if r.scratch, err = scratch.New(parent, "tare-jacoco"); err != nil {
		return err
	}
	r.dir = r.scratch.Path
	return errors.Join(r.write(agentFile, found.agent), r.write(cliFile, found.cli), r.write(reporterFile, reporterSource))
}

func (r *runner) removeScratch() {
	if r.scratch != nil {
		r.scratch.Remove()
	}
}

func (r *runner) write(name, data string) error {
	path := filepath.Join(r.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(data), 0o666)
}

// java returns a JVM that is tuned for a short life.
func (r *runner) java(args ...string) *exec.Cmd {
	cmd := exec.Command(r.Java, append([]string{"-XX:TieredStopAtLevel=1"}, args...)...)
	cmd.Env = r.Env
	return cmd
}

func (r *runner) list(benchmarks []jmh.Benchmark) (all []reach.Found, runs []run) {
	all = make([]reach.Found, len(benchmarks))
	for i := range benchmarks {
		b, found := &benchmarks[i], &all[i]
		found.Name = b.Name
		if at := slices.IndexFunc(b.Parameters, func(p jmh.Parameter) bool { return len(p.Values) == 0 }); at >= 0 {
			found.Error = fmt.Sprintf("its parameter %s has no value; give one with --jmh '-p %[1]s=VALUE'", b.Parameters[at].Name)
			continue
		}
		combinations := b.Combinations()
		if len(b.Parameters) > 0 {
			for _, params := range combinations {
				found.Subs = append(found.Subs, reach.Found{Name: b.Name, Params: params})
			}
		}
		if !r.Subs || found.Subs == nil {
			runs = append(runs, run{b, combinations[0], found})
			continue
		}
		for k, params := range combinations {
			runs = append(runs, run{b, params, &found.Subs[k]})
		}
	}
	return all, runs
}

func (r *runner) runAll(ctx context.Context, runs []run) error {
	var mu sync.Mutex
	done := 0
	progress := func(current string) {
		if r.Progress != nil {
			r.Progress(done, len(runs), current)
		}
	}
	group, groupCtx := errgroup.WithContext(ctx)
	// More would risk the memory: a fork may ask for most of the machine's.
	group.SetLimit(min(2, runtime.GOMAXPROCS(0)))
	for i, one := range runs {
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			mu.Lock()
			progress(strings.TrimSpace(one.benchmark.Group + "." + one.benchmark.Name + " " + spell(one.params)))
			mu.Unlock()
			err := r.cover(groupCtx, one, strconv.Itoa(i))
			mu.Lock()
			done++
			mu.Unlock()
			return err
		})
	}
	if err := group.Wait(); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	progress("")
	return nil
}

// cover fills in a run's Found. Its error is one that would befall the other runs too.
func (r *runner) cover(ctx context.Context, one run, folder string) error {
	dir := filepath.Join(r.dir, folder)
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	failure := r.execute(ctx, one, folder)
	hits, err := r.hits(ctx, folder)
	if err = cmp.Or(failure, err); err != nil {
		one.found.Error = err.Error()
	}
	one.found.Hits = hits
	return ctx.Err()
}

// unite gives a benchmark all that its combinations cover. JaCoCo's counters do not say which
// instructions ran, so a line has those of the combination that covered most of it.
func unite(parent *reach.Found) {
	parent.Hits = map[plan.Unit]reach.Hit{}
	failed := 0
	for _, sub := range parent.Subs {
		for unit, hit := range sub.Hits {
			if old := parent.Hits[unit].Counts; old == nil || cmp.Or(hit.Counts[1]-old[1], hit.Counts[3]-old[3]) > 0 {
				parent.Hits[unit] = hit
			}
		}
		if sub.Error != "" {
			parent.Error, failed = cmp.Or(parent.Error, "with "+spell(sub.Params)+" "+sub.Error), failed+1
		}
	}
	if failed > 1 {
		parent.Error += fmt.Sprintf(" (%d of %d combinations failed)", failed, len(parent.Subs))
	}
}

func spell(params map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		pairs = append(pairs, name+"="+params[name])
	}
	return strings.Join(pairs, ",")
}
